//! The work on one picture.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mask::Mask;
use super::objects::Click;
use super::selection::Selection;
use crate::error::{Result, bail};
use crate::raster::{LabelMap, Plane};

/// A kept selection. It may be in several pieces, and no change of options alters it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// Unique in the workspace, and never used again.
    pub id: u32,
    /// The id of its class, if it has one.
    pub class: Option<u32>,
    /// Its pixels, of which there is at least one.
    pub mask: Arc<Mask>,
    /// Where its cut-out's alpha is in doubt, besides its border: see [`refine`](super::Workspace::refine).
    pub doubt: Option<Arc<Mask>>,
}

/// One picture's selection and objects. It does not hold the picture's pixels.
#[derive(Clone)]
pub struct Annotations {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) selection: Selection,
    pub(super) objects: Vec<Object>,
}

impl Annotations {
    /// The picture's id in its workspace.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The name of the picture's file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The picture's width and height.
    pub fn size(&self) -> (usize, usize) {
        self.selection.mask.size()
    }

    /// The selected pixels.
    pub fn selection(&self) -> &Arc<Mask> {
        &self.selection.mask
    }

    /// The pixels that [`refine`](super::Workspace::refine) has marked, if any.
    pub fn doubt(&self) -> Option<&Arc<Mask>> {
        self.selection.doubt.as_ref()
    }

    /// The object that the selection is a correction of: see [`correct`](super::Workspace::correct).
    pub fn correcting(&self) -> Option<u32> {
        self.selection.corrects.filter(|&id| self.objects.iter().any(|object| object.id == id))
    }

    /// The clicks of [`Tool::Object`](super::Tool::Object) that the selection follows, oldest first.
    /// An edit with a tool that takes no objects forgets them, and they are not saved.
    pub fn clicks(&self) -> &[Click] {
        self.selection.clicks()
    }

    /// Whether the last gesture may have a larger choice.
    pub fn can_grow(&self) -> bool {
        self.selection.can_step(true)
    }

    /// Whether it may have a smaller one.
    pub fn can_shrink(&self) -> bool {
        self.selection.can_step(false)
    }

    /// The objects, oldest first.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Each pixel's object id, or 0. Later objects cover earlier ones.
    pub fn object_map(&self) -> LabelMap {
        let (width, height) = self.size();
        let mut map = Plane::from_rows(width, vec![0; width * height]);
        self.objects.iter().for_each(|object| object.mask.paint(&mut map, object.id));
        map.into()
    }

    /// A result with each object laid over it as one segment, numbered in order of first appearance.
    pub fn corrected(&self, result: &LabelMap) -> Result<LabelMap> {
        self.selection().check_size(result.size())?;
        let mut map = Plane::clone(result);
        for (object, label) in self.objects.iter().zip(1..) {
            object.mask.paint(&mut map, result.count().saturating_add(label));
        }
        let mut numbers = FxHashMap::from_iter([(0, 0)]);
        for run in map.values_mut().chunk_by_mut(|a, b| a == b) {
            let next = numbers.len() as u32;
            let number = *numbers.entry(run[0]).or_insert(next);
            run.fill(number);
        }
        Ok(map.into())
    }

    /// The selection as an object. Nothing is then selected.
    pub(super) fn take_selection(&mut self, id: u32, class: Option<u32>) -> Result<Object> {
        if self.selection().is_empty() {
            bail!(BadInput, "nothing is selected");
        }
        let nothing = Selection::of(Mask::empty(self.size()));
        let Selection { mask, doubt, .. } = std::mem::replace(&mut self.selection, nothing);
        Ok(Object { id, class, mask, doubt })
    }
}
