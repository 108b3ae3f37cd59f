//! Merging cells across the weakest border, stopped at several thresholds.

use super::budget;
use super::graph::Graph;
use super::linkage::Linkage;
use super::stack::Stack;
use super::{HypothesisOptions, Segmenter};
use crate::error::{Result, bail};
use crate::progress::Progress;
use crate::regions::{Merger, Partition};

pub(super) const SEGMENTER: Segmenter = Segmenter {
    finest: &HypothesisOptions::THRESHOLD,
    parameter_name: "threshold",
    range: |spread| spread,
    takes_pixels: false,
    weighs_edges: false,
    run: |graph, _, thresholds, options, progress| {
        stack(graph, options.linkage, thresholds, options.min_size, progress)
    },
};

/// One layer for each threshold, in rising order.
pub fn stack(
    graph: &Graph,
    linkage: Linkage,
    thresholds: &[f64],
    min_size: u32,
    progress: Progress,
) -> Result<Stack> {
    let Some(cells) = graph.cells() else {
        bail!(BadOption, "the kernel `merge` works only on cells")
    };
    // A speck lies wholly inside a contour, so its borders are strong whatever it is. They are
    // weakened in proportion to its size.
    let mut merger = Merger::new(cells.graph.clone(), |a, b, border| {
        linkage.strength(a, b, border) * (a.size.min(b.size).min(min_size) as f32 / min_size as f32)
    });
    let groups = merger.merge_below(thresholds[0] as f32);
    budget::check(budget::volume_bytes(groups.count, thresholds.len(), groups.count))?;
    let layer = |&threshold: &f64| {
        progress.check()?;
        let layer = merger.merge_below(threshold as f32);
        Ok(Partition { parts: groups.one_of_each(&layer.parts), count: layer.count })
    };
    Ok(Stack { layers: thresholds.iter().map(layer).collect::<Result<_>>()?, groups })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Plane;
    use crate::regions::Evidence;

    #[test]
    fn a_border_goes_once_the_threshold_passes_its_contour() {
        let contours = Plane::from_fn(30, 4, |x, _| {
            if x == 10 {
                0.3
            } else if x == 20 {
                0.7
            } else {
                0.0
            }
        });
        let evidence = Evidence {
            colours: &contours.map(|_| [0.0; 4]),
            contours: &contours,
            embedding: None,
            previous: None,
        };
        let graph = Graph::of_cells(evidence, Default::default(), Progress::default()).unwrap();
        let stack =
            stack(&graph, Linkage::Contour, &[0.2, 0.5, 0.8], 1, Progress::default()).unwrap();
        let layers =
            Vec::from_iter(stack.layers.iter().map(|layer| stack.groups.then(layer).parts));
        assert_eq!(layers, [[0, 1, 2], [0, 0, 1], [0, 0, 0]]);
    }
}
