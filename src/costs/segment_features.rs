//! What the learned cost knows of a segment.
//!
//! No feature names a layer or a kernel, so the cost serves any volume, and a segment that
//! several layers share is described once.

use libm::logf;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::CostTable;
use crate::hypotheses::{Layer, Volume};
use crate::regions::{Border, Region, add, distance};

/// The number of features of a segment.
pub const SEGMENT_FEATURES: usize = 32;

/// Sizes count as a share of the picture, but of no more pixels than this, so that a larger
/// working size finds smaller things.
const REFERENCE_PIXELS: usize = 154_401;

/// The volume's distinct segments, as the learned cost sees them.
#[derive(Debug)]
pub struct SegmentFeatures {
    /// One row for each distinct segment.
    pub rows: Vec<[f32; SEGMENT_FEATURES]>,
    /// For each layer, the row of each of its segments.
    pub row_of_segment: Vec<Vec<u32>>,
}

/// What is measured on each border between atoms.
#[derive(Clone, Copy)]
struct Seam {
    ends: [usize; 2],
    /// The share of the layers that have this border.
    votes: f32,
    /// Its length, and its length times each of seven measures.
    sums: [f32; 8],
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
        let colour = distance(a.mean_colour(), b.mean_colour()) / 50.0;
        let weak = (1.0 - 4.0 * contour).max(0.0);
        let measures =
            [1.0, contour, contour * contour, contour.powi(4), weak, votes, votes.powi(3), colour];
        Self { ends, votes, sums: measures.map(|measure| measure * border.length as f32) }
    }
}

/// The seams around and inside one segment, and its neighbours.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    outer: [f32; 8],
    inner: [f32; 8],
    /// The most by which an outer seam falls short of all the votes.
    weakest_outer: f32,
    strongest_inner: f32,
    /// Length times the likeness of the segment across: in embedding, in colour, and in both
    /// embedding and contour, by how much of their union it is.
    likeness: [f32; 4],
    /// The likeness in embedding of the most alike neighbour.
    most_alike: f32,
    /// Summed over pixels and layers: how much larger, smaller and how alike in size the pixel's segment is there.
    growth: [f32; 3],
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
            add(&mut all[a].inner, seam.sums);
            all[a].strongest_inner = all[a].strongest_inner.max(seam.votes);
        } else if wanted[a] || wanted[b] {
            let regions = [&layer.regions[a], &layer.regions[b]];
            let alike = 1.0
                / (1.0
                    + (distance(regions[0].mean_embedding(), regions[1].mean_embedding()) / 2.0)
                        .powi(2));
            let colour = 1.0
                / (1.0
                    + (distance(regions[0].mean_colour(), regions[1].mean_colour()) / 15.0)
                        .powi(2));
            for (own, other) in [(a, regions[1]), (b, regions[0])] {
                let share = other.size as f32 / (regions[0].size + regions[1].size) as f32;
                let open = seam.sums[0] - seam.sums[1];
                add(&mut all[own].outer, seam.sums);
                add(
                    &mut all[own].likeness,
                    [
                        seam.sums[0] * alike,
                        seam.sums[0] * colour,
                        open * alike * share,
                        seam.sums[0] * share,
                    ],
                );
                all[own].weakest_outer = all[own].weakest_outer.max(1.0 - seam.votes);
                all[own].most_alike = all[own].most_alike.max(alike);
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
) -> [f32; SEGMENT_FEATURES] {
    let (size, side) = (region.size as f32, (region.size as f32).sqrt());
    let share = (size / (picture.size as usize).min(REFERENCE_PIXELS) as f32).min(1.0);
    let each_outer = |sum: f32| sum / around.outer[0].max(1.0);
    let each_side = |sum: f32| (sum / side).sqrt();
    let (spread, growth) = (region.colour_spread(), region.mean(around.growth));
    [
        logf(share),
        share.sqrt(),
        region.frame as f32 / side,
        each_side(around.outer[0]),
        each_outer(around.outer[1]),
        each_outer(around.outer[2]),
        each_outer(around.outer[4]),
        each_outer(around.outer[5]),
        each_outer(around.outer[7]).sqrt(),
        around.weakest_outer,
        around.strongest_inner,
        each_side(around.inner[2]),
        each_side(around.inner[3]),
        each_side(around.inner[6]),
        (region.contour / size).sqrt(),
        (spread[0] / 50.0).sqrt(),
        ((spread[1] + spread[2]) / 50.0).sqrt(),
        each_outer(around.likeness[1]),
        each_outer(around.likeness[3]),
        layers_share,
        growth[0],
        growth[1],
        growth[2],
        (picture.contour / picture.size as f32).sqrt(),
        (picture.colour_spread()[0] / 50.0).sqrt(),
        // The rest need the embedding, and the first of them tells whether there is one.
        f32::from(picture.has_embedding()),
        embedding_spread(region),
        embedding_spread(picture),
        distance(region.mean_embedding(), picture.mean_embedding()),
        each_outer(around.likeness[0]),
        each_outer(around.likeness[2]),
        around.most_alike,
    ]
}

/// Describes each distinct segment, in the first layer that has it.
pub fn measure(volume: &Volume, log_sizes: &CostTable) -> SegmentFeatures {
    // A segment is known by the sum of its atoms' random numbers.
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
        };
        Vec::from_iter((0..wanted.len()).filter(|&segment| wanted[segment]).map(row))
    };
    let rows: Vec<_> = (0..volume.layers.len()).into_par_iter().map(of_layer).collect();
    SegmentFeatures { rows: rows.concat(), row_of_segment }
}
