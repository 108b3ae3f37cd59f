//! Measuring what the learned cost knows of a segment. One that several layers share is measured once.

use std::ops::AddAssign;

use libm::logf;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::CostTable;
use crate::hypotheses::{Layer, Volume};
use crate::model::SegmentFeatures;
use crate::regions::{Border, Region, add, distance};

/// Sizes count as a share of the picture, but of no more pixels than this, so that a larger
/// working size finds smaller things.
const REFERENCE_PIXELS: usize = 154_401;

/// The volume's distinct segments, as the learned cost sees them.
#[derive(Debug)]
pub struct DistinctSegments {
    /// One row for each distinct segment.
    pub rows: Vec<[f32; SegmentFeatures::NAMES.len()]>,
    /// For each layer, the row of each of its segments.
    pub row_of_segment: Vec<Vec<u32>>,
}

/// Sums along some border between atoms, over its pairs of neighbouring pixels.
#[derive(Clone, Copy, Default)]
struct BorderSums {
    length: f32,
    contour: f32,
    contour_squared: f32,
    contour_fourth: f32,
    /// 1 where there is no contour, down to 0 at a strength of a quarter.
    weakness: f32,
    votes: f32,
    votes_cubed: f32,
    colour_step: f32,
}

impl AddAssign for BorderSums {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.contour += other.contour;
        self.contour_squared += other.contour_squared;
        self.contour_fourth += other.contour_fourth;
        self.weakness += other.weakness;
        self.votes += other.votes;
        self.votes_cubed += other.votes_cubed;
        self.colour_step += other.colour_step;
    }
}

/// The border between two atoms.
#[derive(Clone, Copy)]
struct Seam {
    ends: [usize; 2],
    /// The share of the layers that have this border.
    votes: f32,
    sums: BorderSums,
}

impl Seam {
    fn of(border: &Border, volume: &Volume) -> Self {
        let ends = border.ends.map(|end| end as usize);
        let parted = volume
            .layers
            .iter()
            .filter(|layer| layer.segments.parts[ends[0]] != layer.segments.parts[ends[1]]);
        let (votes, contour) =
            (parted.count() as f32 / volume.layers.len() as f32, border.mean_contour());
        let [a, b] = ends.map(|end| &volume.graph.regions[end]);
        let length = border.length as f32;
        let sums = BorderSums {
            length,
            contour: contour * length,
            contour_squared: contour * contour * length,
            contour_fourth: contour.powi(4) * length,
            weakness: (1.0 - 4.0 * contour).max(0.0) * length,
            votes: votes * length,
            votes_cubed: votes.powi(3) * length,
            colour_step: distance(a.mean_colour(), b.mean_colour()) / 50.0 * length,
        };
        Self { ends, votes, sums }
    }
}

/// Sums over the atom borders around and inside one segment, and over its neighbours.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    outer: BorderSums,
    inner: BorderSums,
    /// The greatest share of the layers that lack some part of the segment's border.
    weakest_outer: f32,
    strongest_inner: f32,
    /// The likeness in embedding of the segment on the other side, summed along the border.
    embedding_likeness: f32,
    /// The likeness in colour of that neighbour, summed along the border.
    colour_likeness: f32,
    /// The neighbour's share of the two segments' area, summed along the border.
    size_share: f32,
    /// That share times the likeness in embedding, summed where the border has no contour.
    pull: f32,
    closest_likeness: f32,
    /// Sums over the pixels of the means behind `log_growth`, `log_change` and `size_agreement`.
    growth: [f32; 3],
}

/// Turns a distance into a similarity: 1 at no distance, and a half at the distance `scale`.
fn likeness(distance: f32, scale: f32) -> f32 {
    1.0 / (1.0 + (distance / scale).powi(2))
}

/// Measures the segments of one layer for which `wanted` is true.
fn surroundings(
    layer: &Layer,
    wanted: &[bool],
    seams: &[Seam],
    log_sizes: &[f32],
    volume: &Volume,
) -> Vec<Surroundings> {
    let mut all = vec![Surroundings::default(); wanted.len()];
    for seam in seams {
        let [a, b] = seam.ends.map(|end| layer.segments.parts[end] as usize);
        if a == b && wanted[a] {
            all[a].inner += seam.sums;
            all[a].strongest_inner = all[a].strongest_inner.max(seam.votes);
        } else if wanted[a] || wanted[b] {
            let regions = [&layer.regions[a], &layer.regions[b]];
            let alike =
                likeness(distance(regions[0].mean_embedding(), regions[1].mean_embedding()), 2.0);
            let colour =
                likeness(distance(regions[0].mean_colour(), regions[1].mean_colour()), 15.0);
            let BorderSums { length, contour, .. } = seam.sums;
            for (own, other) in [(a, regions[1]), (b, regions[0])] {
                let share = other.size as f32 / (regions[0].size + regions[1].size) as f32;
                let around = &mut all[own];
                around.outer += seam.sums;
                around.embedding_likeness += length * alike;
                around.colour_likeness += length * colour;
                around.size_share += length * share;
                around.pull += (length - contour) * alike * share;
                around.weakest_outer = around.weakest_outer.max(1.0 - seam.votes);
                around.closest_likeness = around.closest_likeness.max(alike);
            }
        }
    }
    let own_logs: Vec<f32> = layer.regions.iter().map(|region| logf(region.size as f32)).collect();
    let atoms = layer
        .segments
        .parts
        .iter()
        .zip(log_sizes.chunks_exact(volume.layers.len()))
        .zip(volume.atom_sizes());
    for ((&segment, logs), size) in atoms.filter(|atom| wanted[*atom.0.0 as usize]) {
        let mut growth = [0.0; 3];
        for ratio in logs.iter().map(|log| log - own_logs[segment as usize]) {
            let near = 1.0 - 2.0 * ratio.abs();
            add(&mut growth, [ratio, ratio.abs(), (near + near.abs()) / 2.0]);
        }
        add(
            &mut all[segment as usize].growth,
            growth.map(|sum| sum * size as f32 / logs.len() as f32),
        );
    }
    all
}

fn embedding_spread(region: &Region) -> f32 {
    let centre: f32 = region.mean_embedding().iter().map(|v| v * v).sum();
    (region.embedding_squares / region.size as f32 - centre).max(0.0).sqrt()
}

fn describe(
    region: &Region,
    around: &Surroundings,
    layers_share: f32,
    picture: &Region,
) -> SegmentFeatures {
    let (size, side) = (region.size as f32, (region.size as f32).sqrt());
    let share = (size / (picture.size as usize).min(REFERENCE_PIXELS) as f32).min(1.0);
    let Surroundings { outer, inner, .. } = around;
    let each_outer = |sum: f32| sum / outer.length.max(1.0);
    let each_side = |sum: f32| (sum / side).sqrt();
    let ([lightness, a, b, _], [log_growth, log_change, size_agreement]) =
        (region.colour_spread(), region.mean(around.growth));
    SegmentFeatures {
        log_share: logf(share),
        root_share: share.sqrt(),
        frame_contact: region.frame as f32 / side,
        raggedness: each_side(outer.length),
        border_contour: each_outer(outer.contour),
        border_contour_squared: each_outer(outer.contour_squared),
        border_weakness: each_outer(outer.weakness),
        border_votes: each_outer(outer.votes),
        border_colour_step: each_outer(outer.colour_step).sqrt(),
        weakest_border: around.weakest_outer,
        strongest_inner_border: around.strongest_inner,
        inner_contour_squared: each_side(inner.contour_squared),
        inner_contour_fourth: each_side(inner.contour_fourth),
        inner_votes_cubed: each_side(inner.votes_cubed),
        mean_contour: (region.contour / size).sqrt(),
        lightness_spread: (lightness / 50.0).sqrt(),
        chroma_spread: ((a + b) / 50.0).sqrt(),
        neighbour_colour_likeness: each_outer(around.colour_likeness),
        neighbour_size_share: each_outer(around.size_share),
        persistence: layers_share,
        log_growth,
        log_change,
        size_agreement,
        picture_contour: (picture.contour / picture.size as f32).sqrt(),
        picture_lightness_spread: (picture.colour_spread()[0] / 50.0).sqrt(),
        has_embedding: f32::from(picture.has_embedding()),
        embedding_spread: embedding_spread(region),
        picture_embedding_spread: embedding_spread(picture),
        embedding_distinctness: distance(region.mean_embedding(), picture.mean_embedding()),
        neighbour_embedding_likeness: each_outer(around.embedding_likeness),
        neighbour_pull: each_outer(around.pull),
        closest_neighbour_likeness: around.closest_likeness,
    }
}

/// Describes each distinct segment, in the first layer that has it.
pub fn measure(volume: &Volume, log_sizes: &CostTable) -> DistinctSegments {
    // A segment's hash is the sum of a random number for each of its atoms (Zobrist hashing).
    let mut random = fastrand::Rng::with_seed(0);
    let marks: Vec<u64> = (0..volume.atom_count()).map(|_| random.u64(..)).collect();
    let (mut rows_by_mark, mut layer_counts) = (FxHashMap::default(), vec![]);
    let (mut row_of_segment, mut firsts) = (vec![], vec![]);
    for layer in &volume.layers {
        let mut sums = vec![0u64; layer.segments.count];
        for (&segment, &mark) in layer.segments.parts.iter().zip(&marks) {
            sums[segment as usize] = sums[segment as usize].wrapping_add(mark);
        }
        let known = layer_counts.len() as u32;
        let row = |sum: u64| {
            let row = *rows_by_mark.entry(sum).or_insert(layer_counts.len() as u32);
            layer_counts.resize(rows_by_mark.len(), 0);
            layer_counts[row as usize] += 1;
            row
        };
        let rows: Vec<u32> = sums.into_iter().map(row).collect();
        firsts.push(Vec::from_iter(rows.iter().map(|&row| row >= known)));
        row_of_segment.push(rows);
    }

    let mut picture = Region::default();
    volume.graph.regions.iter().for_each(|atom| picture.absorb(atom));
    let seams: Vec<Seam> =
        volume.graph.borders.iter().map(|border| Seam::of(border, volume)).collect();
    let of_layer = |index: usize| {
        let (layer, wanted) = (&volume.layers[index], &firsts[index]);
        let around = surroundings(layer, wanted, &seams, log_sizes.values(), volume);
        let row = |segment: usize| {
            let layers = layer_counts[row_of_segment[index][segment] as usize];
            describe(
                &layer.regions[segment],
                &around[segment],
                layers as f32 / volume.layers.len() as f32,
                &picture,
            )
            .values()
        };
        Vec::from_iter((0..wanted.len()).filter(|&segment| wanted[segment]).map(row))
    };
    let rows: Vec<_> = (0..volume.layers.len()).into_par_iter().map(of_layer).collect();
    DistinctSegments { rows: rows.concat(), row_of_segment }
}
