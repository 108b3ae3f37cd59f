//! Mean shift (Comaniciu and Meer, 2002), with flat kernels in position and colour.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, mask32x4};
use rayon::prelude::*;

use super::felzenszwalb::Forest;
use super::graph::Graph;
use super::stack::Stack;
use super::{HypothesisOptions, Segmenter};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Colour, Plane};

pub(super) const SEGMENTER: Segmenter = Segmenter {
    finest: &HypothesisOptions::BANDWIDTH,
    parameter_name: "bandwidth",
    range: f64::sqrt,
    takes_pixels: true,
    // A segment that is too small is merged across its lightest edge.
    weighs_edges: true,
    run: |graph, evidence, bandwidths, options, progress| {
        stack(graph, evidence.colours, bandwidths, options.min_size, progress)
    },
};

/// The spatial bandwidth in pixels: the value that Comaniciu and Meer use for photographs.
const REACH: f32 = 8.0;

/// Where nodes are sparse, the spatial bandwidth is this many times their mean spacing.
const REACH_IN_NODES: f32 = 3.0;

const MOST_SHIFTS: usize = 12;

/// A shift shorter than this share of the bandwidths ends the climb.
const ARRIVED: f32 = 0.1;

/// Nodes within this share of the bandwidths of a climb's start take its mode without climbing.
const ALIKE: f32 = 0.5;

/// Two coordinates of position, in units of the spatial bandwidth, and three of colour.
type Point = [f32; 5];

fn squared(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// Four nodes in SIMD lanes. An empty lane is placed infinitely far from everything.
#[derive(Clone, Copy)]
struct Block {
    coordinates: [[f32; 4]; 5],
    sizes: [f32; 4],
    nodes: [u32; 4],
}

impl Block {
    const EMPTY: Self = Self { coordinates: [[f32::MAX; 4]; 5], sizes: [0.0; 4], nodes: [0; 4] };

    /// Which lanes are within `share` of both bandwidths of a point.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, point: &Point, share: f32, bandwidth: f32) -> mask32x4<S> {
        let square = |axis: usize| {
            let difference = f32x4::load_array_ref(simd, &self.coordinates[axis]) - point[axis];
            difference * difference
        };
        (square(0) + square(1)).simd_le(share * share)
            & (square(2) + square(3) + square(4)).simd_le((share * bandwidth).powi(2))
    }
}

/// The nodes, sorted into square buckets half a bandwidth wide.
struct Cloud {
    columns: usize,
    /// The first block of each bucket, row by row.
    starts: Vec<usize>,
    blocks: Vec<Block>,
    nodes: usize,
}

impl Cloud {
    fn new(graph: &Graph, colours: &Plane<Colour>) -> Self {
        let ((width, height), nodes) = (colours.size(), graph.node_count());
        let reach = REACH.max(REACH_IN_NODES * (colours.len() as f32 / nodes as f32).sqrt());
        let [columns, rows] = [width, height].map(|side| (2.0 * side as f32 / reach) as usize + 1);
        let locate = |node: usize| {
            let ([x, y], [l, a, b, _]) = match graph.cells().map(|cells| &cells.graph.regions[node])
            {
                Some(cell) => (cell.mean(cell.place), cell.mean_colour()),
                None => ([(node % width) as f32, (node / width) as f32], colours[node]),
            };
            let point = [x / reach, y / reach, l, a, b];
            (bucket(point[1], rows) * columns + bucket(point[0], columns), point)
        };

        let mut counts = vec![0usize; columns * rows];
        (0..nodes).for_each(|node| counts[locate(node).0] += 1);
        let mut starts = vec![0];
        for count in &mut counts {
            starts.push(starts[starts.len() - 1] + std::mem::take(count).div_ceil(4));
        }
        let mut blocks = vec![Block::EMPTY; starts[columns * rows]];
        for node in 0..nodes {
            let (bucket, point) = locate(node);
            let (block, lane) =
                (&mut blocks[starts[bucket] + counts[bucket] / 4], counts[bucket] % 4);
            (0..5).for_each(|axis| block.coordinates[axis][lane] = point[axis]);
            (block.sizes[lane], block.nodes[lane]) = (graph.node_size(node) as f32, node as u32);
            counts[bucket] += 1;
        }
        Self { columns, starts, blocks, nodes }
    }

    /// Rows of blocks that hold at least the nodes within `share` of the spatial bandwidth.
    fn around(&self, point: &Point, share: f32) -> impl Iterator<Item = &[Block]> {
        let span = |at: f32, buckets: usize| [at - share, at + share].map(|at| bucket(at, buckets));
        let [left, right] = span(point[0], self.columns);
        let [top, bottom] = span(point[1], (self.starts.len() - 1) / self.columns);
        let firsts = (top..=bottom).map(|row| row * self.columns);
        firsts.map(move |first| {
            &self.blocks[self.starts[first + left]..self.starts[first + right + 1]]
        })
    }

    /// Moves a point to the mean of the nodes around it until it rests.
    #[inline(always)]
    fn climb<S: Simd>(&self, simd: S, mut point: Point, bandwidth: f32) -> Point {
        let zero = f32x4::splat(simd, 0.0);
        // Lanes are added in one order on every platform.
        let total = |lanes: f32x4<S>| (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
        for _ in 0..MOST_SHIFTS {
            let (mut sums, mut weights) = ([zero; 5], zero);
            for blocks in self.around(&point, 1.0) {
                for block in blocks {
                    let weight = block
                        .near(simd, &point, 1.0, bandwidth)
                        .select(f32x4::load_array_ref(simd, &block.sizes), zero);
                    weights += weight;
                    for (sum, lanes) in sums.iter_mut().zip(&block.coordinates) {
                        *sum += weight * f32x4::load_array_ref(simd, lanes);
                    }
                }
            }
            if total(weights) == 0.0 {
                break;
            }
            let before = std::mem::replace(&mut point, sums.map(|sum| total(sum) / total(weights)));
            let moved = squared(&before[..2], &point[..2])
                .max(squared(&before[2..], &point[2..]) / bandwidth.powi(2));
            if moved < ARRIVED * ARRIVED {
                break;
            }
        }
        point
    }

    /// The colours of the modes, and the index of each node's.
    #[inline(always)]
    fn modes<S: Simd>(&self, simd: S, bandwidth: f32) -> (Vec<[f32; 3]>, Vec<u32>) {
        let (mut modes, mut mode_of) = (vec![], vec![u32::MAX; self.nodes]);
        for (block, lane) in
            self.blocks.iter().flat_map(|block| (0..4).map(move |lane| (block, lane)))
        {
            if block.sizes[lane] == 0.0 || mode_of[block.nodes[lane] as usize] != u32::MAX {
                continue;
            }
            let start = block.coordinates.map(|lanes| lanes[lane]);
            for block in self.around(&start, ALIKE).flatten() {
                let mut lanes = block.near(simd, &start, ALIKE, bandwidth).to_bitmask();
                while lanes != 0 {
                    let mode = &mut mode_of[block.nodes[lanes.trailing_zeros() as usize] as usize];
                    (*mode, lanes) = ((*mode).min(modes.len() as u32), lanes & (lanes - 1));
                }
            }
            let [_, _, colour @ ..] = self.climb(simd, start, bandwidth);
            modes.push(colour);
        }
        (modes, mode_of)
    }
}

/// The row or column of buckets in which a coordinate lies.
fn bucket(coordinate: f32, buckets: usize) -> usize {
    ((2.0 * coordinate) as usize).min(buckets - 1)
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
        let (modes, mode_of) =
            dispatch!(Level::baseline(), simd => cloud.modes(simd, bandwidth as f32));
        let mut forest = Forest::new(graph, &[0.0]);
        forest.decide_all(graph, |ends| {
            let [a, b] = ends.map(|end| &modes[mode_of[end as usize] as usize]);
            squared(a, b) <= (bandwidth as f32 / 2.0).powi(2)
        });
        Ok(forest.finish(min_size))
    };
    let chained = bandwidths.par_iter().map(layer).try_reduce_with(Stack::chain);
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
        let graph =
            Graph::of_pixels(&colours, None, Default::default(), Progress::default()).unwrap();
        let stack = stack(&graph, &colours, &[8.0, 60.0], 10, Progress::default()).unwrap();
        assert_eq!(
            stack.groups.then(&stack.layers[0]).parts,
            *Plane::from_fn(40, 20, |x, _| u32::from(x >= 17))
        );
        assert_eq!(stack.layers[1].count, 1);
    }
}
