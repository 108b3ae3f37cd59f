//! From segments to the masks that a user wants: selections, objects, classes, undo, saved work.
//!
//! Start at [`Workspace`].

mod annotations;
mod arrivals;
mod choices;
mod classes;
pub(crate) mod counts;
pub(crate) mod drawing;
mod history;
mod ladder;
mod mask;
mod merge;
mod objects;
mod outline;
mod pick;
mod runs;
mod saved;
mod selecting;
mod selection;
mod simplify;
mod state;
mod sync;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod watcher;
mod workspace;

pub use crate::raster::Rect;
pub use annotations::{Annotations, Object};
pub(crate) use arrivals::{Arrival, Arrivals};
pub use choices::{Choices, ChoicesCache};
pub use classes::Class;
pub(crate) use classes::UNCLASSIFIED;
pub use drawing::Point;
pub use mask::Mask;
pub use objects::{Click, Focus};
pub use outline::{Polygon, Ring};
pub(crate) use runs::LabelRuns;
pub use saved::{SAVED_VERSION, SavedWork};
pub use selection::{Mode, Tool};
pub use workspace::Workspace;
