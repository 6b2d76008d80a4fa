//! Statuses and errors as Python sees them.

use ordeval::Status;
use ordeval_analysis::NoRoom;
use ordeval_analysis::format::printable;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

/// A value, or the reason that it is undefined.
#[derive(IntoPyObject)]
pub enum Reading<T = f64> {
    Value(T),
    Reason(String),
}

impl<T> From<ordeval::Result<T>> for Reading<T> {
    fn from(reading: ordeval::Result<T>) -> Self {
        reading.map_or_else(|status| Self::Reason(status.to_string()), Self::Value)
    }
}

/// A `MemoryError`, or else a `ValueError`.
pub fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = match error.downcast_ref() {
        Some(Status::Full) => "an evaluator holds at most 2**31 - 1 samples".into(),
        _ => printable(&format!("{error:#}")),
    };
    if error.is::<NoRoom>() {
        PyMemoryError::new_err(message)
    } else {
        PyValueError::new_err(message)
    }
}
