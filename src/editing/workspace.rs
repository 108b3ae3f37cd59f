//! Many pictures' work, and the edits that change it.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::annotations::{Annotations, Object};
use super::classes::Class;
use super::history::{Direction, History};
use super::mask::Mask;
use super::pick::Meanings;
use super::selection::{Mode, Selection};
use super::state::{Change, State, Step};
use crate::error::{Result, bail};
use crate::raster::Picture;

/// Ids stay below this, so that they fit the signed integers of any program that reads them.
pub(super) const ID_LIMIT: u32 = i32::MAX as u32;

/// The ids that come next. Undo does not turn them back, so no id ever means two things.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct NextIds {
    pub picture: u32,
    pub class: u32,
    pub object: u32,
}

impl NextIds {
    pub(super) fn at_least(self, other: Self) -> Self {
        Self {
            picture: self.picture.max(other.picture),
            class: self.class.max(other.class),
            object: self.object.max(other.object),
        }
    }
}

pub(super) fn take_id(next: &mut u32) -> Result<u32> {
    if *next >= ID_LIMIT {
        bail!(TooLarge, "this workspace has used up its ids");
    }
    *next += 1;
    Ok(*next - 1)
}

/// Pictures' selections and objects, one list of classes, and one history of undo.
///
/// Pictures, objects and classes are named by ids that count from 1. An edit that fails changes
/// nothing.
///
/// ```
/// use cmmh::editing::{ChoicesCache, Mode, Tool, Workspace};
/// use cmmh::{Options, Picture, Preset, Progress, Session};
///
/// let mut session = Session::new(Picture::from_rgba(8, 8, vec![255; 256])?);
/// let options = Options::new(Preset::Untrained);
/// let mut cache = ChoicesCache::default();
/// let choices = cache.of(&mut session.run(&options, Progress::default()))?;
///
/// let mut work = Workspace::default();
/// let picture = work.add_picture("wall.png", choices.size())?;
/// work.select(picture, choices, Tool::Click, &[[3.0, 4.0]], Mode::Replace)?;
/// let wall = work.add_class("wall")?;
/// work.keep(picture, Some(wall))?;
/// assert_eq!(work.annotations(picture)?.objects()[0].mask.area(), 64);
/// # Ok::<(), cmmh::Error>(())
/// ```
pub struct Workspace {
    pub(super) state: State,
    pub(crate) next: NextIds,
    history: History<Step>,
    /// Those of the latest gestures, newest first.
    pub(super) meanings: VecDeque<Arc<Meanings>>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::of(State::default(), NextIds { picture: 1, class: 1, object: 1 })
    }
}

impl Workspace {
    pub(super) fn of(state: State, next: NextIds) -> Self {
        Self { state, next, history: History::default(), meanings: VecDeque::new() }
    }

    /// The classes, oldest first.
    pub fn classes(&self) -> &[Class] {
        &self.state.classes
    }

    /// The work on each picture, oldest first. An edit replaces those that it changes.
    pub fn all_annotations(&self) -> std::slice::Iter<'_, Arc<Annotations>> {
        self.state.all_annotations.iter()
    }

    /// The work on one picture.
    pub fn annotations(&self, picture: u32) -> Result<&Annotations> {
        match self.state.annotations(picture) {
            Some(annotations) => Ok(annotations),
            None => bail!(BadInput, "there is no picture {picture}"),
        }
    }

    /// The same as [`annotations`](Self::annotations).
    #[deprecated = "use `annotations`"]
    pub fn sheet(&self, picture: u32) -> Result<&Annotations> {
        self.annotations(picture)
    }

    /// Adds a picture of the given upright size, and gives its id. This is not a step of undo.
    pub fn add_picture(&mut self, name: &str, size: (usize, usize)) -> Result<u32> {
        Picture::check_size(size.0, size.1)?;
        let id = take_id(&mut self.next.picture)?;
        let selection = Selection::of(Mask::empty(size));
        let annotations = Annotations { id, name: name.to_owned(), selection, objects: Vec::new() };
        self.state.all_annotations.push(annotations.into());
        Ok(id)
    }

    /// Removes a picture and the work on it.
    pub fn remove_picture(&mut self, picture: u32) -> Result<()> {
        self.annotations(picture)?;
        self.commit(Change { classes: None, all_annotations: vec![(picture, None)] });
        Ok(())
    }

    /// Turns the selection into a new object, and gives its id.
    pub fn keep(&mut self, picture: u32, class: Option<u32>) -> Result<u32> {
        class.map(|class| self.class(class)).transpose()?;
        let mut annotations = self.annotations(picture)?.clone();
        let object = annotations.take_selection(self.next.object, class)?;
        let id = take_id(&mut self.next.object)?;
        annotations.objects.push(object);
        self.commit_annotations(annotations);
        Ok(id)
    }

    /// Selects an object's pixels: to export it, to correct it, or to combine it with others.
    pub fn select_object(&mut self, object: u32, mode: Mode) -> Result<()> {
        let (annotations, place) = self.find(object)?;
        let Object { mask, doubt, .. } = &annotations.objects[place];
        let selection = annotations.selection.painted(Mask::clone(mask), mode);
        let doubt = doubt.as_deref().filter(|_| mode != Mode::Subtract);
        self.reselect(annotations.id, selection.doubting(doubt, Mode::Add))
    }

    /// Selects an object's pixels in order to correct them. [`Annotations::correcting`] then names the
    /// object, until the selection is kept, emptied or replaced.
    pub fn correct(&mut self, object: u32) -> Result<()> {
        let (annotations, place) = self.find(object)?;
        let Object { mask, doubt, .. } = &annotations.objects[place];
        let selection = Selection::of(Mask::clone(mask)).doubting(doubt.as_deref(), Mode::Add);
        self.reselect(annotations.id, selection.correcting(Some(object)))
    }

    /// Turns the selection into an object's new shape. The object keeps its id and class.
    pub fn reshape(&mut self, object: u32) -> Result<()> {
        let (mut annotations, place) = self.find(object)?;
        let class = annotations.objects[place].class;
        annotations.objects[place] = annotations.take_selection(object, class)?;
        self.commit_annotations(annotations);
        Ok(())
    }

    /// Gives an object another class, or none.
    pub fn classify(&mut self, object: u32, class: Option<u32>) -> Result<()> {
        class.map(|class| self.class(class)).transpose()?;
        let (mut annotations, place) = self.find(object)?;
        if std::mem::replace(&mut annotations.objects[place].class, class) != class {
            self.commit_annotations(annotations);
        }
        Ok(())
    }

    /// Removes an object.
    pub fn remove_object(&mut self, object: u32) -> Result<()> {
        let (mut annotations, place) = self.find(object)?;
        annotations.objects.remove(place);
        self.commit_annotations(annotations);
        Ok(())
    }

    /// Whether there is an edit to take back.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is an edit to make again.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Takes back the last edit, if any. Gives the picture that it was in, unless it was of classes.
    pub fn undo(&mut self) -> Option<u32> {
        self.travel(Direction::Undo)
    }

    /// The reverse of [`undo`](Self::undo).
    pub fn redo(&mut self) -> Option<u32> {
        self.travel(Direction::Redo)
    }

    fn travel(&mut self, direction: Direction) -> Option<u32> {
        let mut picture = None;
        self.history.travel(direction, |step| {
            let change = self.state.reversal(step)?;
            picture = change.picture();
            Some(self.state.apply(change))
        });
        picture
    }

    /// A copy of the annotations that holds an object, and the object's place in it.
    fn find(&self, object: u32) -> Result<(Annotations, usize)> {
        for annotations in self.all_annotations() {
            if let Some(place) = annotations.objects.iter().position(|other| other.id == object) {
                return Ok((Annotations::clone(annotations), place));
            }
        }
        bail!(BadInput, "there is no object {object}")
    }

    /// A gesture that changes no pixel can still be grown, but undo would seem to do nothing, so it
    /// is not a step.
    pub(super) fn reselect(&mut self, picture: u32, selection: Selection) -> Result<()> {
        let old = self.annotations(picture)?;
        let unchanged = selection == old.selection;
        let annotations = Annotations { selection: selection.made_here(), ..old.clone() };
        if unchanged {
            self.state.apply(Change::of_annotations(annotations));
        } else {
            self.commit_annotations(annotations);
        }
        Ok(())
    }

    fn commit_annotations(&mut self, annotations: Annotations) {
        self.commit(Change::of_annotations(annotations));
    }

    pub(super) fn commit(&mut self, change: Change) {
        // Objects' masks are not counted: each was once a selection, and its memory was counted
        // then.
        let all_annotations =
            change.all_annotations.iter().filter_map(|(_, annotations)| annotations.as_ref());
        let bytes = all_annotations
            .map(|s| size_of_val(s.selection().runs()) + size_of_val(s.objects()))
            .sum();
        self.history.record(self.state.apply(change), bytes);
    }
}
