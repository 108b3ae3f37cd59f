//! What the package's worker calls. Only conversion happens here.

mod convert;
mod picture;
mod runtime;

#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
