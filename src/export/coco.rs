//! COCO's format for instance segmentation.

use serde::Serialize;

use super::json;
use crate::editing::{LabelRuns, Mask};
use crate::error::Result;
use crate::raster::LabelMap;

/// A COCO file of any number of pictures.
#[derive(Default, Serialize)]
pub struct Coco {
    /// This is empty, but pycocotools cannot score results against a file that lacks it.
    info: Info,
    licenses: [(); 0],
    images: Vec<Image>,
    categories: Vec<Category>,
    annotations: Vec<Annotation>,
    #[serde(skip)]
    masks: Masks,
}

/// How masks are written.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Masks {
    /// As polygons, which most tools can edit. One with a hole is in run-length code, because COCO's
    /// polygons cannot have holes.
    #[default]
    Polygons,
    RunLengths,
}

#[derive(Default, Serialize)]
struct Info {}

#[derive(Serialize)]
struct Image {
    id: u32,
    file_name: String,
    width: usize,
    height: usize,
}

#[derive(Serialize)]
struct Category {
    id: u32,
    name: String,
    supercategory: &'static str,
}

#[derive(Serialize)]
struct Annotation {
    id: u32,
    image_id: u32,
    category_id: u32,
    area: u32,
    bbox: [u32; 4],
    iscrowd: u8,
    segmentation: Segmentation,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Segmentation {
    /// The x and y of each corner of each piece.
    Polygons(Vec<Vec<f64>>),
    RunLengths {
        /// Height, then width.
        size: [usize; 2],
        counts: String,
    },
}

impl Segmentation {
    fn of(mask: &Mask, masks: Masks) -> Self {
        let pieces = (masks == Masks::Polygons).then(|| mask.simple_polygons());
        match pieces.filter(|pieces| pieces.iter().all(|rings| rings.len() == 1)) {
            Some(pieces) => Self::Polygons(pieces.iter().map(|rings| rings[0].concat()).collect()),
            None => {
                let (width, height) = mask.size();
                Self::RunLengths { size: [height, width], counts: mask.column_counts() }
            }
        }
    }
}

impl Coco {
    pub(super) fn with_masks(masks: Masks) -> Self {
        Self { masks, ..Self::default() }
    }

    /// Adds a picture, with one annotation of the category `segment` for each label in turn.
    pub fn add_segments(&mut self, file_name: &str, labels: &LabelMap) {
        let image = self.images.len() as u32 + 1;
        self.add_image(image, file_name, labels.size());
        let category = self.category_named("segment");
        for (_, mask) in LabelRuns::new(labels).masks() {
            self.add_annotation(self.annotations.len() as u32 + 1, image, category, &mask);
        }
    }

    /// The bytes of the file.
    pub fn encode(&self) -> Result<Vec<u8>> {
        json(self)
    }

    pub(super) fn add_image(&mut self, id: u32, file_name: &str, (width, height): (usize, usize)) {
        self.images.push(Image { id, file_name: file_name.to_owned(), width, height });
    }

    pub(super) fn add_category(&mut self, id: u32, name: &str) {
        self.categories.push(Category { id, name: name.to_owned(), supercategory: "" });
    }

    /// The id of a category, which is added if it is new.
    pub(super) fn category_named(&mut self, name: &str) -> u32 {
        if let Some(known) = self.categories.iter().find(|category| category.name == name) {
            return known.id;
        }
        let id = self.categories.iter().map(|category| category.id).max().unwrap_or(0) + 1;
        self.add_category(id, name);
        id
    }

    pub(super) fn add_annotation(&mut self, id: u32, image_id: u32, category_id: u32, mask: &Mask) {
        let bounds = mask.bounds();
        self.annotations.push(Annotation {
            id,
            image_id,
            category_id,
            area: mask.area(),
            bbox: [bounds.x, bounds.y, bounds.width, bounds.height],
            iscrowd: 0,
            segmentation: Segmentation::of(mask, self.masks),
        });
    }
}

/// A file with one annotation for each segment.
pub(super) fn of_segments(export: &super::Export, masks: Masks) -> Result<Vec<u8>> {
    let mut coco = Coco::with_masks(masks);
    coco.add_segments(export.name, export.labels);
    coco.encode()
}
