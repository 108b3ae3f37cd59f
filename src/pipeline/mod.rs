//! The presets, the order of the stages, and what a change of options must compute again.

mod options;
mod parameter_file;
mod preset;
mod run;
mod session;

pub use options::Options;
pub use preset::Preset;
pub use run::Run;
pub use session::Session;

use std::sync::Arc;

use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{LabelMap, Picture};

/// Segments a picture. To try several options on one picture, use a [`Session`].
pub fn segment(picture: impl Into<Arc<Picture>>, options: &Options) -> Result<LabelMap> {
    let labels = Session::new(picture).run(options, Progress::default()).labels()?;
    Ok(Arc::unwrap_or_clone(labels))
}
