//! How well predictions order the samples.

use super::{correlation, need_a_pair, within_one};
use crate::Result;
use crate::summary::{Binning, PairKinds, Pairs};

/// Kendall's tau-a: concordant less discordant pairs, as a share of all pairs.
#[inline]
pub fn kendall_tau_a(pairs: &Pairs) -> Result<f64> {
    need_a_pair(pairs.count)?;
    Ok(within_one(pairs.score / (pairs.count * (pairs.count - 1.0) * 0.5)))
}

/// Kendall's tau-b, which allows for ties.
#[inline]
pub fn kendall_tau_b(pairs: &Pairs) -> Result<f64> {
    correlation(pairs.count, pairs.score, pairs.truth_differs, pairs.prediction_differs)
}

/// Spearman's rho, from the sums of products of mid-ranks that are centred on their mean.
#[inline]
pub fn spearman(count: f64, cross: f64, truth: f64, prediction: f64) -> Result<f64> {
    correlation(count, cross, truth, prediction)
}

/// A range, ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Bounds {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl PairKinds {
    fn all(&self) -> f64 {
        self.concordant + self.discordant + self.truth_tied + self.prediction_tied + self.both_tied
    }

    /// The pairs that a table shows as tied, but that the raw values may order either way.
    fn unresolved(&self, binning: Binning) -> f64 {
        match binning {
            Binning::Exact => 0.0,
            Binning::Predictions => self.prediction_tied,
            Binning::Both => self.truth_tied + self.prediction_tied + self.both_tied,
        }
    }

    /// The range of a measure that is highest when every unresolved pair is concordant.
    fn bounds(&self, binning: Binning, divisor: impl Fn(f64) -> f64) -> Bounds {
        let (score, unresolved) = (self.concordant - self.discordant, self.unresolved(binning));
        let highest = |score: f64| within_one((score + unresolved) / divisor(score + unresolved));
        Bounds { low: 0.0 - highest(-score), high: highest(score) }
    }
}

/// Hard bounds on the tau-a of the raw values behind a table that holds at least one pair.
pub fn kendall_tau_a_bounds(kinds: &PairKinds, binning: Binning) -> Bounds {
    kinds.bounds(binning, |_| kinds.all())
}

/// Hard bounds on the tau-b of the raw values behind a table, where that is defined.
pub fn kendall_tau_b_bounds(kinds: &PairKinds, binning: Binning) -> Bounds {
    let all = kinds.all();
    let truth_differs = kinds.concordant + kinds.discordant + kinds.prediction_tied;
    kinds.bounds(binning, |score| {
        let prediction_differs = match binning {
            Binning::Both => return all,
            Binning::Exact => all - kinds.both_tied - kinds.prediction_tied,
            // Ties among equal truths only shrink the divisor, which favours a positive score.
            Binning::Predictions if score > 0.0 => all - kinds.both_tied,
            Binning::Predictions => all,
        };
        libm::sqrt(truth_differs * prediction_differs)
    })
}
