//! The contour network, as `model/network.py` defines it and `model/export.py` writes it.

use safetensors::Dtype;

use super::contrast::stretch_table;
use super::convolution::{BLOCK, Convolution};
use super::file::{LayerDescription, Output, Outputs, WeightsFile, damaged};
use super::tensor::{BufferPool, Tensor};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Picture, Plane};
use crate::regions::{Embedding, MOST_DIMENSIONS};

/// Logits are clamped to this many units either way, to look up their logistic in a table.
const LOGIT_LIMIT: i16 = 4096;

/// Tensor 0 is the picture, and layer i writes tensor i + 1.
struct Layer {
    convolution: Convolution,
    source: usize,
    addend: Option<usize>,
}

/// A tensor's channels, and how many pixels of the picture lie between two of its cells.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    channels: usize,
    stride: usize,
}

pub struct Network {
    most_gain: f32,
    mean: [u8; 3],
    layers: Vec<Layer>,
    /// The tensor of the contours' logits. A cell's first four channels are its 2×2 pixels.
    contours: usize,
    logistic: Vec<f32>,
    embedding: Output,
    embedding_stride: usize,
}

impl Layer {
    /// Reads the next layer, and adds its output's shape to those of the tensors so far.
    fn read(file: &WeightsFile, layer: &LayerDescription, shapes: &mut Vec<Shape>) -> Result<Self> {
        let &LayerDescription { source, stride, relu, addend, addend_scale } = layer;
        let index = shapes.len() - 1;
        let misfit = || damaged(format_args!("layer {index} does not fit the others"));
        let ([channels, size, columns, inputs], weights) =
            file.read(&format!("network.{index}.weights"), Dtype::I8)?;
        let (_, mut scales) =
            file.read::<f32, 2>(&format!("network.{index}.affine"), Dtype::F32)?;

        let (input, depthwise) = (*shapes.get(source).ok_or_else(misfit)?, inputs == 1);
        let output = Shape { channels, stride: input.stride * stride.min(2) };
        let halved = Shape { stride: 2 * output.stride, ..output };
        let fits = matches!((size, depthwise, stride), (1 | 3, _, 1 | 2) | (5, true, 1 | 2))
            && output.stride <= 32
            && (columns, channels % BLOCK, scales.len()) == (size, 0, 2 * channels)
            && input.channels == if depthwise { channels } else { inputs }
            && addend.is_none_or(|at| shapes.get(at).is_some_and(|s| [output, halved].contains(s)));
        if !fits {
            return Err(misfit());
        }
        shapes.push(output);
        let convolution = Convolution {
            size,
            stride,
            depthwise,
            floor: if relu { 0 } else { i16::MIN },
            weights: Convolution::pack(&weights, channels),
            biases: scales.split_off(channels),
            scales,
            addend_scale: if addend.is_some() { addend_scale } else { 0.0 },
        };
        Ok(Self { convolution, source, addend })
    }

    fn reads(&self, tensor: usize) -> bool {
        self.source == tensor || self.addend == Some(tensor)
    }
}

impl Network {
    pub(super) fn read(file: &WeightsFile) -> Result<Self> {
        let description = &file.description;
        let mut shapes = vec![Shape { channels: 4, stride: 1 }];
        let layers = description.layers.iter().map(|layer| Layer::read(file, layer, &mut shapes));
        let layers = layers.collect::<Result<_>>()?;

        let Outputs { contours, embedding } = description.outputs;
        if shapes.get(contours.tensor) != Some(&Shape { channels: BLOCK, stride: 2 }) {
            return Err(damaged(format_args!("`contours` must be {BLOCK} channels at stride 2")));
        }
        let Some(points) = shapes.get(embedding.tensor).filter(|s| s.channels <= MOST_DIMENSIONS)
        else {
            return Err(damaged(format_args!(
                "`embedding` must be at most {MOST_DIMENSIONS} channels"
            )));
        };
        let logistic = |logit: i16| 1.0 / (1.0 + libm::expf(-f32::from(logit) * contours.unit));
        Ok(Self {
            most_gain: description.most_gain.max(1.0),
            mean: description.mean,
            layers,
            contours: contours.tensor,
            logistic: (-LOGIT_LIMIT..=LOGIT_LIMIT).map(logistic).collect(),
            embedding,
            embedding_stride: points.stride,
        })
    }

    /// The strength of contour at each pixel, from 0 to 1, and the embedding.
    pub fn run(&self, picture: &Picture, progress: Progress) -> Result<(Plane<f32>, Embedding)> {
        let mut pool = BufferPool::default();
        let mut tensors = vec![self.input(picture, &mut pool)];
        for (index, Layer { convolution, source, addend }) in self.layers.iter().enumerate() {
            progress.check()?;
            let output =
                convolution.apply(&tensors[*source], addend.map(|a| &tensors[a]), &mut pool);
            tensors.push(output);
            for read in [*source].into_iter().chain(*addend) {
                let is_output = [self.contours, self.embedding.tensor].contains(&read);
                if !is_output && !self.layers[index + 1..].iter().any(|later| later.reads(read)) {
                    pool.recycle(std::mem::take(&mut tensors[read]));
                }
            }
        }
        drop(pool);
        let strength = self.strength(&tensors[self.contours], picture.size());
        Ok((strength, self.points(&tensors[self.embedding.tensor])))
    }

    /// The picture's stretched colours less their mean. Alpha is a fourth channel of no weight.
    fn input(&self, picture: &Picture, pool: &mut BufferPool) -> Tensor {
        let stretched = stretch_table(picture, self.most_gain);
        let levels =
            self.mean.map(|mean| stretched.map(|level| i16::from(level) - i16::from(mean)));
        pool.tensor(picture.width(), picture.height(), 4, |y, row| {
            for (values, pixel) in row.as_chunks_mut().0.iter_mut().zip(picture.row(y)) {
                let [red, green, blue] = [0, 1, 2].map(|c| levels[c][usize::from(pixel[c])]);
                *values = [red, green, blue, 0];
            }
        })
    }

    fn strength(&self, logits: &Tensor, (width, height): (usize, usize)) -> Plane<f32> {
        let logistic = &self.logistic[..];
        Plane::par_rows(width, height, |y, row| {
            for (pair, cell) in row.chunks_mut(2).zip(logits.row(y / 2).chunks_exact(BLOCK)) {
                for (strength, &logit) in pair.iter_mut().zip(&cell[y % 2 * 2..]) {
                    *strength =
                        logistic[(logit.clamp(-LOGIT_LIMIT, LOGIT_LIMIT) + LOGIT_LIMIT) as usize];
                }
            }
        })
    }

    fn points(&self, tensor: &Tensor) -> Embedding {
        let point = |x: usize, y| {
            let values = &tensor.row(y)[x * tensor.channels..][..tensor.channels];
            std::array::from_fn(|c| {
                values.get(c).map_or(0.0, |&v| f32::from(v) * self.embedding.unit)
            })
        };
        Embedding::new(Plane::from_fn(tensor.width, tensor.height, point), self.embedding_stride)
    }
}
