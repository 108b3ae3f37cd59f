//! How well a segmentation agrees with a picture's human segmentations.
//!
//! Labels are compared as they are: 0 is a label like any other, and pieces that share a label are
//! one segment. One label of the humans' may be [ignored](Truth::ignoring).

mod boundary;
mod distance;
mod metric;
mod overlap;
mod void;
mod zickler;

use std::sync::OnceLock;

use boundary::{Boundary, Gaps, HumanBoundaries};
pub use metric::{Metric, Scores, mean};
use overlap::Overlay;
pub use overlap::RegionScores;
use void::Void;
use zickler::Tolerance;
pub use zickler::{ZicklerError, ZicklerMaps};

use crate::error::{Result, bail};
use crate::raster::{LabelMap, Picture, Plane, Rect};

/// A picture's human segmentations, prepared so that many segmentations can be scored against them.
///
/// It keeps only their runs and boundaries, and nothing for each pixel unless some are void.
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
    void: Option<Void>,
    paper_protocol: OnceLock<Result<Box<Truth>>>,
}

impl Truth {
    /// Prepares one or more segmentations of the same size.
    pub fn new(humans: &[LabelMap]) -> Result<Self> {
        Self::ignoring(humans, None)
    }

    /// The same, leaving out of every score the pixels to which any human gives the label `void`,
    /// such as Pascal VOC's 255.
    pub fn ignoring(humans: &[LabelMap], void: Option<u32>) -> Result<Self> {
        let Some(first) = humans.first() else {
            bail!(BadInput, "scoring needs at least one label map");
        };
        Picture::check_size(first.width(), first.height())?;
        humans.iter().try_for_each(|human| check_same_size(human.size(), first.size()))?;
        Ok(Self {
            size: first.size(),
            overlay: Overlay::new(humans),
            boundaries: HumanBoundaries::new(humans),
            tolerance: Tolerance::new(first.size()),
            void: void.map(|label| Void::new(humans, label)).transpose()?.flatten(),
            paper_protocol: OnceLock::new(),
        })
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The human segmentations, each numbered from 1 in order of first appearance. Void is 0.
    pub fn humans(&self) -> impl ExactSizeIterator<Item = LabelMap> {
        self.overlay.humans().map(|mut labels| {
            let voids = self.void.iter().flat_map(|void| void.mask.iter());
            labels
                .iter_mut()
                .zip(voids)
                .filter(|(_, void)| **void)
                .for_each(|(label, _)| *label = 0);
            Plane::from_rows(self.size.0, labels).into()
        })
    }

    /// A part of the same segmentations at another size, by nearest neighbour.
    pub(crate) fn resized(&self, part: Rect, size: (usize, usize)) -> Result<Self> {
        Self::ignoring(
            &Vec::from_iter(self.humans().map(|human| human.resized(part, size).into())),
            Some(0),
        )
    }

    /// Calls `measure` with the boundary of `labels` and its gaps to each human's.
    fn compare_borders<T>(
        &self,
        labels: &LabelMap,
        measure: impl FnOnce(&Boundary, &[Gaps]) -> T,
    ) -> Result<T> {
        check_same_size(labels.size(), self.size)?;
        let filled_humans;
        let (ours, humans) = match &self.void {
            None => (Boundary::of(labels), &self.boundaries),
            Some(void) => {
                let stand_ins = void.stand_ins(labels);
                let filled = |map: &LabelMap| stand_ins.map(|&pixel| map[pixel as usize]).into();
                filled_humans =
                    HumanBoundaries::new(&Vec::from_iter(self.humans().map(|h| filled(&h))));
                (Boundary::of(&filled(labels)), &filled_humans)
            }
        };
        Ok(measure(&ours, &humans.gaps(&ours)))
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
        let (RegionScores { pri, voi, cov }, f1) =
            (self.region_scores(labels)?, self.object_f1(labels)?);
        self.compare_borders(labels, |ours, gaps| {
            let ZicklerError { error, over, under, .. } = self.tolerance.error(ours, gaps);
            let bde = mean(gaps.iter().map(Gaps::displacement));
            Scores { pri, voi, cov, bde, zickler: error, over, under, f1 }
        })
    }

    /// PRI, VOI and COV, which share one contingency table.
    pub fn region_scores(&self, labels: &LabelMap) -> Result<RegionScores> {
        self.compare_regions(labels, Overlay::scores)
    }

    /// How well objects are counted: twice the matches over the number of objects on both sides.
    ///
    /// A match has an IoU above one half. Each side's largest segment is its background, and no
    /// object.
    pub fn object_f1(&self, labels: &LabelMap) -> Result<f64> {
        self.compare_regions(labels, Overlay::object_f1)
    }

    /// Calls `measure` with the humans' overlay and `labels`, both without the void.
    fn compare_regions<T>(
        &self,
        labels: &LabelMap,
        measure: fn(&Overlay, &[u32]) -> T,
    ) -> Result<T> {
        check_same_size(labels.size(), self.size)?;
        Ok(match &self.void {
            Some(void) => void.measure(labels, measure),
            None => measure(&self.overlay, labels),
        })
    }

    /// The boundary displacement error in pixels, averaged over the humans.
    pub fn bde(&self, labels: &LabelMap) -> Result<f64> {
        self.compare_borders(labels, |_, gaps| mean(gaps.iter().map(Gaps::displacement)))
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
        let whole = Rect::whole(self.size);
        // This runs no parallel code, so that a pool thread can never wait for itself.
        let shrunk = self.paper_protocol.get_or_init(|| self.resized(whole, size).map(Box::new));
        shrunk.as_ref().map_err(Clone::clone)?.bde(&labels.resized(whole, size).into())
    }

    /// Zickler's error against the human whom `labels` match best.
    pub fn zickler(&self, labels: &LabelMap) -> Result<ZicklerError> {
        self.compare_borders(labels, |ours, gaps| self.tolerance.error(ours, gaps))
    }

    /// The maps behind [`zickler`](Self::zickler): Figure 1 of that paper.
    pub fn zickler_maps(&self, labels: &LabelMap) -> Result<ZicklerMaps> {
        self.compare_borders(labels, |ours, gaps| self.tolerance.maps(ours, gaps))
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

#[cfg(test)]
mod tests;
