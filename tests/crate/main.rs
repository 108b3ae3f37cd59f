//! Tests of the crate from outside. They are one binary, which links once.

mod bsds_metrics;
#[cfg(feature = "cli")]
mod cli;
mod options_page;
#[cfg(feature = "weights")]
mod pipeline;
