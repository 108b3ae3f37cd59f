//! Measures quality on BSDS300. `docs/quality.md` gives the commands and their results.

mod dump;
mod figure;
mod report;
mod split;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use cmmh::{Model, Options};
use serde_json::{Map, Value};
use split::{Part, Row, Split};

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Measures quality on BSDS300.
#[derive(Parser)]
struct Arguments {
    /// A folder with `images/{train,test}` and `labels`.
    bsds: PathBuf,
    /// The pictures to use.
    #[arg(long, global = true, value_enum, default_value = "test")]
    on: Part,
    /// A weights file to score in place of the built-in one.
    #[arg(long, global = true)]
    weights: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Scores every combination of options in each grid, such as "preset=paper lambda=0,0.01".
    Sweep {
        grids: Vec<String>,
        /// Also measures BDE.
        #[arg(long)]
        borders: bool,
        /// Also scores each hypothesis.
        #[arg(long)]
        hypotheses: bool,
    },
    /// Fails if a preset is worse than it has been, on BSDS300 or on the folder of nuclei.
    Check { nuclei: PathBuf },
    /// Scores `default` against its own hypotheses, plain merging, and itself less each part.
    Ablation,
    /// Scores `default` on the pictures as they are, and enlarged six times.
    Enlarged,
    /// Scores `default` on the pictures darkened, and washed out.
    Dimmed,
    /// Gives the object F1 of each combination of options on a folder in which each `NAME.png` has a
    /// `NAME.labels.png`.
    Count {
        folder: PathBuf,
        #[arg(default_value = "")]
        grid: String,
    },
    /// Redraws the paper's Figure 3 as SVG.
    Figure { out: PathBuf },
    /// Writes contour maps, for `model/boundary_f.py`.
    Contours {
        out: PathBuf,
        #[arg(default_value = "")]
        options: String,
    },
}

/// Every combination of the values in `name=value,value name=value`, and a label for each.
fn grid(text: &str) -> Outcome<Vec<(String, Options)>> {
    let mut combinations = vec![(String::new(), Map::new())];
    for word in text.split_whitespace() {
        let (name, values) = word.split_once('=').ok_or(format!("`{word}` is not name=value"))?;
        let with = |(label, map): &(String, Map<String, Value>), value: &str| {
            let mut map = map.clone();
            map.insert(name.into(), value.parse().unwrap_or_else(|_| value.into()));
            (format!("{label} {name}={value}"), map)
        };
        combinations = combinations
            .iter()
            .flat_map(|c| values.split(',').map(move |value| with(c, value)))
            .collect();
    }
    combinations.into_iter().map(|(label, map)| Ok((label, Options::from_json(&map)?))).collect()
}

/// The options in `name=value name=value`.
fn options(text: &str) -> Outcome<Options> {
    Ok(grid(text)?.swap_remove(0).1)
}

fn main() -> Outcome<()> {
    let Arguments { bsds, on, weights, command } = Arguments::parse();
    let model = match weights {
        Some(file) => Model::from_bytes(&std::fs::read(file)?)?.into(),
        None => Model::built_in().ok_or("this build has no weights")?,
    };
    let mut split = Split::open(&bsds, on, &model)?;
    match command {
        Command::Sweep { grids, borders, hypotheses } => {
            println!("{} | options", Row::HEADER);
            for text in grids {
                for (label, options) in grid(&text)? {
                    println!("{} |{label}", split.score(&options, borders)?);
                    if hypotheses {
                        for (layer, row) in
                            split.score_hypotheses(&options, borders)?.iter().enumerate()
                        {
                            println!("{row} |   hypothesis {layer}");
                        }
                    }
                }
            }
            Ok(())
        }
        Command::Check { nuclei } => {
            report::check(&mut split, &mut Split::labelled(&nuclei, &model)?)
        }
        Command::Dimmed => report::dimmed(&mut split).map(drop),
        Command::Count { folder, grid: text } => {
            let mut split = Split::labelled(&folder, &model)?;
            grid(&text)?.iter().try_for_each(|(label, options)| {
                let (f1, undivided) = split.count(options)?;
                println!("F1 {f1:.3}, and {undivided} pictures of one segment |{label}");
                Ok(())
            })
        }
        Command::Ablation => {
            report::ablation(&mut Split::open(&bsds, Part::Train, &model)?, &mut split)
        }
        Command::Enlarged => report::enlarged(&mut split),
        Command::Figure { out } => figure::draw(&mut split, &out),
        Command::Contours { out, options: text } => {
            dump::contours(&mut split, &options(&text)?, &out)
        }
    }
}
