//! Felzenszwalb and Huttenlocher's segmenter, for many κ in one pass over the edges.
//!
//! Each layer is exactly what a run of its own would give. But the layers agree on most merges,
//! so nodes are first sorted into *groups* that every layer has merged, and an edge inside a
//! group costs the same however many layers there are. Only a group on which the layers have
//! disagreed gets a *slot*, with one union-find entry for each layer.

use std::hint::black_box;

use rayon::prelude::*;

use super::graph::{Edge, Graph};
use super::stack::Stack;
use super::weights::STEPS_PER_UNIT;
use super::{HypothesisOptions, Segmenter};
use crate::error::Result;
use crate::progress::Progress;
use crate::regions::{Partition, UnionFind};

pub(super) const SEGMENTER: Segmenter = Segmenter {
    finest: &HypothesisOptions::K,
    parameter_name: "κ",
    range: |spread| spread,
    takes_pixels: true,
    weighs_edges: true,
    run: |graph, _, kappas, options, progress| stack(graph, kappas, options.min_size, progress),
};

/// Layers × nodes in one pass. At worst each takes 12 bytes, so large graphs take more passes.
const MOST_ENTRIES: usize = 1 << 24;

/// The size of the cache of pairs of groups that are known not to merge in every layer.
const SETTLED: usize = 1 << 12;

/// If this bit of a group's `internal` is set, the other bits are the index of its slot.
const HAS_SLOT: u32 = 1 << 31;

/// A component's size, and Int(C): the weight of the last edge that it took in.
#[derive(Clone, Copy)]
pub struct Tree {
    pub size: u32,
    pub internal: u32,
}

impl Tree {
    /// The least κ at which it takes an edge: w ≤ Int(C) + κ/|C|, solved for κ.
    fn least_kappa(self, weight: u32) -> u64 {
        u64::from(weight - self.internal) * u64::from(self.size)
    }

    fn slot(self) -> Option<u32> {
        (self.internal & HAS_SLOT != 0).then_some(self.internal & !HAS_SLOT)
    }
}

/// The merge test: the least κ at which two components merge across an edge.
pub fn least_kappa(a: Tree, b: Tree, weight: u32) -> u64 {
    a.least_kappa(weight).max(b.least_kappa(weight))
}

/// κ in the units of the graph's weights.
pub fn kappa_steps(kappa: f64) -> u64 {
    (kappa * f64::from(STEPS_PER_UNIT)) as u64
}

/// One layer's union-find entry for a slot. `tree` is valid only at a root, whose `parent` is
/// itself.
#[derive(Clone, Copy)]
struct Entry {
    parent: u32,
    tree: Tree,
}

pub struct Forest {
    /// Each layer's κ, in rising order.
    kappas: Vec<u64>,
    pub groups: UnionFind,
    /// Each group's size and internal difference, at the index of its root.
    pub trees: Vec<Tree>,
    /// The union-find entries, at `slot × layers + layer`.
    entries: Vec<Entry>,
    /// Pairs of groups that some layer refused to merge. A refusal is final, as weights only rise.
    settled: Vec<[u32; 2]>,
    /// The edges that some layer refused, in order.
    refused: Vec<[u32; 2]>,
}

impl Forest {
    pub fn new(graph: &Graph, kappas: &[f64]) -> Self {
        Self {
            kappas: kappas.iter().copied().map(kappa_steps).collect(),
            groups: UnionFind::new(graph.node_count()),
            trees: (0..graph.node_count())
                .map(|node| Tree { size: graph.node_size(node), internal: 0 })
                .collect(),
            entries: vec![],
            settled: vec![[0; 2]; SETTLED],
            refused: vec![],
        }
    }

    /// Merges across an edge in each layer whose κ is at least what `demand` asks.
    #[inline(always)]
    pub fn offer(&mut self, ends: [u32; 2], weight: u32, demand: impl Fn(Tree, Tree, u32) -> u64) {
        let (a, b) = (self.groups.find(ends[0]), self.groups.find(ends[1]));
        if a == b {
            return;
        }
        let (tree_a, tree_b) = (self.trees[a as usize], self.trees[b as usize]);
        if (tree_a.internal | tree_b.internal) & HAS_SLOT == 0
            && demand(tree_a, tree_b, weight) <= self.kappas[0]
        {
            let (child, root) = if tree_a.size < tree_b.size { (a, b) } else { (b, a) };
            self.groups.attach(child, root);
            self.trees[root as usize] = Tree { size: tree_a.size + tree_b.size, internal: weight };
        } else {
            self.offer_in_doubt([a.min(b), a.max(b)], weight, demand);
        }
    }

    /// Runs the merge test on every edge, lightest first.
    fn offer_all(&mut self, graph: &Graph, progress: Progress) -> Result<()> {
        graph.for_each_batch(|batch| {
            for &Edge { ends, weight } in self.sift(batch) {
                self.offer(ends, weight, least_kappa);
            }
            progress.check().is_ok()
        });
        progress.check()
    }

    /// Filters out the edges whose ends are plainly in one group already. Most edges are like that.
    ///
    /// Edges are sorted by weight and so lie all over the picture, which makes cache misses most of
    /// the work. These loops are branch-free, so the processor can overlap many of those misses.
    #[inline(never)]
    fn sift<'a>(&mut self, batch: &'a mut [Edge]) -> &'a [Edge] {
        for edge in &mut *batch {
            edge.ends = edge.ends.map(|end| self.groups.climb(end));
        }
        let mut kept = 0;
        for index in 0..batch.len() {
            let edge = batch[index];
            batch[kept] = edge;
            kept += usize::from(edge.ends[0] != edge.ends[1]);
        }
        // Reading the trees now prefetches them. Wasm has no instruction for that.
        let size = |end: u32| self.trees[end as usize].size;
        black_box(batch[..kept].iter().fold(0, |all, e| all | size(e.ends[0]) | size(e.ends[1])));
        &batch[..kept]
    }

    /// Joins in every layer the ends of each edge that `merges`, and keeps the other edges for
    /// [`finish`](Self::finish).
    pub fn decide_all(&mut self, graph: &Graph, merges: impl Fn([u32; 2]) -> bool) {
        graph.for_each_batch(|batch| {
            for &Edge { ends, .. } in &*batch {
                if self.groups.find(ends[0]) == self.groups.find(ends[1]) {
                    continue;
                }
                if merges(ends) {
                    self.offer(ends, 0, |_, _, _| 0);
                } else {
                    self.refused.push(ends);
                }
            }
            true
        });
    }

    fn offer_in_doubt(
        &mut self,
        pair: [u32; 2],
        weight: u32,
        demand: impl Fn(Tree, Tree, u32) -> u64,
    ) {
        let place =
            (pair[0].wrapping_mul(0x9E37_79B1) ^ pair[1]).wrapping_mul(0x85EB_CA6B) as usize >> 20;
        if std::mem::replace(&mut self.settled[place % SETTLED], pair) == pair {
            return;
        }
        // A group with no slot is put second. If the merge succeeds in every layer, the slot that
        // was made for it is then the newest, and can be freed.
        let [a, b] = pair.map(|group| (group, self.trees[group as usize]));
        let ((a, tree_a), (b, tree_b)) = match (a.1.slot(), b.1.slot()) {
            (None, Some(_)) => (b, a),
            (Some(_), Some(_)) if a.1.size < b.1.size => (b, a),
            _ => (a, b),
        };
        let layers = self.kappas.len();
        if tree_a.slot().is_none() && demand(tree_a, tree_b, weight) > self.kappas[layers - 1] {
            return self.refused.push(pair);
        }

        let (slot_a, slot_b) = (self.slot_of(a), self.slot_of(b));
        let mut all_merged = true;
        for layer in 0..layers {
            let (mut root, mut child) = (self.find(slot_a, layer), self.find(slot_b, layer));
            if root == child {
                continue;
            }
            let [first, second] =
                [root, child].map(|slot| self.entries[slot as usize * layers + layer].tree);
            if demand(first, second, weight) > self.kappas[layer] {
                all_merged = false;
                continue;
            }
            if first.size < second.size && tree_b.slot().is_some() {
                (root, child) = (child, root);
            }
            self.entries[child as usize * layers + layer].parent = root;
            self.entries[root as usize * layers + layer].tree =
                Tree { size: first.size + second.size, internal: weight };
        }

        if !all_merged {
            return self.refused.push(pair);
        }
        self.groups.attach(b, a);
        self.trees[a as usize].size += tree_b.size;
        if tree_b.slot().is_none() {
            self.entries.truncate(slot_b as usize * layers);
        }
    }

    /// A group's slot, made if need be.
    fn slot_of(&mut self, group: u32) -> u32 {
        let tree = self.trees[group as usize];
        tree.slot().unwrap_or_else(|| {
            let slot = self.entries.len() as u32 / self.kappas.len() as u32;
            self.entries
                .extend(std::iter::repeat_n(Entry { parent: slot, tree }, self.kappas.len()));
            self.trees[group as usize].internal = HAS_SLOT | slot;
            slot
        })
    }

    /// The root of a slot's component in one layer.
    #[inline]
    fn find(&mut self, slot: u32, layer: usize) -> u32 {
        let layers = self.kappas.len();
        let place = |slot: u32| slot as usize * layers + layer;
        let mut root = self.entries[place(slot)].parent;
        while self.entries[place(root)].parent != root {
            root = self.entries[place(root)].parent;
        }
        self.entries[place(slot)].parent = root;
        root
    }

    /// Merges each component under `min_size` across its lightest edge, and gives the layers.
    pub fn finish(mut self, min_size: u32) -> Stack {
        self.settled.fill([0; 2]);
        for ends in std::mem::take(&mut self.refused) {
            self.offer(ends, 0, |a, b, _| if a.size.min(b.size) < min_size { 0 } else { u64::MAX });
        }
        let nodes = self.trees.len();
        let mut roots = vec![];
        let groups = Partition::by_key((0..nodes as u32).map(|node| self.groups.find(node)), nodes);
        for (node, &group) in groups.parts.iter().enumerate() {
            if group as usize == roots.len() {
                roots.push(self.groups.find(node as u32));
            }
        }
        let slots: Vec<u32> = roots.into_iter().map(|root| self.slot_of(root)).collect();
        let limit = self.entries.len() / self.kappas.len();
        let layers = (0..self.kappas.len())
            .map(|layer| Partition::by_key(slots.iter().map(|&slot| self.find(slot, layer)), limit))
            .collect();
        Stack { groups, layers }
    }
}

/// One layer for each κ, in rising order.
pub fn stack(graph: &Graph, kappas: &[f64], min_size: u32, progress: Progress) -> Result<Stack> {
    let for_each_thread = kappas.len().div_ceil(rayon::current_num_threads());
    let batch = for_each_thread.min(MOST_ENTRIES / graph.node_count()).max(1);
    let pass = |kappas: &[f64]| {
        progress.check()?;
        let mut forest = Forest::new(graph, kappas);
        forest.offer_all(graph, progress)?;
        Ok(forest.finish(min_size))
    };
    let chained = kappas.par_chunks(batch).map(pass).try_reduce_with(Stack::chain);
    chained.unwrap_or_else(|| Ok(Stack::empty(graph.node_count())))
}

#[cfg(test)]
mod tests {
    use super::super::GraphOptions;
    use super::*;
    use crate::raster::{Colour, Plane};
    use crate::regions::distance;

    /// The algorithm as its paper states it, with a label on every pixel.
    fn textbook(colours: &Plane<Colour>, kappa: f64, min_size: usize) -> Partition {
        let (width, height) = colours.size();
        let mut edges = vec![];
        for (x, y) in (0..colours.len()).map(|p| (p % width, p / width)) {
            for (to_x, to_y) in [(x + 1, y), (x, y + 1), (x + 1, y + 1), (x.wrapping_sub(1), y + 1)]
            {
                if to_x < width && to_y < height {
                    let (a, b) = (y * width + x, to_y * width + to_x);
                    // The graph keeps 12 bits of the mantissa of 1 + weight.
                    let bits = (1.0 + distance(colours[a], colours[b])).to_bits() >> 11 << 11;
                    edges.push((f64::from(f32::from_bits(bits) - 1.0), a, b));
                }
            }
        }
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut labels: Vec<usize> = (0..colours.len()).collect();
        let mut internal = vec![0.0; colours.len()];
        for clearing_up in [false, true] {
            for &(weight, a, b) in &edges {
                let (a, b) = (labels[a], labels[b]);
                let size = |label| labels.iter().filter(|&&l| l == label).count();
                let takes = |label: usize| weight <= internal[label] + kappa / size(label) as f64;
                if a != b
                    && if clearing_up {
                        size(a).min(size(b)) < min_size
                    } else {
                        takes(a) && takes(b)
                    }
                {
                    labels.iter_mut().filter(|label| **label == b).for_each(|label| *label = a);
                    internal[a] = weight;
                }
            }
        }
        Partition::by_key(labels.iter().map(|&label| label as u32), labels.len())
    }

    #[test]
    fn every_layer_is_what_the_textbook_gives_for_its_kappa() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..60 {
            let (width, height, noise, min_size) =
                (rng.usize(1..20), rng.usize(1..20), rng.u8(1..60), rng.u32(1..9));
            let colours = Plane::from_fn(width, height, |x, y| {
                [
                    (x / 5 * 20) as f32 + f32::from(rng.u8(..noise)),
                    (y / 4 * 9) as f32,
                    f32::from(rng.u8(..3)),
                    0.0,
                ]
            });
            let graph = Graph::of_pixels(
                &colours,
                None,
                GraphOptions { colour_weight: 1.0, ..Default::default() },
                Progress::default(),
            )
            .unwrap();
            let kappas = &[3.0, 10.0, 21.0, 40.0, 70.0, 150.0, 400.0][rng.usize(..7)..];
            let stack = stack(&graph, kappas, min_size, Progress::default()).unwrap();
            for (layer, &kappa) in stack.layers.iter().zip(kappas) {
                assert_eq!(stack.groups.then(layer), textbook(&colours, kappa, min_size as usize));
            }
        }
    }
}
