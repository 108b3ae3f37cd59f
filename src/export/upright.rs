//! A picture's file for programs that ignore the EXIF orientation.

use std::borrow::Cow;

use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};
use image::{ImageBuffer, ImageEncoder, ImageFormat, Rgba};

use super::png::{self, Content};
use super::unwritable;
use crate::error::Result;
use crate::raster::Picture;

const JPEG_QUALITY: u8 = 95;

/// The file itself, unless it says that it must be turned. Then it is written again, upright: as a
/// JPEG if it was one, and otherwise as a PNG, whose extension comes with it.
pub(super) fn upright(file: &[u8]) -> Result<(Cow<'_, [u8]>, Option<&'static str>)> {
    if !Picture::is_stored_turned(file) {
        return Ok((file.into(), None));
    }
    let picture = Picture::decode(file)?;
    let (metadata, (width, height)) = (picture.metadata(), picture.size());
    if image::guess_format(file).ok() != Some(ImageFormat::Jpeg) {
        let copy = &mut |y, row: &mut [u8]| row.copy_from_slice(picture.row(y).as_flattened());
        return Ok((
            png::encode(picture.size(), Content::Photograph, metadata, copy)?.into(),
            Some(".png"),
        ));
    }
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    if let Some(profile) = &metadata.profile {
        encoder.set_icc_profile(profile.clone()).map_err(unwritable)?;
    }
    if let Some(per_metre) = metadata.resolution {
        let density = per_metre.map(|pixels| (pixels as f32 * 0.0254).round() as u16).into();
        encoder.set_pixel_density(PixelDensity { density, unit: PixelDensityUnit::Inches });
    }
    let pixels = ImageBuffer::<Rgba<u8>, _>::from_raw(width as u32, height as u32, picture.rgba());
    encoder.encode_image(&pixels.expect("a picture has all its pixels")).map_err(unwritable)?;
    Ok((bytes.into(), None))
}
