//! An open picture. Each method is that of the same name in the package's `Session`.

use std::sync::Arc;

use js_sys::{Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::convert::{get, image_data, object, segmentation, whole};
use super::options::{contour_map, options};
use super::picture::WasmPicture;
use super::results;
use super::runtime::work;
use crate::error::bail;
use crate::{Cost, Picture, Plane, Result, Run, Session, export};

/// A picture and its cached stages.
#[wasm_bindgen]
pub struct WasmSession {
    session: Session,
    /// Every call brings the caller's map again, and only a changed one may spoil the cache.
    supplied: Option<Plane<f32>>,
}

impl WasmSession {
    pub(super) fn picture(&self) -> &Arc<Picture> {
        self.session.picture()
    }

    /// Runs `job` on the pool, under the package's `Options`.
    pub(super) fn run<T: Send>(
        &mut self,
        given: &JsValue,
        job: impl FnOnce(&mut Run) -> Result<T> + Send,
    ) -> Result<T> {
        let options = options(given)?;
        self.supply_contours(given)?;
        work(|progress| job(&mut self.session.run(&options, progress)))
    }

    fn supply_contours(&mut self, given: &JsValue) -> Result<()> {
        if let Some(map) = contour_map(given)?.filter(|map| Some(map) != self.supplied.as_ref()) {
            self.session.supply_contours(map.clone())?;
            self.supplied = Some(map);
        }
        Ok(())
    }
}

#[allow(missing_docs, reason = "www/lib/session.ts documents each")]
#[wasm_bindgen]
impl WasmSession {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: WasmPicture) -> Self {
        Self { session: Session::new(picture.0), supplied: None }
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.picture().width()
    }

    #[wasm_bindgen(getter)]
    pub fn height(&self) -> usize {
        self.picture().height()
    }

    pub fn pixels(&self, part: &JsValue, max_side: &JsValue) -> Result<ImageData> {
        let field = |name| whole(&get(part, name), name);
        let (corner, size) = ((field("x")?, field("y")?), (field("width")?, field("height")?));
        let max_side = whole(max_side, "maxSide")?;
        image_data(&work(|_| self.picture().view(corner, size, max_side))?)
    }

    pub fn labels(&mut self, options: &JsValue) -> Result<JsValue> {
        Ok(segmentation(&*self.run(options, |run| run.labels())?))
    }

    pub fn segments(&mut self, options: &JsValue) -> Result<JsValue> {
        let picture = self.picture().clone();
        let segments = self.run(options, |run| export::segments(&picture, &*run.labels()?))?;
        segments.iter().map(results::segment).collect::<Result<js_sys::Array>>().map(Into::into)
    }

    pub fn working(&mut self, options: &JsValue) -> Result<ImageData> {
        image_data(&self.run(options, |run| run.working())?.picture)
    }

    pub fn colours(&mut self, options: &JsValue) -> Result<JsValue> {
        let (before, after) =
            self.run(options, |run| Ok((run.plain_colours()?, run.colours()?)))?;
        Ok(results::colours(&before, &after))
    }

    pub fn contours(&mut self, options: &JsValue) -> Result<JsValue> {
        let (contours, thin) =
            self.run(options, |run| Ok((run.contours()?, run.thin_contours()?)))?;
        Ok(object! {
            "width": thin.width(),
            "height": thin.height(),
            "strength": contours.strength,
            "thin": thin.map(|&on| u8::from(on)),
        })
    }

    pub fn volume(&mut self, options: &JsValue) -> Result<JsValue> {
        let (volume, working) =
            self.run(options, |run| Ok((run.volume()?, run.working()?.picture.clone())))?;
        Ok(results::volume(&volume, &working))
    }

    pub fn costs(&mut self, options: &JsValue) -> Result<JsValue> {
        let (data, terms) = self.run(options, |run| {
            let (data, mut terms) = (run.data_term()?, Vec::new());
            for &cost in Cost::ALL {
                // The learned cost needs weights, which options that ignore it never fetch.
                if cost != Cost::Learned || data.weights.iter().any(|w| w[cost as usize] > 0.0) {
                    terms.push((cost, run.cost(cost)?, run.histograms(cost)?));
                }
            }
            Ok((data, terms))
        })?;
        Ok(results::costs(&data, &terms))
    }

    pub fn fusion(&mut self, options: &JsValue) -> Result<JsValue> {
        Ok(results::fusion(&*self.run(options, |run| run.fusion())?))
    }

    pub fn merging(&mut self, options: &JsValue) -> Result<JsValue> {
        let (regions, volume, working) = self.run(options, |run| {
            Ok((run.regions()?, run.volume()?, run.working()?.picture.clone()))
        })?;
        Ok(results::merging(&regions, &volume, &working))
    }

    #[wasm_bindgen(js_name = mergingOf)]
    pub fn merging_of(&mut self, options: &JsValue, chosen: JsValue) -> Result<JsValue> {
        let Ok(chosen) = chosen.dyn_into::<Uint8Array>().map(|array| array.to_vec()) else {
            bail!(BadInput, "the chosen layers must be a Uint8Array");
        };
        let (regions, volume, working) = self.run(options, |run| {
            Ok((run.regions_of(&chosen)?, run.volume()?, run.working()?.picture.clone()))
        })?;
        Ok(results::merging(&regions, &volume, &working))
    }

    pub fn hypothesis(&mut self, options: &JsValue, layer: &JsValue) -> Result<JsValue> {
        let layer = whole(layer, "layer")?;
        Ok(segmentation(&self.run(options, |run| run.hypothesis(layer))?))
    }

    pub fn agreement(&mut self, options: &JsValue, layer: &JsValue) -> Result<JsValue> {
        let layer = whole(layer, "layer")?;
        let values = self.run(options, |run| run.agreement(layer))?.map(|&value| value as u8);
        Ok(object! { "width": values.width(), "height": values.height(), "values": values })
    }

    pub fn replay(
        &mut self,
        options: &JsValue,
        layer: &JsValue,
        edges: &JsValue,
    ) -> Result<JsValue> {
        let (layer, edges) = (whole(layer, "layer")?, whole(edges, "edges")?);
        let (replay, working) = self
            .run(options, |run| Ok((run.replay(layer, edges)?, run.working()?.picture.clone())))?;
        Ok(results::replay(&replay, &working))
    }

    pub fn fit(&mut self, options: &JsValue, per_atom: JsValue) -> Result<JsValue> {
        let Ok(labels) = per_atom.dyn_into::<Uint32Array>().map(|array| array.to_vec()) else {
            bail!(BadInput, "the atoms' labels must be a Uint32Array");
        };
        Ok(segmentation(&self.run(options, |run| run.fit(&labels))?))
    }
}
