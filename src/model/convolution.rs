//! The network's one operation: `relu?(convolve(source) + addend?)`.
//!
//! It multiplies 16-bit activations by 8-bit weights. Wasm has no fused multiply-add, but it has
//! a dot product of 16-bit pairs, which does four times the work of a float instruction. Sums of
//! integers are also the same in any order, so every platform gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i16x8, i16x16, i32x8};

use super::tensor::{TILE, Tensor};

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
    pub relu: bool,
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
        let pairs = |block: &[i8], pair: usize| {
            std::array::from_fn(|lane| match 2 * pair + lane % 2 {
                input if input < inputs => block[lane / 2 * inputs + input].into(),
                _ => 0,
            })
        };
        let blocks = weights.chunks(BLOCK * inputs);
        blocks
            .flat_map(|block| (0..inputs.div_ceil(2)).map(move |pair| pairs(block, pair)))
            .collect()
    }

    /// An addend has the output's size, or half of it.
    pub fn apply(&self, source: &Tensor, addend: Option<&Tensor>) -> Tensor {
        let (width, height) =
            (source.width.div_ceil(self.stride), source.height.div_ceil(self.stride));
        let level = Level::new();
        Tensor::par_rows(width, height, self.scales.len(), |y, out| {
            match addend {
                Some(addend) if (addend.width, addend.height) == (width, height) => {
                    out.copy_from_slice(addend.row(y))
                }
                Some(addend) => addend.doubled_row(y, out),
                None => {}
            }
            dispatch!(level, simd => self.row(simd, source, y, out));
        })
    }

    /// Computes a row of the output, which holds the addend to begin with.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, source: &Tensor, y: usize, out: &mut [i16]) {
        let blocks = self.scales.len() / BLOCK;
        let first = source.window(y * self.stride, self.size / 2);
        let step = self.stride * source.channels;
        let taps = self.size * self.size;
        // Room for a 5×5 kernel, and a last tap, of no weight, to complete its pair.
        let offsets: [usize; 26] = std::array::from_fn(|tap| {
            tap % taps / self.size * source.pitch() + tap % self.size * source.channels
        });
        let floor = i16x8::splat(simd, if self.relu { 0 } else { i16::MIN });
        let out = out.as_chunks_mut::<BLOCK>().0;

        for (block, weights) in self.weights.chunks_exact(self.weights.len() / blocks).enumerate() {
            let scale = f32x8::from_slice(simd, &self.scales[block * BLOCK..][..BLOCK]);
            let bias = f32x8::from_slice(simd, &self.biases[block * BLOCK..][..BLOCK]);
            for (tile, out) in out.chunks_mut(TILE * blocks).enumerate() {
                let start = first + tile * TILE * step;
                let sums = if self.depthwise {
                    depthwise(
                        simd,
                        &source.values()[start + block * BLOCK..],
                        step,
                        &offsets,
                        weights,
                    )
                } else {
                    dense(
                        simd,
                        &source.pairs[start / 2..],
                        step / 2,
                        source.pitch() / 2,
                        self.size,
                        weights,
                    )
                };
                for (pixel, sum) in sums.into_iter().enumerate() {
                    let Some(out) = out.get_mut(pixel * blocks + block) else { break };
                    let mut value = sum.to_float::<f32x8<S>>() * scale + bias;
                    if self.addend_scale != 0.0 {
                        let (low, high) = i16x8::load_array_ref(simd, out).widen();
                        value += low.combine(high).to_float::<f32x8<S>>() * self.addend_scale;
                    }
                    rounded(value).max(floor).store_array(out);
                }
            }
        }
    }
}

/// Adding 1.5 × 2²³ leaves the nearest integer in a float's low bits. Wasm's own conversion
/// takes several instructions, because it must handle NaN.
#[inline(always)]
fn rounded<S: Simd>(value: f32x8<S>) -> i16x8<S> {
    const SHIFTER: f32 = 12_582_912.0;
    let (low, high) = ((value + SHIFTER).bitcast::<i32x8<S>>() - SHIFTER.to_bits() as i32).split();
    low.saturating_narrow(high)
}

/// Every output channel reads every input channel. A kernel row's inputs lie side by side.
#[inline(always)]
fn dense<S: Simd>(
    simd: S,
    pairs: &[i32],
    step: usize,
    pitch: usize,
    size: usize,
    weights: &[PairWeights],
) -> Sums<S> {
    let mut sums = [i32x8::splat(simd, 0); TILE];
    let span = weights.len() / size;
    for row in 0..size {
        let weights = &weights[row * span..][..span];
        let input = |pixel: usize| &pairs[row * pitch + pixel * step..][..span];
        let inputs = [input(0), input(1), input(2), input(3)];
        for pair in 0..span {
            let weights = i16x16::load_array_ref(simd, &weights[pair]);
            for pixel in 0..TILE {
                let both = i32x8::splat(simd, inputs[pixel][pair]).bitcast();
                sums[pixel] += simd.pairwise_dot_product_i16x16(both, weights);
            }
        }
    }
    sums
}

/// Each output channel reads its own input channel, two taps at a time.
#[inline(always)]
fn depthwise<S: Simd>(
    simd: S,
    values: &[i16],
    step: usize,
    offsets: &[usize],
    weights: &[PairWeights],
) -> Sums<S> {
    let mut sums = [i32x8::splat(simd, 0); TILE];
    for (&[first, second], weights) in offsets.as_chunks().0.iter().zip(weights) {
        let weights = i16x16::load_array_ref(simd, weights);
        for (pixel, sum) in sums.iter_mut().enumerate() {
            let a = i16x8::from_slice(simd, &values[first + pixel * step..][..BLOCK]);
            let b = i16x8::from_slice(simd, &values[second + pixel * step..][..BLOCK]);
            *sum += simd.pairwise_dot_product_i16x16(a.zip_low(b).combine(a.zip_high(b)), weights);
        }
    }
    sums
}
