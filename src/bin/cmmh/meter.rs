//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::say;

const BETWEEN_LINES: Duration = Duration::from_secs(2);

pub struct Meter {
    bar: ProgressBar,
    /// Dropping it ends the thread that writes the log's lines.
    _is_alive: Sender<()>,
}

impl Meter {
    /// Counts up to `total` of `things`.
    pub fn new(total: usize, things: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix}, {elapsed} {wide_msg}");
        let bar = ProgressBar::new(total as u64)
            .with_style(style.expect("the template is valid"))
            .with_prefix(things);
        let (is_alive, ended) = mpsc::channel();
        if bar.is_hidden() {
            let bar = bar.clone();
            thread::spawn(move || {
                while ended.recv_timeout(BETWEEN_LINES) == Err(RecvTimeoutError::Timeout) {
                    let (done, seconds) = (bar.position(), bar.elapsed().as_secs());
                    say!("{done}/{total} {things}, {seconds}s {}", bar.message());
                }
            });
        } else {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, _is_alive: is_alive }
    }

    pub fn count_one(&self) {
        self.bar.inc(1);
    }

    /// Says what is going on just now.
    pub fn note(&self, message: String) {
        self.bar.set_message(message);
    }

    /// Prints without the bar getting in the way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
