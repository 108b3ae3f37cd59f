//! Merging cells across the weakest border, stopped at several thresholds.

use rayon::prelude::*;

use super::graph::Graph;
use super::linkage::{Strength, by_contour};
use super::stack::Stack;
use crate::error::{Result, bail};
use crate::progress::Progress;
use crate::regions::{Border, Merger, Partition, Region};

/// Up to this share of the first threshold, only contours count. That is most of the merges, and
/// every linkage starts from them.
const SHARED: f32 = 0.4;

/// A speck lies wholly inside a contour, so its borders are strong whatever it is. They are
/// weakened in proportion to its size.
fn without_specks(strength: Strength, min_size: u32) -> impl Fn(&Region, &Region, &Border) -> f32 {
    move |a, b, border| {
        strength(a, b, border) * (a.size.min(b.size).min(min_size) as f32 / min_size as f32)
    }
}

/// One layer for each threshold, in rising order. The layers take the strengths by turns.
pub fn stack(
    graph: &Graph,
    turns: &[Strength],
    thresholds: &[f64],
    min_size: u32,
    progress: Progress,
) -> Result<Stack> {
    let Some(cells) = graph.cells() else {
        bail!(BadOption, "the kernel `merge` works only on cells")
    };
    let mut merger = Merger::new(cells.graph.clone(), without_specks(by_contour, min_size));
    let groups = merger.merge_below(SHARED * thresholds[0] as f32);
    let start = cells.graph.contract(&groups);

    let hierarchy = |(first, &strength): (usize, &Strength)| {
        let mut merger = Merger::new(start.clone(), without_specks(strength, min_size));
        let layer =
            |&threshold: &f64| progress.check().map(|()| merger.merge_below(threshold as f32));
        thresholds.iter().skip(first).step_by(turns.len()).map(layer).collect()
    };
    let hierarchies: Vec<Vec<Partition>> =
        turns.par_iter().enumerate().map(hierarchy).collect::<Result<_>>()?;
    let layer = |index: usize| hierarchies[index % turns.len()][index / turns.len()].clone();
    Ok(Stack { groups, layers: (0..thresholds.len()).map(layer).collect() })
}

#[cfg(test)]
mod tests {
    use super::super::Linkage;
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
        let evidence =
            Evidence { colours: &contours.map(|_| [0.0; 4]), contours: &contours, embedding: None };
        let graph = Graph::of_cells(evidence, Default::default());
        let stack =
            stack(&graph, &Linkage::Contour.turns(false), &[0.2, 0.5, 0.8], 1, Progress::default())
                .unwrap();
        let layers =
            Vec::from_iter(stack.layers.iter().map(|layer| stack.groups.then(layer).parts));
        assert_eq!(layers, [[0, 1, 2], [0, 0, 1], [0, 0, 0]]);
    }
}
