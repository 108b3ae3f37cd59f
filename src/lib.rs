//! Splits a photograph into regions, with no parameters to guess.
//!
//! No one scale suits a whole picture. So `cmmh` segments it at 30 scales, gives every segment a
//! cost, and lets each place take the segment that costs least there (Bosch et al., BMVC 2017).
//!
//! # Segmenting a picture
//!
//! [`segment`] takes a [`Picture`] and gives a [`LabelMap`]: for each pixel, the number of its region.
//!
//! ```
//! use cmmh::{Options, Picture};
//!
//! // From a file, this would be `Picture::decode(&std::fs::read("photo.jpg")?)?`.
//! let (red, blue) = ([200, 60, 40, 255], [30, 90, 200, 255]);
//! let halves = (0..64 * 48).flat_map(|i| if i % 64 < 32 { red } else { blue });
//! let picture = Picture::from_rgba(64, 48, halves.collect())?;
//!
//! let labels = cmmh::segment(picture, &Options::default())?;
//! assert_eq!((labels.count(), labels.row(0)[0], labels.row(0)[63]), (2, 1, 2));
//! # Ok::<(), cmmh::Error>(())
//! ```
//!
//! # Trying several settings
//!
//! [`Options`] start from a [`Preset`]. The one that most people want to change is `detail`. A
//! [`Session`] keeps the result of each stage, and computes again only what a change affects.
//!
//! ```
//! use cmmh::{Options, Picture, Progress, Session};
//!
//! # let picture = Picture::from_rgba(8, 8, vec![255; 256])?;
//! let mut session = Session::new(picture);
//! let mut options = Options::default();
//! for detail in [0.2, 0.5, 0.8] {
//!     options.set_detail(detail)?;
//!     let labels = session.run(&options, Progress::default()).labels()?;
//!     println!("{} regions at a detail of {detail}", labels.count());
//! }
//! # Ok::<(), cmmh::Error>(())
//! ```
//!
//! # Going further
//!
//! | to | see |
//! |---|---|
//! | Write label maps, outlines, COCO, YOLO or tables | [`export`] |
//! | Read annotations that other tools wrote | [`import`] |
//! | Cut an object out, with soft alpha | [`matting`] |
//! | Select objects by clicking, with undo and saved work | [`editing`] |
//! | Score a result against human labels | [`Truth`] and [`metrics`] |
//! | Learn the options that suit your pictures | [`tuning`] |
//! | Look at the contours, the hypotheses and their costs | [`stages`] |
//! | Segment the frames of a video steadily | [`Video`] |
//! | Use weights that you trained | [`Model`] |
//!
//! # Cargo features
//!
//! Both are on by default. `weights` builds the trained model in: without it, give each session a
//! [`Model`], or use [`Preset::Untrained`]. `cli` builds the command `cmmh`, which a library does
//! not need.

#![warn(missing_docs)]
#![cfg_attr(
    lean,
    allow(unused, reason = "the lean wasm leaves out the callers of much of the crate")
)]

mod contours;
mod costs;
mod declare;
pub mod editing;
mod error;
pub mod export;
mod fusion;
mod hypotheses;
pub mod import;
pub mod matting;
pub mod metrics;
mod model;
mod parallel;
mod pipeline;
mod postprocess;
mod preprocess;
mod progress;
pub mod raster;
mod regions;
mod text;
pub mod truth;
pub mod tuning;
mod video;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

pub use error::{Error, ErrorCode, Result};
#[doc(inline)]
pub use metrics::Truth;
pub use model::Model;
pub use pipeline::{Options, Preset, Session, segment};
pub use progress::Progress;
#[doc(inline)]
pub use raster::{LabelMap, Picture};
pub use video::{Frame, Video};

/// The values of the [`Options`] that are choices, and the declarations of all of them.
pub mod options {
    pub use crate::contours::Detector;
    pub use crate::costs::Weighting;
    pub use crate::declare::{OptionKind, OptionSpec};
    pub use crate::hypotheses::{Kernel, Linkage, Nodes};
    pub use crate::preprocess::ColourSpace;
}

/// The intermediate results of the pipeline. A [`Run`](stages::Run) gives each of them.
pub mod stages {
    pub use crate::contours::Contours;
    pub use crate::costs::{Agreement, Cost, CostTable, DataTerm, Features, Histogram, Term};
    pub use crate::fusion::{Fusion, Sweep};
    pub use crate::hypotheses::{Component, Layer, MergeTest, Replay, Volume};
    pub use crate::pipeline::Run;
    pub use crate::postprocess::Regions;
    pub use crate::preprocess::Working;
    pub use crate::progress::Stage;
    pub use crate::regions::Partition;
}
