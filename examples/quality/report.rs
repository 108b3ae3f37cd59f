//! The tables of `docs/quality.md`, and the floors that CI holds the presets to.

use std::path::Path;

use crate::split::{Part, Row, Split};
use crate::{Outcome, grid, options};

/// Each preset's least PRI, most VOI, least COV and most BDE on the test split: the measured
/// figures, less a margin for arithmetic that differs between machines.
const FLOORS: [(&str, [f64; 4]); 3] = [
    ("preset=default", [0.83, 1.48, 0.645, 10.2]),
    ("preset=paper", [0.80, 2.16, 0.56, 11.5]),
    ("preset=untrained", [0.78, 2.0, 0.56, 13.0]),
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
