//! Files that name the classes of YOLO labels and of class maps.

use saphyr_parser::{Event, Parser};

use super::paths::Path;
use super::{File, within};
use crate::error::{Error, ErrorCode, Result, bail};
use crate::text::text_of;

/// A class's number is below this.
pub const MOST_CLASSES: usize = 65_536;

/// The name of each number, from 0.
pub type Names = Vec<Option<String>>;

pub struct Lists(Vec<(Path, Names)>);

impl Lists {
    pub fn read<'a>(files: impl Iterator<Item = File<'a>>) -> Result<Self> {
        let mut lists = Vec::new();
        for (name, bytes) in files {
            let (path, text) = (Path::new(name), text_of(bytes).map_err(within(name))?);
            let names = match (path.stem(), path.extension()) {
                (_, "yaml" | "yml") => of_yaml(text).map_err(within(name))?,
                // Pascal VOC's list as CVAT writes it: comments, and `name:colour:parts:actions`.
                ("labelmap", _) => of_lines(text, |line| line.split([':', '#']).next()),
                // LabelMe starts its list with a class of number −1.
                _ => of_lines(text, |line| Some(line).filter(|&line| line != "__ignore__")),
            };
            lists.extend((!names.is_empty()).then_some((path, names)));
        }
        Ok(Self(lists))
    }

    /// The list that lies nearest to a file.
    pub fn near(&self, file: &str) -> Option<&Names> {
        let file = Path::new(file);
        self.0.iter().rev().max_by_key(|(path, _)| path.likeness(&file)).map(|list| &list.1)
    }
}

fn of_lines(text: &str, name_in: fn(&str) -> Option<&str>) -> Names {
    let names = text.lines().filter_map(|line| name_in(line.trim()));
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
