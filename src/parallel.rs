//! Work on the thread pool.
//!
//! These take trait objects. So the wasm holds the pool's machinery once for each type of value and
//! not for each loop, and a browser can optimise a hot loop without all that surrounds it.

use rayon::prelude::*;

/// Calls `work(index, chunk)` for each stretch of `length` values. The last may be shorter. A thread
/// takes at least `least` of them at a time.
pub fn for_each_chunk<T: Send>(
    values: &mut [T],
    length: usize,
    least: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let chunks = values.par_chunks_mut(length).with_min_len(least);
    chunks.enumerate().for_each(|(index, chunk)| work(index, chunk));
}

/// Runs `work` inside the pool, where handing out parts of it needs no waking.
pub fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[inline(never)]
    fn enter(work: &mut (dyn FnMut() + Send)) {
        rayon::scope(|_| work());
    }
    let (mut work, mut result) = (Some(work), None);
    enter(&mut || result = work.take().map(|work| work()));
    result.expect("the pool has run the work")
}
