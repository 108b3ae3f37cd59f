//! Which picture a label file belongs to, by their names.

use std::collections::BTreeMap;
use std::path::Path;

/// For each of the label `files`, the index of the picture that it is named after.
///
/// The labels of `STEM.jpg` are `STEM.png`, `STEM_N.png`, `STEM.labels.png` and `STEM.seg`. A name
/// that fits one picture exactly belongs to that one: `cup_2.png` to `cup_2.jpg`, not to `cup.jpg`.
pub fn pair_labels(
    pictures: &[impl AsRef<Path>],
    files: &[impl AsRef<Path>],
) -> Vec<Option<usize>> {
    let stems = by_stem(pictures);
    let mut owned = vec![Vec::new(); pictures.len()];
    for (index, file) in files.iter().map(AsRef::as_ref).enumerate() {
        if let Some(picture) = owner(file, |stem| stems.get(stem)?.first().copied()) {
            owned[picture].push((index, file));
        }
    }
    let mut owners = vec![None; files.len()];
    for (picture, found) in owned.iter_mut().enumerate() {
        drop_other_pictures_labels(&stem(pictures[picture].as_ref()), found, |(_, file)| file);
        found.iter().for_each(|&(index, _)| owners[index] = Some(picture));
    }
    owners
}

/// Drops `STEM_2.png` and the like where they follow `STEM.png` directly, as the name of a second
/// photograph does. Humans are counted from 0 or 1.
pub(super) fn drop_other_pictures_labels<T>(
    picture: &str,
    files: &mut Vec<T>,
    path: fn(&T) -> &Path,
) {
    let number =
        |file: &T| numbered(&stem(path(file))).filter(|name| name.0 == picture).map(|name| name.1);
    let numbers = || files.iter().map(number);
    if numbers().any(|number| number.is_none()) && numbers().flatten().all(|number| number > 1) {
        files.retain(|file| number(file).is_none());
    }
}

/// For each file in a mix of pictures and labels, the index of another whose labels it is named as.
/// [`LabelMap::could_label`](crate::LabelMap::could_label) tells whether it looks like them too.
pub fn pair_among(files: &[impl AsRef<Path>]) -> Vec<Option<usize>> {
    let stems = by_stem(files);
    // Of `a.jpg`, `a.png` and `a.seg`, the first is the likeliest to be the picture.
    let doubt =
        |&index: &usize| ["png", "seg"].iter().position(|e| *e == extension(files[index].as_ref()));
    let other_than = |own: usize, stem: &str| {
        stems.get(stem)?.iter().copied().filter(|&i| i != own).min_by_key(doubt)
    };
    let pair = |(own, file): (usize, &Path)| owner(file, |stem| other_than(own, stem));
    files.iter().map(AsRef::as_ref).enumerate().map(pair).collect()
}

fn by_stem(files: &[impl AsRef<Path>]) -> BTreeMap<String, Vec<usize>> {
    let mut stems = BTreeMap::<_, Vec<_>>::new();
    for (index, file) in files.iter().enumerate() {
        stems.entry(stem(file.as_ref())).or_default().push(index);
    }
    stems
}

/// The picture whose labels a file of this name holds. `find` looks a picture up by its stem.
pub(super) fn owner<T>(file: &Path, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    if !matches!(extension(file).as_str(), "png" | "seg") {
        return None;
    }
    let name = stem(file);
    [Some(name.as_str()), name.strip_suffix(".labels"), numbered(&name).map(|(stem, _)| stem)]
        .into_iter()
        .find_map(|stem| find(stem?))
}

/// The two parts of `STEM_N`.
fn numbered(name: &str) -> Option<(&str, u64)> {
    let (stem, digits) = name.rsplit_once('_')?;
    Some((stem, digits.parse().ok().filter(|_| !digits.starts_with('+'))?))
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
