//! Fitting borders found at the working size to the full-size picture.
//!
//! Near a border, the working pixels around each full-size pixel vote for their labels, the more
//! the nearer and the more alike in colour they are (joint bilateral upsampling).

use std::array::from_fn;

use super::number::numbered;
use crate::error::Result;
use crate::options::options;
use crate::preprocess::over_grey;
use crate::progress::Progress;
use crate::raster::{LabelMap, Picture, Plane};

options! {
    FitOptions for Labels {
        /// Whether borders move by a pixel or two to where the colour changes. They always do in a
        /// picture that is larger than the working size.
        snap as "snap": bool = true;
    }
}

const RADIUS: usize = 2;
const SIDE: usize = 2 * RADIUS + 1;

/// The 25 voters, and three of no weight to fill the last vector.
const VOTERS: usize = 28;
type PerVoter = [f32; VOTERS];

/// The distance, in working pixels, at which a vote counts for nothing.
const REACH: f32 = 3.2;

/// The difference in RGB at which a vote counts for a quarter.
const COLOUR_SCALE: f32 = 30.0;

/// The weight of a voter that is itself on a border, whose label may be wrong and colour mixed.
const DOUBT: f32 = 0.15;

/// The working pixels around one.
struct Ballot {
    labels: [u32; VOTERS],
    channels: [PerVoter; 3],
    trust: PerVoter,
}

impl Ballot {
    fn around(
        x: usize,
        rows: [usize; SIDE],
        labels: &Plane<u32>,
        trust: &Plane<f32>,
        working: &Picture,
    ) -> Self {
        let mut ballot = Self {
            labels: [labels.row(rows[RADIUS])[x]; VOTERS],
            channels: [[0.0; VOTERS]; 3],
            trust: [0.0; VOTERS],
        };
        for (dy, y) in rows.into_iter().enumerate() {
            for (dx, x) in neighbours(x, labels.width()).into_iter().enumerate() {
                let (voter, at) = (dy * SIDE + dx, y * labels.width() + x);
                (ballot.labels[voter], ballot.trust[voter]) = (labels[at], trust[at]);
                (0..3).for_each(|c| ballot.channels[c][voter] = working[at][c].into());
            }
        }
        ballot
    }

    /// `offset` is the pixel's place relative to the middle voter, in working pixels.
    fn winner(&self, pixel: [u8; 4], offset: [f32; 2]) -> u32 {
        const COLUMNS: PerVoter = places(1);
        const ROWS: PerVoter = places(SIDE);
        let colour = over_grey(pixel).map(f32::from);
        let votes: PerVoter = from_fn(|i| {
            let near = 1.0
                - ((COLUMNS[i] - offset[0]).powi(2) + (ROWS[i] - offset[1]).powi(2))
                    * REACH.powi(-2);
            let unlike = 1.0
                + (0..3).map(|c| (self.channels[c][i] - colour[c]).powi(2)).sum::<f32>()
                    * COLOUR_SCALE.powi(-2);
            self.trust[i] * (if near > 0.0 { near / unlike } else { 0.0 }).powi(2)
        });
        let sum = |values: PerVoter| {
            let lanes = values
                .as_chunks::<4>()
                .0
                .iter()
                .fold([0.0; 4], |sums, four| from_fn(|i| sums[i] + four[i]));
            (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
        };
        let tally =
            |label: u32| sum(from_fn(|i| if self.labels[i] == label { votes[i] } else { 0.0 }));
        let own = self.labels[RADIUS * SIDE + RADIUS];
        let mut best = (own, tally(own));
        if 2.0 * best.1 < sum(votes) {
            let mut last = own;
            for label in self.labels {
                if label != last && label != own && label != best.0 {
                    let votes = tally(label);
                    (best, last) = (if votes > best.1 { (label, votes) } else { best }, label);
                }
            }
        }
        best.0
    }
}

/// Each voter's column (`step` 1) or row (`step` 5), relative to the middle.
const fn places(step: usize) -> PerVoter {
    let (mut places, mut voter) = ([0.0; VOTERS], 0);
    while voter < VOTERS {
        places[voter] = (voter / step % SIDE) as f32 - RADIUS as f32;
        voter += 1;
    }
    places
}

fn neighbours(at: usize, length: usize) -> [usize; SIDE] {
    from_fn(|d| (at + d).saturating_sub(RADIUS).min(length - 1))
}

/// The working pixel in which a full-size pixel's centre lies, and how far from its centre.
fn locate(at: usize, full: usize, working: usize) -> (usize, f32) {
    let place = (at as f64 + 0.5) * working as f64 / full as f64;
    (place as usize, (place.fract() - 0.5) as f32)
}

/// Whether a 4-neighbour of each pixel has another label.
fn on_border(labels: &Plane<u32>) -> Plane<bool> {
    let (width, height) = labels.size();
    Plane::par_rows(width, height, |y, row| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| labels.row(y));
        (0..width).for_each(|x| row[x] = (here[x] != above[x]) | (here[x] != below[x]));
        (1..width).for_each(|x| row[x] |= here[x] != here[x - 1]);
        (1..width).for_each(|x| row[x - 1] |= here[x] != here[x - 1]);
    })
}

fn voted(
    labels: &Plane<u32>,
    working: &Picture,
    picture: &Picture,
    progress: Progress,
) -> Plane<u32> {
    let ((width, height), (full_width, full_height)) = (labels.size(), picture.size());
    let border = on_border(labels);
    let trust = border
        .iter()
        .zip(working.iter())
        .map(|(&border, pixel)| f32::from(pixel[3]) * if border { DOUBT } else { 1.0 });
    let trust = Plane::from_rows(width, trust.collect());
    // The first full-size column of each working column.
    let starts: Vec<usize> = (0..=width as u64)
        .map(|x| (2 * x * full_width as u64 + width as u64 - 1) / (2 * width as u64))
        .map(|x| x as usize)
        .collect();

    Plane::par_rows(full_width, full_height, |full_y, row| {
        if progress.check().is_err() {
            return;
        }
        let (y, down) = locate(full_y, full_height, height);
        let rows = neighbours(y, height);
        let [above, here, below] = [rows[RADIUS - 1], y, rows[RADIUS + 1]].map(|y| border.row(y));
        for (span, label) in crate::regions::runs(labels.row(y)) {
            row[starts[span.start]..starts[span.end]].fill(label);
        }
        let near = |x: usize| {
            above[x] | below[x] | here[x] | here[x.saturating_sub(1)] | here[(x + 1).min(width - 1)]
        };
        for x in (0..width).filter(|&x| near(x)) {
            let ballot = Ballot::around(x, rows, labels, &trust, working);
            for (full_x, label) in (starts[x]..).zip(&mut row[starts[x]..starts[x + 1]]) {
                let (_, across) = locate(full_x, full_width, width);
                *label = ballot.winner(picture.row(full_y)[full_x], [across, down]);
            }
        }
    })
}

/// Carries labels of the working picture over to the whole one, with 0 where that is fully
/// transparent. No label is 0 to begin with.
pub fn enlarged(
    labels: Plane<u32>,
    working: &Picture,
    picture: &Picture,
    options: FitOptions,
    progress: Progress,
) -> Result<Plane<u32>> {
    let mut full = if options.snap || working.size() != picture.size() {
        voted(&labels, working, picture, progress)
    } else {
        labels
    };
    progress.check()?;
    for (label, pixel) in full.values_mut().iter_mut().zip(picture.iter()) {
        *label = if pixel[3] == 0 { 0 } else { *label };
    }
    Ok(full)
}

/// Turns labels of the working picture, none of them 0, into numbered regions of the whole one.
pub fn fit(
    labels: Plane<u32>,
    working: &Picture,
    picture: &Picture,
    options: FitOptions,
    progress: Progress,
) -> Result<LabelMap> {
    let zoom = (picture.len() as f32 / working.len() as f32).sqrt();
    Ok(numbered(enlarged(labels, working, picture, options, progress)?, zoom))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(width: usize, height: usize, light: impl Fn(usize, usize) -> bool) -> Picture {
        let pixels = Plane::from_fn(width, height, |x, y| {
            if light(x, y) { [200, 200, 200, 255] } else { [40, 40, 40, 255] }
        });
        Picture::from_rgba(width, height, pixels.as_flattened().to_vec()).unwrap()
    }

    #[test]
    fn a_border_one_pixel_out_moves_to_the_change_of_colour() {
        let picture = grey(20, 8, |x, _| x >= 10);
        let labels = Plane::from_fn(20, 8, |x, _| 1 + u32::from(x >= 11));
        let fitted =
            fit(labels, &picture, &picture, FitOptions { snap: true }, Progress::default())
                .unwrap();
        assert_eq!(*fitted, Plane::from_fn(20, 8, |x, _| 1 + u32::from(x >= 10)));
    }

    #[test]
    fn an_enlarged_border_follows_the_picture_and_not_the_blocks() {
        let light = |x: usize, y: usize| 3 * x > 100 + y;
        let working = grey(16, 16, |x, y| light(7 * x + 3, 7 * y + 3));
        let labels = working.map(|pixel| pixel[0].into());
        let fitted = fit(
            labels,
            &working,
            &grey(112, 112, light),
            FitOptions { snap: false },
            Progress::default(),
        )
        .unwrap();
        assert_eq!(*fitted, Plane::from_fn(112, 112, |x, y| 1 + u32::from(light(x, y))));
    }
}
