//! The measures of [`Moments`].

use super::Moments;
use crate::measure::summary::Errors;
use crate::measure::{agreement, error};
use crate::state::moments::central::{Central, Marginal};
use crate::state::moments::wide_float::times_power_of_two;
use crate::{CccVariant, Result, Status};

/// Reading changes nothing. An undefined measure is an error that says why, and one that no double
/// can hold, such as the MSE of errors of 1e200, is [`Status::Unrepresentable`].
impl Moments {
    /// Mean squared error.
    pub fn mse(&self) -> Result<f64> {
        self.error_measure(error::mse, 2)
    }

    /// Root mean squared error.
    pub fn rmse(&self) -> Result<f64> {
        self.error_measure(error::rmse, 1)
    }

    /// Mean absolute error.
    pub fn mae(&self) -> Result<f64> {
        self.error_measure(error::mae, 1)
    }

    /// The mean of `prediction - truth`.
    pub fn bias(&self) -> Result<f64> {
        self.error_measure(error::bias, 1)
    }

    /// Pearson's correlation coefficient.
    pub fn pearson(&self) -> Result<f64> {
        agreement::pearson(&self.central().spread_by_axis())
    }

    /// Lin's concordance correlation coefficient.
    pub fn ccc(&self) -> Result<f64> {
        agreement::ccc(&self.central().spread())
    }

    /// The concordance correlation coefficient as a challenge's scoring script defines it.
    pub fn ccc_as(&self, variant: CccVariant) -> Result<f64> {
        agreement::ccc_as(&self.central().spread(), variant)
    }

    /// The mean of the truth.
    pub fn truth_mean(&self) -> Result<f64> {
        Ok(self.occupied()?.truth.mean)
    }

    /// The mean of the predictions.
    pub fn prediction_mean(&self) -> Result<f64> {
        Ok(self.occupied()?.prediction.mean)
    }

    /// The variance of the truth, dividing by n.
    pub fn truth_variance(&self) -> Result<f64> {
        self.variance(&self.occupied()?.truth)
    }

    /// The variance of the predictions, dividing by n.
    pub fn prediction_variance(&self) -> Result<f64> {
        self.variance(&self.occupied()?.prediction)
    }

    /// Its means may not be rounded.
    #[inline(always)]
    fn central(&self) -> Central {
        self.block.after(&self.past)
    }

    #[inline(always)]
    fn rounded(&self) -> Central {
        let mut central = self.past;
        self.block.fold_into(&mut central);
        central
    }

    fn occupied(&self) -> Result<Central> {
        if self.count() == 0 { Err(Status::NoSamples) } else { Ok(self.rounded()) }
    }

    /// A measure whose unit is the samples' unit raised to `power`.
    #[inline]
    fn error_measure(&self, measure: fn(&Errors) -> Result<f64>, power: i32) -> Result<f64> {
        let (errors, unit) = self.central().errors();
        from_units(measure(&errors)?, unit * power)
    }

    pub(super) fn variance(&self, axis: &Marginal) -> Result<f64> {
        let unit = axis.scatter.exponent().unwrap_or(0);
        from_units(axis.scatter.in_units(unit) / self.count() as f64, unit)
    }
}

/// `value * 2^unit`, unless that would turn it into infinity or zero.
pub(super) fn from_units(value: f64, unit: i32) -> Result<f64> {
    let result = times_power_of_two(value, unit);
    let kept = result.is_finite() && (result != 0.0 || value == 0.0);
    if kept { Ok(result) } else { Err(Status::Unrepresentable) }
}
