//! Working through many pictures: several at once, within a memory budget, past any that fail.

use std::collections::{HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, OnceLock};
use std::{fs, thread};

use cmmh::raster::Metadata;
use cmmh::stages::Stage;
use cmmh::{Options, Picture, Progress};

use crate::Result;
use crate::console::say;
use crate::meter::Meter;

/// Pictures that are worked on together take about this much memory at most.
const BUDGET: u64 = 2 << 30;

/// A picture file whose header has been read.
pub struct Input<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub size: (usize, usize),
    pub progress: Progress<'a>,
}

/// What the work gave for each picture on which it did not fail, in the order given.
pub struct Outcome<'a, T> {
    pub results: Vec<(&'a Path, T)>,
    total: usize,
}

impl<T> Outcome<'_, T> {
    /// Fails if any picture did.
    pub fn verdict(&self) -> Result<()> {
        match self.total - self.results.len() {
            0 => Ok(()),
            failed => Err(format!("{failed} of {} pictures failed", self.total).into()),
        }
    }
}

/// Does `work` for each picture. A failure is reported as it happens, and the rest carry on.
pub fn run<'a, T: Send + Sync>(
    pictures: &'a [PathBuf],
    options: &Options,
    work: impl Fn(Input) -> Result<T> + Sync,
) -> Outcome<'a, T> {
    let jobs = jobs(pictures);
    let meter = Meter::new(jobs.len(), "pictures");
    let budget = Budget::default();
    let attempt = |&Job { path, rival }: &Job| {
        if let Some(rival) = rival {
            let rival = rival.display();
            return Err(format!("skipped: it has the same stem as {rival}; rename one").into());
        }
        let bytes = fs::read(path)?;
        let size = Picture::dimensions(&bytes)?;
        for note in Metadata::decode(&bytes)?.notes {
            meter.aside(|| say!("note: {}: {note}", path.display()));
        }
        let _share = budget.take(options.memory_estimate(size));
        let listener = |stage: Stage| meter.note(format!("{}: {stage:?}", path.display()));
        let progress = Progress::default().reported_to(&listener);
        // Inside the pool, so that decoding and encoding count among `--threads` too.
        rayon::scope(|_| work(Input { path, bytes: &bytes, size, progress }))
    };

    // These threads only feed the pool. A pool thread must never wait for the budget: it might
    // be holding a share itself, further up its stack.
    let results: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let feed = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(job) = jobs.get(index)
        {
            match contained(|| attempt(job)) {
                Ok(result) => _ = results[index].set((job.path, result)),
                Err(error) => meter.aside(|| say!("error: {}: {error}", job.path.display())),
            }
            meter.count_one();
        }
    };
    thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(jobs.len()) {
            scope.spawn(feed);
        }
    });
    let results = results.into_iter().filter_map(OnceLock::into_inner).collect();
    Outcome { results, total: jobs.len() }
}

struct Job<'a> {
    path: &'a Path,
    /// An earlier picture with the same stem, whose labels and results have the same names.
    rival: Option<&'a Path>,
}

/// One job for each file, however often it was given.
fn jobs(pictures: &[PathBuf]) -> Vec<Job<'_>> {
    let (mut files, mut stems) = (HashSet::new(), HashMap::new());
    let mut jobs = Vec::new();
    for path in pictures {
        // Many file systems ignore case.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if files.insert((path.canonicalize().unwrap_or_else(|_| path.clone()), stem.clone())) {
            let first: &PathBuf = stems.entry(stem).or_insert(path);
            jobs.push(Job { path, rival: (first != path).then_some(first) });
        }
    }
    jobs
}

/// Turns a panic, as of a decoder on a strange file, into the failure of one picture.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause is known");
        Err(format!("internal error: {cause}").into())
    })
}

#[derive(Default)]
struct Budget {
    used: Mutex<u64>,
    freed: Condvar,
}

struct Share<'a>(&'a Budget, u64);

impl Budget {
    /// Waits until `bytes` fit. What never would has the whole budget to itself.
    fn take(&self, bytes: u64) -> Share<'_> {
        let bytes = bytes.min(BUDGET);
        let used = self.used.lock().expect("no holder panics");
        *self.freed.wait_while(used, |used| *used + bytes > BUDGET).expect("nor here") += bytes;
        Share(self, bytes)
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *self.0.used.lock().expect("no holder panics") -= self.1;
        self.0.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_fails_its_picture_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let pictures = ["a.png", "b.png", "c.png"].map(|name| folder.path().join(name));
        pictures.iter().for_each(|path| image::GrayImage::new(2, 2).save(path).unwrap());
        let outcome = run(&pictures, &Options::default(), |input| {
            assert!(!input.path.ends_with("b.png"), "a decoder's fault");
            Ok(())
        });
        assert_eq!(outcome.verdict().unwrap_err().to_string(), "1 of 3 pictures failed");
    }
}
