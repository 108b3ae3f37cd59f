//! The tables of `docs/quality.md`, and the floors that CI holds the presets to.

use std::path::Path;

use cmmh::{LabelMap, Options, Picture};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, Resizer};
use rayon::prelude::*;

use crate::split::{Item, Part, Row, Split};
use crate::{Outcome, grid, options};

/// Each preset's least PRI, most VOI, least COV and most BDE on the test split: the measured
/// figures, less a margin for arithmetic that differs between machines.
const FLOORS: [(&str, [f64; 4]); 3] = [
    ("preset=default", [0.840, 1.40, 0.667, 9.4]),
    ("preset=paper", [0.796, 1.98, 0.577, 11.2]),
    ("preset=untrained", [0.777, 1.81, 0.561, 14.9]),
];

/// The variants of `default`. Where one is a grid, the member with the best COV on the turned
/// training pictures stands for it.
const ABLATION: [(&str, &str); 9] = [
    ("`default`", ""),
    (
        "Plain merging (design D)",
        "hypotheses=1 mergeBelow=0 minSize=100,400 threshold=0.34,0.36,0.38,0.4,0.42,0.45",
    ),
    ("Without belief propagation", "lambda=0"),
    ("Without the final merge", "mergeBelow=0 focus=0.5,1.5 detail=0.42,0.46,0.5"),
    ("Without the learned cost", "learnedWeight=0 detail=0.45,0.5 mergeBelow=0.37,0.4,0.43"),
    ("With the edge cost too", "edgeWeight=0.03,0.1"),
    ("With the stability cost too", "stabilityWeight=0.03,0.1"),
    ("The paper's costs instead", "weighting=crossed focus=4,16 detail=0.45,0.5"),
    (
        "Merging by `object` alone",
        "hypotheses=1 linkage=object mergeBelow=0 threshold=0.36,0.38,0.4,0.42",
    ),
];

pub fn check(split: &mut Split) -> Outcome<()> {
    for (text, [pri, voi, cov, bde]) in FLOORS {
        let row = split.score(&options(text)?, true)?;
        println!("{text}: {} = {row}", Row::HEADER);
        if !(row.pri >= pri && row.voi <= voi && row.cov >= cov && row.bde <= bde) {
            return Err(format!(
                "{text} is worse than PRI {pri}, VOI {voi}, COV {cov} or BDE {bde}"
            )
            .into());
        }
    }
    Ok(())
}

fn index_of_best(rows: &[Row]) -> usize {
    (0..rows.len()).max_by(|&a, &b| rows[a].cov.total_cmp(&rows[b].cov)).unwrap_or(0)
}

pub fn ablation(bsds: &Path, test: &mut Split) -> Outcome<()> {
    let mut train = Split::open(bsds, Part::Turned)?;
    println!("variant | {} | options", Row::HEADER);
    let default = options("")?;
    let (chosen, layers) = (
        index_of_best(&train.score_hypotheses(&default, false)?),
        test.score_hypotheses(&default, true)?,
    );
    for (name, layer) in
        [("Best hypothesis", chosen), ("Best hypothesis, in hindsight", index_of_best(&layers))]
    {
        println!("{name} | {} | layer {}", layers[layer], layer + 1);
    }
    for (name, text) in ABLATION {
        let members = grid(text)?;
        let rows: Vec<Row> =
            members.iter().map(|member| train.score(&member.1, false)).collect::<Outcome<_>>()?;
        let (label, options) = &members[index_of_best(&rows)];
        println!("{name} | {} |{label}", test.score(options, true)?);
    }
    Ok(())
}

/// Enlarged labels are scored at the middle of each original pixel.
pub fn enlarged(split: &mut Split) -> Outcome<()> {
    const ZOOM: usize = 6;
    let score = |item: &Item| -> Outcome<Row> {
        let picture = item.session.picture();
        let (width, height) = picture.size();
        let small = ImageRef::new(width as u32, height as u32, picture.rgba(), PixelType::U8x4)?;
        let mut large = Image::new((ZOOM * width) as u32, (ZOOM * height) as u32, PixelType::U8x4);
        Resizer::new().resize(&small, &mut large, None)?;
        let large = Picture::from_rgba(ZOOM * width, ZOOM * height, large.into_vec())?;
        let labels = cmmh::segment(large, &Options::default())?;
        let rows = labels.rows().skip(ZOOM / 2).step_by(ZOOM);
        let middles = rows.flat_map(|row| row.iter().skip(ZOOM / 2).step_by(ZOOM).copied());
        Ok(Row::of(&LabelMap::new(width, height, middles.collect())?, &item.truth, true)?)
    };
    println!(
        "pictures | {}\nas they are | {}",
        Row::HEADER,
        split.score(&Options::default(), true)?
    );
    println!(
        "enlarged | {}",
        Row::mean(&split.0.par_iter().map(score).collect::<Outcome<Vec<_>>>()?)
    );
    Ok(())
}
