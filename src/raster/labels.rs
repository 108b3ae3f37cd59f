//! A segmentation: one label for each pixel.

use std::ops::Deref;

use super::Plane;
use crate::error::Result;

/// One label for each pixel, none above [`count`](Self::count). It derefs to its [`Plane`].
///
/// In a map that the pipeline made, labels run from 1 to `count` in order of first appearance,
/// each is one 4-connected region, and 0 marks fully transparent pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelMap {
    labels: Plane<u32>,
    count: u32,
}

impl LabelMap {
    /// Wraps `width × height` labels as they are.
    pub fn new(width: usize, height: usize, labels: Vec<u32>) -> Result<Self> {
        Plane::new(width, height, labels).map(Self::from)
    }

    /// For labels whose largest is known.
    pub(crate) fn counted(labels: Plane<u32>, count: u32) -> Self {
        Self { labels, count }
    }

    /// The largest label.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The labels, row by row.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }
}

impl From<Plane<u32>> for LabelMap {
    fn from(labels: Plane<u32>) -> Self {
        Self { count: labels.iter().copied().max().unwrap_or(0), labels }
    }
}

impl Deref for LabelMap {
    type Target = Plane<u32>;

    fn deref(&self) -> &Plane<u32> {
        &self.labels
    }
}
