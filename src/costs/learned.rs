//! The learned cost: how far a segment is expected to be from the one that a person would draw
//! around an atom.

use rayon::prelude::*;

use super::{CostTable, Term, features};
use crate::error::Result;
use crate::hypotheses::Volume;
use crate::model::Model;

/// The model gives log-odds, and the penalty is their logistic.
pub fn learned_cost(volume: &Volume, model: &Model) -> Result<Term> {
    let features = features(volume)?;
    let logits: Vec<f32> =
        features.rows.par_iter().with_min_len(64).map(|row| model.cost.predict(row)).collect();
    let penalties: Vec<f32> =
        logits.iter().map(|&logit| 1.0 / (1.0 + libm::expf(-logit))).collect();
    let table = |of_row: &[f32]| {
        CostTable::new(
            volume.layers.len(),
            features.row_of.iter().map(|&row| of_row[row as usize]).collect(),
        )
    };
    Ok(Term { raw: table(&logits), penalty: table(&penalties), deviation: None })
}
