//! Rust values to and from JavaScript's.

use js_sys::{Reflect, Uint8ClampedArray};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use crate::error::bail;
use crate::{Error, ErrorCode, Picture, Result};

/// A function that returns our `Result` throws an `Error` with a `code`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        Reflect::set(&thrown, &"code".into(), &to_js(&error.code()).unwrap_or_default())
            .expect_throw("a new object takes any key");
        thrown.into()
    }
}

/// Plain objects and arrays, with `null` for `None`.
pub(super) fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(bad_input)
}

/// The same, under the value's TypeScript type.
pub(super) fn typed<T: Tsify + Serialize>(value: &T) -> Result<Ts<T>> {
    to_js(value).map(Ts::new_unchecked)
}

/// The reverse of [`to_js`].
pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(bad_input)
}

/// The reverse of [`typed`]. A caller in plain JavaScript may have passed anything.
pub(super) fn read<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    from_js(value.into())
}

fn bad_input(error: serde_wasm_bindgen::Error) -> Error {
    Error::new(ErrorCode::BadInput, error.to_string().trim_start_matches("Error: "))
}

/// A property's value, or `undefined` if there is none or `object` is no object.
pub(super) fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or_default()
}

#[wasm_bindgen]
extern "C" {
    /// A count, an index or an id. As a `usize` parameter, 1.5 would pass for 1 and NaN for 0.
    #[wasm_bindgen(typescript_type = "number")]
    pub type Whole;
}

pub(super) fn whole(value: &JsValue, name: &str) -> Result<u32> {
    match value.as_f64() {
        Some(number) if number >= 0.0 && number == number.trunc() => Ok(number as u32),
        _ => bail!(BadInput, "`{name}` must be a whole number, 0 or more"),
    }
}

/// A copy of a picture. An `ImageData` cannot be a view of shared memory.
pub(super) fn image_data(picture: &Picture) -> Result<ImageData> {
    let rgba = Uint8ClampedArray::from(picture.rgba());
    ImageData::new_with_js_u8_clamped_array(&rgba, picture.width() as u32)
        .map_err(|_| Error::new(ErrorCode::TooLarge, "the browser refuses so large a picture"))
}
