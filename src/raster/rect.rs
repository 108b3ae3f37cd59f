//! A rectangle of pixels.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rect {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// All of a picture of the given size.
    pub(crate) fn whole((width, height): (usize, usize)) -> Self {
        Self { x: 0, y: 0, width: width as u32, height: height as u32 }
    }

    pub(crate) fn size(self) -> (usize, usize) {
        (self.width as usize, self.height as usize)
    }

    pub(crate) fn holds(self, x: u32, y: u32) -> bool {
        self.columns().contains(&(x as usize)) && self.rows().contains(&(y as usize))
    }

    /// The smallest rectangle around both. An empty one adds nothing.
    pub(crate) fn union(self, other: Self) -> Self {
        if self.width == 0 || other.width == 0 {
            return if self.width == 0 { other } else { self };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// With a margin on every side, as far as a picture of the given size has room for it.
    pub(crate) fn padded(self, margin: u32, size: (usize, usize)) -> Self {
        self.padded_by([margin; 2], size)
    }

    /// The same, with one margin at the left and right and another above and below.
    pub(crate) fn padded_by(self, [across, down]: [u32; 2], size: (usize, usize)) -> Self {
        let (x, y) = (self.x.saturating_sub(across), self.y.saturating_sub(down));
        let right = (self.x + self.width).saturating_add(across).min(size.0 as u32);
        let bottom = (self.y + self.height).saturating_add(down).min(size.1 as u32);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// What of it lies in a picture of the given size, if anything.
    pub(crate) fn within(self, (columns, rows): (usize, usize)) -> Option<Self> {
        let width = self.width.min((columns as u32).saturating_sub(self.x));
        let height = self.height.min((rows as u32).saturating_sub(self.y));
        (width > 0 && height > 0).then_some(Self { width, height, ..self })
    }

    pub(crate) fn columns(self) -> Range<usize> {
        self.x as usize..(self.x + self.width) as usize
    }

    pub(crate) fn rows(self) -> Range<usize> {
        self.y as usize..(self.y + self.height) as usize
    }
}
