//! The part of a picture in which a network's results are wanted.

use std::ops::Range;

use super::tensor::TILE;
use crate::raster::Plane;

/// The side of a square in pixels. It is whole tiles wide at strides 1 and 2.
pub const SQUARE: usize = 2 * TILE;

/// For each row of squares, the stretches of squares that are wanted.
pub struct Area(Vec<Vec<Range<usize>>>);

impl Area {
    /// The marked squares and their neighbours. So layers that read at most a square around a pixel
    /// give the same in the marked ones as if they ran everywhere.
    pub fn around(marked: &Plane<bool>) -> Self {
        let (width, height) = marked.size();
        let stretches_in = |y: usize| {
            let rows = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| marked.row(y));
            let mut stretches: Vec<Range<usize>> = Vec::new();
            for x in (0..width).filter(|&x| rows.iter().any(|row| row[x])) {
                match stretches.last_mut() {
                    Some(last) if last.end + 1 >= x => last.end = x + 2,
                    _ => stretches.push(x.saturating_sub(1)..x + 2),
                }
            }
            stretches
        };
        Self((0..height).map(stretches_in).collect())
    }

    /// The wanted columns in row `y` of a map of stride 1 or 2 that is `width` cells wide.
    pub fn columns(
        &self,
        y: usize,
        stride: usize,
        width: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        let cells = SQUARE / stride;
        self.0[y / cells]
            .iter()
            .map(move |squares| squares.start * cells..width.min(squares.end * cells))
    }
}
