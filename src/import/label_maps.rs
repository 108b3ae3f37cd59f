//! Label PNGs: maps of objects, maps of classes, or one of each for a picture.

use std::collections::BTreeMap;

use super::names::{List, Lists, is_background};
use super::palette;
use super::paths::Path;
use super::{File, Reading, within};
use crate::editing::{Arrival, LabelRuns, Mask};
use crate::error::Result;
use crate::export::Legend;
use crate::raster::LabelMap;

/// Pascal VOC's label for pixels that are left out.
const VOID: u32 = 255;

/// A label, the place of its class among the arrivals, and its pixels.
type Area = (u32, Option<usize>, Mask);

#[derive(Default)]
struct Maps {
    objects: Vec<Area>,
    classes: Vec<Area>,
}

pub fn read<'a>(
    files: impl Iterator<Item = File<'a>>,
    lists: &Lists,
    reading: &mut Reading,
) -> Result<()> {
    let mut pictures = BTreeMap::<u32, Maps>::new();
    for file in files {
        read_one(file, lists, reading, &mut pictures).map_err(within(file.0))?;
    }
    for (picture, Maps { objects, classes }) in pictures {
        if objects.is_empty() {
            // Nothing says which pixels of a class are one object, but that they touch.
            for (_, class, mask) in &classes {
                let arrival = |mask| Arrival { picture, id: None, class: *class, mask };
                mask.loose_pieces().into_iter().map(arrival).for_each(|one| reading.add(one));
            }
        }
        for (label, class, mask) in objects {
            let shared = classes.iter().map(|area| (area.2.intersection(&mask).area(), area.1));
            let commonest = shared.filter(|shared| shared.0 > 0).max().and_then(|shared| shared.1);
            reading.add(Arrival {
                picture,
                id: Some(label.into()),
                class: class.or(commonest),
                mask,
            });
        }
    }
    Ok(())
}

fn read_one(
    (name, bytes): File,
    lists: &Lists,
    reading: &mut Reading,
    pictures: &mut BTreeMap<u32, Maps>,
) -> Result<()> {
    let map = LabelMap::decode_objects(bytes)?;
    let Some((picture, _)) = reading.pictures.find(name, Some(map.size())) else { return Ok(()) };
    let runs = LabelRuns::new(&map);
    reading.budget.spend(runs.runs.len() as u64)?;
    let mut masks = runs.masks();

    let legend = Legend::read(bytes)
        .unwrap_or_else(|| foreign_legend((name, bytes), lists.near(name), &mut masks));

    let mut classes = BTreeMap::new();
    for (label, name) in &legend.names {
        classes.insert(*label, reading.arrivals.class(name, None)?);
    }
    let maps = pictures.entry(picture).or_default();
    for (label, mask) in masks {
        let class = match classes.get(&label) {
            None if legend.is_of_classes => reading.arrivals.class(&label.to_string(), None)?,
            known => known.copied().flatten(),
        };
        let areas = if legend.is_of_classes { &mut maps.classes } else { &mut maps.objects };
        areas.push((label, class, mask));
    }
    Ok(())
}

/// What the labels of another program's file mean, by its name and any list of classes. Those that
/// mean no object are taken out of `masks`.
fn foreign_legend(
    (name, bytes): File,
    list: Option<&List>,
    masks: &mut Vec<(u32, Mask)>,
) -> Legend {
    let (path, is_binary) = (Path::new(name), matches!(masks[..], [(VOID, _)]));
    let is_of_classes =
        path.is_of_classes() || list.is_some() && !path.is_of_objects() && !is_binary;
    let names: Vec<(u32, String)> = match palette::colours_of(bytes, masks) {
        // These labels only count the colours as they appear.
        Some(colours) => {
            let (mut colours, mut names) = (colours.into_iter(), Vec::new());
            masks.retain(|&(label, _)| {
                let colour = colours.next().filter(|&colour| colour != palette::voc(VOID as u8));
                let class = colour.map(|colour| palette::class_of(colour, list));
                let class = class.filter(|class| !is_of_classes || !is_background(class));
                class.map(|class| names.push((label, class))).is_some()
            });
            names
        }
        None => {
            // In a map of two values, 255 is the object.
            let has_void = masks.len() > 1 && masks[masks.len() - 2].0 < VOID - 1;
            masks.pop_if(|last| last.0 == VOID && has_void);
            let numbered = (1..).zip(list.map_or(&[][..], List::of_labels));
            numbered.filter_map(|(label, name)| Some((label, name.clone()?))).collect()
        }
    };
    Legend { is_of_classes, names: names.into_iter().filter(|_| is_of_classes).collect() }
}
