//! Finding the picture that some annotations are of.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::paths::Path;
use crate::editing::Workspace;

type Size = (usize, usize);

struct Candidate<'a> {
    id: u32,
    name: &'a str,
    size: Size,
    path: Path,
    /// Whether it came with the annotations.
    is_companion: bool,
    /// The round in which it was first given annotations. Each format has a round.
    taken_in: Option<u32>,
}

pub struct Pictures<'a> {
    by_stem: FxHashMap<String, Vec<Candidate<'a>>>,
    round: u32,
    found: Vec<u32>,
    unmatched: Vec<String>,
}

impl<'a> Pictures<'a> {
    pub fn of(workspace: &'a Workspace, paths: &[(u32, &str)]) -> Self {
        let paths: FxHashMap<_, _> = paths.iter().copied().collect();
        let mut by_stem = FxHashMap::<_, Vec<_>>::default();
        for annotations in workspace.all_annotations() {
            let (id, name, size) = (annotations.id(), annotations.name(), annotations.size());
            let (path, is_companion) =
                (Path::new(paths.get(&id).unwrap_or(&name)), paths.contains_key(&id));
            let stem = path.stem().to_owned();
            let candidate = Candidate { id, name, size, path, is_companion, taken_in: None };
            by_stem.entry(stem).or_default().push(candidate);
        }
        Self { by_stem, round: 0, found: Vec::new(), unmatched: Vec::new() }
    }

    /// The id and size of the picture that `name` means, or of which it is the label file. There is
    /// none if no picture fits, which is reported, or if an earlier format has described it.
    pub fn find(&mut self, name: &str, size: Option<Size>) -> Option<(u32, Size)> {
        let path = Path::new(name);
        let stem = path.picture_stems().find(|&stem| self.by_stem.contains_key(stem));
        let merit = |candidate: &&mut Candidate| {
            let (own, fits) = (&candidate.path, Some(candidate.size) == size);
            let is_free = candidate.taken_in.is_none();
            let nearness = (candidate.is_companion, own.name() == path.name(), own.likeness(&path));
            (fits, nearness, is_free, Reverse(candidate.id))
        };
        let candidates = stem.and_then(|stem| self.by_stem.get_mut(stem));
        let Some(picture) = candidates.into_iter().flatten().max_by_key(merit) else {
            self.refuse(name, "no picture has its name");
            return None;
        };
        if let Some((width, height)) = size.filter(|&size| size != picture.size) {
            let (own, (columns, rows)) = (picture.name, picture.size);
            self.refuse(
                name,
                &format!("it is of {width}×{height} pixels, and {own} of {columns}×{rows}"),
            );
            return None;
        }
        if picture.taken_in.is_none() {
            self.found.push(picture.id);
        }
        (*picture.taken_in.get_or_insert(self.round) == self.round)
            .then_some((picture.id, picture.size))
    }

    pub fn refuse(&mut self, name: &str, cause: &str) {
        self.unmatched.push(format!("{name} was not used: {cause}."));
    }

    /// The pictures that have been found so far take no more annotations.
    pub fn settle(&mut self) {
        self.round += 1;
    }

    /// The pictures that were found, and a sentence on all that was not used.
    pub fn finish(self) -> (Vec<u32>, Vec<String>) {
        (self.found, self.unmatched)
    }
}
