//! The options that a search varies, and the paper's operators on their values.

use fastrand::Rng;
use serde_json::Value;

use crate::declare::{OptionKind, OptionSpec};
use crate::error::{Result, bail};
use crate::pipeline::Options;
use crate::progress::Stage;

/// The standard deviation of a mutation, as a share of the option's range.
const MUTATION: f64 = 0.1;

/// The range of an option that moves by ratios is from this many times less than its starting
/// value to this many times more. Its limits must suit every preset, and are far too wide for one.
const RATIO: f64 = 30.0;

/// One value for each axis. A choice is its index, and a flag is 0 or 1.
pub(super) type Vector = Vec<f64>;

/// The options that vary, around settings that otherwise stay as they are.
pub(super) struct Space {
    base: Options,
    axes: Vec<Axis>,
}

impl Space {
    pub fn new(base: Options, names: &[String]) -> Result<Self> {
        let mut axes: Vec<Axis> = Vec::new();
        for name in names {
            let Some(&spec) = Options::specs().find(|spec| spec.name == name) else {
                bail!(BadOption, "there is no option `{name}` to tune");
            };
            if spec.stage == Stage::Resize {
                bail!(BadOption, "`{name}` cannot be tuned: examples are kept at one working size");
            }
            if spec.stage == Stage::Contours {
                bail!(BadOption, "`{name}` cannot be tuned: tune once for each of its choices");
            }
            if !base.uses(name) {
                bail!(BadOption, "`{name}` cannot be tuned: it has no effect with these options");
            }
            if axes.iter().all(|axis| axis.spec.name != name) {
                axes.push(Axis::new(spec, &base.get(name).unwrap_or_default()));
            }
        }
        Ok(Self { base, axes })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.axes.iter().map(|axis| axis.spec.name)
    }

    /// The settings from which the search sets out.
    pub fn baseline(&self) -> Vector {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    pub fn options(&self, vector: &[f64]) -> Result<Options> {
        let mut options = self.base.clone();
        for (axis, &number) in self.axes.iter().zip(vector) {
            options.set(axis.spec.name, axis.value(number))?;
        }
        Ok(options)
    }

    pub fn random(&self, random: &mut Rng) -> Vector {
        self.axes.iter().map(|axis| axis.at(random.f64())).collect()
    }

    /// The first parent, with one element moved to the mean of both parents'.
    pub fn cross(&self, first: &[f64], second: &[f64], random: &mut Rng) -> Vector {
        self.changed(first, random, |axis, i, _| match axis.spec.kind {
            OptionKind::Number { .. } => {
                axis.at((axis.position(first[i]) + axis.position(second[i])) / 2.0)
            }
            _ => second[i],
        })
    }

    /// The parent, with a Gaussian step added to one element.
    pub fn mutate(&self, parent: &[f64], random: &mut Rng) -> Vector {
        self.changed(parent, random, |axis, i, random| match axis.spec.kind {
            OptionKind::Number { .. } => {
                axis.at(axis.position(parent[i]) + MUTATION * gaussian(random))
            }
            _ => axis.at(random.f64()),
        })
    }

    fn changed(
        &self,
        parent: &[f64],
        random: &mut Rng,
        element: impl Fn(&Axis, usize, &mut Rng) -> f64,
    ) -> Vector {
        let i = index(self.axes.len(), random);
        let mut child = parent.to_vec();
        child[i] = element(&self.axes[i], i, random);
        child
    }
}

/// One option's values, with its range laid out from position 0 to position 1.
struct Axis {
    spec: OptionSpec,
    start: f64,
    low: f64,
    high: f64,
}

impl Axis {
    fn new(spec: OptionSpec, start: &Value) -> Self {
        let number = start.as_f64().unwrap_or(0.0);
        let (start, low, high) = match spec.kind {
            OptionKind::Number { min, max, log: true, .. } => {
                (number, min.max(number / RATIO), max.min(number * RATIO))
            }
            OptionKind::Number { min, max, .. } => (number, min, max),
            OptionKind::Choice { values } => {
                let index = values.iter().position(|name| start == name).unwrap_or(0);
                (index as f64, 0.0, values.len() as f64)
            }
            OptionKind::Flag => (f64::from(start == true), 0.0, 2.0),
        };
        Self { spec, start, low, high }
    }

    /// The value at a position. Mutations may leave the range, but not the option's limits.
    ///
    /// Numbers are rounded to a grid, so that individuals often have a stage in common or turn out
    /// to have been scored already, and so that they read well.
    fn at(&self, position: f64) -> f64 {
        let Self { low, high, .. } = *self;
        let OptionKind::Number { min, max, integer, log } = self.spec.kind else {
            return (position * high).floor();
        };
        let (exact, least_step) = if log {
            let exact = low * libm::pow(high / low, position);
            (exact, exact / 100.0)
        } else {
            (low + (high - low) * position, (high - low) / 100.0)
        };
        round(exact, if integer { least_step.max(1.0) } else { least_step }).clamp(min, max)
    }

    fn position(&self, number: f64) -> f64 {
        let Self { low, high, .. } = *self;
        match self.spec.kind {
            OptionKind::Number { log: true, .. } => libm::log(number / low) / libm::log(high / low),
            _ => (number - low) / (high - low),
        }
    }

    fn value(&self, number: f64) -> Value {
        match self.spec.kind {
            // Adding 0 turns the −0 that rounding can give into 0.
            OptionKind::Number { .. } => (number + 0.0).into(),
            OptionKind::Choice { values } => values[number as usize].into(),
            OptionKind::Flag => (number > 0.0).into(),
        }
    }
}

/// Rounds to the smallest step of 1, 2 or 5 times a power of ten that is at least `least_step`.
fn round(value: f64, least_step: f64) -> f64 {
    let exponent = libm::log10(least_step).floor();
    // Whole powers of ten are exact, so 23 × 5 ÷ 100 is the float that "1.15" parses to.
    let power = libm::pow(10.0, exponent.abs());
    let scaled = |digits: f64| if exponent < 0.0 { digits / power } else { digits * power };
    let digit = [1.0, 2.0, 5.0].into_iter().find(|&d| scaled(d) >= least_step).unwrap_or(10.0);
    scaled((value / scaled(digit)).round() * digit)
}

/// An index below `count`. Drawn as a `usize`, it would differ between wasm and native builds.
pub(super) fn index(count: usize, random: &mut Rng) -> usize {
    random.u32(..count as u32) as usize
}

/// A standard normal number, by Box and Muller's transform.
pub(super) fn gaussian(random: &mut Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.f64())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * random.f64())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Preset;

    fn space(names: &[&str]) -> Result<Space> {
        let names: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
        Space::new(Options::new(Preset::Felzenszwalb), &names)
    }

    #[test]
    fn values_are_rounded_to_short_decimals() {
        assert_eq!(round(1.1647, 0.04), 1.15);
        assert_eq!(round(935.18, 9.35), 940.0);
        assert_eq!(round(103.6, 1.0), 104.0);
    }

    #[test]
    fn a_child_differs_from_its_first_parent_by_the_mean_of_one_element() {
        let space = space(&["sigma", "k"]).unwrap();
        let mut random = Rng::with_seed(1);
        let mut children: Vec<_> =
            (0..20).map(|_| space.cross(&[1.0, 100.0], &[2.0, 400.0], &mut random)).collect();
        children.sort_by(|a, b| a[0].total_cmp(&b[0]));
        children.dedup();
        // k moves by ratios, so its mean is the geometric one.
        assert_eq!(children, [[1.0, 200.0], [1.5, 100.0]]);
    }

    #[test]
    fn every_option_stays_valid_under_the_operators() {
        let base = Options::default();
        let tunable = Options::specs()
            .filter(|s| !matches!(s.stage, Stage::Resize | Stage::Contours) && base.uses(s.name));
        let names: Vec<_> = tunable.map(|spec| spec.name.to_owned()).collect();
        let space = Space::new(base.clone(), &names).unwrap();
        assert_eq!(space.options(&space.baseline()).unwrap(), base);
        let mut random = Rng::with_seed(2);
        for _ in 0..500 {
            let parent = space.cross(&space.random(&mut random), &space.baseline(), &mut random);
            let mutant = space.mutate(&parent, &mut random);
            assert!(parent.iter().zip(&mutant).filter(|(a, b)| a != b).count() <= 1);
            space.options(&mutant).unwrap();
        }
    }

    #[test]
    fn an_option_that_cannot_be_tuned_is_named() {
        for name in ["sigam", "workingPixels", "lambda"] {
            assert!(space(&[name]).err().unwrap().to_string().contains(name));
        }
    }
}
