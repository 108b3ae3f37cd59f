//! Label files: finding those that belong to a picture. [`LabelMap::decode`] reads one.

mod folder;
mod names;
mod png;
mod seg;

pub use folder::LabelFolder;
pub use names::{pair_among, pair_labels};
pub(crate) use png::has_one_channel;

use crate::error::{Result, bail};
use crate::raster::{LabelMap, Picture, Plane};

impl LabelMap {
    /// Reads a label PNG or one of Berkeley's `.seg` files. Its content decides which.
    ///
    /// A grey PNG's labels are its values, even if it was saved in colour, and an indexed PNG's
    /// are its indices. In any other, each colour is a label, from 1 in order of first appearance, and fully transparent pixels are 0.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match image::guess_format(bytes) {
            Ok(image::ImageFormat::Png) => png::decode(bytes, false),
            Ok(format) => bail!(
                UnsupportedFormat,
                "labels must be a PNG or a .seg file, not {}",
                format.to_mime_type()
            ),
            Err(_) => seg::decode(&String::from_utf8_lossy(bytes)),
        }
    }

    /// Reads a PNG of objects on a background, which is 0, transparent or black.
    pub(crate) fn decode_objects(bytes: &[u8]) -> Result<Self> {
        png::decode(bytes, true)
    }

    /// Whether `file` looks like the labels of the picture in the file `picture`, and not like a
    /// second picture. By its name, `cup_2.png` could be either.
    ///
    /// Labels have the picture's size and consist of flat areas. If the picture does too, as a
    /// chart or a scanned text does, labels must be grey or indexed where it is in colour.
    pub fn could_label(file: &[u8], picture: &[u8]) -> bool {
        let Ok(labels) = Self::decode(file) else { return false };
        let picture_is_flat = || Picture::decode(picture).is_ok_and(|pixels| is_flat(&pixels));
        Picture::dimensions(picture) == Ok(labels.size())
            && is_flat(&labels)
            && (!picture_is_flat() || is_grey_or_indexed(file) && !is_grey_or_indexed(picture))
    }
}

/// A canvas saves even a grey map as RGBA, so the pixels count as well as the header.
fn is_grey_or_indexed(file: &[u8]) -> bool {
    let is_grey = |picture: Picture| picture.iter().all(|&[r, g, b, _]| r == g && g == b);
    has_one_channel(file) || Picture::decode(file).is_ok_and(is_grey)
}

/// Whether most pixels repeat the one before, and many runs of one value are longer than noise
/// would make them. The second tells a label map from a photograph on a flat ground.
fn is_flat<T: PartialEq>(plane: &Plane<T>) -> bool {
    let runs = plane.rows().flat_map(|row| row.chunk_by(|a, b| a == b));
    let (all, long) =
        runs.fold((0, 0), |(all, long), run| (all + 1, long + usize::from(run.len() >= 3)));
    4 * all <= plane.len() && 5 * long >= 2 * all
}
