//! Telling a user interface what has changed in a workspace, without sending it a shape twice.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::annotations::Annotations;
use super::classes::Class;
use super::mask::Mask;
use super::objects::Click;
use super::saved::SAVED_VERSION;
use super::workspace::{NextIds, Workspace};
use crate::raster::Rect;

/// Remembers what it last reported of a workspace.
#[derive(Default)]
pub struct Watcher {
    /// Each picture's annotations, and whether its selection could then grow and shrink.
    pictures: FxHashMap<u32, (Arc<Annotations>, [bool; 2])>,
    classes: Vec<Class>,
}

/// What has changed since the last update.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Update {
    version: u32,
    next: NextIds,
    can_undo: bool,
    can_redo: bool,
    /// Left out if they have not changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    classes: Option<Vec<Class>>,
    /// The ids of all pictures.
    order: Vec<u32>,
    changed: Vec<PictureUpdate>,
}

/// One picture that has changed. Shapes that were reported before are left out.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
struct PictureUpdate {
    id: u32,
    name: String,
    width: usize,
    height: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    selection: Option<Shape>,
    /// What `refine` has marked as doubtful.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<Shape>,
    /// The id of the object that the selection is a correction of, if any.
    correcting: Option<u32>,
    /// The clicks of the tool `object` that the selection follows, oldest first. They are not saved.
    clicks: Vec<Click>,
    /// Whether the last gesture may have a larger choice.
    can_grow: bool,
    /// Whether it may have a smaller one.
    can_shrink: bool,
    objects: Vec<ObjectUpdate>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
struct ObjectUpdate {
    /// Unique in the workspace, and never used again.
    id: u32,
    /// The id of its class, if it has one.
    class: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Shape>,
    /// What `refine` had marked as doubtful, in the run-length code of saved work.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
}

/// Some pixels of a picture, ready to draw. It keeps its identity while it does not change.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Shape {
    /// In pixels: 0 for an empty selection.
    area: u32,
    #[serde(rename = "box")]
    bounds: Rect,
    /// The exact outline, holes included, as SVG path data: `new Path2D(shape.path)`.
    path: String,
    /// The outline with fewer corners, within about a thousandth of the picture's longer side.
    /// Draw this while a large picture is zoomed out.
    rough_path: String,
    /// The pixels in the run-length code of saved work.
    runs: String,
}

impl Watcher {
    pub fn update(&mut self, workspace: &Workspace) -> Update {
        let mut known = std::mem::take(&mut self.pictures);
        let mut changed = Vec::new();
        for annotations in workspace.all_annotations() {
            let steps = [annotations.can_grow(), annotations.can_shrink()];
            let before = known.remove(&annotations.id());
            if !before
                .as_ref()
                .is_some_and(|old| Arc::ptr_eq(&old.0, annotations) && old.1 == steps)
            {
                changed.push(PictureUpdate::of(annotations, before.as_ref().map(|old| &*old.0)));
            }
            self.pictures.insert(annotations.id(), (annotations.clone(), steps));
        }
        let classes = (self.classes != workspace.classes()).then(|| {
            self.classes = workspace.classes().to_vec();
            self.classes.clone()
        });
        Update {
            version: SAVED_VERSION,
            next: workspace.next,
            can_undo: workspace.can_undo(),
            can_redo: workspace.can_redo(),
            classes,
            order: workspace.all_annotations().map(|annotations| annotations.id()).collect(),
            changed,
        }
    }
}

impl PictureUpdate {
    fn of(annotations: &Annotations, before: Option<&Annotations>) -> Self {
        let old_objects = before.map_or(&[][..], Annotations::objects);
        let known: FxHashMap<_, _> = old_objects.iter().map(|old| (old.id, old)).collect();
        let nothing = Arc::new(Mask::empty(annotations.size()));
        let marked = |doubt: Option<&Arc<Mask>>| doubt.unwrap_or(&nothing).clone();
        let objects = annotations.objects().iter().map(|object| ObjectUpdate {
            id: object.id,
            class: object.class,
            shape: Shape::if_new(&object.mask, known.get(&object.id).map(|old| &old.mask)),
            doubt: (known.get(&object.id).is_none_or(|old| old.doubt != object.doubt))
                .then(|| marked(object.doubt.as_ref()).row_counts()),
        });
        Self {
            id: annotations.id(),
            name: annotations.name().to_owned(),
            width: annotations.size().0,
            height: annotations.size().1,
            selection: Shape::if_new(annotations.selection(), before.map(Annotations::selection)),
            doubt: Shape::if_new(
                &marked(annotations.doubt()),
                before.map(|before| marked(before.doubt())).as_ref(),
            ),
            correcting: annotations.correcting(),
            clicks: annotations.clicks().to_vec(),
            can_grow: annotations.can_grow(),
            can_shrink: annotations.can_shrink(),
            objects: objects.collect(),
        }
    }
}

impl Shape {
    fn if_new(mask: &Arc<Mask>, before: Option<&Arc<Mask>>) -> Option<Self> {
        (before != Some(mask)).then(|| Self::of(mask))
    }

    pub fn of(mask: &Mask) -> Self {
        let [path, rough_path] = mask.paths();
        Self { area: mask.area(), bounds: mask.bounds(), path, rough_path, runs: mask.row_counts() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_changed_is_reported() {
        let (mut work, mut watcher) = (Workspace::default(), Watcher::default());
        for name in ["a.png", "b.png"] {
            work.add_picture(name, (2, 2)).unwrap();
        }
        work.invert(2).unwrap();
        let object = work.keep(2, None).unwrap();
        assert_eq!(watcher.update(&work).changed.len(), 2);

        let class = work.add_class("cup").unwrap();
        work.classify(object, Some(class)).unwrap();
        let Update { classes, order, changed, .. } = watcher.update(&work);
        assert_eq!((classes.unwrap().len(), order, changed.len()), (1, vec![1, 2], 1));
        assert!(changed[0].selection.is_none() && changed[0].objects[0].shape.is_none());
        assert!(watcher.update(&work).changed.is_empty());
    }
}
