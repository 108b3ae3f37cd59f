//! Merging cells across the weakest contour, stopped at several thresholds.

use super::graph::Graph;
use super::stack::Stack;
use crate::error::{Result, bail};
use crate::progress::Progress;
use crate::regions::{Merger, Partition};

/// One layer for each threshold, in rising order.
pub fn stack(
    graph: &Graph,
    thresholds: &[f64],
    min_size: u32,
    progress: Progress,
) -> Result<Stack> {
    let Some(cells) = graph.cells() else {
        bail!(BadOption, "the kernel `merge` works only on cells")
    };
    // A speck lies wholly inside a contour, so its borders are strong whatever it is.
    let mut merger = Merger::new(cells.graph.clone(), |a, b, border| {
        border.mean_contour() * (a.size.min(b.size).min(min_size) as f32 / min_size as f32)
    });
    let groups = merger.merge_below(thresholds[0] as f32);
    let layer = |&threshold: &f64| {
        progress.check()?;
        let layer = merger.merge_below(threshold as f32);
        Ok(Partition { parts: groups.one_of_each(&layer.parts), count: layer.count })
    };
    Ok(Stack { layers: thresholds.iter().map(layer).collect::<Result<_>>()?, groups })
}
