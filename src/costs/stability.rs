//! The stability cost (eq. 3).

use super::{CostOptions, CostTable, Term};
use crate::hypotheses::Volume;

/// How much a segment's mean colour bends between neighbouring hypotheses.
///
/// Absolute values, because signed channels would cancel. Each end layer is its own neighbour.
pub fn stability_cost(volume: &Volume, options: CostOptions) -> Term {
    let last = volume.layers.len() - 1;
    let raw = CostTable::from_fn(volume, |atom, layer| {
        let [finer, here, coarser] = [layer.saturating_sub(1), layer, (layer + 1).min(last)]
            .map(|layer| volume.layers[layer].colour_at(atom));
        let bends = (0..3).map(|c| 2.0 * here[c] - finer[c] - coarser[c]);
        if options.literal { bends.sum() } else { bends.map(f32::abs).sum() }
    });
    Term::of_paper(raw, volume, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_is_costly_just_before_and_after_it_is_swallowed() {
        let volume = Volume::of_greys(2, &[10.0, 30.0], &[&[1, 2], &[1, 2], &[1, 1], &[1, 1]]);
        let term = stability_cost(&volume, CostOptions { literal: false });
        assert_eq!(term.raw.row(0), [0.0, 10.0, 10.0, 0.0]);
        // The costs deviate by 5, so Ψ = 1 − exp(−10² / (2 × 5)).
        let penalty = 1.0 - libm::expf(-10.0);
        assert_eq!(term.penalty.row(0), [0.0, penalty, penalty, 0.0]);

        let literal = stability_cost(&volume, CostOptions { literal: true });
        assert_eq!(literal.raw.row(0), [0.0, -10.0, 10.0, 0.0]);
        assert_eq!(literal.penalty.row(0), [0.5, 1.0, 0.0, 0.5]);
    }
}
