//! Disjoint sets, and their dense numbering.

use crate::raster::Plane;

/// Items sorted into parts that are numbered from 0 in order of first appearance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    /// Each item's part.
    pub parts: Vec<u32>,
    /// The number of parts.
    pub count: usize,
}

impl Partition {
    /// Puts items of one key in one part. Every key is below `limit`.
    pub(crate) fn by_key(keys: impl Iterator<Item = u32>, limit: usize) -> Self {
        let mut numbers = vec![u32::MAX; limit];
        let mut count = 0;
        let number = |key: u32| {
            let number = &mut numbers[key as usize];
            if *number == u32::MAX {
                *number = count;
                count += 1;
            }
            *number
        };
        Self { parts: keys.map(number).collect(), count: count as usize }
    }

    /// The partition of the same items that `coarser` makes of these parts.
    pub(crate) fn then(&self, coarser: &Self) -> Self {
        let parts = self.parts.iter().map(|&part| coarser.parts[part as usize]).collect();
        Self { parts, count: coarser.count }
    }

    /// The partition of the given items, in the given order.
    pub(crate) fn select(&self, items: impl Iterator<Item = u32>) -> Self {
        Self::by_key(items.map(|item| self.parts[item as usize]), self.count)
    }

    /// For each part, the value of one of its items.
    pub(crate) fn one_of_each(&self, values: &[u32]) -> Vec<u32> {
        let mut chosen = vec![0; self.count];
        self.parts.iter().zip(values).for_each(|(&part, &value)| chosen[part as usize] = value);
        chosen
    }

    /// Turns a map of items into a map of their parts.
    pub(crate) fn paint(&self, items: &Plane<u32>) -> Plane<u32> {
        items.map(|&item| self.parts[item as usize])
    }
}

/// Disjoint sets of the items 0…n − 1.
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect() }
    }

    /// An item's ancestor, which is usually its root. Unlike a full search, this is branch-free.
    #[inline]
    pub fn climb(&mut self, item: u32) -> u32 {
        let above = self.parents[self.parents[item as usize] as usize];
        self.parents[item as usize] = above;
        above
    }

    /// The root of an item's set.
    #[inline]
    pub fn find(&mut self, item: u32) -> u32 {
        let mut root = self.parents[item as usize];
        loop {
            let above = self.parents[root as usize];
            if above == root {
                break;
            }
            let next = self.parents[above as usize];
            self.parents[root as usize] = next;
            root = next;
        }
        self.parents[item as usize] = root;
        root
    }

    /// Makes one root the child of another.
    #[inline]
    pub fn attach(&mut self, child: u32, root: u32) {
        self.parents[child as usize] = root;
    }

    /// Joins two items' sets under the lower root.
    #[inline]
    pub fn union(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.attach(a.max(b), a.min(b));
    }

    /// The sets as they stand.
    pub fn partition(&mut self) -> Partition {
        let items = self.parents.len();
        Partition::by_key((0..items as u32).map(|item| self.find(item)), items)
    }
}
