//! Pictures of a segmentation.

use super::png::{self, Content};
use super::{check_fit, segments};
use crate::error::Result;
use crate::raster::{LabelMap, Picture};
use crate::regions::runs;

const LINE_COLOUR: [u8; 4] = [255, 221, 0, 255];
/// Lines gain a pixel of width for this many along the picture's longer side, so that they show
/// when the whole picture is on a screen. A strip is looked at piece by piece, so no side counts
/// for more than twice the other.
const PIXELS_PER_LINE_WIDTH: usize = 800;

/// Each segment in its mean colour, with the picture's own transparency.
pub(super) fn mean_png(picture: &Picture, labels: &LabelMap) -> Result<Vec<u8>> {
    let segments = segments(picture, labels)?;
    png::encode(picture.size(), Content::Flat, picture.metadata(), &mut |y, row| {
        let row = row.as_chunks_mut().0;
        for (span, label) in runs(labels.row(y)) {
            let Ok(index) = segments.binary_search_by_key(&label, |segment| segment.label) else {
                continue;
            };
            let [red, green, blue] = segments[index].colour;
            let colour = u32::from_le_bytes([red, green, blue, 0]);
            for (pixel, &own) in row[span.clone()].iter_mut().zip(&picture.row(y)[span]) {
                *pixel = (colour | u32::from_le_bytes(own) & 0xff00_0000).to_le_bytes();
            }
        }
    })
}

/// The picture with a line along each border.
pub(super) fn outline_png(picture: &Picture, labels: &LabelMap) -> Result<Vec<u8>> {
    check_fit(picture, labels)?;
    let (width, height) = picture.size();
    let thickness = width.max(height).min(2 * width.min(height)).div_ceil(PIXELS_PER_LINE_WIDTH);
    let (before, after) = (thickness.div_ceil(2), thickness / 2);
    let draw = |y: usize, row: &mut [[u8; 4]]| {
        let above = labels.row(y.saturating_sub(after));
        let below = labels.row((y + before).min(height - 1));
        for (((pixel, &own), a), b) in row.iter_mut().zip(picture.row(y)).zip(above).zip(below) {
            let [own, line] = [own, LINE_COLOUR].map(u32::from_ne_bytes);
            *pixel = if a == b { own } else { line }.to_ne_bytes();
        }
        for (span, _) in runs(labels.row(y)).skip(1) {
            let border = span.start;
            row[border.saturating_sub(before)..(border + after).min(width)].fill(LINE_COLOUR);
        }
    };
    let encode = |content, fill: &mut dyn FnMut(usize, &mut [u8])| {
        png::encode(picture.size(), content, picture.metadata(), fill)
    };
    if !picture.is_opaque() {
        return encode(Content::Photograph, &mut |y, row| draw(y, row.as_chunks_mut().0));
    }
    let mut rgba = vec![[0; 4]; width];
    encode(Content::OpaquePhotograph, &mut |y, row| {
        draw(y, &mut rgba);
        for (rgb, rgba) in row.as_chunks_mut::<3>().0.iter_mut().zip(&rgba) {
            rgb.copy_from_slice(&rgba[..3]);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editing::testing::numbered;

    #[test]
    fn the_mean_picture_keeps_transparency() {
        let rgba = [[10, 0, 0, 255], [30, 0, 0, 100], [7, 7, 7, 0]].concat();
        let picture = Picture::from_rgba(3, 1, rgba).unwrap();
        let mean = Picture::decode(&mean_png(&picture, &numbered(&["110"])).unwrap()).unwrap();
        assert_eq!(**mean, [[20, 0, 0, 255], [20, 0, 0, 100], [0; 4]]);
    }

    #[test]
    fn a_long_strip_has_lines_as_thin_as_a_small_picture() {
        let picture = Picture::from_rgba(9000, 2, vec![9; 72_000]).unwrap();
        let labels = LabelMap::new(9000, 2, (0..18_000).map(|at| 1 + at % 9000 / 4500).collect());
        let drawn = Picture::decode(&outline_png(&picture, &labels.unwrap()).unwrap()).unwrap();
        assert_eq!(drawn.iter().filter(|&&pixel| pixel == LINE_COLOUR).count(), 2);
    }

    #[test]
    fn outlines_cover_only_the_pixels_before_a_border() {
        for own in [[9; 4], [7, 8, 9, 255]] {
            let picture = Picture::from_rgba(3, 3, own.repeat(9)).unwrap();
            let file = outline_png(&picture, &numbered(&["112", "112", "222"])).unwrap();
            let line = LINE_COLOUR;
            assert_eq!(
                **Picture::decode(&file).unwrap(),
                [own, line, own, line, line, own, own, own, own]
            );
        }
    }
}
