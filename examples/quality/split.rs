//! Labelled pictures, such as a split of BSDS300, open for scoring under many options.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use cmmh::stages::Run;
use cmmh::truth::LabelFolder;
use cmmh::{LabelMap, Model, Options, Picture, Progress, Session, Truth};
use rayon::prelude::*;

use crate::Outcome;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// The 200 training pictures.
    Train,
    /// The 100 test pictures.
    Test,
    /// All 300.
    All,
}

pub struct Item {
    pub name: String,
    pub session: Session,
    pub truth: Truth,
    model: Arc<Model>,
}

fn session_of(picture: Picture, model: &Arc<Model>) -> Session {
    let mut session = Session::new(picture);
    session.set_model(model.clone());
    session
}

impl Item {
    /// What `default` gives for a changed copy of the picture.
    pub fn segment_changed(&self, changed: Picture) -> cmmh::Result<Arc<LabelMap>> {
        session_of(changed, &self.model).run(&Options::default(), Progress::default()).labels()
    }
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

fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

impl Split {
    pub fn open(bsds: &Path, part: Part, model: &Arc<Model>) -> Outcome<Self> {
        let [train, test] = ["train", "test"].map(|name| files_in(&bsds.join("images").join(name)));
        let paths = match part {
            Part::Train => train?,
            Part::Test => test?,
            Part::All => [train?, test?].concat(),
        };
        Self::of(paths, &bsds.join("labels"), model)
    }

    /// A folder in which each `NAME.png` has a `NAME.labels.png`.
    pub fn labelled(folder: &Path, model: &Arc<Model>) -> Outcome<Self> {
        let mut paths = files_in(folder)?;
        paths.retain(|path| path.with_extension("labels.png").exists());
        Self::of(paths, folder, model)
    }

    fn of(mut paths: Vec<PathBuf>, labels: &Path, model: &Arc<Model>) -> Outcome<Self> {
        paths.sort();
        let labels = LabelFolder::open(labels, &paths)?;
        let open = |path: &PathBuf| -> Outcome<Item> {
            let picture = Picture::decode(&std::fs::read(path)?)?;
            Ok(Item {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                truth: labels.truth(path, picture.size())?,
                session: session_of(picture, model),
                model: model.clone(),
            })
        };
        Ok(Self(paths.par_iter().map(open).collect::<Outcome<_>>()?))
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

    /// The mean object F1, and how many pictures are one segment.
    pub fn count(&mut self, options: &Options) -> Outcome<(f64, usize)> {
        let each = self.each(options, |mut run, truth| {
            let labels = run.labels()?;
            Ok((truth.object_f1(&labels)?, labels.count() == 1))
        })?;
        let f1 = cmmh::metrics::mean(each.iter().map(|picture| picture.0));
        Ok((f1, each.iter().filter(|picture| picture.1).count()))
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
