//! The segmentation volume: one picture segmented at many scales (§2.1).

mod cells;
mod felzenszwalb;
mod graph;
mod mean_shift;
mod merge;
mod replay;
mod stack;
mod volume;

pub use graph::{Graph, GraphOptions, Nodes};
pub use replay::{Component, MergeTest, Replay, replay};
pub use volume::{Layer, Volume};

use crate::error::Result;
use crate::options::{choices, options};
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
        /// `merge` and `felzenszwalb` by turns.
        Mixed = "mixed",
    }
}

options! {
    HypothesisOptions for Hypotheses {
        /// The segmenter that makes the hypotheses. `merge` and `mixed` always work on cells.
        kernel as "kernel": Kernel = Kernel::Mixed;
        /// How many hypotheses to make.
        count as "hypotheses": u32 = 30, linear(1, 64);
        /// Felzenszwalb's κ for the finest hypothesis. Larger gives larger segments.
        k as "k": f64 = 20_000.0, log(10, 1_000_000);
        /// Mean shift's colour bandwidth for the finest hypothesis.
        bandwidth as "bandwidth": f64 = 6.0, log(1, 64);
        /// The contour strength at which the finest `merge` hypothesis stops.
        threshold as "threshold": f64 = 0.1, log(0.01, 1);
        /// The coarsest hypothesis's κ or threshold over the finest's. Bandwidth grows by its root.
        spread as "spread": f64 = 7.0, log(1, 100);
        /// The least size of a segment, in pixels at the working size.
        min_size as "minSize": u32 = 100, log(1, 10_000);
    }
}

impl HypothesisOptions {
    /// What the kernel's graph must be made of, given what the user chose.
    pub fn nodes(&self, chosen: Nodes) -> Nodes {
        if matches!(self.kernel, Kernel::Merge | Kernel::Mixed) { Nodes::Cells } else { chosen }
    }

    /// Each layer's kernel and swept parameter, finest first, in equal ratios.
    pub fn schedule(&self) -> Vec<(Kernel, f64)> {
        let layer = |index: u32| {
            let growth =
                libm::pow(self.spread, f64::from(index) / f64::from(self.count.max(2) - 1));
            match (self.kernel, index % 2) {
                (Kernel::Felzenszwalb, _) | (Kernel::Mixed, 1) => {
                    (Kernel::Felzenszwalb, self.k * growth)
                }
                (Kernel::MeanShift, _) => (Kernel::MeanShift, self.bandwidth * growth.sqrt()),
                (Kernel::Merge | Kernel::Mixed, _) => (Kernel::Merge, self.threshold * growth),
            }
        };
        (0..self.count).map(layer).collect()
    }
}

/// Runs the kernel at every scale.
pub fn hypothesise(
    graph: &Graph,
    evidence: Evidence,
    options: HypothesisOptions,
    progress: Progress,
) -> Result<Volume> {
    let schedule = options.schedule();
    let run = |kernel: Kernel| {
        let parameters: Vec<f64> =
            schedule.iter().filter(|layer| layer.0 == kernel).map(|layer| layer.1).collect();
        match kernel {
            _ if parameters.is_empty() => Ok(Stack::empty(graph.node_count())),
            Kernel::Felzenszwalb => {
                felzenszwalb::stack(graph, &parameters, options.min_size, progress)
            }
            Kernel::MeanShift => {
                mean_shift::stack(graph, evidence.colours, &parameters, options.min_size, progress)
            }
            Kernel::Merge | Kernel::Mixed => {
                merge::stack(graph, &parameters, options.min_size, progress)
            }
        }
    };
    let stack = match options.kernel {
        Kernel::Mixed => {
            let (merged, cut) = rayon::join(|| run(Kernel::Merge), || run(Kernel::Felzenszwalb));
            merged?.interleave(cut?)
        }
        kernel => run(kernel)?,
    };
    progress.check()?;
    Ok(Volume::new(stack, &schedule, graph, evidence))
}
