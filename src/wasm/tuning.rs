//! Examples and the search: the package's `Example` and `Tuning`.

use std::sync::atomic::{AtomicU32, Ordering};

use js_sys::{Date, JSON};
use serde::Serialize;
use serde_json::{Map, Value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::convert::{Whole, from_js, image_data, typed, whole};
use super::metrics::WasmTruth;
use super::options::JsOptions;
use super::picture::WasmPicture;
use super::results::Regions;
use super::runtime::{model, work};
use crate::error::bail;
use crate::tuning::{Example, Generation, Scene, Tuner, TuningSettings};
use crate::{ErrorCode, Result};

/// A generated 240×180 picture, whose labels are exact.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedScene {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "ImageData")]
    picture: ImageData,
    labels: Regions,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TunerFacts {
    #[tsify(type = "(keyof Settings)[]")]
    varied: Vec<&'static str>,
    held_back: Vec<bool>,
}

/// How far a search has got towards one generation.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Advance {
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<Generation>,
    /// How much of that generation is done.
    share: f64,
    is_last: bool,
}

#[wasm_bindgen(js_name = generateScene)]
pub fn generate_scene(kind: Ts<Scene>, seed: &Whole) -> Result<Ts<GeneratedScene>> {
    let scene: Scene = from_js::<String>(kind.into())?.parse()?;
    let (picture, labels) = scene.generate(whole(seed, "seed")?)?;
    typed(&GeneratedScene { picture: image_data(&picture)?, labels: Regions::new(&labels) })
}

/// A picture with its labels, at the working size.
#[wasm_bindgen]
pub struct WasmExample(Example);

#[wasm_bindgen]
impl WasmExample {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: WasmPicture, truth: &WasmTruth, options: &JsOptions) -> Result<Self> {
        let options = options.read()?;
        work(|_| Example::with_truth(picture.0, truth.0.clone(), &options)).map(Self)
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

    pub fn segment(&mut self, options: &JsOptions) -> Result<Ts<Regions>> {
        let options = options.read()?;
        model().into_iter().for_each(|model| self.0.set_model(model));
        typed(&Regions::new(&*work(|progress| self.0.segment(&options, progress))?))
    }
}

/// Through JSON, since the usual way passes over unknown keys.
fn settings_of(given: Ts<TuningSettings>) -> Result<TuningSettings> {
    let json =
        JSON::stringify(&given.into()).ok().and_then(|text| text.as_string()).unwrap_or_default();
    let Ok(fields) = serde_json::from_slice::<Map<String, Value>>(json.as_bytes()) else {
        bail!(BadOption, "the tuning settings must be an object of plain values");
    };
    let parse = |json: &str| serde_json::from_slice::<TuningSettings>(json.as_bytes());
    // One key at a time, because serde's errors do not say which key is at fault.
    for (name, value) in &fields {
        if parse(&format!("{{{}:{value}}}", Value::from(name.as_str()))).is_err() {
            bail!(BadOption, "`{name}` is no tuning setting, or cannot be {value}");
        }
    }
    Ok(parse(&json).unwrap_or_default())
}

/// A search.
#[wasm_bindgen]
pub struct WasmTuner {
    tuner: Tuner,
    held_back: Vec<bool>,
}

#[wasm_bindgen]
impl WasmTuner {
    #[wasm_bindgen(constructor)]
    pub fn new(
        examples: Vec<WasmExample>,
        hold_back: f64,
        baseline: &JsOptions,
        settings: Ts<TuningSettings>,
    ) -> Result<Self> {
        let held_back = Tuner::holds_back(examples.len(), hold_back)?;
        let [training, held] = [false, true].map(|wanted| {
            let set = examples.iter().zip(&held_back).filter(|&(_, &held)| held == wanted);
            set.map(|(example, _)| example.0.clone()).collect()
        });
        let tuner = Tuner::new(training, held, baseline.read()?, settings_of(settings)?)?;
        Ok(Self { tuner, held_back })
    }

    pub fn facts(&self) -> Result<Ts<TunerFacts>> {
        typed(&TunerFacts {
            varied: self.tuner.varied().collect(),
            held_back: self.held_back.clone(),
        })
    }

    /// Gives whether the search is then finished.
    #[wasm_bindgen(js_name = setGenerations)]
    pub fn set_generations(&mut self, generations: &Whole) -> Result<bool> {
        self.tuner.set_generations(whole(generations, "generations")?)?;
        Ok(self.tuner.is_finished())
    }

    /// Works towards generation `index` for about `milliseconds`, and gives it if it is ready.
    pub fn advance(&mut self, index: usize, milliseconds: f64) -> Result<Ts<Advance>> {
        let (deadline, share) = (Date::now() + milliseconds, AtomicU32::new(0));
        let proceed = |done: f64| {
            share.fetch_max((done * 1000.0) as u32, Ordering::Relaxed);
            Date::now() < deadline
        };
        model().iter().for_each(|model| self.tuner.set_model(model));
        if index >= self.tuner.history().len()
            && let Err(error) = work(|progress| self.tuner.advance(progress, &proceed).map(drop))
            && error.code() != ErrorCode::Cancelled
        {
            return Err(error);
        }
        let history = self.tuner.history();
        typed(&Advance {
            generation: history.get(index).cloned(),
            share: f64::from(share.into_inner()) / 1000.0,
            is_last: self.tuner.is_finished() && index + 1 == history.len(),
        })
    }
}
