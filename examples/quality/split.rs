//! A split of BSDS300, open for scoring under many options.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use cmmh::raster::Plane;
use cmmh::stages::Run;
use cmmh::truth::LabelFolder;
use cmmh::{LabelMap, Options, Picture, Progress, Session, Truth};
use rayon::prelude::*;

use crate::Outcome;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// The 200 training pictures.
    Train,
    /// The training pictures upside down, which the contour network never saw.
    Turned,
    /// The training pictures turned left and right, and mirrored upside down: 600 more.
    TurnedMore,
    /// The 100 test pictures.
    Test,
    /// All 300.
    All,
}

pub struct Item {
    pub name: String,
    pub session: Session,
    pub truth: Truth,
}

pub struct Split(pub Vec<Item>);

/// PRI, VOI, COV, BDE and BDE by the paper's protocol. The last two are NaN if not measured.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub pri: f64,
    pub voi: f64,
    pub cov: f64,
    pub bde: f64,
    pub bde_paper: f64,
    pub segments: f64,
}

impl Row {
    pub const HEADER: &str = "PRI | VOI | COV | BDE | BDE, paper protocol | segments";

    pub fn of(labels: &LabelMap, truth: &Truth, borders: bool) -> cmmh::Result<Self> {
        let cmmh::metrics::RegionScores { pri, voi, cov } = truth.region_scores(labels)?;
        let (bde, bde_paper) = if borders {
            (truth.bde(labels)?, truth.bde_paper_protocol(labels)?)
        } else {
            (f64::NAN, f64::NAN)
        };
        Ok(Self { pri, voi, cov, bde, bde_paper, segments: labels.count().into() })
    }

    pub fn mean(rows: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| cmmh::metrics::mean(rows.iter().map(of));
        Self {
            pri: mean(|row| row.pri),
            voi: mean(|row| row.voi),
            cov: mean(|row| row.cov),
            bde: mean(|row| row.bde),
            bde_paper: mean(|row| row.bde_paper),
            segments: mean(|row| row.segments),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pri, voi, cov, bde, bde_paper, segments } = self;
        write!(f, "{pri:.4} | {voi:.3} | {cov:.4} | {bde:.2} | {bde_paper:.2} | {segments:.0}")
    }
}

/// Mirrors across and down as asked, and then swaps rows with columns if asked.
fn turned<T: Copy>(plane: &Plane<T>, [across, down, swap]: [bool; 3]) -> (usize, usize, Vec<T>) {
    let (width, height) = plane.size();
    let at = |x: usize, y: usize| {
        plane.row(if down { height - 1 - y } else { y })[if across { width - 1 - x } else { x }]
    };
    let values = (0..plane.len())
        .map(|i| if swap { at(i / height, i % height) } else { at(i % width, i / width) });
    if swap { (height, width, values.collect()) } else { (width, height, values.collect()) }
}

impl Split {
    pub fn open(bsds: &Path, part: Part) -> Outcome<Self> {
        let (folders, turns): (&[&str], &[[bool; 3]]) = match part {
            Part::Train => (&["train"], &[[false; 3]]),
            Part::Turned => (&["train"], &[[true, true, false]]),
            Part::TurnedMore => {
                (&["train"], &[[true, false, true], [false, true, true], [false, true, false]])
            }
            Part::Test => (&["test"], &[[false; 3]]),
            Part::All => (&["train", "test"], &[[false; 3]]),
        };
        let mut paths: Vec<PathBuf> = vec![];
        for folder in folders {
            for entry in std::fs::read_dir(bsds.join("images").join(folder))? {
                paths.push(entry?.path());
            }
        }
        paths.sort();
        let labels = LabelFolder::open(bsds.join("labels"), &paths)?;
        let open = |(path, &turn): (&PathBuf, &[bool; 3])| -> Outcome<Item> {
            let picture = Picture::decode(&std::fs::read(path)?)?;
            let human = |map: LabelMap| {
                let (width, height, labels) = turned(&map, turn);
                LabelMap::new(width, height, labels)
            };
            let humans: Vec<_> = labels
                .truth(path, picture.size())?
                .humans()
                .map(human)
                .collect::<Result<_, _>>()?;
            let (width, height, pixels) = turned(&picture, turn);
            Ok(Item {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                session: Session::new(Picture::from_rgba(width, height, pixels.into_flattened())?),
                truth: Truth::new(&humans)?,
            })
        };
        let all: Vec<_> =
            paths.iter().flat_map(|path| turns.iter().map(move |turn| (path, turn))).collect();
        Ok(Self(all.into_par_iter().map(open).collect::<Outcome<_>>()?))
    }

    /// Does something with each picture under the given options.
    pub fn each<T: Send>(
        &mut self,
        options: &Options,
        work: impl Fn(Run, &Truth) -> cmmh::Result<T> + Sync,
    ) -> Outcome<Vec<T>> {
        let run =
            |item: &mut Item| work(item.session.run(options, Progress::default()), &item.truth);
        Ok(self.0.par_iter_mut().map(run).collect::<Result<_, _>>()?)
    }

    /// The mean scores of the result. `borders` adds BDE, which is the slow one.
    pub fn score(&mut self, options: &Options, borders: bool) -> Outcome<Row> {
        Ok(Row::mean(
            &self.each(options, |mut run, truth| Row::of(&*run.labels()?, truth, borders))?,
        ))
    }

    /// The mean scores of each hypothesis.
    pub fn score_hypotheses(&mut self, options: &Options, borders: bool) -> Outcome<Vec<Row>> {
        let pictures: Vec<Vec<Row>> = self.each(options, |mut run, truth| {
            (0..run.volume()?.layers.len())
                .map(|layer| Row::of(&run.hypothesis(layer)?, truth, borders))
                .collect()
        })?;
        Ok((0..pictures[0].len())
            .map(|layer| Row::mean(&Vec::from_iter(pictures.iter().map(|rows| rows[layer]))))
            .collect())
    }
}
