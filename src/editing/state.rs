//! The work itself, and the changes that are made to it.

use std::sync::Arc;

use super::annotations::{Annotations, Object};
use super::classes::Class;

#[derive(Default)]
pub(super) struct State {
    pub classes: Vec<Class>,
    /// In rising order of id.
    pub all_annotations: Vec<Arc<Annotations>>,
}

/// New values for some parts of the [`State`]. `None` stands for a picture that is not there.
#[derive(Clone)]
pub(super) struct Change {
    pub classes: Option<Vec<Class>>,
    pub all_annotations: Vec<(u32, Option<Arc<Annotations>>)>,
}

/// A change that was made: the same parts of the state, before it and after it.
pub(super) struct Step {
    before: Change,
    after: Change,
}

impl Change {
    pub fn of_annotations(annotations: Annotations) -> Self {
        Self { classes: None, all_annotations: vec![(annotations.id, Some(annotations.into()))] }
    }

    /// The picture that changes, unless the classes do.
    pub fn picture(&self) -> Option<u32> {
        self.all_annotations.first().map(|(id, _)| *id).filter(|_| self.classes.is_none())
    }
}

impl State {
    pub fn annotations(&self, id: u32) -> Option<&Arc<Annotations>> {
        self.all_annotations
            .binary_search_by_key(&id, |annotations| annotations.id)
            .ok()
            .map(|at| &self.all_annotations[at])
    }

    pub fn apply(&mut self, after: Change) -> Step {
        let mut before = after.clone();
        if let Some(classes) = &mut before.classes {
            std::mem::swap(&mut self.classes, classes);
        }
        for (id, annotations) in &mut before.all_annotations {
            let place = self.all_annotations.partition_point(|annotations| annotations.id < *id);
            let old = self.annotations(*id).is_some().then(|| self.all_annotations.remove(place));
            if let Some(new) = std::mem::replace(annotations, old) {
                self.all_annotations.insert(place, new);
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

        let mut all_annotations = Vec::new();
        for ((id, before), (_, after)) in before.all_annotations.iter().zip(&after.all_annotations)
        {
            let mut annotations = match (self.annotations(*id), before, after) {
                (Some(now), Some(before), Some(after)) => Some(now.reverted(before, after)?),
                (Some(now), None, Some(after)) if now.objects == after.objects => None,
                (None, Some(before), None) => Some(Annotations::clone(before)),
                _ => return None,
            };
            // An object that comes back after its class was removed has none.
            for object in annotations.iter_mut().flat_map(|annotations| &mut annotations.objects) {
                let was_there =
                    self.annotations(*id).is_some_and(|now| now.objects.contains(object));
                object.class.take_if(|class| !is_known(class) && !was_there);
            }
            all_annotations.push((*id, annotations.map(Arc::new)));
        }

        let change = Change { classes: classes.clone(), all_annotations };
        (classes.is_none() || self.is_sound_after(&change)).then_some(change)
    }

    /// Whether the classes would have distinct names, and every object's class would exist.
    fn is_sound_after(&self, change: &Change) -> bool {
        let mut state = Self { classes: Vec::new(), all_annotations: self.all_annotations.clone() };
        state.apply(change.clone());
        let Self { classes, all_annotations } = state;
        let mut used = all_annotations
            .iter()
            .flat_map(|annotations| &annotations.objects)
            .filter_map(|o| o.class);
        let is_first_of_its_name =
            |(place, class): (usize, &Class)| classes[..place].iter().all(|c| c.name != class.name);
        used.all(|id| classes.iter().any(|class| class.id == id))
            && classes.iter().enumerate().all(is_first_of_its_name)
    }
}

impl Annotations {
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
