//! Reads a measure: finds the summary that it needs, and hands that to its formula.

use super::precision::{self, K, PrecisionAt};
use super::statistics::Statistics;
use super::summary::{Binning, PairKinds, RankSums, Scatter};
use super::{agreement, error, rank};
use crate::arch::float::to_f64;
use crate::{Classes, Measure, Result, Status};

/// A measure that is chosen at run time. This links every formula.
#[inline]
pub(crate) fn any(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    if measure.is_class() { class_measure(source, measure) } else { value_measure(source, measure) }
}

/// A measure that is a constant. This links only its formula.
#[inline(always)]
pub(crate) fn named(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    use Measure::*;
    match measure {
        Mse => error::mse(&source.errors()),
        Rmse => error::rmse(&source.errors()),
        Mae => error::mae(&source.errors()),
        Bias => error::bias(&source.errors()),
        Nrmse => error::nrmse(&source.errors(), source.scale().span()),
        MacroMae => error::macro_mae(source),
        MacroRmse => error::macro_rmse(source),
        Pearson => agreement::pearson(&source.spread()),
        Ccc => agreement::ccc(&source.spread()),
        KendallTauA | KendallTauB | SomersDPrediction | SomersDTruth => {
            rank::of_pairs(measure, &source.pairs()?)
        }
        KendallTauC => tau_c(source, source.score()?),
        Gamma => gamma(source, &source.pair_kinds()?),
        Spearman => spearman(source, &source.rank_sums()?),
        PrecisionTopTenth => precision_at_k(source, &TOP_TENTH),
        PrecisionBottomTenth => precision_at_k(source, &BOTTOM_TENTH),
        _ if measure.is_banded() => Classes::by_band(source)?.measure(measure),
        _ => Classes::by_level(source)?.measure(measure),
    }
}

pub(crate) fn precision_at_k(source: &(impl Statistics + ?Sized), at: &PrecisionAt) -> Result<f64> {
    precision::precision_at_k(&source.cut(at)?)
}

/// Apart from [`value_measure`], so that their stack frames do not add up.
#[inline(never)]
fn class_measure(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    if measure.is_banded() { Classes::by_band(source) } else { Classes::by_level(source) }?
        .measure(measure)
}

#[inline(never)]
fn value_measure(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    // The test lets the compiler drop the class measures from this copy.
    if measure.is_class() { Err(Status::InvalidArgument) } else { named(source, measure) }
}

const TOP_TENTH: PrecisionAt = PrecisionAt::highest(K::Share(0.1));
const BOTTOM_TENTH: PrecisionAt = PrecisionAt::lowest(K::Share(0.1));

/// 1 or -1 if binning hides that each prediction is its truth, or its negation, plus a constant.
#[inline(never)]
fn hidden_line(source: &(impl Statistics + ?Sized)) -> Option<f64> {
    if source.binning() == Ok(Binning::Exact) {
        return None;
    }
    let spread = source.spread();
    let is_line = Scatter::of(&spread).is_line() && spread.covariance != 0.0;
    is_line.then_some(1f64.copysign(spread.covariance))
}

#[inline(never)]
fn blaming_bins(source: &(impl Statistics + ?Sized), reading: Result<f64>) -> Result<f64> {
    reading.or_else(|status| Scatter::of(&source.spread()).blame_bins().and(Err(status)))
}

#[inline(never)]
fn tau_c(source: &(impl Statistics + ?Sized), score: f64) -> Result<f64> {
    blaming_bins(source, rank::kendall_tau_c(source.errors().count, score, source.distinct()?))
}

#[inline(never)]
fn gamma(source: &(impl Statistics + ?Sized), kinds: &PairKinds) -> Result<f64> {
    hidden_line(source)
        .map_or_else(|| blaming_bins(source, rank::gamma(source.errors().count, kinds)), Ok)
}

#[inline(never)]
fn spearman(source: &(impl Statistics + ?Sized), sums: &RankSums) -> Result<f64> {
    let [cross, truth, prediction] = [sums.cross, sums.truth, sums.prediction].map(to_f64);
    hidden_line(source).map_or_else(
        || blaming_bins(source, rank::spearman(source.errors().count, cross, truth, prediction)),
        Ok,
    )
}
