//! A search on pictures, a generation at a time.

use std::sync::Arc;

use serde::Serialize;

use super::search::Search;
use super::space::{Space, Vector};
use super::{Example, Scoreboard, TuningSettings};
use crate::error::{Result, bail};
use crate::model::Model;
use crate::pipeline::Options;
use crate::progress::Progress;

/// Where a search stands after one generation: one step of the paper's Figure 3.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Generation {
    /// 0 is the first, random population.
    pub index: u32,
    /// The best options so far. The training pictures alone choose them.
    pub best: Options,
    /// Their score on the training pictures.
    pub training: f64,
    /// Their score on the held-back pictures, if there are any.
    pub held_back: Option<f64>,
    /// The training score of every survivor, best first.
    pub population: Vec<f64>,
    /// The training score of the options from which the search set out.
    pub baseline_training: f64,
    /// Those options' score on the held-back pictures.
    pub baseline_held_back: Option<f64>,
    /// How many distinct settings have been scored so far.
    pub evaluations: usize,
}

/// A search for the options that suit a set of labelled pictures.
///
/// ```
/// use cmmh::tuning::{Example, Scene, Tuner, TuningSettings};
/// use cmmh::{Options, Preset, Progress};
///
/// let start = Options::new(Preset::Felzenszwalb);
/// let (picture, labels) = Scene::Cells.generate(1)?;
/// let training = vec![Example::new(picture, &[labels], &start)?];
/// let settings = TuningSettings { generations: 3, ..TuningSettings::default() };
/// let mut tuner = Tuner::new(training, vec![], start, settings)?;
/// while !tuner.is_finished() {
///     let generation = tuner.advance(Progress::default(), &|_| true)?;
///     assert!(generation.training >= generation.baseline_training);
/// }
/// # Ok::<(), cmmh::Error>(())
/// ```
pub struct Tuner {
    search: Search,
    training: Scoreboard,
    held_back: Scoreboard,
    history: Vec<Generation>,
    /// Whether the search is a generation ahead of `history`, waiting for held-back scores.
    is_ahead: bool,
}

impl Tuner {
    /// Sets up a search from the `baseline` options. Nothing is segmented yet.
    pub fn new(
        training: Vec<Example>,
        held_back: Vec<Example>,
        baseline: Options,
        settings: TuningSettings,
    ) -> Result<Self> {
        let space = settings.space(baseline)?;
        if training.is_empty() {
            bail!(BadInput, "tuning needs at least one labelled picture to train on");
        }
        Ok(Self {
            training: Scoreboard::new(training, settings.objective),
            held_back: Scoreboard::new(held_back, settings.objective),
            search: Search::new(space, settings),
            history: Vec::new(),
            is_ahead: false,
        })
    }

    /// Gives every example this model. Scores that have been found already are not found again.
    pub fn set_model(&mut self, model: &Arc<Model>) {
        let examples = self.training.examples.iter_mut().chain(&mut self.held_back.examples);
        examples.for_each(|example| example.set_model(model.clone()));
    }

    /// Which of `count` pictures to hold back: about that `share`, evenly spaced. It is at least
    /// one unless the share is 0, and never all.
    pub fn holds_back(count: usize, share: f64) -> Result<Vec<bool>> {
        if !(0.0..1.0).contains(&share) {
            bail!(BadOption, "the share to hold back must be from 0 to under 1, not {share}");
        }
        let wanted = ((count as f64 * share).round() as usize).max(usize::from(share > 0.0));
        let held = wanted.min(count.saturating_sub(1));
        Ok((0..count).map(|i| (i + 1) * held / count > i * held / count).collect())
    }

    /// The names of the options that vary.
    pub fn varied(&self) -> impl Iterator<Item = &'static str> {
        self.search.space.names()
    }

    /// The generations so far. The last holds the best options.
    pub fn history(&self) -> &[Generation] {
        &self.history
    }

    /// Changes how many generations follow the first. A finished search can then go on, just as
    /// if it had been given that many at the start.
    pub fn set_generations(&mut self, generations: u32) -> Result<()> {
        let settings = TuningSettings { generations, ..self.search.settings.clone() };
        settings.check_ranges()?;
        self.search.settings = settings;
        Ok(())
    }

    /// Whether the last generation has run, or the target has been reached.
    pub fn is_finished(&self) -> bool {
        let TuningSettings { objective, generations, target, .. } = self.search.settings;
        self.history.last().is_some_and(|last| {
            last.index >= generations
                || target.is_some_and(|t| objective.merit(last.training) >= objective.merit(t))
        })
    }

    /// Runs one generation. [`Scoreboard::means`] explains `proceed`.
    ///
    /// A call that is cancelled loses nothing: the next one carries on, to the same result.
    pub fn advance(
        &mut self,
        progress: Progress,
        proceed: &(dyn Fn(f64) -> bool + Sync),
    ) -> Result<&Generation> {
        if !self.is_ahead {
            self.search.advance(|space, vectors| {
                self.training.means(&options(space, vectors)?, progress, proceed)
            })?;
            self.is_ahead = true;
        }
        let Search { space, population, scored, .. } = &self.search;
        let (best, baseline) = (&population[0], &scored[0]);
        let both = options(space, &[best.vector.clone(), baseline.vector.clone()])?;
        let held_back = self.held_back.means(&both, progress, &|_| proceed(1.0))?;
        let if_any = |score| (!self.held_back.examples().is_empty()).then_some(score);

        self.is_ahead = false;
        Ok(self.history.push_mut(Generation {
            index: self.history.len() as u32,
            best: both[0].clone(),
            training: best.score,
            held_back: if_any(held_back[0]),
            population: population.iter().map(|individual| individual.score).collect(),
            baseline_training: baseline.score,
            baseline_held_back: if_any(held_back[1]),
            evaluations: scored.len(),
        }))
    }
}

fn options(space: &Space, vectors: &[Vector]) -> Result<Vec<Options>> {
    vectors.iter().map(|vector| space.options(vector)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorCode;
    use crate::pipeline::Preset;
    use crate::tuning::{Objective, Scene};

    fn tuner(preset: Preset, scene: Scene, settings: TuningSettings) -> Tuner {
        let mut options = Options::new(preset);
        options.set("workingPixels", 12_000).unwrap();
        let example = |seed| {
            let (picture, labels) = scene.generate(seed).unwrap();
            Example::new(picture, &[labels], &options).unwrap()
        };
        Tuner::new(vec![example(1), example(2)], vec![example(3)], options, settings).unwrap()
    }

    fn generations(generations: u32) -> TuningSettings {
        TuningSettings { generations, ..TuningSettings::default() }
    }

    fn finish(mut tuner: Tuner) -> Vec<Generation> {
        while !tuner.is_finished() {
            tuner.advance(Progress::default(), &|_| true).unwrap();
        }
        tuner.history
    }

    #[test]
    fn tuning_beats_the_baseline_on_a_picture_that_it_never_saw() {
        for &scene in Scene::ALL {
            let history = finish(tuner(Preset::Felzenszwalb, scene, generations(8)));
            assert_eq!(history.len(), 9);
            assert!(history.is_sorted_by_key(|generation| generation.training));
            assert!(history[8].held_back > history[8].baseline_held_back, "{scene}");
        }
    }

    #[test]
    fn the_scores_are_those_of_segmenting_with_the_best_options() {
        for &objective in Objective::ALL {
            let settings = TuningSettings { objective, population: 2, ..generations(1) };
            let tuner = tuner(Preset::Untrained, Scene::Cells, settings);
            let example = tuner.held_back.examples()[0].clone();
            let last = finish(tuner).remove(1);
            let labels = example.segment(&last.best, Progress::default()).unwrap();
            assert_eq!(last.held_back, objective.score(example.truth(), &labels).ok());
        }
    }

    #[test]
    #[cfg(feature = "weights")]
    fn a_search_from_a_trained_preset_keeps_it_and_loses_nothing() {
        for preset in [Preset::Default, Preset::Paper] {
            let settings = TuningSettings { population: 3, ..generations(1) };
            let history = finish(tuner(preset, Scene::Cells, settings));
            assert_eq!(history[1].best.preset(), preset);
            assert!(history[1].training >= history[1].baseline_training);
        }
    }

    #[test]
    fn the_seed_decides_the_search_and_the_threads_do_not() {
        let search = |threads, seed| {
            let settings = TuningSettings { seed, ..generations(2) };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| finish(tuner(Preset::Felzenszwalb, Scene::Fields, settings)))
        };
        assert_eq!(search(1, 7), search(5, 7));
        assert_ne!(search(1, 7), search(1, 8));
    }

    #[test]
    fn a_search_that_is_stopped_after_every_picture_ends_the_same() {
        let new = || tuner(Preset::Felzenszwalb, Scene::Cells, generations(2));
        let (mut halting, mut halts) = (new(), 0);
        while !halting.is_finished() {
            if let Err(error) = halting.advance(Progress::default(), &|_| false) {
                assert_eq!(error.code(), ErrorCode::Cancelled);
                halts += 1;
            }
        }
        assert!(halts > 3);
        assert_eq!(halting.history, finish(new()));
    }

    #[test]
    fn reaching_the_target_ends_the_search() {
        for (objective, target) in [(Objective::Fitness, 0.01), (Objective::Voi, 9.0)] {
            let settings = TuningSettings { objective, target: Some(target), ..generations(30) };
            assert_eq!(finish(tuner(Preset::Felzenszwalb, Scene::Cells, settings)).len(), 1);
        }
    }

    #[test]
    fn some_pictures_are_held_back_but_never_all() {
        let held = |count, share| -> String {
            let flags = Tuner::holds_back(count, share).unwrap();
            flags.into_iter().map(|held| if held { 'h' } else { '.' }).collect()
        };
        let found = [held(8, 0.25), held(2, 0.1), held(1, 0.25), held(3, 0.99), held(3, 0.0)];
        assert_eq!(found, ["...h...h", ".h", ".", ".hh", "..."]);
    }

    #[test]
    fn plain_felzenszwalb_varies_what_the_paper_does() {
        let tuner = tuner(Preset::Felzenszwalb, Scene::Cells, generations(0));
        assert_eq!(tuner.varied().collect::<Vec<_>>(), ["sigma", "k", "minSize"]);
    }

    #[test]
    fn a_bad_setting_is_named() {
        let settings = TuningSettings { population: 1, ..TuningSettings::default() };
        let error = settings.check(&Options::default()).unwrap_err();
        assert!(error.to_string().contains("`population`"), "{error}");
    }
}
