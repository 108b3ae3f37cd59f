//! Many pictures and their objects as one ZIP.

use std::io::Write;

use rustc_hash::FxHashSet;
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::labels::object_png;
use super::{Coco, unwritable};
use crate::editing::{Annotations, Class};
use crate::error::Result;

/// Leaves room for a number and an extension within the 255 bytes of a file's name.
const LONGEST_STEM: usize = 200;
const LONGEST_EXTENSION: usize = 8;

/// A ZIP of `coco.json`, each picture's file in `images/`, and a 16-bit PNG of its object ids in
/// `masks/`. It is written as it goes, so only one picture need be in memory.
pub struct Archive<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    coco: Coco,
    /// In lower case, since many file systems ignore case.
    stems: FxHashSet<String>,
}

impl<W: Write> Archive<W> {
    /// An archive of objects of the given classes.
    pub fn new(writer: W, classes: &[Class]) -> Self {
        let zip = ZipWriter::new_stream(writer);
        Self { zip, coco: Coco::of_classes(classes), stems: FxHashSet::default() }
    }

    /// Adds a picture. Its name is made safe, and given a number if another has the same stem.
    pub fn add(&mut self, annotations: &Annotations, file: &[u8]) -> Result<()> {
        let (wanted, extension) = safe_name(annotations.name());
        let mut stem = wanted.clone();
        for number in 2.. {
            if self.stems.insert(stem.to_lowercase()) {
                break;
            }
            stem = format!("{wanted}-{number}");
        }
        let name = format!("{stem}{extension}");
        self.coco.add_objects(&name, annotations);
        self.write(&format!("images/{name}"), file, Stored)?;
        self.write(&format!("masks/{stem}.png"), &object_png(annotations)?, Deflated)
    }

    /// Writes the COCO file and the directory.
    pub fn finish(mut self) -> Result<W> {
        self.write("coco.json", &self.coco.encode()?, Deflated)?;
        Ok(self.zip.finish().map_err(unwritable)?.into_inner())
    }

    fn write(&mut self, name: &str, bytes: &[u8], method: CompressionMethod) -> Result<()> {
        let options = SimpleFileOptions::default().compression_method(method);
        self.zip.start_file(name, options).map_err(unwritable)?;
        self.zip.write_all(bytes).map_err(unwritable)
    }
}

/// A stem and an extension, with its dot, that name a plain file on any system.
fn safe_name(name: &str) -> (String, String) {
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let safe = last.replace(|c: char| c.is_control() || "<>:\"|?*".contains(c), "_");
    let safe = safe.trim_matches(['.', ' ']);
    let dot = safe.rfind('.').filter(|dot| safe.len() - dot <= LONGEST_EXTENSION);
    let (stem, extension) = safe.split_at(dot.unwrap_or(safe.len()));
    let stem = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
    (if stem.is_empty() { "picture" } else { stem }.to_owned(), extension.to_owned())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use super::*;
    use crate::editing::Workspace;

    #[test]
    fn every_picture_gets_a_file_of_its_own_inside_the_folder() {
        let names =
            ["cat.jpg", "Cat.png", "cat.jpg", "../../up.png", "C:\\a\\b?.png", "..", "猫.jpg"];
        let mut workspace = Workspace::default();
        let mut archive = Archive::new(Vec::new(), &[]);
        for name in names {
            let id = workspace.add_picture(name, (2, 2)).unwrap();
            archive.add(workspace.annotations(id).unwrap(), name.as_bytes()).unwrap();
        }
        let mut zip = zip::ZipArchive::new(Cursor::new(archive.finish().unwrap())).unwrap();

        let safe = ["cat.jpg", "Cat-2.png", "cat-3.jpg", "up.png", "b_.png", "picture", "猫.jpg"];
        for (name, safe) in names.into_iter().zip(safe) {
            let mut content = String::new();
            zip.by_name(&format!("images/{safe}")).unwrap().read_to_string(&mut content).unwrap();
            assert_eq!(content, name);
        }
        assert_eq!(zip.len(), 2 * names.len() + 1);
    }
}
