//! Planes at half and at twice their size. Sample i of a half-size plane lies on sample 2i.

use std::array::from_fn;
use std::ops::Range;

use crate::raster::Plane;

/// A plane of `N` channels.
pub type Map<const N: usize> = Plane<[f32; N]>;

#[inline(always)]
pub fn mix<const N: usize>(a: [f32; N], b: [f32; N], share: f32) -> [f32; N] {
    from_fn(|c| a[c] + (b[c] - a[c]) * share)
}

/// A map from the rows that `fill(y, row)` writes, in parallel.
pub fn map_of<const N: usize>(
    (width, height): (usize, usize),
    fill: &(dyn Fn(usize, &mut [[f32; N]]) + Sync),
) -> Map<N>
where
    [f32; N]: Default,
{
    Plane::par_rows(width, height, fill)
}

/// Smoothed with the weights 1, 2, 1. `read` gives the channels of one of the plane's values.
pub fn halved<T: Copy + Sync, const N: usize>(
    plane: &Plane<T>,
    read: impl Fn(T) -> [f32; N] + Sync,
) -> Map<N>
where
    [f32; N]: Default,
{
    let (width, height) = plane.size();
    let tent = |[a, b, c]: [[f32; N]; 3]| mix(mix(a, c, 0.5), b, 0.5);
    map_of((width.div_ceil(2), height.div_ceil(2)), &|y, row| {
        let rows = [(2 * y).saturating_sub(1), 2 * y, (2 * y + 1).min(height - 1)];
        let [above, here, below] = rows.map(|y| plane.row(y));
        let column = |x: usize| tent([read(above[x]), read(here[x]), read(below[x])]);
        let mut left = column(0);
        for (x, value) in row.iter_mut().enumerate() {
            let right = column((2 * x + 1).min(width - 1));
            *value = tent([left, column(2 * x), right]);
            left = right;
        }
    })
}

/// Row `y` of a map at twice its size, with means between its samples. It may be one too long.
pub fn doubled_row<const N: usize>(map: &Map<N>, y: usize) -> Vec<[f32; N]> {
    doubled_part(map, y, 0..2 * map.width())
}

/// Some columns of that row, of which the first is even.
pub fn doubled_part<const N: usize>(
    map: &Map<N>,
    y: usize,
    columns: Range<usize>,
) -> Vec<[f32; N]> {
    let [above, below] = [y / 2, y.div_ceil(2).min(map.height() - 1)].map(|y| map.row(y));
    let (first, last) = (columns.start / 2, above.len() - 1);
    let mut here = mix(above[first], below[first], 0.5);
    let pairs = (first..columns.end.div_ceil(2)).map(|x| {
        let x = (x + 1).min(last);
        let left = std::mem::replace(&mut here, mix(above[x], below[x], 0.5));
        [left, mix(left, here, 0.5)]
    });
    Vec::from_iter(pairs).into_flattened()
}

/// Halved so many times, and doubled again.
pub fn softened(map: &Map<1>, levels: u32) -> Map<1> {
    if levels == 0 {
        return map.clone();
    }
    let coarse = softened(&halved(map, |value| value), levels - 1);
    map_of(map.size(), &|y, row| {
        row.iter_mut().zip(doubled_row(&coarse, y)).for_each(|(value, soft)| *value = soft);
    })
}

/// The value between four samples. `read` gives the channels of one.
pub fn between<T: Copy, const N: usize>(
    plane: &Plane<T>,
    [x, y]: [f32; 2],
    read: impl Fn(T) -> [f32; N],
) -> [f32; N] {
    let pair = |at: f32, length: usize| {
        let first = (at as usize).min(length - 1);
        (first, (first + 1).min(length - 1), at - first as f32)
    };
    let ((left, right, across), (top, bottom, down)) =
        (pair(x, plane.width()), pair(y, plane.height()));
    let along = |row: &[T]| mix(read(row[left]), read(row[right]), across);
    mix(along(plane.row(top)), along(plane.row(bottom)), down)
}
