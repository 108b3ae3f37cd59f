//! The objects that a user has kept, as files.

use super::labels::object_png;
use super::vector::{self, Figure};
use super::{Coco, Format, label_npy};
use crate::editing::{Class, Sheet, Workspace};
use crate::error::{Result, bail};

const UNCLASSIFIED_COLOUR: [u8; 3] = [128; 3];

/// One picture's objects as a label map of their ids, as outlines, or as COCO annotations.
pub fn objects(workspace: &Workspace, picture: u32, format: Format) -> Result<Vec<u8>> {
    let sheet = workspace.sheet(picture)?;
    match format {
        Format::Labels => object_png(sheet),
        Format::Npy => label_npy(&sheet.object_map()),
        Format::Svg => Ok(vector::svg(sheet.size(), "object", &figures(workspace, sheet))),
        Format::GeoJson => vector::geojson(&figures(workspace, sheet), &|ring| ring),
        Format::Coco => {
            let mut coco = Coco::of_classes(workspace.classes());
            coco.add_objects(sheet.name(), sheet);
            coco.encode()
        }
        _ => bail!(
            BadOption,
            "objects have no format {format}: use labels, npy, svg, geojson or coco"
        ),
    }
}

fn figures<'a>(workspace: &'a Workspace, sheet: &'a Sheet) -> Vec<Figure<'a>> {
    let figures = sheet.objects().iter().map(|object| {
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
    pub(super) fn add_objects(&mut self, file_name: &str, sheet: &Sheet) {
        self.add_image(sheet.id(), file_name, sheet.size());
        for object in sheet.objects() {
            let category = object.class.unwrap_or_else(|| self.category_named("unclassified"));
            self.add_annotation(object.id, sheet.id(), category, &object.mask);
        }
    }
}
