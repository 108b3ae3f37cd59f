//! PNG files written a row at a time, so that no export holds a second full-size picture.

use std::io::Write;

use png::{BitDepth, ColorType, Compression, Encoder, Filter, Info};

use super::unwritable;
use crate::error::Result;

/// What the pixels are, which decides how they are stored and compressed.
#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    /// 8-bit grey in flat areas.
    Mask,
    /// Big-endian 16-bit grey in flat areas.
    Labels,
    /// RGBA in flat areas, with its ICC profile.
    Flat(Option<&'a [u8]>),
    /// RGBA of a photograph, with its ICC profile.
    Photograph(Option<&'a [u8]>),
    /// The same, all opaque. It is stored as RGB, which compresses faster.
    Opaque(Option<&'a [u8]>),
}

/// Encodes the rows that `fill(y, row)` writes. Each starts as zeros.
pub(super) fn encode(
    (width, height): (usize, usize),
    content: Content<'_>,
    fill: &mut dyn FnMut(usize, &mut [u8]),
) -> Result<Vec<u8>> {
    let mut info = Info::with_size(width as u32, height as u32);
    match content {
        Content::Mask => {}
        Content::Labels => info.bit_depth = BitDepth::Sixteen,
        Content::Flat(profile) | Content::Photograph(profile) => {
            info.color_type = ColorType::Rgba;
            info.icc_profile = profile.map(Into::into);
        }
        Content::Opaque(profile) => {
            info.color_type = ColorType::Rgb;
            info.icc_profile = profile.map(Into::into);
        }
    }
    let mut row = vec![0; width * info.bytes_per_pixel()];
    let mut rgba = matches!(content, Content::Opaque(_)).then(|| vec![[0; 4]; width]);
    let mut file = Vec::new();
    let mut encoder = Encoder::with_info(&mut file, info).map_err(unwritable)?;
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(match content {
        Content::Photograph(_) | Content::Opaque(_) => Filter::Paeth,
        _ => Filter::Up,
    });
    let mut writer = encoder.write_header().map_err(unwritable)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(unwritable)?;
    for y in 0..height {
        let given = rgba.as_mut().map_or(&mut row[..], |rgba| rgba.as_flattened_mut());
        given.fill(0);
        fill(y, given);
        for (rgb, rgba) in row.as_chunks_mut::<3>().0.iter_mut().zip(rgba.as_deref().unwrap_or(&[]))
        {
            rgb.copy_from_slice(&rgba[..3]);
        }
        stream.write_all(&row).map_err(unwritable)?;
    }
    stream.finish().map_err(unwritable)?;
    writer.finish().map_err(unwritable)?;
    Ok(file)
}
