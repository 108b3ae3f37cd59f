//! The *ladder* of a gesture: the nested regions that it may mean, smallest first. Each region is a
//! *rung*, and Grow and Shrink move from one rung to the next.

use super::choices::Choices;
use super::mask::Mask;
use super::runs::LabelRuns;

/// How much larger a rung is than the one below, at least. Hypotheses are many and often nearly
/// alike, and a user wants to see a change with each step.
pub(super) const STEP: f64 = 1.15;

/// How much of a segment a lasso must hold. The slack forgives a hand that cuts a corner.
const ENCLOSED: f64 = 0.7;

/// Whether each piece of the [`Choices`] is in a region.
type Region = Vec<bool>;

/// Regions that each contain the one before, among them the one that the gesture first gives.
pub(super) struct Ladder {
    /// The pixels, each labelled with the lowest rung that holds it.
    runs: LabelRuns,
    pub first: u32,
    pub top: u32,
}

impl Ladder {
    /// The segments that hold any pixel of `mark`. The first choice leaves out every pixel of
    /// `spared` that a finer segment can.
    pub fn touching(choices: &Choices, mark: &Mask, spared: &Mask) -> Self {
        let (marked, spared) = (choices.covered(mark), choices.covered(spared));
        let touched = |layer: &Vec<u32>| -> Region {
            totals(layer, &marked).map(|marked| marked > 0).collect()
        };
        let (mut first, hypotheses) =
            (touched(&choices.result), choices.layers.iter().map(touched).collect::<Vec<_>>());
        let contested: Vec<usize> = totals(&choices.result, &spared)
            .enumerate()
            .filter_map(|(piece, spared)| (spared > 0 && first[piece]).then_some(piece))
            .collect();
        if !contested.is_empty() {
            contested.iter().for_each(|&piece| first[piece] = marked[piece] > 0);
            for (layer, touched) in choices.layers.iter().zip(&hypotheses) {
                let spared: Vec<u32> = totals(layer, &spared).collect();
                contested
                    .iter()
                    .for_each(|&piece| first[piece] |= touched[piece] && spared[piece] == 0);
            }
        }
        Self::around(choices, &first, &hypotheses)
    }

    /// The segments that lie within `area`.
    pub fn within(choices: &Choices, area: &Mask) -> Self {
        let covered = choices.covered(area);
        let enclosed = |layer: &Vec<u32>| -> Region {
            let shares = totals(layer, &covered).zip(totals(layer, &choices.areas));
            shares.map(|(inside, all)| f64::from(inside) >= ENCLOSED * f64::from(all)).collect()
        };
        let hypotheses: Vec<_> = choices.layers.iter().map(enclosed).collect();
        Self::around(choices, &enclosed(&choices.result), &hypotheses)
    }

    /// Climbs from `first` by unions with the hypotheses' regions, and descends by intersections,
    /// each time by the smallest step that is large enough.
    fn around(choices: &Choices, first: &Region, hypotheses: &[Region]) -> Self {
        let area = |region: &Region| -> u32 {
            region.iter().zip(&choices.areas).map(|(&inside, area)| u32::from(inside) * area).sum()
        };
        let next = |from: &Region, grow: bool| -> Option<Region> {
            let here = f64::from(area(from));
            let steps = hypotheses.iter().filter_map(|other| {
                let join = |(&a, &b): (&bool, &bool)| if grow { a | b } else { a & b };
                let region: Region = from.iter().zip(other).map(join).collect();
                let there = f64::from(area(&region));
                let large_enough = here.max(there) > STEP * here.min(there);
                (there > 0.0 && large_enough).then_some(((there - here).abs() as u32, region))
            });
            steps.min_by_key(|step| step.0).map(|step| step.1)
        };
        let rungs = |grow| std::iter::successors(next(first, grow), move |from| next(from, grow));
        let mut all: Vec<Region> = rungs(false).collect();
        let below = all.len() as u32;
        all.reverse();
        all.push(first.clone());
        all.extend(rungs(true));

        let lowest: Vec<_> =
            (0..first.len()).map(|piece| all.iter().position(|rung| rung[piece])).collect();
        let mut runs = LabelRuns { size: choices.size(), runs: Vec::new(), labels: Vec::new() };
        for (&run, &piece) in choices.pieces.runs.iter().zip(&choices.pieces.labels) {
            if let Some(rung) = lowest[piece as usize] {
                runs.push(run, rung as u32);
            }
        }
        Self { runs, first: below, top: all.len() as u32 - 1 }
    }

    pub fn rung(&self, rung: u32) -> Mask {
        self.runs.mask(|lowest| lowest <= rung)
    }
}

/// For each piece, the sum of `values` over the pieces of its segment.
fn totals(layer: &[u32], values: &[u32]) -> impl Iterator<Item = u32> {
    let mut sums = vec![0; layer.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&segment, value) in layer.iter().zip(values) {
        sums[segment as usize] += value;
    }
    layer.iter().map(move |&segment| sums[segment as usize])
}
