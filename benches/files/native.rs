//! Times decoding, scoring, editing and each export of one picture, and prints milliseconds as JSON.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use cmmh::editing::{ChoicesCache, Mode, Tool, Workspace};
use cmmh::export::{self, Export, Format};
use cmmh::{LabelMap, Options, Picture, Progress, Session, Truth};

const REPEATS: usize = 5;
const IMPORTS: [(&str, &str, Format); 4] = [
    ("import labels", "picture.png", Format::Labels),
    ("import coco", "picture.json", Format::Coco),
    ("import coco-rle", "picture.json", Format::CocoRle),
    ("import yolo", "picture.txt", Format::Yolo),
];

fn median<T>(mut job: impl FnMut() -> cmmh::Result<T>) -> cmmh::Result<f64> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let start = Instant::now();
        black_box(job()?);
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[REPEATS / 2])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("give the path of a picture")?)?;
    let mut times = BTreeMap::from([("decode", median(|| Picture::decode(&bytes))?)]);

    let mut session = Session::new(Picture::decode(&bytes)?);
    let picture = &*session.picture().clone();
    let mut run = session.run(&Options::default(), Progress::default());
    let labels = &*run.labels()?;
    times.insert("segments", median(|| export::segments(picture, labels))?);
    let upside_down = labels.rows().rev().flatten().copied().collect();
    let truth = [LabelMap::new(labels.width(), labels.height(), upside_down)?];
    times.insert("score", median(|| Truth::new(&truth)?.scores(labels))?);
    times.insert("prepare", median(|| ChoicesCache::default().of(&mut run).map(drop))?);

    let (mut cache, mut work) = (ChoicesCache::default(), Workspace::default());
    let (choices, id) = (cache.of(&mut run)?, work.add_picture("picture", picture.size())?);
    let (width, height) = (picture.width() as f64, picture.height() as f64);
    let turns = (0..300).map(|i| (f64::from(i) / 300.0 * std::f64::consts::TAU).sin_cos());
    let oval: Vec<_> =
        turns.map(|(y, x)| [width * (0.5 + 0.4 * x), height * (0.5 + 0.49 * y)]).collect();
    let centre = [[width / 2.0, height / 2.0]];
    times.insert("brush", median(|| work.brush(id, &oval, width / 40.0, Mode::Replace))?);
    // Each round is somewhere else, since answers are remembered.
    let mut lefts = (0..REPEATS).map(|round| 0.1 + 0.1 * round as f64).cycle();
    for (name, tool, offsets) in
        [("object", Tool::Object, &[0.2][..]), ("box", Tool::Box, &[0.0, 0.4])]
    {
        let job = || {
            let left = lefts.next().unwrap_or_default();
            let points =
                Vec::from_iter(offsets.iter().map(|o| [width * (left + o), height * (0.3 + o)]));
            work.select(id, choices, tool, &points, Mode::Replace)
        };
        times.insert(name, median(job)?);
    }
    for (name, tool, points) in [("click", Tool::Click, &centre[..]), ("lasso", Tool::Lasso, &oval)]
    {
        times.insert(name, median(|| work.select(id, choices, tool, points, Mode::Replace))?);
    }

    let selection = Some(&**work.annotations(id)?.selection());
    let export = Export { picture, labels, name: "picture", selection, crop: false };
    for &format in Format::ALL.iter().filter(|f| ![Format::Yolo, Format::Classes].contains(f)) {
        times.insert(format.name(), median(|| export.encode(format))?);
    }

    work.import(&[("picture.png", &export.encode(Format::Labels)?)], &[])?;
    for (name, file, format) in IMPORTS {
        let exported = export::objects(&work, id, format)?;
        let job = || {
            let mut fresh = Workspace::default();
            fresh.add_picture("picture", picture.size())?;
            fresh.import(&[(file, &exported)], &[])
        };
        times.insert(name, median(job)?);
    }
    println!("{}", serde_json::to_string(&times)?);
    Ok(())
}
