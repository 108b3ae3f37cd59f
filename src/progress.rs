//! How a caller follows and stops long work.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::error::{Result, bail};

/// The pipeline's stages, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Shrinking the picture to the working size.
    Resize,
    /// Converting and smoothing its colours.
    Colours,
    /// Detecting contours.
    Contours,
    /// Building the graph that the kernel cuts.
    Graph,
    /// Segmenting at every scale.
    Hypotheses,
    /// Costing every segment.
    Costs,
    /// Weighting and filtering the costs.
    Weighting,
    /// Belief propagation.
    Fusion,
    /// Joining pieces and merging small segments.
    Merging,
    /// Fitting borders to the full-size picture and numbering the regions.
    Labels,
}

impl Stage {
    /// Roughly how much of a whole run is done when this stage begins, from 0 to 1.
    pub fn fraction(self) -> f32 {
        f32::from(self as u8) / f32::from(Self::Labels as u8 + 1)
    }
}

/// A listener for stages and a flag that cancels. The default has neither.
#[derive(Clone, Copy, Default)]
pub struct Progress<'a> {
    cancel: Option<&'a AtomicBool>,
    listener: Option<&'a (dyn Fn(Stage) + Sync)>,
}

impl<'a> Progress<'a> {
    /// Work stops soon after `flag` is set, with [`ErrorCode::Cancelled`](crate::ErrorCode).
    #[must_use]
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// `listener` hears of each stage as it begins, on the thread that called the session.
    /// Cached stages are not reported.
    #[must_use]
    pub fn reported_to(self, listener: &'a (dyn Fn(Stage) + Sync)) -> Self {
        Self { listener: Some(listener), ..self }
    }

    /// Fails if the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            bail!(Cancelled, "cancelled");
        }
        Ok(())
    }

    pub(crate) fn begin(&self, stage: Stage) -> Result<()> {
        if let Some(listener) = self.listener {
            listener(stage);
        }
        self.check()
    }
}
