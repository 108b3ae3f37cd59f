//! Files from results, selections and objects. www/lib/export.ts and editing.ts document them.

use std::io;

use js_sys::Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::arrays::Uint8Array;
use super::convert::{Whole, from_js, read, typed, whole};
use super::cutout::CutoutOptions;
use super::editing::WasmWorkspace;
use super::options::JsOptions;
use super::runtime::work;
use super::session::WasmSession;
use crate::error::bail;
use crate::export::{self, Archive, Export, Format, Framing, Layout, OfSelection};
use crate::raster::Metadata;
use crate::{Picture, Result};
use std::sync::Arc;

/// An exported file.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Encoded {
    bytes: Uint8Array,
    /// What follows the picture's stem in its name.
    ending: String,
    media_type: &'static str,
}

/// By its name, for an error that lists the formats.
fn format_of(name: Ts<Format>) -> Result<Format> {
    from_js::<String>(name.into())?.parse()
}

fn encoded(format: Format, bytes: &[u8]) -> Result<Ts<Encoded>> {
    named(format, format!(".{}", format.suffix()), bytes)
}

fn named(format: Format, ending: String, bytes: &[u8]) -> Result<Ts<Encoded>> {
    typed(&Encoded { bytes: Uint8Array::of(bytes), ending, media_type: format.media_type() })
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
        &mut self,
        picture: &Whole,
        format: Ts<Format>,
        options: Ts<CutoutOptions>,
        metadata: &Metadata,
        pixels: Option<&Arc<Picture>>,
    ) -> Result<Ts<Encoded>> {
        let (format, CutoutOptions { edge, crop, padding, background }) =
            (format_of(format)?, read(options)?);
        let framing =
            Framing { crop: crop.unwrap_or(false), padding: padding.unwrap_or(0), background };
        let annotations = self.workspace.annotations(whole(picture, "picture")?)?;
        let bytes = work(|_| match (format.selection_encoder()?, pixels) {
            (OfSelection::Shape(encode), _) => {
                encode(metadata, annotations.selection(), framing.crop)
            }
            (OfSelection::Pixels(encode), Some(pixels)) => {
                encode(self.cutout.of(pixels, annotations, edge)?, pixels, framing)
            }
            _ => bail!(BadInput, "the format {format} needs a session"),
        })?;
        encoded(format, &bytes)
    }

    fn export_objects(
        &self,
        picture: &Whole,
        format: Ts<Format>,
        pixels: Option<&Picture>,
    ) -> Result<Ts<Encoded>> {
        let (picture, format) = (whole(picture, "picture")?, format_of(format)?);
        let bytes = work(|_| export::measured_objects(&self.workspace, picture, pixels, format))?;
        named(format, format.objects_name(""), &bytes)
    }
}

#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(js_name = exportSelection)]
    pub fn export_from_session(
        &mut self,
        picture: &Whole,
        format: Ts<Format>,
        options: Ts<CutoutOptions>,
        session: &WasmSession,
    ) -> Result<Ts<Encoded>> {
        let pixels = session.picture();
        self.export_selection(picture, format, options, pixels.metadata(), Some(pixels))
    }

    /// The selection's shape alone, for which only the header of the picture's file is read.
    #[wasm_bindgen(js_name = exportMask)]
    pub fn export_mask(
        &mut self,
        picture: &Whole,
        format: Ts<Format>,
        options: Ts<CutoutOptions>,
        file: &[u8],
    ) -> Result<Ts<Encoded>> {
        // The file may be in a format that only the browser reads.
        let metadata = Metadata::decode(file).unwrap_or_default();
        self.export_selection(picture, format, options, &metadata, None)
    }

    #[wasm_bindgen(js_name = exportObjects)]
    pub fn export_shapes(&self, picture: &Whole, format: Ts<Format>) -> Result<Ts<Encoded>> {
        self.export_objects(picture, format, None)
    }

    #[wasm_bindgen(js_name = measureObjects)]
    pub fn measure_objects(
        &self,
        picture: &Whole,
        format: Ts<Format>,
        session: &WasmSession,
    ) -> Result<Ts<Encoded>> {
        self.export_objects(picture, format, Some(session.picture()))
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
    pub fn new(work: &WasmWorkspace, chunks: Array, layout: Ts<Layout>) -> Result<Self> {
        let layout = from_js::<String>(layout.into())?.parse()?;
        Ok(Self(Some(Archive::with_layout(Chunks(chunks), work.workspace.classes(), layout))))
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
