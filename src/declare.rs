//! How options and named choices are declared: once, with their ranges, defaults and words.
//!
//! The command's flags, the package's types and the page's controls are all made from these.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Result, bail};
use crate::progress::Stage;

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum OptionKind {
    /// A number in a closed range.
    Number {
        /// The least value.
        min: f64,
        /// The greatest value.
        max: f64,
        /// Whether it must be whole.
        integer: bool,
        /// Whether a slider or a search should move through it by ratios. Then `min` is positive.
        log: bool,
    },
    /// One of a few names.
    Choice {
        /// The names.
        values: &'static [&'static str],
    },
    /// True or false.
    Flag,
}

/// One option, as TypeScript types, command-line flags and controls are made from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OptionSpec {
    /// Its name, in camel case.
    pub name: &'static str,
    /// What the page calls it.
    pub label: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The first stage that it affects.
    pub stage: Stage,
    /// The values that it takes.
    pub kind: OptionKind,
}

impl OptionSpec {
    /// Converts a value, or says what this option would have taken.
    pub(crate) fn parse<T: OptionValue>(&self, value: &Value) -> Result<T> {
        let in_range = match self.kind {
            OptionKind::Number { min, max, .. } => {
                value.as_f64().is_some_and(|v| (min..=max).contains(&v))
            }
            _ => true,
        };
        if let Some(parsed) = T::from_json(value).filter(|_| in_range) {
            return Ok(parsed);
        }
        let wanted = match self.kind {
            OptionKind::Number { min, max, integer: true, .. } => {
                format!("a whole number from {min} to {max}")
            }
            OptionKind::Number { min, max, .. } => format!("a number from {min} to {max}"),
            OptionKind::Choice { values } => format!("one of {}", values.join(", ")),
            OptionKind::Flag => "true or false".into(),
        };
        bail!(BadOption, "option `{}` must be {wanted}, not {value}", self.name)
    }
}

/// A type that an option can have.
pub(crate) trait OptionValue: Copy {
    /// The kind, but for a number's range.
    const KIND: OptionKind;
    fn from_json(value: &Value) -> Option<Self>;
    fn to_json(self) -> Value;
}

impl OptionValue for f64 {
    const KIND: OptionKind = OptionKind::Number { min: 0.0, max: 0.0, integer: false, log: false };
    fn from_json(value: &Value) -> Option<Self> {
        value.as_f64()
    }
    fn to_json(self) -> Value {
        self.into()
    }
}

impl OptionValue for u32 {
    const KIND: OptionKind = OptionKind::Number { min: 0.0, max: 0.0, integer: true, log: false };
    fn from_json(value: &Value) -> Option<Self> {
        value.as_f64().filter(|v| v.fract() == 0.0).map(|v| v as u32)
    }
    fn to_json(self) -> Value {
        self.into()
    }
}

impl OptionValue for bool {
    const KIND: OptionKind = OptionKind::Flag;
    fn from_json(value: &Value) -> Option<Self> {
        value.as_bool()
    }
    fn to_json(self) -> Value {
        self.into()
    }
}

impl OptionKind {
    pub(crate) const fn linear(self, min: f64, max: f64) -> Self {
        Self::Number { min, max, integer: self.is_integer(), log: false }
    }

    pub(crate) const fn log(self, min: f64, max: f64) -> Self {
        Self::Number { min, max, integer: self.is_integer(), log: true }
    }

    const fn is_integer(self) -> bool {
        matches!(self, Self::Number { integer: true, .. })
    }
}

/// What the options as a whole make the pipeline do. It tells one stage whether its options have
/// any effect, without that stage having to know the options of later ones.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// There is a contour map.
    pub has_contours: bool,
    /// The kernel can work on pixels as well as on cells.
    pub chooses_nodes: bool,
    /// The kernel reads the weights of the graph's edges.
    pub weighs_edges: bool,
    /// There are several hypotheses to choose from.
    pub fuses: bool,
    /// The edge cost or the stability cost has some weight.
    pub uses_paper_costs: bool,
    /// Weak borders are merged after fusion.
    pub merges_weak_borders: bool,
}

/// One stage's options, reached by name. Each method gives `None` for another stage's option.
pub(crate) trait OptionGroup {
    fn get(&self, name: &str) -> Option<Value>;
    fn set(&mut self, name: &str, value: &Value) -> Option<Result<()>>;
    fn uses(&self, name: &str, plan: Plan) -> Option<bool>;
}

/// Declares a stage's options. Each is written as
///
/// ```text
/// /// What it does.
/// min_size "Label on the page": u32 = 100, log(1, 10_000) => when |own, plan| plan.fuses;
/// ```
///
/// That gives the name `minSize`, the methods `Options::min_size` and `Options::set_min_size`, and
/// the constant `MIN_SIZE` of the group. The default is the value in the preset `default`. Only a
/// number has a range. Without `when`, the option always has an effect.
macro_rules! options {
    ($group:ident for $stage:ident {$(
        $(#[doc = $doc:literal])+
        $field:ident $label:literal: $type:ty = $default:expr
        $(, $scale:ident($min:literal, $max:literal))?
        $(=> when |$own:pat_param, $plan:pat_param| $is_used:expr)?;
    )+}) => { pastey::paste! {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {$($(#[doc = $doc])+ pub $field: $type,)+}

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $group {
            $(pub const [<$field:upper>]: $crate::declare::OptionSpec = $crate::declare::OptionSpec {
                name: stringify!([<$field:lower_camel>]),
                label: $label,
                doc: concat!($($doc),+).trim_ascii(),
                stage: $crate::progress::Stage::$stage,
                kind: <$type as $crate::declare::OptionValue>::KIND $(.$scale($min as f64, $max as f64))?,
            };)+

            pub const SPECS: &[$crate::declare::OptionSpec] = &[$(Self::[<$field:upper>]),+];
        }

        impl $crate::declare::OptionGroup for $group {
            fn get(&self, name: &str) -> Option<serde_json::Value> {
                $(if name == Self::[<$field:upper>].name {
                    return Some($crate::declare::OptionValue::to_json(self.$field));
                })+
                None
            }

            fn set(&mut self, name: &str, value: &serde_json::Value) -> Option<$crate::Result<()>> {
                $(if name == Self::[<$field:upper>].name {
                    return Some(Self::[<$field:upper>].parse(value).map(|parsed| self.$field = parsed));
                })+
                None
            }

            fn uses(&self, name: &str, _plan: $crate::declare::Plan) -> Option<bool> {
                $(if name == Self::[<$field:upper>].name {
                    return Some(true $(&& { let ($own, $plan) = (self, _plan); $is_used })?);
                })+
                None
            }
        }

        impl $crate::Options {$(
            $(#[doc = $doc])+
            pub fn $field(&self) -> $type {
                $crate::declare::Holds::<$group>::group(self).$field
            }

            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            $(#[doc = concat!("A value outside ", stringify!($min), " to ", stringify!($max), " is an error.")])?
            pub fn [<set_ $field>](&mut self, value: $type) -> $crate::Result<&mut Self> {
                self.set($group::[<$field:upper>].name, $crate::declare::OptionValue::to_json(value))?;
                Ok(self)
            }
        )+}
    }};
}
pub(crate) use options;

/// How the typed methods that [`options!`] adds to `Options` reach their group.
pub(crate) trait Holds<Group> {
    fn group(&self) -> &Group;
}

/// Declares an enum whose cases users choose by name: in Rust, in JSON and in TypeScript.
macro_rules! choices {
    ($(#[doc = $doc:literal])+ $enum:ident {$($(#[doc = $case_doc:literal])+ $case:ident = $name:literal,)+}) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        pub enum $enum {$($(#[doc = $case_doc])+ #[serde(rename = $name)] $case,)+}

        impl $enum {
            /// Every case.
            pub const ALL: &[Self] = &[$(Self::$case),+];
            /// Every case's name.
            pub const NAMES: &[&str] = &[$($name),+];

            /// The name by which users choose this case.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// What this case means, as its documentation says.
            pub fn doc(self) -> &'static str {
                [$(concat!($($case_doc),+)),+][self as usize].trim_ascii()
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                $crate::declare::position(stringify!($enum), Self::NAMES, name).map(|index| Self::ALL[index])
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::declare::OptionValue for $enum {
            const KIND: $crate::declare::OptionKind = $crate::declare::OptionKind::Choice { values: Self::NAMES };
            fn from_json(value: &serde_json::Value) -> Option<Self> {
                value.as_str()?.parse().ok()
            }
            fn to_json(self) -> serde_json::Value {
                self.name().into()
            }
        }
    };
}
pub(crate) use choices;

/// The place of `name` among the `names` of a kind of choice.
pub(crate) fn position(kind: &str, names: &[&str], name: &str) -> Result<usize> {
    match names.iter().position(|known| *known == name) {
        Some(index) => Ok(index),
        None => bail!(
            BadOption,
            "unknown {} `{name}`: choose from {}",
            kind.to_lowercase(),
            names.join(", ")
        ),
    }
}
