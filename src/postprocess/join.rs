//! Which neighbouring atoms belong together, given the hypothesis that each chose.

use crate::hypotheses::Volume;
use crate::regions::{Partition, UnionFind};

/// To be one object, two segments must differ by less than this share of their size.
const SIZE_TOLERANCE: f32 = 0.1;

/// They must also differ by less than this in mean lightness (0–255). Both limits are from the
/// authors' program.
const LIGHTNESS_TOLERANCE: f32 = 3.0;

/// Joins neighbours that chose the same segment and, if `across_layers`, nearly the same one.
pub fn pieces(volume: &Volume, layers: &[u8], across_layers: bool) -> Partition {
    let mut sets = UnionFind::new(volume.atom_count());
    for border in &volume.graph.borders {
        let [a, b] = border.ends.map(|end| end as usize);
        let (layer_a, layer_b) =
            (&volume.layers[usize::from(layers[a])], &volume.layers[usize::from(layers[b])]);
        // Two objects can be alike in size and lightness, so one segment must also hold both atoms.
        let shared = [layer_a, layer_b]
            .iter()
            .any(|layer| layer.segments.parts[a] == layer.segments.parts[b]);
        let alike = || {
            let (size_a, size_b) = (layer_a.size_at(a), layer_b.size_at(b));
            (size_a.abs_diff(size_b) as f32) < SIZE_TOLERANCE * size_a.max(size_b) as f32
                && (layer_a.colour_at(a)[0] - layer_b.colour_at(b)[0]).abs() < LIGHTNESS_TOLERANCE
        };
        if shared && (layers[a] == layers[b] || across_layers && alike()) {
            sets.union(a as u32, b as u32);
        }
    }
    sets.partition()
}
