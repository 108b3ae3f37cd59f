//! The segmentation volume: one picture segmented at many scales (§2.1).

pub mod budget;
mod cells;
mod felzenszwalb;
mod graph;
mod linkage;
mod mean_shift;
mod merge;
mod replay;
mod stack;
mod volume;
mod weights;

pub use graph::{Graph, GraphOptions, Nodes};
pub use linkage::Linkage;
pub use replay::{Component, MergeTest, Replay, replay};
pub use volume::{Layer, Volume};

use crate::error::Result;
use crate::options::{choices, options};
use crate::progress::Progress;
use crate::regions::Evidence;

choices! {
    /// The segmenter that makes the hypotheses.
    Kernel {
        /// Felzenszwalb and Huttenlocher's graph method. The hypotheses differ in κ.
        Felzenszwalb = "felzenszwalb",
        /// Comaniciu and Meer's mean shift. The hypotheses differ in bandwidth.
        MeanShift = "mean-shift",
        /// Merging cells across ever stronger contours. The hypotheses differ in where it stops.
        Merge = "merge",
    }
}

options! {
    HypothesisOptions for Hypotheses {
        /// The segmenter that makes the hypotheses. `merge` always works on cells.
        kernel as "kernel": Kernel = Kernel::Merge;
        /// What `merge` takes for the strength of a border: its contour alone, or with the difference
        /// in colour, or with the network's sense of objects.
        linkage as "linkage": Linkage = Linkage::Contour;
        /// How many hypotheses to make.
        count as "hypotheses": u32 = 30, linear(1, 64);
        /// Felzenszwalb's κ for the finest hypothesis. Larger gives larger segments.
        k as "k": f64 = 2401.0, log(10, 1_000_000);
        /// Mean shift's colour bandwidth for the finest hypothesis.
        bandwidth as "bandwidth": f64 = 6.0, log(1, 64);
        /// The strength of border at which the finest `merge` hypothesis stops.
        threshold as "threshold": f64 = 0.1, log(0.01, 1);
        /// The coarsest hypothesis's κ or threshold over the finest's. Bandwidth grows by its root.
        spread as "spread": f64 = 8.0, log(1, 100);
        /// The least size of a segment, in pixels at the working size.
        min_size as "minSize": u32 = 100, log(1, 10_000);
    }
}

impl HypothesisOptions {
    /// What the kernel's graph must be made of, given what the user chose.
    pub fn nodes(&self, chosen: Nodes) -> Nodes {
        if self.kernel == Kernel::Merge { Nodes::Cells } else { chosen }
    }

    /// Each layer's κ, bandwidth or threshold, finest first, in equal ratios.
    pub fn parameters(&self) -> Vec<f64> {
        let (finest, spread) = match self.kernel {
            Kernel::Felzenszwalb => (self.k, self.spread),
            Kernel::MeanShift => (self.bandwidth, self.spread.sqrt()),
            Kernel::Merge => (self.threshold, self.spread),
        };
        let steps = f64::from(self.count.max(2) - 1);
        (0..self.count).map(|layer| finest * libm::pow(spread, f64::from(layer) / steps)).collect()
    }
}

/// Runs the kernel at every scale.
pub fn hypothesise(
    graph: &Graph,
    evidence: Evidence,
    options: HypothesisOptions,
    progress: Progress,
) -> Result<Volume> {
    let HypothesisOptions { kernel, linkage, min_size, .. } = options;
    let parameters = options.parameters();
    let stack = match kernel {
        Kernel::Felzenszwalb => felzenszwalb::stack(graph, &parameters, min_size, progress),
        Kernel::MeanShift => {
            mean_shift::stack(graph, evidence.colours, &parameters, min_size, progress)
        }
        Kernel::Merge => merge::stack(graph, linkage, &parameters, min_size, progress),
    }?;
    progress.check()?;
    Volume::new(stack, kernel, &parameters, graph, evidence)
}
