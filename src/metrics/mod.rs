//! How well a segmentation agrees with a picture's human segmentations.
//!
//! Labels are compared as they are: 0 is a label like any other, and pieces that share a label are
//! one segment.

mod boundary;
mod distance;
mod metric;
mod overlap;
mod zickler;

use std::sync::OnceLock;

use boundary::{Boundary, Gaps, HumanBoundaries};
pub(crate) use metric::mean;
pub use metric::{Metric, Scores};
use overlap::Overlay;
pub use overlap::RegionScores;
use zickler::Tolerance;
pub use zickler::{ZicklerError, ZicklerMaps};

use crate::error::{Result, bail};
use crate::raster::{LabelMap, Picture, Plane};

/// A picture's human segmentations, prepared so that many segmentations can be scored against them.
///
/// It keeps only their runs and boundaries, and nothing for each pixel.
///
/// ```
/// use cmmh::{LabelMap, Truth};
///
/// let truth = Truth::new(&[LabelMap::new(4, 1, vec![1, 1, 2, 2])?])?;
/// let scores = truth.scores(&LabelMap::new(4, 1, vec![7, 7, 7, 7])?)?;
/// assert_eq!((scores.voi, scores.cov), (1.0, 0.5));
/// # Ok::<(), cmmh::Error>(())
/// ```
#[derive(Debug)]
pub struct Truth {
    size: (usize, usize),
    overlay: Overlay,
    boundaries: HumanBoundaries,
    tolerance: Tolerance,
    paper_protocol: OnceLock<Box<Truth>>,
}

impl Truth {
    /// Prepares one or more segmentations of the same size.
    pub fn new(humans: &[LabelMap]) -> Result<Self> {
        let Some(first) = humans.first() else {
            bail!(BadInput, "scoring needs at least one label map");
        };
        Picture::check_size(first.width(), first.height())?;
        humans.iter().try_for_each(|human| check_same_size(human.size(), first.size()))?;
        Ok(Self::of_checked(humans))
    }

    fn of_checked(humans: &[LabelMap]) -> Self {
        Self {
            size: humans[0].size(),
            overlay: Overlay::new(humans),
            boundaries: HumanBoundaries::new(humans),
            tolerance: Tolerance::new(humans[0].size()),
            paper_protocol: OnceLock::new(),
        }
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The human segmentations, each numbered from 1 in order of first appearance.
    pub fn humans(&self) -> impl ExactSizeIterator<Item = LabelMap> {
        self.overlay.humans().map(|labels| Plane::from_rows(self.size.0, labels).into())
    }

    /// The same segmentations at another size, by nearest neighbour.
    pub(crate) fn resized(&self, size: (usize, usize)) -> Self {
        Self::of_checked(&self.humans().map(|human| resized(&human, size)).collect::<Vec<_>>())
    }

    /// One metric, at the cost of that metric alone.
    pub fn score(&self, metric: Metric, labels: &LabelMap) -> Result<f64> {
        Ok(match metric {
            Metric::Pri => self.region_scores(labels)?.pri,
            Metric::Voi => self.region_scores(labels)?.voi,
            Metric::Cov => self.region_scores(labels)?.cov,
            Metric::Bde => self.bde(labels)?,
            Metric::BdePaper => self.bde_paper_protocol(labels)?,
            Metric::Zickler => self.zickler(labels)?.error,
        })
    }

    /// Every metric but the paper's variant of BDE.
    pub fn scores(&self, labels: &LabelMap) -> Result<Scores> {
        let RegionScores { pri, voi, cov } = self.region_scores(labels)?;
        let ours = Boundary::of(labels);
        let gaps = self.boundaries.gaps(&ours);
        let ZicklerError { error, over, under, .. } = self.tolerance.error(&ours, &gaps);
        let bde = mean(gaps.iter().map(Gaps::displacement));
        Ok(Scores { pri, voi, cov, bde, zickler: error, over, under })
    }

    /// PRI, VOI and COV, which share one contingency table.
    pub fn region_scores(&self, labels: &LabelMap) -> Result<RegionScores> {
        check_same_size(labels.size(), self.size)?;
        Ok(self.overlay.scores(labels))
    }

    /// The boundary displacement error in pixels, averaged over the humans.
    pub fn bde(&self, labels: &LabelMap) -> Result<f64> {
        check_same_size(labels.size(), self.size)?;
        Ok(mean(self.boundaries.gaps(&Boundary::of(labels)).iter().map(Gaps::displacement)))
    }

    /// BDE as Bosch et al. measured it: a portrait picture is first shrunk until it is as high as
    /// it was wide (321×481 to 214×321). It is for comparing with their Table 1 only.
    pub fn bde_paper_protocol(&self, labels: &LabelMap) -> Result<f64> {
        check_same_size(labels.size(), self.size)?;
        let (width, height) = self.size;
        if width >= height {
            return self.bde(labels);
        }
        let size = (((width * width + height / 2) / height).max(1), width);
        // This runs no parallel code, so that a pool thread can never wait for itself.
        self.paper_protocol.get_or_init(|| self.resized(size).into()).bde(&resized(labels, size))
    }

    /// Zickler's error against the human whom `labels` match best.
    pub fn zickler(&self, labels: &LabelMap) -> Result<ZicklerError> {
        check_same_size(labels.size(), self.size)?;
        let ours = Boundary::of(labels);
        Ok(self.tolerance.error(&ours, &self.boundaries.gaps(&ours)))
    }

    /// The maps behind [`zickler`](Self::zickler): Figure 1 of that paper.
    pub fn zickler_maps(&self, labels: &LabelMap) -> Result<ZicklerMaps> {
        check_same_size(labels.size(), self.size)?;
        let ours = Boundary::of(labels);
        Ok(self.tolerance.maps(&ours, &self.boundaries.gaps(&ours)))
    }
}

/// Refuses labels that are not of the `expected` size.
pub(crate) fn check_same_size(found: (usize, usize), expected: (usize, usize)) -> Result<()> {
    if found != expected {
        let ((width, height), (expected_width, expected_height)) = (found, expected);
        bail!(BadInput, "the labels are {width}×{height}, not {expected_width}×{expected_height}");
    }
    Ok(())
}

/// Each pixel takes the label under its centre.
pub(crate) fn resized(labels: &LabelMap, (width, height): (usize, usize)) -> LabelMap {
    let sources = |to: usize, from: usize| -> Vec<usize> {
        (0..to as u64).map(|i| ((2 * i + 1) * from as u64 / (2 * to as u64)) as usize).collect()
    };
    let (xs, ys) = (sources(width, labels.width()), sources(height, labels.height()));
    Plane::from_fn(width, height, |x, y| labels.row(ys[y])[xs[x]]).into()
}

#[cfg(test)]
mod tests;
