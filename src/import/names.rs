//! Files that name the classes of YOLO labels and of class maps.

use saphyr_parser::{Event, Parser};

use super::palette::Colour;
use super::paths::Path;
use super::{File, within};
use crate::error::{Error, ErrorCode, Result, bail};
use crate::text::{lines_of, text_of};

/// A class's number is below this.
pub const MOST_CLASSES: usize = 65_536;

/// The name of each number, from 0.
pub type Names = Vec<Option<String>>;

/// A list that starts with one of these counts the background as class 0.
const BACKGROUNDS: [&str; 4] = ["background", "_background_", "__background__", "unlabeled"];

pub struct List {
    pub names: Names,
    /// The colour of each, where the list gives one.
    pub colours: Vec<Option<Colour>>,
}

impl List {
    /// The names of a class map's labels, from 1.
    pub fn of_labels(&self) -> &[Option<String>] {
        let first = self.names.first().and_then(Option::as_deref);
        &self.names[usize::from(first.is_some_and(is_background))..]
    }
}

pub fn is_background(name: &str) -> bool {
    BACKGROUNDS.contains(&name.to_lowercase().as_str())
}

pub struct Lists(Vec<(Path, List)>);

impl Lists {
    pub fn read<'a>(files: impl Iterator<Item = File<'a>>) -> Result<Self> {
        let mut lists = Vec::new();
        for (name, bytes) in files {
            let (path, text) = (Path::new(name), text_of(bytes).map_err(within(name))?);
            let names = match (path.stem(), path.extension()) {
                (_, "yaml" | "yml") => of_yaml(text).map_err(within(name))?,
                ("labelmap", _) => of_lines(text, labelmap_name),
                // LabelMe starts its list with a class of number −1.
                _ => of_lines(text, |line| Some(line).filter(|&line| line != "__ignore__")),
            };
            let lines = lines_of(text).filter(|line| labelmap_name(line.trim()).is_some());
            let colours =
                lines.filter(|_| path.stem() == "labelmap").map(labelmap_colour).collect();
            lists.extend((!names.is_empty()).then_some((path, List { names, colours })));
        }
        Ok(Self(lists))
    }

    /// The list that lies nearest to a file.
    pub fn near(&self, file: &str) -> Option<&List> {
        let file = Path::new(file);
        self.0.iter().rev().max_by_key(|(path, _)| path.likeness(&file)).map(|list| &list.1)
    }
}

/// Pascal VOC's list as CVAT writes it has comments, and lines of `name:red,green,blue:parts:actions`.
fn labelmap_name(line: &str) -> Option<&str> {
    line.split([':', '#']).next().filter(|name| !name.is_empty())
}

fn labelmap_colour(line: &str) -> Option<Colour> {
    let levels = line.split(':').nth(1)?.split(',').map(|level| level.trim().parse().ok());
    levels.collect::<Option<Vec<u8>>>()?.try_into().ok()
}

fn of_lines(text: &str, name_in: fn(&str) -> Option<&str>) -> Names {
    let names = lines_of(text).filter_map(|line| name_in(line.trim()));
    names.filter(|name| !name.is_empty()).map(|name| Some(name.to_owned())).collect()
}

/// The key `names`, which holds a list or a map from numbers. Aliases are never expanded.
fn of_yaml(text: &str) -> Result<Names> {
    let (mut depth, mut nodes, mut is_wanted) = (0, 0, false);
    let (mut is_map, mut scalars) = (false, Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, _) = event
            .map_err(|cause| Error::new(ErrorCode::BadFile, format!("it is not YAML: {cause}")))?;
        let starts = matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        if depth == 1 && (starts || matches!(event, Event::Scalar(..) | Event::Alias(_))) {
            // Keys and values take turns.
            if nodes % 2 == 0 {
                is_wanted = matches!(&event, Event::Scalar(key, ..) if key == "names");
            } else if is_wanted {
                is_map = matches!(event, Event::MappingStart(..));
            }
            nodes += 1;
        }
        match event {
            Event::Scalar(value, ..) if is_wanted && depth == 2 => scalars.push(value.into_owned()),
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => depth += i32::from(starts),
        }
    }
    if !is_map {
        return Ok(scalars.into_iter().map(Some).collect());
    }
    let mut names = Names::new();
    for [number, name] in scalars.as_chunks().0 {
        let Ok(number @ ..MOST_CLASSES) = number.parse() else {
            bail!(BadFile, "`{number}` is not the number of a class");
        };
        names.resize(names.len().max(number + 1), None);
        names[number] = Some(name.clone());
    }
    Ok(names)
}
