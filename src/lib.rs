//! Image segmentation by cost minimisation of multiple hypotheses.

mod error;
mod progress;
mod raster;

pub use error::{Error, ErrorCode, Result};
pub use progress::{Progress, Stage};
pub use raster::{LabelMap, MAX_PICTURE_PIXELS, Picture, Plane};
