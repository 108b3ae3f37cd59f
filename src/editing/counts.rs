//! Masks as short text, in the run-length code of COCO.
//!
//! The text holds the lengths of the stretches outside and inside the mask, in turn. From the
//! fourth on, each is stored as its difference from the one two before. A number takes five bits
//! a character, lowest first, in two's complement; a sixth bit says that more follow.

use super::mask::{Mask, Run};
use crate::error::{Result, bail};

const ZERO: u8 = b'0';
const BITS: u8 = 0b1_1111;
const SIGN: u8 = 0b1_0000;
const MORE: u8 = 0b10_0000;

impl Mask {
    /// The `counts` of a COCO mask, which runs down the columns.
    pub(crate) fn column_counts(&self) -> String {
        let ((width, height), columns) =
            (self.size(), Self::transposed(self.size(), &self.level_edges()));
        let changes = Vec::from_iter(columns.offsets());
        // A stretch that goes on from the foot of a column to the head of the next is one.
        let single = changes.chunk_by(|a, b| a == b).filter(|same| same.len() == 1);
        let total = (width * height) as u64;
        encode(single.map(|same| same[0]).filter(|&change| change < total).chain([total]))
    }

    /// Reads the numbers of a COCO mask. `allow` is asked before that many runs are made.
    pub(crate) fn from_column_counts(
        (width, height): (usize, usize),
        counts: &[u32],
        allow: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Self> {
        if counts.iter().map(|&count| u64::from(count)).sum::<u64>() > (width * height) as u64 {
            bail!(BadFile, "a mask does not fit its picture of {width}×{height} pixels");
        }
        let (mut runs, mut end, length) = (Vec::new(), 0, height as u32);
        for &[outside, inside] in counts.as_chunks().0 {
            let start = end + outside;
            end = start + inside;
            let columns = start / length..end.div_ceil(length);
            allow(columns.len() as u64)?;
            runs.extend(columns.map(|y| {
                let [start, end] = [start, end].map(|at| at.saturating_sub(y * length).min(length));
                Run { y, start, end }
            }));
        }
        let edges = Self::from_runs((height, width), runs).level_edges();
        allow(edges.iter().map(|edge| u64::from(edge.len())).sum::<u64>() / 2)?;
        Ok(Self::transposed((height, width), &edges))
    }

    /// Where each row differs from the one above it, down to the row past the last.
    fn level_edges(&self) -> Vec<Run> {
        let mut ends: Vec<u64> = Vec::with_capacity(4 * self.runs().len());
        for run in self.runs() {
            for line in [run.y, run.y + 1] {
                ends.extend([run.start, run.end].map(|x| u64::from(line) << 32 | u64::from(x)));
            }
        }
        ends.sort_unstable();
        ends.as_chunks().0.iter().map(between).collect()
    }

    /// The mask of the given size that has these level edges, with rows and columns exchanged.
    fn transposed((width, height): (usize, usize), edges: &[Run]) -> Self {
        let mut changes = Vec::new();
        for edge in edges {
            changes.extend((edge.start..edge.end).map(|x| u64::from(x) << 32 | u64::from(edge.y)));
        }
        changes.sort_unstable();
        Self::from_runs((height, width), changes.as_chunks().0.iter().map(between))
    }

    /// The start and the end of each run, as offsets along the rows.
    fn offsets(&self) -> impl Iterator<Item = u64> {
        let width = self.size().0 as u64;
        let ends =
            move |run: &Run| [run.start, run.end].map(|x| u64::from(run.y) * width + u64::from(x));
        self.runs().iter().flat_map(ends)
    }

    /// The same code along the rows, where no stretch inside the mask leaves its row.
    pub(crate) fn row_counts(&self) -> String {
        encode(self.offsets())
    }

    /// Reads [`row_counts`](Self::row_counts), for a picture that is not empty.
    pub(crate) fn from_row_counts(size: (usize, usize), text: &str) -> Result<Self> {
        let (width, height) = (size.0 as u64, size.1 as u64);
        let counts = decode(text)?;
        let (pairs, []) = counts.as_chunks() else {
            bail!(BadFile, "a mask ends in the middle of a run");
        };
        let mut runs = Vec::with_capacity(pairs.len());
        let mut offset = 0;
        for &[outside, inside] in pairs {
            offset += u64::from(outside);
            let (y, start) = (offset / width, offset % width);
            let end = start + u64::from(inside);
            if y >= height || end > width {
                bail!(BadFile, "a mask does not fit its picture of {width}×{height} pixels");
            }
            runs.push(Run { y: y as u32, start: start as u32, end: end as u32 });
            offset += u64::from(inside);
        }
        Ok(Self::from_runs(size, runs))
    }
}

/// The run between two places in one row, each with its row in the high half and its column in the low.
fn between(&[from, to]: &[u64; 2]) -> Run {
    Run { y: (from >> 32) as u32, start: from as u32, end: to as u32 }
}

/// The text for stretches that end at the given offsets.
fn encode(ends: impl Iterator<Item = u64>) -> String {
    let mut text = String::new();
    let mut earlier = [0; 2];
    let mut start = 0;
    for (i, end) in ends.enumerate() {
        let count = (end - start) as i64;
        let mut number = if i > 2 { count - earlier[i % 2] } else { count };
        (start, earlier[i % 2]) = (end, count);
        loop {
            let bits = number as u8 & BITS;
            number >>= 5;
            if number == -i64::from(bits & SIGN != 0) {
                text.push(char::from(ZERO + bits));
                break;
            }
            text.push(char::from(ZERO + (bits | MORE)));
        }
    }
    text
}

pub(crate) fn decode(text: &str) -> Result<Vec<u32>> {
    let mut counts: Vec<u32> = Vec::new();
    let (mut number, mut shift) = (0_i64, 0);
    for character in text.bytes() {
        let code = character.wrapping_sub(ZERO);
        if code > (MORE | BITS) || shift > 32 {
            bail!(BadFile, "a mask is not in run-length code");
        }
        number |= i64::from(code & BITS) << shift;
        shift += 5;
        if code & MORE == 0 {
            if code & SIGN != 0 {
                number -= 1 << shift;
            }
            if let [_, .., earlier, _] = counts[..] {
                number += i64::from(earlier);
            }
            let Ok(count) = u32::try_from(number) else {
                bail!(BadFile, "a mask has a run of {number} pixels");
            };
            counts.push(count);
            (number, shift) = (0, 0);
        }
    }
    if shift > 0 {
        bail!(BadFile, "a mask ends in the middle of a number");
    }
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::super::testing::random_mask;
    use super::*;

    #[test]
    fn row_counts_read_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let size = (random.usize(1..200), random.usize(1..6));
            let mask = random_mask(&mut random, size);
            assert_eq!(Mask::from_row_counts(size, &mask.row_counts()).unwrap(), mask);
        }
    }

    #[test]
    fn column_counts_run_down_the_columns() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let (width, height) = (random.usize(1..12), random.usize(1..12));
            let mask = random_mask(&mut random, (width, height));
            let plane = mask.to_plane();
            let expected: Vec<bool> =
                (0..width).flat_map(|x| plane.rows().map(move |row| row[x])).collect();
            let counts = decode(&mask.column_counts()).unwrap();
            let stretches = counts.iter().zip([false, true].into_iter().cycle());
            let pixels = stretches.flat_map(|(&count, inside)| vec![inside; count as usize]);
            assert_eq!(pixels.collect::<Vec<_>>(), expected);
            assert!(!counts[1..].contains(&0));
        }
    }

    #[test]
    fn damaged_counts_are_errors() {
        for text in ["0", "05", "<1", "0O", "0a", "0é", "oooooooooooooooo0"] {
            assert!(Mask::from_row_counts((4, 3), text).is_err(), "{text}");
        }
    }
}
