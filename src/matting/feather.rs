//! A hard edge: the selection's own, with its steps rounded off.

use super::matte::faded;
use crate::editing::Mask;
use crate::raster::{Picture, Rect};
use crate::regions::runs;

/// The smoothing reaches one pixel further for this many along the picture's longer side: a large
/// photograph is softer, pixel for pixel, and its borders have longer steps.
const PIXELS_PER_RADIUS: usize = 1500;
const LARGEST_RADIUS: usize = 6;
/// How much steeper the edge is than the blur that rounds it. A plain blur would leave a halo of
/// the background.
const STEEPNESS: f32 = 1.5;

/// A mask blurred with a triangular kernel. Alpha is at least 128 exactly on the mask, and the
/// picture's frame does not count as an edge of it.
pub struct Feather {
    mask: Mask,
    radius: usize,
    tent: Vec<i32>,
}

impl Feather {
    pub fn new(mask: &Mask) -> Self {
        let (width, height) = mask.size();
        let radius = width.max(height).div_ceil(PIXELS_PER_RADIUS).min(LARGEST_RADIUS);
        let tent = (0..=2 * radius).map(|i| (radius + 1 - i.abs_diff(radius)) as i32).collect();
        Self { mask: mask.clone(), radius, tent }
    }

    pub fn bounds(&self) -> Rect {
        self.mask.bounds().padded(self.radius as u32, self.mask.size())
    }

    /// Writes row `y` of the cut-out.
    pub fn row(&self, picture: &Picture, y: usize, out: &mut [[u8; 4]]) {
        for ((pixel, &own), alpha) in out.iter_mut().zip(picture.row(y)).zip(self.alphas(y)) {
            *pixel = faded(own, alpha);
        }
    }

    fn alphas(&self, y: usize) -> Vec<u8> {
        let Self { ref mask, radius, ref tent } = *self;
        let (width, height) = mask.size();
        let tent_sum: i32 = tent.iter().sum();
        // How the blurred row changes at each column, from `radius` left of the picture. Blurring
        // is linear, so only the ends of runs need it.
        let (mut steps, mut alphas) = (vec![0; width + 2 * radius], vec![0; width]);
        for (i, weight) in tent.iter().enumerate() {
            for run in mask.row((y + i).saturating_sub(radius).min(height - 1) as u32) {
                for (x, weight) in [(run.start as usize, *weight), (run.end as usize, -weight)] {
                    if x == 0 {
                        steps[0] += weight * tent_sum;
                    } else if x < width {
                        steps[x..].iter_mut().zip(tent).for_each(|(step, t)| *step += weight * t);
                    }
                }
            }
        }

        let gain = 255.0 * STEEPNESS / (tent_sum * tent_sum) as f32;
        let offset = 128.0 - 255.0 * STEEPNESS / 2.0;
        let mut cover: i32 = steps[..radius].iter().sum();
        for (span, step) in runs(bytemuck::cast_slice(&steps[radius..radius + width])) {
            if step == 0 {
                alphas[span].fill((cover as f32 * gain + offset) as u8);
                continue;
            }
            for alpha in &mut alphas[span] {
                cover += step as i32;
                *alpha = (cover as f32 * gain + offset) as u8;
            }
        }
        // The blur would erase thin parts and narrow gaps. So alpha is kept above a half inside the
        // mask, and below a half outside it.
        let mut x = 0;
        for run in mask.row(y as u32) {
            alphas[x..run.start as usize].iter_mut().for_each(|alpha| *alpha = (*alpha).min(127));
            alphas[run.columns()].iter_mut().for_each(|alpha| *alpha = (*alpha).max(128));
            x = run.end as usize;
        }
        alphas[x..].iter_mut().for_each(|alpha| *alpha = (*alpha).min(127));
        alphas
    }
}
