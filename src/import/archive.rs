//! The pictures and annotations in a ZIP.

use std::io::{Read, Seek};

use zip::ZipArchive;

use super::paths::Role;
use crate::error::{Error, ErrorCode, Result, bail};

/// The most that one file may unpack to, and all the annotations together.
const MOST_BYTES: u64 = 1 << 30;
/// The most that all the files may unpack to.
const MOST_IN_ALL: u64 = 8 << 30;

/// Reads a ZIP one file at a time, and passes over those that are neither pictures nor annotations.
pub struct Unpacker<R> {
    zip: ZipArchive<R>,
    /// The index, path and role of each file that is still to come, the last first.
    waiting: Vec<(usize, String, Role)>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadFile, format!("the ZIP cannot be read: {cause}"))
}

impl<R: Read + Seek> Unpacker<R> {
    /// Reads the ZIP's directory, and refuses it at once if it would unpack to too much.
    pub fn new(reader: R) -> Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(damaged)?;
        let (mut waiting, mut annotations, mut all) = (Vec::new(), 0_u64, 0_u64);
        for index in (0..zip.len()).rev() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            let (path, size) = (file.name().map_err(damaged)?.into_owned(), file.size());
            let role = Role::in_data_set(&path);
            if file.is_dir() || role == Role::Other {
                continue;
            }
            all = all.saturating_add(size);
            annotations = annotations.saturating_add(size * u64::from(role != Role::Picture));
            if size.max(annotations) > MOST_BYTES || all > MOST_IN_ALL {
                bail!(
                    TooLarge,
                    "the ZIP unpacks past the limit of 1 GiB for a picture or for its annotations, \
                     or of 8 GiB in all"
                );
            }
            waiting.push((index, path, role));
        }
        Ok(Self { zip, waiting })
    }
}

/// Each file's path, role and content.
impl<R: Read + Seek> Iterator for Unpacker<R> {
    type Item = Result<(String, Role, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (index, path, role) = self.waiting.pop()?;
        let mut bytes = Vec::new();
        let read = self.zip.by_index(index).map_err(Into::into).and_then(|file| {
            // One byte more, so that the checksum is reached and checked.
            let most = file.size() + 1;
            file.take(most).read_to_end(&mut bytes).map(|length| (length as u64) < most)
        });
        Some(match read {
            Ok(true) => Ok((path, role, bytes)),
            Ok(false) => Err(damaged(format_args!("{path} is longer than it says"))),
            Err(cause) => Err(damaged(format_args!("{path}: {cause}"))),
        })
    }
}
