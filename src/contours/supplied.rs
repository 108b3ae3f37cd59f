//! A contour map from the caller.

use crate::error::{Result, bail};
use crate::raster::{Plane, Rect};

/// Accepts a map of the picture's size with values from 0 to 1.
pub fn checked(map: Plane<f32>, (width, height): (usize, usize)) -> Result<Plane<f32>> {
    if map.size() != (width, height) {
        bail!(
            BadInput,
            "the contour map is {}×{}, but the picture is {width}×{height}",
            map.width(),
            map.height()
        );
    }
    if let Some(value) = map.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        bail!(BadInput, "the contour map holds {value}, which is not from 0 to 1");
    }
    Ok(map)
}

/// Takes the greatest value in each working pixel, since a mean would fade thin lines.
pub fn resized(
    map: Option<&Plane<f32>>,
    part: Rect,
    (width, height): (usize, usize),
) -> Result<Plane<f32>> {
    let Some(map) = map else {
        bail!(BadOption, "option `contours` is `supplied`, but no contour map was given");
    };
    let span = |at: usize, full: usize, working: usize| {
        let [start, end] =
            [at, at + 1].map(|at| (at as u64 * full as u64 / working as u64) as usize);
        start..end
    };
    Ok(Plane::from_fn(width, height, |x, y| {
        let (rows, columns) = (span(y, part.size().1, height), span(x, part.size().0, width));
        let block =
            rows.flat_map(|y| &map.row(part.y as usize + y)[part.columns()][columns.clone()]);
        block.copied().fold(0.0, f32::max)
    }))
}
