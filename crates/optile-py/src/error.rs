//! The library's errors as Python's exceptions.

use optile::Error;
use pyo3::{PyErr, import_exception};

import_exception!(optile._errors, InputError);
import_exception!(optile._errors, LimitError);
import_exception!(optile._errors, FileError);
import_exception!(optile._errors, DamagedError);
import_exception!(optile._errors, StoppedError);

/// An exception that `?` makes of either side's error.
pub struct Raised(PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        let message = with_keywords(&error.to_string());
        Self(match error {
            Error::Limit(_) => LimitError::new_err(message),
            Error::Io { .. } => FileError::new_err(message),
            Error::Damaged { .. } => DamagedError::new_err(message),
            Error::Stopped(_) => StoppedError::new_err(message),
            _ => InputError::new_err(message),
        })
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

/// Spells the options that a message names as keywords.
pub fn with_keywords(message: &str) -> String {
    optile::respell_options(message, |name, value| match (name, value) {
        (_, Some(value)) => format!("{name}={value:?}"),
        // Python reserves the word.
        ("from", None) => "`start`".into(),
        ("to", None) => "`goal`".into(),
        _ => format!("`{name}`"),
    })
}

/// A result as the command line would print it.
pub fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("every result has a JSON form")
}
