//! Boundary pixels, and the boundary displacement error between two sets of them.

use super::distance::squared_distances;
use super::metric::mean;
use crate::raster::{LabelMap, Plane};

/// The pixels at which a central difference of the labels is not zero.
#[derive(Debug)]
pub(super) struct Boundary {
    size: (usize, usize),
    /// Ascending indices. If there is only one segment, those of the frame.
    points: Vec<u32>,
    is_frame: bool,
}

impl Boundary {
    pub fn of(labels: &LabelMap) -> Self {
        const BLOCK: usize = 8;
        let (width, height) = labels.size();
        let mut points = Vec::new();
        let mut marks = vec![0_u8; width.next_multiple_of(BLOCK)];
        for (y, row) in labels.rows().enumerate() {
            // At the picture's edges, the difference is one-sided.
            let above = labels.row(y.saturating_sub(1));
            let below = labels.row((y + 1).min(height - 1));
            for (mark, (a, b)) in marks.iter_mut().zip(above.iter().zip(below)) {
                *mark = u8::from(a != b);
            }
            if width > 1 {
                for (mark, (a, b)) in marks[1..].iter_mut().zip(row.iter().zip(&row[2..])) {
                    *mark |= u8::from(a != b);
                }
                marks[0] |= u8::from(row[0] != row[1]);
                marks[width - 1] |= u8::from(row[width - 2] != row[width - 1]);
            }
            for (block, &marks) in marks.as_chunks::<BLOCK>().0.iter().enumerate() {
                let mut bits = u64::from_le_bytes(marks);
                while bits != 0 {
                    points.push((y * width + block * BLOCK) as u32 + bits.trailing_zeros() / 8);
                    bits &= bits - 1;
                }
            }
        }
        let is_frame = points.is_empty();
        if is_frame {
            for y in 0..height {
                let step = if y == 0 || y == height - 1 { 1 } else { (width - 1).max(1) };
                points.extend((0..width).step_by(step).map(|x| (y * width + x) as u32));
            }
        }
        Self { size: (width, height), points, is_frame }
    }

    /// The pixels between segments: none if there is one segment.
    pub fn edges(&self) -> &[u32] {
        if self.is_frame { &[] } else { &self.points }
    }

    /// Every pixel's distance to the boundary.
    pub fn distances(&self) -> Plane<f32> {
        distance_map(self.size, &self.points, u64::MAX, |squared| (squared as i64 as f32).sqrt())
    }
}

/// `value` of every pixel's squared distance to the nearest of `points`, exact up to `reach`.
pub(super) fn distance_map<T>(
    (width, height): (usize, usize),
    points: &[u32],
    reach: u64,
    value: impl Fn(u64) -> T,
) -> Plane<T> {
    let mut values = Vec::with_capacity(width * height);
    let pixels = 0..(width * height) as u32;
    squared_distances((width, height), points, pixels, reach, |d| values.push(value(d)));
    Plane::from_rows(width, values)
}

/// Every human's boundary. Distances to another boundary are found once for all of them.
#[derive(Debug)]
pub(super) struct HumanBoundaries {
    each: Vec<Boundary>,
    /// The pixels on any human's boundary, ascending.
    union: Vec<u32>,
    /// For each human, where its points are in `union`.
    members: Vec<Vec<u32>>,
}

impl HumanBoundaries {
    pub fn new(humans: impl Iterator<Item = LabelMap>) -> Self {
        let each: Vec<_> = humans.map(|human| Boundary::of(&human)).collect();
        let mut union: Vec<_> = each.iter().flat_map(|human| &human.points).copied().collect();
        union.sort_unstable();
        union.dedup();
        let members_of = |human: &Boundary| {
            let mut points = human.points.iter().peekable();
            let positions = (0..).zip(&union).filter(|(_, p)| points.next_if_eq(p).is_some());
            positions.map(|(position, _)| position).collect()
        };
        Self { members: each.iter().map(members_of).collect(), each, union }
    }

    pub fn each(&self) -> &[Boundary] {
        &self.each
    }

    /// The squared distance to `ours` from each pixel of the union, exact up to `reach`.
    pub fn squared_distances_to(&self, ours: &Boundary, reach: u64) -> Vec<u64> {
        let mut found = Vec::with_capacity(self.union.len());
        let queries = self.union.iter().copied();
        squared_distances(ours.size, &ours.points, queries, reach, |d| found.push(d));
        found
    }

    /// One human's share of [`squared_distances_to`](Self::squared_distances_to).
    pub fn share_of(&self, human: usize, all: &[u64]) -> impl ExactSizeIterator<Item = u64> {
        self.members[human].iter().map(|&position| all[position as usize])
    }

    /// BDE: the mean distance to the other boundary, averaged over both ways and over the humans.
    pub fn displacement(&self, to_humans: &[Plane<f32>], ours: &Boundary, to_ours: &[u64]) -> f64 {
        mean(to_humans.iter().enumerate().map(|(human, to_human)| {
            let there = mean(ours.points.iter().map(|&point| to_human[point as usize].into()));
            let back = mean(self.share_of(human, to_ours).map(|d| (d as i64 as f64).sqrt()));
            (there + back) / 2.0
        }))
    }
}
