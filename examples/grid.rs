//! The yardstick for the genetic search: plain Felzenszwalb's fitness on a grid of σ, k and min.
//!
//! `grid LABELS SIGMA,SIGMA… LEAST_K,MOST_K,COUNT MIN,MIN… PICTURE…` prints `σ k min fitness` for
//! each point and picture. `benches/tuning/experiments.py` runs it.
//!
//! All values of k are the layers of one hypothesis volume, which takes one pass over the edges.

use std::path::PathBuf;

use cmmh::truth::LabelFolder;
use cmmh::tuning::Objective;
use cmmh::{Options, Picture, Preset, Progress, Session};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "usage: grid LABELS SIGMA,SIGMA… LEAST_K,MOST_K,COUNT MIN,MIN… PICTURE…";

fn numbers(list: &str) -> Result<Vec<f64>> {
    list.split(',').map(|number| Ok(number.parse()?)).collect()
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [labels, sigmas, ks, mins, pictures @ ..] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let [least_k, most_k, count] = numbers(ks)?[..] else {
        return Err(USAGE.into());
    };
    let (sigmas, mins) = (numbers(sigmas)?, numbers(mins)?);
    let mut options = Options::new(Preset::Felzenszwalb);
    options.set("k", least_k)?;
    options.set("spread", most_k / least_k)?;
    options.set("hypotheses", count)?;

    let pictures: Vec<_> = pictures.iter().map(PathBuf::from).collect();
    let folder = LabelFolder::open(labels, &pictures)?;
    let lines_of = |path: &PathBuf| {
        let mut session = Session::new(Picture::decode(&std::fs::read(path)?)?);
        let truth = folder.truth(path, session.picture().size())?;
        let (mut options, mut lines) = (options.clone(), String::new());
        for (&sigma, &min) in sigmas.iter().flat_map(|s| mins.iter().map(move |m| (s, m))) {
            options.set("sigma", sigma)?;
            options.set("minSize", min)?;
            let mut run = session.run(&options, Progress::default());
            for (index, layer) in run.volume()?.layers.iter().enumerate() {
                let fitness = Objective::Fitness.score(&truth, &run.hypothesis(index)?)?;
                lines += &format!("{sigma} {} {min} {fitness}\n", layer.parameter);
            }
        }
        Ok(lines)
    };
    print!("{}", pictures.par_iter().map(lines_of).collect::<Result<String>>()?);
    Ok(())
}
