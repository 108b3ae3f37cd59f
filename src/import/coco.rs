//! COCO's instances: polygons, both forms of its run-length code, and boxes that have no mask.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::Value;

use super::budget::Budget;
use super::{File, Reading};
use crate::editing::{Arrival, Mask, counts};
use crate::error::{Error, ErrorCode, Result, bail};
use crate::text::text_of;

/// Ids are mostly numbers, and some tools write strings.
type Id = Value;

#[derive(Deserialize)]
struct Coco {
    images: Option<Vec<Image>>,
    #[serde(default)]
    categories: Vec<Category>,
    #[serde(default)]
    annotations: Vec<Annotation>,
}

#[derive(Deserialize)]
struct Image {
    id: Id,
    file_name: String,
    width: Option<f64>,
    height: Option<f64>,
}

#[derive(Deserialize)]
struct Category {
    id: Id,
    name: String,
}

#[derive(Deserialize)]
struct Annotation {
    #[serde(default)]
    id: Id,
    image_id: Id,
    #[serde(default)]
    category_id: Id,
    segmentation: Option<Segmentation>,
    bbox: Option<Vec<f64>>,
}

enum Segmentation {
    Polygons(Vec<Vec<f64>>),
    Runs(Runs),
}

#[derive(Deserialize)]
struct Runs {
    /// Height, then width.
    size: [usize; 2],
    /// Text, or a list of numbers.
    counts: Value,
}

/// By hand, because serde's untagged enums first copy all the numbers, and hide the cause of an error.
impl<'de> Deserialize<'de> for Segmentation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Segmentation;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of polygons or a run-length code")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Segmentation, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
                    .map(Segmentation::Polygons)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Segmentation, A::Error> {
                Runs::deserialize(de::value::MapAccessDeserializer::new(map))
                    .map(Segmentation::Runs)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

pub fn read((path, bytes): File, reading: &mut Reading) -> Result<()> {
    let text = text_of(bytes)?;
    let parse = || match text.trim_start().starts_with('{') {
        true => serde_json::from_slice(text.as_bytes()).map(Some),
        false => serde_json::from_slice(text.as_bytes()).map(|IgnoredAny| None),
    };
    let coco = parse()
        .map_err(|cause| Error::new(ErrorCode::BadFile, format!("it is not COCO JSON: {cause}")))?;
    let Some(Coco { images: Some(images), categories, annotations }) = coco else {
        reading.pictures.refuse(path, "it has no `images`, as a COCO file would");
        return Ok(());
    };

    let mut pictures = FxHashMap::default();
    for Image { id, file_name, width, height } in &images {
        let size = width.zip(*height).map(|(width, height)| (width as usize, height as usize));
        pictures.insert(key(id), reading.pictures.find(file_name, size.filter(|size| size.0 > 0)));
    }
    let mut classes = FxHashMap::default();
    for Category { id, name } in
        categories.iter().filter(|_| pictures.values().any(Option::is_some))
    {
        classes.insert(key(id), reading.arrivals.class(name, id.as_u64())?);
    }
    for annotation in &annotations {
        let (id, image) = (&annotation.id, key(&annotation.image_id));
        let Some(&found) = pictures.get(&image) else {
            reading
                .pictures
                .refuse(&format!("Annotation {id}"), &format!("{path} has no image {image}"));
            continue;
        };
        let Some((picture, size)) = found else { continue };
        let mask = mask_of(annotation, size, &mut reading.budget)
            .map_err(|error| Error::new(error.code(), format!("in annotation {id}, {error}")))?;
        let class = classes.get(&key(&annotation.category_id)).copied().flatten();
        reading.add(Arrival { picture, id: id.as_u64(), class, mask });
    }
    Ok(())
}

fn key(id: &Id) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

fn mask_of(annotation: &Annotation, size: (usize, usize), budget: &mut Budget) -> Result<Mask> {
    match (&annotation.segmentation, annotation.bbox.as_deref()) {
        (Some(Segmentation::Runs(Runs { size: [height, width], counts })), _) => {
            Mask::empty((*width, *height)).check_size(size)?;
            let number = |count: &Value| u32::try_from(count.as_u64()?).ok();
            let counts = match counts {
                Value::String(text) => Some(counts::decode(text)?),
                listed => listed.as_array().and_then(|list| list.iter().map(number).collect()),
            };
            let Some(counts) = counts else { bail!(BadFile, "`counts` is not a run-length code") };
            Mask::from_column_counts(size, &counts, &mut |runs| budget.spend(runs))
        }
        (Some(Segmentation::Polygons(polygons)), _) if polygons.iter().any(|p| !p.is_empty()) => {
            let pieces = polygons.iter().map(|polygon| budget.polygon(size, polygon.as_chunks().0));
            Ok(Mask::of_masks(size, pieces.collect::<Result<Vec<_>>>()?.iter()))
        }
        (_, Some(&[x, y, width, height])) => budget.rectangle(size, [x, y, width, height]),
        _ => Ok(Mask::empty(size)),
    }
}
