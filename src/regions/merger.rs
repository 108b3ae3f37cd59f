//! Greedy merging of neighbouring regions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Border, Partition, Region, RegionGraph, UnionFind};

/// Merges across the border of lowest score, again and again. Scores are not negative.
///
/// A merge changes the scores of all the new region's borders. Only those that it fuses are
/// scored at once; the rest are scored again when their turn comes, so a merge costs little.
pub struct Merger<Score> {
    score: Score,
    regions: Vec<Region>,
    /// A border that is gone has length 0.
    borders: Vec<Border>,
    incident: Vec<Vec<u32>>,
    /// A score's bits above a border's index, which breaks ties.
    queue: BinaryHeap<Reverse<u64>>,
    /// Each border's current entry in the queue; its others are stale.
    entries: Vec<u64>,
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
            queue: BinaryHeap::new(),
            entries: vec![],
            regions,
            borders,
            incident,
        };
        merger.entries =
            (0..merger.borders.len() as u32).map(|index| merger.entry(index)).collect();
        merger.queue = merger.entries.iter().copied().map(Reverse).collect();
        merger
    }

    /// Merges until no border scores below `limit`, and tells which regions are now one.
    pub fn merge_below(&mut self, limit: f32) -> Partition {
        let limit = u64::from(limit.to_bits()) << 32;
        while let Some(&Reverse(entry)) = self.queue.peek().filter(|top| top.0 < limit) {
            self.queue.pop();
            let index = entry as u32;
            if self.borders[index as usize].length == 0 || self.entries[index as usize] != entry {
                continue;
            }
            match self.entry(index) {
                risen if risen > entry => self.enqueue(risen),
                _ => self.merge(index),
            }
        }
        self.sets.partition()
    }

    fn entry(&self, index: u32) -> u64 {
        let border = &self.borders[index as usize];
        let [a, b] = border.ends.map(|end| &self.regions[end as usize]);
        u64::from((self.score)(a, b, border).abs().to_bits()) << 32 | u64::from(index)
    }

    fn enqueue(&mut self, entry: u64) {
        self.entries[entry as u32 as usize] = entry;
        self.queue.push(Reverse(entry));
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

    #[test]
    fn it_agrees_with_measuring_afresh_after_every_merge() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let map: Vec<u32> = (0..48).collect();
            let contours: Vec<f32> = map.iter().map(|_| rng.f32()).collect();
            let graph = RegionGraph::of_greys(8, &map, &contours, &contours);
            let mut sets = UnionFind::new(48);
            loop {
                let partition = sets.partition();
                let borders = graph.contract(&partition).borders.into_iter();
                let weakest = borders.min_by(|a, b| a.mean_contour().total_cmp(&b.mean_contour()));
                let Some(weakest) = weakest.filter(|border| border.mean_contour() < 0.5) else {
                    break;
                };
                let [a, b] =
                    weakest.ends.map(|end| partition.parts.iter().position(|&p| p == end).unwrap());
                sets.union(a as u32, b as u32);
            }
            let mut merger = Merger::new(graph, |_, _, border| border.mean_contour());
            assert_eq!(merger.merge_below(0.5), sets.partition());
        }
    }
}
