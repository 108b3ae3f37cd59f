//! Options from JavaScript, and parameter files.

use js_sys::{Array, Float32Array, Object};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use super::convert::{get, to_js, whole};
use crate::error::bail;
use crate::raster::Plane;
use crate::{Options, Result};

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Options, Settings } from "../../options.js";"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Options")]
    pub type JsOptions;
    #[wasm_bindgen(typescript_type = "(keyof Settings)[]")]
    pub type OptionNames;
}

impl JsOptions {
    /// A contour map among them counts as `contours: "supplied"`.
    ///
    /// Not through serde, which would turn NaN into null and copy the map number by number.
    pub(super) fn read(&self) -> Result<Options> {
        let Some(object) = Object::try_from(self) else {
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
    pub(super) fn contour_map(&self) -> Result<Option<Plane<f32>>> {
        let map = get(self, "contours");
        if !map.is_object() {
            return Ok(None);
        }
        let Ok(values) = get(&map, "values").dyn_into::<Float32Array>() else {
            bail!(BadOption, "a map for option `contours` needs `values`, a Float32Array");
        };
        let side = |name| whole(&get(&map, name), name).map(|pixels| pixels as usize);
        Plane::new(side("width")?, side("height")?, values.to_vec()).map(Some)
    }
}

fn names(names: impl IntoIterator<Item = &'static str>) -> OptionNames {
    names.into_iter().map(JsValue::from).collect::<Array>().unchecked_into()
}

/// Checks the options, and names those that have any effect.
#[wasm_bindgen(js_name = optionsInUse)]
pub fn options_in_use(given: &JsOptions) -> Result<OptionNames> {
    let options = given.read()?;
    Ok(names(Options::specs().map(|spec| spec.name).filter(|name| options.uses(name))))
}

#[wasm_bindgen(js_name = usuallyTuned)]
pub fn usually_tuned(given: &JsOptions) -> Result<OptionNames> {
    Ok(names(given.read()?.usually_tuned()))
}

#[wasm_bindgen(js_name = readParameters)]
pub fn read_parameters(bytes: &[u8]) -> Result<JsOptions> {
    to_js(&Options::from_parameter_file(bytes)?).map(JsValue::unchecked_into)
}

#[wasm_bindgen(js_name = writeParameters)]
pub fn write_parameters(given: &JsOptions) -> Result<String> {
    Ok(given.read()?.to_parameter_file())
}
