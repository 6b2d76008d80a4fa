//! The summary of a stretch of samples.

use crate::measure::summary::{Errors, Spread};

/// Less than this share of a sum is what rounding leaves after all of it has been taken away.
const ROUNDING: f64 = 1e-12;

/// A stretch of a stream, a recording, or all of them together.
///
/// [`Moments::block`](crate::Moments::block) makes one from raw values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    /// The sums of the errors.
    pub errors: Errors,
    /// The central moments.
    pub spread: Spread,
    /// The mean of the truth, from any origin that all blocks share.
    pub truth_mean: f64,
    /// The sum of the samples' pseudo-values for tau-b. Other measures ignore it.
    ///
    /// For all the samples it is their count times tau-b. For a block it is how much that product
    /// grows when the block joins: either the blocks before it, or all the others.
    pub tau_total: f64,
}

impl Block {
    pub(super) fn count(&self) -> f64 {
        self.errors.count
    }

    /// The errors and the spread without `part`. If nothing is left, only the sums have a meaning.
    #[inline(never)]
    pub(super) fn without(&self, part: &Self) -> Self {
        let count = self.count() - part.count();
        let ratio = part.count() / count;
        let truth_gap = part.truth_mean - self.truth_mean;
        let bias_gap = part.spread.bias - self.spread.bias;
        let prediction_gap = truth_gap + bias_gap;
        let moment =
            |all: f64, part: f64, gaps: f64| all + ratio * (all - part - (1.0 + ratio) * gaps);
        let positive = |left: f64, all: f64| if left > ROUNDING * all { left } else { 0.0 };
        let variance = |all: f64, part: f64, gap: f64| positive(moment(all, part, gap * gap), all);
        let (all, some) = (&self.spread, &part.spread);
        let spread = Spread {
            count,
            truth_variance: variance(all.truth_variance, some.truth_variance, truth_gap),
            prediction_variance: variance(
                all.prediction_variance,
                some.prediction_variance,
                prediction_gap,
            ),
            covariance: moment(all.covariance, some.covariance, truth_gap * prediction_gap),
            bias: all.bias - ratio * bias_gap,
        };
        let (all, some) = (&self.errors, &part.errors);
        let errors = Errors {
            count,
            signed: all.signed - some.signed,
            absolute: positive(all.absolute - some.absolute, all.absolute),
            squared: positive(all.squared - some.squared, all.squared),
        };
        Self { errors, spread, ..*self }
    }

    /// The means of the truth, the prediction, the error and the error's magnitude.
    pub(super) fn means(&self) -> [f64; 4] {
        let (truth, bias) = (self.truth_mean, self.spread.bias);
        [truth, truth + bias, bias, self.errors.absolute / self.count()]
    }

    /// The variances of the same four.
    pub(super) fn variances(&self) -> [f64; 4] {
        let ([.., bias, magnitude], mse) = (self.means(), self.errors.squared / self.count());
        let about = |mean: f64| {
            let variance = mse - mean * mean;
            if variance > ROUNDING * mse { variance } else { 0.0 }
        };
        [self.spread.truth_variance, self.spread.prediction_variance, about(bias), about(magnitude)]
    }
}
