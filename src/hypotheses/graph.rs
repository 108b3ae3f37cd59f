//! The weighted graph that a kernel cuts: of pixels or of cells, with its edges sorted once.

use std::ops::ControlFlow;

use super::cells::Cells;
use crate::options::{choices, options};
use crate::raster::{Colour, Plane};
use crate::regions::{Evidence, distance};

/// Weights are whole numbers of these steps, so that they compare exactly.
pub const STEPS_PER_UNIT: f32 = 4096.0;

/// Of a float's 23 bits of mantissa, a weight keeps 12.
const DROPPED_BITS: u32 = 11;

/// The weight of an edge that would leave the picture.
const ABSENT: u16 = u16::MAX;

/// A pixel's edges go right, down, down and right, and down and left.
const DIRECTIONS: [(isize, usize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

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
        nodes as "nodes": Nodes = Nodes::Cells;
        /// What each unit of colour difference adds to the weight of an edge.
        colour_weight as "colourWeight": f64 = 4.0, linear(0, 8);
        /// What a contour adds to the weight of an edge.
        contour_weight as "contourWeight": f64 = 50.0, linear(0, 500);
    }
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

/// A weight's code: the top 16 bits that vary in the float 1 + weight, so that codes sort by
/// counting. Even steps would be too coarse: a component of n pixels stops growing at a gap of κ/n
/// between weights, and a step of 1/16 is such a gap for every one larger than 16 κ.
fn code(weight: f32) -> u16 {
    let code = ((1.0 + weight).to_bits() - 1_f32.to_bits()) >> DROPPED_BITS;
    code.min(u32::from(ABSENT) - 1) as u16
}

/// The weight of a code, in whole steps.
fn steps(code: usize) -> u32 {
    let weight = f32::from_bits(((code as u32) << DROPPED_BITS) + 1_f32.to_bits()) - 1.0;
    (weight * STEPS_PER_UNIT) as u32
}

impl Graph {
    /// The 8-connected grid. As in the authors' program, a pixel's edges grow heavier for each
    /// direction in which the binary contour map changes there.
    pub fn of_pixels(
        colours: &Plane<Colour>,
        contours: Option<&Plane<bool>>,
        options: GraphOptions,
    ) -> Self {
        let (width, height) = colours.size();
        let (colour_weight, contour_weight) =
            (options.colour_weight as f32, options.contour_weight as f32);
        let weights = Plane::<[u16; 4]>::par_rows(width, height, |y, row| {
            let lines = [y, (y + 1).min(height - 1)];
            let (colours, contours) =
                (lines.map(|y| colours.row(y)), contours.map(|map| lines.map(|y| map.row(y))));
            for (x, weights) in row.iter_mut().enumerate() {
                let ends =
                    DIRECTIONS.map(|(dx, dy)| (x.saturating_add_signed(dx).min(width - 1), dy));
                let changes = contours.map_or(0, |map| {
                    ends.iter().filter(|&&(to, dy)| map[dy][to] != map[0][x]).count()
                });
                let distances = ends.map(|(to, dy)| distance(colours[0][x], colours[dy][to]));
                *weights =
                    distances.map(|d| code(colour_weight * d + contour_weight * changes as f32));
            }
            (row[0][3], row[width - 1][0], row[width - 1][2]) = (ABSENT, ABSENT, ABSENT);
            if y == height - 1 {
                row.iter_mut().for_each(|weights| weights[1..].fill(ABSENT));
            }
        });
        let offsets = DIRECTIONS.map(|(dx, dy)| (dy * width).wrapping_add_signed(dx) as u32);
        Self::sorted(Shape::Grid { offsets, pixels: colours.len() }, weights.as_flattened())
    }

    /// Neighbouring cells differ far more than neighbouring pixels, so here colour counts for a
    /// hundredth, and one κ suits both graphs.
    pub fn of_cells(evidence: Evidence, options: GraphOptions) -> Self {
        let cells = Cells::new(evidence);
        let weight = |border: &crate::regions::Border| {
            let [a, b] = border.ends.map(|end| cells.graph.regions[end as usize].mean_colour());
            code(
                options.colour_weight as f32 * distance(a, b) / 100.0
                    + options.contour_weight as f32 * border.mean_contour(),
            )
        };
        let weights: Vec<u16> = cells.graph.borders.iter().map(weight).collect();
        Self::sorted(Shape::Cells(cells), &weights)
    }

    fn sorted(shape: Shape, weights: &[u16]) -> Self {
        let mut places = vec![0u32; 1 << 16];
        weights.iter().for_each(|&weight| places[usize::from(weight)] += 1);
        let (mut levels, mut end) = (vec![], 0);
        for (weight, place) in places.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            end += std::mem::replace(place, end);
            levels.extend((weight != usize::from(ABSENT)).then_some((steps(weight), end as usize)));
        }
        let mut sorted = vec![0; weights.len()];
        for (edge, &weight) in weights.iter().enumerate() {
            let place = &mut places[usize::from(weight)];
            sorted[*place as usize] = edge as u32;
            *place += 1;
        }
        sorted.truncate(levels.last().map_or(0, |level| level.1));
        Self { shape, sorted, levels }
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

    /// Visits each edge's ends and weight, lightest first.
    #[inline]
    pub fn try_for_each_edge<B>(
        &self,
        mut visit: impl FnMut([u32; 2], u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut start = 0;
        for &(weight, end) in &self.levels {
            for &edge in &self.sorted[start..end] {
                let ends = match &self.shape {
                    Shape::Grid { offsets, .. } => {
                        [edge / 4, edge / 4 + offsets[edge as usize % 4]]
                    }
                    Shape::Cells(cells) => cells.graph.borders[edge as usize].ends,
                };
                visit(ends, weight)?;
            }
            start = end;
        }
        ControlFlow::Continue(())
    }

    /// Visits every edge.
    #[inline]
    pub fn for_each_edge(&self, mut visit: impl FnMut([u32; 2], u32)) {
        let _ = self.try_for_each_edge::<()>(|ends, weight| {
            visit(ends, weight);
            ControlFlow::Continue(())
        });
    }
}
