//! One Felzenszwalb run, stopped part of the way, for teaching.

use serde::Serialize;

use super::felzenszwalb::{Forest, kappa_steps, least_kappa};
use super::graph::{Edge, Graph};
use super::weights::STEPS_PER_UNIT;
use crate::raster::Plane;

/// One side of a merge test.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Component {
    /// Its value in [`Replay::components`].
    pub id: u32,
    /// The edge's end in it: a pixel, or the centre of a cell, at the working size.
    pub at: [f32; 2],
    /// |C|, in pixels.
    pub size: u32,
    /// Int(C): the heaviest edge that it has taken in.
    pub internal: f32,
    /// Int(C) + κ/|C|: the heaviest edge that it would take now.
    pub threshold: f32,
}

/// The test of one edge between two components.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MergeTest {
    /// The edge's place in order of weight, from 0.
    pub edge: usize,
    /// Its weight.
    pub weight: f32,
    /// The two components.
    pub sides: [Component; 2],
    /// Whether the weight is within both thresholds.
    pub merges: bool,
}

/// The state of a run, before small components are cleared up.
#[derive(Debug)]
pub struct Replay {
    /// Each pixel's component, at the working size. In a merge the larger keeps its id.
    pub components: Plane<u32>,
    /// The run's κ.
    pub kappa: f64,
    /// The graph's number of edges.
    pub edges: usize,
    /// The test that comes next. `None` when the run is over.
    pub test: Option<MergeTest>,
}

/// Runs through the first `edges` edges, and on to the next that lies between two components.
pub fn replay(graph: &Graph, width: usize, kappa: f64, edges: usize) -> Replay {
    let mut forest = Forest::new(graph, &[kappa]);
    let (mut edge, mut stop) = (0, None);
    graph.for_each_batch(|batch| {
        for &mut Edge { ends, weight } in batch {
            if edge >= edges && forest.groups.find(ends[0]) != forest.groups.find(ends[1]) {
                stop = Some((ends, weight));
                return false;
            }
            forest.offer(ends, weight, least_kappa);
            edge += 1;
        }
        true
    });

    let ids: Vec<u32> =
        (0..graph.node_count() as u32).map(|node| forest.groups.find(node)).collect();
    let test = stop.map(|(ends, weight)| {
        let tree = |node: u32| forest.trees[ids[node as usize] as usize];
        let side = |node: u32| {
            let (size, internal) = (tree(node).size, tree(node).internal as f32 / STEPS_PER_UNIT);
            let at = match graph.cells().map(|cells| &cells.graph.regions[node as usize]) {
                Some(cell) => cell.mean(cell.place),
                None => [node as usize % width, node as usize / width].map(|v| v as f32),
            };
            Component {
                id: ids[node as usize],
                at,
                size,
                internal,
                threshold: internal + kappa as f32 / size as f32,
            }
        };
        let merges = least_kappa(tree(ends[0]), tree(ends[1]), weight) <= kappa_steps(kappa);
        MergeTest { edge, weight: weight as f32 / STEPS_PER_UNIT, sides: ends.map(side), merges }
    });
    let components = match graph.cells() {
        Some(cells) => cells.map.map(|&cell| ids[cell as usize]),
        None => Plane::from_rows(width, ids),
    };
    Replay { components, kappa, edges: graph.edge_count(), test }
}

#[cfg(test)]
mod tests {
    use super::super::GraphOptions;
    use super::*;

    #[test]
    fn it_shows_the_numbers_of_the_next_test() {
        let colours =
            Plane::from_rows(4, [0.0, 2.0, 30.0, 35.0].map(|grey| [grey, 0.0, 0.0, 0.0]).to_vec());
        let graph = Graph::of_pixels(
            &colours,
            None,
            GraphOptions { colour_weight: 1.0, ..Default::default() },
            crate::Progress::default(),
        )
        .unwrap();
        let state = replay(&graph, 4, 10.0, 2);
        let test = state.test.unwrap();
        assert_eq!(*state.components, [0, 0, 2, 2]);
        assert_eq!(
            (test.weight, test.sides.map(|side| side.threshold), test.merges),
            (28.0, [7.0, 10.0], false)
        );
        assert!(replay(&graph, 4, 10.0, 3).test.is_none());
    }
}
