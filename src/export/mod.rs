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
mod table;
mod upright;
mod vector;
mod yolo;

pub use archive::{Archive, Layout};
pub use coco::Coco;
pub use cutout::{Framing, cutout_png, mask_png};
pub use format::Format;
pub(crate) use format::OfSelection;
pub use labels::{label_npy, label_png};
pub use objects::{measured_objects, objects};
pub(crate) use png::Legend;
pub use png::is_exported_png;
pub use segments::{Segment, segments};
pub(crate) use vector::hex;

use crate::editing::Mask;
use crate::error::{Result, bail};
use crate::matting::{Cutout, Edge};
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
        match (format.declaration().segments, self.selection) {
            (Some(encode), _) => encode(self),
            (None, None) if format.needs_selection() => {
                bail!(BadInput, "the format {format} needs a selection")
            }
            (None, Some(mask)) if format.needs_selection() => {
                let framing = Framing { crop: self.crop, ..Framing::default() };
                selection(self.picture, mask, format, Edge::Matte, framing)
            }
            _ => bail!(BadOption, "the format {format} shows objects, and not a segmentation"),
        }
    }
}

/// A selection as a mask or a cut-out. Of `edge` and `framing`, a mask follows only the cropping.
pub fn selection(
    picture: &Picture,
    mask: &Mask,
    format: Format,
    edge: Edge,
    framing: Framing,
) -> Result<Vec<u8>> {
    mask.check_size(picture.size())?;
    match format.selection_encoder()? {
        OfSelection::Shape(encode) => encode(picture.metadata(), mask, framing.crop),
        OfSelection::Pixels(encode) => {
            encode(&Cutout::new(picture, mask, None, edge)?, picture, framing)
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
