//! Connected regions, the graph of their borders, and merging on it.

mod components;
mod embedding;
mod graph;
mod merger;
mod queue;
mod union_find;
mod vote;

pub use components::{Components, connected, row_runs, runs};
pub use embedding::{Embedding, MOST_DIMENSIONS};
pub use graph::{Border, Evidence, Region, RegionGraph, add, distance};
pub use merger::Merger;
pub use union_find::{Partition, UnionFind};
pub use vote::Vote;
