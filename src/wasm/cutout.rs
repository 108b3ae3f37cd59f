//! A selection's cut-out, which a preview and an export share.

use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::convert::{Whole, image_data, read, typed, whole};
use super::editing::WasmWorkspace;
use super::runtime::work;
use super::session::WasmSession;
use crate::editing::{Annotations, Mask};
use crate::matting::{Cutout, Edge};
use crate::raster::Rect;
use crate::{Picture, Result};

/// How a selection is exported. A mask follows only `crop`.
#[derive(Deserialize, Tsify)]
pub struct CutoutOptions {
    /// `matte`, the default, ends where the object does, with soft alpha and none of the
    /// background's colour. `hard` ends where the selection does.
    #[tsify(optional)]
    pub(super) edge: Option<Edge>,
    /// Whether the file ends where the object does, and not where the picture does.
    #[tsify(optional)]
    pub(super) crop: Option<bool>,
    /// How many pixels are then added on every side.
    #[tsify(optional)]
    pub(super) padding: Option<u32>,
    /// The red, green and blue that it is laid over. Without them, the ground is transparent.
    #[tsify(optional, type = "readonly [number, number, number]")]
    pub(super) background: Option<[u8; 3]>,
}

/// Part of a cut-out, to show.
#[derive(Serialize, Tsify)]
pub struct CutoutView {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    image: ImageData,
    /// The part of the picture that `image` covers.
    #[serde(rename = "box")]
    part: Rect,
    /// The part of the picture outside which the whole cut-out is transparent.
    bounds: Rect,
}

type Source = (Arc<Mask>, Option<Arc<Mask>>, Edge);

/// The last cut-out, and what it was made of.
#[derive(Default)]
pub(super) struct LastCutout(Option<(Weak<Picture>, Source, Cutout)>);

impl LastCutout {
    pub fn of(
        &mut self,
        picture: &Arc<Picture>,
        annotations: &Annotations,
        edge: Option<Edge>,
    ) -> Result<&Cutout> {
        let (mask, doubt) = (annotations.selection(), annotations.doubt());
        let source = (mask.clone(), doubt.cloned(), edge.unwrap_or(Edge::Matte));
        let known = self
            .0
            .take()
            .filter(|last| last.0.as_ptr() == Arc::as_ptr(picture) && last.1 == source);
        let cutout = match known {
            Some((.., cutout)) => cutout,
            None => Cutout::new(picture, mask, doubt.map(Arc::as_ref), source.2)?,
        };
        Ok(&self.0.insert((Arc::downgrade(picture), source, cutout)).2)
    }
}

#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(js_name = viewCutout)]
    pub fn view_cutout(
        &mut self,
        picture: &Whole,
        session: &WasmSession,
        options: Ts<CutoutOptions>,
        part: Option<Ts<Rect>>,
        max_side: &Whole,
    ) -> Result<Ts<CutoutView>> {
        let annotations = self.workspace.annotations(whole(picture, "picture")?)?;
        let (edge, part) = (read(options)?.edge, part.map(read).transpose()?);
        let (pixels, max_side) = (session.picture(), whole(max_side, "maxSide")? as usize);
        let (view, part, bounds) = work(|_| {
            let cutout = self.cutout.of(pixels, annotations, edge)?;
            let part = part.unwrap_or(cutout.bounds());
            let view = cutout.pixels(pixels, part)?.view((0, 0), part.size(), max_side)?;
            Ok((view, part, cutout.bounds()))
        })?;
        typed(&CutoutView { image: image_data(&view)?, part, bounds })
    }
}
