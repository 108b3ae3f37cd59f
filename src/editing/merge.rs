//! Adding saved work to the work in hand.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classes::Class;
use super::sheet::Sheet;
use super::workspace::{ID_LIMIT, NextIds, Step, Workspace};
use crate::error::{Result, bail};

impl Workspace {
    /// Adds another workspace's pictures and classes as one step, and gives the pictures' ids here.
    ///
    /// Classes of the same name become one. Other ids move up past those that have been used here,
    /// so they stay as they are if none has.
    pub fn merge(&mut self, other: &Self) -> Result<Vec<u32>> {
        let own = self.next;
        let shifted = |id: u32, own_next: u32| id.saturating_add(own_next - 1);
        let next = NextIds {
            picture: shifted(other.next.picture, own.picture),
            class: shifted(other.next.class, own.class),
            object: shifted(other.next.object, own.object),
        };
        if next.picture.max(next.class).max(next.object) > ID_LIMIT {
            bail!(TooLarge, "the two workspaces together have used up the ids");
        }

        let named: FxHashMap<_, _> = self.classes().iter().map(|c| (&c.name, c.id)).collect();
        let (mut classes, mut class_ids) = (self.classes().to_vec(), FxHashMap::default());
        for class in other.classes() {
            let id = named.get(&class.name).copied().unwrap_or_else(|| {
                let id = shifted(class.id, own.class);
                classes.push(Class { id, ..class.clone() });
                id
            });
            class_ids.insert(class.id, id);
        }
        let renumbered = |sheet: &Arc<Sheet>| {
            let mut sheet = Sheet { id: shifted(sheet.id, own.picture), ..Sheet::clone(sheet) };
            for object in &mut sheet.objects {
                object.id = shifted(object.id, own.object);
                object.class = object.class.map(|class| class_ids[&class]);
            }
            (sheet.id, Some(sheet.into()))
        };
        let sheets: Vec<_> = other.sheets().map(renumbered).collect();
        let ids = sheets.iter().map(|(id, _)| *id).collect();
        self.next = next;
        self.commit(Step { classes: Some(classes), sheets });
        Ok(ids)
    }
}
