//! How a search runs.

use serde::Deserialize;

use super::Objective;
use super::space::Space;
use crate::error::{Result, bail};
use crate::pipeline::Options;

/// The settings of a search. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct TuningSettings {
    /// What to optimise.
    pub objective: Objective,
    /// The names of the options to tune. If it is empty, those of [`Options::usually_tuned`].
    pub vary: Vec<String>,
    /// How many individuals survive each generation, from 2 to 1,000.
    pub population: u32,
    /// Children in each generation, as a share of the population.
    pub crossover: f64,
    /// Mutants in each generation, as a share of the population.
    pub mutation: f64,
    /// How many generations follow the first, random one; at most 10,000.
    pub generations: u32,
    /// A training score that is good enough to stop at.
    pub target: Option<f64>,
    /// The same seed gives the same search, on any number of threads.
    pub seed: u32,
}

impl Default for TuningSettings {
    fn default() -> Self {
        Self {
            objective: Objective::Fitness,
            vary: Vec::new(),
            population: 8,
            crossover: 0.8,
            mutation: 0.8,
            generations: 30,
            target: None,
            seed: 1,
        }
    }
}

impl TuningSettings {
    /// Fails if a search from `baseline` could not run with these settings.
    pub fn check(&self, baseline: &Options) -> Result<()> {
        self.space(baseline.clone()).map(drop)
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        let highest_score = if self.objective == Objective::Voi { 64.0 } else { 1.0 };
        for (name, value, min, max) in [
            ("population", f64::from(self.population), 2.0, 1000.0),
            ("crossover", self.crossover, 0.0, 1.0),
            ("mutation", self.mutation, 0.0, 1.0),
            ("generations", f64::from(self.generations), 0.0, 10_000.0),
            ("target", self.target.unwrap_or(0.0), 0.0, highest_score),
        ] {
            if !(min..=max).contains(&value) {
                bail!(BadOption, "`{name}` must be from {min} to {max}, not {value}");
            }
        }
        Ok(())
    }

    pub(super) fn space(&self, baseline: Options) -> Result<Space> {
        self.check_ranges()?;
        let usual: Vec<_> = baseline.usually_tuned().into_iter().map(String::from).collect();
        Space::new(baseline, if self.vary.is_empty() { &usual } else { &self.vary })
    }
}

impl Options {
    /// The options that a search from these varies unless it is told otherwise: σ, k and min for
    /// plain Felzenszwalb, and those that set the scale of the result for the full pipeline.
    pub fn usually_tuned(&self) -> Vec<&'static str> {
        let is_plain = self.hypotheses() == 1;
        let of_kernel = [self.kernel().segmenter().finest.name, "minSize"];
        let others: &[_] = if is_plain { &["sigma"] } else { &["detail", "spread", "mergeBelow"] };
        others.iter().copied().chain(of_kernel).filter(|name| self.uses(name)).collect()
    }
}
