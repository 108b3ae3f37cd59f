//! Stretching a picture's contrast, so that the network sees a dim picture as it does a bright one.

use crate::raster::Picture;

/// One sample in this many may be clipped at each end, so that a few specks do not set the range.
const CLIPPED_ONE_IN: usize = 2000;

/// The new level for each level. One table serves red, green and blue, so hues stay as they are.
///
/// The gain is at most `most_gain`, or a blank picture's noise would become a pattern.
pub(super) fn stretch_table(picture: &Picture, most_gain: f32) -> [u8; 256] {
    // Each channel has its own histogram. In a grey picture, a shared one would be incremented
    // three times at one place, and each increment would wait for the one before.
    let mut counts = [[0_u32; 256]; 3];
    for pixel in picture.iter().filter(|pixel| pixel[3] > 0) {
        (0..3).for_each(|channel| counts[channel][usize::from(pixel[channel])] += 1);
    }
    let counts: [usize; 256] =
        std::array::from_fn(|level| counts.iter().map(|c| c[level] as usize).sum());
    let clipped = counts.iter().sum::<usize>() / CLIPPED_ONE_IN;
    let levels_clipped = |counts: &mut dyn Iterator<Item = &usize>| {
        let totals =
            counts.scan(0, |total, count| Some(std::mem::replace(total, *total + count) + count));
        totals.take_while(|&total| total <= clipped).count() as f32
    };
    let low = levels_clipped(&mut counts.iter());
    let used = (255.0 - levels_clipped(&mut counts.iter().rev()) - low).max(0.0);
    let span = used.max(255.0 / most_gain);
    // Where the gain is capped, the picture keeps its place between black and white.
    let start = low - (span - used) * low / (255.0 - used).max(1.0);
    std::array::from_fn(|level| ((level as f32 - start) * (255.0 / span) + 0.5) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stretched(greys: [u8; 2], most_gain: f32) -> [u8; 2] {
        let picture = Picture::from_rgba(2, 1, greys.map(|grey| [grey, grey, grey, 255]).concat());
        greys.map(|grey| stretch_table(picture.as_ref().unwrap(), most_gain)[usize::from(grey)])
    }

    #[test]
    fn a_dim_or_washed_out_picture_fills_the_range_unless_that_takes_too_much_gain() {
        assert_eq!([[0, 38], [170, 234]].map(|greys| stretched(greys, 12.0)), [[0, 255]; 2]);
        assert_eq!(stretched([0, 2], 12.0), [0, 24]);
        assert_eq!(stretched([255, 255], 12.0), [255, 255]);
        assert_eq!(stretched([17, 90], 1.0), [17, 90]);
    }
}
