//! PNG files written a row at a time, so that no export holds a second full-size picture.

use std::io::{Cursor, Write};

use png::{BitDepth, ColorType, Compression, Encoder, Filter, Info, PixelDimensions, Unit};
use serde::{Deserialize, Serialize};

use super::{json, unwritable};
use crate::error::Result;
use crate::raster::Metadata;

/// The text chunk that marks a PNG as one of ours.
const MARK: [&str; 2] = ["Software", "cmmh"];

/// Whether this crate wrote the PNG, which tells an earlier result from somebody's own labels.
pub fn is_exported_png(file: &[u8]) -> bool {
    png::Decoder::new(Cursor::new(file)).read_info().is_ok_and(|reader| {
        let texts = &reader.info().uncompressed_latin1_text;
        texts.iter().any(|chunk| [&chunk.keyword, &chunk.text] == MARK)
    })
}

/// The keyword of the text chunk that holds a [`Legend`], as JSON.
const LEGEND: &str = "cmmh classes";

/// What the labels in a PNG of objects mean.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Legend {
    /// Whether a label is a class. Otherwise it is an object.
    pub is_of_classes: bool,
    /// The name of each label's class.
    pub names: Vec<(u32, String)>,
}

impl Legend {
    pub fn read(file: &[u8]) -> Option<Self> {
        let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
        let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == LEGEND)?;
        // Ours is never compressed, and another's could unpack to any size.
        let text = Some(chunk).filter(|chunk| !chunk.compressed)?.get_text().ok()?;
        serde_json::from_slice(text.as_bytes()).ok()
    }
}

/// What the pixels are, which decides how they are stored and compressed.
#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    /// 8-bit grey in flat areas.
    Mask,
    /// Big-endian 16-bit grey in flat areas.
    Labels(Option<&'a Legend>),
    /// 8-bit indices into a palette, in flat areas.
    Indices(&'a Legend, &'a [[u8; 3]]),
    /// RGBA in flat areas.
    Flat,
    /// RGBA of a photograph.
    Photograph,
    /// RGB of a photograph, which compresses faster.
    OpaquePhotograph,
}

/// Encodes the rows that `fill(y, row)` writes. Each starts as zeros. The file gets the resolution
/// in `metadata`, and its profile too if it is in colour.
pub(super) fn encode(
    (width, height): (usize, usize),
    content: Content,
    metadata: &Metadata,
    fill: &mut dyn FnMut(usize, &mut [u8]),
) -> Result<Vec<u8>> {
    let mut info = Info::with_size(width as u32, height as u32);
    let filter;
    (info.color_type, info.bit_depth, filter) = match content {
        Content::Mask => (ColorType::Grayscale, BitDepth::Eight, Filter::Up),
        Content::Indices(..) => (ColorType::Indexed, BitDepth::Eight, Filter::Up),
        Content::Labels(_) => (ColorType::Grayscale, BitDepth::Sixteen, Filter::Up),
        Content::Flat => (ColorType::Rgba, BitDepth::Eight, Filter::Up),
        Content::Photograph => (ColorType::Rgba, BitDepth::Eight, Filter::Paeth),
        Content::OpaquePhotograph => (ColorType::Rgb, BitDepth::Eight, Filter::Paeth),
    };
    if let Content::Indices(_, palette) = content {
        info.palette = Some(palette.as_flattened().into());
    } else if info.color_type != ColorType::Grayscale {
        info.icc_profile = metadata.profile.as_deref().map(Into::into);
    }
    info.pixel_dims =
        metadata.resolution.map(|[xppu, yppu]| PixelDimensions { xppu, yppu, unit: Unit::Meter });

    let mut row = vec![0; width * info.bytes_per_pixel()];
    let mut file = Vec::new();
    let mut encoder = Encoder::with_info(&mut file, info).map_err(unwritable)?;
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(filter);
    encoder.add_text_chunk(MARK[0].into(), MARK[1].into()).map_err(unwritable)?;
    if let Content::Labels(Some(legend)) | Content::Indices(legend, _) = content {
        let text = String::from_utf8_lossy(&json(legend)?).into_owned();
        encoder.add_itxt_chunk(LEGEND.into(), text).map_err(unwritable)?;
    }
    let mut writer = encoder.write_header().map_err(unwritable)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(unwritable)?;
    for y in 0..height {
        row.fill(0);
        fill(y, &mut row);
        stream.write_all(&row).map_err(unwritable)?;
    }
    stream.finish().map_err(unwritable)?;
    writer.finish().map_err(unwritable)?;
    Ok(file)
}
