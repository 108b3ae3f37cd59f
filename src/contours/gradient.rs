//! Contours from the gradient of colour and texture at several scales.

use std::array::from_fn;

use crate::preprocess::{blur, to_lab};
use crate::raster::{Colour, Picture, Plane};

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// The squared gradient of each lane.
fn slopes(colours: &Plane<Colour>) -> Plane<Colour> {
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

pub fn detect(picture: &Picture) -> Plane<f32> {
    let mut colours = to_lab(picture);
    let chroma = knob("G_CHROMA", 3.0);
    let texture = knob("G_TEX", 12.0);
    let fine = slopes(&blur(&colours, knob("G_S0", 0.8)));
    for (colour, slope) in colours.values_mut().iter_mut().zip(fine.iter()) {
        *colour = [
            colour[0],
            chroma * colour[1],
            chroma * colour[2],
            texture * libm::logf(1.0 + slope[0]),
        ];
    }
    let mut total = fine.map(|s| (s[0] + chroma * chroma * (s[1] + s[2])).sqrt() * 2.0);
    let w0 = knob("G_W0", 0.5);
    total.values_mut().iter_mut().for_each(|v| *v *= w0);
    for (sigma, weight) in [(knob("G_S1", 2.0), knob("G_W1", 0.5)), (knob("G_S2", 5.0), 1.0)] {
        let slopes = slopes(&blur(&colours, sigma));
        let t = f32::from(sigma > 3.0);
        for (total, s) in total.values_mut().iter_mut().zip(slopes.iter()) {
            *total += weight * 2.5 * sigma * (s[0] + s[1] + s[2] + t * s[3]).sqrt();
        }
    }
    let busy = blur(&total.map(|&t| [t; 4]), knob("G_SB", 8.0));
    let (floor, share) = (knob("G_FLOOR", 40.0), knob("G_SHARE", 2.0));
    for (total, busy) in total.values_mut().iter_mut().zip(busy.iter()) {
        let ratio = (*total / (floor + share * busy[0])).powi(2);
        *total = ratio / (1.0 + ratio);
    }
    total
}
