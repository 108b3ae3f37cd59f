//! A rectangle of values.

use std::ops::{Deref, Range};

use super::Rect;
use crate::error::{Result, bail};
use crate::parallel::for_each_chunk;

/// Three channels of about 0–255, and a fourth lane that makes a colour one SIMD vector.
pub type Colour = [f32; 4];

/// One value for each pixel, row by row. It is never empty, and derefs to its slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane<T> {
    width: usize,
    values: Vec<T>,
}

impl<T> Plane<T> {
    /// Wraps `width × height` values.
    pub fn new(width: usize, height: usize, values: Vec<T>) -> Result<Self> {
        if values.is_empty() || width.checked_mul(height) != Some(values.len()) {
            bail!(BadInput, "{} values do not fill {width}×{height} pixels", values.len());
        }
        Ok(Self { width, values })
    }

    /// For values that are known to be whole rows of `width`.
    pub(crate) fn from_rows(width: usize, values: Vec<T>) -> Self {
        debug_assert!(!values.is_empty() && values.len().is_multiple_of(width));
        Self { width, values }
    }

    /// Calls `value(x, y)` for each pixel.
    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut value: impl FnMut(usize, usize) -> T,
    ) -> Self {
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self::from_rows(width, values)
    }

    /// Calls `fill(y, row)` for each row, in parallel.
    pub(crate) fn par_rows(
        width: usize,
        height: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Self
    where
        T: Clone + Default + Send,
    {
        let mut values = vec![T::default(); width * height];
        for_each_chunk(&mut values, width, 16, &fill);
        Self::from_rows(width, values)
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height())
    }

    /// Row `y`.
    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.width..][..self.width]
    }

    /// The rows, top first.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width)
    }

    /// A plane of the same size, with `f` of each value.
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Plane<U> {
        Plane::from_rows(self.width, self.values.iter().map(f).collect())
    }

    /// A part of it at another size. Each pixel takes the value under its centre.
    pub(crate) fn resized(&self, part: Rect, (width, height): (usize, usize)) -> Self
    where
        T: Copy,
    {
        let (xs, ys) = (middles(part.columns(), width), middles(part.rows(), height));
        let mut values = Vec::with_capacity(width * height);
        ys.iter().map(|&y| self.row(y)).for_each(|row| values.extend(xs.iter().map(|&x| row[x])));
        Self::from_rows(width, values)
    }

    /// The smallest rectangle around the values that are `wanted`, if any is.
    pub(crate) fn bounds_of(&self, wanted: impl Fn(&T) -> bool) -> Option<Rect> {
        let rows = self.rows().zip(0..).filter_map(|(row, y)| {
            let (first, last) = (row.iter().position(&wanted)?, row.iter().rposition(&wanted)?);
            Some(Rect { x: first as u32, y, width: (last + 1 - first) as u32, height: 1 })
        });
        rows.reduce(Rect::union)
    }

    /// The values, to change in place.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The values.
    pub fn into_vec(self) -> Vec<T> {
        self.values
    }
}

/// The pixel at the middle of each of `count` equal parts of a range.
pub(crate) fn middles(range: Range<usize>, count: usize) -> Vec<usize> {
    let (length, count) = (range.len() as u64, count as u64);
    (0..count).map(|i| range.start + ((2 * i + 1) * length / (2 * count)) as usize).collect()
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}
