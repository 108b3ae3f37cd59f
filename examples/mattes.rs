//! Scores cut-outs against true alpha: `cargo run --release --example mattes -- FOLDER`.
//!
//! In the folder, each `ID.png` has a rough `ID.selection.png` and its true `ID.alpha.png`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use clap::Parser;
use cmmh::Picture;
use cmmh::editing::Mask;
use cmmh::export::{Format, Framing, selection};
use cmmh::matting::Edge;

/// With `--check`, a higher mean SAD on the training pictures of alphamatting.com is a failure.
const MOST_SAD: f64 = 3.35;

#[derive(Parser)]
struct Arguments {
    folder: PathBuf,
    /// Fail if the mean is worse than docs/quality.md says
    #[arg(long)]
    check: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { folder, check } = Arguments::parse();
    let pattern = folder.join("*.alpha.png");
    let mut rows = Vec::new();
    println!(
        "The sum of absolute errors in alpha (SAD), in thousands: matted, and with a hard edge."
    );
    for path in glob::glob(&pattern.to_string_lossy())?.flatten() {
        let id = path.with_extension("").with_extension("");
        let read = |suffix| -> Result<Picture, Box<dyn Error>> {
            Ok(Picture::decode(&fs::read(id.with_extension(suffix))?)?)
        };
        let (picture, truth) = (read("png")?, read("alpha.png")?);
        let mask = Mask::from_picture(&read("selection.png")?);
        let sad = |edge| -> cmmh::Result<f64> {
            let file = selection(&picture, &mask, Format::Cutout, edge, Framing::default())?;
            let cutout = Picture::decode(&file)?;
            let errors =
                cutout.iter().zip(truth.iter()).map(|(ours, true_)| ours[3].abs_diff(true_[0]));
            Ok(errors.map(f64::from).sum::<f64>() / 255_000.0)
        };
        let [matted, hard] = *rows.push_mut([sad(Edge::Matte)?, sad(Edge::Hard)?]);
        println!("{:8} {matted:6.2} {hard:6.2}", id.file_name().unwrap_or_default().display());
    }
    let [matted, hard] =
        [0, 1].map(|c| rows.iter().map(|row| row[c]).sum::<f64>() / rows.len() as f64);
    println!("{:8} {matted:6.2} {hard:6.2}", "mean");
    match check && (rows.is_empty() || matted > MOST_SAD) {
        true => Err(format!("the mean SAD is not at most {MOST_SAD}").into()),
        false => Ok(()),
    }
}
