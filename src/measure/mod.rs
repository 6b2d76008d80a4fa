//! The formulas, each written once, as pure functions of a [summary](crate::summary).

pub mod agreement;
pub(crate) mod catalogue;
pub(crate) mod chance;
pub mod class;
pub(crate) mod class_sums;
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

/// `value > limit`, for a limit that is not negative. Comparing bits spares firmware a call.
#[inline(always)]
fn exceeds(value: f64, limit: f64) -> bool {
    if cfg!(simd) { value > limit } else { value.to_bits() as i64 > limit.to_bits() as i64 }
}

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
    Ok(within_one(shared / crate::sqrt(truth * prediction)))
}

/// Takes back rounding past either end of -1..=1.
#[inline]
fn within_one(value: f64) -> f64 {
    if cfg!(simd) {
        // A branch that is never taken is quicker than choosing between two values.
        #[cold]
        #[inline(never)]
        fn end(value: f64) -> f64 {
            1f64.copysign(value)
        }
        return if value.abs() > 1.0 { end(value) } else { value };
    }
    within_one_by_bits(value)
}

/// Firmware need only look at the exponent.
#[inline(always)]
fn within_one_by_bits(value: f64) -> f64 {
    let (bits, one) = (value.to_bits(), 1f64.to_bits());
    f64::from_bits(if bits << 1 >> 53 >= one >> 52 { bits & 1 << 63 | one } else { bits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_and_firmware_clamp_alike() {
        for size in [0.0, 1e-300, 0.3, 1f64.next_down(), 1.0, 1f64.next_up(), 2.5, 1e300] {
            for value in [size, -size] {
                assert_eq!(
                    [within_one(value), within_one_by_bits(value)],
                    [value.clamp(-1.0, 1.0); 2]
                );
            }
        }
    }
}
