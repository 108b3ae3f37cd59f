//! Tests of the crate from outside. They are one binary, which links once.

mod bsds_metrics;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "weights")]
mod golden;
#[cfg(feature = "weights")]
mod objects;
mod options_page;
#[cfg(feature = "weights")]
mod pipeline;
