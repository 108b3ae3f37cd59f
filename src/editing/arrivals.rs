//! Adding objects and classes that come from another program's files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::Object;
use super::classes::{Class, UNCLASSIFIED, checked_name};
use super::mask::Mask;
use super::merge::unused;
use super::state::Change;
use super::workspace::Workspace;
use crate::error::Result;

/// A larger id is not kept, so that later objects' ids still fit a 16-bit label map.
const LARGEST_KEPT_ID: u64 = 32_767;

pub(crate) struct Arrival {
    pub picture: u32,
    /// Its id in the file, which it keeps unless that has been used here.
    pub id: Option<u64>,
    /// What [`Arrivals::class`] gave.
    pub class: Option<usize>,
    pub mask: Mask,
}

#[derive(Default)]
pub(crate) struct Arrivals {
    /// Each one's name, and its id in the file.
    classes: Vec<(String, Option<u64>)>,
    places: FxHashMap<String, usize>,
    pub objects: Vec<Arrival>,
}

impl Arrivals {
    /// The place of a class, which is added if it is new. Our own name for no class has none.
    pub fn class(&mut self, name: &str, id: Option<u64>) -> Result<Option<usize>> {
        let name = checked_name(name)?;
        if name != UNCLASSIFIED && !self.places.contains_key(name) {
            self.places.insert(name.to_owned(), self.classes.len());
            self.classes.push((name.to_owned(), id));
        }
        Ok(self.places.get(name).copied())
    }
}

fn wanted(id: Option<u64>) -> u32 {
    id.filter(|&id| id <= LARGEST_KEPT_ID).unwrap_or(0) as u32
}

impl Workspace {
    /// Adds them as one step, and gives how many objects were new.
    pub(crate) fn receive(&mut self, arrivals: Arrivals) -> Result<usize> {
        let (mut next, mut classes) = (self.next, self.classes().to_vec());
        let named: FxHashMap<_, _> = self.classes().iter().map(|c| (&*c.name, c.id)).collect();
        let mut class_ids = Vec::new();
        for (name, id) in &arrivals.classes {
            class_ids.push(match named.get(&**name) {
                Some(&known) => known,
                None => {
                    classes.push_mut(Class::new(unused(wanted(*id), &mut next.class)?, name)).id
                }
            });
        }

        let mut changed = FxHashMap::default();
        for arrival in &arrivals.objects {
            changed.insert(arrival.picture, self.annotations(arrival.picture)?);
        }
        let present: FxHashSet<(u32, &Mask)> = (changed.values())
            .flat_map(|ours| ours.objects.iter().map(|object| (ours.id, &*object.mask)))
            .collect();
        let mut new = arrivals.objects;
        new.retain(|arrival| !present.contains(&(arrival.picture, &arrival.mask)));
        // Ids must rise, so those that can be kept come in their own order, and the others after.
        new.sort_by_key(|arrival| wanted(arrival.id).wrapping_sub(1));

        let (count, mut all_annotations) = (new.len(), std::collections::BTreeMap::new());
        for Arrival { picture, id, class, mask } in new {
            let (id, class) = (unused(wanted(id), &mut next.object)?, class.map(|c| class_ids[c]));
            let ours = all_annotations.entry(picture).or_insert_with(|| changed[&picture].clone());
            ours.objects.push(Object { id, class, mask: mask.into(), doubt: None });
        }
        if count > 0 || classes != self.classes() {
            self.next = next;
            let all_annotations =
                all_annotations.into_iter().map(|(id, ours)| (id, Some(ours.into())));
            self.commit(Change {
                classes: Some(classes),
                all_annotations: all_annotations.collect(),
            });
        }
        Ok(count)
    }
}
