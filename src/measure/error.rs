//! How far predictions lie from the truth.

use super::class::Classes;
use super::exceeds;
use super::statistics::Statistics;
use crate::measure::summary::{Errors, LevelSums};
use crate::{Result, Status};

#[inline]
fn mean(sum: f64, count: f64) -> Result<f64> {
    if exceeds(count, 0.0) { Ok(sum / count) } else { Err(Status::NoSamples) }
}

/// Mean squared error.
#[inline]
pub fn mse(errors: &Errors) -> Result<f64> {
    mean(errors.squared, errors.count)
}

/// Root mean squared error.
#[inline]
pub fn rmse(errors: &Errors) -> Result<f64> {
    mse(errors).map(crate::arch::sqrt)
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

/// Root mean squared error, as a share of the scale's span.
#[inline]
pub fn nrmse(errors: &Errors, span: f64) -> Result<f64> {
    Ok(rmse(errors)? / span)
}

/// The mean of each level's MAE, over the levels that occur in the truth.
#[inline(never)]
pub fn macro_mae(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    mean_over_levels(source, |sums| sums.absolute)
}

/// The root of the mean of each level's MSE, over the levels that occur in the truth.
#[inline(never)]
pub fn macro_rmse(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    mean_over_levels(source, |sums| sums.squared).map(crate::arch::sqrt)
}

#[inline]
fn mean_over_levels(
    source: &(impl Statistics + ?Sized),
    pick: impl Fn(LevelSums) -> f64,
) -> Result<f64> {
    let (mut sum, mut occurring) = (0.0, 0);
    Classes::by_level(source)?.for_each_occurring(|level, count| {
        sum += pick(source.level_sums(level)) / count as i64 as f64;
        occurring += 1;
    });
    mean(sum, f64::from(occurring))
}
