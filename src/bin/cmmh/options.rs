//! The flags that choose a segmenter's options. All but three are made from the options' specs.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use cmmh::options::{Detector, OptionKind, OptionSpec};
use cmmh::{Model, Options, Preset};
use serde_json::Value;

use crate::Result;
use crate::console::say;
use crate::files::at;

#[derive(Args)]
#[group(skip)]
pub struct OptionFlags {
    /// The named settings to start from [default: default]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Preset>(Preset::NAMES))]
    preset: Option<Preset>,
    /// A parameter file to start from, as `cmmh tune` and the page write them
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    params: Option<PathBuf>,
    /// A weights file to use in place of the built-in one. model/README.md tells how to train one
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl OptionFlags {
    /// The preset or the parameter file, with the other flags' changes.
    pub fn options(&self, supplies_contours: bool) -> Result<Options> {
        let mut options = match &self.params {
            Some(file) => {
                let bytes = std::fs::read(file).map_err(at(file))?;
                Options::from_parameter_file(&bytes).map_err(at(file))?
            }
            None => Options::new(self.preset.unwrap_or(Preset::Default)),
        };
        for (name, value) in &self.changes.0 {
            options.set(name, value.clone())?;
        }
        if supplies_contours {
            options.set_contours(Detector::Supplied)?;
        }
        for (name, _) in self.changes.0.iter().filter(|(name, _)| !options.uses(name)) {
            say!("warning: --{} has no effect with these options", flag_name(name));
        }
        Ok(options)
    }

    /// The model in `--weights`, or else the built-in one if this build has it.
    pub fn model(&self) -> Result<Option<Arc<Model>>> {
        let Some(file) = &self.weights else { return Ok(Model::built_in()) };
        let model = Model::from_bytes(&std::fs::read(file).map_err(at(file))?).map_err(at(file))?;
        Ok(Some(model.into()))
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.params, &self.weights].into_iter().filter_map(Option::as_deref)
    }

    /// The ids of all these flags.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        Options::specs().map(|spec| spec.name).chain(["preset", "params", "weights"])
    }
}

/// Parses one of `names`, which the help lists.
pub fn one_of<T>(names: &[&'static str]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = cmmh::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// `minSize` is `min-size`.
pub fn flag_name(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| c.is_ascii_uppercase().then_some('-').into_iter().chain([c]));
    words.collect::<String>().to_ascii_lowercase()
}

struct Changes(Vec<(&'static str, Value)>);

fn flag(spec: &OptionSpec) -> Arg {
    let flag = Arg::new(spec.name).long(flag_name(spec.name)).help(spec.doc);
    match spec.kind {
        OptionKind::Number { min, max, .. } => flag
            .value_name("N")
            .help(format!("{} [{min} to {max}]", spec.doc))
            .allow_negative_numbers(true),
        OptionKind::Choice { values } => flag.value_name("NAME").value_parser(values.to_vec()),
        OptionKind::Flag => flag.value_name("BOOL").value_parser(["true", "false"]),
    }
    .help_heading("Changes to the preset or parameter file")
}

/// What is no number or truth value stays text, for the option to accept or refuse.
fn value(text: &str) -> Value {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    serde_json::from_str(text).ok().or(number).unwrap_or_else(|| text.into())
}

impl Args for Changes {
    fn augment_args(command: Command) -> Command {
        command.args(Options::specs().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Changes {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let given = |name| Some((name, value(matches.get_one::<String>(name)?)));
        Ok(Self(Options::specs().filter_map(|spec| given(spec.name)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|changes| *self = changes)
    }
}
