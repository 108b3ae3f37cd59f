//! How steady a video's result is: `cargo run --release --example steadiness -- PICTURES LABELS`.
//!
//! Each picture becomes a video, by a window that pans across it, with fresh noise in each frame.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use cmmh::metrics::mean;
use cmmh::truth::LabelFolder;
use cmmh::{LabelMap, Options, Picture, Progress, Session, Truth, Video};
use rayon::prelude::*;

const FRAMES: usize = 12;
/// In pixels a frame.
const PAN: usize = 2;
/// The noise's standard deviation, in grey levels.
const NOISE: f32 = 3.0;
/// With `--check`, a lower mean or tenth percentile is a failure.
const FLOORS: [f64; 2] = [0.97, 0.94];

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Parser)]
struct Arguments {
    pictures: PathBuf,
    labels: PathBuf,
    /// Take only every so many pictures
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Fail if the video is less steady than docs/quality.md says, or fits the humans worse than stills
    #[arg(long)]
    check: bool,
}

/// `width` columns of a map, from `left`.
fn columns(map: &LabelMap, left: usize, width: usize) -> cmmh::Result<LabelMap> {
    LabelMap::new(
        width,
        map.height(),
        map.rows().flat_map(|row| &row[left..][..width]).copied().collect(),
    )
}

fn noisy(picture: &Picture, random: &mut fastrand::Rng) -> cmmh::Result<Picture> {
    let mut rgba = picture.rgba().to_vec();
    for level in rgba.as_chunks_mut::<4>().0.iter_mut().flat_map(|pixel| &mut pixel[..3]) {
        // By Box and Muller's method.
        let normal = (-2.0 * (1.0 - random.f32()).ln()).sqrt()
            * (std::f32::consts::TAU * random.f32()).cos();
        *level = (f32::from(*level) + NOISE * normal).round() as u8;
    }
    Picture::from_rgba(picture.width(), picture.height(), rgba)
}

/// For each frame but the first: how it covers the one before, where both show the same, and how it
/// covers the humans' segments.
fn scores(path: &Path, folder: &LabelFolder, as_video: bool) -> Outcome<Vec<[f64; 2]>> {
    let picture = Picture::decode(&fs::read(path)?)?;
    let humans = folder.read(path, picture.size())?;
    let size = (picture.width() - PAN * (FRAMES - 1), picture.height());
    let (mut video, mut random) = (Video::default(), fastrand::Rng::with_seed(1));
    let (mut before, mut scores) = (None, Vec::new());
    for left in (0..FRAMES).map(|frame| frame * PAN) {
        video = if as_video { video } else { Video::default() };
        let mut session =
            Session::new(noisy(&picture.view((left, 0), size, usize::MAX)?, &mut random)?);
        let labels = video.segment(&mut session, &Options::default(), Progress::default())?.labels;
        if let Some(before) = before.replace(labels.clone()) {
            let shared = size.0 - PAN;
            let steadiness = Truth::new(&[columns(&before, PAN, shared)?])?;
            let seen = humans.iter().map(|human| columns(human, left, size.0));
            let truth = Truth::new(&seen.collect::<Result<Vec<_>, _>>()?)?;
            let now = columns(&labels, 0, shared)?;
            scores.push([steadiness.region_scores(&now)?.cov, truth.region_scores(&labels)?.cov]);
        }
    }
    Ok(scores)
}

fn main() -> Outcome<()> {
    let Arguments { pictures, labels, every, check } = Arguments::parse();
    let paths = glob::glob(&pictures.join("*.jpg").to_string_lossy())?.flatten();
    let paths = Vec::from_iter(paths.step_by(every));
    let folder = LabelFolder::open(&labels, &paths)?;
    println!(
        "| frames | covering of the frame before: mean | tenth percentile | COV against the humans |"
    );
    let row = |name: &str, as_video: bool| -> Outcome<[f64; 3]> {
        let each = paths.par_iter().map(|path| scores(path, &folder, as_video));
        let mut all = each.collect::<Outcome<Vec<_>>>()?.concat();
        all.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let [steadiness, cov] = [0, 1].map(|column| mean(all.iter().map(|pair| pair[column])));
        let tenth = all.get(all.len() / 10).ok_or("there are no JPEG pictures there")?[0];
        println!("| {name} | {steadiness:.3} | {tenth:.3} | {cov:.4} |");
        Ok([steadiness, tenth, cov])
    };
    let (stills, video) = (row("each alone", false)?, row("as a video", true)?);
    match check && (video[0] < FLOORS[0] || video[1] < FLOORS[1] || video[2] < stills[2] - 0.003) {
        true => Err("the video is not steady enough, or fits the humans worse than stills".into()),
        false => Ok(()),
    }
}
