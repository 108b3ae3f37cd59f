//! The one error type. Nothing in this crate panics on bad input: a panic kills a wasm worker.

use std::fmt;

use serde::Serialize;

/// What kind of thing went wrong. Callers may rely on these; messages may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The bytes are not a picture in a format that this crate reads.
    UnsupportedFormat,
    /// A picture, label file, parameter file or saved work is damaged.
    BadFile,
    /// An argument does not fit: a buffer of the wrong length, a point outside the picture.
    BadInput,
    /// An option is unknown or out of range.
    BadOption,
    /// The input is past a stated limit.
    TooLarge,
    /// Memory ran out.
    OutOfMemory,
    /// The options need a model and there is none, or a weights file cannot be used.
    Weights,
    /// The caller asked for the work to stop.
    Cancelled,
    /// The lean wasm cannot do this, so the package must load the full one.
    #[cfg(lean)]
    NeedsTools,
}

/// A stable code, and a message that names the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    code: ErrorCode,
    message: String,
}

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the given kind.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// The kind of error.
    pub fn code(&self) -> ErrorCode {
        self.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns early with an [`Error`]: `bail!(BadInput, "{width} is too narrow")`.
macro_rules! bail {
    ($code:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorCode::$code, format!($($message)+)))
    };
}
pub(crate) use bail;
