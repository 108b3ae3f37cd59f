//! How a stage declares its options: once, with their ranges, defaults and documentation.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Result, bail};
use crate::progress::Stage;

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
pub struct OptionSpec {
    /// Its name, in camel case.
    pub name: &'static str,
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

/// One stage's options, reached by name.
pub(crate) trait OptionGroup {
    fn get(&self, name: &str) -> Option<Value>;
    /// `None` if the option belongs to another stage.
    fn set(&mut self, name: &str, value: &Value) -> Option<Result<()>>;
}

/// Declares a stage's options. The defaults are those of the preset `default`.
macro_rules! options {
    ($group:ident for $stage:ident {$(
        $(#[doc = $doc:literal])+
        $field:ident as $name:literal: $type:ty = $default:expr $(, $scale:ident($min:expr, $max:expr))?;
    )+}) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {$($(#[doc = $doc])+ pub $field: $type,)+}

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $group {
            pub const SPECS: &[$crate::options::OptionSpec] = &[$($crate::options::OptionSpec {
                name: $name,
                doc: concat!($($doc),+).trim_ascii(),
                stage: $crate::progress::Stage::$stage,
                kind: <$type as $crate::options::OptionValue>::KIND $(.$scale($min as f64, $max as f64))?,
            },)+];
        }

        impl $crate::options::OptionGroup for $group {
            fn get(&self, name: &str) -> Option<serde_json::Value> {
                match name {
                    $($name => Some($crate::options::OptionValue::to_json(self.$field)),)+
                    _ => None,
                }
            }

            fn set(&mut self, name: &str, value: &serde_json::Value) -> Option<$crate::Result<()>> {
                let spec = Self::SPECS.iter().find(|spec| spec.name == name)?;
                match name {
                    $($name => Some(spec.parse(value).map(|parsed| self.$field = parsed)),)+
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use options;

/// Declares an enum whose cases users choose by name.
macro_rules! choices {
    ($(#[doc = $doc:literal])+ $enum:ident {$($(#[doc = $case_doc:literal])+ $case:ident = $name:literal,)+}) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum {$($(#[doc = $case_doc])+ $case,)+}

        impl $enum {
            /// Every case.
            pub const ALL: &[Self] = &[$(Self::$case),+];
            /// Every case's name.
            pub const NAMES: &[&str] = &[$($name),+];

            /// The name by which users choose this case.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match Self::NAMES.iter().position(|known| *known == name) {
                    Some(index) => Ok(Self::ALL[index]),
                    None => $crate::error::bail!(
                        BadOption,
                        "unknown {} `{name}`: choose from {}",
                        stringify!($enum).to_lowercase(),
                        Self::NAMES.join(", ")
                    ),
                }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl $crate::options::OptionValue for $enum {
            const KIND: $crate::options::OptionKind = $crate::options::OptionKind::Choice { values: Self::NAMES };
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
