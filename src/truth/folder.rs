//! Which files in a folder are a picture's labels.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use super::names::{drop_other_pictures_labels, extension, owner, stem};
use crate::error::{Error, ErrorCode, Result, bail};
use crate::metrics::{Truth, check_same_size};
use crate::raster::LabelMap;

/// Berkeley's files lie four deep (`human/color/USER/ID.seg`); one more allows for a parent.
const DEPTH: usize = 5;

/// The label files in a folder and its subfolders, by picture.
///
/// The labels of `STEM.jpg` are `STEM.png`, `STEM_N.png`, `STEM.labels.png` and `STEM.seg`. If
/// there are some at several depths, only the shallowest count.
#[derive(Debug)]
pub struct LabelFolder {
    root: PathBuf,
    /// Each stem's files, with their depths, shallowest first.
    files: BTreeMap<String, Vec<(usize, PathBuf)>>,
}

impl LabelFolder {
    /// Lists `folder`. Knowing the `pictures`, it never takes one of them for a label file, nor
    /// the labels of a `tile_1.jpg` that lies beside them for a second set of labels of `tile.jpg`.
    pub fn open(folder: impl AsRef<Path>, pictures: &[PathBuf]) -> Result<Self> {
        let root = folder.as_ref().to_owned();
        let stems: BTreeSet<_> = pictures.iter().map(|picture| stem(picture)).collect();
        let real_paths: BTreeSet<_> = pictures.iter().flat_map(fs::canonicalize).collect();
        let is_picture = |path: &Path| path.canonicalize().is_ok_and(|p| real_paths.contains(&p));
        let neighbours = neighbours(pictures);
        let labels_a_neighbour = |file: &Path| {
            let is_other = |found: &PathBuf| file.canonicalize().is_ok_and(|real| real != *found);
            let name = stem(file);
            !stems.contains(&name)
                && neighbours.get(&name).is_some_and(|all| all.iter().any(is_other))
                && !name.ends_with(".labels")
        };

        let mut files = BTreeMap::<String, Vec<_>>::new();
        let mut paths = list(&root).map_err(|cause| file_error(&root, cause))?;
        for depth in 0..DEPTH {
            let mut deeper = Vec::new();
            for path in paths {
                if let Some(owner) = owner(&path, |stem| stems.get(stem).cloned()) {
                    if !is_picture(&path) && !labels_a_neighbour(&path) {
                        files.entry(owner).or_default().push((depth, path));
                    }
                } else if !is_berkeley_grey(&path) {
                    // Plain files and folders that may not be read have nothing to list.
                    deeper.extend(list(&path).unwrap_or_default());
                }
            }
            paths = deeper;
        }
        for (stem, found) in &mut files {
            drop_other_pictures_labels(stem, found, |(_, file)| file);
        }
        Ok(Self { root, files })
    }

    /// Every label file that was found, of any picture.
    pub fn all_files(&self) -> impl Iterator<Item = &Path> {
        self.files.values().flatten().map(|(_, path)| path.as_path())
    }

    /// The label files of `picture`, in order of their paths. Having none is an error.
    pub fn files(&self, picture: &Path) -> Result<Vec<&Path>> {
        let stem = stem(picture);
        let Some(all @ [(least_depth, first), ..]) = self.files.get(&stem).map(Vec::as_slice)
        else {
            let root = self.root.display();
            bail!(
                BadInput,
                "{root} has no {stem}.png, {stem}_N.png, {stem}.labels.png or {stem}.seg"
            );
        };
        let shallowest = all.iter().take_while(|(depth, _)| depth == least_depth);
        let files: Vec<_> = shallowest.map(|(_, path)| path.as_path()).collect();
        // Berkeley keeps a folder for each human, but PNGs in two folders may be truth and results.
        if !files.iter().all(|file| extension(file) == "seg")
            && let Some(other) = files.iter().find(|file| file.parent() != first.parent())
        {
            let (first, other) = (first.display(), other.display());
            bail!(BadInput, "both {first} and {other} could be the labels: name one's folder");
        }
        Ok(files)
    }

    /// Reads the label files of `picture`, which must be of the given `size`.
    pub fn read(&self, picture: &Path, size: (usize, usize)) -> Result<Vec<LabelMap>> {
        let read = |file: &Path| {
            let bytes = fs::read(file).map_err(|cause| file_error(file, cause))?;
            LabelMap::decode(&bytes)
                .and_then(|labels| check_same_size(labels.size(), size).map(|()| labels))
                .map_err(|error| Error::new(error.code(), format!("{}: {error}", file.display())))
        };
        self.files(picture)?.into_iter().map(read).collect()
    }

    /// Reads the label files of `picture` and prepares them for scoring.
    pub fn truth(&self, picture: &Path, size: (usize, usize)) -> Result<Truth> {
        Truth::new(&self.read(picture, size)?)
    }
}

/// The files in the pictures' own folders that have a picture's extension, by their stems.
fn neighbours(pictures: &[PathBuf]) -> BTreeMap<String, Vec<PathBuf>> {
    let real_paths = pictures.iter().flat_map(fs::canonicalize);
    let folders: BTreeSet<_> =
        real_paths.filter_map(|path| Some(path.parent()?.to_owned())).collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for path in folders.iter().flat_map(|folder| list(folder).unwrap_or_default()) {
        if ImageFormat::from_path(&path).is_ok() {
            found.entry(stem(&path)).or_default().push(path);
        }
    }
    found
}

/// Berkeley's `human/gray` holds segmentations of the pictures without their colours.
fn is_berkeley_grey(folder: &Path) -> bool {
    folder.ends_with("gray") && folder.with_file_name("color").is_dir()
}

fn list(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn file_error(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorCode::BadFile, format!("{}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The label files of the first of `pictures`, in a folder that holds `files`.
    fn found(files: &[&str], pictures: &[&str]) -> Result<Vec<String>> {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().chain(pictures).map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let pictures: Vec<_> = pictures.iter().map(|picture| root.path().join(picture)).collect();
        let folder = LabelFolder::open(root.path(), &pictures)?;
        let relative = |file: &Path| file.strip_prefix(root.path()).unwrap().display().to_string();
        Ok(folder.files(&pictures[0])?.into_iter().map(relative).collect())
    }

    #[test]
    fn every_form_of_name_is_found_and_no_other() {
        let right = ["a.PNG", "a.labels.png", "a.seg", "a_0.png", "a_12.png"];
        let wrong = ["a_b.png", "ab.png", "a_.png", "a.txt", "a.outlines.png"];
        assert_eq!(found(&[right, wrong].concat(), &["a.jpg"]).unwrap(), right);
    }

    #[test]
    fn a_picture_is_not_its_own_labels_and_does_not_take_anothers() {
        let files = ["truth/tile.png", "truth/tile_1.png"];
        assert_eq!(found(&files, &["tile.png", "tile_1.png"]).unwrap(), ["truth/tile.png"]);
    }

    #[test]
    fn the_labels_of_a_picture_that_is_not_being_scored_are_not_a_second_human() {
        let beside = ["truth/cup.png", "truth/cup_1.png", "img/cup_1.jpg"];
        assert_eq!(found(&beside, &["img/cup.png"]).unwrap(), ["truth/cup.png"]);
        let elsewhere = ["truth/cup.png", "truth/cup_2.png"];
        assert_eq!(found(&elsewhere, &["img/cup.png"]).unwrap(), ["truth/cup.png"]);
        let humans = ["truth/cup_2.png", "truth/cup_3.png"];
        assert_eq!(found(&humans, &["img/cup.png"]).unwrap(), humans);
    }

    #[test]
    fn berkeleys_download_gives_the_colour_segmentations() {
        let files = ["human/color/1/7.seg", "human/color/2/7.seg", "human/gray/3/7.seg"];
        assert_eq!(found(&files, &["images/test/7.jpg"]).unwrap(), files[..2]);
    }

    #[test]
    fn results_in_another_folder_are_never_mixed_into_the_truth() {
        assert_eq!(found(&["a.png", "out/a.labels.png"], &["a.jpg"]).unwrap(), ["a.png"]);
        let error = found(&["truth/a.png", "out/a.labels.png"], &["a.jpg"]).unwrap_err();
        assert!(error.to_string().contains("could be the labels"), "{error}");
    }

    #[test]
    fn missing_labels_are_named() {
        let error = found(&["b.png"], &["a.jpg"]).unwrap_err();
        assert!(error.to_string().contains("has no a.png"), "{error}");
    }
}
