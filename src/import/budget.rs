//! A few bytes can describe a mask of millions of runs, so they are counted before they are made.

use crate::editing::{Mask, Point, drawing};
use crate::error::{Result, bail};

/// About 400 MB of masks.
const MOST_RUNS: u64 = 32_000_000;

pub struct Budget(u64);

impl Budget {
    pub fn new() -> Self {
        Self(MOST_RUNS)
    }

    pub fn spend(&mut self, runs: u64) -> Result<()> {
        let Some(left) = self.0.checked_sub(runs) else {
            bail!(TooLarge, "the masks are past the limit of {MOST_RUNS} runs of pixels at a time");
        };
        self.0 = left;
        Ok(())
    }

    /// The pixels whose middles lie in a polygon.
    pub fn polygon(&mut self, size: (usize, usize), corners: &[Point]) -> Result<Mask> {
        let row = |corner: &Point| corner[1].clamp(0.0, size.1 as f64);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        self.spend((sides.map(|(a, b)| (row(a) - row(b)).abs()).sum::<f64>() / 2.0) as u64)?;
        drawing::enclosed(size, corners)
    }

    pub fn rectangle(
        &mut self,
        size: (usize, usize),
        [x, y, width, height]: [f64; 4],
    ) -> Result<Mask> {
        self.polygon(size, &[[x, y], [x + width, y], [x + width, y + height], [x, y + height]])
    }
}
