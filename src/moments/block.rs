//! [`Moments`] as a block for intervals.

use super::Moments;
use crate::Result;
use crate::measure::interval::Block;
use crate::measure::summary::{Errors, Spread};

impl Moments {
    /// These samples as a block for [`from_blocks`](crate::measure::interval::from_blocks).
    /// Its [`tau_total`](Block::tau_total) is zero.
    pub fn block(&self) -> Result<Block> {
        let (count, bias) = (self.count() as f64, self.bias()?);
        let (truth_variance, prediction_variance) =
            (self.truth_variance()?, self.prediction_variance()?);
        // Pearson's r is undefined only where the covariance is zero.
        let covariance = self.pearson().unwrap_or(0.0)
            * (crate::arch::sqrt(truth_variance) * crate::arch::sqrt(prediction_variance));
        let [signed, absolute, squared] = [bias, self.mae()?, self.mse()?].map(|mean| mean * count);
        Ok(Block {
            errors: Errors { count, signed, absolute, squared },
            spread: Spread { count, truth_variance, prediction_variance, covariance, bias },
            truth_mean: self.truth_mean()?,
            tau_total: 0.0,
        })
    }
}
