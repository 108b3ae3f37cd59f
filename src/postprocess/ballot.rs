//! The vote of the working pixels around a full-size one (joint bilateral upsampling).
//!
//! The voters are the 5×5 square less its corners. A vote weighs more if the voter is nearer and
//! more alike in colour. Six SIMD vectors hold the voters: five for the first four columns of each
//! row, and one for the last column.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4, u32x4};

use crate::preprocess::over_grey;
use crate::raster::{Picture, Plane};

const RADIUS: usize = 2;
const SIDE: usize = 2 * RADIUS + 1;
const VECTORS: usize = SIDE + 1;

/// The distance, in working pixels, at which a vote counts for nothing.
const REACH: f32 = 3.2;

/// The difference in RGB at which a vote counts for a quarter.
const COLOUR_SCALE: f32 = 30.0;

/// How many times less a voter on a border counts: its label may be wrong and its colour mixed.
const DOUBT: u8 = 7;

/// The places in a row that are marked. Few are, so it looks at eight at a time.
#[inline(always)]
pub fn marked(row: &[bool]) -> impl Iterator<Item = usize> {
    let any = |block: &[bool]| block.as_array::<8>().is_none_or(|block| *block != [false; 8]);
    let blocks = (0..).step_by(8).zip(row.chunks(8)).filter(move |(_, block)| any(block));
    blocks.flat_map(|(start, block)| (start..).zip(block).filter(|x| *x.1).map(|x| x.0))
}

/// Every working pixel, with the first and last columns repeated.
pub struct Voters {
    labels: Plane<u32>,
    /// Four bytes for each voter: red, green, blue and its *trust*, the weight of its vote.
    colours: Plane<u32>,
}

impl Voters {
    pub fn new(labels: &Plane<u32>, on_border: &Plane<bool>, working: &Picture) -> Self {
        let (width, height) = labels.size();
        let padded = |fill: &(dyn Fn(usize, &mut [u32]) + Sync)| {
            Plane::par_rows(width + 2 * RADIUS, height, |y, row| {
                fill(y, &mut row[RADIUS..][..width]);
                let (first, last) = (row[RADIUS], row[RADIUS + width - 1]);
                row[..RADIUS].fill(first);
                row[RADIUS + width..].fill(last);
            })
        };
        let colours = padded(&|y, row| {
            let row: &mut [[u8; 4]] = bytemuck::cast_slice_mut(row);
            row.copy_from_slice(working.row(y));
            marked(on_border.row(y)).for_each(|x| row[x][3] /= DOUBT);
        });
        Self { labels: padded(&|y, row| row.copy_from_slice(labels.row(y))), colours }
    }

    /// The voters of a full-size row that lies `down` from the middle of working row `y`.
    pub fn for_row(&self, y: usize, down: f32) -> Row<'_> {
        let rows: [_; SIDE] =
            from_fn(|d| (y + d).saturating_sub(RADIUS).min(self.labels.height() - 1));
        let left = |row: usize| 1.0 - ((row as f32 - RADIUS as f32 - down) / REACH).powi(2);
        let mut nearness = from_fn(|row| [left(row); 4]);
        (nearness[0][0], nearness[SIDE - 1][0]) = (0.0, 0.0);
        nearness[SIDE] = [0.0, left(1), left(2), left(3)];
        Row {
            labels: rows.map(|y| self.labels.row(y)),
            colours: rows.map(|y| self.colours.row(y)),
            nearness,
        }
    }
}

pub struct Row<'a> {
    labels: [&'a [u32]; SIDE],
    colours: [&'a [u32]; SIDE],
    /// The part of each voter's spatial weight that depends on its row alone. Corners get no
    /// weight.
    nearness: [[f32; 4]; VECTORS],
}

impl Row<'_> {
    /// The voters around working column `x`.
    #[inline(always)]
    pub fn ballot<S: Simd>(&self, simd: S, x: usize) -> Ballot<'_, S> {
        let gather = |rows: &[&[u32]; SIDE]| {
            let mut vectors = [[0; 4]; VECTORS];
            for (index, row) in rows.iter().enumerate() {
                let row = &row[x..][..SIDE];
                vectors[index].copy_from_slice(&row[..4]);
                if index < 4 {
                    vectors[SIDE][index] = row[4];
                }
            }
            vectors
        };
        let (labels, colours) = (gather(&self.labels), gather(&self.colours));
        let own = labels[RADIUS][RADIUS];
        let mut voters = [[f32x4::splat(simd, 0.0); 4]; VECTORS];
        for ((channels, colours), labels) in voters.iter_mut().zip(&colours).zip(&labels) {
            let bytes: i32x4<S> = u32x4::simd_from(simd, colours.map(u32::from_le)).bitcast();
            for (byte, channel) in channels.iter_mut().enumerate() {
                *channel = ((bytes >> (8 * byte as u32)) & 255).to_float();
            }
            let (agrees, trust) = (u32x4::load_array_ref(simd, labels).simd_eq(own), channels[3]);
            channels[3] = agrees.select(trust, -trust);
        }
        Ballot { simd, own, labels, voters, nearness: &self.nearness }
    }
}

pub struct Ballot<'a, S: Simd> {
    simd: S,
    /// The middle voter's label.
    own: u32,
    labels: [[u32; 4]; VECTORS],
    /// Red, green, blue, and trust, which is negative for a voter of another label than `own`.
    voters: [[f32x4<S>; 4]; VECTORS],
    nearness: &'a [[f32; 4]; VECTORS],
}

impl<S: Simd> Ballot<'_, S> {
    /// The label of a pixel that lies `across` working pixels right of the middle voter.
    #[inline(always)]
    pub fn winner(&self, pixel: [u8; 4], across: f32) -> u32 {
        let pixel = if pixel[3] == u8::MAX { pixel } else { over_grey(pixel) };
        let (simd, colour) = (self.simd, pixel.map(f32::from));
        let zero = f32x4::splat(simd, 0.0);
        let square = |lanes: f32x4<S>| lanes * lanes;
        // Lanes are added in one order on every platform.
        let total = |lanes: f32x4<S>| (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
        let apart = |columns| square((f32x4::simd_from(simd, columns) - across) * REACH.recip());
        let aside = [apart([-2.0, -1.0, 0.0, 1.0]), apart([2.0; 4])];

        let (mut votes, mut lead) = ([zero; VECTORS], zero);
        for (index, &[red, green, blue, trust]) in self.voters.iter().enumerate() {
            let near = f32x4::load_array_ref(simd, &self.nearness[index]) - aside[index / SIDE];
            let difference =
                square(red - colour[0]) + square(green - colour[1]) + square(blue - colour[2]);
            votes[index] = trust * square(near.max(zero) / (difference + COLOUR_SCALE.powi(2)));
            lead += votes[index];
        }
        if total(lead) >= 0.0 {
            return self.own;
        }

        // Takes a label's votes out of the count.
        let mut take = |label: u32| {
            let [mut sum, mut rest] = [zero; 2];
            for (votes, labels) in votes.iter_mut().zip(&self.labels) {
                let its = u32x4::load_array_ref(simd, labels).simd_eq(label).select(*votes, zero);
                *votes -= its;
                (sum, rest) = (sum + its, rest + *votes);
            }
            [sum, rest].map(|lanes| total(lanes).abs())
        };
        let (mut best, [mut most, mut uncounted]) = (self.own, take(self.own));
        for &label in self.labels.as_flattened() {
            if most >= uncounted {
                break;
            }
            if label != self.own && label != best {
                let votes;
                [votes, uncounted] = take(label);
                if votes > most {
                    (best, most) = (label, votes);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_winner_has_the_most_votes_by_a_count_of_each_voter() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let (width, height) = (random.usize(1..12), random.usize(1..7));
            let labels = Plane::from_fn(width, height, |_, _| random.u32(1..5));
            let border = labels.map(|_| random.u8(..5) == 0);
            let mut colour = || [random.u8(..90), random.u8(..90), random.u8(..90), 255];
            let (working, pixel) =
                (Picture::new(labels.map(|_| colour()), Default::default()), colour());
            let (x, y) = (random.usize(..width), random.usize(..height));
            let [across, down] = [random.f32() - 0.5, random.f32() - 0.5];

            let mut votes = [0.0; 5];
            for (dx, dy) in (0..25_isize).map(|i| (i % 5 - 2, i / 5 - 2)) {
                let at = y.saturating_add_signed(dy).min(height - 1) * width
                    + x.saturating_add_signed(dx).min(width - 1);
                let apart = (dx as f32 - across).hypot(dy as f32 - down) / REACH;
                let [a, b] = [working[at], pixel].map(|colour| colour.map(f32::from));
                let unlike = crate::regions::distance(a, b) / COLOUR_SCALE;
                let trust = f32::from(if border[at] { 255 / DOUBT } else { 255 });
                if (dx * dy).abs() < 4 {
                    votes[labels[at] as usize] +=
                        trust * ((1.0 - apart * apart).max(0.0) / (1.0 + unlike * unlike)).powi(2);
                }
            }

            let voters = Voters::new(&labels, &border, &working);
            let row = voters.for_row(y, down);
            let winner =
                dispatch!(Level::baseline(), simd => row.ballot(simd, x).winner(pixel, across));
            assert!(votes.iter().all(|other| votes[winner as usize] >= 0.999 * other), "{votes:?}");
        }
    }
}
