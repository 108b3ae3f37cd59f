//! A workspace. www/lib/editing.ts documents each edit.

use std::sync::Arc;

use js_sys::Array;
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use super::convert::{from_js, object, segmentation, to_js};
use super::session::WasmSession;
use crate::editing::{
    ChoicesCache, Class, Mask, Point, SAVED_VERSION, SavedWork, Sheet, Workspace,
};
use crate::error::bail;
use crate::{Picture, Result};

/// A sheet, and whether it could grow and shrink, as the page last heard of it.
type Reported = (Arc<Sheet>, [bool; 2]);

/// A workspace, and what the page knows of it.
#[wasm_bindgen]
#[derive(Default)]
pub struct WasmWorkspace {
    pub(super) workspace: Workspace,
    choices: ChoicesCache,
    reported_sheets: FxHashMap<u32, Reported>,
    reported_classes: Vec<Class>,
}

#[allow(missing_docs, reason = "www/lib/editing.ts documents each")]
#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(constructor)]
    pub fn new(manifest: Option<String>) -> Result<WasmWorkspace> {
        let restored = manifest.map(|json| SavedWork::restore(json.as_bytes())).transpose()?;
        Ok(Self { workspace: restored.unwrap_or_default(), ..Self::default() })
    }

    /// Makes one of the edits that need no picture, and gives what it returns.
    pub fn edit(&mut self, name: &str, args: &Array) -> Result<Option<u32>> {
        let work = &mut self.workspace;
        let id = || from_js::<u32>(args.get(0));
        let class = || from_js::<Option<u32>>(args.get(1));
        let text = |at| from_js::<String>(args.get(at));
        match name {
            "keep" => return work.keep(id()?, class()?).map(Some),
            "addClass" => return work.add_class(&text(0)?).map(Some),
            "undo" => return Ok(work.undo()),
            "redo" => return Ok(work.redo()),
            "removePicture" => work.remove_picture(id()?),
            "grow" => work.grow(id()?),
            "shrink" => work.shrink(id()?),
            "brush" => {
                let points: Vec<Point> = from_js(args.get(1))?;
                work.brush(id()?, &points, from_js(args.get(2))?, from_js(args.get(3))?)
            }
            "invert" => work.invert(id()?),
            "clear" => work.clear(id()?),
            "selectObject" => work.select_object(id()?, from_js(args.get(1))?),
            "reshape" => work.reshape(id()?),
            "classify" => work.classify(id()?, class()?),
            "removeObject" => work.remove_object(id()?),
            "renameClass" => work.rename_class(id()?, &text(1)?),
            "recolourClass" => work.recolour_class(id()?, from_js(args.get(1))?),
            "removeClass" => work.remove_class(id()?),
            _ => bail!(BadInput, "there is no edit {name}"),
        }
        .map(|()| None)
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: &str, file: &[u8]) -> Result<u32> {
        self.workspace.add_picture(name, Picture::dimensions(file)?)
    }

    #[wasm_bindgen(js_name = addSized)]
    pub fn add_sized(&mut self, name: &str, width: usize, height: usize) -> Result<u32> {
        self.workspace.add_picture(name, (width, height))
    }

    pub fn merge(&mut self, other: WasmWorkspace) -> Result<Vec<u32>> {
        self.workspace.merge(&other.workspace)
    }

    pub fn select(
        &mut self,
        session: &mut WasmSession,
        options: &JsValue,
        picture: JsValue,
        tool: JsValue,
        points: JsValue,
        mode: JsValue,
    ) -> Result<()> {
        let (picture, tool, mode) = (from_js(picture)?, from_js(tool)?, from_js(mode)?);
        let points: Vec<Point> = from_js(points)?;
        let Self { workspace, choices, .. } = self;
        session.run(options, |run| workspace.select(picture, choices.of(run)?, tool, &points, mode))
    }

    pub fn prepare(&mut self, session: &mut WasmSession, options: &JsValue) -> Result<()> {
        session.run(options, |run| self.choices.of(run).map(drop))
    }

    #[wasm_bindgen(js_name = correctedLabels)]
    pub fn corrected_labels(
        &self,
        session: &mut WasmSession,
        options: &JsValue,
        picture: JsValue,
    ) -> Result<JsValue> {
        let sheet = self.workspace.sheet(from_js(picture)?)?;
        Ok(segmentation(&session.run(options, |run| sheet.corrected(&*run.labels()?))?))
    }

    /// The pictures' ids, in order.
    pub fn order(&self) -> Vec<u32> {
        self.workspace.sheets().map(|sheet| sheet.id()).collect()
    }

    /// What has changed since the last call: an `Update` of www/lib/editing-state.ts.
    pub fn update(&mut self) -> Result<JsValue> {
        let mut known = std::mem::take(&mut self.reported_sheets);
        let mut changed = Vec::new();
        for sheet in self.workspace.sheets() {
            let steps = [sheet.can_grow(), sheet.can_shrink()];
            let before = known.remove(&sheet.id());
            if !before.as_ref().is_some_and(|old| Arc::ptr_eq(&old.0, sheet) && old.1 == steps) {
                changed.push(picture_update(sheet, before.as_ref().map(|old| &*old.0))?);
            }
            self.reported_sheets.insert(sheet.id(), (sheet.clone(), steps));
        }
        let mut classes = JsValue::UNDEFINED;
        if self.reported_classes != self.workspace.classes() {
            self.reported_classes = self.workspace.classes().to_vec();
            classes = to_js(&self.reported_classes)?;
        }
        Ok(object! {
            "version": SAVED_VERSION,
            "next": to_js(&self.workspace.next)?,
            "canUndo": self.workspace.can_undo(),
            "canRedo": self.workspace.can_redo(),
            "classes": classes,
            "order": self.order(),
            "changed": changed,
        })
    }

    /// The head of a file of saved work.
    pub fn save(&self, lengths: &[u32], settings: &str) -> Result<Vec<u8>> {
        let Ok(settings) = serde_json::from_slice(settings.as_bytes()) else {
            bail!(BadInput, "the settings are not a JSON value that can be saved");
        };
        self.workspace.save(lengths, settings)
    }
}

/// How much of a file of saved work `checkWork` needs, given at least its first 16 bytes.
#[wasm_bindgen(js_name = workHeadLength)]
pub fn work_head_length(preamble: &[u8]) -> Result<usize> {
    SavedWork::head_length(preamble)
}

/// Checks a file of saved work, and gives its manifest in the latest version.
#[wasm_bindgen(js_name = checkWork)]
pub fn check_work(head: &[u8], length: f64) -> Result<Vec<u8>> {
    let SavedWork { workspace, settings, pictures } = SavedWork::open(head, length as u64)?;
    let lengths: Vec<u32> = pictures.iter().map(|file| (file.end - file.start) as u32).collect();
    Ok(workspace.save(&lengths, settings)?.split_off(SavedWork::PREAMBLE))
}

fn picture_update(sheet: &Sheet, before: Option<&Sheet>) -> Result<JsValue> {
    let old_objects = before.map_or(&[][..], Sheet::objects);
    let known: FxHashMap<_, _> = old_objects.iter().map(|old| (old.id, &old.mask)).collect();
    let mut objects = Vec::new();
    for object in sheet.objects() {
        objects.push(object! {
            "id": object.id,
            "class": object.class.map_or(JsValue::NULL, JsValue::from),
            "shape": shape_if_new(&object.mask, known.get(&object.id).copied())?,
        });
    }
    Ok(object! {
        "id": sheet.id(),
        "name": sheet.name(),
        "width": sheet.size().0,
        "height": sheet.size().1,
        "selection": shape_if_new(sheet.selection(), before.map(Sheet::selection))?,
        "canGrow": sheet.can_grow(),
        "canShrink": sheet.can_shrink(),
        "objects": objects,
    })
}

fn shape_if_new(mask: &Arc<Mask>, before: Option<&Arc<Mask>>) -> Result<JsValue> {
    if before == Some(mask) {
        return Ok(JsValue::UNDEFINED);
    }
    let [path, rough_path] = mask.paths();
    Ok(object! {
        "area": mask.area(),
        "box": to_js(&mask.bounds())?,
        "path": path,
        "roughPath": rough_path,
        "runs": mask.row_counts(),
    })
}
