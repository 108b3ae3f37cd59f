//! An open picture. Each method is that of the same name in the package's `Session`.

use std::sync::Arc;

use js_sys::{Uint8Array, Uint32Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::arrays;
use super::convert::{Whole, image_data, read, typed, whole};
use super::options::JsOptions;
use super::picture::WasmPicture;
use super::results::{
    Agreement, Colours, Contours, CostTerm, Costs, Fusion, Merging, Regions, Replay, Segment,
    Volume,
};
use super::runtime::{model, work};
use crate::error::bail;
use crate::raster::{Plane, Rect};
use crate::stages::{Cost, Run};
use crate::{Picture, Result, Session, Video, export};

/// A picture and its cached stages.
#[wasm_bindgen]
pub struct WasmSession {
    session: Session,
    /// Every call brings the caller's map again, and only a changed one may spoil the cache.
    supplied: Option<Plane<f32>>,
    video: Video,
}

#[derive(Serialize, Tsify)]
pub struct PictureFacts {
    width: usize,
    height: usize,
    notes: Vec<String>,
}

/// The result for one frame of a video.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FrameResult {
    #[serde(flatten)]
    regions: Regions,
    /// For each label, a number that its segment keeps from frame to frame.
    #[tsify(type = "Uint32Array")]
    tracks: arrays::Uint32Array,
    /// Whether it begins a scene, and so owes nothing to the frame before it.
    is_cut: bool,
}

impl WasmSession {
    pub(super) fn picture(&self) -> &Arc<Picture> {
        self.session.picture()
    }

    /// Runs `job` on the pool, under the package's `Options`.
    pub(super) fn run<T: Send>(
        &mut self,
        given: &JsOptions,
        job: impl FnOnce(&mut Run) -> Result<T> + Send,
    ) -> Result<T> {
        let options = given.read()?;
        self.supply(given)?;
        work(|progress| job(&mut self.session.run(&options, progress)))
    }

    /// Gives the session the model, if it has been loaded, and the caller's contour map.
    fn supply(&mut self, given: &JsOptions) -> Result<()> {
        if let Some(model) = model() {
            self.session.set_model(model);
        }
        if let Some(map) = given.contour_map()?.filter(|map| Some(map) != self.supplied.as_ref()) {
            self.session.supply_contours(map.clone())?;
            self.supplied = Some(map);
        }
        Ok(())
    }
}

#[wasm_bindgen]
impl WasmSession {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: WasmPicture) -> Self {
        Self { session: Session::new(picture.0), supplied: None, video: Video::default() }
    }

    pub fn facts(&self) -> Result<Ts<PictureFacts>> {
        let (width, height) = self.picture().size();
        typed(&PictureFacts { width, height, notes: self.picture().metadata().notes.clone() })
    }

    /// Takes the next frame of a video in place of the picture.
    pub fn replace(&mut self, picture: WasmPicture) {
        (self.session, self.supplied) = (Session::new(picture.0), None);
    }

    /// Segments the picture as the frame that follows the last one.
    pub fn frame(&mut self, given: &JsOptions) -> Result<Ts<FrameResult>> {
        let options = given.read()?;
        self.supply(given)?;
        let frame = work(|progress| self.video.segment(&mut self.session, &options, progress))?;
        let (regions, tracks) =
            (Regions::new(&frame.labels), arrays::Uint32Array::of(&frame.tracks));
        typed(&FrameResult { regions, tracks, is_cut: frame.is_cut })
    }

    pub fn pixels(&self, part: Ts<Rect>, max_side: &Whole) -> Result<ImageData> {
        let (part, max_side) = (read(part)?, whole(max_side, "maxSide")? as usize);
        let corner = (part.x as usize, part.y as usize);
        image_data(&work(|_| self.picture().view(corner, part.size(), max_side))?)
    }

    pub fn labels(&mut self, options: &JsOptions) -> Result<Ts<Regions>> {
        typed(&Regions::new(&*self.run(options, |run| run.labels())?))
    }

    pub fn segments(&mut self, options: &JsOptions) -> Result<Vec<Ts<Segment>>> {
        let picture = self.picture().clone();
        let segments = self.run(options, |run| export::segments(&picture, &*run.labels()?))?;
        segments.into_iter().map(|segment| typed(&Segment::new(segment))).collect()
    }

    pub fn working(&mut self, options: &JsOptions) -> Result<ImageData> {
        image_data(&self.run(options, |run| run.working())?.picture)
    }

    pub fn colours(&mut self, options: &JsOptions) -> Result<Ts<Colours>> {
        let (before, after, working) =
            self.run(options, |run| Ok((run.plain_colours()?, run.colours()?, run.working()?)))?;
        typed(&Colours::new(&before, &after, &working))
    }

    pub fn contours(&mut self, options: &JsOptions) -> Result<Ts<Contours>> {
        let (contours, thin, working) =
            self.run(options, |run| Ok((run.contours()?, run.thin_contours()?, run.working()?)))?;
        typed(&Contours::new(&contours, &thin, &working))
    }

    pub fn volume(&mut self, options: &JsOptions) -> Result<Ts<Volume>> {
        let (volume, working) = self.run(options, |run| Ok((run.volume()?, run.working()?)))?;
        typed(&Volume::new(&volume, &working))
    }

    pub fn costs(&mut self, options: &JsOptions) -> Result<Ts<Costs>> {
        let (data, terms) = self.run(options, |run| {
            let (data, mut terms) = (run.data_term()?, Vec::new());
            for &cost in Cost::ALL {
                // The learned cost needs the model, which options that ignore it never fetch.
                if cost != Cost::Learned || data.weights.iter().any(|w| w[cost as usize] > 0.0) {
                    terms.push((cost, run.cost(cost)?, run.histograms(cost)?));
                }
            }
            Ok((data, terms))
        })?;
        let terms =
            terms.iter().map(|(cost, term, levels)| CostTerm::new(*cost, term, levels, &data));
        typed(&Costs::new(terms.collect(), &data))
    }

    pub fn fusion(&mut self, options: &JsOptions) -> Result<Ts<Fusion>> {
        typed(&Fusion::new(&*self.run(options, |run| run.fusion())?))
    }

    pub fn merging(&mut self, options: &JsOptions) -> Result<Ts<Merging>> {
        let (regions, volume, working) =
            self.run(options, |run| Ok((run.regions()?, run.volume()?, run.working()?)))?;
        typed(&Merging::new(&regions, &volume, &working))
    }

    #[wasm_bindgen(js_name = mergingOf)]
    pub fn merging_of(&mut self, options: &JsOptions, chosen: Uint8Array) -> Result<Ts<Merging>> {
        if !chosen.has_type::<Uint8Array>() {
            bail!(BadInput, "the chosen layers must be a Uint8Array");
        }
        let chosen = chosen.to_vec();
        let (regions, volume, working) =
            self.run(options, |run| Ok((run.regions_of(&chosen)?, run.volume()?, run.working()?)))?;
        typed(&Merging::new(&regions, &volume, &working))
    }

    pub fn hypothesis(&mut self, options: &JsOptions, layer: &Whole) -> Result<Ts<Regions>> {
        let layer = whole(layer, "layer")? as usize;
        typed(&Regions::new(&self.run(options, |run| run.hypothesis(layer))?))
    }

    pub fn agreement(&mut self, options: &JsOptions, layer: &Whole) -> Result<Ts<Agreement>> {
        let layer = whole(layer, "layer")? as usize;
        let (values, working) =
            self.run(options, |run| Ok((run.agreement(layer)?, run.working()?)))?;
        typed(&Agreement::new(&values, &working))
    }

    pub fn replay(
        &mut self,
        options: &JsOptions,
        layer: &Whole,
        edges: &Whole,
    ) -> Result<Ts<Replay>> {
        let (layer, edges) = (whole(layer, "layer")? as usize, whole(edges, "edges")? as usize);
        let (replay, working) =
            self.run(options, |run| Ok((run.replay(layer, edges)?, run.working()?)))?;
        typed(&Replay::new(&replay, &working))
    }

    pub fn fit(&mut self, options: &JsOptions, per_atom: Uint32Array) -> Result<Ts<Regions>> {
        if !per_atom.has_type::<Uint32Array>() {
            bail!(BadInput, "the atoms' labels must be a Uint32Array");
        }
        let labels = per_atom.to_vec();
        typed(&Regions::new(&self.run(options, |run| run.fit(&labels))?))
    }
}
