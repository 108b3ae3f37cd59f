//! The colour of the object and that of the background at every pixel, even where it is hidden.
//!
//! As in Germer et al. (2020), both are found on a pyramid, from coarse to fine. Here each level
//! takes the mean of the nearly pure pixels, and leans on the level above where it has few.

use std::array::from_fn;

use super::pyramid::{Map, doubled_row, halved, map_of};

/// Red, green and blue, from 0 to 1.
pub type Rgb = [f32; 3];

/// The object's colour in the first three of each four channels, and then the background's.
pub type Sides = [f32; 8];

/// How much a level trusts the next coarser one, beside its own pixels.
const PRIOR: f32 = 0.1;

/// Colours that differ by much less than the root of this say nothing of alpha.
pub const NOISE: f32 = 0.002;

pub fn rgb(pixel: [u8; 4]) -> Rgb {
    from_fn(|c| f32::from(pixel[c]) * (1.0 / 255.0))
}

pub fn less(a: Rgb, b: Rgb) -> Rgb {
    from_fn(|c| a[c] - b[c])
}

pub fn dot(a: Rgb, b: Rgb) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The object's colour and the background's.
pub fn split(sides: Sides) -> [Rgb; 2] {
    [from_fn(|c| sides[c]), from_fn(|c| sides[4 + c])]
}

/// `trust(index)` says how far a pixel's alpha can be trusted. Skipping the finest levels makes the
/// colours smoother.
pub fn estimate(
    colours: &Map<3>,
    alphas: &Map<1>,
    trust: impl Fn(usize) -> f32 + Sync,
    skipped: u32,
) -> Map<8> {
    let purity = |share: f32| (0..3).fold(share, |power, _| power * power);
    let sums = map_of(colours.size(), &|y, row| {
        let pixels = colours.row(y).iter().zip(alphas.row(y)).zip(y * colours.width()..);
        for (sums, ((&[red, green, blue], &[alpha]), index)) in row.iter_mut().zip(pixels) {
            let weights = [alpha, 1.0 - alpha].map(|share| purity(share) * trust(index));
            *sums = from_fn(|c| [red, green, blue, 1.0][c % 4] * weights[c / 4]);
        }
    });
    spread(&sums, skipped)
}

/// The colours, from their weighted sums and weights.
fn spread(sums: &Map<8>, skipped: u32) -> Map<8> {
    let mean = |sums: Sides, coarser: Sides, prior: f32| {
        from_fn(|c| (sums[c] + prior * coarser[c]) / (sums[c | 3] + prior))
    };
    if sums.width().max(sums.height()) <= 2 {
        return sums.map(|&sums| mean(sums, [0.5; 8], 1e-6));
    }
    let coarser = spread(&halved(sums, |sums| sums), skipped.saturating_sub(1));
    map_of(sums.size(), &|y, row| {
        for ((sides, &sums), coarser) in
            row.iter_mut().zip(sums.row(y)).zip(doubled_row(&coarser, y))
        {
            *sides = if skipped > 0 { coarser } else { mean(sums, coarser, PRIOR) };
        }
    })
}

/// The object's own colour in a pixel that mixes it with the background.
///
/// This is the least change to the two estimates that explains the pixel. The background's takes
/// most of it, since an error there is not seen.
pub fn unmixed(pixel: Rgb, alpha: f32, sides: Sides) -> Rgb {
    let ([front, back], clear) = (split(sides), 1.0 - alpha);
    let gain = alpha / (alpha * alpha + 2.0 * clear * clear);
    from_fn(|c| front[c] + gain * (pixel[c] - alpha * front[c] - clear * back[c]))
}
