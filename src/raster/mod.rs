//! Planes, pictures and label maps.

mod decode;
mod labels;
#[cfg(any(target_arch = "wasm32", test))]
mod means;
mod metadata;
mod picture;
mod plane;
mod rect;
mod resize;

pub use labels::LabelMap;
#[cfg(target_arch = "wasm32")]
pub(crate) use means::ColourSums;
pub use metadata::Metadata;
pub use picture::{MAX_PICTURE_PIXELS, Picture};
pub(crate) use plane::middles;
pub use plane::{Colour, Plane};
pub use rect::Rect;
