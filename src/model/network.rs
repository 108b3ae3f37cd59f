//! The contour network, as `model/network.py` defines it and `model/export.py` writes it.

use std::sync::LazyLock;

use safetensors::Dtype;

use super::convolution::{BLOCK, Convolution};
use super::tensor::Spares;
use super::{WeightsFile, damaged};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Picture, Plane};
use crate::regions::{EMBEDDING, Embedding};

/// What is taken from each channel of the picture.
const MEAN: [i16; 4] = [124, 116, 104, 0];

/// Both outputs are in units of 1/512.
const OUTPUT_UNIT: f32 = 1.0 / 512.0;

/// Logits are clamped to ±8 to look up their logistic.
const LOGIT_LIMIT: i16 = 4096;

static LOGISTIC: LazyLock<Vec<f32>> = LazyLock::new(|| {
    (-LOGIT_LIMIT..=LOGIT_LIMIT)
        .map(|logit| 1.0 / (1.0 + libm::expf(-f32::from(logit) * OUTPUT_UNIT)))
        .collect()
});

/// Tensor 0 is the picture, and layer i writes tensor i + 1.
struct Layer {
    convolution: Convolution,
    source: usize,
    addend: Option<usize>,
}

pub struct Network {
    layers: Vec<Layer>,
    /// The tensor that holds the embedding. The logits are the last.
    embedding: usize,
}

impl Network {
    pub(super) fn read(file: &WeightsFile) -> Result<Self> {
        let (_, wiring) = file.read::<i32, 2>("contours.wiring", Dtype::I32)?;
        let (_, addend_scales) = file.read::<f32, 1>("contours.addend_scales", Dtype::F32)?;
        let mut network = Self { layers: vec![], embedding: 0 };
        // The channels and stride of each tensor so far.
        let mut shapes = vec![(4, 1)];
        for (index, (&[source, addend, stride, relu], addend_scale)) in
            wiring.as_chunks().0.iter().zip(addend_scales).enumerate()
        {
            let ([channels, size, columns, inputs], weights) =
                file.read(&format!("contours.{index}.weights"), Dtype::I8)?;
            let (_, mut scales) =
                file.read::<f32, 2>(&format!("contours.{index}.affine"), Dtype::F32)?;
            let (source, addend, stride) =
                (source as usize, usize::try_from(addend).ok(), stride as usize);
            let (source_channels, source_stride) = shapes.get(source).copied().unwrap_or_default();
            let (depthwise, scale) = (inputs == 1, source_stride * stride.min(2));
            let fits = matches!((size, depthwise, stride), (1 | 3, _, 1 | 2) | (5, true, 1 | 2))
                && scale <= 32
                && (columns, channels % BLOCK, scales.len()) == (size, 0, 2 * channels)
                && source_channels == if depthwise { channels } else { inputs }
                && addend.is_none_or(|a| {
                    [Some(&(channels, scale)), Some(&(channels, 2 * scale))]
                        .contains(&shapes.get(a))
                });
            if !fits {
                return Err(damaged(format_args!("layer {index} does not fit the others")));
            }
            shapes.push((channels, scale));
            if (channels, scale, relu) == (EMBEDDING, 8, 0) && addend.is_some() {
                network.embedding = index + 1;
            }
            let (weights, biases) =
                (Convolution::pack(&weights, channels), scales.split_off(channels));
            let convolution = Convolution {
                size,
                stride,
                depthwise,
                floor: if relu == 0 { i16::MIN } else { 0 },
                weights,
                scales,
                biases,
                addend_scale,
            };
            network.layers.push(Layer { convolution, source, addend });
        }
        if network.embedding == 0 || shapes.last() != Some(&(BLOCK, 2)) {
            return Err(damaged("an output is missing"));
        }
        Ok(network)
    }

    /// The strength of contour at each pixel, from 0 to 1, and the embedding.
    pub fn run(&self, picture: &Picture, progress: Progress) -> Result<(Plane<f32>, Embedding)> {
        let (width, height) = picture.size();
        let mut spares = Spares::default();
        let mut tensors = vec![spares.tensor(width, height, 4, |y, row| {
            for (values, pixel) in row.as_chunks_mut::<4>().0.iter_mut().zip(picture.row(y)) {
                *values = std::array::from_fn(|c| i16::from(pixel[c]) - MEAN[c]);
            }
        })];
        for (index, Layer { convolution, source, addend }) in self.layers.iter().enumerate() {
            progress.check()?;
            tensors.push(convolution.apply(
                &tensors[*source],
                addend.map(|a| &tensors[a]),
                &mut spares,
            ));
            for read in [*source].into_iter().chain(*addend) {
                let reads_it = |later: &Layer| later.source == read || later.addend == Some(read);
                if read != self.embedding && !self.layers[index + 1..].iter().any(reads_it) {
                    spares.keep(std::mem::take(&mut tensors[read]));
                }
            }
        }

        drop(spares);

        let (logits, logistic) = (&tensors[self.layers.len()], &LOGISTIC[..]);
        let strength = Plane::par_rows(width, height, |y, row| {
            // A cell's first four channels are its 2×2 pixels.
            for (pair, cell) in row.chunks_mut(2).zip(logits.row(y / 2).chunks_exact(BLOCK)) {
                for (strength, &logit) in pair.iter_mut().zip(&cell[y % 2 * 2..]) {
                    *strength =
                        logistic[(logit.clamp(-LOGIT_LIMIT, LOGIT_LIMIT) + LOGIT_LIMIT) as usize];
                }
            }
        });
        let points = &tensors[self.embedding];
        let point =
            |x: usize, y| points.row(y).as_chunks().0[x].map(|v| f32::from(v) * OUTPUT_UNIT);
        Ok((strength, Plane::from_fn(points.width, points.height, point)))
    }
}
