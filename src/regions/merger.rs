//! Greedy merging of neighbouring regions.

use super::queue::Queue;
use super::{Border, Partition, Region, RegionGraph, UnionFind};

/// A region with at most this many borders has them all scored again after each of its merges.
const BORDERS_PER_MERGE: usize = 32;

/// Merges across the border of lowest score, again and again. Scores are not negative.
///
/// A merge changes the scores of all the new region's borders. A score that has risen is found out
/// when its border reaches the front of the queue, but one that has fallen must be looked for. Doing
/// that after every merge would take quadratic time around a large background. So a region with
/// many borders waits for one merge in every [`BORDERS_PER_MERGE`] of them, and none waits past the
/// end of [`merge_below`](Self::merge_below).
pub struct Merger<Score> {
    score: Score,
    regions: Vec<Region>,
    /// A border that is gone has length 0.
    borders: Vec<Border>,
    incident: Vec<Vec<u32>>,
    /// The high bits of a key are a score, and the low bits are the border's
    /// index, which breaks ties.
    queue: Queue,
    /// Each border's current entry in the queue; its others are stale.
    entries: Vec<u64>,
    /// For each region, its merges since its borders were last all scored.
    unscored_merges: Vec<u32>,
    sets: UnionFind,
}

impl<Score: Fn(&Region, &Region, &Border) -> f32> Merger<Score> {
    pub fn new(graph: RegionGraph, score: Score) -> Self {
        let RegionGraph { regions, borders } = graph;
        let mut incident: Vec<Vec<u32>> = regions.iter().map(|_| Vec::with_capacity(8)).collect();
        for (index, border) in borders.iter().enumerate() {
            border.ends.iter().for_each(|&end| incident[end as usize].push(index as u32));
        }
        let mut merger = Self {
            score,
            sets: UnionFind::new(regions.len()),
            queue: Queue::new(),
            entries: vec![],
            unscored_merges: vec![0; regions.len()],
            regions,
            borders,
            incident,
        };
        merger.entries =
            (0..merger.borders.len() as u32).map(|index| merger.entry(index)).collect();
        merger.entries.iter().for_each(|&entry| merger.queue.push(entry));
        merger
    }

    /// Merges until no border scores below `limit`, and tells which regions are now one.
    pub fn merge_below(&mut self, limit: f32) -> Partition {
        let limit = u64::from(limit.to_bits()) << 32;
        while self.merge_queued(limit) {
            for region in 0..self.regions.len() {
                if self.unscored_merges[region] > 0 {
                    self.requeue_fallen(region);
                }
            }
        }
        self.sets.partition()
    }

    /// Tells whether any border was below the limit.
    fn merge_queued(&mut self, limit: u64) -> bool {
        let mut any = false;
        while let Some(entry) = self.queue.pop_below(limit, |entry| {
            let index = entry as u32 as usize;
            self.borders[index].length > 0 && self.entries[index] == entry
        }) {
            any = true;
            match self.entry(entry as u32) {
                risen if risen > entry => self.enqueue(risen),
                _ => self.merge(entry as u32),
            }
        }
        any
    }

    /// Scores all of a region's borders, and queues again those whose scores have fallen.
    fn requeue_fallen(&mut self, region: usize) {
        let mut incident = std::mem::take(&mut self.incident[region]);
        incident.retain(|&index| self.borders[index as usize].length > 0);
        for &index in &incident {
            let entry = self.entry(index);
            if entry < self.entries[index as usize] {
                self.enqueue(entry);
            }
        }
        self.incident[region] = incident;
        self.unscored_merges[region] = 0;
    }

    fn entry(&self, index: u32) -> u64 {
        let border = &self.borders[index as usize];
        let [a, b] = border.ends.map(|end| &self.regions[end as usize]);
        u64::from((self.score)(a, b, border).abs().to_bits()) << 32 | u64::from(index)
    }

    fn enqueue(&mut self, entry: u64) {
        self.entries[entry as u32 as usize] = entry;
        self.queue.push(entry);
    }

    fn merge(&mut self, across: u32) {
        let [mut kept, mut gone] = self.borders[across as usize].ends;
        if self.incident[kept as usize].len() < self.incident[gone as usize].len() {
            (kept, gone) = (gone, kept);
        }
        self.borders[across as usize].length = 0;
        self.sets.attach(gone, kept);
        let absorbed = self.regions[gone as usize];
        self.regions[kept as usize].absorb(&absorbed);

        for index in std::mem::take(&mut self.incident[gone as usize]) {
            let border = self.borders[index as usize];
            if border.length == 0 {
                continue;
            }
            let neighbour = border.ends[0] ^ border.ends[1] ^ gone;
            let ends = [kept.min(neighbour), kept.max(neighbour)];
            if let Some(twin) = self.find_border(ends) {
                self.borders[index as usize].length = 0;
                self.borders[twin as usize].length += border.length;
                self.borders[twin as usize].contour += border.contour;
                self.enqueue(self.entry(twin));
            } else {
                self.borders[index as usize].ends = ends;
                self.incident[kept as usize].push(index);
            }
        }

        let (kept, gone) = (kept as usize, gone as usize);
        self.unscored_merges[kept] += 1 + std::mem::take(&mut self.unscored_merges[gone]);
        if self.unscored_merges[kept] as usize * BORDERS_PER_MERGE >= self.incident[kept].len() {
            self.requeue_fallen(kept);
        }
    }

    /// Looks in the shorter of the two regions' lists, and clears it of borders that are gone.
    fn find_border(&mut self, ends: [u32; 2]) -> Option<u32> {
        let [a, b] = ends.map(|end| end as usize);
        let shorter = if self.incident[a].len() < self.incident[b].len() { a } else { b };
        let list = &mut self.incident[shorter];
        list.retain(|&index| self.borders[index as usize].length > 0);
        list.iter().copied().find(|&index| self.borders[index as usize].ends == ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::regions::distance;

    type Score = fn(&Region, &Region, &Border) -> f32;

    /// A score that a merge never lowers, and one that it often does.
    const SCORES: [(Score, f32); 2] = [
        (|_, _, border| border.mean_contour(), 0.5),
        (|a, b, _| distance(a.mean_colour(), b.mean_colour()), 0.25),
    ];

    /// A grid in which every pixel is a region.
    fn random_grid(rng: &mut fastrand::Rng, width: usize, height: usize) -> RegionGraph {
        let map = Vec::from_iter(0..(width * height) as u32);
        let values: Vec<f32> = map.iter().map(|_| rng.f32()).collect();
        RegionGraph::of_greys(width, &map, &values, &values)
    }

    /// The ends and the score of the border whose score is lowest, measured afresh.
    fn weakest(
        graph: &RegionGraph,
        partition: &Partition,
        score: Score,
    ) -> Option<([u32; 2], f32)> {
        let RegionGraph { regions, borders } = graph.contract(partition);
        let scored = borders.iter().map(|border| {
            let [a, b] = border.ends.map(|end| &regions[end as usize]);
            (border.ends, score(a, b, border))
        });
        scored.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    #[test]
    fn it_agrees_with_measuring_afresh_after_every_merge() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (score, limit) in SCORES.repeat(20) {
            let graph = random_grid(&mut rng, 6, 5);
            let mut sets = UnionFind::new(30);
            while let partition = sets.partition()
                && let Some((ends, _)) = weakest(&graph, &partition, score).filter(|w| w.1 < limit)
            {
                let [a, b] =
                    ends.map(|end| partition.parts.iter().position(|&p| p == end).unwrap());
                sets.union(a as u32, b as u32);
            }
            assert_eq!(Merger::new(graph, score).merge_below(limit), sets.partition());
        }
    }

    #[test]
    fn no_border_is_left_below_the_limit_even_around_a_large_region() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (score, limit) in SCORES.repeat(5) {
            let graph = random_grid(&mut rng, 60, 60);
            let merged = Merger::new(graph.clone(), score).merge_below(limit);
            assert!(weakest(&graph, &merged, score).unwrap().1 > limit - 1e-4);
        }
    }

    #[test]
    fn a_border_whose_score_falls_is_merged() {
        let map = [vec![0; 1000], vec![1; 100], vec![2; 1000]].concat();
        let greys = Vec::from_iter(map.iter().map(|&region| [0.0, 7.0, -1.0][region as usize]));
        let graph = RegionGraph::of_greys(2100, &map, &greys, &[0.0; 2100]);
        // The last border scores 8 at first, and under 2 once the first has gone.
        assert_eq!(Merger::new(graph, SCORES[1].0).merge_below(7.4).count, 1);
    }
}
