//! Planes, pictures and label maps.

mod decode;
mod labels;
mod picture;
mod plane;

pub use labels::LabelMap;
pub use picture::{MAX_PICTURE_PIXELS, Picture};
pub use plane::{Colour, Plane};
