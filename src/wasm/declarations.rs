//! The crate's options, presets and formats, which the build writes into the package as constants.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::typed;
use crate::export::Format;
use crate::options::OptionSpec;
use crate::raster::MAX_PICTURE_PIXELS;
use crate::{Options, Preset, Result};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Declarations {
    options: Vec<OptionSpec>,
    /// Each preset's documentation and values.
    presets: Vec<(&'static str, Options)>,
    formats: Vec<FormatSpec>,
    max_picture_pixels: f64,
}

/// What a format can show, for building menus.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FormatSpec {
    name: Format,
    /// What a menu calls it.
    title: &'static str,
    /// The type of file, such as "16-bit PNG".
    file_type: &'static str,
    /// Whether it shows a selection, and nothing else.
    needs_selection: bool,
    /// Whether it needs the picture's pixels to show a selection or objects.
    needs_pixels: bool,
    /// Whether it can show a result.
    takes_segments: bool,
    /// Whether it can show a picture's objects.
    takes_objects: bool,
}

#[wasm_bindgen]
pub fn declarations() -> Result<Ts<Declarations>> {
    let spec = |&name: &Format| FormatSpec {
        name,
        title: name.declaration().menu[0],
        file_type: name.declaration().menu[1],
        needs_selection: name.needs_selection(),
        needs_pixels: name.declaration().needs_pixels,
        takes_segments: name.takes_segments(),
        takes_objects: name.takes_objects(),
    };
    typed(&Declarations {
        options: Options::specs().copied().collect(),
        presets: Preset::ALL.iter().map(|&preset| (preset.doc(), Options::new(preset))).collect(),
        formats: Format::ALL.iter().map(spec).collect(),
        max_picture_pixels: MAX_PICTURE_PIXELS as f64,
    })
}
