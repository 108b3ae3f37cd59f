//! Learning options from labelled pictures, by Zickler's genetic algorithm.

mod example;
mod objective;
mod scenes;
mod scoreboard;
mod search;
mod settings;
mod space;
mod tuner;

pub use example::Example;
pub use objective::Objective;
pub use scenes::Scene;
pub use scoreboard::Scoreboard;
pub use settings::TuningSettings;
pub use tuner::{Generation, Tuner};
