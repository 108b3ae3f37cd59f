//! The work itself, and the changes that are made to it.

use std::sync::Arc;

use super::classes::Class;
use super::sheet::{Object, Sheet};

#[derive(Default)]
pub(super) struct State {
    pub classes: Vec<Class>,
    /// In rising order of id.
    pub sheets: Vec<Arc<Sheet>>,
}

/// New values for some parts of the [`State`]. A sheet of `None` is a picture that is not there.
#[derive(Clone)]
pub(super) struct Change {
    pub classes: Option<Vec<Class>>,
    pub sheets: Vec<(u32, Option<Arc<Sheet>>)>,
}

/// A change that was made: the same parts of the state, before it and after it.
pub(super) struct Step {
    before: Change,
    after: Change,
}

impl Change {
    pub fn of_sheet(sheet: Sheet) -> Self {
        Self { classes: None, sheets: vec![(sheet.id, Some(sheet.into()))] }
    }

    /// The picture that changes, unless the classes do.
    pub fn picture(&self) -> Option<u32> {
        self.sheets.first().map(|(id, _)| *id).filter(|_| self.classes.is_none())
    }
}

impl State {
    pub fn sheet(&self, id: u32) -> Option<&Arc<Sheet>> {
        self.sheets.binary_search_by_key(&id, |sheet| sheet.id).ok().map(|at| &self.sheets[at])
    }

    pub fn apply(&mut self, after: Change) -> Step {
        let mut before = after.clone();
        if let Some(classes) = &mut before.classes {
            std::mem::swap(&mut self.classes, classes);
        }
        for (id, sheet) in &mut before.sheets {
            let place = self.sheets.partition_point(|sheet| sheet.id < *id);
            let old = self.sheet(*id).is_some().then(|| self.sheets.remove(place));
            if let Some(new) = std::mem::replace(sheet, old) {
                self.sheets.insert(place, new);
            }
        }
        Step { before, after }
    }

    /// The change that takes a step back, and leaves alone what another copy of the workspace has
    /// done since. There is none if the two concern the same object or class.
    pub fn reversal(&self, Step { before, after }: &Step) -> Option<Change> {
        let classes = match before.classes.as_ref().zip(after.classes.as_ref()) {
            Some((before, after)) => {
                Some(reverted(&self.classes, before, after, |class| class.id)?)
            }
            None => None,
        };
        let all_classes = classes.as_ref().unwrap_or(&self.classes);
        let is_known = |class: &u32| all_classes.iter().any(|known| known.id == *class);

        let mut sheets = Vec::new();
        for ((id, before), (_, after)) in before.sheets.iter().zip(&after.sheets) {
            let mut sheet = match (self.sheet(*id), before, after) {
                (Some(now), Some(before), Some(after)) => Some(now.reverted(before, after)?),
                (Some(now), None, Some(after)) if now.objects == after.objects => None,
                (None, Some(before), None) => Some(Sheet::clone(before)),
                _ => return None,
            };
            // An object that comes back after its class was removed has none.
            for object in sheet.iter_mut().flat_map(|sheet| &mut sheet.objects) {
                let was_there = self.sheet(*id).is_some_and(|now| now.objects.contains(object));
                object.class.take_if(|class| !is_known(class) && !was_there);
            }
            sheets.push((*id, sheet.map(Arc::new)));
        }

        let change = Change { classes: classes.clone(), sheets };
        (classes.is_none() || self.is_sound_after(&change)).then_some(change)
    }

    /// Whether the classes would have distinct names, and every object's class would exist.
    fn is_sound_after(&self, change: &Change) -> bool {
        let mut state = Self { classes: Vec::new(), sheets: self.sheets.clone() };
        state.apply(change.clone());
        let Self { classes, sheets } = state;
        let mut used = sheets.iter().flat_map(|sheet| &sheet.objects).filter_map(|o| o.class);
        let is_first_of_its_name =
            |(place, class): (usize, &Class)| classes[..place].iter().all(|c| c.name != class.name);
        used.all(|id| classes.iter().any(|class| class.id == id))
            && classes.iter().enumerate().all(is_first_of_its_name)
    }
}

impl Sheet {
    fn reverted(&self, before: &Self, after: &Self) -> Option<Self> {
        let objects = reverted(&self.objects, &before.objects, &after.objects, |o: &Object| o.id)?;
        let selected = if before.selection == after.selection { self } else { before };
        Some(Self {
            objects,
            selection: selected.selection.clone(),
            name: self.name.clone(),
            ..*self
        })
    }
}

/// The list `now`, with each item that differs between `before` and `after` as it was before.
/// `None` if any of those has changed again.
fn reverted<T: Clone + PartialEq>(
    now: &[T],
    before: &[T],
    after: &[T],
    id: fn(&T) -> u32,
) -> Option<Vec<T>> {
    if now == after {
        return Some(before.to_vec());
    }
    let mut list = now.to_vec();
    for made in after.iter().filter(|item| !before.contains(item)) {
        list.remove(list.iter().position(|item| item == made)?);
    }
    for lost in before.iter().filter(|item| !after.contains(item)) {
        list.insert(list.partition_point(|item| id(item) < id(lost)), lost.clone());
    }
    Some(list)
}
