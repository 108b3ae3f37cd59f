//! The network's activations: 16-bit integers, channel by channel within each pixel.

use rayon::prelude::*;

/// Zeros on every side, so that no kernel needs a case for the edge.
pub const MARGIN: usize = 2;

/// Pixels that a kernel computes at once. At the end of a row it reads past the margin.
pub const TILE: usize = 4;

#[derive(Default)]
pub struct Tensor {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Pairs of channels, which is how the kernels read them.
    pub pairs: Vec<i32>,
}

impl Tensor {
    /// Calls `fill(y, row)` for each row, in parallel. `channels` is even.
    pub fn par_rows(
        width: usize,
        height: usize,
        channels: usize,
        fill: impl Fn(usize, &mut [i16]) + Sync,
    ) -> Self {
        let pitch = (width + 2 * MARGIN) * channels;
        let mut pairs = vec![0; (pitch * (height + 2 * MARGIN) + 2 * TILE * channels) / 2];
        let rows = bytemuck::cast_slice_mut(&mut pairs)[MARGIN * pitch..][..height * pitch]
            .par_chunks_mut(pitch);
        rows.enumerate()
            .for_each(|(y, row)| fill(y, &mut row[MARGIN * channels..][..width * channels]));
        Self { width, height, channels, pairs }
    }

    pub fn values(&self) -> &[i16] {
        bytemuck::cast_slice(&self.pairs)
    }

    /// Values from one row to the next.
    pub fn pitch(&self) -> usize {
        (self.width + 2 * MARGIN) * self.channels
    }

    /// Where the square window of the given radius around the first pixel of row `y` starts.
    pub fn window(&self, y: usize, radius: usize) -> usize {
        (y + MARGIN - radius) * self.pitch() + (MARGIN - radius) * self.channels
    }

    pub fn row(&self, y: usize) -> &[i16] {
        &self.values()[self.window(y, 0)..][..self.width * self.channels]
    }

    /// Writes row `y` of this tensor at twice its size: sample i lands on 2i, with means between.
    #[inline(always)]
    pub fn doubled_row(&self, y: usize, out: &mut [i16]) {
        let mean = |a: [i16; 8], b: [i16; 8]| {
            std::array::from_fn(|i| (a[i] >> 1) + (b[i] >> 1) + (a[i] & 1))
        };
        let blocks = self.channels / 8;
        let [above, below] =
            [y / 2, y.div_ceil(2).min(self.height - 1)].map(|y| self.row(y).as_chunks::<8>().0);
        let out = out.as_chunks_mut::<8>().0;
        for block in 0..blocks {
            let sample = |x: usize| mean(above[x * blocks + block], below[x * blocks + block]);
            let mut here = sample(0);
            for x in 0..self.width {
                let next = sample((x + 1).min(self.width - 1));
                out[2 * x * blocks + block] = here;
                if let Some(between) = out.get_mut((2 * x + 1) * blocks + block) {
                    *between = mean(here, next);
                }
                here = next;
            }
        }
    }
}
