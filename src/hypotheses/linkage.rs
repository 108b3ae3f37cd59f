//! What the `merge` kernel takes for the strength of a border.

use crate::options::choices;
use crate::regions::{Border, Region, distance};

choices! {
    /// What the `merge` kernel takes for the strength of a border.
    Linkage {
        /// Its mean contour strength.
        Contour = "contour",
        /// That, and the regions' difference in colour and texture. Small regions merge sooner.
        Colour = "colour",
        /// Mostly how surely the network takes the regions for different objects. Without the
        /// network, `colour` stands in.
        Object = "object",
        /// `contour` and `object` by turns, so that the hypotheses make different mistakes.
        Both = "both",
    }
}

/// The strength of a border between two regions. All are scaled so that one threshold gives about
/// as many segments with each.
pub type Strength = fn(&Region, &Region, &Border) -> f32;

impl Linkage {
    /// What the layers take by turns.
    pub(super) fn turns(self, has_embedding: bool) -> Vec<Strength> {
        let object: Strength = if has_embedding { by_object } else { by_colour };
        match self {
            Self::Contour => vec![by_contour],
            Self::Colour => vec![by_colour],
            Self::Object => vec![object],
            Self::Both => vec![by_contour, object],
        }
    }
}

pub fn by_contour(_: &Region, _: &Region, border: &Border) -> f32 {
    border.mean_contour()
}

fn by_colour(a: &Region, b: &Region, border: &Border) -> f32 {
    // Shading changes lightness inside an object more than it changes chroma.
    let weighted = |[l, a, b, _]: [f32; 4]| [l, 3.0 * a, 3.0 * b];
    let colour = distance(weighted(a.mean_colour()), weighted(b.mean_colour()));
    let texture = distance(a.colour_spread(), b.colour_spread());
    let smallness = 1000.0 / a.size as f32 + 1000.0 / b.size as f32;
    (0.6 * border.mean_contour() + 0.0015 * colour + 0.0025 * texture)
        / smallness.sqrt().sqrt().sqrt()
}

fn by_object(a: &Region, b: &Region, border: &Border) -> f32 {
    0.33 * border.mean_contour() + 0.08 * distance(a.mean_embedding(), b.mean_embedding())
}
