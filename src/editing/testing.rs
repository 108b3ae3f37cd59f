//! Masks and label maps for the tests of editing and export.

use super::Mask;
use crate::raster::{LabelMap, Plane};

/// The pixels marked `#`.
pub fn drawn(rows: &[&str]) -> Mask {
    Mask::from_plane(&grid(rows).map(|&pixel| pixel == b'#'))
}

/// One digit for each pixel.
pub fn numbered(rows: &[&str]) -> LabelMap {
    grid(rows).map(|&digit| u32::from(digit - b'0')).into()
}

fn grid(rows: &[&str]) -> Plane<u8> {
    Plane::new(rows[0].len(), rows.len(), rows.concat().into_bytes()).unwrap()
}

/// Labels below `count` in runs of any length, full of holes and of corners that touch.
pub fn random_labels(random: &mut fastrand::Rng, size: (usize, usize), count: u32) -> LabelMap {
    let change = random.f32();
    let mut label = random.u32(..count);
    let labels = Plane::from_fn(size.0, size.1, |_, _| {
        if random.f32() < change {
            label = random.u32(..count);
        }
        label
    });
    labels.into()
}

pub fn random_mask(random: &mut fastrand::Rng, size: (usize, usize)) -> Mask {
    Mask::from_plane(&random_labels(random, size, 3).map(|&label| label > 0))
}
