//! A selection as a mask, or as a piece of the photograph.

use super::png::{self, Content};
use crate::editing::{Mask, Rect};
use crate::error::{Result, bail};
use crate::matting::{Cutout, Edge};
use crate::parallel::for_each_chunk;
use crate::preprocess::over;
use crate::raster::{Metadata, Picture};

/// How many rows of a cut-out are worked out at once, on all threads.
const STRIP: usize = 64;

/// What lies around a cut-out in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    /// Whether the file ends where the object does, and not where the picture does.
    pub crop: bool,
    /// How many pixels are then added on every side.
    pub padding: u32,
    /// The red, green and blue that it is laid over. Without them, the ground is transparent.
    pub background: Option<[u8; 3]>,
}

/// The mask as an 8-bit grey PNG: 255 inside and 0 outside.
pub fn mask_png(mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    mask_png_like(&Metadata::default(), mask, crop)
}

/// The same, with the resolution of the picture whose `metadata` this is.
pub(crate) fn mask_png_like(metadata: &Metadata, mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    if mask.is_empty() {
        bail!(BadInput, "nothing is selected");
    }
    let frame = if crop { mask.bounds() } else { Rect::whole(mask.size()) };
    png::encode(frame.size(), Content::Mask, metadata, &mut |y, row| {
        for run in mask.row(frame.y + y as u32) {
            row[(run.start - frame.x) as usize..(run.end - frame.x) as usize].fill(255);
        }
    })
}

/// The matted object under the mask, as an RGBA PNG. [`Cutout`] has more options.
pub fn cutout_png(picture: &Picture, mask: &Mask, crop: bool) -> Result<Vec<u8>> {
    Cutout::new(picture, mask, None, Edge::Matte)?
        .png(picture, Framing { crop, ..Framing::default() })
}

impl Cutout {
    /// It as an RGBA PNG, with the picture's colour profile and resolution.
    pub fn png(&self, picture: &Picture, framing: Framing) -> Result<Vec<u8>> {
        self.check_fit(picture)?;
        let frame = if framing.crop { self.bounds() } else { Rect::whole(picture.size()) };
        let padding = framing.padding as usize;
        let padded = |side: u32| padding.saturating_mul(2).saturating_add(side as usize);
        let size = (padded(frame.width), padded(frame.height));
        Picture::check_size(size.0, size.1)?;

        let width = picture.width();
        let mut strip = vec![[0; 4]; width * STRIP.min(frame.size().1)];
        png::encode(size, Content::Photograph, picture.metadata(), &mut |y, row| {
            let row = row.as_chunks_mut().0;
            if let Some(y) = y.checked_sub(padding).filter(|&y| y < frame.size().1) {
                if y % STRIP == 0 {
                    let rows = STRIP.min(frame.size().1 - y);
                    for_each_chunk(&mut strip[..rows * width], width, 4, &|offset, row| {
                        row.fill([0; 4]);
                        self.row(picture, frame.y as usize + y + offset, row);
                    });
                }
                let made = &strip[y % STRIP * width..][frame.columns()];
                row[padding..][..made.len()].copy_from_slice(made);
            }
            if let Some(ground) = framing.background {
                row.iter_mut().for_each(|pixel| *pixel = over(ground, *pixel, 255));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorCode;
    use crate::editing::testing::drawn;
    use crate::raster::Plane;

    const SQUARE: [&str; 5] = ["......", "......", "..##..", "..##..", "......"];

    fn framed(framing: Framing) -> Result<Picture> {
        let pixels = Plane::from_fn(6, 5, |x, y| [x as u8, y as u8, 77, 255]);
        let profile = Some([&[0; 16], &b"RGB "[..]].concat());
        let picture = Picture::new(pixels, Metadata { profile, ..Metadata::default() });
        let cutout = Cutout::new(&picture, &drawn(&SQUARE), None, Edge::Hard)?;
        let decoded = Picture::decode(&cutout.png(&picture, framing)?)?;
        assert_eq!(decoded.profile(), picture.profile());
        Ok(decoded)
    }

    #[test]
    fn cropping_keeps_the_soft_edge_of_a_cutout() {
        let cutout = framed(Framing { crop: true, ..Framing::default() }).unwrap();
        assert_eq!((cutout.size(), &cutout.row(1)[1][..2]), ((4, 4), &[2, 2][..]));
        let cropped = image::load_from_memory(&mask_png(&drawn(&SQUARE), true).unwrap()).unwrap();
        assert_eq!(cropped.as_bytes(), [255; 4]);
    }

    #[test]
    fn padding_may_pass_the_pictures_frame_and_the_background_fills_it() {
        let cutout =
            framed(Framing { crop: true, padding: 9, background: Some([9, 8, 7]) }).unwrap();
        assert_eq!(
            (cutout.size(), cutout[0], cutout.is_opaque()),
            ((22, 22), [9, 8, 7, 255], true)
        );
        assert!(cutout.row(10)[10][2] > 40);
        let vast = framed(Framing { padding: u32::MAX, ..Framing::default() });
        assert_eq!(vast.unwrap_err().code(), ErrorCode::TooLarge);
    }

    #[test]
    fn an_empty_selection_is_an_error() {
        assert_eq!(mask_png(&drawn(&[".."]), true).unwrap_err().to_string(), "nothing is selected");
    }
}
