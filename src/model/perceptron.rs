//! A small fully connected network with one output.

use safetensors::Dtype;

use super::file::{Description, WeightsFile, damaged};
use super::{COST_FEATURES, cost_feature_names};
use crate::error::{Result, bail};

/// The width of every hidden layer.
const WIDTH: usize = 32;

/// A layer's matrix: the bias, then one row for each input.
type Matrix = Vec<[f32; WIDTH]>;

/// Layers of ReLUs. The output is the first unit of the last, taken before its ReLU.
pub struct Perceptron {
    layers: Vec<Matrix>,
}

impl Perceptron {
    pub(super) fn read(file: &WeightsFile, description: &Description) -> Result<Self> {
        let named = &description.cost_features;
        let given = named.iter().map(String::as_str).chain(std::iter::repeat("nothing"));
        let wanted = cost_feature_names().chain(["nothing"]);
        if let Some((wanted, given)) = wanted.zip(given).find(|(wanted, given)| wanted != given) {
            bail!(
                Weights,
                "the weights file's cost reads `{given}` where this release measures `{wanted}`"
            );
        }
        let mut layers = Vec::new();
        while let name = format!("cost.{}", layers.len())
            && (layers.is_empty() || file.has(&name))
        {
            let inputs = if layers.is_empty() { COST_FEATURES } else { WIDTH };
            let (shape, values) = file.read::<f32, 2>(&name, Dtype::F32)?;
            if shape != [1 + inputs, WIDTH] {
                return Err(damaged(format_args!("`{name}` is not {} by {WIDTH}", 1 + inputs)));
            }
            layers.push(values.as_chunks().0.to_vec());
        }
        Ok(Self { layers })
    }

    pub fn predict(&self, inputs: &[f32; COST_FEATURES]) -> f32 {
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

#[cfg(all(test, feature = "weights"))]
mod tests {
    use crate::model::Model;

    #[test]
    fn the_learned_cost_matches_pytorch() {
        let cases: Vec<(Vec<f32>, f32)> =
            serde_json::from_str(include_str!("../../tests/fixtures/cost-outputs.json")).unwrap();
        let model = Model::built_in().unwrap();
        for (features, expected) in &cases {
            let found = model.cost.predict(features.as_array().unwrap());
            assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
        }
        assert!(cases.iter().any(|case| (case.1 - cases[0].1).abs() > 0.5), "the cases differ");
    }
}
