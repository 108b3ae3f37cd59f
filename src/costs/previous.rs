//! In a video, the cost of disagreeing with the previous frame.

use rustc_hash::FxHashMap;

use super::CostTable;
use crate::hypotheses::Volume;

/// One minus the IoU of an atom's segment with the segment that it lay in a frame ago. A still
/// picture has no such cost.
pub fn previous_cost(volume: &Volume) -> Option<CostTable> {
    let atoms = &volume.graph.regions;
    if atoms.iter().all(|atom| atom.previous.lead == 0) {
        return None;
    }
    let totals = |segment_of: &dyn Fn(usize) -> u32| {
        let mut totals = FxHashMap::<_, u32>::default();
        for (index, atom) in atoms.iter().enumerate() {
            *totals.entry((segment_of(index), atom.previous.label)).or_default() += atom.size;
        }
        totals
    };
    let before = totals(&|_| 0);
    let shared = Vec::from_iter(
        volume.layers.iter().map(|layer| totals(&|atom| layer.segments.parts[atom])),
    );
    Some(CostTable::from_fn(volume, |atom, index| {
        let (layer, label) = (&volume.layers[index], atoms[atom].previous.label);
        let shared = shared[index][&(layer.segments.parts[atom], label)];
        1.0 - shared as f32 / (layer.size_at(atom) + before[&(0, label)] - shared) as f32
    }))
}
