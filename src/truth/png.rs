//! Label PNGs. They are read as stored, since expanding a palette could merge two labels.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Limits};
use rustc_hash::FxHashMap;

use crate::error::{Error, ErrorCode, Result};
use crate::raster::{LabelMap, Picture};

/// If `black_is_clear`, black is label 0 in a colour PNG, as transparent pixels always are.
pub(super) fn decode(bytes: &[u8], black_is_clear: bool) -> Result<LabelMap> {
    let damaged = |cause: DecodingError| {
        Error::new(ErrorCode::BadFile, format!("the label PNG is damaged: {cause}"))
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 1 << 30 });
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    Picture::check_size(width as usize, height as usize)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;

    let (width, height) = (frame.width as usize, frame.height as usize);
    let depth = frame.bit_depth as usize;
    let mut labels = Vec::with_capacity(width * height);
    let mut colours = Colours::default();
    for row in samples.chunks_exact(frame.line_size).take(height) {
        match (frame.color_type, depth) {
            (ColorType::Grayscale | ColorType::Indexed, 8) => {
                labels.extend(row.iter().map(|&value| u32::from(value)));
            }
            (ColorType::Grayscale, 16) => {
                let values = row.as_chunks().0.iter();
                labels.extend(values.map(|&value| u32::from(u16::from_be_bytes(value))));
            }
            (ColorType::Grayscale | ColorType::Indexed, _) => {
                labels.extend((0..width).map(|x| {
                    let (byte, bit) = (x * depth / 8, x * depth % 8);
                    u32::from(row[byte] << bit >> (8 - depth))
                }));
            }
            (kind, _) => {
                let alpha_bytes = if kind == ColorType::Rgb { 0 } else { depth / 8 };
                let pixels = row.chunks_exact(kind.samples() * depth / 8);
                labels.extend(pixels.map(|pixel| colours.label(pixel, alpha_bytes)));
            }
        }
    }
    if let Some(greys) = colours.grey_levels(depth) {
        labels.iter_mut().for_each(|label| *label = greys[*label as usize]);
    } else if let Some(&black) =
        colours.labels.get(&0).filter(|_| black_is_clear && !colours.has_transparency)
    {
        labels.iter_mut().filter(|label| **label == black).for_each(|label| *label = 0);
    }
    LabelMap::new(width, height, labels)
}

/// Whether a PNG holds one number for each pixel, as label maps do: a grey level or an index.
pub(crate) fn has_one_channel(bytes: &[u8]) -> bool {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.read_header_info().is_ok_and(|info| info.color_type.samples() == 1)
}

/// Numbers colours as they appear.
#[derive(Default)]
struct Colours {
    labels: FxHashMap<u64, u32>,
    /// The length of a colour, without its alpha.
    bytes: usize,
    has_transparency: bool,
}

impl Colours {
    /// The grey level of each label, if this is a grey map that was saved in colour.
    fn grey_levels(&self, depth: usize) -> Option<Vec<u32>> {
        let mut greys = vec![0; self.labels.len() + 1];
        for (&colour, &label) in &self.labels {
            let mut samples = (0..8 * self.bytes)
                .step_by(depth)
                .map(|shift| colour >> shift & ((1 << depth) - 1));
            let grey = samples.next()?;
            greys[label as usize] = samples.all(|other| other == grey).then_some(grey as u32)?;
        }
        (greys.len() > 1 && !self.has_transparency).then_some(greys)
    }

    fn label(&mut self, pixel: &[u8], alpha_bytes: usize) -> u32 {
        let (colour, alpha) = pixel.split_at(pixel.len() - alpha_bytes);
        if matches!(alpha, [0] | [0, 0]) {
            self.has_transparency = true;
            return 0;
        }
        self.bytes = colour.len();
        // Alpha is left out: a brush's soft edge is still that brush's colour.
        let key = colour.iter().fold(0, |key, &byte| key << 8 | u64::from(byte));
        let next = self.labels.len() as u32 + 1;
        *self.labels.entry(key).or_insert(next)
    }
}

#[cfg(test)]
mod tests {
    use png::BitDepth;

    use super::*;

    fn file(width: u32, kind: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, 2);
        encoder.set_color(kind);
        encoder.set_depth(depth);
        if kind == ColorType::Indexed {
            encoder.set_palette(vec![0; 12]);
        }
        encoder.write_header().unwrap().write_image_data(&row.repeat(2)).unwrap();
        bytes
    }

    fn second_row(kind: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u32> {
        LabelMap::decode(&file(3, kind, depth, row)).unwrap().row(1).to_vec()
    }

    #[test]
    fn grey_values_are_labels_at_every_depth() {
        let grey = |depth, row| second_row(ColorType::Grayscale, depth, row);
        assert_eq!(grey(BitDepth::One, &[0b1010_0000]), [1, 0, 1]);
        assert_eq!(grey(BitDepth::Four, &[0x3f, 0x10]), [3, 15, 1]);
        assert_eq!(grey(BitDepth::Eight, &[0, 7, 255]), [0, 7, 255]);
        assert_eq!(grey(BitDepth::Sixteen, &[0, 1, 0, 2, 1, 2]), [1, 2, 258]);
    }

    #[test]
    fn indices_stay_apart_even_if_their_colours_are_the_same() {
        assert_eq!(second_row(ColorType::Indexed, BitDepth::Two, &[0b1101_1000]), [3, 1, 2]);
        assert_eq!(second_row(ColorType::Indexed, BitDepth::Eight, &[3, 1, 2]), [3, 1, 2]);
    }

    #[test]
    fn each_colour_is_a_label_and_transparency_is_zero() {
        let rgb = [9, 0, 0, 0, 9, 0, 9, 0, 0];
        assert_eq!(second_row(ColorType::Rgb, BitDepth::Eight, &rgb), [1, 2, 1]);
        let rgba = [9, 0, 0, 255, 9, 0, 0, 0, 9, 0, 0, 128];
        assert_eq!(second_row(ColorType::Rgba, BitDepth::Eight, &rgba), [1, 0, 1]);
        let deep = [0, 1, 255, 255, 0, 2, 0, 1, 0, 3, 0, 0];
        assert_eq!(second_row(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &deep), [1, 2, 0]);
    }

    #[test]
    fn a_grey_map_that_was_saved_in_colour_keeps_its_values() {
        let rgb = [255, 255, 255, 0, 0, 0, 7, 7, 7];
        assert_eq!(second_row(ColorType::Rgb, BitDepth::Eight, &rgb), [255, 0, 7]);
    }

    #[test]
    fn a_file_cut_short_is_damaged() {
        let bytes = file(3, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3]);
        assert_eq!(LabelMap::decode(&bytes[..45]).unwrap_err().code(), ErrorCode::BadFile);
    }
}
