//! The command `cmmh`: arguments and files only.

mod batch;
mod console;
mod eval;
mod files;
mod inputs;
mod meter;
mod options;
mod segment;
mod selection;
mod tune;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand, value_parser};
use cmmh::ErrorCode;

use crate::console::say;

type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;

/// Segments pictures by cost minimisation of multiple hypotheses.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Segment pictures, and write their label maps or other formats
    Segment(segment::Arguments),
    /// Score a preset, or a folder of label maps, against human labels
    Eval(eval::Arguments),
    /// Learn the options that suit some labelled pictures
    Tune(tune::Arguments),
}

/// Stops glibc from returning our buffers to the system after every picture. Faulting them in again
/// takes a third of a batch's time. glibc raises its thresholds for that when a large block is
/// freed (see `M_MMAP_THRESHOLD` in mallopt(3)), so one is freed here. None of its pages is touched.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20)));
}

fn run(Arguments { command, threads }: Arguments) -> Result<()> {
    keep_freed_memory();
    rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build_global()?;
    match command {
        Command::Segment(arguments) => segment::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Tune(arguments) => tune::run(&arguments),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse()) else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` that has seen enough needs no complaint.
    if error.downcast_ref().is_none_or(|e: &io::Error| e.kind() != ErrorKind::BrokenPipe) {
        say!("error: {error}");
    }
    // The status that clap gives for the mistakes that it can see by itself.
    let is_misuse =
        error.downcast_ref().is_some_and(|e: &cmmh::Error| e.code() == ErrorCode::BadOption);
    if is_misuse { ExitCode::from(2) } else { ExitCode::FAILURE }
}
