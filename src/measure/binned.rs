//! Estimates the raw values' pairs from a table whose bins hide the order of some, or refuses to.
//!
//! Two values that share a bin are close, so they are less well ordered than other pairs, unless the
//! model orders nearly all pairs well. For a normal copula, the order that is left among a hidden
//! share h of the pairs is about 0.7 h / (1 - tau) of tau, and that much is added back. The exact sums
//! settle two cases that bins cannot: a constant, and a prediction that is the truth plus a constant.
//!
//! The limits below were chosen on simulated models, as the widest that kept tau-b within 0.05.

use super::summary::Pairs;
use crate::arch::float::smaller;
use crate::{Result, Status};

/// The largest share of the pairs that the bins may hide.
const MOST_HIDDEN: f64 = 0.2;
/// The most coarseness for each sample: what five equal bins that were all as full would have.
const MOST_COARSENESS: f64 = 0.04;
/// Among few samples, h hidden pairs of all N move tau by up to 2 sqrt(h) / N through luck alone.
const MOST_LUCK: f64 = 0.05;

/// What a table's bins hide.
pub(crate) struct Blur {
    /// The pairs of unequal truths, and of unequal predictions, that share a bin, by their signs.
    pub hidden: [f64; 2],
    /// If the bins are equal: all the pairs that share one, and the predictions that are not levels.
    /// Such a bin may hold a few values whose signs happen to agree, so its ties are not trusted.
    pub in_equal_bins: Option<(f64, f64)>,
    /// How many samples' worth of order was lost in equal bins that have since been merged in.
    pub coarseness: f64,
}

impl Blur {
    /// `counted` has the table's score, and the ties that the signs show. `scatter` gives the two
    /// variances and the covariance, times any factor. Unless the variances `may_be_equal`, it is
    /// seldom needed.
    #[inline(always)]
    pub fn estimate(
        &self,
        counted: Pairs,
        may_be_equal: bool,
        scatter: impl FnOnce() -> [f64; 3],
    ) -> Result<Pairs> {
        let all = 0.5 * counted.count * (counted.count - 1.0);
        let is_too_coarse = self.is_too_coarse(&counted, all);
        if is_too_coarse || may_be_equal || counted.score.to_bits() == 0 {
            if let Some(known) = known_by_sums(&counted, self.hidden, scatter()) {
                return Ok(known);
            }
            if is_too_coarse
                || counted.truth_differs.to_bits() == 0
                || counted.prediction_differs.to_bits() == 0
            {
                return Err(Status::BinsTooCoarse);
            }
        }
        Ok(Pairs { score: self.restored_score(&counted, all), ..counted })
    }

    #[inline(always)]
    fn is_too_coarse(&self, counted: &Pairs, all: f64) -> bool {
        let Pairs { count, truth_differs: truths, prediction_differs: predictions, .. } = *counted;
        let crowd = |(shared, rounded): (f64, f64)| {
            let unsure = smaller(shared, rounded * count);
            unsure > MOST_HIDDEN * all || 4.0 * unsure > MOST_LUCK * MOST_LUCK * all * all
        };
        self.hidden[0] * predictions + self.hidden[1] * truths > MOST_HIDDEN * truths * predictions
            || self.coarseness > MOST_COARSENESS * count
            || self.in_equal_bins.is_some_and(crowd)
    }

    #[inline(always)]
    fn restored_score(&self, counted: &Pairs, all: f64) -> f64 {
        let ([truths, predictions], score) = (self.hidden, counted.score.abs());
        let (hidden, order) =
            (truths + predictions, 0.7 * (truths * truths + predictions * predictions));
        let disorder = all - score - 0.4 * hidden;
        let (gain, among) =
            if order < hidden * disorder { (order, all * disorder) } else { (hidden, all) };
        let most = smaller(counted.truth_differs, counted.prediction_differs);
        smaller(score + score * gain / among, most).copysign(counted.score)
    }
}

/// The pairs of a constant, or of a line with a slope of 1 or -1.
#[cold]
#[inline(never)]
fn known_by_sums(
    counted: &Pairs,
    hidden: [f64; 2],
    [truth, prediction, shared]: [f64; 3],
) -> Option<Pairs> {
    // Predictions too small for the sums have no variance, but unlike signs.
    let is_constant = [
        truth.to_bits() | hidden[0].to_bits() == 0,
        prediction.to_bits() | hidden[1].to_bits() == 0,
    ];
    let differs = |pairs: f64, is_constant| {
        if is_constant {
            0.0
        } else if pairs.to_bits() == 0 {
            1.0
        } else {
            pairs
        }
    };
    let truth_differs = differs(counted.truth_differs, is_constant[0]);
    if is_constant[0] || is_constant[1] {
        let prediction_differs = differs(counted.prediction_differs, is_constant[1]);
        return Some(Pairs { score: 0.0, truth_differs, prediction_differs, ..*counted });
    }
    let is_line =
        truth.to_bits() == prediction.to_bits() && truth.to_bits() == shared.abs().to_bits();
    is_line.then_some(Pairs {
        score: truth_differs.copysign(shared),
        truth_differs,
        prediction_differs: truth_differs,
        ..*counted
    })
}
