//! The pictures that the arguments name: as files, as folders, or as patterns.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use cmmh::LabelMap;
use cmmh::export::Format;
use cmmh::truth::pair_among;
use glob::MatchOptions;
use image::ImageFormat;

use crate::Result;
use crate::console::say;
use crate::files::{at, folder_of, named_after};

pub struct Inputs {
    pub pictures: Vec<PathBuf>,
    /// The results and label files of those pictures that were among the files.
    pub companions: Vec<PathBuf>,
}

impl Inputs {
    pub fn of(arguments: &[PathBuf]) -> Result<Self> {
        let (mut files, mut named) = (Vec::new(), HashSet::new());
        for argument in arguments {
            match expanded(argument)? {
                Some(found) => files.extend(found),
                None => _ = named.insert(files.push_mut(argument.clone()).clone()),
            }
        }

        let results: HashSet<_> = files.iter().flat_map(|file| result_names(file)).collect();
        let is_result =
            |file: &PathBuf| file.file_name().is_some_and(|n| results.contains(Path::new(n)));
        let labels: HashSet<_> =
            label_files(&files).filter(|file| !named.contains(*file)).cloned().collect();
        let (companions, pictures): (Vec<_>, _) =
            files.into_iter().partition(|file| is_result(file) || labels.contains(file));
        if let [first, others @ ..] = &companions[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            say!(
                "note: passing over {}{more}, as another picture's result or labels",
                first.display()
            );
        }
        Ok(Self { pictures, companions })
    }
}

/// The pictures in a folder, or those that fit a pattern, which Windows's shells leave to us.
/// `None` if the argument is neither.
fn expanded(argument: &Path) -> Result<Option<Vec<PathBuf>>> {
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?', '[']));
    let mut found: Vec<PathBuf> = match pattern {
        _ if argument.is_dir() => {
            let entries = fs::read_dir(argument).map_err(at(argument))?;
            let paths = entries.flatten().map(|entry| entry.path());
            paths.filter(|path| ImageFormat::from_path(path).is_ok() && !is_hidden(path)).collect()
        }
        Some(pattern) if !argument.exists() => {
            let rules = MatchOptions {
                case_sensitive: false,
                require_literal_separator: true,
                require_literal_leading_dot: true,
            };
            glob::glob_with(pattern, rules).map_err(at(argument))?.flatten().collect()
        }
        _ => return Ok(None),
    };
    found.retain(|path| path.is_file());
    found.sort();
    if found.is_empty() {
        return Err(at(argument)("no pictures were found there"));
    }
    Ok(Some(found))
}

/// Such as the `._NAME.jpg` that macOS leaves beside each picture on a memory card.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The names of the files that `cmmh segment` can write for a picture.
fn result_names(picture: &Path) -> impl Iterator<Item = PathBuf> {
    Format::ALL.iter().map(|format| named_after(picture, Path::new(""), format.suffix()))
}

/// The files that are named after a picture beside them, and look like its labels.
fn label_files(files: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    let pairs = files.iter().zip(pair_among(files));
    pairs.filter_map(|(file, owner)| {
        let picture = &files[owner.filter(|&owner| folder_of(&files[owner]) == folder_of(file))?];
        LabelMap::could_label(&fs::read(file).ok()?, &fs::read(picture).ok()?).then_some(file)
    })
}
