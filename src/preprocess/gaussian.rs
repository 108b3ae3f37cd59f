//! Gaussian blur, as in Felzenszwalb's program: out to 4σ, repeating the edge.

use crate::raster::{Colour, Plane};

/// Blurs all four lanes. `sigma` is positive.
pub fn blur(colours: &Plane<Colour>, sigma: f32) -> Plane<Colour> {
    let side =
        (1..=(4.0 * sigma).ceil() as usize).map(|d| libm::expf(-0.5 * (d as f32 / sigma).powi(2)));
    let taps: Vec<f32> = std::iter::once(1.0).chain(side).collect();
    let total = 2.0 * taps.iter().sum::<f32>() - 1.0;
    filter(colours, &Vec::from_iter(taps.iter().map(|tap| tap / total)), 1)
}

/// Blurs one octave further. Octaves 0, 1, 2 and 3 in turn reach σ of about 1, 2.2, 4.6 and 9.2.
pub fn blur_octave(colours: &Plane<Colour>, octave: usize) -> Plane<Colour> {
    filter(colours, &[6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0], 1 << octave)
}

/// Filters down and across. `taps` is one side of the kernel, middle first, `step` pixels apart.
fn filter(colours: &Plane<Colour>, taps: &[f32], step: usize) -> Plane<Colour> {
    let (width, height) = colours.size();
    let radius = (taps.len() - 1) * step;
    Plane::par_rows(width, height, |y, row| {
        let mut line = vec![[0.0; 4]; width + 2 * radius];
        let middle = &mut line[radius..radius + width];
        convolve(middle, taps, |d| {
            [y.saturating_sub(d * step), (y + d * step).min(height - 1)].map(|y| colours.row(y))
        });
        let (first, last) = (middle[0], middle[width - 1]);
        line[..radius].fill(first);
        line[radius + width..].fill(last);
        convolve(row, taps, |d| [&line[radius - d * step..], &line[radius + d * step..]]);
    })
}

/// Sums in `out` the lines on both sides at each distance, weighted by that distance's tap.
fn convolve<'a>(out: &mut [Colour], taps: &[f32], lines_at: impl Fn(usize) -> [&'a [Colour]; 2]) {
    let out = out.as_flattened_mut();
    let length = out.len();
    let side = |distance: usize| {
        let [before, after] = lines_at(distance).map(|line| &line.as_flattened()[..length]);
        (taps[distance], before, after)
    };
    let (tap, middle, _) = side(0);
    out.iter_mut().zip(middle).for_each(|(sum, value)| *sum = tap * value);
    // Two distances at a time, which halves the passes over `out`.
    for distance in (1..taps.len()).step_by(2) {
        let (near, far) = (side(distance), side((distance + 1).min(taps.len() - 1)));
        let far_tap = taps.get(distance + 1).copied().unwrap_or(0.0);
        for (x, sum) in (0..length).zip(&mut *out) {
            *sum = *sum + near.0 * (near.1[x] + near.2[x]) + far_tap * (far.1[x] + far.2[x]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_spreads_into_the_gaussian() {
        let point = Plane::from_fn(15, 15, |x, y| [f32::from((x, y) == (7, 7)); 4]);
        let blurred = blur(&point, 1.5);
        for (x, y) in [(7, 7), (9, 7), (5, 4)] {
            let squared = (x as f32 - 7.0).powi(2) + (y as f32 - 7.0).powi(2);
            let expected = (-squared / 4.5).exp() / (4.5 * std::f32::consts::PI);
            assert!((blurred.row(y)[x][0] - expected).abs() < 1e-5);
        }
    }
}
