//! Files from results, selections and objects. www/lib/export.ts and editing.ts document them.

use std::io;

use js_sys::Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::arrays::Uint8Array;
use super::convert::{Whole, from_js, typed, whole};
use super::editing::WasmWorkspace;
use super::options::JsOptions;
use super::session::WasmSession;
use crate::error::bail;
use crate::export::{self, Archive, Encoder, Export, Format};
use crate::raster::Metadata;
use crate::{Picture, Result};

/// An exported file, without the stem of its name.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Encoded {
    bytes: Uint8Array,
    suffix: &'static str,
    media_type: &'static str,
}

/// By its name, for an error that lists the formats.
fn format_of(name: Ts<Format>) -> Result<Format> {
    from_js::<String>(name.into())?.parse()
}

fn encoded(format: Format, bytes: &[u8]) -> Result<Ts<Encoded>> {
    let (suffix, media_type) = (format.suffix(), format.media_type());
    typed(&Encoded { bytes: Uint8Array::of(bytes), suffix, media_type })
}

#[wasm_bindgen]
impl WasmSession {
    #[wasm_bindgen(js_name = exportResult)]
    pub fn export_result(
        &mut self,
        options: &JsOptions,
        format: Ts<Format>,
        name: &str,
    ) -> Result<Ts<Encoded>> {
        let (format, picture) = (format_of(format)?, &*self.picture().clone());
        let bytes = self.run(options, |run| {
            let labels = &*run.labels()?;
            Export { picture, labels, name, selection: None, crop: false }.encode(format)
        })?;
        encoded(format, &bytes)
    }
}

impl WasmWorkspace {
    fn export_selection(
        &self,
        picture: &Whole,
        format: Ts<Format>,
        crop: bool,
        metadata: &Metadata,
        pixels: Option<&Picture>,
    ) -> Result<Ts<Encoded>> {
        let format = format_of(format)?;
        let selection = self.workspace.annotations(whole(picture, "picture")?)?.selection();
        let bytes = match (format.declaration().encoder, pixels) {
            (Encoder::Shape(encode), _) => encode(metadata, selection, crop),
            (Encoder::Pixels(encode), Some(pixels)) => encode(pixels, selection, crop),
            _ => bail!(
                BadOption,
                "a selection has no format {format}: use {}",
                Format::list(Format::needs_selection)
            ),
        };
        encoded(format, &bytes?)
    }
}

#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(js_name = exportSelection)]
    pub fn export_from_session(
        &self,
        picture: &Whole,
        format: Ts<Format>,
        crop: bool,
        session: &WasmSession,
    ) -> Result<Ts<Encoded>> {
        let pixels = session.picture();
        self.export_selection(picture, format, crop, pixels.metadata(), Some(pixels))
    }

    /// The selection's shape alone, for which only the header of the picture's file is read.
    #[wasm_bindgen(js_name = exportMask)]
    pub fn export_mask(
        &self,
        picture: &Whole,
        format: Ts<Format>,
        crop: bool,
        file: &[u8],
    ) -> Result<Ts<Encoded>> {
        // The file may be in a format that only the browser reads.
        self.export_selection(
            picture,
            format,
            crop,
            &Metadata::decode(file).unwrap_or_default(),
            None,
        )
    }

    #[wasm_bindgen(js_name = exportObjects)]
    pub fn export_objects(&self, picture: &Whole, format: Ts<Format>) -> Result<Ts<Encoded>> {
        let format = format_of(format)?;
        encoded(format, &export::objects(&self.workspace, whole(picture, "picture")?, format)?)
    }
}

/// Moves what is written out of wasm memory, which would never shrink again.
struct Chunks(Array);

impl io::Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&js_sys::Uint8Array::from(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A ZIP of a workspace's pictures, being written.
#[wasm_bindgen]
pub struct WasmArchive(Option<Archive<Chunks>>);

#[wasm_bindgen]
impl WasmArchive {
    /// The ZIP's bytes are appended to `chunks` as they are ready.
    #[wasm_bindgen(constructor)]
    pub fn new(work: &WasmWorkspace, chunks: Array) -> Self {
        Self(Some(Archive::new(Chunks(chunks), work.workspace.classes())))
    }

    /// Adds a picture, given its file.
    pub fn add(&mut self, work: &WasmWorkspace, picture: u32, file: &[u8]) -> Result<()> {
        let annotations = work.workspace.annotations(picture)?;
        self.0.as_mut().map_or(Ok(()), |archive| archive.add(annotations, file))
    }

    /// Writes the end of the ZIP.
    pub fn finish(&mut self) -> Result<()> {
        self.0.take().map(Archive::finish).transpose().map(drop)
    }
}
