//! Image segmentation by cost minimisation of multiple hypotheses.

pub mod editing;
mod error;
pub mod export;
mod metrics;
mod progress;
mod raster;
mod truth;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

pub use error::{Error, ErrorCode, Result};
pub use metrics::{Metric, RegionScores, Scores, Truth, ZicklerError, ZicklerMaps};
pub use progress::{Progress, Stage};
pub use raster::{LabelMap, MAX_PICTURE_PIXELS, Picture, Plane};
pub use truth::LabelFolder;
