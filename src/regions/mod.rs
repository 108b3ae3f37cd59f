//! Connected regions, the graph of their borders, and merging on it.

mod components;
mod graph;
mod merger;
mod union_find;

pub use components::{Components, connected, runs};
pub use graph::{Border, EMBEDDING, Embedding, Evidence, Region, RegionGraph, add, distance};
pub use merger::Merger;
pub use union_find::{Partition, UnionFind};
