//! Several segmentations of one graph, stored without a map for each.

use rustc_hash::FxHashMap;

use super::budget;
use crate::error::Result;
use crate::regions::Partition;

/// Groups of nodes that no layer splits, and each layer as a partition of the groups.
pub struct Stack {
    pub groups: Partition,
    pub layers: Vec<Partition>,
}

impl Stack {
    /// A stack of no layers.
    pub fn empty(nodes: usize) -> Self {
        Self { groups: Partition { parts: vec![0; nodes], count: 1 }, layers: vec![] }
    }

    /// These layers, then the other's.
    pub fn chain(mut self, other: Self) -> Result<Self> {
        let mut numbers = FxHashMap::default();
        let mut pairs: Vec<[u32; 2]> = vec![];
        let mut last = (None, 0);
        for (group, &other_group) in self.groups.parts.iter_mut().zip(&other.groups.parts) {
            let pair = [*group, other_group];
            if last.0 != Some(pair) {
                let number = numbers.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() as u32 - 1
                });
                last = (Some(pair), *number);
            }
            *group = last.1;
        }
        self.groups.count = pairs.len();
        check_size(pairs.len(), self.layers.iter().chain(&other.layers))?;
        let layers = self
            .layers
            .iter()
            .map(|layer| (layer, 0))
            .chain(other.layers.iter().map(|layer| (layer, 1)));
        let layers =
            layers.map(|(layer, side)| layer.select(pairs.iter().map(|pair| pair[side]))).collect();
        Ok(Self { groups: self.groups, layers })
    }

    /// The groups that lie in the same segment in every layer.
    pub fn classes(&self) -> Partition {
        let mut numbers = FxHashMap::default();
        let rows: Vec<u32> = (0..self.groups.count)
            .flat_map(|group| self.layers.iter().map(move |layer| layer.parts[group]))
            .collect();
        let number = |row| {
            let next = numbers.len() as u32;
            *numbers.entry(row).or_insert(next)
        };
        let parts = rows.chunks_exact(self.layers.len()).map(number).collect();
        Partition { parts, count: numbers.len() }
    }
}

/// Refuses layers that would make too large a volume on this many atoms.
pub fn check_size<'a>(atoms: usize, layers: impl Iterator<Item = &'a Partition>) -> Result<()> {
    let (count, segments) =
        layers.fold((0, 0), |(count, sum), layer| (count + 1, sum + layer.count));
    budget::check(budget::volume_bytes(atoms, count, segments))
}
