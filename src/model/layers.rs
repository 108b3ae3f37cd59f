//! The network's layers, and running those of them that a result needs.

use std::borrow::Cow;

use safetensors::Dtype;

use super::area::Area;
use super::convolution::{BLOCK, Convolution};
use super::file::{LayerDescription, WeightsFile, damaged};
use super::tensor::{BufferPool, Tensor};
use crate::error::Result;
use crate::progress::Progress;

/// A tensor's channels, and how many pixels of the picture lie between two of its cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub channels: usize,
    pub stride: usize,
}

struct Layer {
    convolution: Convolution,
    source: usize,
    addend: Option<usize>,
}

/// Tensors are known by number: first the inputs, and then each layer's output.
pub struct Layers {
    layers: Vec<Layer>,
    pub shapes: Vec<Shape>,
}

impl Layer {
    /// Reads a layer, and adds its output's shape to those of the tensors so far.
    fn read(
        file: &WeightsFile,
        (index, described): (usize, &LayerDescription),
        shapes: &mut Vec<Shape>,
    ) -> Result<Self> {
        let LayerDescription { source, stride, relu, addend, addend_scale } = *described;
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

    fn reads(&self) -> impl Iterator<Item = usize> + use<> {
        [self.source].into_iter().chain(self.addend)
    }
}

impl Layers {
    pub(super) fn read(
        file: &WeightsFile,
        layers: &[LayerDescription],
        inputs: &[Shape],
    ) -> Result<Self> {
        let mut shapes = inputs.to_vec();
        let layers = layers.iter().enumerate().map(|layer| Layer::read(file, layer, &mut shapes));
        Ok(Self { layers: layers.collect::<Result<_>>()?, shapes })
    }

    /// Each layer with the tensor that it writes.
    fn numbered(&self) -> impl DoubleEndedIterator<Item = (usize, &Layer)> {
        (self.shapes.len() - self.layers.len()..self.shapes.len()).zip(&self.layers)
    }

    /// Whether each tensor depends on any of the given ones.
    pub fn dependants(&self, tensors: &[usize]) -> Vec<bool> {
        let mut depends = Vec::from_iter((0..self.shapes.len()).map(|at| tensors.contains(&at)));
        for (output, layer) in self.numbered() {
            depends[output] |= layer.reads().any(|read| depends[read]);
        }
        depends
    }

    /// The tensors outside a set that the layers of the set read.
    pub fn read_from_outside(&self, inside: &[bool]) -> Vec<usize> {
        let layers = self.numbered().filter(|&(output, _)| inside[output]);
        layers.flat_map(|(_, layer)| layer.reads()).filter(|&read| !inside[read]).collect()
    }

    /// Computes the `wanted` tensors from the `known` ones, which must suffice. The result is
    /// indexed by number, and the tensors that were not wanted are empty. With an `area`, they are
    /// computed only there.
    pub fn run<'a>(
        &self,
        known: Vec<(usize, Cow<'a, Tensor>)>,
        wanted: &[usize],
        area: Option<&Area>,
        mut pool: BufferPool,
        progress: Progress,
    ) -> Result<Vec<Cow<'a, Tensor>>> {
        let mut tensors = vec![Cow::default(); self.shapes.len()];
        known.into_iter().for_each(|(number, tensor)| tensors[number] = tensor);
        let mut readers = vec![0; tensors.len()];
        wanted.iter().for_each(|&number| readers[number] += 1);
        let mut plan = Vec::new();
        for (output, layer) in self.numbered().rev() {
            if readers[output] > 0 && tensors[output].pairs.is_empty() {
                layer.reads().for_each(|read| readers[read] += 1);
                plan.push((output, layer));
            }
        }

        for (output, layer) in plan.into_iter().rev() {
            progress.check()?;
            let (source, addend) = (&tensors[layer.source], layer.addend.map(|at| &*tensors[at]));
            let area = area.map(|area| (area, self.shapes[output].stride));
            tensors[output] = Cow::Owned(layer.convolution.apply(source, addend, area, &mut pool));
            for read in layer.reads() {
                readers[read] -= 1;
                if readers[read] == 0
                    && let Cow::Owned(spent) = std::mem::take(&mut tensors[read])
                {
                    pool.recycle(spent);
                }
            }
        }
        Ok(tensors)
    }
}
