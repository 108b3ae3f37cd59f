//! Messages on standard error.

/// As `eprintln!`, which panics if the reader has gone, as `head` does. The work then carries on.
macro_rules! say {
    ($($message:tt)+) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($message)+);
    }};
}
pub(crate) use say;
