//! What a search optimises.

use crate::declare::choices;
use crate::error::Result;
use crate::metrics::{Metric, Truth};
use crate::raster::LabelMap;

choices! {
    /// What a search optimises, as a mean over the pictures.
    Objective {
        /// The paper's fitness: 1 minus Zickler's error.
        Fitness = "fitness",
        /// Segmentation covering.
        Cov = "cov",
        /// The probabilistic Rand index.
        Pri = "pri",
        /// The variation of information, the only one of which less is better.
        Voi = "voi",
        /// For counting: the F1 of objects matched at an IoU above one half.
        F1 = "f1",
    }
}

impl Objective {
    /// One segmentation's score.
    pub fn score(self, truth: &Truth, labels: &LabelMap) -> Result<f64> {
        match self {
            Self::Fitness => truth.score(Metric::Zickler, labels).map(|error| 1.0 - error),
            Self::Cov => truth.score(Metric::Cov, labels),
            Self::Pri => truth.score(Metric::Pri, labels),
            Self::Voi => truth.score(Metric::Voi, labels),
            Self::F1 => truth.object_f1(labels),
        }
    }

    /// A score with its sign chosen so that more is better.
    pub fn merit(self, score: f64) -> f64 {
        if self == Self::Voi { -score } else { score }
    }
}
