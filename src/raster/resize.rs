//! Cropping and shrinking.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::{Picture, Rect};
use crate::error::{Error, ErrorCode, Result, bail};

impl Picture {
    /// The part with the given `corner` and `size`, shrunk if a side is longer than `max_side`.
    pub fn view(
        &self,
        corner: (usize, usize),
        size: (usize, usize),
        max_side: usize,
    ) -> Result<Self> {
        let ((x, y), (width, height)) = (corner, size);
        let inside =
            |start: usize, length, limit| length > 0 && start.saturating_add(length) <= limit;
        if !inside(x, width, self.width()) || !inside(y, height, self.height()) {
            let (columns, rows) = self.size();
            bail!(BadInput, "{width}×{height} pixels at {x}, {y} do not lie in {columns}×{rows}");
        }
        let scale = (max_side as f64 / width.max(height) as f64).min(1.0);
        let shrunk = |side: usize| ((side as f64 * scale).round() as usize).max(1);
        let target = (shrunk(width), shrunk(height));
        // As sharp on a screen as a cubic, from half as many pixels.
        let algorithm = ResizeAlg::Convolution(FilterType::Hamming);
        let part = Rect { x: x as u32, y: y as u32, ..Rect::whole(size) };
        let rgba = self.resample(part, target, algorithm, !self.is_opaque())?;
        Self::from_rgba(target.0, target.1, rgba)
    }

    /// Whether no pixel is at all transparent.
    pub fn is_opaque(&self) -> bool {
        self.rows()
            .all(|row| row.iter().fold(!0, |all, &p| all & u32::from_le_bytes(p)) >> 24 == 255)
    }

    /// The smallest rectangle that holds every pixel that is not fully transparent, if any is not.
    pub(crate) fn visible_part(&self) -> Option<Rect> {
        self.bounds_of(|pixel| pixel[3] > 0)
    }

    /// The RGBA of a part at the size `target`. Weighing `by_alpha` keeps hidden colours from
    /// bleeding, and is wasted on an opaque picture.
    pub(crate) fn resample(
        &self,
        Rect { x, y, width, height }: Rect,
        target: (usize, usize),
        algorithm: ResizeAlg,
        by_alpha: bool,
    ) -> Result<Vec<u8>> {
        let failed = |cause: &dyn std::error::Error| {
            Error::new(ErrorCode::BadInput, format!("cannot resize: {cause}"))
        };
        let (columns, rows) = (self.width() as u32, self.height() as u32);
        let source =
            ImageRef::new(columns, rows, self.rgba(), PixelType::U8x4).map_err(|e| failed(&e))?;
        let mut resized = Image::new(target.0 as u32, target.1 as u32, PixelType::U8x4);
        let options = ResizeOptions::new()
            .resize_alg(algorithm)
            .crop(x.into(), y.into(), width.into(), height.into())
            .use_alpha(by_alpha);
        Resizer::new().resize(&source, &mut resized, &options).map_err(|e| failed(&e))?;
        Ok(resized.into_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp() -> Picture {
        Picture::from_rgba(8, 4, (0..32).flat_map(|i| [i, 0, 0, 255]).collect()).unwrap()
    }

    #[test]
    fn a_part_that_fits_keeps_its_pixels_and_a_larger_one_its_shape() {
        let part = ramp().view((3, 1), (2, 2), 100).unwrap();
        assert_eq!(*part.map(|pixel| pixel[0]), [11, 12, 19, 20]);
        assert_eq!(ramp().view((0, 0), (8, 4), 4).unwrap().size(), (4, 2));
    }

    #[test]
    fn a_part_outside_the_picture_is_an_error() {
        for (corner, size) in [((7, 0), (2, 1)), ((0, 0), (0, 1)), ((0, usize::MAX), (1, 1))] {
            assert_eq!(ramp().view(corner, size, 9).unwrap_err().code(), ErrorCode::BadInput);
        }
    }
}
