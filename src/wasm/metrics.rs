//! Label files and scoring: the package's `Truth`.

use std::sync::Arc;

use js_sys::{Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::convert::{get, object, segmentation, to_js, whole};
use super::runtime::work;
use super::session::WasmSession;
use crate::error::bail;
use crate::{LabelMap, Result, Truth};

/// Reads the bytes of a label file, or the package's `Regions`.
fn label_map(given: &JsValue) -> Result<LabelMap> {
    if let Some(bytes) = given.dyn_ref::<Uint8Array>() {
        return LabelMap::decode(&bytes.to_vec());
    }
    let Ok(labels) = get(given, "labels").dyn_into::<Uint32Array>() else {
        bail!(
            BadInput,
            "labels must be a Blob, or have `width`, `height` and a Uint32Array `labels`"
        );
    };
    let side = |name| whole(&get(given, name), name);
    LabelMap::new(side("width")?, side("height")?, labels.to_vec())
}

pub(super) fn label_maps(given: &Array) -> Result<Vec<LabelMap>> {
    given.iter().map(|one| label_map(&one)).collect()
}

/// A label file's labels.
#[wasm_bindgen(js_name = readLabels)]
pub fn read_labels(given: &JsValue) -> Result<JsValue> {
    Ok(segmentation(&label_map(given)?))
}

/// For each label file's name, the index of its picture's name, or −1.
#[wasm_bindgen(js_name = pairLabels)]
pub fn pair_labels(pictures: Vec<String>, labels: Vec<String>) -> Vec<i32> {
    crate::pair_labels(&pictures, &labels).iter().map(|i| i.map_or(-1, |i| i as i32)).collect()
}

/// A picture's human segmentations.
#[wasm_bindgen]
pub struct WasmTruth(pub(super) Arc<Truth>);

#[allow(missing_docs, reason = "www/lib/metrics.ts documents each")]
#[wasm_bindgen]
impl WasmTruth {
    #[wasm_bindgen(constructor)]
    pub fn new(humans: &Array) -> Result<Self> {
        Ok(Self(Truth::new(&label_maps(humans)?)?.into()))
    }

    pub fn facts(&self) -> JsValue {
        let (width, height) = self.0.size();
        object! { "width": width, "height": height, "count": self.0.humans().len() }
    }

    pub fn human(&self, index: &JsValue) -> Result<JsValue> {
        let index = whole(index, "index")?;
        let Some(human) = self.0.humans().nth(index) else {
            bail!(BadInput, "there is no human segmentation {index}");
        };
        Ok(segmentation(&human))
    }

    pub fn score(&self, labels: &JsValue) -> Result<JsValue> {
        to_js(&self.0.scores(&label_map(labels)?)?)
    }

    /// Scores one hypothesis, or the result, and counts the hypotheses.
    #[wasm_bindgen(js_name = scoreSession)]
    pub fn score_session(
        &self,
        session: &mut WasmSession,
        options: &JsValue,
        layer: Option<usize>,
    ) -> Result<JsValue> {
        let (scores, layers) = session.run(options, |run| {
            let labels = match layer {
                Some(layer) => run.hypothesis(layer)?.into(),
                None => run.labels()?,
            };
            Ok((self.0.scores(&labels)?, run.volume()?.layers.len()))
        })?;
        Ok(object! { "scores": to_js(&scores)?, "layers": layers })
    }

    #[wasm_bindgen(js_name = errorMaps)]
    pub fn error_maps(&self, labels: &JsValue) -> Result<JsValue> {
        let labels = label_map(labels)?;
        let maps = work(|_| self.0.zickler_maps(&labels))?;
        Ok(object! {
            "width": labels.width(),
            "height": labels.height(),
            "human": maps.error.human,
            "humanEdges": maps.human_edges,
            "edges": maps.edges,
            "humanDistance": maps.human_distance,
            "distance": maps.distance,
            "over": maps.over,
            "under": maps.under,
        })
    }
}
