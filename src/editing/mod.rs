//! From segments to the masks that a user wants: selections, objects, classes, undo, saved work.

mod counts;
mod mask;
mod outline;
mod runs;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use mask::runs_of_row;
pub use mask::{Mask, Rect};
pub use outline::{Polygon, Ring};
pub(crate) use runs::LabelRuns;
