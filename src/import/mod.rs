//! Annotations that other tools wrote, as objects that can be edited.
//!
//! ```
//! use cmmh::editing::Workspace;
//!
//! let mut work = Workspace::default();
//! let picture = work.add_picture("cat.jpg", (100, 100))?;
//! let files = [("cat.txt", &b"0 0.1 0.1 0.5 0.1 0.5 0.5 0.1 0.5"[..]), ("classes.txt", b"cat")];
//! let report = work.import(&files, &[])?;
//! assert_eq!((report.objects, report.unmatched.len()), (1, 0));
//! assert_eq!(work.annotations(picture)?.objects()[0].mask.area(), 1600);
//! # Ok::<(), cmmh::Error>(())
//! ```

mod archive;
mod budget;
mod coco;
mod label_maps;
mod names;
mod palette;
mod paths;
mod pictures;
#[cfg(test)]
mod tests;
mod yolo;

use std::borrow::Cow;

use serde::Serialize;

use crate::editing::{Arrival, Arrivals, Workspace};
use crate::error::{Error, Result};
pub use archive::Unpacker;
use budget::Budget;
pub use paths::Role;
use pictures::Pictures;

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ImportReport {
    /// The ids of the pictures that the files are about.
    pub pictures: Vec<u32>,
    /// How many objects were added. One that is there already is not added again.
    pub objects: usize,
    /// A sentence on each file, or each picture in a COCO file, that fits no picture here.
    pub unmatched: Vec<String>,
}

/// A file's path and content.
type File<'a> = (&'a str, &'a [u8]);

/// What has been read so far.
struct Reading<'a> {
    pictures: Pictures<'a>,
    arrivals: Arrivals,
    budget: Budget,
}

impl Reading<'_> {
    fn add(&mut self, arrival: Arrival) {
        self.arrivals.objects.extend(Some(arrival).filter(|arrival| !arrival.mask.is_empty()));
    }
}

impl Workspace {
    /// Adds the objects and classes in COCO files, label PNGs and YOLO labels, as one step of undo.
    ///
    /// Each file has its name or path. It goes to the picture that it is named after, and `paths`
    /// may say where pictures lay beside the files, which tells two of one name apart. Where several
    /// formats describe a picture, COCO counts before PNG, and that before YOLO.
    pub fn import(
        &mut self,
        files: &[(&str, &[u8])],
        paths: &[(u32, &str)],
    ) -> Result<ImportReport> {
        let those = |role| files.iter().copied().filter(move |file| Role::of(file.0) == role);
        let names = names::Lists::read(those(Role::ClassNames))?;
        let pictures = Pictures::of(self, paths);
        let mut reading =
            Reading { pictures, arrivals: Arrivals::default(), budget: Budget::new() };
        for (path, _) in those(Role::Other).chain(those(Role::Picture)) {
            reading.pictures.refuse(path, "it is not a COCO file, a YOLO file or a label PNG");
        }
        for file in those(Role::Coco) {
            coco::read(file, &mut reading).map_err(within(file.0))?;
        }
        reading.pictures.settle();
        label_maps::read(those(Role::LabelMap), &names, &mut reading)?;
        reading.pictures.settle();
        for file in those(Role::Yolo) {
            let known = || self.classes().iter().map(|class| Some(class.name.clone())).collect();
            let names = names
                .near(file.0)
                .map_or_else(|| Cow::Owned(known()), |list| Cow::Borrowed(&list.names));
            yolo::read(file, &names, &mut reading).map_err(within(file.0))?;
        }
        let Reading { pictures, arrivals, .. } = reading;
        let (pictures, unmatched) = pictures.finish();
        Ok(ImportReport { pictures, objects: self.receive(arrivals)?, unmatched })
    }
}

/// Puts a file's name before an error.
fn within(path: &str) -> impl Fn(Error) -> Error {
    move |error| Error::new(error.code(), format!("{path}: {error}"))
}
