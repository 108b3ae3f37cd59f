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

use crate::declare::{OptionGroup, OptionSpec, choices, options};
use crate::error::Result;
use crate::progress::Progress;
use crate::regions::Evidence;
use stack::Stack;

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

impl Kernel {
    pub(crate) fn segmenter(self) -> &'static Segmenter {
        match self {
            Self::Felzenszwalb => &felzenszwalb::SEGMENTER,
            Self::MeanShift => &mean_shift::SEGMENTER,
            Self::Merge => &merge::SEGMENTER,
        }
    }

    /// What the parameter in which its hypotheses differ is called, such as "κ".
    pub fn parameter_name(self) -> &'static str {
        self.segmenter().parameter_name
    }
}

/// All that the rest of the crate knows of a kernel.
pub(crate) struct Segmenter {
    /// The option that gives the finest hypothesis's parameter.
    pub finest: &'static OptionSpec,
    pub parameter_name: &'static str,
    /// The coarsest hypothesis's parameter over the finest's, given the option `spread`.
    pub range: fn(f64) -> f64,
    /// Whether it can work on pixels. Every kernel can work on cells.
    pub takes_pixels: bool,
    /// Whether it reads the weights of the graph's edges.
    pub weighs_edges: bool,
    /// Makes one layer for each of the parameters, which are in rising order.
    pub run: fn(&Graph, Evidence, &[f64], HypothesisOptions, Progress) -> Result<Stack>,
}

options! {
    HypothesisOptions for Hypotheses {
        /// The segmenter that makes the hypotheses. `merge` always works on cells.
        kernel "Kernel": Kernel = Kernel::Merge;
        /// What `merge` takes for the strength of a border: its contour alone, or with the difference
        /// in colour, or with the network's sense of objects.
        linkage "Linkage": Linkage = Linkage::Object => when |own, _| own.kernel == Kernel::Merge;
        /// How many hypotheses to make.
        hypotheses "Count": u32 = 30, linear(1, 64);
        /// Felzenszwalb's κ for the finest hypothesis. Larger gives larger segments.
        k "Finest κ": f64 = 2401.0, log(10, 1_000_000) => when |own, _| own.sweeps(&Self::K);
        /// Mean shift's colour bandwidth for the finest hypothesis.
        bandwidth "Finest bandwidth": f64 = 6.0, log(1, 64)
            => when |own, _| own.sweeps(&Self::BANDWIDTH);
        /// The strength of border at which the finest `merge` hypothesis stops.
        threshold "Finest contour threshold": f64 = 0.15, log(0.01, 1)
            => when |own, _| own.sweeps(&Self::THRESHOLD);
        /// The coarsest hypothesis's κ or threshold over the finest's. Bandwidth grows by its root.
        spread "Range, coarsest ÷ finest": f64 = 4.4, log(1, 100) => when |_, plan| plan.fuses;
        /// The least size of a segment, in pixels at the working size.
        min_size "Minimum size": u32 = 30, log(1, 10_000);
    }
}

impl HypothesisOptions {
    /// Whether the hypotheses differ in this option.
    fn sweeps(&self, option: &OptionSpec) -> bool {
        self.kernel.segmenter().finest.name == option.name
    }

    /// What the kernel's graph must be made of, given what the user chose.
    pub fn nodes(&self, chosen: Nodes) -> Nodes {
        if self.kernel.segmenter().takes_pixels { chosen } else { Nodes::Cells }
    }

    /// Each layer's κ, bandwidth or threshold, finest first, in equal ratios.
    pub fn parameters(&self) -> Vec<f64> {
        let Segmenter { finest, range, .. } = self.kernel.segmenter();
        let finest = self.get(finest.name).and_then(|value| value.as_f64());
        let (finest, range) = (finest.expect("a kernel sweeps a number"), range(self.spread));
        let steps = f64::from(self.hypotheses.max(2) - 1);
        (0..self.hypotheses)
            .map(|layer| finest * libm::pow(range, f64::from(layer) / steps))
            .collect()
    }
}

/// Runs the kernel at every scale.
pub fn hypothesise(
    graph: &Graph,
    evidence: Evidence,
    options: HypothesisOptions,
    progress: Progress,
) -> Result<Volume> {
    let parameters = options.parameters();
    let stack = (options.kernel.segmenter().run)(graph, evidence, &parameters, options, progress)?;
    progress.check()?;
    Volume::new(stack, options.kernel, &parameters, graph, evidence, progress)
}
