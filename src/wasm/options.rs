//! Options from JavaScript, and their declarations to it.

use js_sys::{Array, Float32Array, Object};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use super::convert::{get, set, to_js, whole};
use crate::error::bail;
use crate::{Options, Plane, Preset, Result};

/// Reads the package's `Options`. A contour map among them counts as `contours: "supplied"`.
///
/// Not through serde, which would turn NaN into null and copy the map number by number.
pub(super) fn options(given: &JsValue) -> Result<Options> {
    let Some(object) = Object::try_from(given) else {
        bail!(BadOption, "the options must be an object");
    };
    let mut map = Map::new();
    for entry in Object::entries(object) {
        let entry: Array = entry.unchecked_into();
        let (name, value) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
        let value = match (value.as_f64(), value.as_bool(), value.as_string()) {
            _ if value.is_undefined() => continue,
            (Some(number), ..) if !number.is_finite() => {
                bail!(BadOption, "option `{name}` cannot be {number}")
            }
            (Some(number), ..) if number == f64::from(number as i32) => (number as i32).into(),
            (Some(number), ..) => number.into(),
            (_, Some(flag), _) => flag.into(),
            (.., Some(text)) => text.into(),
            _ if value.is_null() => Value::Null,
            _ if name == "contours" => "supplied".into(),
            _ => bail!(BadOption, "option `{name}` must be a number, a name, true or false"),
        };
        map.insert(name, value);
    }
    Options::from_json(&map)
}

/// The contour map among the options, if there is one.
pub(super) fn contour_map(options: &JsValue) -> Result<Option<Plane<f32>>> {
    let map = get(options, "contours");
    if !map.is_object() {
        return Ok(None);
    }
    let Ok(values) = get(&map, "values").dyn_into::<Float32Array>() else {
        bail!(BadOption, "a map for option `contours` needs `values`, a Float32Array");
    };
    let side = |name| whole(&get(&map, name), name);
    Plane::new(side("width")?, side("height")?, values.to_vec()).map(Some)
}

/// Whether the options need the weights. It also checks them.
#[wasm_bindgen(js_name = needsWeights)]
pub fn needs_weights(given: &JsValue) -> Result<bool> {
    Ok(options(given)?.needs_weights())
}

/// Takes the bytes of the weights file.
#[wasm_bindgen(js_name = loadWeights)]
pub fn load_weights(bytes: &[u8]) -> Result<()> {
    crate::load_weights(bytes)
}

/// The names of the options that have any effect, given the others.
#[wasm_bindgen(js_name = optionsInUse)]
pub fn options_in_use(given: &JsValue) -> Result<Array> {
    let options = options(given)?;
    let names = Options::specs().map(|spec| spec.name);
    Ok(names.filter(|name| options.uses(name)).map(JsValue::from).collect())
}

/// Every option's declaration.
#[wasm_bindgen(js_name = optionSpecs)]
pub fn option_specs() -> Result<Array> {
    Options::specs().map(to_js).collect()
}

/// Every preset's options, by its name.
#[wasm_bindgen]
pub fn presets() -> Result<Object> {
    let presets = Object::new();
    for &preset in Preset::ALL {
        set(&presets, preset.name(), &to_js(&Options::new(preset))?);
    }
    Ok(presets)
}
