//! A set of a picture's pixels, stored as runs.

use super::runs::LabelRuns;
use crate::error::{Result, bail};
use crate::raster::{Picture, Plane, Rect, middles};
use crate::regions::UnionFind;

/// The pixels `start..end` of row `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn columns(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The pixels that both runs hold, which must be some.
    pub fn common(self, other: Self) -> Self {
        Self { y: self.y, start: self.start.max(other.start), end: self.end.min(other.end) }
    }
}

/// Calls `visit(i, j)`, in order, for each `a[i]` that shares a column with a `b[j]` lying `down`
/// rows below it. Both lists are sorted, and neither overlaps itself.
pub(crate) fn overlaps(a: &[Run], b: &[Run], down: u32, mut visit: impl FnMut(usize, usize)) {
    let (mut i, mut j) = (0, 0);
    while let (Some(p), Some(q)) = (a.get(i), b.get(j)) {
        if p.y + down == q.y && p.start < q.end && q.start < p.end {
            visit(i, j);
        }
        if (p.y + down, p.end) < (q.y, q.end) { i += 1 } else { j += 1 }
    }
}

/// Some pixels of a full-size picture.
///
/// Its memory, and the time of each operation, grow with its outline and not with its area.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    width: u32,
    height: u32,
    /// Sorted, and no two of a row touch.
    runs: Vec<Run>,
}

impl Mask {
    /// The pixels of `plane` that are true.
    pub fn from_plane(plane: &Plane<bool>) -> Self {
        let mut runs = Vec::new();
        for (row, y) in plane.rows().zip(0..) {
            let mut end = 0;
            for same in row.chunk_by(|a, b| a == b) {
                let start = end;
                end += same.len() as u32;
                runs.extend(same[0].then_some(Run { y, start, end }));
            }
        }
        Self::from_runs(plane.size(), runs)
    }

    /// The pixels that a picture of a mask shows: the opaque ones if some are transparent, and
    /// otherwise the light ones. In a map of a few small numbers, that is all but 0.
    pub fn from_picture(picture: &Picture) -> Self {
        let is_opaque = picture.is_opaque();
        let level = |&[r, g, b, alpha]: &[u8; 4]| if is_opaque { r.max(g).max(b) } else { alpha };
        let least = if picture.iter().any(|pixel| level(pixel) >= 128) { 128 } else { 1 };
        Self::from_plane(&picture.map(|pixel| level(pixel) >= least))
    }

    /// A part of it at another size, at every `step`th pixel of every `step`th row.
    pub(crate) fn sample(&self, part: Rect, size: (usize, usize), step: usize) -> Plane<bool> {
        let columns = Vec::from_iter(middles(part.columns(), size.0).into_iter().step_by(step));
        let rows = middles(part.rows(), size.1).into_iter().step_by(step);
        let mut inside = vec![false; columns.len() * rows.len()];
        for (row, y) in inside.chunks_mut(columns.len()).zip(rows) {
            for run in self.row(y as u32) {
                let first = |x: u32| columns.partition_point(|&column| column < x as usize);
                row[first(run.start)..first(run.end)].fill(true);
            }
        }
        Plane::from_rows(columns.len(), inside)
    }

    /// One value for each pixel of the picture.
    pub fn to_plane(&self) -> Plane<bool> {
        Plane::par_rows(self.width as usize, self.height as usize, |y, row| {
            for run in self.row(y as u32) {
                row[run.columns()].fill(true);
            }
        })
    }

    pub(crate) fn empty(size: (usize, usize)) -> Self {
        Self::from_runs(size, [])
    }

    /// From sorted runs within the picture, which may be empty, touch or overlap.
    pub(crate) fn from_runs(size: (usize, usize), sorted: impl IntoIterator<Item = Run>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for run in sorted.into_iter().filter(|run| run.start < run.end) {
            match runs.last_mut() {
                Some(last) if last.y == run.y && run.start <= last.end => {
                    last.end = last.end.max(run.end);
                }
                _ => runs.push(run),
            }
        }
        runs.shrink_to_fit();
        Self { width: size.0 as u32, height: size.1 as u32, runs }
    }

    pub(crate) fn from_unsorted(size: (usize, usize), mut runs: Vec<Run>) -> Self {
        // The stable sort finds the stretches that are sorted already, and only merges them.
        runs.sort();
        Self::from_runs(size, runs)
    }

    /// The pixels of some rectangles within the picture.
    pub(crate) fn of_rects(size: (usize, usize), rects: impl IntoIterator<Item = Rect>) -> Self {
        let runs = |Rect { x, y, width, height }| {
            (y..y + height).map(move |y| Run { y, start: x, end: x + width })
        };
        Self::from_unsorted(size, rects.into_iter().flat_map(runs).collect())
    }

    pub(crate) fn paint(&self, plane: &mut Plane<u32>, value: u32) {
        let width = plane.width();
        for run in &self.runs {
            plane.values_mut()[run.y as usize * width..][run.columns()].fill(value);
        }
    }

    /// The width and height of the picture.
    pub fn size(&self) -> (usize, usize) {
        (self.width as usize, self.height as usize)
    }

    /// Whether it holds no pixel.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// How many pixels it holds.
    pub fn area(&self) -> u32 {
        self.runs.iter().map(|run| run.len()).sum()
    }

    /// The smallest rectangle around it: all zeros if it is empty.
    pub fn bounds(&self) -> Rect {
        let (Some(first), Some(last)) = (self.runs.first(), self.runs.last()) else {
            return Rect::default();
        };
        let left = self.runs.iter().fold(first.start, |left, run| left.min(run.start));
        let right = self.runs.iter().fold(first.end, |right, run| right.max(run.end));
        Rect { x: left, y: first.y, width: right - left, height: last.y + 1 - first.y }
    }

    /// Whether it holds the pixel at column `x` and row `y`.
    pub fn holds(&self, x: u32, y: u32) -> bool {
        self.row(y).iter().any(|run| (run.start..run.end).contains(&x))
    }

    /// Its 4-connected pieces.
    pub(crate) fn pieces(&self) -> Vec<Self> {
        self.pieces_as(&self.runs)
    }

    /// Its 8-connected pieces.
    pub(crate) fn loose_pieces(&self) -> Vec<Self> {
        self.pieces_as(&Vec::from_iter(
            self.runs.iter().map(|&run| Run { end: run.end + 1, ..run }),
        ))
    }

    /// Two runs are of one piece if the same two of `reaches` share a column.
    fn pieces_as(&self, reaches: &[Run]) -> Vec<Self> {
        let mut sets = UnionFind::new(self.runs.len());
        overlaps(reaches, reaches, 1, |i, j| sets.union(i as u32, j as u32));
        let (runs, labels) = (self.runs.clone(), sets.partition().parts);
        let pieces = LabelRuns { size: self.size(), runs, labels }.masks();
        pieces.into_iter().map(|(_, piece)| piece).collect()
    }

    /// The union of some masks of a picture of the given size.
    pub(crate) fn of_masks<'a>(size: (usize, usize), all: impl Iterator<Item = &'a Self>) -> Self {
        Self::from_unsorted(size, all.flat_map(Self::runs).copied().collect())
    }

    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn row(&self, y: u32) -> &[Run] {
        let rest = &self.runs[self.runs.partition_point(|run| run.y < y)..];
        &rest[..rest.partition_point(|run| run.y == y)]
    }

    /// Fails unless this is a mask of a picture of the given size.
    pub(crate) fn check_size(&self, (width, height): (usize, usize)) -> Result<()> {
        if self.size() != (width, height) {
            bail!(
                BadInput,
                "a mask of {}×{} pixels does not fit a picture of {width}×{height}",
                self.width,
                self.height
            );
        }
        Ok(())
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::from_unsorted(self.size(), [self.runs(), other.runs()].concat())
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let mut runs = Vec::new();
        overlaps(&self.runs, &other.runs, 0, |i, j| runs.push(self.runs[i].common(other.runs[j])));
        Self::from_runs(self.size(), runs)
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }

    pub(crate) fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut runs = self.runs.iter().peekable();
        for y in 0..self.height {
            let mut start = 0;
            while let Some(run) = runs.next_if(|run| run.y == y) {
                gaps.push(Run { y, start, end: run.start });
                start = run.end;
            }
            gaps.push(Run { y, start, end: self.width });
        }
        Self::from_runs(self.size(), gaps)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{drawn, random_mask};
    use super::*;

    #[test]
    fn area_and_bounds_count_pixels() {
        let mask = drawn(&["....", ".##.", "...#"]);
        assert_eq!(mask.area(), 3);
        assert_eq!(mask.bounds(), Rect { x: 1, y: 1, width: 3, height: 2 });
    }

    #[test]
    fn set_operations_agree_with_their_pixel_by_pixel_definitions() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = (random.usize(1..50), random.usize(1..8));
            let (a, b) = (random_mask(&mut random, size), random_mask(&mut random, size));
            let expected = |rule: fn(bool, bool) -> bool| {
                let (a, b) = (a.to_plane(), b.to_plane());
                let pixels = a.iter().zip(b.iter()).map(|(&a, &b)| rule(a, b));
                Mask::from_plane(&Plane::from_rows(size.0, pixels.collect()))
            };
            assert_eq!(a.union(&b), expected(|a, b| a | b));
            assert_eq!(a.intersection(&b), expected(|a, b| a & b));
            assert_eq!(a.without(&b), expected(|a, b| a & !b));
            assert_eq!(a.complement(), expected(|a, _| !a));
        }
    }
}
