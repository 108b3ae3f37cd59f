//! The tables of `docs/quality.md`, and the floors that CI holds the presets to.

use cmmh::{LabelMap, Options, Picture};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, Resizer};
use rayon::prelude::*;

use crate::split::{Item, Row, Split};
use crate::{Outcome, grid, options};

/// Each preset's least PRI, most VOI, least COV and most BDE on the test split: the measured
/// figures, less a margin for arithmetic that differs between machines.
const FLOORS: [(&str, [f64; 4]); 3] = [
    ("preset=default", [0.826, 1.48, 0.65, 11.6]),
    ("preset=paper", [0.798, 2.04, 0.575, 12.2]),
    ("preset=untrained", [0.777, 1.81, 0.561, 14.9]),
];

const MOST_LOSS_WHEN_DIM: f64 = 0.015;
const LEAST_NUCLEI_F1: f64 = 0.79;

/// The variants of `default`. Where one is a grid, the member with the best COV on the
/// training pictures stands for it.
const ABLATION: [(&str, &str); 9] = [
    ("`default`", ""),
    ("One hierarchy, with no fusion", "hypotheses=1 mergeBelow=0 threshold=0.33,0.35,0.37,0.39"),
    (
        "One hierarchy by contour alone",
        "hypotheses=1 linkage=contour mergeBelow=0 threshold=0.38,0.42,0.46,0.5",
    ),
    ("Without belief propagation", "lambda=0"),
    ("Without the final merge", "mergeBelow=0 detail=0.42,0.46,0.5"),
    ("Without the learned cost", "learnedWeight=0 detail=0.48,0.5"),
    ("With the edge cost too", "edgeWeight=0.03,0.1"),
    ("With the stability cost too", "stabilityWeight=0.03,0.1"),
    ("The paper's costs instead", "weighting=crossed detail=0.48,0.5"),
];

pub fn check(split: &mut Split, nuclei: &mut Split) -> Outcome<()> {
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
    if dimmed(split)? > MOST_LOSS_WHEN_DIM {
        return Err(format!("dim pictures lose more than {MOST_LOSS_WHEN_DIM} COV").into());
    }
    let (f1, undivided) = nuclei.count(&Options::default())?;
    println!("nuclei: F1 {f1:.3}, and {undivided} pictures of one segment");
    if f1 < LEAST_NUCLEI_F1 || undivided > 0 {
        return Err(format!("nuclei score under {LEAST_NUCLEI_F1}, or are one segment").into());
    }
    Ok(())
}

/// Scores the pictures with their levels changed, and gives the largest loss of COV.
pub fn dimmed(split: &mut Split) -> Outcome<f64> {
    let plain = split.score(&Options::default(), false)?;
    let mut worst = 0.0_f64;
    for (gain, offset) in [(0.15, 0.0), (0.25, 170.0)] {
        let score = |item: &Item| -> Outcome<Row> {
            let (picture, level) = (item.session.picture(), |v| f32::from(v) * gain + offset);
            let changed = picture.map(|&[r, g, b, a]| {
                let [r, g, b] = [r, g, b].map(|v| level(v).round() as u8);
                [r, g, b, a]
            });
            let (width, height) = picture.size();
            let changed = Picture::from_rgba(width, height, changed.into_vec().into_flattened())?;
            Ok(Row::of(&*item.segment_changed(changed)?, &item.truth, false)?)
        };
        let row = Row::mean(&split.0.par_iter().map(score).collect::<Outcome<Vec<_>>>()?);
        println!("× {gain} + {offset}: COV {:.4}, against {:.4}", row.cov, plain.cov);
        worst = worst.max(plain.cov - row.cov);
    }
    Ok(worst)
}

fn index_of_best(rows: &[Row]) -> usize {
    (0..rows.len()).max_by(|&a, &b| rows[a].cov.total_cmp(&rows[b].cov)).unwrap_or(0)
}

pub fn ablation(train: &mut Split, test: &mut Split) -> Outcome<()> {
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
        let labels = item.segment_changed(large)?;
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
