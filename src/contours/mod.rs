//! How likely each pixel is to lie on the border of an object.

mod gradient;
mod learned;
mod supplied;
mod thin;

pub use supplied::checked;
pub use thin::thin;

use crate::error::Result;
use crate::options::{choices, options};
use crate::preprocess::Working;
use crate::progress::Progress;
use crate::raster::Plane;
use crate::regions::Embedding;

choices! {
    /// Where the contour map comes from.
    Detector {
        /// A small neural network, trained on BSDS300.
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
        detector as "contours": Detector = Detector::Learned;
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

/// Finds the contours of a picture at the working size.
pub fn detect(
    Working { picture, covers }: &Working,
    detector: Detector,
    supplied: Option<&Plane<f32>>,
    progress: Progress,
) -> Result<Contours> {
    let strength = match detector {
        Detector::Learned => return learned::detect(picture, progress),
        Detector::Gradient => gradient::detect(picture),
        Detector::Supplied => supplied::resized(supplied, *covers, picture.size())?,
        Detector::None => picture.map(|_| 0.0),
    };
    Ok(Contours { strength, embedding: None })
}
