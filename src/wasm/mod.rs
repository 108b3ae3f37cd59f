//! What the package's worker calls. Only conversion happens here.
//!
//! Every value that crosses to TypeScript has a type that derives `Tsify`, from which the build
//! generates `www/lib/generated/types.ts`.

#![allow(missing_docs, reason = "the package documents each call, in www/lib")]

mod arrays;
mod convert;
mod options;
mod picture;
mod results;
mod runtime;
mod session;

// The lean builds only segment. See scripts/wasm.js.
#[cfg(not(lean))]
mod cutout;
#[cfg(not(lean))]
mod declarations;
#[cfg(not(lean))]
mod editing;
#[cfg(not(lean))]
mod export;
#[cfg(not(lean))]
mod import;
#[cfg(not(lean))]
mod metrics;
#[cfg(not(lean))]
mod tuning;

#[cfg(not(lean))]
pub use declarations::declarations;
pub use options::options_in_use;
pub use picture::WasmPicture;
pub use runtime::{load_model, set_cancelled, set_up};
pub use session::WasmSession;
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
