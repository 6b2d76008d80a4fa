//! Estimates the raw values' pairs from a table whose bins hide the order of some, or refuses to.
//!
//! Two values that share a bin are close, so they are less well ordered than other pairs, unless
//! the model orders nearly all pairs well. For a normal copula, the order that is left among a
//! hidden share h of the pairs is about 0.7 h / (1 - tau) of tau. Guesses at splits lose a little
//! more, so 0.9 of that quotient is added back. The exact sums settle two cases that bins cannot: a
//! constant, and a prediction that is the truth plus a constant.
//!
//! The limits below were chosen on simulated models, as the widest that kept tau-b within 0.05.

use super::summary::Pairs;
use crate::arch::float::smaller;
use crate::{Result, Status};

/// The largest share of the pairs that the bins may hide.
const MOST_HIDDEN: f32 = 0.2;
/// The same for equal bins, where the hidden pairs gather in a few bins and so weigh more.
const MOST_SHARED: f32 = 0.12;
/// One in so many samples may be lost to coarseness, as in seven equal bins that are all as full.
const SAMPLES_FOR_COARSENESS: u64 = 50;
/// That limit shrinks for a model with a tau above 0.6, down to a tau of 1 less this.
const LEAST_DISORDER: f32 = 0.1;
/// One in so many samples may have its side of one bin's end guessed.
const SAMPLES_FOR_A_GUESS: u64 = 2;
/// Among few samples, h hidden pairs of all N move tau by up to 2 sqrt(h) / N through luck alone.
const MOST_LUCK: f32 = 0.05;

/// What a table's bins hide. Single precision is enough for an estimate, and on a microcontroller
/// takes a fraction of the time and the flash.
pub(crate) struct Blur {
    /// The pairs of unequal truths, and of unequal predictions, that share a bin, by their signs.
    pub hidden: [f32; 2],
    /// If the bins are equal: all the pairs that share one, and the predictions that are not levels.
    /// Such a bin may hold a few values whose signs happen to agree, so its ties are not trusted.
    pub in_equal_bins: Option<(f32, f32)>,
    /// [`fewest_samples`] for this table.
    pub fewest_samples: f32,
    /// The samples' worth of order that was lost in equal bins, if any were merged in.
    pub coarseness: Option<f32>,
}

/// The fewest samples that outweigh a table's past. So many may have been `guessed` onto the wrong side
/// of one bin's end, and `coarseness` samples' worth of order was lost in equal bins that were merged in.
pub(crate) fn fewest_samples(guessed: u64, coarseness: u64) -> u64 {
    (SAMPLES_FOR_A_GUESS * guessed).max(SAMPLES_FOR_COARSENESS * coarseness)
}

impl Blur {
    /// Corrects `pairs`, which has the table's score and the ties that the signs show. `scatter` gives
    /// the two variances and the covariance, times any factor. Unless the variances `may_be_equal`, it
    /// is seldom needed.
    #[inline(always)]
    pub fn correct(
        &self,
        pairs: &mut Pairs,
        may_be_equal: bool,
        scatter: impl FnOnce() -> [f64; 3],
    ) -> Result<()> {
        let count = pairs.count as f32;
        let all = 0.5 * count * (count - 1.0);
        let per_pair = 1.0 / all;
        let (truths, predictions) =
            (pairs.truth_differs as f32 * per_pair, pairs.prediction_differs as f32 * per_pair);
        let hidden = [self.hidden[0] * per_pair, self.hidden[1] * per_pair];
        // The limits are shares of the predictions that differ: if most tie, the rest is easily outweighed.
        let is_crowded = |(shared, rounded): (f32, f32)| {
            let unsure = if shared < rounded * count { shared } else { rounded * count } * per_pair;
            unsure > MOST_SHARED * predictions || unsure > MOST_LUCK * MOST_LUCK / 4.0 * all
        };
        // Such bins take more from a strong model, which has more order within each.
        let is_spoilt = |coarseness: f32| {
            let disorder = 1.0 - pairs.score.abs() as f32 * per_pair / predictions;
            let leeway = if disorder > LEAST_DISORDER { disorder } else { LEAST_DISORDER };
            SAMPLES_FOR_COARSENESS as f32 * coarseness > 2.5 * leeway * count * predictions
        };
        let fit =
            MOST_HIDDEN * truths * predictions - (hidden[0] * predictions + hidden[1] * truths);
        let is_fine = fit > 0.0
            && self.fewest_samples <= count * predictions
            && !self.coarseness.is_some_and(is_spoilt)
            && !self.in_equal_bins.is_some_and(is_crowded);
        if !is_fine || may_be_equal || pairs.score.to_bits() == 0 {
            // The sums cannot tell wild or tiny predictions apart, but signs and unsplit bins can.
            let is_blurred = [
                self.hidden[0] != 0.0,
                self.hidden[1] != 0.0 || (self.fewest_samples == 0.0 && predictions > 0.0),
            ];
            let (mut known, scatter) = (*pairs, scatter());
            if is_known_by_sums(&mut known, is_blurred, &scatter) {
                *pairs = known;
                return Ok(());
            } else if !is_fine {
                return Err(Status::BinsTooCoarse);
            }
        }
        let (share, order) =
            (hidden[0] + hidden[1], 0.9 * (hidden[0] * hidden[0] + hidden[1] * hidden[1]));
        let disorder = 1.0 - pairs.score.abs() as f32 * per_pair - 0.4 * share;
        let gain = if order < share * disorder { order / disorder } else { share };
        let most = smaller(pairs.truth_differs, pairs.prediction_differs);
        pairs.score =
            smaller(pairs.score.abs() * f64::from(1.0 + gain), most).copysign(pairs.score);
        Ok(())
    }
}

/// Sets the pairs if a side is constant, or if the samples lie on a line with a slope of 1 or -1.
#[cold]
#[inline(never)]
fn is_known_by_sums(
    pairs: &mut Pairs,
    is_blurred: [bool; 2],
    &[truth, prediction, shared]: &[f64; 3],
) -> bool {
    let differing = |pairs: f64, variance: f64, is_blurred: bool| {
        let varies = variance.to_bits() != 0 || is_blurred;
        f64::from_bits(if varies { pairs.to_bits().max(1f64.to_bits()) } else { 0 })
    };
    pairs.truth_differs = differing(pairs.truth_differs, truth, is_blurred[0]);
    pairs.prediction_differs = differing(pairs.prediction_differs, prediction, is_blurred[1]);
    if pairs.truth_differs.to_bits() == 0 || pairs.prediction_differs.to_bits() == 0 {
        pairs.score = 0.0;
        return true;
    }
    (pairs.score, pairs.prediction_differs) =
        (pairs.truth_differs.copysign(shared), pairs.truth_differs);
    truth.to_bits() == prediction.to_bits() && truth.to_bits() == shared.abs().to_bits()
}
