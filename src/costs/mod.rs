//! What each segment costs, and the data term that the costs add up to (§2.2).

mod data_term;
mod edge;
mod entropy;
mod features;
mod learned;
mod median;
mod previous;
mod segment_features;
mod stability;
mod table;

pub use data_term::{DataTerm, Weighting, WeightingOptions, data_term};
pub use edge::{Agreement, agreement, edge_cost};
pub use entropy::Histogram;
pub use features::{Features, features};
pub use learned::learned_cost;
pub use stability::stability_cost;
pub use table::CostTable;

use crate::declare::{choices, options};
use crate::hypotheses::Volume;

choices! {
    /// A reason to prefer one segment to another.
    Cost {
        /// Its border should follow the contours (eq. 2).
        Edge = "edge",
        /// Its mean colour should change smoothly from one hypothesis to the next (eq. 3).
        Stability = "stability",
        /// It should look like the segments that people draw.
        Learned = "learned",
    }
}

options! {
    CostOptions for Costs {
        /// Runs the equations exactly as the paper prints them, which picks the worst segments.
        /// For teaching.
        literal "Take the equations literally": bool = false
            => when |_, plan| plan.fuses && plan.uses_paper_costs;
    }
}

/// One cost, for every atom in every layer.
#[derive(Debug)]
pub struct Term {
    /// The cost as its equation gives it.
    pub raw: CostTable,
    /// Ψ: the same from 0 to 1, where fusion prefers the lower.
    pub penalty: CostTable,
    /// For one of the paper's costs, the standard deviation of `raw` over every pixel of every layer.
    pub deviation: Option<f32>,
}

impl Term {
    /// Turns one of the paper's costs into its penalty.
    pub(crate) fn of_paper(raw: CostTable, volume: &Volume, options: CostOptions) -> Self {
        let deviation = raw.deviation(volume);
        let penalty = if options.literal {
            let (least, most) =
                raw.values().iter().fold((f32::MAX, f32::MIN), |(l, m), &v| (l.min(v), m.max(v)));
            raw.map(|cost| if most > least { (most - cost) / (most - least) } else { 0.0 })
        } else {
            // As in the authors' program, where the penalty grows with the cost.
            let scale = (2.0 * deviation).max(1e-6);
            raw.map(|cost| 1.0 - libm::expf(-cost * cost / scale))
        };
        Self { raw, penalty, deviation: Some(deviation) }
    }
}
