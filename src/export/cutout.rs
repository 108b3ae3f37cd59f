//! A selection as a mask, or as a piece of the photograph.

use super::png::{self, Content};
use crate::editing::{Mask, Rect};
use crate::error::{Result, bail};
use crate::raster::{Metadata, Picture};
use crate::regions::runs;

/// The smoothing reaches one pixel further for this many along the picture's longer side: a large
/// photograph is softer, pixel for pixel, and its borders have longer steps.
const PIXELS_PER_RADIUS: usize = 1500;
const LARGEST_RADIUS: usize = 6;
/// How much steeper the edge is than the blur that rounds it. A plain blur would leave a halo of
/// the background.
const STEEPNESS: f32 = 1.5;

/// The mask as an 8-bit grey PNG: 255 inside and 0 outside.
pub fn mask_png(mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    mask_png_like(&Metadata::default(), mask, crop)
}

/// The same, with the resolution of the picture whose `metadata` this is.
pub(crate) fn mask_png_like(metadata: &Metadata, mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    let frame = frame(mask, crop, 0)?;
    let size = (frame.width as usize, frame.height as usize);
    png::encode(size, Content::Mask, metadata, &mut |y, row| {
        for run in mask.row(frame.y + y as u32) {
            row[(run.start - frame.x) as usize..(run.end - frame.x) as usize].fill(255);
        }
    })
}

/// The picture's own pixels under the mask, with a smooth edge, as an RGBA PNG.
///
/// In an opaque picture, alpha is at least 128 exactly on the mask. What is cut away is erased, not
/// just hidden, so that nobody can bring it back from the file.
pub fn cutout_png(picture: &Picture, mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    mask.check_size(picture.size())?;
    let longer_side = picture.width().max(picture.height());
    let radius = longer_side.div_ceil(PIXELS_PER_RADIUS).min(LARGEST_RADIUS);
    let frame = frame(mask, crop, radius as u32)?;
    let columns = frame.x as usize..(frame.x + frame.width) as usize;
    let mut feather = Feather::new(mask, radius);
    let size = (columns.len(), frame.height as usize);
    png::encode(size, Content::Photograph, picture.metadata(), &mut |y, row| {
        let y = frame.y as usize + y;
        let sources = picture.row(y)[columns.clone()].iter().zip(&feather.row(y)[columns.clone()]);
        for (pixel, (&own, &alpha)) in row.as_chunks_mut().0.iter_mut().zip(sources) {
            // Whole pixels, and a division by 255 as shifts, so that the loop is vectorised.
            let own = u32::from_le_bytes(own);
            let product = (own >> 24) * u32::from(alpha) + 128;
            let alpha = (product + (product >> 8)) >> 8;
            *pixel = if alpha == 0 { 0 } else { own & 0x00ff_ffff | alpha << 24 }.to_le_bytes();
        }
    })
}

/// The part of the picture to write: all of it, or the mask's box and a margin.
fn frame(mask: &Mask, crop: bool, margin: u32) -> Result<Rect> {
    if mask.is_empty() {
        bail!(BadInput, "nothing is selected");
    }
    let (width, height) = (mask.size().0 as u32, mask.size().1 as u32);
    if !crop {
        return Ok(Rect { x: 0, y: 0, width, height });
    }
    let bounds = mask.bounds();
    let (x, y) = (bounds.x.saturating_sub(margin), bounds.y.saturating_sub(margin));
    let right = (bounds.x + bounds.width + margin).min(width);
    let bottom = (bounds.y + bounds.height + margin).min(height);
    Ok(Rect { x, y, width: right - x, height: bottom - y })
}

/// A mask blurred with a triangular kernel, one row at a time. The picture's frame does not count
/// as an edge of the mask.
struct Feather<'a> {
    mask: &'a Mask,
    radius: usize,
    tent: Vec<i32>,
    /// How the blurred row changes at each column, from `radius` left of the picture.
    steps: Vec<i32>,
    alphas: Vec<u8>,
}

impl<'a> Feather<'a> {
    fn new(mask: &'a Mask, radius: usize) -> Self {
        let width = mask.size().0;
        let tent = (0..=2 * radius).map(|i| (radius + 1 - i.abs_diff(radius)) as i32).collect();
        Self { mask, radius, tent, steps: vec![0; width + 2 * radius], alphas: vec![0; width] }
    }

    fn row(&mut self, y: usize) -> &[u8] {
        let Self { mask, radius, ref tent, ref mut steps, ref mut alphas } = *self;
        let (width, height) = mask.size();
        let tent_sum: i32 = tent.iter().sum();
        // Blurring is linear, so only the ends of runs need it.
        steps.fill(0);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editing::testing::{drawn, random_mask};
    use crate::raster::Plane;

    fn photograph((width, height): (usize, usize)) -> Picture {
        let pixels = Plane::from_fn(width, height, |x, y| [x as u8, y as u8, 77, 255]);
        let profile = Some([&[0; 16], &b"RGB "[..]].concat());
        Picture::new(pixels, Metadata { profile, ..Metadata::default() })
    }

    fn cut_out(mask: &Mask, crop: bool) -> Picture {
        Picture::decode(&cutout_png(&photograph(mask.size()), mask, crop).unwrap()).unwrap()
    }

    #[test]
    fn the_edge_is_soft_but_not_along_the_frame() {
        let cutout = cut_out(&drawn(&["###...", "###..."]), false);
        assert_eq!(*cutout.map(|pixel| pixel[3]), [255, 255, 223, 32, 0, 0].repeat(2));
    }

    #[test]
    fn a_cutout_is_the_mask_in_the_pictures_own_colours_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..100 {
            let widest = if random.bool() { 30 } else { 5000 };
            let size = (random.usize(1..widest), random.usize(1..9));
            let (mask, picture) = (random_mask(&mut random, size), photograph(size));
            if mask.is_empty() {
                continue;
            }
            let cutout = cut_out(&mask, false);
            assert_eq!(Mask::from_plane(&cutout.map(|pixel| pixel[3] >= 128)), mask);
            assert_eq!(cutout.profile(), picture.profile());
            for (pixel, own) in cutout.iter().zip(picture.iter()) {
                assert_eq!(pixel[..3], if pixel[3] == 0 { [0; 4] } else { *own }[..3]);
            }
        }
    }

    #[test]
    fn cropping_keeps_the_soft_edge_of_a_cutout() {
        let mask = drawn(&["......", "......", "..##..", "..##..", "......"]);
        let cutout = cut_out(&mask, true);
        assert_eq!((cutout.size(), &cutout.row(1)[1][..2]), ((4, 4), &[2, 2][..]));
        let cropped = image::load_from_memory(&mask_png(&mask, true).unwrap()).unwrap();
        assert_eq!(cropped.as_bytes(), [255; 4]);
    }

    #[test]
    fn an_empty_selection_is_an_error() {
        assert_eq!(mask_png(&drawn(&[".."]), true).unwrap_err().to_string(), "nothing is selected");
    }
}
