//! What can be said of each segment.

use rayon::prelude::*;

use super::check_fit;
use crate::editing::{LabelRuns, Mask};
use crate::error::Result;
use crate::raster::{LabelMap, Picture};

/// One segment of a label map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Its label.
    pub label: u32,
    /// Its pixels, which give its [area](Mask::area), [box](Mask::bounds) and outline.
    pub mask: Mask,
    /// The mean of its red, green and blue values.
    pub colour: [u8; 3],
    /// The labels of the segments with which it shares a side of a pixel, in rising order.
    pub neighbours: Vec<u32>,
}

/// Describes each label that occurs but 0, in rising order.
pub fn segments(picture: &Picture, labels: &LabelMap) -> Result<Vec<Segment>> {
    check_fit(picture, labels)?;
    let runs = LabelRuns::new(labels);
    let mut borders = Vec::new();
    runs.for_each_border(|a, b| {
        borders.extend([[a, b], [b, a]].map(|[a, b]| u64::from(a) << 32 | u64::from(b)));
    });
    borders.sort_unstable();
    borders.dedup();

    let masks = runs.masks();
    let colours: Vec<[u8; 3]> = masks.par_iter().map(|(_, mask)| mean(picture, mask)).collect();
    let mut borders = borders.into_iter().peekable();
    let describe = |((label, mask), colour)| {
        let own = std::iter::from_fn(|| borders.next_if(|border| (border >> 32) as u32 == label));
        Segment { label, mask, colour, neighbours: own.map(|border| border as u32).collect() }
    };
    Ok(masks.into_iter().zip(colours).map(describe).collect())
}

fn mean(picture: &Picture, mask: &Mask) -> [u8; 3] {
    let area = u64::from(mask.area());
    sums(picture, mask).map(|sum| ((sum + area / 2) / area) as u8)
}

/// Of red, green and blue.
pub(super) fn sums(picture: &Picture, mask: &Mask) -> [u64; 3] {
    let mut sums = [0_u64; 3];
    for run in mask.runs() {
        // Two channels are summed in one integer. A sum over 256 pixels cannot overflow from one
        // into the other.
        for block in picture.row(run.y as usize)[run.columns()].chunks(256) {
            let (mut red_blue, mut green_alpha) = (0, 0);
            for pixel in block.iter().map(|&pixel| u32::from_le_bytes(pixel)) {
                red_blue += pixel & 0x00ff_00ff;
                green_alpha += (pixel >> 8) & 0x00ff_00ff;
            }
            sums[0] += u64::from(red_blue & 0xffff);
            sums[1] += u64::from(green_alpha & 0xffff);
            sums[2] += u64::from(red_blue >> 16);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editing::testing::numbered;

    #[test]
    fn neighbours_share_a_side_not_just_a_corner() {
        let labels = numbered(&["1205", "3405"]);
        let picture = Picture::from_rgba(4, 2, vec![0; 32]).unwrap();
        let found: Vec<_> =
            segments(&picture, &labels).unwrap().into_iter().map(|s| s.neighbours).collect();
        assert_eq!(found, [vec![2, 3], vec![1, 4], vec![1, 4], vec![2, 3], vec![]]);
    }

    #[test]
    fn the_colour_is_the_rounded_mean_however_long_the_run() {
        let rgba = [[255, 0, 10, 255], [255, 101, 30, 255]].repeat(500).concat();
        let picture = Picture::from_rgba(1000, 1, rgba).unwrap();
        let labels = LabelMap::new(1000, 1, vec![u32::MAX; 1000]).unwrap();
        assert_eq!(segments(&picture, &labels).unwrap()[0].colour, [255, 51, 20]);
    }

    #[test]
    fn labels_of_another_size_are_an_error() {
        let picture = Picture::from_rgba(1, 2, vec![0; 8]).unwrap();
        assert!(segments(&picture, &numbered(&["11"])).is_err());
    }
}
