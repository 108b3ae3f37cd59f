//! The learned cost: how far a segment is expected to be from one that a person would draw.

use rayon::prelude::*;

use super::{CostTable, Term, segment_features};
use crate::error::Result;
use crate::hypotheses::Volume;
use crate::model::Model;

/// The model gives log-odds, and the penalty is their logistic.
pub fn learned_cost(volume: &Volume) -> Result<Term> {
    let (model, features) = (&Model::shared()?.cost, segment_features(volume));
    let logits: Vec<f32> =
        features.rows.par_iter().with_min_len(64).map(|row| model.predict(row)).collect();
    let table = |of_row: &[f32]| {
        let of_layer = |rows: &Vec<u32>| rows.iter().map(|&row| of_row[row as usize]).collect();
        CostTable::from_segments(
            volume,
            &Vec::from_iter(features.row_of_segment.iter().map(of_layer)),
        )
    };
    let penalties: Vec<f32> =
        logits.iter().map(|&logit| 1.0 / (1.0 + libm::expf(-logit))).collect();
    Ok(Term { raw: table(&logits), penalty: table(&penalties) })
}
