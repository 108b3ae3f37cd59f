//! The objects that a user has kept, as files.

use rustc_hash::FxHashMap;

use super::coco::Masks;
use super::vector::Figure;
use super::{Coco, Format};
use crate::editing::{Annotations, Class, Object, UNCLASSIFIED, Workspace};
use crate::error::{Result, bail};
use crate::raster::Picture;

const UNCLASSIFIED_COLOUR: [u8; 3] = [128; 3];

/// One picture's objects in a format that [takes them](Format::takes_objects).
pub fn objects(workspace: &Workspace, picture: u32, format: Format) -> Result<Vec<u8>> {
    measured_objects(workspace, picture, None, format)
}

/// The same, with the picture's `pixels`, which [`Format::Csv`] needs.
pub fn measured_objects(
    workspace: &Workspace,
    picture: u32,
    pixels: Option<&Picture>,
    format: Format,
) -> Result<Vec<u8>> {
    let Some(encode) = format.declaration().objects else {
        bail!(
            BadOption,
            "objects have no format {format}: use {}",
            Format::list(Format::takes_objects)
        );
    };
    let annotations = workspace.annotations(picture)?;
    pixels.map(|pixels| annotations.selection().check_size(pixels.size())).transpose()?;
    encode(&Kept { numbering: &Numbering::new(workspace.classes()), annotations, pixels })
}

/// One picture's objects, ready to be written.
pub(crate) struct Kept<'a> {
    pub(super) numbering: &'a Numbering,
    pub(super) annotations: &'a Annotations,
    pixels: Option<&'a Picture>,
}

impl Kept<'_> {
    pub(super) fn pixels(&self) -> Result<&Picture> {
        let Some(pixels) = self.pixels else {
            bail!(BadInput, "measuring objects needs their picture");
        };
        Ok(pixels)
    }

    pub(super) fn figures(&self) -> Vec<Figure<'_>> {
        let figures = self.annotations.objects().iter().map(|object| {
            let class = self.numbering.class(object);
            Figure {
                id: object.id,
                class: class.map(|class| class.name.as_str()),
                colour: class.map_or(UNCLASSIFIED_COLOUR, |class| class.colour),
                mask: &object.mask,
            }
        });
        figures.collect()
    }

    pub(super) fn coco(&self, masks: Masks) -> Result<Vec<u8>> {
        let mut coco = Coco::of_classes(&self.numbering.classes, masks);
        coco.add_objects(self.annotations.name(), self.annotations);
        coco.encode()
    }
}

/// The classes as YOLO and class maps count them: from 0, and after them the lack of one.
pub(super) struct Numbering {
    classes: Vec<Class>,
    numbers: FxHashMap<u32, usize>,
}

impl Numbering {
    pub fn new(classes: &[Class]) -> Self {
        let numbers = classes.iter().map(|class| class.id).zip(0..).collect();
        Self { classes: classes.to_vec(), numbers }
    }

    pub fn of(&self, object: &Object) -> usize {
        object.class.and_then(|id| self.numbers.get(&id).copied()).unwrap_or(self.classes.len())
    }

    pub fn class(&self, object: &Object) -> Option<&Class> {
        self.classes.get(self.of(object))
    }

    /// Each number's name and colour.
    pub fn listed(&self, with_unclassified: bool) -> impl Iterator<Item = (&str, [u8; 3])> {
        let last = with_unclassified.then_some((UNCLASSIFIED, UNCLASSIFIED_COLOUR));
        self.classes.iter().map(|class| (&*class.name, class.colour)).chain(last)
    }
}

impl Coco {
    pub(super) fn of_classes(classes: &[Class], masks: Masks) -> Self {
        let mut coco = Self::with_masks(masks);
        classes.iter().for_each(|class| coco.add_category(class.id, &class.name));
        coco
    }

    /// Images, categories and annotations have the ids of the pictures, classes and objects.
    pub(super) fn add_objects(&mut self, file_name: &str, annotations: &Annotations) {
        self.add_image(annotations.id(), file_name, annotations.size());
        for object in annotations.objects() {
            let category = object.class.unwrap_or_else(|| self.category_named(UNCLASSIFIED));
            self.add_annotation(object.id, annotations.id(), category, &object.mask);
        }
    }
}
