//! Users' text files.

use crate::error::{Result, bail};

/// The text of a UTF-8 file, without the byte order mark that Windows editors begin one with.
pub fn text_of(bytes: &[u8]) -> Result<&str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(_) => bail!(BadFile, "it is not UTF-8 text: save it as UTF-8"),
    }
}

/// The lines of a text, whether they end in LF, CRLF or CR.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}
