//! JPEG, through the decoder that `image` uses.
//!
//! We call it directly because `image` fills the end of a cut-short file with grey and reports
//! success, and because it can write RGBA, which saves a copy of a large photograph.

use image::ImageFormat;
use image::metadata::Orientation;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::directory::{Directory, per_metre};
use super::samples::{Alpha, Colours, Depth, Samples};
use super::{File, faults, zeroed};
use crate::error::{Error, Result};
use crate::raster::Metadata;

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
const JFIF: u8 = 0xe0;
const EXIF: u8 = 0xe1;

/// On a copy of the file, as the TIFF decoder has it: a second kind of cursor would put a second
/// JPEG decoder in the wasm.
type Decoder = zune_jpeg::JpegDecoder<ZCursor<Vec<u8>>>;

pub(super) fn open(bytes: &[u8]) -> Result<File<'_>> {
    let decoder = start(bytes).map_err(|error| fault(&error))?;
    let size = decoder.dimensions().unwrap_or_default();
    // The decoder keeps only the last EXIF segment, and browsers follow the first.
    let tagged = |marker: u8, tag: &[u8]| {
        let header = segments(bytes).take_while(|&(found, _)| found != START_OF_SCAN);
        header.filter(|&(found, _)| found == marker).find_map(|(_, body)| body.strip_prefix(tag))
    };
    let exif = tagged(EXIF, b"Exif\0\0").unwrap_or_default();
    let resolution = tagged(JFIF, b"JFIF\0").and_then(jfif_resolution);
    Ok(File {
        size,
        orientation: Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms),
        metadata: Metadata {
            profile: decoder.icc_profile(),
            resolution: resolution.or_else(|| Directory::first(exif)?.resolution()),
            ..Metadata::default()
        },
        read: Box::new(move || read(decoder, bytes, size)),
    })
}

fn jfif_resolution(body: &[u8]) -> Option<[u32; 2]> {
    let &[_, _, unit @ (1 | 2), a, b, c, d, ..] = body else { return None };
    per_metre([[a, b], [c, d]].map(|density| u16::from_be_bytes(density).into()), unit == 2)
}

/// Reads the headers. Strict mode would refuse the stray bytes that some cameras leave there.
fn start(bytes: &[u8]) -> Result<Decoder, DecodeErrors> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    // With this marker, a file that lacks nothing else is whole, and any other ends too early.
    let ended = [bytes, &[0xff, END_OF_IMAGE]].concat();
    let mut decoder = Decoder::new_with_options(ZCursor::new(ended), options);
    decoder.decode_headers().map(|()| decoder)
}

fn read(decoder: Decoder, file: &[u8], (width, height): (usize, usize)) -> Result<Samples> {
    let (output, colours, alpha) = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) => (ColorSpace::RGBA, Colours::Rgb, Alpha::Straight),
        Some(ColorSpace::Luma) => (ColorSpace::Luma, Colours::Grey, Alpha::None),
        _ => (ColorSpace::RGB, Colours::Rgb, Alpha::None),
    };
    let channels = output.num_components();
    let mut bytes = zeroed(width * height * channels)?;
    let mut decode = |mut decoder: Decoder, strictly: bool| {
        let options = decoder.options().jpeg_set_out_colorspace(output);
        decoder.set_options(options.set_strict_mode(strictly));
        decoder.decode_into(&mut bytes)
    };
    if !has_every_scan(file) {
        return Err(faults::cut_short(ImageFormat::Jpeg));
    }
    // Only strict mode notices a scan that ends too early, but it also refuses harmless flaws.
    match decode(decoder, true) {
        Err(error) if !ends_too_early(&error) => start(file).and_then(|again| decode(again, false)),
        outcome => outcome,
    }
    .map_err(|error| fault(&error))?;
    Ok(Samples { width, channels, depth: Depth::U8, colours, alpha, bytes })
}

/// Each marker that has a length, with its body. Compressed data and stray bytes are passed over.
fn segments(mut rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let is_marker =
            |pair: &[u8]| pair[0] == 0xff && matches!(pair[1], 0xc0..=0xcf | 0xd9..=0xfe);
        let start = rest.windows(2).position(is_marker)?;
        let [_, marker, high, low, after @ ..] = &rest[start..] else { return None };
        let length = usize::from(u16::from_be_bytes([*high, *low])).checked_sub(2)?;
        let body;
        (body, rest) = after.split_at_checked(length).filter(|_| *marker != END_OF_IMAGE)?;
        Some((*marker, body))
    })
}

/// Whether each component has a scan that gives the last bits of each of its 64 coefficients. A
/// progressive file that is cut between two scans would otherwise pass for a blurred picture.
fn has_every_scan(file: &[u8]) -> bool {
    let mut missing = [0_u64; 256];
    let mut is_progressive = false;
    for segment in segments(file) {
        match segment {
            (marker @ 0xc0..=0xc2, [_, _, _, _, _, _, components @ ..]) => {
                is_progressive = marker == 0xc2;
                components.iter().step_by(3).for_each(|&id| missing[usize::from(id)] = u64::MAX);
            }
            (START_OF_SCAN, &[_, ref components @ .., first, last, bits]) => {
                let band = match (is_progressive, bits & 15) {
                    (false, _) => u64::MAX,
                    (true, 0) => u64::MAX << first.min(63) & u64::MAX >> (63 - last.min(63)),
                    (true, _) => 0,
                };
                components.iter().step_by(2).for_each(|&id| missing[usize::from(id)] &= !band);
                if missing == [0; 256] {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn ends_too_early(error: &DecodeErrors) -> bool {
    error.is_recoverable_eof() || error.to_string().contains("Premature")
}

fn fault(error: &DecodeErrors) -> Error {
    match error {
        DecodeErrors::Unsupported(_) => faults::unsupported(ImageFormat::Jpeg, error),
        _ if ends_too_early(error) => faults::cut_short(ImageFormat::Jpeg),
        _ => faults::damaged(ImageFormat::Jpeg, error),
    }
}
