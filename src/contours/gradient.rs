//! Contours from the gradient of colour and texture at several scales.

use std::array::from_fn;

use crate::preprocess::{blur_octave, to_lab};
use crate::raster::{Colour, Picture, Plane};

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
    let chroma = 3.0;
    let mut colours = to_lab(picture).map(|&[l, a, b, _]| [l, chroma * a, chroma * b, 0.0]);
    let mut total = picture.map(|_| 0.0);
    let texture = 12.0;
    let weights = [1.7, 2.0, 8.0, 6.0];
    let mut fine = total.clone();
    let t1 = 0.1;
    for (octave, weight) in weights.into_iter().enumerate() {
        colours = blur_octave(&colours, octave);
        let slopes = slopes(&colours);
        let t = if octave == 1 { t1 } else { 1.0 };
        for (total, s) in total.values_mut().iter_mut().zip(slopes.iter()) {
            *total += weight * (s[0] + s[1] + s[2] + t * s[3]).sqrt();
        }
        if octave == 0 {
            fine = total.clone();
            for (colour, s) in colours.values_mut().iter_mut().zip(slopes.iter()) {
                colour[3] = texture * s[0].sqrt().sqrt();
            }
        }
    }
    let (floor, share, fine_share) = (40.0, 1.0, 1.2);
    let mut busy = Plane::from_rows(
        total.width(),
        total.iter().zip(fine.iter()).map(|(&t, &f)| [t, f, 0., 0.]).collect(),
    );
    for octave in 1..4 {
        busy = blur_octave(&busy, octave);
    }
    for (total, busy) in total.values_mut().iter_mut().zip(busy.iter()) {
        let ratio = (*total / (floor + share * busy[0] + fine_share * busy[1])).powi(2);
        *total = ratio / (1.0 + ratio);
    }
    total
}
