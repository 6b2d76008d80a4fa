//! The interval of a share from 0 to 1.
//!
//! It is Wilson's, with a continuity correction, for as many independent trials as would give the
//! same variance. So it holds with few trials and near the ends of the range.

use crate::arch::float::{larger, smaller};
use crate::arch::sqrt;
use crate::{Bounds, Measure};

/// How a screening measure stands to the share behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Share {
    Itself,
    /// 2J / (1 + J), where J is the share of true positives among all but the true negatives.
    F1,
    /// A share of pairs.
    Auc,
}

impl Share {
    pub fn of(measure: Measure) -> Self {
        match measure {
            Measure::F1 => Self::F1,
            Measure::Auc => Self::Auc,
            _ => Self::Itself,
        }
    }

    pub fn behind(self, value: f64) -> f64 {
        if self == Self::F1 { value / (2.0 - value) } else { value }
    }

    /// How fast the measure rises with the share.
    pub fn slope(self, value: f64) -> f64 {
        if self == Self::F1 { 0.5 * (2.0 - value) * (2.0 - value) } else { 1.0 }
    }

    /// The interval of so many standard errors, with room for what bins have `hidden` and for an
    /// `unseen` share of the samples. At 0 or 1 that room alone gives Clopper and Pearson's.
    #[inline(never)]
    pub fn interval(self, [value, error, quantile, unseen, hidden]: &[f64; 5]) -> Bounds {
        let (share, error) = (self.behind(*value), error / self.slope(*value));
        let spread = share * (1.0 - share);
        let per_trial = if spread > 0.0 { error * error / spread } else { 0.0 };
        // Unseen samples may all be wrong, but for AUC they are taken to be in no order.
        let reach = if self == Self::Auc { 0.5 } else { 1.0 };
        let lower = |share: f64| {
            let wilson = wilson_low(share, per_trial, *quantile);
            larger(smaller(wilson, share - unseen * smaller(share, reach)) - hidden, 0.0)
        };
        let measure =
            |share: f64| if self == Self::F1 { 2.0 * share / (1.0 + share) } else { share };
        Bounds {
            low: smaller(measure(lower(share)), *value),
            high: larger(measure(1.0 - lower(1.0 - share)), *value),
        }
    }
}

/// The low end of Wilson's interval, once half a trial is taken off the share.
#[inline(never)]
fn wilson_low(share: f64, per_trial: f64, quantile: f64) -> f64 {
    let (share, pull) = (larger(share - 0.5 * per_trial, 0.0), quantile * quantile * per_trial);
    (share + 0.5 * pull - sqrt(pull * (share * (1.0 - share) + 0.25 * pull))) / (1.0 + pull)
}
