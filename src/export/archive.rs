//! Many pictures and their objects as one ZIP.

use std::io::{Cursor, Write};

use rustc_hash::FxHashSet;
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::coco::Masks;
use super::labels::{class_png, object_png};
use super::objects::Numbering;
use super::upright::upright;
use super::{Coco, unwritable, yolo};
use crate::declare::choices;
use crate::editing::{Annotations, Class};
use crate::error::Result;

/// Leaves room for a number and an extension within the 255 bytes of a file's name.
const LONGEST_STEM: usize = 200;
const LONGEST_EXTENSION: usize = 8;

choices! {
    /// What a ZIP holds beside the pictures, and where.
    Layout {
        /// A COCO file of polygons, and a map of each picture's objects.
        Coco = "coco",
        /// The same, with every mask in run-length code.
        CocoRle = "coco-rle",
        /// YOLO labels, and the names of their classes.
        Yolo = "yolo",
        /// A map of each picture's classes, and their names.
        Classes = "classes",
    }
}

/// A ZIP of pictures and their objects. It is written as it goes, so only one picture need be in
/// memory.
pub struct Archive<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    layout: Layout,
    numbering: Numbering,
    has_unclassified: bool,
    coco: Coco,
    /// In lower case, since many file systems ignore case.
    stems: FxHashSet<String>,
}

impl<W: Write> Archive<W> {
    /// An archive of objects of the given classes, in the layout [`Layout::Coco`].
    pub fn new(writer: W, classes: &[Class]) -> Self {
        Self::with_layout(writer, classes, Layout::Coco)
    }

    /// The same, in any layout.
    pub fn with_layout(writer: W, classes: &[Class], layout: Layout) -> Self {
        let masks = if layout == Layout::CocoRle { Masks::RunLengths } else { Masks::Polygons };
        Self {
            zip: ZipWriter::new_stream(writer),
            layout,
            numbering: Numbering::new(classes),
            has_unclassified: false,
            coco: Coco::of_classes(classes, masks),
            stems: FxHashSet::default(),
        }
    }

    /// Adds a picture, upright. Its name is made safe, and given a number if another has the same
    /// stem.
    pub fn add(&mut self, annotations: &Annotations, file: &[u8]) -> Result<()> {
        let (wanted, extension) = safe_name(annotations.name());
        let mut stem = wanted.clone();
        for number in 2.. {
            if self.stems.insert(stem.to_lowercase()) {
                break;
            }
            stem = format!("{wanted}-{number}");
        }
        let (file, new_extension) = upright(file)?;
        let name = format!("{stem}{}", new_extension.unwrap_or(&extension));
        self.has_unclassified |= annotations.objects().iter().any(|object| object.class.is_none());
        let (folder, path, labels) = match self.layout {
            Layout::Coco | Layout::CocoRle => {
                self.coco.add_objects(&name, annotations);
                ("images", format!("masks/{stem}.png"), object_png(&self.numbering, annotations)?)
            }
            Layout::Yolo => {
                let labels = yolo::labels(&self.numbering, annotations);
                ("images/train", format!("labels/train/{stem}.txt"), labels)
            }
            Layout::Classes => {
                ("images", format!("classes/{stem}.png"), class_png(&self.numbering, annotations)?)
            }
        };
        self.write(&format!("{folder}/{name}"), &file, Stored)?;
        self.write(&path, &labels, Deflated)
    }

    /// Writes the file that concerns all pictures, and the directory.
    pub fn finish(mut self) -> Result<W> {
        let names = || self.numbering.listed(self.has_unclassified).map(|class| class.0);
        let (path, file) = match self.layout {
            Layout::Coco | Layout::CocoRle => {
                ("annotations/instances_default.json", self.coco.encode()?)
            }
            Layout::Yolo => ("data.yaml", yolo::data_file(names())),
            Layout::Classes => {
                let lines = ["background"].into_iter().chain(names()).flat_map(|name| [name, "\n"]);
                ("classes.txt", String::from_iter(lines).into_bytes())
            }
        };
        self.write(path, &file, Deflated)?;
        Ok(self.zip.finish().map_err(unwritable)?.into_inner())
    }

    /// Each file is packed alone first, so that its size stands before it. Readers that stream, as
    /// Java's does, need that of a file that is not compressed.
    fn write(&mut self, name: &str, bytes: &[u8], method: CompressionMethod) -> Result<()> {
        let mut alone = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(method);
        alone.start_file(name, options).map_err(unwritable)?;
        alone.write_all(bytes).map_err(unwritable)?;
        self.zip
            .merge_archive(alone.finish_into_readable().map_err(unwritable)?)
            .map_err(unwritable)
    }
}

/// Whether Windows takes a file's name for a device's, which it does whatever follows a dot.
fn is_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = first.strip_prefix("com").or(first.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*first)
        || port.is_some_and(|port| port.parse().is_ok_and(|digit: char| digit.is_numeric()))
}

/// A stem and an extension, with its dot, that name a plain file on any system.
fn safe_name(name: &str) -> (String, String) {
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let safe = last.replace(|c: char| c.is_control() || "<>:\"|?*".contains(c), "_");
    let safe = safe.trim_matches(['.', ' ']);
    let dot = safe.rfind('.').filter(|dot| safe.len() - dot <= LONGEST_EXTENSION);
    let (stem, extension) = safe.split_at(dot.unwrap_or(safe.len()));
    let stem = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
    let stem = match stem {
        "" => "picture".to_owned(),
        stem if is_device(stem) => format!("_{stem}"),
        stem => stem.to_owned(),
    };
    (stem, extension.to_owned())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::editing::Workspace;

    #[test]
    fn every_picture_gets_a_file_of_its_own_inside_the_folder() {
        let names = [
            "cat.jpg",
            "Cat.png",
            "cat.jpg",
            "../../up.png",
            "C:\\a\\b?.png",
            "..",
            "猫.jpg",
            "Con.png",
            "lpt¹.a.png",
        ];
        let mut workspace = Workspace::default();
        let mut archive = Archive::new(Vec::new(), &[]);
        for name in names {
            let id = workspace.add_picture(name, (2, 2)).unwrap();
            archive.add(workspace.annotations(id).unwrap(), name.as_bytes()).unwrap();
        }
        let file = archive.finish().unwrap();
        let mut stream = &file[..];
        while zip::read::read_zipfile_from_stream(&mut stream).unwrap().is_some() {}
        let mut zip = zip::ZipArchive::new(Cursor::new(file)).unwrap();

        let safe = [
            "cat.jpg",
            "Cat-2.png",
            "cat-3.jpg",
            "up.png",
            "b_.png",
            "picture",
            "猫.jpg",
            "_Con.png",
            "_lpt¹.a.png",
        ];
        for (name, safe) in names.into_iter().zip(safe) {
            let mut content = String::new();
            zip.by_name(&format!("images/{safe}")).unwrap().read_to_string(&mut content).unwrap();
            assert_eq!(content, name);
        }
        assert_eq!(zip.len(), 2 * names.len() + 1);
    }
}
