//! Boundary pixels, and the boundary displacement error between two sets of them.

use super::distance::{distance_map, squared_distances};
use super::metric::mean;
use crate::raster::{LabelMap, Plane};

/// The pixels at which a central difference of the labels is not zero.
#[derive(Debug)]
pub(super) struct Boundary {
    size: (usize, usize),
    /// The pixels' indices, in rising order. If there is only one segment, they are those of the
    /// frame.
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

    /// The squared distance to this boundary from each of some ascending pixels.
    fn squared_distances_from(&self, pixels: &[u32]) -> Vec<u64> {
        squared_distances(self.size.0, &self.points, pixels)
    }

    /// The `value` of every pixel's squared distance to the [`edges`](Self::edges), up to `reach`.
    pub fn distance_map(&self, reach: u64, value: impl Fn(u64) -> u8) -> Plane<u8> {
        distance_map(self.size, self.edges(), reach, value)
    }
}

/// The squared distances between our boundary and one human's, from each pixel of either.
pub(super) struct Gaps<'a> {
    pub human: &'a Boundary,
    pub from_ours: Vec<u64>,
    pub from_human: Vec<u64>,
}

impl Gaps<'_> {
    /// BDE: the mean distance to the other boundary, averaged over both ways.
    pub fn displacement(&self) -> f64 {
        let one_way = |squares: &[u64]| mean(squares.iter().map(|&d| (d as i64 as f64).sqrt()));
        (one_way(&self.from_ours) + one_way(&self.from_human)) / 2.0
    }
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
    pub fn new(humans: &[LabelMap]) -> Self {
        let each: Vec<_> = humans.iter().map(Boundary::of).collect();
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

    /// The gaps between `ours` and each human's boundary.
    pub fn gaps(&self, ours: &Boundary) -> Vec<Gaps<'_>> {
        let from_humans = ours.squared_distances_from(&self.union);
        let gaps = self.each.iter().zip(&self.members).map(|(human, members)| Gaps {
            human,
            from_ours: human.squared_distances_from(&ours.points),
            from_human: members.iter().map(|&place| from_humans[place as usize]).collect(),
        });
        gaps.collect()
    }
}
