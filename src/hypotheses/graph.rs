//! The weighted graph that a kernel cuts: of pixels or of cells, with its edges sorted once.

use super::cells::Cells;
use super::weights::{self, ABSENT, steps};
use crate::declare::{choices, options};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Colour, Plane};
use crate::regions::Evidence;

/// How many edges are handled as one batch. A batch fits in the L1 cache.
const BATCH: usize = 256;

choices! {
    /// What the graph's nodes are.
    Nodes {
        /// Pixels, each joined to its eight neighbours.
        Pixels = "pixels",
        /// The contour map's watershed basins, about a hundred times fewer.
        Cells = "cells",
    }
}

options! {
    GraphOptions for Graph {
        /// Whether the kernel groups pixels, or the far fewer cells between the contours.
        nodes "Graph of": Nodes = Nodes::Cells => when |_, plan| plan.chooses_nodes;
        /// What each unit of colour difference adds to the weight of an edge.
        colour_weight "Weight of colour in the graph": f64 = 4.0, linear(0, 8)
            => when |_, plan| plan.weighs_edges;
        /// What a contour adds to the weight of an edge.
        contour_weight "Weight of contours in the graph": f64 = 50.0, linear(0, 500)
            => when |_, plan| plan.weighs_edges && plan.has_contours;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub ends: [u32; 2],
    /// The weight, as a whole number of quantisation steps.
    pub weight: u32,
}

enum Shape {
    /// Edge 4p + d joins pixel p to the one `offsets[d]` further on.
    Grid { offsets: [u32; 4], pixels: usize },
    /// Edge i is border i.
    Cells(Cells),
}

pub struct Graph {
    shape: Shape,
    /// Edges by weight, then by index.
    sorted: Vec<u32>,
    /// Each weight that occurs, and where its edges end in `sorted`.
    levels: Vec<(u32, usize)>,
}

impl Graph {
    /// The 8-connected grid.
    pub fn of_pixels(
        colours: &Plane<Colour>,
        contours: Option<&Plane<bool>>,
        options: GraphOptions,
        progress: Progress,
    ) -> Result<Self> {
        let width = colours.width() as u32;
        let offsets = [1, width, width + 1, width - 1];
        let weights = weights::of_pixels(colours, contours, options);
        Self::sorted(
            Shape::Grid { offsets, pixels: colours.len() },
            weights.as_flattened(),
            progress,
        )
    }

    /// The watershed basins and their borders.
    pub fn of_cells(evidence: Evidence, options: GraphOptions, progress: Progress) -> Result<Self> {
        let cells = Cells::new(evidence);
        let weights = weights::of_cells(&cells.graph, options);
        Self::sorted(Shape::Cells(cells), &weights, progress)
    }

    fn sorted(shape: Shape, weights: &[u16], progress: Progress) -> Result<Self> {
        progress.check()?;
        let mut places = vec![0u32; 1 << 16];
        weights.iter().for_each(|&weight| places[usize::from(weight)] += 1);
        let (mut levels, mut end) = (vec![], 0);
        for (weight, place) in places.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            end += std::mem::replace(place, end);
            levels.extend((weight != usize::from(ABSENT)).then_some((steps(weight), end as usize)));
        }
        let mut sorted = vec![0; weights.len()];
        // A counting sort. Each batch's destinations are computed first and written afterwards, so
        // that the cache misses of the writes overlap instead of stalling the next lookup.
        let mut targets = [0; BATCH];
        for (start, weights) in (0..).step_by(BATCH).zip(weights.chunks(BATCH)) {
            progress.check()?;
            for (target, &weight) in targets.iter_mut().zip(weights) {
                let place = &mut places[usize::from(weight)];
                *target = std::mem::replace(place, *place + 1);
            }
            for (edge, &target) in (start..).zip(&targets[..weights.len()]) {
                sorted[target as usize] = edge;
            }
        }
        sorted.truncate(levels.last().map_or(0, |level| level.1));
        Ok(Self { shape, sorted, levels })
    }

    pub fn cells(&self) -> Option<&Cells> {
        match &self.shape {
            Shape::Grid { .. } => None,
            Shape::Cells(cells) => Some(cells),
        }
    }

    pub fn node_count(&self) -> usize {
        match &self.shape {
            Shape::Grid { pixels, .. } => *pixels,
            Shape::Cells(cells) => cells.graph.regions.len(),
        }
    }

    pub fn edge_count(&self) -> usize {
        self.sorted.len()
    }

    /// The pixels in a node.
    pub fn node_size(&self, node: usize) -> u32 {
        self.cells().map_or(1, |cells| cells.graph.regions[node].size)
    }

    /// Visits the edges, lightest first and a batch at a time, for as long as `visit` returns true.
    #[inline]
    pub fn for_each_batch(&self, mut visit: impl FnMut(&mut [Edge]) -> bool) {
        let mut batch = [Edge::default(); BATCH];
        let mut level = 0;
        for (start, edges) in (0..).step_by(BATCH).zip(self.sorted.chunks(BATCH)) {
            let batch = &mut batch[..edges.len()];
            match &self.shape {
                Shape::Grid { offsets, .. } => {
                    for (slot, edge) in batch.iter_mut().zip(edges) {
                        slot.ends = [edge / 4, edge / 4 + offsets[*edge as usize % 4]];
                    }
                }
                Shape::Cells(cells) => {
                    for (slot, &edge) in batch.iter_mut().zip(edges) {
                        slot.ends = cells.graph.borders[edge as usize].ends;
                    }
                }
            }
            let mut done = 0;
            while done < batch.len() {
                let (weight, end) = self.levels[level];
                let until = (end - start).min(batch.len());
                batch[done..until].iter_mut().for_each(|edge| edge.weight = weight);
                level += usize::from(start + until == end);
                done = until;
            }
            if !visit(batch) {
                return;
            }
        }
    }
}
