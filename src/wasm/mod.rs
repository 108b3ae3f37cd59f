//! What the package's worker calls. Only conversion happens here.

mod convert;
mod editing;
mod export;
mod metrics;
mod options;
mod picture;
mod results;
mod runtime;
mod session;
mod tuning;

pub use options::{needs_weights, option_specs};
pub use picture::WasmPicture;
pub use runtime::{set_cancelled, set_up};
pub use session::WasmSession;
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
