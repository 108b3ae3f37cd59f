//! TIFF. The `tiff` crate decompresses the samples, and this module says what they mean.

use std::io::{Cursor, ErrorKind};

use image::ImageFormat;
use image::metadata::Orientation;
use tiff::TiffError;
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;

use super::directory::Directory;
use super::samples::{Alpha, Colours, Depth, Samples};
use super::{File, faults, zeroed};
use crate::error::{Error, Result};
use crate::raster::Metadata;

const DNG_VERSION: Tag = Tag::Unknown(50_706);
/// The photometric interpretation under which the crate gives every sample as it is stored.
const BLACK_IS_ZERO: u8 = 1;
const JPEG_COMPRESSION: u16 = 7;
const LARGEST_TILE: usize = 4096;

type Decoder = tiff::decoder::Decoder<Cursor<Vec<u8>>>;

pub(super) fn open(bytes: &[u8]) -> Result<File<'_>> {
    let directory = Directory::first(bytes).ok_or_else(|| faults::cut_short(ImageFormat::Tiff))?;
    // The first picture of a camera's raw file is only a thumbnail.
    if directory.has(DNG_VERSION) || bytes.get(8..10) == Some(b"CR") {
        return Err(refusal("a camera's raw data (DNG or CR2), which must be developed first"));
    }
    let Some(photometric_at) = directory.lowest_byte(Tag::PhotometricInterpretation) else {
        return Err(faults::damaged(ImageFormat::Tiff, &"it does not say what its samples mean"));
    };
    // The crate refuses palettes, and undoes the predictor wrongly when it drops extra bands.
    let mut relabelled = zeroed(bytes.len())?;
    relabelled.copy_from_slice(bytes);
    relabelled[photometric_at] = BLACK_IS_ZERO;
    let mut decoder = Decoder::new(Cursor::new(relabelled)).map_err(fault)?;

    if is_reduced(&mut decoder) {
        return Err(refusal("only a thumbnail as its first picture, as a camera's raw file does"));
    }
    check_compression(number(&mut decoder, Tag::Compression, 1))?;
    let (width, height) = decoder.dimensions().map_err(fault)?;
    let mut samples = layout(&mut decoder, bytes[photometric_at], width as usize)?;
    let orientation = Orientation::from_exif(number(&mut decoder, Tag::Orientation, 1) as u8);
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();

    let (mut notes, pages) = (Vec::new(), count_pages(&mut decoder)?);
    if pages > 1 {
        notes.push(format!("The file has {pages} pages, and only the first is used."));
    }
    let (bands, used) = (samples.channels, samples.used_channels());
    if bands > used {
        notes.push(format!("The file has {bands} bands, and only the first {used} are used."));
    }
    let read = move || {
        read_chunks(decoder, &mut samples, height as usize)?;
        Ok(samples)
    };
    Ok(File {
        size: (width as usize, height as usize),
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        metadata: Metadata { profile, resolution: directory.resolution(), notes, stretch: None },
        read: Box::new(read),
    })
}

/// A tag's numbers: none if it is missing or damaged.
fn numbers(decoder: &mut Decoder, tag: Tag) -> Vec<u16> {
    decoder.find_tag_unsigned_vec(tag).ok().flatten().unwrap_or_default()
}

fn number(decoder: &mut Decoder, tag: Tag, default: u16) -> u16 {
    numbers(decoder, tag).first().copied().unwrap_or(default)
}

/// Whether the present picture is a smaller copy of another.
fn is_reduced(decoder: &mut Decoder) -> bool {
    number(decoder, Tag::NewSubfileType, 0) & 1 == 1
}

fn count_pages(decoder: &mut Decoder) -> Result<usize> {
    let mut pages = 1;
    while decoder.more_images() && decoder.next_image().is_ok() {
        pages += usize::from(!is_reduced(decoder));
    }
    decoder.seek_to_image(0).map_err(fault)?;
    Ok(pages)
}

fn check_compression(method: u16) -> Result<()> {
    let name = match method {
        // None, CCITT group 4, LZW, JPEG, Deflate, PackBits, and Deflate's older number.
        1 | 4 | 5 | JPEG_COMPRESSION | 8 | 32_773 | 32_946 => return Ok(()),
        2 | 3 => "CCITT group 3",
        6 => "old-style JPEG",
        33_003..=33_005 | 34_712 => "JPEG 2000",
        34_887 => "LERC",
        34_925 => "LZMA",
        50_000 => "Zstandard (zstd)",
        50_001 => "WebP",
        50_002 | 52_546 => "JPEG XL",
        _ => "an unusual kind of",
    };
    Err(refusal(&format!("{name} compression")))
}

/// What the samples mean. None has been read yet.
fn layout(decoder: &mut Decoder, photometric: u8, width: usize) -> Result<Samples> {
    let channels = usize::from(number(decoder, Tag::SamplesPerPixel, 1));
    let bits = number(decoder, Tag::BitsPerSample, 1);
    // Sample format 1 is unsigned, 2 is signed and 3 is floating-point.
    let depth = match (number(decoder, Tag::SampleFormat, 1), bits) {
        (1, 1 | 2 | 4 | 8) => Depth::U8,
        (1, 16) => Depth::U16,
        (1, 32) => Depth::U32,
        (2, 8) => Depth::I8,
        (2, 16) => Depth::I16,
        (2, 32) => Depth::I32,
        (3, 32) => Depth::F32,
        (3, 64) => Depth::F64,
        _ => return Err(refusal(&format!("{bits}-bit samples of an unusual type"))),
    };
    let extras = numbers(decoder, Tag::ExtraSamples);
    let alpha = match (extras.first(), photometric, channels) {
        (Some(1), ..) => Alpha::Premultiplied,
        (Some(2), ..) | (None, 2, 4) => Alpha::Straight,
        _ => Alpha::None,
    };
    let is_subsampled = numbers(decoder, Tag::ChromaSubsampling) != [1, 1]
        && number(decoder, Tag::Compression, 1) != JPEG_COMPRESSION;
    let colours = match (photometric, channels) {
        (0, _) => Colours::InvertedGrey,
        (1, _) if alpha != Alpha::None || channels == 1 => Colours::Grey,
        (1, 2) => Colours::TwoBands,
        (1 | 2, _) => Colours::Rgb,
        (3, _) if bits <= 8 => Colours::Palette(palette(&numbers(decoder, Tag::ColorMap), bits)),
        (5, _) => Colours::Cmyk,
        (6, _) if !is_subsampled => Colours::YCbCr,
        (6, _) => return Err(refusal("subsampled YCbCr colours")),
        (8..=10, _) => return Err(refusal("Lab colours")),
        _ => return Err(refusal("an unusual kind of colours")),
    };
    let samples = Samples { width, channels, depth, colours, alpha, bytes: Vec::new() };
    if samples.used_channels() > channels {
        return Err(faults::damaged(ImageFormat::Tiff, &"it has too few samples for its colours"));
    }
    Ok(samples)
}

/// The colour of each sample, after [`unpack`] has spread samples of `bits` over a byte's range.
fn palette(reds_greens_blues: &[u16], bits: u16) -> Box<[[u8; 3]; 256]> {
    let level = |place: usize| (reds_greens_blues.get(place).unwrap_or(&0) >> 8) as u8;
    let colour = |sample: usize| [0, 1, 2].map(|c| level((c << bits) + (sample >> (8 - bits))));
    Box::new(std::array::from_fn(colour))
}

/// Reads each strip or tile into its place. The crate's own loop panics on tiled planes.
fn read_chunks(mut decoder: Decoder, samples: &mut Samples, height: usize) -> Result<()> {
    let (width, bytes) = (samples.width, samples.depth.bytes());
    let bits = usize::from(number(&mut decoder, Tag::BitsPerSample, 1));
    let is_planar = number(&mut decoder, Tag::PlanarConfiguration, 1) == 2;
    // No more tags are read, and the sizes of strips and tiles are checked below.
    let mut decoder = decoder.with_limits(Limits::unlimited());
    // Only the bands that are used are kept, so a hyperspectral file takes no more memory.
    let kept = samples.used_channels();
    let (planes, stored) = if is_planar { (kept, 1) } else { (1, samples.channels) };
    let (pixel, stored_pixel, copied) = (kept * bytes, stored * bytes, kept / planes * bytes);
    samples.channels = kept;
    samples.bytes = zeroed((width * height).saturating_mul(pixel))?;

    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let (chunk_width, chunk_height) = (chunk_width as usize, chunk_height as usize);
    let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
    let is_tiled = decoder.get_chunk_type() == ChunkType::Tile;
    if is_tiled && (chunk_width > width + LARGEST_TILE || chunk_height > height + LARGEST_TILE) {
        return Err(faults::damaged(ImageFormat::Tiff, &"its tiles are far larger than it is"));
    }
    let row_bytes = (chunk_width as u64 * (stored * bits) as u64).div_ceil(8) as usize;
    // The crate aborts if it has no room for a strip.
    drop(zeroed::<u8>(row_bytes.saturating_mul(chunk_height.min(height)))?);

    let (mut chunk, mut unpacked) = (DecodingResult::U8(Vec::new()), Vec::new());
    for index in 0..planes * down * across {
        let (plane, left) = (index / (down * across), index % across * chunk_width);
        let top = index / across % down * chunk_height;
        // With the part that overhangs the picture: the LZW reader can fail when asked to skip that.
        decoder.read_chunk_to_buffer(&mut chunk, index as u32, row_bytes).map_err(fault)?;

        let (columns, chunk) = (chunk_width.min(width - left), chunk.as_buffer(0));
        let rows = chunk.as_bytes().chunks_exact(row_bytes);
        for (y, mut row) in (top..height).zip(rows) {
            if bits < 8 {
                unpack(row, bits, &mut unpacked);
                row = &unpacked;
            }
            let target = &mut samples.bytes[(y * width + left) * pixel..][..columns * pixel];
            if (planes, stored_pixel) == (1, pixel) {
                target.copy_from_slice(&row[..target.len()]);
                continue;
            }
            for (to, from) in target.chunks_exact_mut(pixel).zip(row.chunks_exact(stored_pixel)) {
                to[plane * bytes..][..copied].copy_from_slice(&from[..copied]);
            }
        }
    }
    Ok(())
}

/// Gives each sample of 1, 2 or 4 bits a byte, with the largest at 255.
fn unpack(row: &[u8], bits: usize, unpacked: &mut Vec<u8>) {
    let step = 255 / ((1 << bits) - 1);
    unpacked.clear();
    for byte in row {
        unpacked.extend((0..8).step_by(bits).map(|shift| (byte << shift >> (8 - bits)) * step));
    }
}

fn refusal(what: &str) -> Error {
    let advice = "save it as a PNG, or as a grey or RGB TIFF with LZW, Deflate or no compression";
    faults::unsupported(ImageFormat::Tiff, &format_args!("it has {what}; {advice}"))
}

fn fault(error: TiffError) -> Error {
    match error {
        TiffError::IoError(io) if io.kind() == ErrorKind::UnexpectedEof => {
            faults::cut_short(ImageFormat::Tiff)
        }
        TiffError::UnsupportedError(cause) => refusal(&format!("a feature that we lack ({cause})")),
        _ => faults::damaged(ImageFormat::Tiff, &error),
    }
}
