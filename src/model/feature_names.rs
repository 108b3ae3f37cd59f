//! The inputs of the learned cost. `costs/` measures them, and a weights file must name the same.

/// Declares a struct of features, with their names and their values in one order.
macro_rules! features {
    ($(#[doc = $doc:literal])+ $name:ident {$($(#[doc = $field_doc:literal])+ $field:ident,)+}) => {
        $(#[doc = $doc])+
        pub struct $name {$($(#[doc = $field_doc])+ pub $field: f32,)+}

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),+];

            pub fn values(self) -> [f32; Self::NAMES.len()] {
                [$(self.$field),+]
            }
        }
    };
}

features! {
    /// What the cost knows of a segment. No feature names a layer or a kernel, so the cost serves
    /// any volume.
    SegmentFeatures {
        /// The logarithm of its share of the picture.
        log_share,
        /// The square root of that share.
        root_share,
        /// Its length along the picture's frame, over its side (the root of its area).
        frame_contact,
        /// The root of its border's length over its side.
        raggedness,
        /// The mean contour strength along its border.
        border_contour,
        /// The mean of that strength squared.
        border_contour_squared,
        /// How much of its border has hardly any contour.
        border_weakness,
        /// The mean share of the hypotheses that have its border.
        border_votes,
        /// The root of the mean difference in colour across its border.
        border_colour_step,
        /// The greatest share of the hypotheses that lack some part of its border.
        weakest_border,
        /// The greatest share of the hypotheses that have some border inside it.
        strongest_inner_border,
        /// The sum of squared contour strength on the borders between its atoms, over its side.
        inner_contour_squared,
        /// The same with the fourth power, which counts only strong contours.
        inner_contour_fourth,
        /// The same for the cubed share of the hypotheses that have those borders.
        inner_votes_cubed,
        /// The root of the mean contour strength of its pixels.
        mean_contour,
        /// The root of the standard deviation of its lightness.
        lightness_spread,
        /// The same for its two other channels.
        chroma_spread,
        /// How like its neighbours it is in colour.
        neighbour_colour_likeness,
        /// How large its neighbours are, as shares of their unions with it.
        neighbour_size_share,
        /// The share of the hypotheses that have exactly this segment.
        persistence,
        /// How much larger its pixels' segments are in the other hypotheses, as a mean logarithm.
        log_growth,
        /// The same, without the sign.
        log_change,
        /// The share of the hypotheses in which those segments have about its size.
        size_agreement,
        /// The root of the whole picture's mean contour strength.
        picture_contour,
        /// The root of the standard deviation of the whole picture's lightness.
        picture_lightness_spread,
        /// 1 if the contours came with an embedding, which the remaining features need.
        has_embedding,
        /// The standard deviation of its embedding.
        embedding_spread,
        /// The same for the whole picture.
        picture_embedding_spread,
        /// The distance of its mean embedding from the picture's.
        embedding_distinctness,
        /// How like its neighbours it is in embedding.
        neighbour_embedding_likeness,
        /// That likeness, weighted by how open each border is and how large each neighbour.
        neighbour_pull,
        /// The likeness in embedding of the most alike neighbour.
        closest_neighbour_likeness,
    }
}

features! {
    /// What it knows of how well one atom fits in that segment.
    AtomFeatures {
        /// The distance between the mean embeddings of the atom and the segment.
        atom_embedding_distance,
        /// The same for the atom's *home*: its segment in a fine hypothesis.
        home_embedding_distance,
        /// The root of the distance between the mean colours of the atom and the segment.
        atom_colour_distance,
        /// The same for its home.
        home_colour_distance,
        /// The root of the atom's share of the segment.
        atom_share,
        /// How much larger the atom's segments are in the other hypotheses, as a mean logarithm.
        atom_log_growth,
        /// The share of the hypotheses in which its segment is under half the size.
        far_smaller_share,
        /// The share in which it is over twice the size.
        far_larger_share,
    }
}

/// The number of the cost's inputs.
pub const COST_FEATURES: usize = SegmentFeatures::NAMES.len() + AtomFeatures::NAMES.len();

/// Their names, in order.
pub fn cost_feature_names() -> impl Iterator<Item = &'static str> {
    SegmentFeatures::NAMES.iter().chain(AtomFeatures::NAMES).copied()
}
