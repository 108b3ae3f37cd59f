//! JPEG, through the decoder that `image` uses.
//!
//! We call it directly because `image` fills the end of a cut-short file with grey and reports
//! success, and because it can write RGBA, which saves a copy of a large photograph.

use image::metadata::Orientation;
use image::{ColorType, ImageFormat};
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Header, faults};
use crate::error::{Error, Result};

/// On a copy of the file, as the TIFF decoder has it: a second kind of cursor would put a second
/// JPEG decoder in the wasm.
pub(super) type Decoder = zune_jpeg::JpegDecoder<ZCursor<Vec<u8>>>;

pub(super) fn open(bytes: &[u8]) -> Result<(Header, super::Decoder<'_>)> {
    // Strict mode would refuse the stray bytes that some cameras leave between segments.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = Decoder::new_with_options(ZCursor::new(bytes.to_vec()), options);
    decoder.decode_headers().map_err(|error| fault(&error))?;
    let (output, colour) = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) => (ColorSpace::RGBA, ColorType::Rgba8),
        Some(ColorSpace::Luma) => (ColorSpace::Luma, ColorType::L8),
        _ => (ColorSpace::RGB, ColorType::Rgb8),
    };
    decoder.set_options(options.jpeg_set_out_colorspace(output));
    // In this mode, running out of data is an error.
    decoder.set_incremental_mode(true);
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let header = Header {
        width,
        height,
        colour,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        profile: decoder.icc_profile(),
    };
    Ok((header, super::Decoder::Jpeg(Box::new(decoder))))
}

pub(super) fn read(decoder: &mut Decoder, samples: &mut [u8]) -> Result<()> {
    decoder.decode_into(samples).map_err(|error| fault(&error))
}

fn fault(error: &DecodeErrors) -> Error {
    match error {
        DecodeErrors::Unsupported(_) => faults::unsupported(ImageFormat::Jpeg, error),
        _ if error.is_recoverable_eof() => faults::cut_short(ImageFormat::Jpeg),
        _ => faults::damaged(ImageFormat::Jpeg, error),
    }
}
