//! The metrics' names, and a segmentation's scores on them.

use serde::Serialize;

/// A measure of agreement with human segmentations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The probabilistic Rand index, from 0 to 1. Higher is better.
    Pri,
    /// The variation of information, in bits. Lower is better.
    Voi,
    /// How well the segments cover the humans', from 0 to 1. Higher is better.
    Cov,
    /// The boundary displacement error, in pixels. Lower is better.
    Bde,
    /// BDE after shrinking portrait pictures, as in Table 1 of Bosch et al.
    BdePaper,
    /// Zickler's error, from 0 to 1. Lower is better.
    Zickler,
}

/// How well a segmentation agrees with the humans. The first four are means over them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Scores {
    /// The probabilistic Rand index, from 0 to 1. Higher is better.
    pub pri: f64,
    /// The variation of information, in bits. Lower is better.
    pub voi: f64,
    /// How well the segments cover the humans', from 0 to 1. Higher is better.
    pub cov: f64,
    /// The boundary displacement error, in pixels. Lower is better.
    pub bde: f64,
    /// Zickler's error against the closest human, from 0 to 1: the larger of `over` and `under`.
    pub zickler: f64,
    /// How many of the segmentation's edges lie where that human drew none.
    pub over: f64,
    /// How many of that human's edges it misses.
    pub under: f64,
    /// How well objects are counted, from 0 to 1: the F1 of those matched at an IoU above one half.
    pub f1: f64,
}

impl Scores {
    /// Each score's mean over pictures.
    pub fn mean(all: &[Self]) -> Self {
        let of = |score: fn(&Self) -> f64| mean(all.iter().map(score));
        Self {
            pri: of(|scores| scores.pri),
            voi: of(|scores| scores.voi),
            cov: of(|scores| scores.cov),
            bde: of(|scores| scores.bde),
            zickler: of(|scores| scores.zickler),
            over: of(|scores| scores.over),
            under: of(|scores| scores.under),
            f1: of(|scores| scores.f1),
        }
    }
}

/// The mean of some scores, or 0 if there are none. They are summed in order, so it is reproducible.
pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.fold(0.0, |sum, value| sum + value) / count
}
