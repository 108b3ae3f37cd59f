//! What the learned cost knows of an atom's claim to a segment.
//!
//! A segment's own features are not enough: a background that has swallowed one coin is nearly
//! right as a whole, and wholly wrong for that coin.

use super::CostTable;
use super::segment_features::{self, SEGMENT_FEATURES};
use crate::hypotheses::Volume;
use crate::regions::{Region, distance};

const ATOM_FEATURES: usize = 8;

/// The features of each atom in each distinct segment that holds it.
#[derive(Debug)]
pub struct Features {
    /// The segment's features, then the atom's.
    pub rows: Vec<[f32; SEGMENT_FEATURES + ATOM_FEATURES]>,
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
) -> [f32; ATOM_FEATURES] {
    let mean = |of: fn(f32) -> f32| {
        log_sizes.iter().map(|other| of(other - log_size)).sum::<f32>() / log_sizes.len() as f32
    };
    let (embedding, colour) = (segment.mean_embedding(), segment.mean_colour());
    [
        distance(atom.mean_embedding(), embedding),
        distance(home.mean_embedding(), embedding),
        (distance(atom.mean_colour(), colour) / 50.0).sqrt(),
        (distance(home.mean_colour(), colour) / 50.0).sqrt(),
        (atom.size as f32 / segment.size as f32).sqrt(),
        mean(|ratio| ratio),
        // The shares of layers in which the atom's segment is far smaller, and far larger.
        mean(|ratio| f32::from(ratio < -0.7)),
        mean(|ratio| f32::from(ratio > 0.7)),
    ]
}

pub fn features(volume: &Volume) -> Features {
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
                row[..SEGMENT_FEATURES].copy_from_slice(&segments.rows[segment]);
                row[SEGMENT_FEATURES..].copy_from_slice(&belonging(
                    region,
                    home,
                    layer.region_at(atom),
                    log_size,
                    log_sizes,
                ));
                features.rows.push(row);
                features.rows.len() as u32 - 1
            });
            last_rows[segment] = Some(row);
            features.row_of.push(row);
        }
    }
    features
}
