//! Scoring many settings on many pictures, with no work done twice.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{Example, Objective};
use crate::error::{Result, bail};
use crate::metrics::mean;
use crate::pipeline::Options;
use crate::progress::Progress;

/// A set of examples, and every score that has been found on them.
pub struct Scoreboard {
    pub(super) examples: Vec<Example>,
    objective: Objective,
    /// By the options' [`key`], and then by example.
    scores: BTreeMap<String, Vec<OnceLock<f64>>>,
}

impl Scoreboard {
    /// Nothing is scored yet.
    pub fn new(examples: Vec<Example>, objective: Objective) -> Self {
        Self { examples, objective, scores: BTreeMap::new() }
    }

    /// The examples.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Each candidate's mean score.
    ///
    /// A thread takes one picture through all the candidates in one session, in an order that
    /// lets them share its early stages. So there are never more sessions than threads.
    ///
    /// After each picture, `proceed` hears what share of the work has been done. If it returns
    /// false the call is cancelled, like one that `progress` cancels; the next call carries on.
    pub fn means(
        &mut self,
        candidates: &[Options],
        progress: Progress,
        proceed: &(dyn Fn(f64) -> bool + Sync),
    ) -> Result<Vec<f64>> {
        let keys: Vec<_> = candidates.iter().map(key).collect();
        let count = self.examples.len();
        for key in &keys {
            self.scores.entry(key.clone()).or_insert_with(|| vec![OnceLock::new(); count]);
        }
        let in_order: BTreeMap<_, _> = keys.iter().zip(candidates).collect();
        let rows: Vec<_> = in_order.into_iter().map(|(key, c)| (c, &self.scores[key])).collect();

        // With fewer pictures than threads, it pays to give up some of the sharing.
        let shares = rayon::current_num_threads().div_ceil(count.max(1));
        let share = rows.len().div_ceil(shares).max(1);
        let mut jobs: Vec<_> =
            (0..count).flat_map(|e| rows.chunks(share).map(move |rows| (e, rows))).collect();
        let total = jobs.len();
        jobs.retain(|&(e, rows)| rows.iter().any(|(_, scores)| scores[e].get().is_none()));
        let done = AtomicUsize::new(total - jobs.len());

        jobs.into_iter().par_bridge().try_for_each(|(e, rows)| {
            let example = &self.examples[e];
            let mut session = example.session();
            for (candidate, scores) in rows.iter().filter(|(_, scores)| scores[e].get().is_none()) {
                let labels = example.segment_in(&mut session, candidate, progress)?;
                let score = self.objective.score(example.truth(), &labels)?;
                scores[e].get_or_init(|| score);
            }
            if !proceed((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total as f64) {
                bail!(Cancelled, "cancelled");
            }
            Ok(())
        })?;

        let found = |score: &OnceLock<f64>| score.get().copied().unwrap_or(f64::NAN);
        Ok(keys.iter().map(|key| mean(self.scores[key].iter().map(found))).collect())
    }
}

/// The options' values, earliest stage first: sorted by it, those that share stages are together.
fn key(options: &Options) -> String {
    let values = Options::specs().filter_map(|spec| options.get(spec.name));
    values.map(|value| value.to_string() + ",").collect()
}
