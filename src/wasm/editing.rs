//! A workspace. www/lib/editing.ts documents each edit.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::arrays::Float32Array;
use super::convert::{Whole, read, typed, whole};
use super::cutout::LastCutout;
use super::options::JsOptions;
use super::picture::WasmPicture;
use super::results::{ObjectCosts, Regions};
use super::session::WasmSession;
use crate::editing::watcher::{Shape, Update, Watcher};
use crate::editing::{ChoicesCache, Click, Focus, Mask, Mode, Point, SavedWork, Tool, Workspace};
use crate::error::bail;
use crate::raster::Rect;
use crate::{Picture, Result};

#[wasm_bindgen(typescript_custom_section)]
const POINT: &str = "/** It may be fractional, and may lie outside the picture. */
export type Point = readonly [x: number, y: number];";

/// A way of pointing at an object or at segments.
#[derive(Deserialize, Tsify)]
pub struct Gesture {
    /// - `object` takes the whole object under the points, or corrects the selection there. Each
    ///   point is a positive click, or in the mode `subtract` a negative one.
    /// - `box` takes the object in the box of which the two points are opposite corners.
    /// - `loop` takes the object within the loop of the points.
    /// - `click` takes the segment under each point.
    /// - `stroke` takes the segments that a line through the points crosses. Where one of them holds
    ///   an earlier click or stroke of the opposite mode, it is split along a finer hypothesis.
    /// - `lasso` takes the segments that lie within the loop of the points.
    tool: Tool,
    #[tsify(type = "readonly Point[]")]
    points: Vec<Point>,
    /// The part of the picture that the user has zoomed in on. The search for an object starts there.
    #[tsify(optional)]
    view: Option<Rect>,
    /// Whether `object`, `box` and `loop` stay out of the kept objects.
    #[tsify(optional)]
    protect: Option<bool>,
}

impl Gesture {
    fn focus(&self) -> Focus {
        Focus { view: self.view, protect: self.protect.unwrap_or_default() }
    }
}

/// A line painted with a round brush, whatever the segments. One point makes a dot.
#[derive(Deserialize, Tsify)]
pub struct BrushStroke {
    #[tsify(type = "readonly Point[]")]
    points: Vec<Point>,
    radius: f64,
}

/// An edit that needs no picture's pixels.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub enum Edit {
    RemovePicture {
        picture: u32,
    },
    Grow {
        picture: u32,
    },
    Shrink {
        picture: u32,
    },
    Brush {
        picture: u32,
        stroke: BrushStroke,
        mode: Mode,
    },
    Refine {
        picture: u32,
        stroke: BrushStroke,
        mode: Mode,
    },
    Polygon {
        picture: u32,
        #[tsify(type = "readonly Point[]")]
        corners: Vec<Point>,
        mode: Mode,
    },
    FillHoles {
        picture: u32,
    },
    RemoveSpecks {
        picture: u32,
    },
    Invert {
        picture: u32,
    },
    Clear {
        picture: u32,
    },
    Keep {
        picture: u32,
        class: Option<u32>,
    },
    SelectObject {
        object: u32,
        mode: Mode,
    },
    Correct {
        object: u32,
    },
    Reshape {
        object: u32,
    },
    Classify {
        object: u32,
        class: Option<u32>,
    },
    RemoveObject {
        object: u32,
    },
    AddClass {
        name: String,
    },
    RenameClass {
        class: u32,
        name: String,
    },
    RecolourClass {
        class: u32,
        #[tsify(type = "readonly [number, number, number]")]
        colour: [u8; 3],
    },
    RemoveClass {
        class: u32,
    },
    Undo,
    Redo,
}

/// A workspace, and what the page knows of it.
#[wasm_bindgen]
#[derive(Default)]
pub struct WasmWorkspace {
    pub(super) workspace: Workspace,
    choices: ChoicesCache,
    pub(super) cutout: LastCutout,
    watcher: Watcher,
}

#[wasm_bindgen]
impl WasmWorkspace {
    #[wasm_bindgen(constructor)]
    pub fn new(manifest: Option<String>) -> Result<WasmWorkspace> {
        let restored = manifest.map(|json| SavedWork::restore(json.as_bytes())).transpose()?;
        Ok(Self { workspace: restored.unwrap_or_default(), ..Self::default() })
    }

    /// Makes an edit, and gives the id that it returns, if any.
    pub fn edit(&mut self, edit: Ts<Edit>) -> Result<Option<u32>> {
        let work = &mut self.workspace;
        match read(edit)? {
            Edit::Keep { picture, class } => return work.keep(picture, class).map(Some),
            Edit::AddClass { name } => return work.add_class(&name).map(Some),
            Edit::Undo => return Ok(work.undo()),
            Edit::Redo => return Ok(work.redo()),
            Edit::RemovePicture { picture } => work.remove_picture(picture),
            Edit::Grow { picture } => work.grow(picture),
            Edit::Shrink { picture } => work.shrink(picture),
            Edit::Brush { picture, stroke, mode } => {
                work.brush(picture, &stroke.points, stroke.radius, mode)
            }
            Edit::Refine { picture, stroke, mode } => {
                work.refine(picture, &stroke.points, stroke.radius, mode)
            }
            Edit::Polygon { picture, corners, mode } => work.polygon(picture, &corners, mode),
            Edit::FillHoles { picture } => work.fill_holes(picture),
            Edit::RemoveSpecks { picture } => work.remove_specks(picture),
            Edit::Invert { picture } => work.invert(picture),
            Edit::Clear { picture } => work.clear(picture),
            Edit::SelectObject { object, mode } => work.select_object(object, mode),
            Edit::Correct { object } => work.correct(object),
            Edit::Reshape { object } => work.reshape(object),
            Edit::Classify { object, class } => work.classify(object, class),
            Edit::RemoveObject { object } => work.remove_object(object),
            Edit::RenameClass { class, name } => work.rename_class(class, &name),
            Edit::RecolourClass { class, colour } => work.recolour_class(class, colour),
            Edit::RemoveClass { class } => work.remove_class(class),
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

    /// `same` holds pairs of ids, one pair after another.
    pub fn merge(&mut self, other: WasmWorkspace, same: &[u32]) -> Result<Vec<u32>> {
        self.workspace.merge_matching(&other.workspace, same.as_chunks().0)
    }

    pub fn sync(&mut self, later: WasmWorkspace, unchanged: &[u32]) {
        self.workspace.sync(later.workspace, unchanged);
    }

    pub fn select(
        &mut self,
        session: &mut WasmSession,
        options: &JsOptions,
        picture: &Whole,
        gesture: Ts<Gesture>,
        mode: Ts<Mode>,
    ) -> Result<()> {
        let (picture, gesture, mode) = (whole(picture, "picture")?, read(gesture)?, read(mode)?);
        let (Self { workspace, choices, .. }, aim) = (self, (gesture.tool, &gesture.points[..]));
        session.run(options, |run| {
            workspace.select_with(picture, choices.of(run)?, aim, mode, gesture.focus())
        })
    }

    #[wasm_bindgen(js_name = selectMask)]
    pub fn select_mask(
        &mut self,
        picture: &Whole,
        mask: WasmPicture,
        mode: Ts<Mode>,
    ) -> Result<()> {
        self.workspace.paint(whole(picture, "picture")?, Mask::from_picture(&mask.0), read(mode)?)
    }

    pub fn preview(
        &mut self,
        session: &mut WasmSession,
        options: &JsOptions,
        picture: Option<Whole>,
        gesture: Ts<Gesture>,
        mode: Ts<Mode>,
        quick: bool,
    ) -> Result<Ts<Shape>> {
        let (gesture, mode, mut blank) = (read(gesture)?, read(mode)?, Workspace::default());
        let (picture, workspace) = match picture {
            Some(picture) => (whole(&picture, "picture")?, &self.workspace),
            None => (blank.add_picture("", session.picture().size())?, &blank),
        };
        let (choices, aim) = (&mut self.choices, (gesture.tool, &gesture.points[..]));
        let mask = session.run(options, |run| {
            workspace.preview(picture, choices.of(run)?, aim, mode, (gesture.focus(), quick))
        })?;
        typed(&Shape::of(&mask))
    }

    #[wasm_bindgen(js_name = removeClick)]
    pub fn remove_click(
        &mut self,
        session: &mut WasmSession,
        options: &JsOptions,
        picture: &Whole,
        index: &Whole,
    ) -> Result<()> {
        let (picture, index) = (whole(picture, "picture")?, whole(index, "index")? as usize);
        let Self { workspace, choices, .. } = self;
        session.run(options, |run| workspace.remove_click(picture, choices.of(run)?, index))
    }

    #[wasm_bindgen(js_name = objectCosts)]
    pub fn object_costs(
        &mut self,
        session: &mut WasmSession,
        options: &JsOptions,
        clicks: Vec<Ts<Click>>,
    ) -> Result<Ts<ObjectCosts>> {
        let clicks: Vec<_> = clicks.into_iter().map(read).collect::<Result<_>>()?;
        let logits = session.run(options, |run| self.choices.of(run)?.object_costs(&clicks))?;
        let (width, height) = logits.size();
        typed(&ObjectCosts { width, height, logits: Float32Array::of(&logits) })
    }

    pub fn prepare(&mut self, session: &mut WasmSession, options: &JsOptions) -> Result<()> {
        session.run(options, |run| self.choices.of(run)?.prepare())
    }

    #[wasm_bindgen(js_name = correctedLabels)]
    pub fn corrected_labels(
        &self,
        session: &mut WasmSession,
        options: &JsOptions,
        picture: &Whole,
    ) -> Result<Ts<Regions>> {
        let annotations = self.workspace.annotations(whole(picture, "picture")?)?;
        typed(&Regions::new(&session.run(options, |run| annotations.corrected(&*run.labels()?))?))
    }

    /// The pictures' ids, in order.
    pub fn order(&self) -> Vec<u32> {
        self.workspace.all_annotations().map(|annotations| annotations.id()).collect()
    }

    pub fn update(&mut self) -> Result<Ts<Update>> {
        typed(&self.watcher.update(&self.workspace))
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
