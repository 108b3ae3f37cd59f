//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const SECONDS_BETWEEN_LINES: u64 = 2;

pub struct Meter {
    bar: ProgressBar,
    /// Which stretch of [`SECONDS_BETWEEN_LINES`] last had a line.
    last_line: AtomicU64,
}

impl Meter {
    /// Counts up to `total` of `things`.
    pub fn new(total: usize, things: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix}, {elapsed} {wide_msg}");
        let bar = ProgressBar::new(total as u64)
            .with_style(style.expect("the template is valid"))
            .with_prefix(things)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, last_line: AtomicU64::new(0) }
    }

    pub fn count_one(&self) {
        self.bar.inc(1);
        self.log();
    }

    /// Says what is going on just now.
    pub fn note(&self, message: String) {
        self.bar.set_message(message);
        self.log();
    }

    /// Prints without the bar getting in the way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn log(&self) {
        let Self { bar, last_line } = self;
        let stretch = bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if bar.is_hidden() && last_line.fetch_max(stretch, Ordering::Relaxed) < stretch {
            let (done, total) = (bar.position(), bar.length().unwrap_or(0));
            eprintln!("{done}/{total} {} {}", bar.prefix(), bar.message());
        }
    }
}
