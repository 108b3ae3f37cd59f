//! Mean shift (Comaniciu and Meer, 2002), with flat kernels in position and colour.

use std::array::from_fn;

use rayon::prelude::*;

use super::felzenszwalb::Forest;
use super::graph::Graph;
use super::stack::Stack;
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Colour, Plane};

/// The spatial bandwidth in pixels: the value that Comaniciu and Meer use for photographs.
const REACH: f32 = 8.0;

/// Where nodes are sparse, the spatial bandwidth is this many times their mean spacing.
const REACH_IN_NODES: f32 = 3.0;

const MOST_SHIFTS: usize = 12;

/// A shift shorter than this share of the bandwidths ends the climb.
const ARRIVED: f32 = 0.1;

/// Nodes within this share of the bandwidths of a climb's start take its mode without climbing.
const ALIKE: f32 = 0.5;

/// A node's position, in units of the spatial bandwidth, and its colour.
#[derive(Clone, Copy)]
struct Point {
    place: [f32; 2],
    colour: Colour,
}

fn squared<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (0..N).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum()
}

impl Point {
    fn within(&self, other: &Self, share: f32, bandwidth: f32) -> bool {
        (squared(self.place, other.place) <= share * share)
            & (squared(self.colour, other.colour) <= (share * bandwidth).powi(2))
    }
}

/// The nodes, sorted into square buckets half a bandwidth wide.
struct Cloud {
    columns: usize,
    /// Where each bucket starts, row by row.
    starts: Vec<usize>,
    /// Each point with its weight and its node.
    points: Vec<(Point, f32, u32)>,
}

impl Cloud {
    fn new(graph: &Graph, colours: &Plane<Colour>) -> Self {
        let (width, height) = colours.size();
        let reach =
            REACH.max(REACH_IN_NODES * (colours.len() as f32 / graph.node_count() as f32).sqrt());
        let point = |node: usize| {
            let (place, colour) = match graph.cells().map(|cells| &cells.graph.regions[node]) {
                Some(cell) => (cell.mean(cell.place), cell.mean_colour()),
                None => ([(node % width) as f32, (node / width) as f32], colours[node]),
            };
            (
                Point { place: place.map(|v| v / reach), colour },
                graph.node_size(node) as f32,
                node as u32,
            )
        };
        let [columns, rows] = [width, height].map(|side| (2.0 * side as f32 / reach) as usize + 1);
        let bucket = |point: &Point| {
            ((2.0 * point.place[1]) as usize).min(rows - 1) * columns
                + ((2.0 * point.place[0]) as usize).min(columns - 1)
        };
        let mut points: Vec<_> = (0..graph.node_count()).map(point).collect();
        points.sort_by_cached_key(|point| bucket(&point.0));
        let starts = (0..=columns * rows)
            .map(|at| points.partition_point(|point| bucket(&point.0) < at))
            .collect();
        Self { columns, starts, points }
    }

    /// At least the points within `share` of the spatial bandwidth.
    fn around(&self, centre: &Point, share: f32) -> impl Iterator<Item = &[(Point, f32, u32)]> {
        let span = |at: f32, buckets: usize| {
            [at - share, at + share].map(|v| ((2.0 * v) as usize).min(buckets - 1))
        };
        let [left, right] = span(centre.place[0], self.columns);
        let [top, bottom] = span(centre.place[1], (self.starts.len() - 1) / self.columns);
        (top..=bottom).map(move |row| {
            &self.points[self.starts[row * self.columns + left]
                ..self.starts[row * self.columns + right + 1]]
        })
    }

    /// Moves a point to the mean of those around it until it rests.
    fn climb(&self, mut at: Point, bandwidth: f32) -> Point {
        for _ in 0..MOST_SHIFTS {
            let (mut place, mut colour, mut total) = ([0.0; 2], [0.0; 4], 0.0);
            for points in self.around(&at, 1.0) {
                for (point, weight, _) in
                    points.iter().filter(|point| point.0.within(&at, 1.0, bandwidth))
                {
                    place = from_fn(|i| place[i] + weight * point.place[i]);
                    colour = from_fn(|i| colour[i] + weight * point.colour[i]);
                    total += weight;
                }
            }
            if total == 0.0 {
                break;
            }
            let before = std::mem::replace(
                &mut at,
                Point { place: place.map(|v| v / total), colour: colour.map(|v| v / total) },
            );
            if at.within(&before, ARRIVED, bandwidth) {
                break;
            }
        }
        at
    }

    /// The colour of each node's mode.
    fn modes(&self, bandwidth: f32) -> Vec<Colour> {
        let mut modes = vec![None; self.points.len()];
        for (start, _, node) in &self.points {
            if modes[*node as usize].is_none() {
                let mode = self.climb(*start, bandwidth).colour;
                for alike in self
                    .around(start, ALIKE)
                    .flatten()
                    .filter(|point| point.0.within(start, ALIKE, bandwidth))
                {
                    modes[alike.2 as usize].get_or_insert(mode);
                }
            }
        }
        modes.into_iter().map(Option::unwrap_or_default).collect()
    }
}

/// One layer for each colour bandwidth. Neighbours whose modes are within half of it are joined.
pub fn stack(
    graph: &Graph,
    colours: &Plane<Colour>,
    bandwidths: &[f64],
    min_size: u32,
    progress: Progress,
) -> Result<Stack> {
    let cloud = Cloud::new(graph, colours);
    let layer = |&bandwidth: &f64| {
        progress.check()?;
        let modes = cloud.modes(bandwidth as f32);
        let mut forest = Forest::new(graph, &[0.0]);
        graph.for_each_edge(|ends, _| {
            let apart = squared(modes[ends[0] as usize], modes[ends[1] as usize])
                > (bandwidth as f32 / 2.0).powi(2);
            forest.decide(ends, !apart);
        });
        Ok(forest.finish(min_size))
    };
    let chained = bandwidths.par_iter().map(layer).try_reduce_with(|a, b| Ok(a.chain(b)));
    chained.unwrap_or_else(|| Ok(Stack::empty(graph.node_count())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_halves_are_two_segments_until_the_bandwidth_spans_them() {
        let mut rng = fastrand::Rng::with_seed(4);
        let colours = Plane::from_fn(40, 20, |x, _| {
            [if x < 17 { 60.0 } else { 90.0 } + 8.0 * rng.f32(), 0.0, 0.0, 0.0]
        });
        let graph = Graph::of_pixels(&colours, None, Default::default());
        let stack = stack(&graph, &colours, &[8.0, 60.0], 10, Progress::default()).unwrap();
        assert_eq!(
            stack.groups.then(&stack.layers[0]).parts,
            *Plane::from_fn(40, 20, |x, _| u32::from(x >= 17))
        );
        assert_eq!(stack.layers[1].count, 1);
    }
}
