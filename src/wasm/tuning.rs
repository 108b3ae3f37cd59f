//! Parameter files, examples and the search: the package's `Example` and `Tuning`.

use std::sync::atomic::{AtomicU32, Ordering};

use js_sys::{Array, Date};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::convert::{image_data, object, segmentation, to_js};
use super::metrics::{WasmTruth, label_maps};
use super::options::options;
use super::picture::WasmPicture;
use super::runtime::work;
use crate::error::bail;
use crate::tuning::{Example, Scene, Tuner, TuningSettings};
use crate::{ErrorCode, Options, Result};

/// Every option of a parameter file.
#[wasm_bindgen(js_name = readParameters)]
pub fn read_parameters(bytes: &[u8]) -> Result<JsValue> {
    to_js(&Options::from_parameter_file(bytes)?)
}

/// The text of a parameter file.
#[wasm_bindgen(js_name = writeParameters)]
pub fn write_parameters(given: &JsValue) -> Result<String> {
    Ok(options(given)?.to_parameter_file())
}

/// The options that a search varies unless it is told otherwise.
#[wasm_bindgen(js_name = usuallyTuned)]
pub fn usually_tuned(given: &JsValue) -> Result<Array> {
    Ok(options(given)?.usually_tuned().into_iter().map(JsValue::from).collect())
}

/// A generated picture and its labels.
#[wasm_bindgen(js_name = generateScene)]
pub fn generate_scene(kind: &str, seed: u32) -> Result<JsValue> {
    let (picture, labels) = kind.parse::<Scene>()?.generate(seed)?;
    Ok(object! { "picture": JsValue::from(image_data(&picture)?), "labels": segmentation(&labels) })
}

/// A picture with its labels, at the working size.
#[wasm_bindgen]
pub struct WasmExample(Example);

#[allow(missing_docs, reason = "www/lib/tuning-example.ts documents each")]
#[wasm_bindgen]
impl WasmExample {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: WasmPicture, humans: &Array, given: &JsValue) -> Result<Self> {
        let (humans, options) = (label_maps(humans)?, options(given)?);
        work(|_| Example::new(picture.0, &humans, &options)).map(Self)
    }

    /// Another handle on the same example, for a call that uses its argument up.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn picture(&self) -> Result<ImageData> {
        image_data(self.0.picture())
    }

    pub fn truth(&self) -> WasmTruth {
        WasmTruth(self.0.truth().clone())
    }

    pub fn segment(&self, given: &JsValue) -> Result<JsValue> {
        let options = options(given)?;
        Ok(segmentation(&*work(|progress| self.0.segment(&options, progress))?))
    }
}

/// A search.
#[wasm_bindgen]
pub struct WasmTuner {
    tuner: Tuner,
    held_back: Vec<bool>,
}

#[allow(missing_docs, reason = "www/lib/tuning.ts documents each")]
#[wasm_bindgen]
impl WasmTuner {
    #[wasm_bindgen(constructor)]
    pub fn new(
        examples: Vec<WasmExample>,
        hold_back: f64,
        baseline: &JsValue,
        settings_json: &str,
    ) -> Result<Self> {
        let Ok(Value::Object(settings)) = serde_json::from_slice(settings_json.as_bytes()) else {
            bail!(BadOption, "the tuning settings must be an object");
        };
        let held_back = Tuner::holds_back(examples.len(), hold_back)?;
        let [training, held] = [false, true].map(|wanted| {
            let set = examples.iter().zip(&held_back).filter(|&(_, &held)| held == wanted);
            set.map(|(example, _)| example.0.clone()).collect()
        });
        let settings = TuningSettings::from_json(&settings)?;
        Ok(Self { tuner: Tuner::new(training, held, options(baseline)?, settings)?, held_back })
    }

    pub fn facts(&self) -> JsValue {
        let varied: Vec<_> = self.tuner.varied().map(JsValue::from).collect();
        let held_back: Vec<_> = self.held_back.iter().copied().map(JsValue::from).collect();
        object! { "varied": varied, "heldBack": held_back }
    }

    /// Works towards generation `index` for about `milliseconds`, and gives it if it is ready.
    pub fn advance(&mut self, index: usize, milliseconds: f64) -> Result<JsValue> {
        let (deadline, share) = (Date::now() + milliseconds, AtomicU32::new(0));
        let proceed = |done: f64| {
            share.fetch_max((done * 1000.0) as u32, Ordering::Relaxed);
            Date::now() < deadline
        };
        if index >= self.tuner.history().len()
            && let Err(error) = work(|progress| self.tuner.advance(progress, &proceed).map(drop))
            && error.code() != ErrorCode::Cancelled
        {
            return Err(error);
        }
        let history = self.tuner.history();
        Ok(object! {
            "generation": history.get(index).map(to_js).transpose()?,
            "share": f64::from(share.into_inner()) / 1000.0,
            "isLast": self.tuner.is_finished() && index + 1 == history.len(),
        })
    }
}
