//! The volume: one atom map, and a table from atom to segment for each layer.

use super::stack::{Stack, check_size};
use super::{Graph, Kernel};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Colour, Plane};
use crate::regions::{Evidence, Partition, Region, RegionGraph, UnionFind, connected};

/// One hypothesis.
#[derive(Debug)]
pub struct Layer {
    /// Its κ, bandwidth or threshold.
    pub parameter: f64,
    /// The segment of each atom.
    pub segments: Partition,
    pub(crate) regions: Vec<Region>,
}

impl Layer {
    /// The pixels in an atom's segment.
    pub fn size_at(&self, atom: usize) -> u32 {
        self.region_at(atom).size
    }

    /// The mean colour of an atom's segment: μ in eq. 3.
    pub fn colour_at(&self, atom: usize) -> Colour {
        self.region_at(atom).mean_colour()
    }

    pub(crate) fn region_at(&self, atom: usize) -> &Region {
        &self.regions[self.segments.parts[atom] as usize]
    }
}

/// Every hypothesis, at the working size.
///
/// An *atom* is one of the 4-connected pieces into which the hypotheses together cut the picture.
/// No hypothesis splits one, so costs and messages are kept for atoms and not for pixels.
#[derive(Debug)]
pub struct Volume {
    /// Each pixel's atom, numbered from 0 in order of first appearance.
    pub atoms: Plane<u32>,
    /// The kernel that made the hypotheses.
    pub kernel: Kernel,
    /// The hypotheses, finest first.
    pub layers: Vec<Layer>,
    pub(crate) graph: RegionGraph,
}

impl Volume {
    pub(super) fn new(
        stack: Stack,
        kernel: Kernel,
        parameters: &[f64],
        graph: &Graph,
        evidence: Evidence,
        progress: Progress,
    ) -> Result<Self> {
        let classes = stack.classes();
        let mut class_of_node = stack.groups.parts;
        class_of_node.iter_mut().for_each(|group| *group = classes.parts[*group as usize]);

        let (atoms, class_of_atom, graph) = match graph.cells() {
            None => {
                let mut atoms = Plane::from_rows(evidence.colours.width(), class_of_node);
                let class_of_atom = connected(&mut atoms);
                check_size(class_of_atom.len(), stack.layers.iter())?;
                progress.check()?;
                let graph = RegionGraph::measure(&atoms, class_of_atom.len(), evidence);
                (atoms, class_of_atom, graph)
            }
            Some(cells) => {
                let mut sets = UnionFind::new(class_of_node.len());
                for &[a, b] in cells.graph.borders.iter().map(|border| &border.ends) {
                    if class_of_node[a as usize] == class_of_node[b as usize] {
                        sets.union(a, b);
                    }
                }
                let atoms = sets.partition();
                check_size(atoms.count, stack.layers.iter())?;
                (
                    atoms.paint(&cells.map),
                    atoms.one_of_each(&class_of_node),
                    cells.graph.contract(&atoms),
                )
            }
        };

        progress.check()?;
        let group_of_class = classes.one_of_each(&Vec::from_iter(0..stack.groups.count as u32));
        let layer = |(layer, &parameter): (&Partition, _)| {
            let segments =
                layer.select(class_of_atom.iter().map(|&class| group_of_class[class as usize]));
            Layer { parameter, regions: graph.sum_regions(&segments), segments }
        };
        Ok(Self {
            atoms,
            kernel,
            layers: stack.layers.iter().zip(parameters).map(layer).collect(),
            graph,
        })
    }

    /// The number of atoms.
    pub fn atom_count(&self) -> usize {
        self.graph.regions.len()
    }

    /// The pixels in each atom.
    pub fn atom_sizes(&self) -> impl Iterator<Item = u32> {
        self.graph.regions.iter().map(|region| region.size)
    }
}

#[cfg(test)]
impl Volume {
    /// The volume of the given hypotheses on a picture of the given greys.
    pub fn of_greys(width: usize, greys: &[f32], maps: &[&[u32]]) -> Self {
        let colours = Plane::from_rows(width, greys.iter().map(|&g| [g, 0.0, 0.0, 0.0]).collect());
        let evidence = Evidence {
            colours: &colours,
            contours: &colours.map(|_| 0.0),
            embedding: None,
            previous: None,
        };
        let groups = Partition::by_key(0..greys.len() as u32, greys.len());
        let layers = maps.iter().map(|map| Partition::by_key(map.iter().copied(), 1000)).collect();
        let parameters = vec![1.0; maps.len()];
        Self::new(
            Stack { groups, layers },
            Kernel::Felzenszwalb,
            &parameters,
            &Graph::of_pixels(&colours, None, Default::default(), Progress::default()).unwrap(),
            evidence,
            Progress::default(),
        )
        .unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn atoms_are_the_connected_pieces_that_no_hypothesis_splits() {
        let volume = Volume::of_greys(
            6,
            &[0., 2., 4., 6., 8., 10.],
            &[&[1, 1, 2, 1, 3, 3], &[1, 1, 1, 1, 1, 2]],
        );
        assert_eq!(*volume.atoms, [0, 0, 1, 2, 3, 4]);
        assert_eq!(volume.layers[0].segments.parts, [0, 1, 0, 2, 2]);
        assert_eq!((volume.layers[1].size_at(2), volume.layers[1].colour_at(2)[0]), (5, 4.0));
    }
}
