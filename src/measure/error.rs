//! How far predictions lie from the truth.

use crate::summary::Errors;
use crate::{Result, Status};

#[inline]
fn mean(sum: f64, count: f64) -> Result<f64> {
    if count > 0.0 { Ok(sum / count) } else { Err(Status::NoSamples) }
}

/// Mean squared error.
#[inline]
pub fn mse(errors: &Errors) -> Result<f64> {
    mean(errors.squared, errors.count)
}

/// Root mean squared error.
#[inline]
pub fn rmse(errors: &Errors) -> Result<f64> {
    mse(errors).map(libm::sqrt)
}

/// Mean absolute error.
#[inline]
pub fn mae(errors: &Errors) -> Result<f64> {
    mean(errors.absolute, errors.count)
}

/// The mean of `prediction - truth`.
#[inline]
pub fn bias(errors: &Errors) -> Result<f64> {
    mean(errors.signed, errors.count)
}
