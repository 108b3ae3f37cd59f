//! Segments a photograph with no parameters to guess: it is segmented at 30 scales, every
//! segment is costed, and belief propagation fuses the best (Bosch et al., BMVC 2017).
//!
//! ```
//! use cmmh::{Options, Picture, Preset};
//!
//! let halves = (0..64 * 48).flat_map(|i| if i % 64 < 32 { [200, 60, 40, 255] } else { [30, 90, 200, 255] });
//! let picture = Picture::from_rgba(64, 48, halves.collect())?; // or Picture::decode(&bytes)?
//! let labels = cmmh::segment(picture, &Options::new(Preset::Untrained))?;
//! assert_eq!(labels.count(), 2);
//! # Ok::<(), cmmh::Error>(())
//! ```

#![warn(missing_docs)]

mod contours;
mod costs;
pub mod editing;
mod error;
pub mod export;
mod fusion;
mod hypotheses;
mod metrics;
mod model;
mod options;
mod parallel;
mod pipeline;
mod postprocess;
mod preprocess;
mod progress;
mod raster;
mod regions;
mod truth;
pub mod tuning;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

pub use contours::Contours;
pub use costs::{Agreement, Cost, CostTable, DataTerm, Features, Histogram, Term};
pub use error::{Error, ErrorCode, Result};
pub use fusion::{Fusion, Sweep};
pub use hypotheses::{Component, Kernel, Layer, MergeTest, Replay, Volume};
pub use metrics::{Metric, RegionScores, Scores, Truth, ZicklerError, ZicklerMaps};
pub use model::load_weights;
pub use options::{OptionKind, OptionSpec};
pub use pipeline::{Options, Preset, Run, Session, segment};
pub use postprocess::Regions;
pub use preprocess::Working;
pub use progress::{Progress, Stage};
pub use raster::{Colour, LabelMap, MAX_PICTURE_PIXELS, Metadata, Picture, Plane, Rect};
pub use regions::Partition;
pub use truth::{LabelFolder, pair_among, pair_labels};
