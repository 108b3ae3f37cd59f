//! Turning stored pixels upright.
//!
//! `image` can do this, but it aborts when memory runs out, and it turns a portrait photograph
//! from a phone on one thread, against the cache.

use bytemuck::Zeroable;
use image::metadata::Orientation;

use super::zeroed;
use crate::error::Result;
use crate::parallel::for_each_chunk;
use crate::raster::Plane;

/// Rows that are turned together, so that each cache line of the source is read once.
const BAND: usize = 16;

/// An orientation as steps: reverse each stored row, reverse their order, then transpose.
struct Steps {
    mirror: bool,
    flip: bool,
    transpose: bool,
}

impl From<Orientation> for Steps {
    fn from(orientation: Orientation) -> Self {
        let exif = orientation.to_exif();
        Self {
            mirror: matches!(exif, 2 | 3 | 7 | 8),
            flip: matches!(exif, 3 | 4 | 6 | 7),
            transpose: exif >= 5,
        }
    }
}

/// A pair of values across and down, such as a size, as it is for the upright picture.
pub(super) fn upright_pair<T>(stored: (T, T), orientation: Orientation) -> (T, T) {
    if Steps::from(orientation).transpose { (stored.1, stored.0) } else { stored }
}

pub(super) fn upright<T: Copy + Zeroable + Send + Sync>(
    mut stored: Plane<T>,
    orientation: Orientation,
) -> Result<Plane<T>> {
    let Steps { mirror, flip, transpose } = orientation.into();
    let (width, height) = stored.size();
    if !transpose {
        if flip {
            stored.values_mut().reverse();
        }
        if mirror != flip {
            stored.values_mut().chunks_exact_mut(width).for_each(<[_]>::reverse);
        }
        return Ok(stored);
    }
    let mut turned = zeroed(stored.len())?;
    for_each_chunk(&mut turned, BAND * height, 1, &|band, rows| {
        for x in 0..height {
            let source = stored.row(if flip { height - 1 - x } else { x });
            for (pixel, y) in rows[x..].iter_mut().step_by(height).zip(band * BAND..) {
                *pixel = source[if mirror { width - 1 - y } else { y }];
            }
        }
    });
    Ok(Plane::from_rows(height, turned))
}
