//! Adding saved work to the work in hand.

use rustc_hash::FxHashMap;

use super::annotations::{Annotations, Object};
use super::classes::Class;
use super::state::Change;
use super::workspace::{NextIds, Workspace, take_id};
use crate::error::Result;

impl Workspace {
    /// Adds another workspace's pictures and classes as one step, and gives the pictures' ids here.
    ///
    /// Classes of the same name become one. An id stays as it is unless it has been used here.
    pub fn merge(&mut self, other: &Self) -> Result<Vec<u32>> {
        self.merge_matching(other, &[])
    }

    /// The same, where some pictures are here already. `same` pairs the id of each in `other` with
    /// its id here. Such a picture keeps all that it has, and gains the objects that it lacks.
    pub fn merge_matching(&mut self, other: &Self, same: &[[u32; 2]]) -> Result<Vec<u32>> {
        let mut next = self.next;
        let (classes, class_ids) = self.classes_with(other, &mut next)?;

        let (mut all_annotations, mut arrivals) = (Vec::new(), Vec::new());
        for theirs in other.all_annotations() {
            let ours = match same.iter().find(|pair| pair[0] == theirs.id) {
                Some(&[_, id]) => self.annotations(id)?.clone(),
                None => Annotations {
                    id: unused(theirs.id, &mut next.picture)?,
                    ..theirs.without_objects()
                },
            };
            let is_new = |object: &&Object| ours.objects.iter().all(|own| own.mask != object.mask);
            arrivals.extend(
                theirs.objects.iter().filter(is_new).map(|new| (new, all_annotations.len())),
            );
            all_annotations.push(ours);
        }
        let object_ids = new_ids(arrivals.iter().map(|(object, _)| object.id), &mut next.object)?;
        for (object, place) in arrivals {
            let (id, class) = (object_ids[&object.id], object.class.map(|class| class_ids[&class]));
            all_annotations[place].objects.push(Object { id, class, ..object.clone() });
        }

        let ids = all_annotations.iter().map(|annotations| annotations.id).collect();
        all_annotations.retain(|annotations| {
            !self.annotations(annotations.id).is_ok_and(|old| old.objects == annotations.objects)
        });
        self.next = next.at_least(other.next);
        if !all_annotations.is_empty() || classes != self.classes() {
            let all_annotations = all_annotations
                .into_iter()
                .map(|annotations| (annotations.id, Some(annotations.into())))
                .collect();
            self.commit(Change { classes: Some(classes), all_annotations });
        }
        Ok(ids)
    }

    /// These classes and then the other's new ones, and the id here of each of the other's.
    fn classes_with(&self, other: &Self, next: &mut NextIds) -> Result<(Vec<Class>, Ids)> {
        let named: FxHashMap<_, _> = self.classes().iter().map(|c| (&c.name, c.id)).collect();
        let new = || other.classes().iter().filter(|class| !named.contains_key(&class.name));
        let mut ids = new_ids(new().map(|class| class.id), &mut next.class)?;
        let added = new().map(|class| Class { id: ids[&class.id], ..class.clone() });
        let classes = self.classes().iter().cloned().chain(added).collect();
        ids.extend(other.classes().iter().filter_map(|c| Some((c.id, *named.get(&c.name)?))));
        Ok((classes, ids))
    }
}

/// The id here for each id in the other workspace.
type Ids = FxHashMap<u32, u32>;

/// The `wanted` id if it has not been used, and otherwise the next.
pub(super) fn unused(wanted: u32, next: &mut u32) -> Result<u32> {
    *next = wanted.max(*next);
    take_id(next)
}

fn new_ids(wanted: impl Iterator<Item = u32>, next: &mut u32) -> Result<Ids> {
    let mut wanted = Vec::from_iter(wanted);
    wanted.sort_unstable();
    wanted.into_iter().map(|id| Ok((id, unused(id, next)?))).collect()
}

impl Annotations {
    fn without_objects(&self) -> Self {
        Self {
            objects: Vec::new(),
            selection: self.selection.clone().correcting(None),
            ..self.clone()
        }
    }
}
