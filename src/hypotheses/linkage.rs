//! What the `merge` kernel takes for the strength of a border.

use crate::declare::choices;
use crate::preprocess::stress_chroma;
use crate::regions::{Border, Region, distance};

choices! {
    /// What the `merge` kernel takes for the strength of a border.
    Linkage {
        /// Its mean contour strength.
        Contour = "contour",
        /// That, and the regions' difference in colour and texture. Small regions merge sooner.
        Colour = "colour",
        /// That, and how surely the network takes the regions for different objects. Without the
        /// network, `colour` stands in.
        Object = "object",
    }
}

impl Linkage {
    /// The strength of a border between two regions. All three are scaled so that one threshold
    /// gives about as many segments with each.
    pub(crate) fn strength(self, a: &Region, b: &Region, border: &Border) -> f32 {
        match self {
            Self::Contour => border.mean_contour(),
            Self::Object if a.has_embedding() => by_object(a, b, border),
            Self::Colour | Self::Object => by_colour(a, b, border),
        }
    }
}

fn by_colour(a: &Region, b: &Region, border: &Border) -> f32 {
    let colour = distance(stress_chroma(a.mean_colour()), stress_chroma(b.mean_colour()));
    let texture = distance(a.colour_spread(), b.colour_spread());
    let smallness = 1000.0 / a.size as f32 + 1000.0 / b.size as f32;
    (0.6 * border.mean_contour() + 0.0015 * colour + 0.0025 * texture)
        / smallness.sqrt().sqrt().sqrt()
}

fn by_object(a: &Region, b: &Region, border: &Border) -> f32 {
    0.5 * border.mean_contour() + 0.05 * distance(a.mean_embedding(), b.mean_embedding())
}
