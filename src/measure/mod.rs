//! The formulas, each written once, as pure functions of a [`crate::summary`].

pub mod agreement;
pub(crate) mod binned;
pub(crate) mod catalogue;
pub(crate) mod chance;
pub mod class;
pub(crate) mod class_sums;
#[doc(hidden)]
pub mod counts;
pub mod error;
pub(crate) mod groups;
pub mod interval;
mod kappa;
pub(crate) mod mid_ranks;
pub mod precision;
pub mod rank;
pub(crate) mod reading;
pub(crate) mod report;
pub(crate) mod screening;
#[doc(hidden)]
pub mod statistics;
pub(crate) mod summaries;
pub mod summary;
#[doc(hidden)]
pub mod table;

use crate::arch::float::{exceeds, within_one};
use crate::{Result, Status};

/// Refuses a count too small to hold a pair of samples.
#[inline]
fn need_a_pair(count: f64) -> Result<()> {
    if exceeds(count, 1.0) {
        Ok(())
    } else if exceeds(count, 0.0) {
        Err(Status::TooFewSamples)
    } else {
        Err(Status::NoSamples)
    }
}

/// `shared / sqrt(truth * prediction)`: the form of Pearson's r, Spearman's rho and tau-b. The
/// product must be within a double's range.
#[inline]
fn correlation(count: f64, shared: f64, truth: f64, prediction: f64) -> Result<f64> {
    need_a_pair(count)?;
    if !exceeds(truth, 0.0) {
        return Err(Status::ConstantTruth);
    }
    if !exceeds(prediction, 0.0) {
        return Err(Status::ConstantPrediction);
    }
    // The root of the product is exact for equal factors, so a perfect score is exactly 1.
    Ok(within_one(shared / crate::arch::sqrt(truth * prediction)))
}
