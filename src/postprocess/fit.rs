//! Fitting borders found at the working size to the full-size picture.
//!
//! Near a border, the working pixels around each full-size pixel vote for their labels, the more
//! the nearer and the more alike in colour they are (joint bilateral upsampling).

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, i32x4, u32x4};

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

/// The distance, in working pixels, at which a vote counts for nothing.
const REACH: f32 = 3.2;

/// The difference in RGB at which a vote counts for a quarter.
const COLOUR_SCALE: f32 = 30.0;

/// How many times less a voter on a border counts: its label may be wrong and its colour mixed.
const DOUBT: u8 = 7;

/// The working pixels around one, four to a vector.
struct Ballot<S: Simd> {
    simd: S,
    labels: [u32; VOTERS],
    /// Red, green, blue and trust.
    vectors: [[f32x4<S>; 4]; VOTERS / 4],
}

impl<S: Simd> Ballot<S> {
    /// `voters` is the working picture with trust in the place of alpha.
    #[inline(always)]
    fn around(
        simd: S,
        x: usize,
        rows: [usize; SIDE],
        labels: &Plane<u32>,
        voters: &Plane<[u8; 4]>,
    ) -> Self {
        let (mut own_labels, mut packed) = ([labels.row(rows[RADIUS])[x]; VOTERS], [0; VOTERS]);
        let columns = neighbours(x, labels.width());
        for (dy, y) in rows.into_iter().enumerate() {
            let (labels, voters) = (labels.row(y), voters.row(y));
            for (dx, x) in columns.into_iter().enumerate() {
                (own_labels[dy * SIDE + dx], packed[dy * SIDE + dx]) =
                    (labels[x], i32::from_le_bytes(voters[x]));
            }
        }
        let mut vectors = [[f32x4::splat(simd, 0.0); 4]; VOTERS / 4];
        for (channels, packed) in vectors.iter_mut().zip(packed.as_chunks().0) {
            for (byte, channel) in channels.iter_mut().enumerate() {
                *channel =
                    ((i32x4::load_array_ref(simd, packed) >> (8 * byte as u32)) & 255).to_float();
            }
        }
        Self { simd, labels: own_labels, vectors }
    }

    /// `offset` is the pixel's place relative to the middle voter, in working pixels.
    #[inline(always)]
    fn winner(&self, pixel: [u8; 4], offset: [f32; 2]) -> u32 {
        const PLACES: [[f32; VOTERS]; 2] = [places(1), places(SIDE)];
        let (simd, colour) = (self.simd, over_grey(pixel).map(f32::from));
        let zero = f32x4::splat(simd, 0.0);
        let square = |lanes: f32x4<S>| lanes * lanes;
        let mut votes = [zero; VOTERS / 4];
        for (index, &[red, green, blue, trust]) in self.vectors.iter().enumerate() {
            let apart = |axis: usize| {
                square(f32x4::from_slice(simd, &PLACES[axis][4 * index..][..4]) - offset[axis])
            };
            let near = ((apart(0) + apart(1)) * -REACH.powi(-2) + 1.0).max(zero);
            let difference =
                square(red - colour[0]) + square(green - colour[1]) + square(blue - colour[2]);
            votes[index] = trust * square(near / (difference * COLOUR_SCALE.powi(-2) + 1.0));
        }
        // The votes for a label, and for all the others.
        let tally = |label: u32| {
            let mut sums = [zero; 2];
            for (&votes, labels) in votes.iter().zip(self.labels.as_chunks().0) {
                let its = u32x4::load_array_ref(simd, labels).simd_eq(label).select(votes, zero);
                sums = [sums[0] + its, sums[1] + (votes - its)];
            }
            sums.map(|lanes| (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]))
        };
        let own = self.labels[RADIUS * SIDE + RADIUS];
        let (mut best, [mut most, mut others]) = (own, tally(own));
        for &label in &self.labels {
            if most >= others {
                break;
            }
            if label != own && label != best {
                let [votes, rest] = tally(label);
                if votes > most {
                    (best, most, others) = (label, votes, rest);
                }
            }
        }
        best
    }
}

/// Each voter's column (`step` 1) or row (`step` 5), relative to the middle.
const fn places(step: usize) -> [f32; VOTERS] {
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
        for (start, others) in [(0, above), (0, below), (0, &here[1..]), (1, here)] {
            let pairs = here[start..].iter().zip(others);
            row[start..].iter_mut().zip(pairs).for_each(|(border, (a, b))| *border |= a != b);
        }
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
    let voter = |(&[r, g, b, alpha], &border): (&[u8; 4], &bool)| {
        [r, g, b, if border { alpha / DOUBT } else { alpha }]
    };
    let voters = Plane::from_rows(width, working.iter().zip(border.iter()).map(voter).collect());
    let across: Vec<f32> = (0..full_width).map(|x| locate(x, full_width, width).1).collect();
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
        let mut near: Vec<bool> =
            above.iter().zip(below).zip(here).map(|((a, b), h)| a | b | h).collect();
        near[1..].iter_mut().zip(here).for_each(|(near, left)| *near |= left);
        near.iter_mut().zip(&here[1..]).for_each(|(near, right)| *near |= right);
        let pixels = picture.row(full_y);
        dispatch!(Level::baseline(), simd => {
            for x in (0..width).filter(|&x| near[x]) {
                let ballot = Ballot::around(simd, x, rows, labels, &voters);
                for full_x in starts[x]..starts[x + 1] {
                    row[full_x] = ballot.winner(pixels[full_x], [across[full_x], down]);
                }
            }
        });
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
