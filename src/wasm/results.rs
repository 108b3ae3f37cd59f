//! The stages' results as the package gives them. These comments document its types.
//!
//! The crate numbers parts from 0. The package keeps 0 for transparent pixels everywhere.

use serde::Serialize;
use tsify::Tsify;

use super::arrays::{Float32Array, Uint8Array, Uint32Array};
use crate::options::Kernel;
use crate::raster::Rect;
use crate::stages::Cost;

mod from_stages;

/// One label for each pixel, none above `count`. 0 marks fully transparent pixels.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Regions {
    width: usize,
    height: usize,
    count: u32,
    labels: Uint32Array,
}

/// What one segment of a result is like.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Segment {
    label: u32,
    /// In pixels.
    area: u32,
    #[serde(rename = "box")]
    bounds: Rect,
    /// The mean sRGB colour, each channel from 0 to 255.
    colour: [u8; 3],
    /// The labels that share a border with it, in rising order.
    neighbours: Vec<u32>,
}

/// The size of a map at the working size, and where it lies.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WorkingMap {
    width: usize,
    height: usize,
    /// The part of the picture that it covers: all of it, but for a large picture's fully
    /// transparent margins.
    covers: Rect,
}

/// The three channels that `colourSpace` names, each from 0 to 255.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Colours {
    #[serde(flatten)]
    map: WorkingMap,
    before: Vec<Float32Array>,
    /// After smoothing.
    after: Vec<Float32Array>,
}

/// The contour map.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Contours {
    #[serde(flatten)]
    map: WorkingMap,
    /// From 0 to 1.
    strength: Float32Array,
    /// 1 on the thinned contours and 0 elsewhere.
    thin: Uint8Array,
    /// Only the learned detector gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    embedding: Option<Embedding>,
}

/// A point for every few pixels of every few rows. The points of one object lie close together.
#[derive(Serialize, Tsify)]
pub struct Embedding {
    width: usize,
    height: usize,
    dimensions: usize,
    /// The coordinates of one point after another.
    points: Float32Array,
}

/// What leaving each place out of an object costs, on a small map of the whole picture. The object
/// is where that is above 0.
#[derive(Serialize, Tsify)]
pub struct ObjectCosts {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) logits: Float32Array,
}

/// A labelling of atoms, from 1 to `count`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Grouping {
    count: usize,
    /// Each atom's segment.
    segments: Uint32Array,
    /// Each segment's mean colour: the RGBA of segment `s` starts at `4 * s`.
    colours: Uint8Array,
}

/// One hypothesis.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(flatten)]
    grouping: Grouping,
    kernel: Kernel,
    /// The kernel's swept parameter.
    parameter: f64,
    /// What that parameter is called, such as "κ".
    parameter_name: &'static str,
    /// Each segment's mean in `Colours.after`, μ in eq. 3: that of `s` starts at `3 * s`.
    means: Float32Array,
}

/// Every hypothesis. Atoms are the pieces that no hypothesis divides.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Volume {
    #[serde(flatten)]
    map: WorkingMap,
    atom_count: usize,
    /// Each pixel's atom, from 0.
    atoms: Uint32Array,
    /// Each atom's pixels.
    areas: Uint32Array,
    /// Finest first.
    layers: Vec<Layer>,
    /// Each pixel's opacity, unless the picture is opaque.
    #[serde(skip_serializing_if = "Option::is_none")]
    alpha: Option<Uint8Array>,
}

/// One value for each hypothesis and atom: `values[layer][atom]`.
#[tsify::declare]
pub type PerLayerAndAtom = Vec<Float32Array>;

/// One of the costs, and how it enters the sum.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CostTerm {
    /// `edge` is eq. 2 and `stability` eq. 3.
    name: Cost,
    raw: PerLayerAndAtom,
    /// The raw cost turned into a penalty from 0 to 1.
    penalty: PerLayerAndAtom,
    /// For one of the paper's costs, the standard deviation of `raw` over every pixel and layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    deviation: Option<f32>,
    /// For each layer, the pixels at each of the penalty's 256 levels.
    histograms: Vec<Uint32Array>,
    /// For each layer (eq. 5).
    entropies: Float32Array,
    /// For each layer (eq. 6).
    weights: Float32Array,
}

/// What it costs each atom to take each hypothesis.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Costs {
    /// The edge and stability costs, and the learned one if it has any weight.
    terms: Vec<CostTerm>,
    /// What `detail` adds to each layer.
    tilts: Float32Array,
    /// Σ weight × penalty + tilt, through the median if that is on: the data term of eq. 4.
    combined: PerLayerAndAtom,
}

/// The state after one sweep of belief propagation. The first is the state before any.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Sweep {
    /// Each atom's layer.
    chosen: Uint8Array,
    energy: f64,
}

/// Which hypothesis won where.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Fusion {
    /// Each atom's layer, in the sweep of lowest energy.
    chosen: Uint8Array,
    /// Eq. 8 at that sweep, for each pixel of an atom: its data term plus its share of messages.
    beliefs: PerLayerAndAtom,
    sweeps: Vec<Sweep>,
    /// The index of the sweep of lowest energy.
    best: usize,
}

/// The steps from the chosen layers to the result.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Merging {
    /// Each atom has its segment of the layer that won there.
    chosen: Grouping,
    /// One object's pieces from different layers are joined.
    joined: Grouping,
    /// Small segments, and those with no contour between them, are merged.
    merged: Grouping,
}

/// Contours against one hypothesis's borders (eq. 2).
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Agreement {
    #[serde(flatten)]
    map: WorkingMap,
    /// 0 for neither, 1 for both, 2 for a border alone, 3 for a contour alone.
    values: Uint8Array,
}

/// One Felzenszwalb run, stopped part of the way.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    #[serde(flatten)]
    map: WorkingMap,
    /// Not every label up to this is in use: in a merge the larger region keeps its own.
    count: usize,
    labels: Uint32Array,
    /// Each region's mean colour, as in `Grouping`.
    colours: Uint8Array,
    kappa: f64,
    /// How many edges the whole run considers.
    edge_count: usize,
    /// The test of the next edge between two regions, unless the run is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<MergeTest>,
}

/// Two regions merge if the edge's weight is within both of their thresholds.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MergeTest {
    /// The edge's place in order of weight, from 0.
    edge: usize,
    weight: f32,
    merges: bool,
    sides: [MergeSide; 2],
}

/// One of the two regions in a merge test.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MergeSide {
    label: u32,
    /// The edge's end in it.
    x: f32,
    y: f32,
    /// |C|, in pixels.
    size: u32,
    /// Int(C): the heaviest edge that it has taken in.
    internal: f32,
    /// Int(C) + κ / |C|.
    threshold: f32,
}
