//! A label map as runs, from which masks are cut without touching its pixels again.

use super::mask::{Mask, Run, overlaps};
use crate::error::{Result, bail};
use crate::raster::{LabelMap, Plane};
use crate::regions::row_runs;

/// Sorted runs, each with a label.
pub(crate) struct LabelRuns {
    pub size: (usize, usize),
    pub runs: Vec<Run>,
    pub labels: Vec<u32>,
}

impl LabelRuns {
    /// Pixels of label 0 are in no run.
    pub fn new(map: &Plane<u32>) -> Self {
        let rows = row_runs(map.size(), &|y, row| row.copy_from_slice(map.row(y)));
        let (mut runs, mut labels) = (Vec::new(), Vec::new());
        for (y, row) in (0..).zip(rows) {
            let mut start = 0;
            for run in row {
                if run.value != 0 {
                    runs.push(Run { y, start, end: run.end });
                    labels.push(run.value);
                }
                start = run.end;
            }
        }
        Self { size: map.size(), runs, labels }
    }

    /// Appends a run, or lengthens the last if that is the same.
    pub fn push(&mut self, run: Run, label: u32) {
        match self.runs.last_mut().zip(self.labels.last()) {
            Some((last, &same)) if same == label && (last.y, last.end) == (run.y, run.start) => {
                last.end = run.end;
            }
            _ => {
                self.runs.push(run);
                self.labels.push(label);
            }
        }
    }

    /// The pixels whose label is `wanted`.
    pub fn mask(&self, wanted: impl Fn(u32) -> bool) -> Mask {
        let chosen = self.runs.iter().zip(&self.labels).filter(|&(_, &label)| wanted(label));
        Mask::from_runs(self.size, chosen.map(|(&run, _)| run))
    }

    /// Each label that occurs, in rising order, with its pixels.
    pub fn masks(&self) -> Vec<(u32, Mask)> {
        let mut order: Vec<u64> =
            self.labels.iter().zip(0..).map(|(&label, i)| u64::from(label) << 32 | i).collect();
        order.sort_unstable();
        let mask = |group: &[u64]| {
            let runs = group.iter().map(|&key| self.runs[key as u32 as usize]);
            ((group[0] >> 32) as u32, Mask::from_runs(self.size, runs))
        };
        order.chunk_by(|a, b| a >> 32 == b >> 32).map(mask).collect()
    }

    /// Calls `visit` with the labels on the two sides of each stretch of border.
    pub fn for_each_border(&self, mut visit: impl FnMut(u32, u32)) {
        let mut touch = |i: usize, j: usize| {
            if self.labels[i] != self.labels[j] {
                visit(self.labels[i], self.labels[j]);
            }
        };
        for (i, pair) in self.runs.windows(2).enumerate() {
            if pair[0].y == pair[1].y && pair[0].end == pair[1].start {
                touch(i, i + 1);
            }
        }
        overlaps(&self.runs, &self.runs, 1, touch);
    }
}

impl Mask {
    /// The segments that hold the given pixels, each `[x, y]`.
    pub fn of_segments_at(labels: &LabelMap, pixels: &[[usize; 2]]) -> Result<Self> {
        let (width, height) = labels.size();
        let mut wanted = Vec::new();
        for &[x, y] in pixels {
            if x >= width || y >= height {
                bail!(BadInput, "the point {x},{y} lies outside the picture of {width}×{height}");
            }
            wanted.push(labels.row(y)[x]);
        }
        Ok(LabelRuns::new(labels).mask(|label| wanted.contains(&label)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{drawn, numbered};
    use super::*;

    #[test]
    fn points_choose_whole_segments_but_never_transparent_pixels() {
        let labels = numbered(&["1120", "3322"]);
        let mask = Mask::of_segments_at(&labels, &[[0, 1], [2, 0], [3, 0]]).unwrap();
        assert_eq!(mask, drawn(&["..#.", "####"]));
    }

    #[test]
    fn a_point_outside_the_picture_is_named() {
        let error = Mask::of_segments_at(&numbered(&["11"]), &[[2, 0]]).unwrap_err();
        assert!(error.to_string().contains("2,0"));
    }
}
