//! How well predictions order the samples.

use super::{correlation, need_a_pair, within_one};
use crate::arch::float::{larger, smaller};
use crate::measure::summary::{Binning, PairKinds, Pairs};
use crate::{Measure, Result, Status};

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

/// Tau-a, tau-b or either Somers' D. Given a constant, this links only that measure's formula.
#[inline]
pub(crate) fn of_pairs(measure: Measure, pairs: &Pairs) -> Result<f64> {
    match measure {
        Measure::KendallTauA => kendall_tau_a(pairs),
        Measure::KendallTauB => kendall_tau_b(pairs),
        Measure::SomersDPrediction => somers_d_prediction(pairs),
        Measure::SomersDTruth => somers_d_truth(pairs),
        _ => Err(Status::InvalidArgument),
    }
}

/// Stuart's tau-c, given how many different truths and different predictions there are.
#[inline]
pub fn kendall_tau_c(count: f64, score: f64, [truths, predictions]: [u64; 2]) -> Result<f64> {
    need_a_pair(count)?;
    match (truths, predictions) {
        (..2, _) => Err(Status::ConstantTruth),
        (_, ..2) => Err(Status::ConstantPrediction),
        _ => {
            let fewer = truths.min(predictions) as f64;
            Ok(within_one(2.0 * score * fewer / (count * count * (fewer - 1.0))))
        }
    }
}

/// Goodman and Kruskal's gamma, which leaves out every tied pair.
#[inline]
pub fn gamma(count: f64, kinds: &PairKinds) -> Result<f64> {
    need_a_pair(count)?;
    let score = kinds.concordant - kinds.discordant;
    share(score, kinds.concordant + kinds.discordant, Status::NoOrderedPairs)
}

/// Somers' D of the prediction given the truth: the score over the pairs whose truths differ.
#[inline]
pub fn somers_d_prediction(pairs: &Pairs) -> Result<f64> {
    need_a_pair(pairs.count)?;
    share(pairs.score, pairs.truth_differs, Status::ConstantTruth)
}

/// Somers' D of the truth given the prediction: the score over the pairs whose predictions differ.
#[inline]
pub fn somers_d_truth(pairs: &Pairs) -> Result<f64> {
    need_a_pair(pairs.count)?;
    share(pairs.score, pairs.prediction_differs, Status::ConstantPrediction)
}

#[inline]
fn share(score: f64, pairs: f64, without_pairs: Status) -> Result<f64> {
    if pairs > 0.0 { Ok(within_one(score / pairs)) } else { Err(without_pairs) }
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
    /// What Kendall's tau needs, for `count` samples.
    #[inline]
    pub fn pairs(&self, count: f64) -> Pairs {
        let ordered = self.concordant + self.discordant;
        Pairs {
            count,
            score: self.concordant - self.discordant,
            truth_differs: ordered + self.prediction_tied,
            prediction_differs: ordered + self.truth_tied,
        }
    }

    fn all(&self) -> f64 {
        self.concordant + self.discordant + self.truth_tied + self.prediction_tied + self.both_tied
    }

    /// The pairs that a table shows as tied, but that the raw values may order either way.
    pub(crate) fn unresolved(&self, binning: Binning) -> f64 {
        match binning {
            Binning::Exact => 0.0,
            Binning::Predictions => self.prediction_tied,
            Binning::Both => self.truth_tied + self.prediction_tied + self.both_tied,
        }
    }
}

/// Hard bounds on the tau-a or the tau-b of the raw values behind a table, where that is defined.
/// Either is highest when every unresolved pair is concordant, and so is every `guessed` one.
pub(crate) fn kendall_bounds(
    measure: Measure,
    kinds: &PairKinds,
    binning: Binning,
    guessed: f64,
) -> Bounds {
    let (all, score) = (kinds.all(), kinds.concordant - kinds.discordant);
    let truth_differs = kinds.concordant + kinds.discordant + kinds.prediction_tied;
    let highest = |score: f64| {
        let score = score + kinds.unresolved(binning) + 2.0 * guessed;
        if measure == Measure::KendallTauA || binning == Binning::Both {
            return within_one(score / all);
        }
        // Ties among equal truths only shrink the divisor, which favours a positive score.
        let score = smaller(score, truth_differs);
        let prediction_differs =
            if score > 0.0 { larger(all - kinds.both_tied - guessed, score) } else { all };
        within_one(score / crate::arch::sqrt(truth_differs * prediction_differs))
    };
    Bounds { low: 0.0 - highest(-score), high: highest(score) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_on_tau_b_let_unresolved_and_guessed_pairs_go_either_way() {
        let kinds = PairKinds {
            concordant: 3.0,
            discordant: 1.0,
            truth_tied: 1.0,
            prediction_tied: 3.0,
            both_tied: 2.0,
        };
        let bounds =
            |guessed| kendall_bounds(Measure::KendallTauB, &kinds, Binning::Predictions, guessed);
        // Seven truths differ. With the three resolved, eight predictions do, and the score is 2 ± 3.
        assert_eq!(bounds(0.0), Bounds { low: -1.0 / 56f64.sqrt(), high: 5.0 / 56f64.sqrt() });
        // A guessed pair may be reversed, or tied.
        assert_eq!(bounds(1.0), Bounds { low: -3.0 / 7.0, high: 1.0 });
    }
}
