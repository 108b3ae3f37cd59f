//! What the `merge` kernel takes for the strength of a border.

use crate::declare::choices;
use crate::preprocess::stress_chroma;
use crate::regions::{Border, Region, distance};

/// The embedding has one point for 64 pixels, so it says little of a small region. It counts half for
/// a region of this many pixels beside a large one.
const TRUSTED_SIZE: f32 = 600.0;

choices! {
    /// What the `merge` kernel takes for the strength of a border.
    Linkage {
        /// Its mean contour strength.
        Contour = "contour",
        /// That, and the regions' difference in colour and texture. Small regions merge sooner.
        Colour = "colour",
        /// That, their difference in colour, and how surely the network takes them for different
        /// objects. Without the network, `colour` stands in.
        Object = "object",
    }
}

impl Linkage {
    /// The strength of a border between two regions. All three are scaled so that one threshold
    /// gives about as many segments with each.
    pub(crate) fn strength(self, a: &Region, b: &Region, border: &Border) -> f32 {
        let strength = match self {
            Self::Contour => border.mean_contour(),
            Self::Object if a.has_embedding() => by_object(a, b, border),
            Self::Colour | Self::Object => by_colour(a, b, border),
        };
        strength * inertia(a, b)
    }
}

/// In a video, a border is weaker between regions that were one in the previous frame, and stronger
/// between those that were not. So a border near the limit does not come and go. Stronger
/// values gain little steadiness, and would hold on to a mistake for longer.
fn inertia(a: &Region, b: &Region) -> f32 {
    if a.previous.lead == 0 {
        return 1.0;
    }
    let [sure_of_a, sure_of_b] =
        [a, b].map(|region| region.previous.lead as f32 / region.size as f32);
    let change = if a.previous.label == b.previous.label { -0.25 } else { 0.33 };
    1.0 + change * sure_of_a.min(sure_of_b)
}

fn colour_difference(a: &Region, b: &Region) -> f32 {
    distance(stress_chroma(a.mean_colour()), stress_chroma(b.mean_colour()))
}

fn by_colour(a: &Region, b: &Region, border: &Border) -> f32 {
    let texture = distance(a.colour_spread(), b.colour_spread());
    let smallness = 1000.0 / a.size as f32 + 1000.0 / b.size as f32;
    (0.6 * border.mean_contour() + 0.0015 * colour_difference(a, b) + 0.0025 * texture)
        / smallness.sqrt().sqrt().sqrt()
}

fn by_object(a: &Region, b: &Region, border: &Border) -> f32 {
    let [small, large] = [a.size.min(b.size), a.size.max(b.size)].map(|size| size as f32);
    let trust = 1.0 / (1.0 + TRUSTED_SIZE / small + TRUSTED_SIZE / large);
    let colour = colour_difference(a, b);
    // Contours close off the narrow gaps between objects. Such a gap is a small region that has the
    // colour of a far larger one.
    let is_gap = (1.0 - trust) * large / (large + 30.0 * small) / (1.0 + (colour / 20.0).powi(2));
    (0.55 - 0.1 * trust) * (1.0 - 0.8 * is_gap) * border.mean_contour()
        + 0.045 * trust * distance(a.mean_embedding(), b.mean_embedding())
        + 0.0015 * colour.min(100.0)
}
