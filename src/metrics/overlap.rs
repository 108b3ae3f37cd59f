//! The metrics that depend only on how far segments overlap: PRI, VOI, COV and object F1.

use rustc_hash::FxHashMap;

use super::metric::mean;
use crate::raster::LabelMap;
use crate::regions;

/// The scores that compare regions, each averaged over the humans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionScores {
    /// The share of pairs of pixels that both put together or both put apart.
    pub pri: f64,
    /// The variation of information, in bits.
    pub voi: f64,
    /// The best intersection over union that each human segment finds, weighted by its area.
    pub cov: f64,
}

/// All of a picture's human segmentations laid over one another.
///
/// A *part* is a set of pixels that no human separates. One pass over a segmentation finds its
/// overlap with each part, and every human's contingency table follows from that short list.
#[derive(Debug)]
pub(super) struct Overlay {
    /// The length and part of each run of pixels, in reading order.
    runs: Vec<(u32, u32)>,
    humans: Vec<Human>,
}

#[derive(Debug)]
struct Human {
    segment_of_part: Vec<u32>,
    areas: Vec<u32>,
}

/// An entry of a contingency table: `area` pixels lie in segment `ours` and in part `part`.
struct Cell {
    ours: u32,
    part: u32,
    area: u32,
}

impl Overlay {
    /// `maps` are one or more, of one size.
    pub fn new(maps: &[LabelMap]) -> Self {
        let mut runs = vec![(maps[0].len() as u32, 0)];
        let mut samples = Vec::new();
        for map in maps {
            let mut parts = FxHashMap::default();
            let mut finer = Vec::new();
            let mut position = 0;
            samples.clear();
            for_each_overlap(&runs, map, |label, part, length| {
                let part = *parts.entry((label, part)).or_insert_with(|| {
                    samples.push(position);
                    samples.len() as u32 - 1
                });
                finer.push((length, part));
                position += length as usize;
            });
            runs = finer;
        }
        let humans = maps.iter().map(|map| Human::new(map, &samples, &runs)).collect();
        Self { runs, humans }
    }

    /// Each human's labels, from 1.
    pub fn humans(&self) -> impl ExactSizeIterator<Item = Vec<u32>> {
        self.humans.iter().map(|human| {
            let mut labels = Vec::with_capacity(human.areas.iter().sum::<u32>() as usize);
            for &(length, part) in &self.runs {
                let label = human.segment_of_part[part as usize] + 1;
                labels.resize(labels.len() + length as usize, label);
            }
            labels
        })
    }

    /// The contingency table, sorted by our segment.
    fn cells(&self, labels: &[u32]) -> Vec<Cell> {
        let mut table = FxHashMap::<_, u32>::default();
        for_each_overlap(&self.runs, labels, |ours, part, length| {
            *table.entry((ours, part)).or_default() += length;
        });
        let mut cells: Vec<_> =
            table.into_iter().map(|((ours, part), area)| Cell { ours, part, area }).collect();
        cells.sort_unstable_by_key(|cell| u64::from(cell.ours) << 32 | u64::from(cell.part));
        cells
    }

    pub fn object_f1(&self, labels: &[u32]) -> f64 {
        let cells = self.cells(labels);
        mean(self.humans.iter().map(|human| human.object_f1(&cells)))
    }

    pub fn scores(&self, labels: &[u32]) -> RegionScores {
        let cells = self.cells(labels);
        let each: Vec<_> = self.humans.iter().map(|human| human.scores(&cells)).collect();
        RegionScores {
            pri: mean(each.iter().map(|scores| scores.pri)),
            voi: mean(each.iter().map(|scores| scores.voi)),
            cov: mean(each.iter().map(|scores| scores.cov)),
        }
    }
}

impl Human {
    /// `samples` holds one pixel of each part.
    fn new(map: &[u32], samples: &[usize], runs: &[(u32, u32)]) -> Self {
        let mut segments = FxHashMap::default();
        let segment_of_part: Vec<u32> = samples
            .iter()
            .map(|&pixel| {
                let next = segments.len() as u32;
                *segments.entry(map[pixel]).or_insert(next)
            })
            .collect();
        let mut areas = vec![0; segments.len()];
        for &(length, part) in runs {
            areas[segment_of_part[part as usize] as usize] += length;
        }
        Self { segment_of_part, areas }
    }

    /// Calls `visit(ours, segment, shared)` for each pair of segments that overlap: with the label
    /// and the area of ours, the number of theirs, and the area that they share.
    fn for_each_pair(&self, cells: &[Cell], mut visit: impl FnMut((u32, u64), usize, u64)) {
        let mut shared_with = vec![0; self.areas.len()];
        for row in cells.chunk_by(|a, b| a.ours == b.ours) {
            let segment_of = |cell: &Cell| self.segment_of_part[cell.part as usize] as usize;
            let ours: u64 = row.iter().map(|cell| u64::from(cell.area)).sum();
            for cell in row {
                shared_with[segment_of(cell)] += u64::from(cell.area);
            }
            for segment in row.iter().map(segment_of) {
                match std::mem::take(&mut shared_with[segment]) {
                    0 => {}
                    shared => visit((row[0].ours, ours), segment, shared),
                }
            }
        }
    }

    fn object_f1(&self, cells: &[Cell]) -> f64 {
        let their_ground = (0..self.areas.len()).max_by_key(|&segment| self.areas[segment]);
        let (mut our_ground, mut matched) = ((0, 0), Vec::new());
        self.for_each_pair(cells, |(label, ours), segment, shared| {
            our_ground = our_ground.max((ours, label));
            let union = ours + u64::from(self.areas[segment]) - shared;
            if 2 * shared > union && Some(segment) != their_ground {
                matched.push(label);
            }
        });
        let matches = matched.iter().filter(|&&label| label != our_ground.1).count();
        match cells.chunk_by(|a, b| a.ours == b.ours).count() + self.areas.len() - 2 {
            0 => 1.0,
            objects => 2.0 * matches as f64 / objects as f64,
        }
    }

    fn scores(&self, cells: &[Cell]) -> RegionScores {
        let mut best_iou = vec![0.0; self.areas.len()];
        let (mut disputed_pairs, mut bits) = (0, 0.0);
        self.for_each_pair(cells, |(_, ours), segment, shared| {
            let theirs = u64::from(self.areas[segment]);
            // This counts the pairs of pixels that one segmentation puts together and the other
            // apart.
            disputed_pairs += shared * (ours + theirs - 2 * shared);
            let surprise = (ours * theirs) as f64 / (shared * shared) as f64;
            bits += shared as f64 * libm::log2(surprise);
            let iou = shared as f64 / (ours + theirs - shared) as f64;
            best_iou[segment] = iou.max(best_iou[segment]);
        });
        let pixels = f64::from(self.areas.iter().sum::<u32>());
        let covered: f64 =
            self.areas.iter().zip(best_iou).map(|(&area, iou)| f64::from(area) * iou).sum();
        RegionScores {
            pri: 1.0 - disputed_pairs as f64 / (pixels * (pixels - 1.0)).max(1.0),
            voi: bits / pixels,
            cov: covered / pixels,
        }
    }
}

/// Calls `visit(label, part, length)` for each stretch of pixels in which neither changes.
fn for_each_overlap(runs: &[(u32, u32)], mut labels: &[u32], mut visit: impl FnMut(u32, u32, u32)) {
    for &(length, part) in runs {
        let run;
        (run, labels) = labels.split_at(length as usize);
        regions::runs(run).for_each(|(span, label)| visit(label, part, span.len() as u32));
    }
}
