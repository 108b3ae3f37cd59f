//! The learned cost's inputs for each pair of an atom and a segment that holds it.
//!
//! A segment's own features are not enough: a background that has swallowed one coin is nearly
//! right as a whole, and wholly wrong for that coin.

use super::{CostTable, segment_features};
use crate::error::Result;
use crate::hypotheses::{Volume, budget};
use crate::model::{AtomFeatures, COST_FEATURES, SegmentFeatures, cost_feature_names};
use crate::regions::{Region, distance};

/// The features of each atom in each distinct segment that holds it.
#[derive(Debug)]
pub struct Features {
    /// The segment's features, then the atom's.
    pub rows: Vec<[f32; COST_FEATURES]>,
    /// The row for each atom in each layer, at `atom × layers + layer`.
    pub row_of: Vec<u32>,
}

/// How an atom sits in a segment. `home` is the atom's segment in a fine layer, and `log_sizes`
/// are those of its segments in all layers.
fn belonging(
    atom: &Region,
    home: &Region,
    segment: &Region,
    log_size: f32,
    log_sizes: &[f32],
) -> AtomFeatures {
    let mean = |of: fn(f32) -> f32| {
        log_sizes.iter().map(|other| of(other - log_size)).sum::<f32>() / log_sizes.len() as f32
    };
    let (embedding, colour) = (segment.mean_embedding(), segment.mean_colour());
    AtomFeatures {
        atom_embedding_distance: distance(atom.mean_embedding(), embedding),
        home_embedding_distance: distance(home.mean_embedding(), embedding),
        atom_colour_distance: (distance(atom.mean_colour(), colour) / 50.0).sqrt(),
        home_colour_distance: (distance(home.mean_colour(), colour) / 50.0).sqrt(),
        atom_share: (atom.size as f32 / segment.size as f32).sqrt(),
        atom_log_growth: mean(|ratio| ratio),
        far_smaller_share: mean(|ratio| f32::from(ratio < -0.7)),
        far_larger_share: mean(|ratio| f32::from(ratio > 0.7)),
    }
}

impl Features {
    /// The name of each value in a row.
    pub fn names() -> impl Iterator<Item = &'static str> {
        cost_feature_names()
    }
}

pub fn features(volume: &Volume) -> Result<Features> {
    let logs =
        |regions: &[Region]| regions.iter().map(|region| libm::logf(region.size as f32)).collect();
    let log_sizes = CostTable::from_segments(
        volume,
        &Vec::from_iter(volume.layers.iter().map(|layer| logs(&layer.regions))),
    );
    let segments = segment_features::measure(volume, &log_sizes);

    let mut features =
        Features { rows: vec![], row_of: Vec::with_capacity(log_sizes.values().len()) };
    // For each distinct segment, the last row that was made for it.
    let mut last_rows = vec![None; segments.rows.len()];
    for (atom, (region, log_sizes)) in volume.graph.regions.iter().zip(log_sizes.rows()).enumerate()
    {
        let (first_row, home) =
            (features.rows.len() as u32, volume.layers[volume.layers.len() / 3].region_at(atom));
        for ((layer, distinct), &log_size) in
            volume.layers.iter().zip(&segments.row_of_segment).zip(log_sizes)
        {
            let segment = distinct[layer.segments.parts[atom] as usize] as usize;
            let row = last_rows[segment].filter(|&row| row >= first_row).unwrap_or_else(|| {
                let mut row = [0.0; _];
                let (of_segment, of_atom) = row.split_at_mut(SegmentFeatures::NAMES.len());
                of_segment.copy_from_slice(&segments.rows[segment]);
                let fit = belonging(region, home, layer.region_at(atom), log_size, log_sizes);
                of_atom.copy_from_slice(&fit.values());
                features.rows.push(row);
                features.rows.len() as u32 - 1
            });
            last_rows[segment] = Some(row);
            features.row_of.push(row);
        }
        budget::check(size_of_val(&features.rows[..]) as u64)?;
    }
    Ok(features)
}
