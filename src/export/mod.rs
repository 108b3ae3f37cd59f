//! Segmentations, selections and objects as files that other programs read.
//!
//! ```
//! use cmmh::export::{Export, Format};
//!
//! let picture = cmmh::Picture::from_rgba(2, 1, vec![255; 8])?;
//! let labels = cmmh::LabelMap::new(2, 1, vec![1, 2])?;
//! let export =
//!     Export { picture: &picture, labels: &labels, name: "a.png", selection: None, crop: false };
//! assert!(export.encode(Format::Svg)?.starts_with(b"<svg"));
//! # Ok::<(), cmmh::Error>(())
//! ```

mod archive;
mod coco;
mod cutout;
mod format;
mod labels;
mod objects;
mod pictures;
mod png;
mod segments;
mod vector;

pub use archive::Archive;
pub use coco::Coco;
pub use cutout::{cutout_png, mask_png};
pub(crate) use format::Encoder;
pub use format::Format;
pub use labels::{label_npy, label_png};
pub use objects::objects;
pub use png::is_exported_png;
pub use segments::{Segment, segments};

use crate::editing::Mask;
use crate::error::{Result, bail};
use crate::raster::{LabelMap, Picture};

/// A segmented picture, ready to be written in any [`Format`].
#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// The full-size picture.
    pub picture: &'a Picture,
    /// Its segmentation.
    pub labels: &'a LabelMap,
    /// The name of the picture's file, which COCO records.
    pub name: &'a str,
    /// What a mask or a cut-out shows.
    pub selection: Option<&'a Mask>,
    /// Whether a mask or a cut-out is cropped to the selection.
    pub crop: bool,
}

impl Export<'_> {
    /// The bytes of the file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        match (format.declaration().encoder, self.selection) {
            (Encoder::Segments(encode) | Encoder::SegmentsOrObjects(encode, _), _) => encode(self),
            (Encoder::Shape(encode), Some(mask)) => {
                encode(self.picture.metadata(), mask, self.crop)
            }
            (Encoder::Pixels(encode), Some(mask)) => encode(self.picture, mask, self.crop),
            (_, None) => bail!(BadInput, "the format {format} needs a selection"),
        }
    }
}

fn check_fit(picture: &Picture, labels: &LabelMap) -> Result<()> {
    let ((width, height), (columns, rows)) = (picture.size(), labels.size());
    if (width, height) != (columns, rows) {
        bail!(
            BadInput,
            "labels of {columns}×{rows} pixels do not fit a picture of {width}×{height}"
        );
    }
    Ok(())
}

fn json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(unwritable)
}

/// Encoders write to memory, so they fail only on what their format cannot hold.
fn unwritable(cause: impl std::fmt::Display) -> crate::Error {
    crate::Error::new(crate::ErrorCode::TooLarge, format!("the file cannot be written: {cause}"))
}
