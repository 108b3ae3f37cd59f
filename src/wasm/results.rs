//! The stages' results, in the shapes that www/lib/results.ts declares.
//!
//! The crate numbers parts from 0. The package keeps 0 for transparent pixels everywhere.

use std::sync::Arc;

use js_sys::{Array, Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::convert::{object, to_js};
use crate::export::Segment;
use crate::raster::ColourSums;
use crate::{
    Colour, Component, Cost, CostTable, DataTerm, Fusion, Histogram, Layer, MergeTest, Partition,
    Picture, Plane, Regions, Replay, Result, Term, Volume,
};

fn list<T: Into<JsValue>>(items: impl Iterator<Item = T>) -> JsValue {
    items.map(Into::into).collect::<Array>().into()
}

fn floats(values: impl Iterator<Item = f32>) -> JsValue {
    Float32Array::from(&*Vec::from_iter(values)).into()
}

fn from_one(parts: &[u32]) -> Vec<u32> {
    parts.iter().map(|part| part + 1).collect()
}

/// RGBA by label.
fn palette(sums: &ColourSums) -> Vec<u8> {
    [[0; 4]].into_iter().chain(sums.means()).flatten().collect()
}

fn by_layer(table: &CostTable) -> JsValue {
    list((0..table.layers()).map(|layer| floats(table.rows().map(|row| row[layer]))))
}

pub(super) fn segment(segment: &Segment) -> Result<JsValue> {
    Ok(object! {
        "label": segment.label,
        "area": segment.mask.area(),
        "box": to_js(&segment.mask.bounds())?,
        "colour": list(segment.colour.into_iter()),
        "neighbours": list(segment.neighbours.iter().copied()),
    })
}

pub(super) fn colours(before: &Plane<Colour>, after: &Plane<Colour>) -> JsValue {
    let channels = |plane: &Plane<Colour>| list((0..3).map(|c| floats(plane.iter().map(|p| p[c]))));
    object! {
        "width": before.width(),
        "height": before.height(),
        "before": channels(before),
        "after": channels(after),
    }
}

fn grouping(partition: &Partition, atoms: &ColourSums) -> JsValue {
    object! {
        "count": partition.count,
        "segments": from_one(&partition.parts),
        "colours": palette(&atoms.grouped(&partition.parts, partition.count)),
    }
}

fn layer(layer: &Layer, atoms: &ColourSums) -> JsValue {
    let mut means = vec![[0.0; 3]; layer.segments.count + 1];
    for (atom, &part) in layer.segments.parts.iter().enumerate() {
        means[part as usize + 1].copy_from_slice(&layer.colour_at(atom)[..3]);
    }
    let own = object! {
        "kernel": layer.kernel.name(),
        "parameter": layer.parameter,
        "means": means.as_flattened(),
    };
    js_sys::Object::assign(
        own.unchecked_ref::<js_sys::Object>(),
        grouping(&layer.segments, atoms).unchecked_ref(),
    )
    .into()
}

pub(super) fn volume(volume: &Volume, working: &Picture) -> JsValue {
    let atoms = ColourSums::new(working, &volume.atoms, volume.atom_count());
    object! {
        "width": volume.atoms.width(),
        "height": volume.atoms.height(),
        "atomCount": volume.atom_count(),
        "atoms": volume.atoms,
        "areas": Vec::from_iter(volume.atom_sizes()),
        "layers": list(volume.layers.iter().map(|each| layer(each, &atoms))),
        "alpha": (!working.is_opaque()).then(|| working.map(|pixel| pixel[3]).field()),
    }
}

pub(super) fn costs(data: &DataTerm, terms: &[(Cost, Arc<Term>, Vec<Histogram>)]) -> JsValue {
    let terms = terms.iter().map(|(cost, term, histograms)| {
        object! {
            "name": cost.name(),
            "raw": by_layer(&term.raw),
            "penalty": by_layer(&term.penalty),
            "histograms": list(histograms.iter().map(|levels| Uint32Array::from(&levels.0[..]))),
            "entropies": floats(histograms.iter().map(Histogram::entropy)),
            "weights": floats(data.weights.iter().map(|weights| weights[*cost as usize])),
        }
    });
    object! { "terms": list(terms), "tilts": data.tilts, "combined": by_layer(&data.combined) }
}

pub(super) fn fusion(fusion: &Fusion) -> JsValue {
    let sweeps = fusion
        .sweeps
        .iter()
        .map(|sweep| object! { "chosen": sweep.layers, "energy": sweep.energy });
    object! {
        "chosen": fusion.chosen(),
        "beliefs": by_layer(&fusion.beliefs),
        "sweeps": list(sweeps),
        "best": fusion.best,
    }
}

pub(super) fn merging(regions: &Regions, volume: &Volume, working: &Picture) -> JsValue {
    let atoms = ColourSums::new(working, &volume.atoms, volume.atom_count());
    object! {
        "chosen": grouping(&regions.chosen, &atoms),
        "joined": grouping(&regions.joined, &atoms),
        "merged": grouping(&regions.merged, &atoms),
    }
}

fn merge_test(test: MergeTest) -> JsValue {
    let side = |side: Component| {
        object! {
            "label": side.id + 1,
            "x": side.at[0],
            "y": side.at[1],
            "size": side.size,
            "internal": side.internal,
            "threshold": side.threshold,
        }
    };
    object! {
        "edge": test.edge,
        "weight": test.weight,
        "merges": test.merges,
        "sides": list(test.sides.into_iter().map(side)),
    }
}

pub(super) fn replay(replay: &Replay, working: &Picture) -> JsValue {
    let count = replay.components.iter().max().map_or(0, |&id| id as usize + 1);
    object! {
        "width": working.width(),
        "height": working.height(),
        "count": count,
        "labels": from_one(&replay.components),
        "colours": palette(&ColourSums::new(working, &replay.components, count)),
        "kappa": replay.kappa,
        "edgeCount": replay.edges,
        "test": replay.test.map(merge_test),
    }
}
