//! The bindings, and the pipeline as it compiles to wasm with SIMD. `npm test` runs these in a
//! browser.

#![cfg(target_arch = "wasm32")]

use cmmh::wasm::{
    WasmPicture, WasmSession, declarations, load_model, options_in_use, set_cancelled, set_up,
};
use cmmh::{ErrorCode, Options};
use js_sys::{Array, Function, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn js<T: JsCast>(expression: &str) -> T {
    js_sys::eval(&format!("({expression})")).unwrap().unchecked_into()
}

fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap()
}

/// 120×40 pixels: red, green and blue, each 40 wide.
fn bands() -> WasmSession {
    let colours = [[200, 40, 40, 255], [40, 180, 60, 255], [40, 60, 200, 255]];
    let rgba = (0..120 * 40).flat_map(|i| colours[i % 120 / 40]).collect();
    WasmSession::new(WasmPicture::from_rgba(120, 40, rgba).unwrap())
}

fn assert_three_bands(result: impl Into<JsValue>) {
    let result = &result.into();
    let labels = get(result, "labels").dyn_into::<Uint32Array>().unwrap().to_vec();
    assert_eq!(labels, Vec::from_iter((0..120 * 40).map(|i| i % 120 / 40 + 1)));
    assert_eq!(get(result, "count"), 3);
}

#[wasm_bindgen_test]
fn the_learned_and_the_untrained_pipelines_find_three_bands() {
    load_model(include_bytes!("../model/weights.safetensors")).unwrap();
    for preset in ["default", "paper", "untrained"] {
        assert_three_bands(bands().labels(&js(&format!("{{ preset: '{preset}' }}"))).unwrap());
    }
}

#[wasm_bindgen_test]
fn a_bad_option_is_named_even_if_json_cannot_hold_it() {
    for (options, words) in [
        ("{ detail: NaN }", "`detail` cannot be NaN"),
        ("{ detail: -1 }", "not -1"),
        ("{ detail: [] }", "`detail`"),
        ("{ detial: 1 }", "`detial`"),
        ("7", "an object"),
    ] {
        let error = options_in_use(&js(options)).err().unwrap();
        assert_eq!(error.code(), ErrorCode::BadOption);
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(options_in_use(&js("{ preset: 'untrained', detail: undefined }")).is_ok());
}

#[wasm_bindgen_test]
fn an_error_reaches_javascript_as_an_error_with_a_code() {
    let thrown = JsValue::from(WasmPicture::from_rgba(2, 2, vec![0; 3]).err().unwrap());
    assert!(thrown.is_instance_of::<js_sys::Error>());
    assert_eq!(get(&thrown, "code"), "bad-input");
}

#[wasm_bindgen_test]
fn a_cancelled_run_carries_on_from_its_cache() {
    let heard = Array::new();
    let record = heard.clone();
    let listener = Closure::<dyn Fn(JsValue)>::new(move |stage: JsValue| {
        set_cancelled(stage == "fusion" && !record.includes(&stage, 0));
        record.push(&stage);
    });
    set_up(listener.into_js_value().unchecked_into::<Function>());

    let (mut session, options) = (bands(), js("{ preset: 'untrained' }"));
    assert_eq!(session.labels(&options).unwrap_err().code(), ErrorCode::Cancelled);
    let stopped_at = heard.length();
    assert_three_bands(session.labels(&options).unwrap());
    assert_eq!(heard.slice(stopped_at, heard.length()).join(" "), "fusion merging labels");
}

#[wasm_bindgen_test]
fn every_option_is_declared_to_javascript() {
    let declared = Array::from(&get(&declarations().unwrap().into(), "options")).to_vec();
    let names = declared.iter().map(|spec| get(spec, "name").as_string().unwrap());
    assert!(names.eq(Options::specs().map(|spec| spec.name)));
}
