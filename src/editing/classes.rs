//! The list of classes that all pictures share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::annotations::Annotations;
use super::state::Change;
use super::workspace::{Workspace, take_id};
use crate::error::{Result, bail};

/// Each new class takes the next of these, which stand apart from one another on a photograph.
const PALETTE: [[u8; 3]; 10] = [
    [236, 64, 96],
    [40, 180, 250],
    [250, 200, 40],
    [60, 205, 120],
    [175, 110, 250],
    [255, 135, 40],
    [30, 215, 205],
    [250, 130, 210],
    [170, 215, 50],
    [90, 115, 250],
];

/// What files that need a class for every object call the lack of one.
pub(crate) const UNCLASSIFIED: &str = "unclassified";

/// A kind of object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Class {
    /// Unique in the workspace, and never used again.
    pub id: u32,
    /// Unique in the workspace.
    pub name: String,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

impl Class {
    pub(super) fn new(id: u32, name: &str) -> Self {
        Self { id, name: name.to_owned(), colour: PALETTE[(id as usize - 1) % PALETTE.len()] }
    }
}

/// The name without space around it, if it is fit for a list and for XML.
pub(super) fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if name.is_empty() || name.contains(unprintable) {
        bail!(BadInput, "a class needs a name of one line, not {name:?}");
    }
    Ok(name)
}

impl Workspace {
    /// The class with the given id.
    pub fn class(&self, id: u32) -> Result<&Class> {
        match self.classes().iter().find(|class| class.id == id) {
            Some(class) => Ok(class),
            None => bail!(BadInput, "there is no class {id}"),
        }
    }

    /// The id of the class with this name, which is added if it is new.
    pub fn add_class(&mut self, name: &str) -> Result<u32> {
        let name = checked_name(name)?;
        if let Some(class) = self.classes().iter().find(|class| class.name == name) {
            return Ok(class.id);
        }
        let id = take_id(&mut self.next.class)?;
        let classes = [self.classes(), &[Class::new(id, name)]].concat();
        self.commit(Change { classes: Some(classes), all_annotations: Vec::new() });
        Ok(id)
    }

    /// Gives a class another name. If some class has that name, the two become that one.
    pub fn rename_class(&mut self, id: u32, name: &str) -> Result<()> {
        let name = checked_name(name)?;
        match self.classes().iter().find(|class| class.name == name && class.id != id) {
            Some(namesake) => return self.dissolve_class(id, Some(namesake.id)),
            None => self.replace_class(Class { name: name.to_owned(), ..*self.class(id)? }),
        }
        Ok(())
    }

    /// Gives a class another colour.
    pub fn recolour_class(&mut self, id: u32, colour: [u8; 3]) -> Result<()> {
        self.replace_class(Class { colour, ..self.class(id)?.clone() });
        Ok(())
    }

    /// Removes a class. Its objects stay, with none.
    pub fn remove_class(&mut self, id: u32) -> Result<()> {
        self.dissolve_class(id, None)
    }

    /// Removes a class, and gives its objects to `heir`.
    fn dissolve_class(&mut self, id: u32, heir: Option<u32>) -> Result<()> {
        self.class(id)?;
        let classes = self.classes().iter().filter(|class| class.id != id).cloned().collect();
        let affected = self
            .all_annotations()
            .filter(|annotations| annotations.objects.iter().any(|o| o.class == Some(id)));
        let reclassified = |annotations: &Arc<Annotations>| {
            let mut annotations = Annotations::clone(annotations);
            for object in annotations.objects.iter_mut().filter(|object| object.class == Some(id)) {
                object.class = heir;
            }
            (annotations.id, Some(annotations.into()))
        };
        self.commit(Change {
            classes: Some(classes),
            all_annotations: affected.map(reclassified).collect(),
        });
        Ok(())
    }

    fn replace_class(&mut self, changed: Class) {
        if !self.classes().contains(&changed) {
            let latest =
                |class: &Class| if class.id == changed.id { &changed } else { class }.clone();
            let classes = self.classes().iter().map(latest).collect();
            self.commit(Change { classes: Some(classes), all_annotations: Vec::new() });
        }
    }
}
