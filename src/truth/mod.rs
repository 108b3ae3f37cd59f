//! Label files: reading them, and finding those that belong to a picture.

pub(crate) mod folder;
mod png;
mod seg;

pub use folder::LabelFolder;

use crate::error::{Result, bail};
use crate::raster::LabelMap;

impl LabelMap {
    /// Reads a label PNG or one of Berkeley's `.seg` files. Its content decides which.
    ///
    /// A grey PNG's labels are its values, and an indexed PNG's its indices. In any other, each
    /// colour is a label, from 1 in order of first appearance, and fully transparent pixels are 0.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match image::guess_format(bytes) {
            Ok(image::ImageFormat::Png) => png::decode(bytes),
            Ok(format) => bail!(
                UnsupportedFormat,
                "labels must be a PNG or a .seg file, not {}",
                format.to_mime_type()
            ),
            Err(_) => seg::decode(&String::from_utf8_lossy(bytes)),
        }
    }
}
