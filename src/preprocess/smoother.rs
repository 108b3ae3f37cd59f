//! The fast global smoother (Min et al., 2014): weighted least squares, one line at a time.

use std::array::from_fn;

use crate::error::Result;
use crate::parallel::for_each_chunk;
use crate::progress::Progress;
use crate::raster::{Colour, Picture, Plane};

/// The step in grey across which smoothing falls to 1/e: 0.01 of the full range (§3.2).
const SIGMA: f32 = 2.55;
const ITERATIONS: i32 = 4;
const ATTENUATION: f32 = 4.0;

/// How many columns are solved together, so that their slow divisions overlap in the processor.
const BUNDLE: usize = 8;

/// Smooths colours, but not across steps in the picture's grey.
pub fn smooth(
    mut colours: Plane<Colour>,
    picture: &Picture,
    lambda: f32,
    progress: Progress,
) -> Result<Plane<Colour>> {
    let grey = picture.map(|&[r, g, b, _]| {
        ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b) + 128) >> 8) as u8
    });
    let turned = Plane::from_fn(grey.height(), grey.width(), |x, y| grey.row(x)[y]);
    let mut spare = Plane::from_rows(grey.height(), vec![[0.0; 4]; grey.len()]);
    let mut lambda =
        1.5 * lambda * ATTENUATION.powi(ITERATIONS - 1) / (ATTENUATION.powi(ITERATIONS) - 1.0);
    for _ in 0..ITERATIONS {
        progress.check()?;
        let ties = ties(lambda);
        solve_columns_into_rows(&colours, &grey, &ties, &mut spare);
        progress.check()?;
        solve_columns_into_rows(&spare, &turned, &ties, &mut colours);
        lambda /= ATTENUATION;
    }
    Ok(colours)
}

/// λ times the weight between neighbours, for each step in grey.
fn ties(lambda: f32) -> [f32; 256] {
    // Weights too small to matter become 0. They would lead to subnormal floats, which are slow.
    from_fn(|step| if step < 48 { lambda * libm::expf(-(step as f32) / SIGMA) } else { 0.0 })
}

/// Solves (I + λA)u = f down each column by the Thomas algorithm, and writes u as a row.
fn solve_columns_into_rows(
    colours: &Plane<Colour>,
    guide: &Plane<u8>,
    ties: &[f32; 256],
    out: &mut Plane<Colour>,
) {
    let height = colours.height();
    for_each_chunk(out.values_mut(), BUNDLE * height, 1, &|bundle, lines| {
        let columns = bundle * BUNDLE..bundle * BUNDLE + lines.len() / height;
        let mut pulls = vec![[0.0; BUNDLE]; height];
        // What the elimination leaves on the diagonal from the rows above, and their sum.
        let mut carried = [(0.0, [0.0; 4]); BUNDLE];
        for (y, pull) in pulls.iter_mut().enumerate() {
            let here = &guide.row(y)[columns.clone()];
            let below = &guide.row((y + 1).min(height - 1))[columns.clone()];
            for (lane, colour) in colours.row(y)[columns.clone()].iter().enumerate() {
                let tie = if y + 1 < height {
                    ties[usize::from(here[lane].abs_diff(below[lane]))]
                } else {
                    0.0
                };
                let (diagonal, sum) = carried[lane];
                let share = 1.0 / (1.0 + diagonal + tie);
                let value: Colour = from_fn(|c| (colour[c] + sum[c]) * share);
                pull[lane] = tie * share;
                carried[lane] = ((1.0 + diagonal) * pull[lane], value.map(|v| v * tie));
                lines[lane * height + y] = value;
            }
        }
        for y in (0..height - 1).rev() {
            for (line, pull) in lines.chunks_exact_mut(height).zip(pulls[y]) {
                line[y] = from_fn(|c| line[y][c] + pull * line[y + 1][c]);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gauss–Jordan elimination on the whole matrix, with the right-hand side as its last column.
    fn dense_solve(guide: &[u8], values: &[f32], lambda: f64) -> Vec<f64> {
        let n = values.len();
        let mut matrix = vec![vec![0.0; n + 1]; n];
        for i in 0..n {
            matrix[i][i] = 1.0;
            matrix[i][n] = f64::from(values[i]);
            for j in [i.wrapping_sub(1), i + 1].into_iter().filter(|&j| j < n) {
                let tie =
                    lambda * (-f64::from(guide[i].abs_diff(guide[j])) / f64::from(SIGMA)).exp();
                matrix[i][i] += tie;
                matrix[i][j] -= tie;
            }
        }
        for i in 0..n {
            let pivot: Vec<f64> = matrix[i].iter().map(|v| v / matrix[i][i]).collect();
            for row in &mut matrix {
                let factor = row[i];
                row.iter_mut().zip(&pivot).for_each(|(v, p)| *v -= factor * p);
            }
            matrix[i] = pivot;
        }
        matrix.iter().map(|row| row[n]).collect()
    }

    #[test]
    fn each_line_matches_a_dense_solve() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (width, height) in [(1, 1), (3, 2), (11, 24)] {
            let guide =
                Plane::from_fn(
                    width,
                    height,
                    |_, _| if rng.u8(..) < 20 { 200 } else { rng.u8(..12) },
                );
            let colours = Plane::from_fn(width, height, |_, _| [255.0 * rng.f32(); 4]);
            let mut out = Plane::from_fn(height, width, |_, _| [0.0; 4]);
            solve_columns_into_rows(&colours, &guide, &ties(900.0), &mut out);
            for x in 0..width {
                let greys: Vec<u8> = guide.rows().map(|row| row[x]).collect();
                let values: Vec<f32> = colours.rows().map(|row| row[x][0]).collect();
                for (fast, dense) in out.row(x).iter().zip(dense_solve(&greys, &values, 900.0)) {
                    assert!((f64::from(fast[2]) - dense).abs() < 0.01, "{fast:?} is not {dense}");
                }
            }
        }
    }
}
