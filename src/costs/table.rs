//! A number for every atom in every layer.

use crate::hypotheses::Volume;

/// A number for every atom in every layer, atom by atom: index `atom × layers + layer`.
#[derive(Clone, Debug, PartialEq)]
pub struct CostTable {
    layers: usize,
    values: Vec<f32>,
}

impl CostTable {
    pub(crate) fn new(layers: usize, values: Vec<f32>) -> Self {
        Self { layers, values }
    }

    /// Calls `value(atom, layer)` for each.
    pub(crate) fn from_fn(volume: &Volume, value: impl Fn(usize, usize) -> f32) -> Self {
        let layers = volume.layers.len();
        let mut values = Vec::with_capacity(volume.atom_count() * layers);
        for atom in 0..volume.atom_count() {
            values.extend((0..layers).map(|layer| value(atom, layer)));
        }
        Self { layers, values }
    }

    /// Gives each atom the value of its segment, from one list for each layer.
    pub(crate) fn from_segments(volume: &Volume, values: &[Vec<f32>]) -> Self {
        Self::from_fn(volume, |atom, layer| {
            values[layer][volume.layers[layer].segments.parts[atom] as usize]
        })
    }

    /// Applies `f` to each value. Where consecutive layers of an atom hold one value, `f` runs
    /// once.
    pub(crate) fn map(&self, f: impl Fn(f32) -> f32) -> Self {
        let mut last = (f32::NAN, 0.0);
        let mapped = |&value: &f32| {
            if value != last.0 {
                last = (value, f(value));
            }
            last.1
        };
        Self { layers: self.layers, values: self.values.iter().map(mapped).collect() }
    }

    /// The standard deviation over every pixel of every layer.
    pub(crate) fn deviation(&self, volume: &Volume) -> f32 {
        let (mut mean, mut squares) = (0.0, 0.0);
        for (row, size) in self.rows().zip(volume.atom_sizes()) {
            let share = f64::from(size) / (volume.atoms.len() * self.layers) as f64;
            for &value in row {
                mean += share * f64::from(value);
                squares += share * f64::from(value).powi(2);
            }
        }
        (squares - mean * mean).max(0.0).sqrt() as f32
    }

    /// The number of layers.
    pub fn layers(&self) -> usize {
        self.layers
    }

    /// One atom's value in each layer.
    pub fn row(&self, atom: usize) -> &[f32] {
        &self.values[atom * self.layers..][..self.layers]
    }

    /// Each atom's row.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.layers)
    }

    /// Every value.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}
