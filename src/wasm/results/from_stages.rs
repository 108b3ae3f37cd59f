//! Making the package's results from the crate's.

use super::*;
use crate::raster::{Colour, ColourSums, Plane};
use crate::stages::{self, CostTable, DataTerm, Histogram, Partition, Term, Working};
use crate::{LabelMap, export};

fn from_one(parts: &[u32]) -> Uint32Array {
    parts.iter().map(|part| part + 1).collect()
}

/// RGBA by label.
fn palette(sums: &ColourSums) -> Uint8Array {
    [[0; 4]].into_iter().chain(sums.means()).flatten().collect()
}

fn by_layer(table: &CostTable) -> PerLayerAndAtom {
    (0..table.layers()).map(|layer| table.rows().map(|row| row[layer]).collect()).collect()
}

fn atom_colours(volume: &stages::Volume, working: &Working) -> ColourSums {
    ColourSums::new(&working.picture, &volume.atoms, volume.atom_count())
}

impl Regions {
    pub fn new(labels: &LabelMap) -> Self {
        let (width, height) = labels.size();
        Self { width, height, count: labels.count(), labels: Uint32Array::of(labels) }
    }
}

impl Segment {
    pub fn new(export::Segment { label, mask, colour, neighbours }: export::Segment) -> Self {
        Self { label, area: mask.area(), bounds: mask.bounds(), colour, neighbours }
    }
}

impl WorkingMap {
    fn new(Working { picture, covers }: &Working) -> Self {
        Self { width: picture.width(), height: picture.height(), covers: *covers }
    }
}

impl Colours {
    pub fn new(before: &Plane<Colour>, after: &Plane<Colour>, working: &Working) -> Self {
        let channels =
            |plane: &Plane<Colour>| (0..3).map(|c| plane.iter().map(|p| p[c]).collect()).collect();
        Self { map: WorkingMap::new(working), before: channels(before), after: channels(after) }
    }
}

impl Contours {
    pub fn new(contours: &stages::Contours, thin: &[bool], working: &Working) -> Self {
        let thin = thin.iter().map(|&on| u8::from(on)).collect();
        let embedding = contours.embedding.as_ref().map(|embedding| {
            let (points, (width, height)) = (embedding.points(), embedding.points().size());
            let dimensions = points[0].len();
            Embedding { width, height, dimensions, points: Float32Array::of(points.as_flattened()) }
        });
        let strength = Float32Array::of(&contours.strength);
        Self { map: WorkingMap::new(working), strength, thin, embedding }
    }
}

impl Grouping {
    fn new(Partition { parts, count }: &Partition, atoms: &ColourSums) -> Self {
        Self {
            count: *count,
            segments: from_one(parts),
            colours: palette(&atoms.grouped(parts, *count)),
        }
    }
}

impl Layer {
    fn new(layer: &stages::Layer, kernel: Kernel, atoms: &ColourSums) -> Self {
        let mut means = vec![[0.0; 3]; layer.segments.count + 1];
        for (atom, &part) in layer.segments.parts.iter().enumerate() {
            means[part as usize + 1].copy_from_slice(&layer.colour_at(atom)[..3]);
        }
        Self {
            grouping: Grouping::new(&layer.segments, atoms),
            kernel,
            parameter: layer.parameter,
            parameter_name: kernel.parameter_name(),
            means: Float32Array::of(means.as_flattened()),
        }
    }
}

impl Volume {
    pub fn new(volume: &stages::Volume, working: &Working) -> Self {
        let (atoms, picture) = (atom_colours(volume, working), &working.picture);
        Self {
            map: WorkingMap::new(working),
            atom_count: volume.atom_count(),
            atoms: Uint32Array::of(&volume.atoms),
            areas: volume.atom_sizes().collect(),
            layers: volume
                .layers
                .iter()
                .map(|layer| Layer::new(layer, volume.kernel, &atoms))
                .collect(),
            alpha: (!picture.is_opaque()).then(|| picture.iter().map(|pixel| pixel[3]).collect()),
        }
    }
}

impl CostTerm {
    pub fn new(cost: Cost, term: &Term, histograms: &[Histogram], data: &DataTerm) -> Self {
        Self {
            name: cost,
            raw: by_layer(&term.raw),
            penalty: by_layer(&term.penalty),
            deviation: term.deviation,
            histograms: histograms.iter().map(|levels| Uint32Array::of(&levels.0)).collect(),
            entropies: histograms.iter().map(Histogram::entropy).collect(),
            weights: data.weights.iter().map(|weights| weights[cost as usize]).collect(),
        }
    }
}

impl Costs {
    pub fn new(terms: Vec<CostTerm>, data: &DataTerm) -> Self {
        Self { terms, tilts: Float32Array::of(&data.tilts), combined: by_layer(&data.combined) }
    }
}

impl Fusion {
    pub fn new(fusion: &stages::Fusion) -> Self {
        let sweep = |sweep: &stages::Sweep| Sweep {
            chosen: Uint8Array::of(&sweep.layers),
            energy: sweep.energy,
        };
        Self {
            chosen: Uint8Array::of(fusion.chosen()),
            beliefs: by_layer(&fusion.beliefs),
            sweeps: fusion.sweeps.iter().map(sweep).collect(),
            best: fusion.best,
        }
    }
}

impl Merging {
    pub fn new(regions: &stages::Regions, volume: &stages::Volume, working: &Working) -> Self {
        let atoms = atom_colours(volume, working);
        let [chosen, joined, merged] = [&regions.chosen, &regions.joined, &regions.merged]
            .map(|step| Grouping::new(step, &atoms));
        Self { chosen, joined, merged }
    }
}

impl Agreement {
    pub fn new(values: &[stages::Agreement], working: &Working) -> Self {
        Self {
            map: WorkingMap::new(working),
            values: values.iter().map(|&value| value as u8).collect(),
        }
    }
}

impl Replay {
    pub fn new(replay: &stages::Replay, working: &Working) -> Self {
        let count = replay.components.iter().max().map_or(0, |&id| id as usize + 1);
        let side = |stages::Component { id, at: [x, y], size, internal, threshold }| MergeSide {
            label: id + 1,
            x,
            y,
            size,
            internal,
            threshold,
        };
        Self {
            map: WorkingMap::new(working),
            count,
            labels: from_one(&replay.components),
            colours: palette(&ColourSums::new(&working.picture, &replay.components, count)),
            kappa: replay.kappa,
            edge_count: replay.edges,
            test: replay.test.map(|stages::MergeTest { edge, weight, merges, sides }| MergeTest {
                edge,
                weight,
                merges,
                sides: sides.map(side),
            }),
        }
    }
}
