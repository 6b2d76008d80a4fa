//! The formulas, each written once, as pure functions of a [summary](crate::summary).

pub mod agreement;
pub(crate) mod catalogue;
pub(crate) mod chance;
pub mod class;
pub mod error;
pub mod interval;
pub(crate) mod kappa;
pub(crate) mod mid_ranks;
pub mod precision;
pub mod questionnaire;
pub mod rank;
pub(crate) mod summaries;
pub mod table;

use crate::{Result, Status};

/// Refuses a count too small to hold a pair of samples.
#[inline]
fn need_a_pair(count: f64) -> Result<()> {
    if count >= 2.0 {
        Ok(())
    } else if count >= 1.0 {
        Err(Status::TooFewSamples)
    } else {
        Err(Status::NoSamples)
    }
}

/// `shared / sqrt(truth * prediction)`: the form of Pearson's r, Spearman's rho and tau-b.
#[inline]
fn correlation(count: f64, shared: f64, truth: f64, prediction: f64) -> Result<f64> {
    need_a_pair(count)?;
    if truth <= 0.0 {
        return Err(Status::ConstantTruth);
    }
    if prediction <= 0.0 {
        return Err(Status::ConstantPrediction);
    }
    // The root of the product is exact for equal factors, so a perfect score is exactly 1.
    let product = truth * prediction;
    let (shared, product) =
        if product.is_normal() { (shared, product) } else { (shared / truth, prediction / truth) };
    Ok(within_one(shared / libm::sqrt(product)))
}

/// Takes back rounding past either end of -1..=1.
#[inline]
fn within_one(value: f64) -> f64 {
    if value.abs() > 1.0 { 1f64.copysign(value) } else { value }
}
