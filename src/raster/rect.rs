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

    pub(crate) fn columns(self) -> Range<usize> {
        self.x as usize..(self.x + self.width) as usize
    }

    pub(crate) fn rows(self) -> Range<usize> {
        self.y as usize..(self.y + self.height) as usize
    }
}
