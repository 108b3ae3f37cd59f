//! What the `merge` kernel takes for the strength of a border.

use crate::options::choices;
use crate::regions::{Border, Region, distance};

choices! {
    /// What the `merge` kernel takes for the strength of a border.
    Linkage {
        /// Its mean contour strength.
        Contour = "contour",
        /// That, with the two regions' difference in colour and texture. Small regions merge sooner.
        Colour = "colour",
        /// That, with how surely the network takes the two regions for different objects.
        Object = "object",
        /// `colour` and `object` by turns, so that the hypotheses make different mistakes.
        Both = "both",
    }
}

impl Linkage {
    /// The linkages that the layers take by turns.
    pub(super) fn turns(self) -> &'static [Self] {
        match self {
            Self::Both => &[Self::Colour, Self::Object],
            single => std::slice::from_ref(&Self::ALL[single as usize]),
        }
    }

    /// The weights are scaled so that one threshold gives about as many segments with each.
    pub(super) fn score(self, min_size: u32) -> impl Fn(&Region, &Region, &Border) -> f32 {
        let (contour, colour, spread, object, size_power) = match self {
            Self::Contour => (1.0, 0.0, 0.0, 0.0, 0.0),
            Self::Colour => (0.6, 0.15 / 100., 0.25 / 100., 0.0, 0.15),
            Self::Object | Self::Both => (0.6, 0.05 / 100., 0.0 / 100., 0.35 / 10., 0.08),
        };
        move |a, b, border| {
            let mut score = contour * border.mean_contour();
            if colour > 0.0 {
                let chroma_thrice = |region: &Region| {
                    let [l, a, b, _] = region.mean_colour();
                    [l, 3.0 * a, 3.0 * b]
                };
                score += colour * distance(chroma_thrice(a), chroma_thrice(b));
                score += spread * distance(a.colour_spread(), b.colour_spread());
                score += object * distance(a.mean_embedding(), b.mean_embedding());
                score *= libm::powf(1000.0 / a.size as f32 + 1000.0 / b.size as f32, -size_power);
            }
            // A speck lies wholly inside a contour, so its borders are strong whatever it is.
            score * (a.size.min(b.size).min(min_size) as f32 / min_size as f32)
        }
    }
}
