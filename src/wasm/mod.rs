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

#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
