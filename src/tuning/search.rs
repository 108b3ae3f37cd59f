//! The genetic algorithm of the paper's Figure 2. It knows nothing of pictures.

use fastrand::Rng;

use super::TuningSettings;
use super::space::{Space, Vector, index};
use crate::error::Result;

/// A vector, and its mean score on the training pictures.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Individual {
    pub vector: Vector,
    pub score: f64,
}

pub(super) struct Search {
    pub space: Space,
    pub settings: TuningSettings,
    /// Best first.
    pub population: Vec<Individual>,
    /// Every vector that has been scored, the baseline first.
    pub scored: Vec<Individual>,
    random: Rng,
}

impl Search {
    pub fn new(space: Space, settings: TuningSettings) -> Self {
        let random = Rng::with_seed(settings.seed.into());
        Self { space, settings, population: Vec::new(), scored: Vec::new(), random }
    }

    /// Breeds a generation, has `score` score what is new in it, and keeps the best.
    ///
    /// If `score` fails nothing changes, so a search that is stopped and taken up again goes the
    /// same way as one that never was.
    pub fn advance(
        &mut self,
        score: impl FnOnce(&Space, &[Vector]) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let mut random = self.random.clone();
        let mut new = Vec::new();
        for vector in self.offspring(&mut random) {
            // A vector that was scored before need not enter again: it is in the population, or is
            // worse than all that are.
            if !new.contains(&vector) && self.scored.iter().all(|old| old.vector != vector) {
                new.push(vector);
            }
        }
        let scores = score(&self.space, &new)?;

        self.random = random;
        for (vector, score) in new.into_iter().zip(scores) {
            let individual = Individual { vector, score };
            self.scored.push(individual.clone());
            let merit = |individual: &Individual| self.settings.objective.merit(individual.score);
            let rank = self.population.partition_point(|other| merit(other) >= merit(&individual));
            self.population.insert(rank, individual);
        }
        self.population.truncate(self.settings.population as usize);
        Ok(())
    }

    /// The baseline joins the first, random population, so that tuning never makes things worse.
    fn offspring(&self, random: &mut Rng) -> Vec<Vector> {
        let Self { space, settings, population, .. } = self;
        if population.is_empty() {
            let founders = (0..settings.population).map(|_| space.random(random));
            return std::iter::once(space.baseline()).chain(founders).collect();
        }
        let count = |frequency: f64| (frequency * f64::from(settings.population)).round() as usize;
        let parent = |i: usize| &population[i % population.len()].vector;
        let mut offspring = Vec::new();
        for _ in 0..count(settings.crossover) {
            let first = index(population.len(), random);
            let second = first + 1 + index((population.len() - 1).max(1), random);
            offspring.push(space.cross(parent(first), parent(second), random));
        }
        for _ in 0..count(settings.mutation) {
            offspring.push(space.mutate(parent(index(population.len(), random)), random));
        }
        offspring
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Error, ErrorCode};
    use crate::pipeline::{Options, Preset};
    use crate::tuning::Objective;

    fn search(settings: TuningSettings) -> Search {
        let names = ["sigma", "k", "minSize"].map(String::from);
        Search::new(Space::new(Options::new(Preset::Felzenszwalb), &names).unwrap(), settings)
    }

    /// A hill of height 0 at σ 1.5, k 900, min 200.
    fn hill(_: &Space, vectors: &[Vector]) -> Result<Vec<f64>> {
        let depth = |v: &Vector| (v[0] - 1.5).hypot((v[1] / 900.0).ln()).hypot((v[2] / 200.0).ln());
        Ok(vectors.iter().map(|vector| -depth(vector)).collect())
    }

    #[test]
    fn the_best_never_gets_worse_and_nears_the_top_of_a_hill() {
        for seed in 0..10 {
            let mut search = search(TuningSettings { seed, ..TuningSettings::default() });
            let mut best = f64::MIN;
            for _ in 0..=30 {
                search.advance(hill).unwrap();
                assert_eq!(search.population.len(), 8);
                assert!(search.population[0].score >= best);
                best = search.population[0].score;
            }
            assert!(best > -0.2, "seed {seed} reached {best}");
        }
    }

    #[test]
    fn a_generation_is_six_children_and_six_mutants() {
        let mut search = search(TuningSettings::default());
        search.advance(hill).unwrap();
        assert_eq!(search.scored[0].vector, [0.8, 300.0, 50.0]);
        assert_eq!(search.offspring(&mut Rng::with_seed(0)).len(), 12);
    }

    #[test]
    fn no_vector_is_scored_twice() {
        let mut search = search(TuningSettings::default());
        (0..60).for_each(|_| search.advance(hill).unwrap());
        for (i, individual) in search.scored.iter().enumerate() {
            assert!(!search.scored[..i].contains(individual));
        }
    }

    #[test]
    fn the_variation_of_information_is_minimised() {
        let settings = TuningSettings { objective: Objective::Voi, ..TuningSettings::default() };
        let mut search = search(settings);
        search.advance(|_, vectors| Ok(vectors.iter().map(|vector| vector[0]).collect())).unwrap();
        assert!(search.population.is_sorted_by_key(|individual| individual.score));
    }

    #[test]
    fn an_interrupted_search_goes_on_as_if_it_had_not_been() {
        let [mut steady, mut interrupted] = [(); 2].map(|()| search(TuningSettings::default()));
        for _ in 0..5 {
            steady.advance(hill).unwrap();
            interrupted.advance(|_, _| Err(Error::new(ErrorCode::Cancelled, ""))).unwrap_err();
            interrupted.advance(hill).unwrap();
        }
        assert_eq!(steady.scored, interrupted.scored);
    }
}
