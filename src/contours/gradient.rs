//! Contours from the gradient of colour and texture at four scales. It uses no trained data.

use std::array::from_fn;

use crate::preprocess::{blur_octave, stress_chroma, to_lab};
use crate::raster::{Colour, Picture, Plane};

/// Texture is measured as this factor times the square root of lightness's finest gradient.
const TEXTURE: f32 = 12.0;

/// For each octave, the weight of its gradient, and the weight of texture within it. Gradients
/// weaken as the blur grows, and at fine scales texture would only draw every edge twice.
const OCTAVES: [(f32, f32); 4] = [(1.7, 0.0), (2.0, 0.1), (8.0, 1.0), (6.0, 1.0)];

/// The summed gradient that gives a strength of one half if the surroundings are smooth.
const HALF_STRENGTH: f32 = 40.0;

/// How much fine gradients in the surroundings raise that level, so that busy areas need stronger
/// edges.
const CLUTTER: f32 = 1.2;

/// The squared gradient of each lane.
fn squared_slopes(colours: &Plane<Colour>) -> Plane<Colour> {
    let (width, height) = colours.size();
    Plane::par_rows(width, height, |y, row| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| colours.row(y));
        for (x, slope) in row.iter_mut().enumerate() {
            let (left, right) = (here[x.saturating_sub(1)], here[(x + 1).min(width - 1)]);
            *slope = from_fn(|c| {
                ((right[c] - left[c]).powi(2) + (below[x][c] - above[x][c]).powi(2)) / 4.0
            });
        }
    })
}

/// A contour is strong where the slopes stand out from those around it.
pub fn detect(picture: &Picture) -> Plane<f32> {
    // The fourth lane will hold texture.
    let mut colours = to_lab(picture).map(|&lab| stress_chroma(lab));
    // The sum of slopes over the octaves, and the finest one's part in it.
    let mut sums = picture.map(|_| [0.0; 4]);
    for (octave, (weight, texture)) in OCTAVES.into_iter().enumerate() {
        colours = blur_octave(&colours, octave);
        let slopes = squared_slopes(&colours);
        for ((sum, colour), [l, a, b, t]) in
            sums.values_mut().iter_mut().zip(colours.values_mut()).zip(slopes.iter())
        {
            sum[0] += weight * (l + a + b + texture * t).sqrt();
            if octave == 0 {
                (sum[1], colour[3]) = (sum[0], TEXTURE * l.sqrt().sqrt());
            }
        }
    }
    drop(colours);

    let mut strength = sums.map(|sum| sum[0]);
    let around = (1..OCTAVES.len()).fold(sums, |sums, octave| blur_octave(&sums, octave));
    for (strength, around) in strength.values_mut().iter_mut().zip(around.iter()) {
        let odds = (*strength / (HALF_STRENGTH + around[0] + CLUTTER * around[1])).powi(2);
        *strength = odds / (1.0 + odds);
    }
    strength
}
