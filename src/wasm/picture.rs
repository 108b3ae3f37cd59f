//! A picture held in wasm memory.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::runtime::work;
use crate::{Picture, Result};

/// An upright picture.
#[wasm_bindgen]
pub struct WasmPicture(pub(super) Arc<Picture>);

#[wasm_bindgen]
impl WasmPicture {
    /// Decodes a picture file.
    pub fn decode(bytes: &[u8]) -> Result<WasmPicture> {
        work(|_| Picture::decode(bytes)).map(|picture| Self(picture.into()))
    }

    /// Takes RGBA pixels.
    #[wasm_bindgen(js_name = fromRgba)]
    pub fn from_rgba(width: usize, height: usize, rgba: Vec<u8>) -> Result<WasmPicture> {
        Picture::from_rgba(width, height, rgba).map(|picture| Self(picture.into()))
    }
}
