//! Central moments of any finite samples, and how two sets of them merge.

use zerocopy::FromBytes;

use super::wide_float::WideFloat;
use crate::measure::summary::{Errors, Spread};

/// The mean and scatter of the truth, or of the predictions.
#[derive(Clone, Copy, Debug, FromBytes)]
pub(crate) struct Marginal {
    /// The mean, rounded.
    pub(crate) mean: f64,
    /// What the rounding left out. With it, a large offset costs no digits.
    pub(super) remainder: WideFloat,
    /// The sum of squared distances from the mean.
    pub(crate) scatter: WideFloat,
}

impl Marginal {
    const fn constant(mean: f64) -> Self {
        Self { mean, remainder: WideFloat::ZERO, scatter: WideFloat::ZERO }
    }

    /// Moves all that it can of the remainder into the mean.
    #[inline]
    fn round(&mut self) {
        let base = WideFloat::from(self.mean);
        self.mean = (base + self.remainder).in_units(0).clamp(f64::MIN, f64::MAX);
        self.remainder += base - self.mean.into();
    }

    /// Takes in `other`, which has `share` of all the samples. Gives the gap between the means.
    #[inline(always)]
    fn merge(&mut self, other: &Self, share: WideFloat, weight: WideFloat) -> WideFloat {
        let gap =
            WideFloat::from(other.mean) - self.mean.into() + (other.remainder - self.remainder);
        self.scatter += other.scatter + gap * gap * weight;
        self.remainder += gap * share;
        gap
    }
}

/// FloatSums about the means, and sums over `prediction - truth`.
#[derive(Clone, Copy, Debug, FromBytes)]
pub(crate) struct Central {
    pub(crate) count: u64,
    pub(crate) truth: Marginal,
    pub(crate) prediction: Marginal,
    pub(super) joint_scatter: WideFloat,
    pub(super) signed: WideFloat,
    pub(super) absolute: WideFloat,
    pub(super) squared: WideFloat,
}

impl Central {
    pub(crate) const EMPTY: Self = Self {
        count: 0,
        truth: Marginal::constant(0.0),
        prediction: Marginal::constant(0.0),
        joint_scatter: WideFloat::ZERO,
        signed: WideFloat::ZERO,
        absolute: WideFloat::ZERO,
        squared: WideFloat::ZERO,
    };

    /// Takes one finite sample of any size.
    #[inline(never)]
    pub(crate) fn push(&mut self, truth: f64, prediction: f64) {
        let error = WideFloat::from(prediction) - truth.into();
        self.merge(&Self {
            count: 1,
            truth: Marginal::constant(truth),
            prediction: Marginal::constant(prediction),
            joint_scatter: WideFloat::ZERO,
            signed: error,
            absolute: if prediction < truth { WideFloat::ZERO - error } else { error },
            squared: error * error,
        });
    }

    /// The caller has checked that the two counts fit in one.
    #[inline]
    pub(crate) fn merge(&mut self, other: &Self) {
        if other.count != 0 {
            self.join(other);
            self.truth.round();
            self.prediction.round();
        }
    }

    /// [`merge`](Self::merge), for a reader that needs no means. `other` is not empty.
    #[inline(always)]
    pub(crate) fn join(&mut self, other: &Self) {
        if self.count == 0 { *self = *other } else { self.combine(other) }
    }

    /// Chan's pairwise update. Out of line on firmware, to save stack.
    #[inline(never)]
    fn combine(&mut self, other: &Self) {
        let count = self.count + other.count;
        let share = other.count as f64 / count as f64;
        let (share, weight) = (WideFloat::from(share), WideFloat::from(share * self.count as f64));
        let truth_gap = self.truth.merge(&other.truth, share, weight);
        let prediction_gap = self.prediction.merge(&other.prediction, share, weight);
        self.joint_scatter += other.joint_scatter + truth_gap * prediction_gap * weight;
        self.signed += other.signed;
        self.absolute += other.absolute;
        self.squared += other.squared;
        self.count = count;
    }

    /// The errors in units of `2^unit`, chosen so that they fit in doubles, and `unit`.
    pub(crate) fn errors(&self) -> (Errors, i32) {
        let unit = root_unit(self.squared.exponent());
        let errors = Errors {
            count: self.count as f64,
            signed: self.signed.in_units(unit),
            absolute: self.absolute.in_units(unit),
            squared: self.squared.in_units(2 * unit),
        };
        (errors, unit)
    }

    /// The spread with both axes in one unit, as concordance needs.
    pub(crate) fn spread(&self) -> Spread {
        let scatter = self.truth.scatter.exponent().max(self.prediction.scatter.exponent());
        let unit = root_unit(scatter.max(self.squared.exponent()));
        self.spread_in(unit, unit)
    }

    /// The spread with each axis in a unit of its own, which correlation does not notice.
    pub(crate) fn spread_by_axis(&self) -> Spread {
        let unit = |axis: &Marginal| root_unit(axis.scatter.exponent());
        self.spread_in(unit(&self.truth), unit(&self.prediction))
    }

    fn spread_in(&self, truth_unit: i32, prediction_unit: i32) -> Spread {
        let count = self.count as f64;
        Spread {
            count,
            truth_variance: self.truth.scatter.in_units(2 * truth_unit) / count,
            prediction_variance: self.prediction.scatter.in_units(2 * prediction_unit) / count,
            covariance: self.joint_scatter.in_units(truth_unit + prediction_unit) / count,
            bias: self.signed.in_units(truth_unit) / count,
        }
    }
}

/// The unit for values whose squares have this exponent.
fn root_unit(exponent: Option<i32>) -> i32 {
    exponent.unwrap_or(0) / 2
}
