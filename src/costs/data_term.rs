//! The weighted sum of the penalties: the data term of eq. 4.

use std::sync::Arc;

use super::entropy::{Histogram, shares};
use super::median::median_filtered;
use super::previous::previous_cost;
use super::{Cost, CostOptions, CostTable, Term};
use crate::declare::{choices, options};
use crate::error::Result;
use crate::hypotheses::Volume;
use crate::progress::Progress;

/// How much more the last layer costs than the first when `detail` is at an end of its range.
const DETAIL_TILT: f32 = 0.6;

choices! {
    /// Where the costs' weights come from.
    Weighting {
        /// The edge and stability costs, each weighted by its own certainty, as in the authors' program.
        Entropy = "entropy",
        /// The same two, each weighted by the other's certainty, as eq. 6 prints it.
        Crossed = "crossed",
        /// The options `edgeWeight`, `stabilityWeight` and `learnedWeight`.
        Manual = "manual",
    }
}

options! {
    WeightingOptions for Weighting {
        /// From a few objects (0) to many parts (1).
        detail "Detail": f64 = 0.5, linear(0, 1)
            => when |_, plan| plan.fuses || plan.merges_weak_borders;
        /// How firmly fusion is held near the hypothesis that `detail` points to. At 0 the costs
        /// alone decide.
        focus "Focus": f64 = 20.0, linear(0, 50) => when |_, plan| plan.fuses;
        /// Whether the costs' weights come from their entropies or from the three options below.
        weighting "Weights": Weighting = Weighting::Manual => when |_, plan| plan.fuses;
        /// The edge cost's weight, when `weighting` is `manual`.
        edge_weight "Edge weight": f64 = 0.0, linear(0, 1)
            => when |own, plan| plan.fuses && own.weighting == Weighting::Manual;
        /// The stability cost's weight, when `weighting` is `manual`.
        stability_weight "Stability weight": f64 = 0.0, linear(0, 1)
            => when |own, plan| plan.fuses && own.weighting == Weighting::Manual;
        /// The learned cost's weight, when `weighting` is `manual`.
        learned_weight "Learned weight": f64 = 1.0, linear(0, 1)
            => when |own, plan| plan.fuses && own.weighting == Weighting::Manual;
        /// Whether to pass each layer's cost map through the paper's 5×5 median.
        median "5×5 median": bool = false => when |_, plan| plan.fuses;
    }
}

impl WeightingOptions {
    fn manual_weights(&self) -> [f32; 3] {
        [self.edge_weight, self.stability_weight, self.learned_weight].map(|weight| weight as f32)
    }

    /// Each layer's added cost: a linear term from `detail` and a quadratic one from `focus`,
    /// shifted so that the least is 0.
    fn tilts(&self, layers: usize) -> Vec<f32> {
        let (lean, focus) = (2.0 * self.detail as f32 - 1.0, self.focus as f32);
        let slope = (DETAIL_TILT + focus) * lean;
        let places = (0..layers).map(|layer| layer as f32 / (layers.max(2) - 1) as f32 - 0.5);
        let tilts: Vec<f32> = places.map(|place| slope * place + focus * place * place).collect();
        let least = tilts.iter().copied().fold(f32::MAX, f32::min);
        tilts.iter().map(|tilt| tilt - least).collect()
    }

    /// Whether a cost has any weight.
    pub fn weighs(&self, cost: Cost) -> bool {
        match self.weighting {
            Weighting::Manual => self.manual_weights()[cost as usize] > 0.0,
            Weighting::Entropy | Weighting::Crossed => cost != Cost::Learned,
        }
    }
}

/// What each atom would pay, for each of its pixels, to take each layer.
#[derive(Debug)]
pub struct DataTerm {
    /// For each layer, ω of each cost, in the order of [`Cost::ALL`].
    pub weights: Vec<[f32; 3]>,
    /// For each layer, what `detail` and `focus` add. All are 0 when those are 0.5 and 0.
    pub tilts: Vec<f32>,
    /// Σ ω Ψ + tilt, through the median if that is on. In a video, disagreeing with the previous frame
    /// costs too.
    pub combined: CostTable,
}

/// `terms` holds, in the order of [`Cost::ALL`], each cost that the options use.
pub fn data_term(
    volume: &Volume,
    terms: &[Option<Arc<Term>>],
    costs: CostOptions,
    options: WeightingOptions,
    progress: Progress,
) -> Result<DataTerm> {
    let layers = volume.layers.len();
    let weights = match (options.weighting, terms) {
        (Weighting::Entropy | Weighting::Crossed, [Some(edge), Some(stability), _]) => {
            let [edge, stability] = [edge, stability]
                .map(|term| Histogram::of_layers(&term.penalty, volume, costs.literal));
            let crossed = costs.literal || options.weighting == Weighting::Crossed;
            let pairs = edge
                .iter()
                .zip(&stability)
                .map(|(edge, stability)| shares([edge.entropy(), stability.entropy()]));
            pairs.map(|[e, s]| if crossed { [s, e, 0.0] } else { [e, s, 0.0] }).collect()
        }
        _ => vec![options.manual_weights(); layers],
    };

    let (tilts, previous) = (options.tilts(layers), previous_cost(volume));
    let combined = CostTable::from_fn(volume, |atom, layer| {
        let weighted = terms
            .iter()
            .zip(weights[layer])
            .filter_map(|(term, weight)| Some(weight * term.as_ref()?.penalty.row(atom)[layer]));
        let disagreement = previous.as_ref().map_or(0.0, |cost| cost.row(atom)[layer]);
        tilts[layer] + weighted.sum::<f32>() + disagreement
    });
    Ok(DataTerm {
        weights,
        tilts,
        combined: if options.median {
            median_filtered(&combined, volume, progress)?
        } else {
            combined
        },
    })
}
