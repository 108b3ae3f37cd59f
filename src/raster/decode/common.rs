//! PNG, WebP, GIF and BMP, which `image` decodes.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageResult, Limits};

use super::directory::Directory;
use super::samples::{Alpha, Colours, Depth, Samples};
use super::{File, faults, zeroed};
use crate::error::Result;
use crate::raster::Metadata;

/// What a decoder may allocate for tables and metadata, beyond its copies of the pixels.
const OVERHEAD_BYTES: u64 = 64 << 20;

pub(super) fn open(bytes: &[u8], format: ImageFormat) -> Result<File<'_>> {
    let mut decoder = decoder(bytes, format).map_err(|error| faults::from_image(format, &error))?;
    let size = (decoder.dimensions().0 as usize, decoder.dimensions().1 as usize);
    // Damaged metadata is no reason to refuse sound pixels.
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    let metadata = Metadata {
        profile: decoder.icc_profile().ok().flatten(),
        resolution: png_resolution(bytes).or_else(|| Directory::first(&exif)?.resolution()),
        ..Metadata::default()
    };
    let orientation = Orientation::from_exif_chunk(&exif).unwrap_or(Orientation::NoTransforms);

    let read = move || {
        let layout = decoder.color_type();
        let length = size.0 * size.1 * usize::from(layout.bytes_per_pixel());
        let mut bytes = zeroed(length)?;
        if format == ImageFormat::WebP {
            // This decoder makes a copy of its own, and aborts if there is no room.
            drop(zeroed::<u8>(length)?);
        }
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(3 * length as u64 + OVERHEAD_BYTES);
        decoder
            .set_limits(limits)
            .and_then(|()| decoder.read_image(&mut bytes))
            .map_err(|error| faults::from_image(format, &error))?;
        let is_deep = layout.bytes_per_pixel() > layout.channel_count();
        Ok(Samples {
            width: size.0,
            channels: layout.channel_count().into(),
            depth: if is_deep { Depth::U16 } else { Depth::U8 },
            colours: if layout.has_color() { Colours::Rgb } else { Colours::Grey },
            alpha: if layout.has_alpha() { Alpha::Straight } else { Alpha::None },
            bytes,
        })
    };
    Ok(File { size, orientation, metadata, read: Box::new(read) })
}

/// `ImageReader` would do this, but it would put a second JPEG decoder in the wasm.
fn decoder(bytes: &[u8], format: ImageFormat) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Png => Box::new(PngDecoder::with_limits(file, Limits::default())?),
        ImageFormat::WebP => Box::new(WebPDecoder::new(file)?),
        ImageFormat::Gif => Box::new(GifDecoder::new(file)?),
        _ => Box::new(BmpDecoder::new(file)?),
    })
}

/// A PNG's `pHYs` chunk, which `image` does not pass on.
fn png_resolution(bytes: &[u8]) -> Option<[u32; 2]> {
    let density = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().pixel_dims?;
    (density.unit == png::Unit::Meter).then_some([density.xppu, density.yppu])
}
