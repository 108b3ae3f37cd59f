//! Label files and scoring: the package's `Truth`.

use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::arrays::Uint8Array;
use super::convert::{Whole, get, typed, whole};
use super::options::JsOptions;
use super::results::Regions;
use super::runtime::work;
use super::session::WasmSession;
use crate::error::bail;
use crate::metrics::Scores;
use crate::{LabelMap, Result, Truth, export, truth};

#[wasm_bindgen]
extern "C" {
    /// The bytes of a label file, or a label map.
    #[wasm_bindgen(typescript_type = "Uint8Array | Regions")]
    pub type JsLabels;
}

fn label_map(given: &JsValue) -> Result<LabelMap> {
    if let Some(bytes) = given.dyn_ref::<js_sys::Uint8Array>() {
        return LabelMap::decode(&bytes.to_vec());
    }
    let Ok(labels) = get(given, "labels").dyn_into::<js_sys::Uint32Array>() else {
        bail!(
            BadInput,
            "labels must be a Blob, or have `width`, `height` and a Uint32Array `labels`"
        );
    };
    let side = |name| whole(&get(given, name), name).map(|pixels| pixels as usize);
    LabelMap::new(side("width")?, side("height")?, labels.to_vec())
}

#[wasm_bindgen(js_name = readLabels)]
pub fn read_labels(given: &JsLabels) -> Result<Ts<Regions>> {
    typed(&Regions::new(&label_map(given)?))
}

#[wasm_bindgen(js_name = writeLabels)]
pub fn write_labels(given: &JsLabels) -> Result<Vec<u8>> {
    export::label_png(&label_map(given)?)
}

/// With −1 for none.
fn indices(found: Vec<Option<usize>>) -> Vec<i32> {
    found.into_iter().map(|index| index.map_or(-1, |index| index as i32)).collect()
}

#[wasm_bindgen(js_name = pairLabels)]
pub fn pair_labels(pictures: Vec<String>, labels: Vec<String>) -> Vec<i32> {
    indices(truth::pair_labels(&pictures, &labels))
}

#[wasm_bindgen(js_name = pairAmong)]
pub fn pair_among(files: Vec<String>) -> Vec<i32> {
    indices(truth::pair_among(&files))
}

#[wasm_bindgen(js_name = couldLabel)]
pub fn could_label(file: &[u8], picture: &[u8]) -> bool {
    LabelMap::could_label(file, picture)
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TruthFacts {
    width: usize,
    height: usize,
    count: usize,
}

/// The scores of a result or of one hypothesis, and how many hypotheses there are.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SessionScores {
    scores: Scores,
    layers: usize,
}

/// The maps of Zickler's Figure 1, each from 0 to 255.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ErrorMaps {
    width: usize,
    height: usize,
    /// The index of the closest human, whom the maps compare with.
    human: usize,
    human_edges: Uint8Array,
    edges: Uint8Array,
    /// The logistic of the distance to the human's edges.
    human_distance: Uint8Array,
    /// The logistic of the distance to the segmentation's edges.
    distance: Uint8Array,
    /// `humanDistance` on the segmentation's edges.
    over: Uint8Array,
    /// `distance` on the human's edges.
    under: Uint8Array,
}

/// A picture's human segmentations.
#[wasm_bindgen]
pub struct WasmTruth(pub(super) Arc<Truth>);

#[wasm_bindgen]
impl WasmTruth {
    #[wasm_bindgen(constructor)]
    pub fn new(humans: Vec<JsLabels>, ignore: Option<Whole>) -> Result<Self> {
        let humans: Vec<_> = humans.iter().map(|human| label_map(human)).collect::<Result<_>>()?;
        let void = ignore.map(|label| whole(&label, "ignore")).transpose()?;
        Ok(Self(Truth::ignoring(&humans, void)?.into()))
    }

    pub fn facts(&self) -> Result<Ts<TruthFacts>> {
        let (width, height) = self.0.size();
        typed(&TruthFacts { width, height, count: self.0.humans().len() })
    }

    pub fn human(&self, index: &Whole) -> Result<Ts<Regions>> {
        let index = whole(index, "index")?;
        let Some(human) = self.0.humans().nth(index as usize) else {
            bail!(BadInput, "there is no human segmentation {index}");
        };
        typed(&Regions::new(&human))
    }

    pub fn score(&self, labels: &JsLabels) -> Result<Ts<Scores>> {
        typed(&self.0.scores(&label_map(labels)?)?)
    }

    /// Scores one hypothesis, or else the result.
    #[wasm_bindgen(js_name = scoreSession)]
    pub fn score_session(
        &self,
        session: &mut WasmSession,
        options: &JsOptions,
        layer: Option<usize>,
    ) -> Result<Ts<SessionScores>> {
        typed(&session.run(options, |run| {
            let labels = match layer {
                Some(layer) => run.hypothesis(layer)?.into(),
                None => run.labels()?,
            };
            Ok(SessionScores {
                scores: self.0.scores(&labels)?,
                layers: run.volume()?.layers.len(),
            })
        })?)
    }

    #[wasm_bindgen(js_name = errorMaps)]
    pub fn error_maps(&self, labels: &JsLabels) -> Result<Ts<ErrorMaps>> {
        let labels = label_map(labels)?;
        let maps = work(|_| self.0.zickler_maps(&labels))?;
        typed(&ErrorMaps {
            width: labels.width(),
            height: labels.height(),
            human: maps.error.human,
            human_edges: Uint8Array::of(&maps.human_edges),
            edges: Uint8Array::of(&maps.edges),
            human_distance: Uint8Array::of(&maps.human_distance),
            distance: Uint8Array::of(&maps.distance),
            over: Uint8Array::of(&maps.over),
            under: Uint8Array::of(&maps.under),
        })
    }
}
