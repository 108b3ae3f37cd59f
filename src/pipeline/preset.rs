//! Named settings of every option.

use super::Options;
use crate::contours::Detector;
use crate::costs::{Weighting, WeightingOptions};
use crate::declare::choices;
use crate::fusion::FusionOptions;
use crate::hypotheses::{GraphOptions, HypothesisOptions, Kernel, Linkage, Nodes};
use crate::postprocess::MergeOptions;
use crate::preprocess::{ColourOptions, ColourSpace};

choices! {
    /// A named setting of every option.
    Preset {
        /// The best segmentation that the method gives.
        Default = "default",
        /// The method of the paper and of its authors' program, with the learned contours.
        Paper = "paper",
        /// Uses nothing that was learned, and so needs no weights.
        Untrained = "untrained",
        /// One plain run of Felzenszwalb and Huttenlocher's segmenter: σ 0.8, k 300, min 50.
        Felzenszwalb = "felzenszwalb",
    }
}

impl Preset {
    pub(super) fn options(self) -> Options {
        let options = match self {
            Self::Default => Options::default(),
            Self::Paper => paper(),
            Self::Untrained => untrained(),
            Self::Felzenszwalb => felzenszwalb(),
        };
        Options { preset: self, ..options }
    }
}

fn paper() -> Options {
    let mut options = Options::default();
    options.colours =
        ColourOptions { colour_space: ColourSpace::StretchedLab, sigma: 0.0, smoothing: 900.0 };
    options.graph = GraphOptions { nodes: Nodes::Pixels, colour_weight: 4.0, contour_weight: 50.0 };
    // The authors' κ runs from 2,401 to 16,651. They give no bandwidths; these were chosen on the
    // training split.
    options.hypotheses = HypothesisOptions {
        kernel: Kernel::Felzenszwalb,
        k: 2401.0,
        linkage: Linkage::Contour,
        threshold: 0.1,
        bandwidth: 16.0,
        spread: 6.935,
        min_size: 100,
        ..options.hypotheses
    };
    options.weighting = WeightingOptions {
        weighting: Weighting::Crossed,
        edge_weight: 0.5,
        stability_weight: 0.5,
        learned_weight: 0.0,
        median: true,
        focus: 0.0,
        ..options.weighting
    };
    options.fusion = FusionOptions { lambda: 1e-4, sweeps: 10 };
    options.merging = MergeOptions { join: true, merge_slivers: true, merge_below: 0.0 };
    options.fit.snap = false;
    options
}

fn untrained() -> Options {
    let mut options = Options::default();
    options.contours.contours = Detector::Gradient;
    options.hypotheses = HypothesisOptions {
        linkage: Linkage::Colour,
        threshold: 0.205,
        spread: 4.0,
        min_size: 100,
        ..options.hypotheses
    };
    options.weighting = WeightingOptions { median: false, focus: 30.0, ..paper().weighting };
    options.merging.merge_below = 0.0;
    options
}

fn felzenszwalb() -> Options {
    let mut options = paper();
    options.colours = ColourOptions { colour_space: ColourSpace::Rgb, sigma: 0.8, smoothing: 0.0 };
    options.contours.contours = Detector::None;
    options.graph = GraphOptions { nodes: Nodes::Pixels, colour_weight: 1.0, contour_weight: 0.0 };
    options.hypotheses =
        HypothesisOptions { hypotheses: 1, k: 300.0, min_size: 50, ..options.hypotheses };
    options.merging.merge_slivers = false;
    options
}
