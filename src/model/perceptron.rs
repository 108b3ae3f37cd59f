//! A small fully connected network with one output.

use safetensors::Dtype;

use super::{WeightsFile, damaged};
use crate::error::Result;

/// The width of every hidden layer.
const WIDTH: usize = 32;

/// A layer's matrix: the bias, then one row for each input.
type Matrix = Vec<[f32; WIDTH]>;

/// Layers of ReLUs. The output is the first unit of the last, taken before its ReLU.
pub struct Perceptron {
    layers: Vec<Matrix>,
}

impl Perceptron {
    pub(super) fn read(file: &WeightsFile, prefix: &str) -> Result<Self> {
        let names =
            (0..).map(|index| format!("{prefix}.{index}")).take_while(|name| file.has(name));
        let read = |name: String| match file.read::<f32, 2>(&name, Dtype::F32)? {
            ([_, WIDTH], values) => Ok(values.as_chunks().0.to_vec()),
            _ => Err(damaged(format_args!("`{name}` has the wrong width"))),
        };
        let layers: Vec<Matrix> = names.map(read).collect::<Result<_>>()?;
        if layers.is_empty() {
            return Err(damaged(format_args!("`{prefix}` is missing")));
        }
        Ok(Self { layers })
    }

    pub fn predict(&self, inputs: &[f32]) -> f32 {
        let mut units = multiply(&self.layers[0], inputs);
        for matrix in &self.layers[1..] {
            units = multiply(matrix, &units.map(|unit| if unit > 0.0 { unit } else { 0.0 }));
        }
        units[0]
    }
}

fn multiply(matrix: &Matrix, inputs: &[f32]) -> [f32; WIDTH] {
    let mut sums = matrix[0];
    for (row, input) in matrix[1..].iter().zip(inputs) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums
}
