//! The network's one operation: `relu?(convolve(source) + addend?)`.
//!
//! It multiplies 16-bit activations by 8-bit weights. Wasm has no fused multiply-add, but it has
//! a dot product of 16-bit pairs, which does four times the work of a float instruction. Sums of
//! integers are also the same in any order, so every platform gives the same bits.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i16x8, i16x16, i32x8};

use super::area::Area;
use super::tensor::{BufferPool, TILE, Tensor};

/// Output channels that a kernel computes at once.
pub const BLOCK: usize = 8;

/// The weights of two inputs for each of a block's channels.
type PairWeights = [i16; 2 * BLOCK];

/// The sums of a block's channels at each pixel of a tile.
type Sums<S> = [i32x8<S>; TILE];

pub struct Convolution {
    pub size: usize,
    pub stride: usize,
    pub depthwise: bool,
    /// The least output: 0 under a ReLU.
    pub floor: i16,
    /// For each block, its weights in the order in which the kernel reads its inputs.
    pub weights: Vec<PairWeights>,
    /// For each channel, what turns a sum into the output's units.
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
    /// What turns the addend into the output's units.
    pub addend_scale: f32,
}

impl Convolution {
    /// Rearranges each output channel's row of weights as the kernels read them.
    pub fn pack(weights: &[i8], channels: usize) -> Vec<PairWeights> {
        let inputs = weights.len() / channels;
        let mut packed = vec![[0; 2 * BLOCK]; channels / BLOCK * inputs.div_ceil(2)];
        let blocks =
            packed.chunks_exact_mut(inputs.div_ceil(2)).zip(weights.chunks(BLOCK * inputs));
        for (packed, block) in blocks {
            for (channel, row) in (0..BLOCK).zip(block.chunks_exact(inputs)) {
                for (input, &weight) in row.iter().enumerate() {
                    packed[input / 2][2 * channel + input % 2] = weight.into();
                }
            }
        }
        packed
    }

    /// An addend has the output's size, or half of it. If an area is given, with the output's stride,
    /// values outside it mean nothing.
    pub fn apply(
        &self,
        source: &Tensor,
        addend: Option<&Tensor>,
        area: Option<(&Area, usize)>,
        pool: &mut BufferPool,
    ) -> Tensor {
        let (width, height) =
            (source.width.div_ceil(self.stride), source.height.div_ceil(self.stride));
        // Dispatches to one of three small kernels. A browser optimises wasm one function at a
        // time, so small functions reach full speed sooner than one large one would.
        let row = match (self.depthwise, self.size) {
            (false, 1) => Self::dense_row::<1>,
            (false, _) => Self::dense_row::<3>,
            (true, _) => Self::depthwise_row,
        };
        let (level, channels) = (Level::new(), self.scales.len());
        pool.tensor(width, height, channels, |y, out| {
            match addend {
                Some(addend) if (addend.width, addend.height) == (width, height) => {
                    out[..width * addend.channels].copy_from_slice(addend.row(y))
                }
                Some(addend) => addend.doubled_row(y, out),
                None => {}
            }
            let first = source.window(y * self.stride, self.size / 2);
            let Some((area, stride)) = area else { return row(self, level, source, first, out) };
            for Range { start, end } in area.columns(y, stride, width.next_multiple_of(TILE)) {
                let out = &mut out[start * channels..end * channels];
                row(self, level, source, first + start * self.stride * source.channels, out);
            }
        })
    }

    fn dense_row<const SIZE: usize>(
        &self,
        level: Level,
        source: &Tensor,
        first: usize,
        out: &mut [i16],
    ) {
        dispatch!(level, simd => if has_room_for_two(simd) && self.scales.len().is_multiple_of(2 * BLOCK) {
            self.dense::<_, SIZE, 2>(simd, source, first, out)
        } else {
            self.dense::<_, SIZE, 1>(simd, source, first, out)
        });
    }

    fn depthwise_row(&self, level: Level, source: &Tensor, first: usize, out: &mut [i16]) {
        dispatch!(level, simd => self.depthwise(simd, source, first, out));
    }

    /// Every output channel reads every input channel. A kernel row's inputs lie side by side.
    #[inline(always)]
    fn dense<S: Simd, const SIZE: usize, const BLOCKS: usize>(
        &self,
        simd: S,
        source: &Tensor,
        first: usize,
        out: &mut [i16],
    ) {
        let (step, span) = (self.stride * source.channels / 2, SIZE * source.channels / 2);
        let lines: [_; SIZE] = from_fn(|row| &source.pairs[(first + row * source.pitch()) / 2..]);
        for (group, weights) in self.weights.chunks_exact(BLOCKS * SIZE * span).enumerate() {
            let weights: [[_; BLOCKS]; SIZE] =
                from_fn(|row| from_fn(|block| &weights[(block * SIZE + row) * span..][..span]));
            self.write_blocks(
                simd,
                group * BLOCKS,
                out,
                #[inline(always)]
                |tile| {
                    let mut sums = [[i32x8::splat(simd, 0); TILE]; BLOCKS];
                    for (line, weights) in lines.iter().zip(&weights) {
                        let span = weights[0].len();
                        let input = |pixel: usize| &line[(tile * TILE + pixel) * step..][..span];
                        let inputs = [input(0), input(1), input(2), input(3)];
                        for pair in 0..span {
                            for (sums, weights) in sums.iter_mut().zip(weights) {
                                let weights = i16x16::load_array_ref(simd, &weights[pair]);
                                for (sum, input) in sums.iter_mut().zip(inputs) {
                                    let both = i32x8::splat(simd, input[pair]).bitcast();
                                    *sum += simd.pairwise_dot_product_i16x16(both, weights);
                                }
                            }
                        }
                    }
                    sums
                },
            );
        }
    }

    /// Each output channel reads its own input channel, two taps at a time.
    #[inline(always)]
    fn depthwise<S: Simd>(&self, simd: S, source: &Tensor, first: usize, out: &mut [i16]) {
        let (blocks, taps) = (source.channels / BLOCK, self.size * self.size);
        let (step, pitch) = (self.stride * blocks, source.pitch() / BLOCK);
        // There is room for a 5×5 kernel and one more tap of weight 0, because taps are read in
        // pairs.
        let offsets: [usize; 26] =
            from_fn(|tap| tap % taps / self.size * pitch + tap % self.size * blocks);
        let values = source.values()[first..].as_chunks::<BLOCK>().0;
        for (block, weights) in self.weights.chunks_exact(taps.div_ceil(2)).enumerate() {
            self.write_blocks(
                simd,
                block,
                out,
                #[inline(always)]
                |tile| {
                    let mut sums = [i32x8::splat(simd, 0); TILE];
                    for (offsets, weights) in offsets.as_chunks::<2>().0.iter().zip(weights) {
                        let weights = i16x16::load_array_ref(simd, weights);
                        for (pixel, sum) in sums.iter_mut().enumerate() {
                            let start = block + (tile * TILE + pixel) * step;
                            let a = i16x8::load_array_ref(simd, &values[start + offsets[0]]);
                            let b = i16x8::load_array_ref(simd, &values[start + offsets[1]]);
                            let both = a.zip_low(b).combine(a.zip_high(b));
                            *sum += simd.pairwise_dot_product_i16x16(both, weights);
                        }
                    }
                    [sums]
                },
            );
        }
    }

    /// Scales each tile's sums and writes them to their channels of an output row. The row already
    /// holds the addend, if there is one.
    #[inline(always)]
    fn write_blocks<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        first: usize,
        out: &mut [i16],
        sums_of: impl Fn(usize) -> [Sums<S>; BLOCKS],
    ) {
        let blocks = self.scales.len() / BLOCK;
        let [scales, biases] =
            [&self.scales, &self.biases].map(|all| &all.as_chunks().0[first..][..BLOCKS]);
        let (floor, addend_scale) = (i16x8::splat(simd, self.floor), self.addend_scale);
        let tiles = out.as_chunks_mut::<BLOCK>().0.chunks_exact_mut(TILE * blocks);
        for (tile, out) in tiles.enumerate() {
            for (block, sums) in sums_of(tile).into_iter().enumerate() {
                let scale = f32x8::load_array_ref(simd, &scales[block]);
                let bias = f32x8::load_array_ref(simd, &biases[block]);
                for (pixel, sum) in sums.into_iter().enumerate() {
                    let out = &mut out[pixel * blocks + first + block];
                    let mut value = sum.to_float::<f32x8<S>>() * scale + bias;
                    if addend_scale.to_bits() != 0 {
                        let (low, high) = i16x8::load_array_ref(simd, out).widen();
                        value += low.combine(high).to_float::<f32x8<S>>() * addend_scale;
                    }
                    rounded(value).max(floor).store_array(out);
                }
            }
        }
    }
}

/// Whether the registers hold the sums of two blocks, which then share each load of an input.
#[inline(always)]
fn has_room_for_two<S: Simd>(_: S) -> bool {
    size_of::<S::i32s>() >= size_of::<[i32; BLOCK]>()
}

/// Adding 1.5 × 2²³ leaves the nearest integer in a float's low bits. Wasm's own conversion
/// takes several instructions, because it must handle NaN.
pub const SHIFTER: f32 = 12_582_912.0;

#[inline(always)]
fn rounded<S: Simd>(value: f32x8<S>) -> i16x8<S> {
    let (low, high) = ((value + SHIFTER).bitcast::<i32x8<S>>() - SHIFTER.to_bits() as i32).split();
    low.saturating_narrow(high)
}
