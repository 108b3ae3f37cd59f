//! Times the native pipeline for benches/run.js: `stages THREADS PRESET PICTURE...`.
//!
//! For each picture it prints a line of JSON with the total and the start of each stage, in ms.

use std::error::Error;
use std::sync::Mutex;
use std::time::Instant;

use cmmh::{Options, Picture, Progress, Session};
use serde_json::{Value, json};

/// The browser gets as many, for its compiler.
const WARM_UP_RUNS: usize = 3;

fn time(picture: Picture, options: &Options) -> cmmh::Result<Value> {
    let (stages, began) = (Mutex::new(Vec::new()), Instant::now());
    let elapsed = || began.elapsed().as_secs_f64() * 1e3;
    let note = |stage| stages.lock().unwrap().push(json!({ "stage": stage, "elapsed": elapsed() }));
    Session::new(picture).run(options, Progress::default().reported_to(&note)).labels()?;
    Ok(json!({ "ms": elapsed(), "stages": stages }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
    let [threads, preset, paths @ ..] = &arguments[..] else {
        eprintln!("Run this through `npm run bench`.");
        return Ok(());
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
    let options = Options::new(preset.parse()?);
    for (run, path) in paths.iter().cycle().take(WARM_UP_RUNS).chain(paths).enumerate() {
        let timing = time(Picture::decode(&std::fs::read(path)?)?, &options)?;
        if run >= WARM_UP_RUNS {
            println!("{timing}");
        }
    }
    Ok(())
}
