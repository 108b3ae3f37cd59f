//! Zickler's error (§3.1): edges that lie far from the other segmentation's edges.
//!
//! The paper leaves the logistic's constants open. Here an edge counts as half wrong at 1% of the
//! picture's mean side, √(width × height), which is 3.9 pixels for BSDS and near the tolerance of
//! Berkeley's own benchmark. The curve is shifted so that a perfect match costs exactly 0.

use serde::Serialize;

use super::boundary::{Boundary, Gaps};
use crate::raster::Plane;

/// The logistic's midpoint, as a share of the mean side.
const MIDPOINT: f64 = 0.01;
/// The least midpoint in pixels: labels are not pixel-perfect on small pictures either.
const LEAST_MIDPOINT: f64 = 2.0;
/// The midpoint divided by the logistic's scale.
const STEEPNESS: f64 = 4.0;
/// From this many midpoints on, the penalty rounds to [`FULL`].
const REACH: f64 = 4.0;
/// A penalty of 1. Penalties are whole numbers, so that their sums are exact.
const FULL: u16 = u16::MAX;

/// Zickler's error against one human. Each part lies between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ZicklerError {
    /// The larger of `over` and `under`. The paper's fitness is 1 minus this.
    pub error: f64,
    /// The mean penalty of our edges: how many lie where the human drew none.
    pub over: f64,
    /// The mean penalty of the human's edges: how many we missed.
    pub under: f64,
    /// Which of the humans this is.
    pub human: usize,
}

/// The maps of the paper's Figure 1 (b) to (g), from 0 to 255.
#[derive(Clone, Debug, PartialEq)]
pub struct ZicklerMaps {
    /// The error that they explain.
    pub error: ZicklerError,
    /// The human's edges.
    pub human_edges: Plane<u8>,
    /// Our edges.
    pub edges: Plane<u8>,
    /// The logistic of the distance to the human's edges.
    pub human_distance: Plane<u8>,
    /// The logistic of the distance to our edges.
    pub distance: Plane<u8>,
    /// `human_distance` on our edges.
    pub over: Plane<u8>,
    /// `distance` on the human's edges.
    pub under: Plane<u8>,
}

/// What an edge costs at each distance.
#[derive(Debug)]
pub(super) struct Tolerance {
    by_squared_distance: Vec<u16>,
}

impl Tolerance {
    pub fn new((width, height): (usize, usize)) -> Self {
        let midpoint = (MIDPOINT * ((width * height) as f64).sqrt()).max(LEAST_MIDPOINT);
        let logistic = |d: f64| 1.0 / (1.0 + libm::exp(STEEPNESS * (1.0 - d / midpoint)));
        let penalty = |squared: u32| {
            let shifted = logistic(f64::from(squared).sqrt()) - logistic(0.0);
            (shifted / (1.0 - logistic(0.0)) * f64::from(FULL)).round() as u16
        };
        let reach = (REACH * midpoint).ceil() as u32;
        Self { by_squared_distance: (0..=reach * reach).map(penalty).collect() }
    }

    fn penalty(&self, squared: u64) -> u16 {
        self.by_squared_distance[squared.min(self.by_squared_distance.len() as u64 - 1) as usize]
    }

    /// The mean penalty of one boundary's edges, from 0 to 1, given their distances to another.
    fn mean_penalty(&self, from: &Boundary, to: &Boundary, squares: &[u64]) -> f64 {
        match (from.edges(), to.edges()) {
            ([], _) => 0.0,
            (_, []) => 1.0,
            _ => {
                let sum: u64 = squares.iter().map(|&d| u64::from(self.penalty(d))).sum();
                sum as f64 / (squares.len() as f64 * f64::from(FULL))
            }
        }
    }

    /// The least error over the humans; the first of them in a tie.
    pub fn error(&self, ours: &Boundary, gaps: &[Gaps]) -> ZicklerError {
        let against = |human: usize| {
            let gaps = &gaps[human];
            let over = self.mean_penalty(ours, gaps.human, &gaps.from_ours);
            let under = self.mean_penalty(gaps.human, ours, &gaps.from_human);
            ZicklerError { error: over.max(under), over, under, human }
        };
        (1..gaps.len())
            .map(against)
            .fold(against(0), |best, next| if next.error < best.error { next } else { best })
    }

    pub fn maps(&self, ours: &Boundary, gaps: &[Gaps]) -> ZicklerMaps {
        let error = self.error(ours, gaps);
        let human = gaps[error.human].human;
        let reach = self.by_squared_distance.len().isqrt() as u64;
        let map =
            |boundary: &Boundary| boundary.distance_map(reach, |d| (self.penalty(d) >> 8) as u8);
        let (human_distance, distance) = rayon::join(|| map(human), || map(ours));
        let draw = |boundary: &Boundary, value: &dyn Fn(usize) -> u8| {
            let mut map = distance.map(|_| 0);
            for &point in boundary.edges() {
                map.values_mut()[point as usize] = value(point as usize);
            }
            map
        };
        ZicklerMaps {
            error,
            human_edges: draw(human, &|_| u8::MAX),
            edges: draw(ours, &|_| u8::MAX),
            over: draw(ours, &|pixel| human_distance[pixel]),
            under: draw(human, &|pixel| distance[pixel]),
            human_distance,
            distance,
        }
    }
}
