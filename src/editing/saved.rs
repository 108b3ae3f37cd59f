//! Saved work: a JSON manifest, and a file that holds it with the pictures.
//!
//! The file is `CMMHWORK`, the manifest's length and its CRC-32 (each 4 bytes, little-endian), the
//! manifest, and then the pictures' files one after another. So a browser can put it together and
//! take it apart as slices of blobs, without reading a picture.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::annotations::{Annotations, Object};
use super::classes::{Class, checked_name};
use super::mask::Mask;
use super::selection::{Mode, Selection};
use super::state::State;
use super::workspace::{ID_LIMIT, NextIds, Workspace};
use crate::error::{Error, ErrorCode, Result, bail};
use crate::raster::Picture;

/// The version of saved work that this release writes. It reads all up to this.
pub const SAVED_VERSION: u32 = 1;

const MAGIC: &[u8] = b"CMMHWORK";
const MOST_MANIFEST_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct Manifest {
    version: u32,
    next: NextIds,
    classes: Vec<Class>,
    pictures: Vec<SavedPicture>,
    /// Any JSON value of the embedder's.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "unknown"))]
    settings: Value,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct SavedPicture {
    id: u32,
    name: String,
    width: u32,
    height: u32,
    /// The length of its file.
    #[serde(default)]
    bytes: u32,
    selection: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    correcting: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    objects: Vec<SavedObject>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
struct SavedObject {
    id: u32,
    class: Option<u32>,
    mask: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    doubt: Option<String>,
}

/// What a file of saved work holds.
pub struct SavedWork {
    /// The work, with no history.
    pub workspace: Workspace,
    /// What was given to [`Workspace::save`].
    pub settings: Value,
    /// Where in the file each picture's own file lies, in the order of their ids.
    pub pictures: Vec<Range<u64>>,
}

impl Workspace {
    /// The head of a file of saved work. The pictures' files, of the given lengths, must follow it
    /// in the order of their ids. `settings` is the caller's to use.
    pub fn save(&self, lengths: &[u32], settings: Value) -> Result<Vec<u8>> {
        if lengths.len() != self.all_annotations().len() {
            bail!(
                BadInput,
                "{} files were given for {} pictures",
                lengths.len(),
                self.all_annotations().len()
            );
        }
        let pictures = self
            .all_annotations()
            .zip(lengths)
            .map(|(annotations, &bytes)| SavedPicture::of(annotations, bytes));
        let manifest = Manifest {
            version: SAVED_VERSION,
            next: self.next,
            classes: self.classes().to_vec(),
            pictures: pictures.collect(),
            settings,
        };
        let json = serde_json::to_vec(&manifest).map_err(damaged)?;
        check_length(json.len())?;
        // Settings nested past the reader's limit would make a file that never opens.
        Manifest::parse(&json)?;
        Ok([MAGIC, &(json.len() as u32).to_le_bytes(), &checksum(&json), &json].concat())
    }
}

impl SavedWork {
    /// How many of a file's first bytes [`head_length`](Self::head_length) needs.
    pub const PREAMBLE: usize = MAGIC.len() + 8;

    /// How many of a file's first bytes [`open`](Self::open) needs.
    pub fn head_length(preamble: &[u8]) -> Result<usize> {
        let Some(rest) = preamble.strip_prefix(MAGIC) else {
            bail!(BadFile, "the file is not work saved by cmmh");
        };
        let length = u32::from_le_bytes(*rest.first_chunk().ok_or_else(cut_short)?) as usize;
        check_length(length)?;
        Ok(Self::PREAMBLE + length)
    }

    /// Reads a file of `length` bytes from its start, or from all of it.
    pub fn open(head: &[u8], length: u64) -> Result<Self> {
        let head = head.get(..Self::head_length(head)?).ok_or_else(cut_short)?;
        let (preamble, json) = head.split_at(Self::PREAMBLE);
        if !preamble.ends_with(&checksum(json)) {
            return Err(damaged("its checksum is wrong"));
        }
        let mut manifest = Manifest::parse(json)?;
        let mut end = head.len() as u64;
        let mut pictures = Vec::new();
        for picture in &manifest.pictures {
            pictures.push(end..end + u64::from(picture.bytes));
            end += u64::from(picture.bytes);
        }
        if end > length {
            return Err(cut_short());
        }
        Ok(Self { settings: manifest.settings.take(), workspace: manifest.workspace()?, pictures })
    }

    /// The workspace of a manifest on its own, as the package's `saved()` gives it.
    pub fn restore(manifest: &[u8]) -> Result<Workspace> {
        Manifest::parse(manifest)?.workspace()
    }
}

impl Manifest {
    fn parse(json: &[u8]) -> Result<Self> {
        let Versioned { version } = serde_json::from_slice(json).map_err(damaged)?;
        if !(1..=SAVED_VERSION).contains(&version) {
            bail!(
                BadFile,
                "the saved work is of version {version}, and this release reads only up to \
                 {SAVED_VERSION}: open it in a newer one"
            );
        }
        serde_json::from_slice(json).map_err(damaged)
    }

    fn workspace(self) -> Result<Workspace> {
        let Self { next, classes, pictures, .. } = self;
        let objects = || pictures.iter().flat_map(|picture| &picture.objects);
        let class_ids = distinct("class", classes.iter().map(|class| class.id).collect())?;
        let object_ids = distinct("object", objects().map(|object| object.id).collect())?;
        let picture_ids = distinct("picture", pictures.iter().map(|picture| picture.id).collect())?;
        if !pictures.is_sorted_by_key(|picture| picture.id) {
            return Err(damaged("its pictures are not in the order of their ids"));
        }
        let mut names = BTreeSet::new();
        for class in &classes {
            if !names.insert(checked_name(&class.name).map_err(damaged)?) {
                return Err(damaged(format!("two classes are named {:?}", class.name)));
            }
        }
        let unknown = |class: &u32| class_ids.binary_search(class).is_err();
        if let Some(class) = objects().filter_map(|object| object.class).find(unknown) {
            return Err(damaged(format!("it has no class {class}")));
        }

        let after = |ids: &[u32], next: u32| next.max(ids.last().map_or(1, |last| last + 1));
        let next = NextIds {
            picture: after(&picture_ids, next.picture),
            class: after(&class_ids, next.class),
            object: after(&object_ids, next.object),
        };
        let all_annotations = pictures.iter().map(|picture| picture.annotations().map(Into::into));
        let all_annotations = all_annotations.collect::<Result<_>>().map_err(damaged)?;
        Ok(Workspace::of(State { classes, all_annotations }, next))
    }
}

impl SavedPicture {
    fn of(annotations: &Annotations, bytes: u32) -> Self {
        let object = |&Object { id, class, ref mask, ref doubt }| {
            let doubt = doubt.as_deref().map(Mask::row_counts);
            SavedObject { id, class, mask: mask.row_counts(), doubt }
        };
        Self {
            id: annotations.id,
            name: annotations.name.clone(),
            width: annotations.size().0 as u32,
            height: annotations.size().1 as u32,
            bytes,
            selection: annotations.selection().row_counts(),
            correcting: annotations.correcting(),
            doubt: annotations.doubt().map(|doubt| doubt.row_counts()),
            objects: annotations.objects.iter().map(object).collect(),
        }
    }

    fn annotations(&self) -> Result<Annotations> {
        let size = (self.width as usize, self.height as usize);
        Picture::check_size(size.0, size.1)?;
        let doubt_of = |text: &Option<String>| {
            let doubt = Mask::from_row_counts(size, text.as_deref().unwrap_or_default());
            doubt.map(|doubt| Some(doubt).filter(|doubt| !doubt.is_empty()))
        };
        let object = |&SavedObject { id, class, ref mask, ref doubt }| {
            let mask = Mask::from_row_counts(size, mask)?;
            if mask.is_empty() {
                bail!(BadFile, "object {id} has no pixels");
            }
            Ok(Object { id, class, mask: mask.into(), doubt: doubt_of(doubt)?.map(Into::into) })
        };
        Ok(Annotations {
            id: self.id,
            name: self.name.clone(),
            selection: Selection::of(Mask::from_row_counts(size, &self.selection)?)
                .doubting(doubt_of(&self.doubt)?.as_ref(), Mode::Add)
                .correcting(self.correcting),
            objects: self.objects.iter().map(object).collect::<Result<_>>()?,
        })
    }
}

/// The ids in rising order, if each is in range and is there once.
fn distinct(kind: &str, mut ids: Vec<u32>) -> Result<Vec<u32>> {
    ids.sort_unstable();
    let repeated = ids.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| &pair[0]);
    match repeated.or(ids.iter().find(|id| !(1..ID_LIMIT).contains(id))) {
        Some(id) => Err(damaged(format!("the {kind} id {id} is repeated or out of range"))),
        None => Ok(ids),
    }
}

fn check_length(manifest: usize) -> Result<()> {
    if manifest > MOST_MANIFEST_BYTES {
        bail!(TooLarge, "the work's masks are past the limit of {} MiB", MOST_MANIFEST_BYTES >> 20);
    }
    Ok(())
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

fn cut_short() -> Error {
    Error::new(ErrorCode::BadFile, "the saved work is cut short")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadFile, format!("the saved work is damaged: {cause}"))
}
