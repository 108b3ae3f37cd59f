//! Work on the thread pool.
//!
//! These take trait objects rather than generic closures. Rayon's code is then compiled once for each
//! type of value and not once for each loop, which keeps the wasm small and quick to optimise.

use rayon::prelude::*;

use crate::progress::Progress;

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

/// Runs `work` on a pool thread. A parallel loop that starts outside the pool must put its caller
/// to sleep and wake it again, which costs time. One that starts inside the pool does not.
pub fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[inline(never)]
    fn enter(work: Job) {
        rayon::scope(|_| work(Progress::default()));
    }
    through(enter, |_| work())
}

/// Work that is called once, with the type of its result hidden.
pub type Job<'a> = &'a mut (dyn FnMut(Progress) + Send);

/// Passes `work` to a `runner` that is not generic, and so is compiled once, and gives its result.
pub fn through<T: Send>(runner: fn(Job), work: impl FnOnce(Progress) -> T + Send) -> T {
    let (mut work, mut result) = (Some(work), None);
    runner(&mut |progress| result = work.take().map(|work| work(progress)));
    result.expect("the runner has run the work")
}
