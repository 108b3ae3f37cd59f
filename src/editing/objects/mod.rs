//! Taking a whole object with a few clicks or a box.
//!
//! Prompts become costs: the network turns them into a data term over a [view](view::View) of the
//! picture, and the pixels that are cheaper inside the object than outside it are the mask.

mod border;
mod data_term;
mod dialogue;
mod finder;
mod framing;
mod prompt;
mod recent;
mod relatives;
mod shown;
mod view;

pub(super) use dialogue::Dialogue;
pub(super) use finder::Finder;
pub(super) use prompt::Prompt;
pub use prompt::{Click, Focus};
