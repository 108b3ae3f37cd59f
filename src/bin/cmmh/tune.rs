//! `cmmh tune`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use cmmh::truth::LabelFolder;
use cmmh::tuning::{Example, Generation, Objective, Tuner, TuningSettings};
use cmmh::{Options, Picture, Progress, Truth};

use crate::Result;
use crate::batch::{self, Input};
use crate::console::say;
use crate::files::{TruthFlags, Writer, folder_of, prepare_folder};
use crate::inputs::Inputs;
use crate::meter::Meter;
use crate::options::{OptionFlags, flag_name, one_of};

#[derive(Args)]
pub struct Arguments {
    /// The pictures: files, folders, or patterns such as photos/*.jpg
    #[arg(required = true, value_name = "IMAGE")]
    pictures: Vec<PathBuf>,
    #[command(flatten)]
    truth: TruthFlags,
    /// The parameter file to write. It always holds the best so far, so Ctrl-C loses nothing
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The share of the pictures that is not trained on, but scored to show overfitting
    #[arg(long, value_name = "SHARE", default_value_t = 0.25)]
    hold_back: f64,
    /// Hold these pictures back, in place of a share
    #[arg(long, value_name = "IMAGE", num_args = 1.., conflicts_with = "hold_back")]
    test: Vec<PathBuf>,
    /// Print each generation as a line of JSON, in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: OptionFlags,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Args)]
#[command(next_help_heading = "The search")]
struct SearchFlags {
    /// What to optimise. The paper's fitness is 1 minus Zickler's error
    #[arg(long, value_name = "NAME", default_value_t = TuningSettings::default().objective)]
    #[arg(value_parser = one_of::<Objective>(Objective::NAMES))]
    objective: Objective,
    /// The options to tune, separated by commas [default: those that set the scale]
    #[arg(long, value_name = "OPTION", value_delimiter = ',')]
    vary: Vec<String>,
    /// How many individuals survive each generation
    #[arg(long, value_name = "N", default_value_t = TuningSettings::default().population)]
    population: u32,
    /// Children in each generation, as a share of the population
    #[arg(long, value_name = "SHARE", default_value_t = TuningSettings::default().crossover)]
    crossover: f64,
    /// Mutants in each generation, as a share of the population
    #[arg(long, value_name = "SHARE", default_value_t = TuningSettings::default().mutation)]
    mutation: f64,
    /// How many generations follow the first, random one
    #[arg(long, value_name = "N", default_value_t = TuningSettings::default().generations)]
    generations: u32,
    /// Stop once the training score is this good
    #[arg(long, value_name = "SCORE")]
    target: Option<f64>,
    /// The same seed gives the same search, on any number of threads
    #[arg(long, value_name = "N", default_value_t = TuningSettings::default().seed)]
    seed: u32,
}

impl SearchFlags {
    fn settings(&self) -> TuningSettings {
        let Self { objective, population, crossover, mutation, generations, target, seed, .. } =
            *self;
        // An option may be spelt as its flag is.
        let option = |name: &String| {
            let spec = Options::specs().find(|spec| flag_name(spec.name) == *name);
            spec.map_or(name.clone(), |spec| spec.name.into())
        };
        let vary = self.vary.iter().map(option).collect();
        TuningSettings {
            objective,
            vary,
            population,
            crossover,
            mutation,
            generations,
            target,
            seed,
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (options, settings) = (arguments.flags.options(false)?, arguments.search.settings());
    settings.check(&options)?;
    let model = arguments.flags.model()?;
    // The held-back ones come first, so that a picture given in both places is not trained on.
    let test = Inputs::of(&arguments.test)?.pictures;
    let pictures = [&test[..], &Inputs::of(&arguments.pictures)?.pictures].concat();
    let labels = LabelFolder::open(&arguments.truth.folder, &pictures)?;
    let inputs = pictures.iter().map(PathBuf::as_path).chain(labels.all_files());
    let writer = Writer::sparing(inputs.chain(arguments.flags.files()));
    writer.check(&arguments.out)?;

    let [training, held_back] = read_examples(arguments, &pictures, &test, &labels, &options)?;
    prepare_folder(folder_of(&arguments.out))?;
    let (trained, held) = (training.len(), held_back.len());
    let objective = settings.objective;
    say!("Tuning for {objective} on {trained} pictures, with {held} held back.");
    let meter = Meter::new(settings.generations as usize + 1, "generations");
    let mut tuner = Tuner::new(training, held_back, options.clone(), settings)?;
    model.iter().for_each(|model| tuner.set_model(model));
    let table = Table { varied: tuner.varied().collect(), baseline: options };

    let show_share = |share: f64| {
        meter.note(format!("and {:.0}% of the next", 100.0 * share));
        true
    };
    while !tuner.is_finished() {
        let generation = tuner.advance(Progress::default(), &show_share)?;
        writer.write(&arguments.out, generation.best.to_parameter_file().as_bytes())?;
        let text = if arguments.json {
            serde_json::to_string(generation)?
        } else {
            table.lines(generation)
        };
        meter.aside(|| writeln!(io::stdout(), "{text}"))?;
        meter.count_one();
    }
    drop(meter);
    let out = arguments.out.display();
    match tuner.history().last().and_then(|last| last.held_back.zip(last.baseline_held_back)) {
        Some((best, baseline)) if objective.merit(best) < objective.merit(baseline) => say!(
            "Wrote {out}, but on the held-back pictures it is worse than the baseline: {best:.4} \
             against {baseline:.4}. Keep the baseline, or tune on more pictures."
        ),
        _ => say!("Wrote {out}. Use it with: cmmh segment --params {out}"),
    }
    Ok(())
}

/// The training and the held-back examples. Every faulty file is named before this fails.
fn read_examples(
    arguments: &Arguments,
    pictures: &[PathBuf],
    test: &[PathBuf],
    labels: &LabelFolder,
    options: &Options,
) -> Result<[Vec<Example>; 2]> {
    let outcome = batch::run(pictures, options, |Input { path, bytes, size, .. }| {
        let truth = Truth::ignoring(&labels.read(path, size)?, arguments.truth.ignore)?;
        Ok(Example::with_truth(Picture::decode(bytes)?, truth, options)?)
    });
    outcome.verdict().map_err(|failures| format!("{failures}, so nothing was tuned"))?;

    let held = if test.is_empty() {
        Tuner::holds_back(outcome.results.len(), arguments.hold_back)?
    } else {
        outcome.results.iter().map(|(path, _)| test.iter().any(|t| t == path)).collect()
    };
    let mut sets = [Vec::new(), Vec::new()];
    for ((_, example), held) in outcome.results.into_iter().zip(held) {
        sets[usize::from(held)].push(example);
    }
    Ok(sets)
}

struct Table {
    varied: Vec<&'static str>,
    baseline: Options,
}

impl Table {
    /// A generation's row, after the headings and the baseline's if it is the first.
    fn lines(&self, generation: &Generation) -> String {
        let Generation { index, best, training, held_back, .. } = generation;
        let row = self.row(&index.to_string(), *training, *held_back, best);
        if *index > 0 {
            return row;
        }
        let headings = self.line(["generation", "training", "held-back"], flag_name);
        let Generation { baseline_training, baseline_held_back, .. } = *generation;
        let baseline = self.row("baseline", baseline_training, baseline_held_back, &self.baseline);
        [headings, baseline, row].join("\n")
    }

    fn row(&self, name: &str, training: f64, held_back: Option<f64>, options: &Options) -> String {
        let held_back = held_back.map_or("-".into(), |score| format!("{score:.4}"));
        self.line([name, &format!("{training:.4}"), &held_back], |option| {
            let value = options.get(option).unwrap_or_default();
            value.as_f64().map_or(value.to_string().replace('"', ""), |number| number.to_string())
        })
    }

    fn line(&self, start: [&str; 3], cell: impl Fn(&str) -> String) -> String {
        let cells = start.map(String::from).into_iter().chain(self.varied.iter().map(|o| cell(o)));
        cells.map(|cell| format!("{cell:>11}")).collect::<Vec<_>>().join(" ")
    }
}
