//! Files from results, selections and objects. www/lib/export.ts and editing.ts document them.

use std::io;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::convert::{from_js, object};
use super::editing::WasmWorkspace;
use super::session::WasmSession;
use crate::Result;
use crate::error::bail;
use crate::export::{self, Archive, Export, Format};

fn format(name: JsValue) -> Result<Format> {
    from_js::<String>(name)?.parse()
}

/// The package's `Encoded`.
fn encoded(format: Format, bytes: &[u8]) -> JsValue {
    object! { "bytes": bytes, "suffix": format.suffix(), "type": format.media_type() }
}

#[allow(missing_docs, reason = "www/lib/export.ts documents each")]
#[wasm_bindgen]
impl WasmSession {
    #[wasm_bindgen(js_name = exportResult)]
    pub fn export_result(
        &mut self,
        options: &JsValue,
        kind: JsValue,
        name: JsValue,
    ) -> Result<JsValue> {
        let (format, name) = (format(kind)?, from_js::<String>(name)?);
        let picture = &*self.picture().clone();
        let bytes = self.run(options, |run| {
            let labels = &*run.labels()?;
            Export { picture, labels, name: &name, selection: None, crop: false }.encode(format)
        })?;
        Ok(encoded(format, &bytes))
    }
}

#[allow(missing_docs, reason = "www/lib/editing.ts documents each")]
#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(js_name = exportMask)]
    pub fn export_mask(&self, picture: JsValue, kind: JsValue, crop: bool) -> Result<JsValue> {
        let format = format(kind)?;
        if format != Format::Mask {
            bail!(BadOption, "a selection has no format {format}: use mask or cutout");
        }
        let selection = self.workspace.sheet(from_js(picture)?)?.selection();
        Ok(encoded(format, &export::mask_png(selection, crop)?))
    }

    #[wasm_bindgen(js_name = exportCutout)]
    pub fn export_cutout(
        &self,
        picture: JsValue,
        session: &WasmSession,
        crop: bool,
    ) -> Result<JsValue> {
        let selection = self.workspace.sheet(from_js(picture)?)?.selection();
        Ok(encoded(Format::Cutout, &export::cutout_png(session.picture(), selection, crop)?))
    }

    #[wasm_bindgen(js_name = exportObjects)]
    pub fn export_objects(&self, picture: JsValue, kind: JsValue) -> Result<JsValue> {
        let format = format(kind)?;
        Ok(encoded(format, &export::objects(&self.workspace, from_js(picture)?, format)?))
    }
}

/// Moves what is written out of wasm memory, which would never shrink again.
struct Chunks(Array);

impl io::Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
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
        let sheet = work.workspace.sheet(picture)?;
        self.0.as_mut().map_or(Ok(()), |archive| archive.add(sheet, file))
    }

    /// Writes the end of the ZIP.
    pub fn finish(&mut self) -> Result<()> {
        self.0.take().map(Archive::finish).transpose().map(drop)
    }
}
