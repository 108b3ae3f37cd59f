//! Rust values to and from JavaScript's.

use js_sys::{Array, Float32Array, Object, Reflect, Uint8Array, Uint8ClampedArray, Uint32Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use crate::error::bail;
use crate::{Error, ErrorCode, LabelMap, Picture, Result};

/// A function that returns our `Result` throws an `Error` with a `code`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        set(&thrown, "code", &to_js(&error.code()).unwrap_or_default());
        thrown.into()
    }
}

/// Plain objects and arrays. For long runs of numbers, [`object!`] makes typed arrays instead.
pub(super) fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(bad_input)
}

/// The reverse of [`to_js`].
pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(bad_input)
}

fn bad_input(error: serde_wasm_bindgen::Error) -> Error {
    Error::new(ErrorCode::BadInput, error.to_string().trim_start_matches("Error: "))
}

pub(super) fn set(object: &Object, key: &str, value: &JsValue) {
    Reflect::set(object, &key.into(), value).expect_throw("a new object takes any key");
}

/// A property's value, or `undefined` if there is none or `object` is no object.
pub(super) fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or_default()
}

/// A count or an index. As a `usize` parameter, 1.5 would pass for 1 and NaN for 0.
pub(super) fn whole(value: &JsValue, name: &str) -> Result<usize> {
    match value.as_f64() {
        Some(number) if number >= 0.0 && number == number.trunc() => Ok(number as usize),
        _ => bail!(BadInput, "`{name}` must be a whole number, 0 or more"),
    }
}

/// A field of an [`object!`]. Slices of numbers are copied out of wasm memory as typed arrays.
pub(super) trait Field {
    fn field(&self) -> JsValue;
}

macro_rules! fields {
    ($($type:ty => |$value:ident| $conversion:expr,)*) => {$(
        impl Field for $type {
            fn field(&self) -> JsValue {
                let $value = self;
                JsValue::from($conversion)
            }
        }
    )*};
}

fields! {
    bool => |value| *value,
    u32 => |value| *value,
    usize => |value| *value,
    f32 => |value| *value,
    f64 => |value| *value,
    str => |value| value,
    JsValue => |value| value,
    Option<JsValue> => |value| value.clone(),
    [u8] => |values| Uint8Array::from(values),
    [u32] => |values| Uint32Array::from(values),
    [f32] => |values| Float32Array::from(values),
    [JsValue] => |values| values.iter().collect::<Array>(),
}

/// Makes a JavaScript object: `object! { "width": 3_u32, "labels": labels }`.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {{
        use $crate::wasm::convert::Field as _;
        let object = js_sys::Object::new();
        $($crate::wasm::convert::set(&object, $key, &$value.field());)*
        wasm_bindgen::JsValue::from(object)
    }};
}
pub(super) use object;

/// The package's `Segmentation`.
pub(super) fn segmentation(labels: &LabelMap) -> JsValue {
    object! {
        "width": labels.width(),
        "height": labels.height(),
        "count": labels.count(),
        "labels": labels.labels(),
    }
}

/// A copy of a picture. An `ImageData` cannot be a view of shared memory.
pub(super) fn image_data(picture: &Picture) -> Result<ImageData> {
    let rgba = Uint8ClampedArray::from(picture.rgba());
    ImageData::new_with_js_u8_clamped_array(&rgba, picture.width() as u32)
        .map_err(|_| Error::new(ErrorCode::TooLarge, "the browser refuses so large a picture"))
}
