//! The network's embedding of a picture: points of one object lie close together in it.

use crate::raster::Plane;

/// How many dimensions a point has room for. An embedding with fewer leaves the rest at 0.
pub const MOST_DIMENSIONS: usize = 16;

pub type EmbeddingPoint = [f32; MOST_DIMENSIONS];

/// A point for every few pixels of every few rows.
#[derive(Debug)]
pub struct Embedding {
    points: Plane<EmbeddingPoint>,
    /// The base-2 logarithm of the pixels from one point to the next.
    shift: u32,
}

impl Embedding {
    /// `stride` is a power of two.
    pub fn new(points: Plane<EmbeddingPoint>, stride: usize) -> Self {
        Self { points, shift: stride.ilog2() }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn points(&self) -> &Plane<EmbeddingPoint> {
        &self.points
    }

    /// The pixels from one point to the next.
    pub fn stride(&self) -> usize {
        1 << self.shift
    }

    /// A function that gives the point nearest to each pixel of row `y`.
    pub fn along(&self, y: usize) -> impl Fn(usize) -> EmbeddingPoint {
        let nearest =
            |at: usize, points: usize| ((at + self.stride() / 2) >> self.shift).min(points - 1);
        let row = self.points.row(nearest(y, self.points.height()));
        move |x| row[nearest(x, row.len())]
    }
}
