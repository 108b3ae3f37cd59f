//! Picture files to pixels.

use super::Picture;
use crate::error::{Error, ErrorCode, Result};

impl Picture {
    /// Decodes a picture file. Its content decides the format.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let image = image::load_from_memory(bytes)
            .map_err(|e| Error::new(ErrorCode::BadFile, e.to_string()))?;
        Self::from_rgba(
            image.width() as usize,
            image.height() as usize,
            image.into_rgba8().into_raw(),
        )
    }
}
