//! Measures quality on BSDS300. `docs/quality.md` gives the commands and their results.

mod dump;
mod figure;
mod report;
mod split;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use cmmh::Options;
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
    /// Fails if a preset is worse than it has been.
    Check,
    /// Scores `default` against its own hypotheses, plain merging, and itself less each part.
    Ablation,
    /// Scores `default` on the pictures as they are, and enlarged six times.
    Enlarged,
    /// Redraws the paper's Figure 3 as SVG.
    Figure { out: PathBuf },
    /// Writes contour maps, for `model/boundary_f.py`.
    Contours {
        out: PathBuf,
        #[arg(default_value = "")]
        options: String,
    },
    /// Prints the names of the learned cost's features, for `model/export.py`.
    Features,
    /// Writes segments and their features, for `model/fit_cost.py`.
    Segments {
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
    let Arguments { bsds, on, command } = Arguments::parse();
    let mut split = Split::open(&bsds, on)?;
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
        Command::Features => {
            cmmh::stages::Features::names().for_each(|name| println!("{name}"));
            Ok(())
        }
        Command::Check => report::check(&mut split),
        Command::Ablation => report::ablation(&bsds, &mut split),
        Command::Enlarged => report::enlarged(&mut split),
        Command::Figure { out } => figure::draw(&mut split, &out),
        Command::Contours { out, options: text } => {
            dump::contours(&mut split, &options(&text)?, &out)
        }
        Command::Segments { out, options: text } => {
            dump::segments(&mut split, &options(&text)?, &out)
        }
    }
}
