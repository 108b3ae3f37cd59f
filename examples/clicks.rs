//! The click benchmark of Xu et al. (2016): how soon a simulated user takes an object.
//!
//! `docs/quality.md` gives the protocol and the results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use cmmh::editing::{ChoicesCache, Mode, Tool, Workspace};
use cmmh::raster::Plane;
use cmmh::{Model, Options, Picture, Progress, Session};
use rayon::prelude::*;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const MOST_CLICKS: usize = 20;
const GOAL: f64 = 0.9;
/// A click that lowers the IoU by more than this is a setback.
const SETBACK: f64 = 0.05;

/// Each set's most NoC@90, least IoU after three clicks and least IoU of a box: the measured figures
/// with a small margin.
const FLOORS: [(&str, [f64; 3]); 3] = [
    ("grabcut", [3.55, 0.865, 0.85]),
    ("ecssd", [5.05, 0.843, 0.805]),
    ("coco", [6.55, 0.823, 0.81]),
];
const MOST_SETBACKS: f64 = 0.02;

/// Measures how few clicks take an object.
#[derive(Parser)]
struct Arguments {
    /// Folders in which each `ID.jpg` has an `ID.mask.png`: 255 on the object, 0 off it, and 128
    /// where it is not scored.
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Stops clicking at the goal, which is quicker but counts fewer setbacks.
    #[arg(long)]
    brief: bool,
    /// Fails if a set named in `FLOORS` scores worse than it has.
    #[arg(long, conflicts_with = "brief")]
    check: bool,
    /// A weights file to score in place of the built-in one.
    #[arg(long)]
    weights: Option<PathBuf>,
}

/// The IoU after each click, and after a box alone.
struct Trial {
    clicks: Vec<f64>,
    boxed: f64,
}

/// Whether each pixel is on the object, if it is scored.
type Truth = Plane<Option<bool>>;

fn iou(found: &Plane<bool>, truth: &Truth) -> f64 {
    let count = |rule: fn(bool, bool) -> bool| {
        found.iter().zip(truth.iter()).filter(|&(&a, b)| b.is_some_and(|b| rule(a, b))).count()
    };
    count(|a, b| a & b) as f64 / count(|a, b| a | b).max(1) as f64
}

/// The squared distance of an area's deepest pixel from its border or the frame, and that pixel's
/// index. Pixels in `used` are passed over.
fn deepest(area: &[bool], width: usize, used: &[usize]) -> (usize, usize) {
    let mut gaps = vec![0; area.len()];
    for at in 0..area.len() {
        gaps[at] = usize::from(area[at]) * (1 + at.checked_sub(width).map_or(0, |up| gaps[up]));
    }
    for at in (0..area.len()).rev() {
        gaps[at] = gaps[at].min(1 + gaps.get(at + width).unwrap_or(&0));
    }
    let mut best = (0, 0);
    for (y, row) in gaps.chunks(width).enumerate() {
        for x in 0..width {
            let (mut least, mut reach) = (row[x].min(x + 1).min(width - x).pow(2), 1);
            while least > best.0 && reach * reach < least {
                least = least.min(reach * reach + row[x - reach].min(row[x + reach]).pow(2));
                reach += 1;
            }
            if least > best.0 && !used.contains(&(y * width + x)) {
                best = (least, y * width + x);
            }
        }
    }
    best
}

fn trial(photo: &Path, model: &Arc<Model>, brief: bool) -> Outcome<Trial> {
    let levels = Picture::decode(&std::fs::read(photo.with_extension("mask.png"))?)?;
    let truth: Truth = levels.map(|pixel| (pixel[0] != 128).then_some(pixel[0] > 128));
    let mut session = Session::new(Picture::decode(&std::fs::read(photo)?)?);
    session.set_model(model.clone());
    let (mut cache, mut work) = (ChoicesCache::default(), Workspace::default());
    let choices = cache.of(&mut session.run(&Options::default(), Progress::default()))?;
    let (picture, width) = (work.add_picture("", choices.size())?, truth.width());

    let bounds = cmmh::editing::Mask::from_plane(&truth.map(|&on| on == Some(true))).bounds();
    let corners = [[bounds.x, bounds.y], [bounds.x + bounds.width, bounds.y + bounds.height]];
    work.select(picture, choices, Tool::Box, &corners.map(|at| at.map(f64::from)), Mode::Replace)?;
    let boxed = iou(&work.annotations(picture)?.selection().to_plane(), &truth);

    work.clear(picture)?;
    let (mut found, mut used, mut clicks) = (truth.map(|_| false), Vec::new(), Vec::new());
    while clicks.len() < MOST_CLICKS {
        let [missed, extra] = [true, false].map(|on| {
            let wrong = truth.iter().zip(found.iter()).map(|(&t, &f)| t == Some(on) && f != on);
            deepest(&Vec::from_iter(wrong), width, &used)
        });
        let ((depth, at), mode) =
            if missed.0 > extra.0 { (missed, Mode::Add) } else { (extra, Mode::Subtract) };
        if depth > 0 {
            let point = [at % width, at / width].map(|place| place as f64 + 0.5);
            work.select(picture, choices, Tool::Object, &[point], mode)?;
            found = work.annotations(picture)?.selection().to_plane();
            used.push(at);
        }
        clicks.push(iou(&found, &truth));
        if brief && clicks.len() >= 3 && clicks.iter().any(|&iou| iou >= GOAL) {
            break;
        }
    }
    Ok(Trial { clicks, boxed })
}

fn main() -> Outcome<()> {
    let Arguments { folders, brief, check, weights } = Arguments::parse();
    let model = match weights {
        Some(file) => Model::from_bytes(&std::fs::read(file)?)?.into(),
        None => Model::built_in().ok_or("this build has no weights")?,
    };
    println!("set | NoC@90 | IoU after 1 | after 3 | never | setbacks | box");
    for folder in folders {
        let mut photos = Vec::new();
        for entry in std::fs::read_dir(&folder)? {
            photos.extend(
                Some(entry?.path()).filter(|path| path.extension() == Some("jpg".as_ref())),
            );
        }
        photos.sort();
        let trials: Vec<_> =
            photos.par_iter().map(|photo| trial(photo, &model, brief)).collect::<Outcome<_>>()?;
        let mean = |of: &dyn Fn(&Trial) -> f64| cmmh::metrics::mean(trials.iter().map(of));
        let reached = |trial: &Trial| trial.clicks.iter().position(|&iou| iou >= GOAL);
        let noc = mean(&|trial| reached(trial).map_or(MOST_CLICKS, |index| index + 1) as f64);
        let never = mean(&|trial| reached(trial).is_none().into());
        let [first, third] = [0, 2].map(|index| mean(&|trial| trial.clicks[index]));
        let later = Vec::from_iter(trials.iter().flat_map(|trial| trial.clicks[1..].windows(2)));
        let setbacks =
            cmmh::metrics::mean(later.iter().map(|pair| (pair[0] - pair[1] > SETBACK).into()));
        let (name, boxed) = (folder.file_name().unwrap_or_default(), mean(&|trial| trial.boxed));
        println!(
            "{} | {noc:.2} | {first:.3} | {third:.3} | {never:.2} | {setbacks:.4} | {boxed:.3}",
            name.display()
        );
        if let Some((_, [most, after_three, of_box])) = FLOORS.iter().find(|set| name == set.0)
            && check
            && (noc > *most || third < *after_three || boxed < *of_box || setbacks > MOST_SETBACKS)
        {
            return Err(format!("{} has got worse", name.display()).into());
        }
    }
    Ok(())
}
