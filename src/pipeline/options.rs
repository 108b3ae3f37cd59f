//! Every stage's options, as one flat set of names.

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::Preset;
use crate::contours::{ContourOptions, Detector};
use crate::costs::{Cost, CostOptions, WeightingOptions};
use crate::declare::{Holds, OptionGroup, OptionSpec, Plan};
use crate::error::{Result, bail};
use crate::fusion::FusionOptions;
use crate::hypotheses::{GraphOptions, HypothesisOptions, budget};
use crate::postprocess::{FitOptions, MergeOptions};
use crate::preprocess::{ColourOptions, WorkingOptions};
use crate::progress::Stage;

macro_rules! composed {
    ($($field:ident: $group:ty,)+) => {
        /// A preset and a value for every option. Each value is checked when it is set.
        ///
        /// Each option has a typed getter and setter, and can be reached by its name too.
        ///
        /// ```
        /// use cmmh::options::Kernel;
        /// use cmmh::{Options, Preset};
        ///
        /// let mut options = Options::new(Preset::Paper);
        /// options.set_kernel(Kernel::MeanShift)?.set_min_size(50)?;
        /// options.set("detail", 0.7)?;
        /// assert_eq!((options.min_size(), options.detail()), (50, 0.7));
        /// assert!(options.set_detail(7.0).is_err());
        /// # Ok::<(), cmmh::Error>(())
        /// ```
        ///
        /// In JSON it is one flat object, such as `{ "preset": "paper", "minSize": 50 }`.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Options {
            pub(super) preset: Preset,
            $(pub(super) $field: $group,)+
        }

        impl Default for Options {
            fn default() -> Self {
                Self { preset: Preset::Default, $($field: Default::default(),)+ }
            }
        }

        impl Options {
            /// Every option, in the order of the stages.
            pub fn specs() -> impl Iterator<Item = &'static OptionSpec> {
                [$(<$group>::SPECS),+].into_iter().flatten()
            }

            /// An option's value. `None` if there is no such option.
            pub fn get(&self, name: &str) -> Option<Value> {
                None$(.or_else(|| self.$field.get(name)))+
            }

            fn set_if_known(&mut self, name: &str, value: &Value) -> Option<Result<()>> {
                None$(.or_else(|| self.$field.set(name, value)))+
            }

            fn uses_if_known(&self, name: &str, plan: Plan) -> Option<bool> {
                None$(.or_else(|| self.$field.uses(name, plan)))+
            }

            /// The stages that have an option whose value differs in `other`.
            pub(super) fn changed_stages(&self, other: &Self) -> impl Iterator<Item = Stage> {
                let stages = [$((self.$field != other.$field).then_some(<$group>::SPECS[0].stage)),+];
                stages.into_iter().flatten()
            }
        }

        $(impl Holds<$group> for Options {
            fn group(&self) -> &$group {
                &self.$field
            }
        })+
    };
}

composed! {
    working: WorkingOptions,
    colours: ColourOptions,
    contours: ContourOptions,
    graph: GraphOptions,
    hypotheses: HypothesisOptions,
    costs: CostOptions,
    weighting: WeightingOptions,
    fusion: FusionOptions,
    merging: MergeOptions,
    fit: FitOptions,
}

impl Options {
    /// A preset's options.
    pub fn new(preset: Preset) -> Self {
        preset.options()
    }

    /// The preset that these options began as.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Changes one option. The error names an unknown option or a bad value.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        match self.set_if_known(name, &value.into()) {
            Some(outcome) => outcome,
            None => {
                let known: Vec<_> = Self::specs().map(|spec| spec.name).collect();
                bail!(
                    BadOption,
                    "unknown option `{name}`: the options are preset, {}",
                    known.join(", ")
                )
            }
        }
    }

    /// Reads `preset`, if it is there, and then any other options.
    pub fn from_json(object: &Map<String, Value>) -> Result<Self> {
        let mut options = match object.get("preset") {
            None => Self::default(),
            Some(Value::String(name)) => Self::new(name.parse()?),
            Some(other) => bail!(
                BadOption,
                "option `preset` must be one of {}, not {other}",
                Preset::NAMES.join(", ")
            ),
        };
        for (name, value) in object.iter().filter(|(name, _)| *name != "preset") {
            options.set(name, value.clone())?;
        }
        Ok(options)
    }

    /// Whether an option has any effect, given the others: `bandwidth` has none without mean shift.
    pub fn uses(&self, name: &str) -> bool {
        let kernel = self.kernel().segmenter();
        let weighs = |cost| self.weighting.weighs(cost);
        let plan = Plan {
            has_contours: self.contours() != Detector::None,
            chooses_nodes: kernel.takes_pixels,
            weighs_edges: kernel.weighs_edges,
            fuses: self.hypotheses() > 1,
            uses_paper_costs: weighs(Cost::Edge) || weighs(Cost::Stability),
            merges_weak_borders: self.merge_below() > 0.0,
        };
        self.uses_if_known(name, plan).unwrap_or(false)
    }

    /// The width and height at which a picture of this size is segmented.
    pub fn working_size(&self, picture: (usize, usize)) -> (usize, usize) {
        self.working.size_of(picture)
    }

    /// About the most memory, in bytes, that segmenting a picture of this size takes.
    pub fn memory_estimate(&self, (width, height): (usize, usize)) -> u64 {
        const BYTES_PER_PIXEL: u64 = 12;
        const BYTES_PER_WORKING_PIXEL: u64 = 100;
        /// How many atoms the other hypotheses may cut a segment of the least size into.
        const ATOMS_PER_SEGMENT: usize = 4;
        let (columns, rows) = self.working_size((width, height));
        let segments = columns * rows / self.hypotheses.min_size as usize;
        let (atoms, layers) =
            ((ATOMS_PER_SEGMENT * segments).min(columns * rows), self.hypotheses());
        let volume = budget::volume_bytes(atoms, layers as usize, segments);
        BYTES_PER_PIXEL * width as u64 * height as u64
            + BYTES_PER_WORKING_PIXEL * (columns * rows) as u64
            + volume.min(budget::MOST_VOLUME_BYTES)
    }

    /// The graph's options as the kernel needs them.
    pub(super) fn graph_for_kernel(&self) -> GraphOptions {
        GraphOptions { nodes: self.hypotheses.nodes(self.graph.nodes), ..self.graph }
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("preset", &self.preset)?;
        Self::specs().try_for_each(|spec| map.serialize_entry(spec.name, &self.get(spec.name)))?;
        map.end()
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Map::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_preset_is_within_the_ranges_and_survives_json() {
        for &preset in Preset::ALL {
            let text = serde_json::to_string(&Options::new(preset)).unwrap();
            assert_eq!(serde_json::from_str::<Options>(&text).unwrap(), Options::new(preset));
        }
    }

    #[test]
    fn a_bad_option_is_named_and_changes_nothing() {
        let mut options = Options::default();
        let bad = [
            ("detial", json!(1)),
            ("detail", json!(-0.1)),
            ("detail", json!(f64::NAN)),
            ("minSize", json!(1.5)),
            ("kernel", json!("fh")),
            ("median", json!(1)),
        ];
        for (name, value) in bad {
            assert!(
                options.set(name, value).unwrap_err().to_string().contains(&format!("`{name}`"))
            );
        }
        assert_eq!(options, Options::default());
    }
}
