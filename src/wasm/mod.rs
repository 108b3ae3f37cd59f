//! What the package's worker calls. Only conversion happens here.
//!
//! Every value that crosses to TypeScript has a type that derives `Tsify`, from which the build
//! generates `www/lib/generated/types.ts`.

#![allow(missing_docs, reason = "the package documents each call, in www/lib")]

mod arrays;
mod convert;
mod declarations;
mod editing;
mod export;
mod metrics;
mod options;
mod picture;
mod results;
mod runtime;
mod session;
mod tuning;

pub use declarations::declarations;
pub use options::options_in_use;
pub use picture::WasmPicture;
pub use runtime::{load_model, set_cancelled, set_up};
pub use session::WasmSession;
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
