//! The objects that a user has kept, as files.

use super::vector::{self, Figure};
use super::{Coco, Encoder, Format};
use crate::editing::{Annotations, Class, Workspace};
use crate::error::{Result, bail};

const UNCLASSIFIED_COLOUR: [u8; 3] = [128; 3];

/// One picture's objects as a label map of their ids, as outlines, or as COCO annotations.
pub fn objects(workspace: &Workspace, picture: u32, format: Format) -> Result<Vec<u8>> {
    let Encoder::SegmentsOrObjects(_, encode) = format.declaration().encoder else {
        bail!(
            BadOption,
            "objects have no format {format}: use {}",
            Format::list(Format::takes_objects)
        );
    };
    encode(workspace, workspace.annotations(picture)?)
}

pub(super) fn svg(workspace: &Workspace, annotations: &Annotations) -> Result<Vec<u8>> {
    Ok(vector::svg(annotations.size(), "object", &figures(workspace, annotations)))
}

pub(super) fn geojson(workspace: &Workspace, annotations: &Annotations) -> Result<Vec<u8>> {
    vector::geojson(&figures(workspace, annotations), &|ring| ring)
}

pub(super) fn coco(workspace: &Workspace, annotations: &Annotations) -> Result<Vec<u8>> {
    let mut coco = Coco::of_classes(workspace.classes());
    coco.add_objects(annotations.name(), annotations);
    coco.encode()
}

fn figures<'a>(workspace: &'a Workspace, annotations: &'a Annotations) -> Vec<Figure<'a>> {
    let figures = annotations.objects().iter().map(|object| {
        let class = object.class.and_then(|id| workspace.class(id).ok());
        Figure {
            id: object.id,
            class: class.map(|class| class.name.as_str()),
            colour: class.map_or(UNCLASSIFIED_COLOUR, |class| class.colour),
            mask: &object.mask,
        }
    });
    figures.collect()
}

impl Coco {
    pub(super) fn of_classes(classes: &[Class]) -> Self {
        let mut coco = Self::default();
        classes.iter().for_each(|class| coco.add_category(class.id, &class.name));
        coco
    }

    /// Images, categories and annotations have the ids of the pictures, classes and objects.
    pub(super) fn add_objects(&mut self, file_name: &str, annotations: &Annotations) {
        self.add_image(annotations.id(), file_name, annotations.size());
        for object in annotations.objects() {
            let category = object.class.unwrap_or_else(|| self.category_named("unclassified"));
            self.add_annotation(object.id, annotations.id(), category, &object.mask);
        }
    }
}
