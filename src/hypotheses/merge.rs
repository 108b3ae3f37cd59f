//! Merging cells across the weakest border, stopped at several thresholds.

use rayon::prelude::*;

use super::graph::Graph;
use super::linkage::Linkage;
use super::stack::Stack;
use crate::error::{Result, bail};
use crate::progress::Progress;
use crate::regions::{Merger, Partition};

/// One layer for each threshold, in rising order. The layers take the linkages by turns.
pub fn stack(
    graph: &Graph,
    linkages: &[Linkage],
    thresholds: &[f64],
    min_size: u32,
    progress: Progress,
) -> Result<Stack> {
    let Some(cells) = graph.cells() else {
        bail!(BadOption, "the kernel `merge` works only on cells")
    };
    // Most merges are of cells with hardly a contour between them, and all linkages share those.
    let mut merger = Merger::new(cells.graph.clone(), Linkage::Contour.score(min_size));
    let groups = merger.merge_below(thresholds[0] as f32 * SHARED);
    let start = cells.graph.contract(&groups);

    let hierarchy = |(first, linkage): (usize, &Linkage)| {
        let mut merger = Merger::new(start.clone(), linkage.score(min_size));
        let layer =
            |&threshold: &f64| progress.check().map(|()| merger.merge_below(threshold as f32));
        thresholds.iter().skip(first).step_by(linkages.len()).map(layer).collect()
    };
    let hierarchies: Vec<Vec<Partition>> =
        linkages.par_iter().enumerate().map(hierarchy).collect::<Result<_>>()?;
    let layer = |index: usize| hierarchies[index % linkages.len()][index / linkages.len()].clone();
    Ok(Stack { groups, layers: (0..thresholds.len()).map(layer).collect() })
}

/// The share of the first threshold up to which only contours count.
const SHARED: f32 = 0.4;
