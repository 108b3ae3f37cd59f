//! The picture as the stages see it: small enough, and with no hidden colours.

use std::sync::Arc;

use fast_image_resize::{FilterType, ResizeAlg};

use crate::declare::options;
use crate::error::Result;
use crate::raster::{Picture, Rect};

options! {
    WorkingOptions for Resize {
        /// A larger picture is shrunk to about this many pixels before it is segmented. Raise it
        /// to find small things in aerial and microscope images. No picture is enlarged.
        working_pixels "Working pixels": u32 = 154_401, log(1_000, 16_777_216);
    }
}

/// A pixel laid over mid-grey, which leaves nothing of a fully transparent one. It keeps its alpha.
pub fn over_grey(pixel: [u8; 4]) -> [u8; 4] {
    over([128; 3], pixel, pixel[3])
}

/// A pixel laid over a colour, and given a new `alpha`.
pub fn over(ground: [u8; 3], pixel: [u8; 4], alpha: u8) -> [u8; 4] {
    let cover = u32::from(pixel[3]);
    let blend = |c: usize| u32::from(pixel[c]) * cover + u32::from(ground[c]) * (255 - cover) + 127;
    let [red, green, blue] = [0, 1, 2].map(|c| (blend(c) / 255) as u8);
    [red, green, blue, alpha]
}

impl WorkingOptions {
    pub fn size_of(self, (width, height): (usize, usize)) -> (usize, usize) {
        let pixels = self.working_pixels as usize;
        let scale = (pixels as f64 / (width * height) as f64).sqrt().min(1.0);
        let shrunk = |side: usize| ((side as f64 * scale).round() as usize).clamp(1, pixels);
        (shrunk(width), shrunk(height))
    }
}

/// The picture as the stages see it.
#[derive(Clone, Debug)]
pub struct Working {
    /// At the working size, and laid over grey where it is not opaque.
    pub picture: Arc<Picture>,
    /// The part of the full-size picture that it shows. All the rest is fully transparent.
    pub covers: Rect,
}

/// Shrinks a picture to the working size and lays it over grey. If it must be shrunk, its fully
/// transparent margins are dropped first, so that they use up none of the working pixels.
pub fn working_picture(picture: &Arc<Picture>, options: WorkingOptions) -> Result<Working> {
    let (opaque, whole) = (picture.is_opaque(), Rect::whole(picture.size()));
    let fits = options.size_of(picture.size()) == picture.size();
    if opaque && fits {
        return Ok(Working { picture: picture.clone(), covers: whole });
    }
    let covers = if opaque || fits { whole } else { picture.visible_part().unwrap_or(whole) };
    let (size, cubic) =
        (options.size_of(covers.size()), ResizeAlg::Convolution(FilterType::CatmullRom));
    Ok(Working { picture: resized_over_grey(picture, covers, size, cubic, opaque)?.into(), covers })
}

/// A part of a picture at another size, with no hidden colours.
pub fn resized_over_grey(
    picture: &Picture,
    part: Rect,
    (width, height): (usize, usize),
    algorithm: ResizeAlg,
    is_opaque: bool,
) -> Result<Picture> {
    let mut rgba = picture.resample(part, (width, height), algorithm, !is_opaque)?;
    rgba.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = over_grey(*pixel));
    Picture::from_rgba(width, height, rgba)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_pictures_shrink_and_small_ones_keep_their_size() {
        assert_eq!(WorkingOptions::default().size_of((2886, 1926)), (481, 321));
        assert_eq!(WorkingOptions::default().size_of((40, 30)), (40, 30));
        assert_eq!(WorkingOptions::default().size_of((50_000_000, 1)), (154_401, 1));
    }
}
