//! The network's activations: 16-bit integers, channel by channel within each pixel.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8};
use rayon::prelude::*;

use crate::parallel::for_each_chunk;
use crate::raster::Plane;

/// The zero padding on every side, which spares the kernels a special case at the edge.
pub const MARGIN: usize = 2;

/// How many pixels a kernel computes at once. The last tile of a row may reach into the padding.
pub const TILE: usize = 4;

#[derive(Clone, Default)]
pub struct Tensor {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Pairs of channels, which is how the kernels read them.
    pub pairs: Vec<i32>,
}

/// The buffers of tensors that are no longer needed. Reusing one saves allocating and zeroing it.
#[derive(Default)]
pub struct BufferPool(Vec<Vec<i32>>);

impl BufferPool {
    pub fn recycle(&mut self, tensor: Tensor) {
        self.0.push(tensor.pairs);
    }

    /// The smallest buffer that is long enough. If there is none, the pool is emptied before a new
    /// one is allocated, which keeps the peak of memory low.
    fn take(&mut self, length: usize) -> Vec<i32> {
        let fitting = (0..self.0.len()).filter(|&index| self.0[index].len() >= length);
        match fitting.min_by_key(|&index| self.0[index].len()) {
            Some(index) => self.0.swap_remove(index),
            None => {
                self.0.clear();
                // Wasm's allocator would zero it on one thread.
                rayon::iter::repeat_n(0, length).with_min_len(1 << 16).collect()
            }
        }
    }

    /// Calls `fill(y, row)` for each row of a new tensor, in parallel. A row is whole tiles long, and
    /// what is written past the width is dropped. `channels` is a multiple of 4.
    pub fn tensor(
        &mut self,
        width: usize,
        height: usize,
        channels: usize,
        fill: impl Fn(usize, &mut [i16]) + Sync,
    ) -> Tensor {
        let mut tensor = Tensor { width, height, channels, pairs: vec![] };
        let pitch = tensor.pitch();
        let length = (pitch * (height + 2 * MARGIN) + 2 * TILE * channels) / 2;
        tensor.pairs = self.take(length);
        let values: &mut [i16] = bytemuck::cast_slice_mut(&mut tensor.pairs[..length]);
        let (above, values) = values.split_at_mut(MARGIN * (pitch + channels));
        let (rows, below) = values.split_at_mut(height * pitch);
        above.fill(0);
        below.fill(0);
        for_each_chunk(rows, pitch, 1, &|y, row| {
            fill(y, &mut row[..width.next_multiple_of(TILE) * channels]);
            row[width * channels..].fill(0);
        });
        tensor
    }
}

impl Tensor {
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

    /// One value for each cell, made of its channels.
    pub fn map<T>(&self, of: impl Fn(&[i16]) -> T) -> Plane<T> {
        let cell = |x: usize, y| of(&self.row(y)[x * self.channels..][..self.channels]);
        Plane::from_fn(self.width, self.height, cell)
    }

    /// Writes row `y` of this tensor at twice its size: sample i lands on 2i, with means between.
    #[inline(never)]
    pub fn doubled_row(&self, y: usize, out: &mut [i16]) {
        dispatch!(Level::baseline(), simd => self.doubled(simd, y, out));
    }

    #[inline(always)]
    fn doubled<S: Simd>(&self, simd: S, y: usize, out: &mut [i16]) {
        #[inline(always)]
        fn mean<S: Simd>(a: i16x8<S>, b: i16x8<S>) -> i16x8<S> {
            (a >> 1) + (b >> 1) + (a & 1)
        }
        let blocks = self.channels / 8;
        let [above, below] =
            [y / 2, y.div_ceil(2).min(self.height - 1)].map(|y| self.row(y).as_chunks::<8>().0);
        let out = out.as_chunks_mut::<8>().0;
        for block in 0..blocks {
            let load = |block| i16x8::load_array_ref(simd, block);
            let mut here = mean(load(&above[block]), load(&below[block]));
            for x in 0..self.width {
                let at = (x + 1).min(self.width - 1) * blocks + block;
                let next = mean(load(&above[at]), load(&below[at]));
                here.store_array(&mut out[2 * x * blocks + block]);
                if let Some(between) = out.get_mut((2 * x + 1) * blocks + block) {
                    mean(here, next).store_array(between);
                }
                here = next;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tensor_in_used_memory_is_the_same_as_a_new_one() {
        for width in 1..10 {
            let make = |mut pool: BufferPool| pool.tensor(width, 3, 8, |_, row| row.fill(1));
            let new = make(BufferPool::default());
            assert_eq!(make(BufferPool(vec![vec![-1; 1000]])).pairs[..new.pairs.len()], new.pairs);
            assert_eq!(new.values().iter().sum::<i16>(), 3 * 8 * width as i16);
        }
    }
}
