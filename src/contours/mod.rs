//! How likely each pixel is to lie on the border of an object.

mod gradient;
mod learned;
mod supplied;
mod thin;

pub use supplied::checked;
pub use thin::thin;

use crate::declare::{choices, options};
use crate::error::Result;
use crate::preprocess::Working;
use crate::raster::{Picture, Plane};
use crate::regions::Embedding;

choices! {
    /// Where the contour map comes from.
    Detector {
        /// A small neural network.
        Learned = "learned",
        /// The gradient of colour and texture at several scales. It uses no trained data.
        Gradient = "gradient",
        /// A map that the caller gave to the session.
        Supplied = "supplied",
        /// No contours at all.
        None = "none",
    }
}

options! {
    ContourOptions for Contours {
        /// Where the contour map comes from.
        contours "Detector": Detector = Detector::Learned;
    }
}

/// A contour map at the working size.
#[derive(Debug)]
pub struct Contours {
    /// From 0 to 1.
    pub strength: Plane<f32>,
    /// Only the learned detector gives one.
    pub(crate) embedding: Option<Embedding>,
}

impl Contours {
    /// Contours that come with no embedding.
    fn plain(strength: Plane<f32>) -> Self {
        Self { strength, embedding: None }
    }

    pub(crate) fn of_gradient(picture: &Picture) -> Self {
        Self::plain(gradient::detect(picture))
    }

    /// The caller's full-size map, at the working size.
    pub(crate) fn supplied(map: Option<&Plane<f32>>, working: &Working) -> Result<Self> {
        supplied::resized(map, working.covers, working.picture.size()).map(Self::plain)
    }

    pub(crate) fn none(picture: &Picture) -> Self {
        Self::plain(picture.map(|_| 0.0))
    }
}
