//! Reads a measure: finds the summary that it needs, and hands that to its formula.

use super::counts::Table;
use super::precision::{self, K, PrecisionAt};
use super::screening::{self, Screening};
use super::statistics::{Statistics, kept};
use super::summary::Binning;
use super::{agreement, error, rank};
use crate::arch::float::{larger, smaller, to_f64};
use crate::{Bounds, Classes, Measure, Result, Status};

/// A measure that is chosen at run time. This links every formula.
#[inline]
pub(crate) fn any(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    match measure {
        Measure::Auc => screening::auc(source),
        _ if measure.is_screening() => share_at_cutoff(source, measure),
        _ if measure.is_class() => class_measure(source, measure),
        _ => value_measure(source, measure),
    }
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
        KendallTauC => tau_c(source),
        Gamma => gamma(source),
        Spearman => spearman(source),
        PrecisionTopTenth => precision_at_k(source, &TOP_TENTH),
        PrecisionBottomTenth => precision_at_k(source, &BOTTOM_TENTH),
        Sensitivity | Specificity | Ppv | Npv | F1 => share_at_cutoff(source, measure),
        Auc => screening::auc(source),
        _ if measure.is_banded() => Classes::by_band(source)?.measure(measure),
        _ => Classes::by_level(source)?.measure(measure),
    }
}

#[inline(never)]
pub(crate) fn precision_at_k(source: &(impl Statistics + ?Sized), at: &PrecisionAt) -> Result<f64> {
    let cut = source.cut(at)?;
    if source.binning()? != Binning::Exact {
        // Bins that hide too much for tau blur the cut and the threshold too.
        source.pairs()?;
    }
    precision::precision_at_k(&cut)
}

#[inline(never)]
fn share_at_cutoff(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    Screening::of(source)?.measure(measure)
}

/// Apart from [`value_measure`], so that their stack frames do not add up.
#[inline(never)]
fn class_measure(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    if measure.is_banded() { Classes::by_band(source) } else { Classes::by_level(source) }?
        .measure(measure)
}

#[inline(never)]
fn value_measure(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    // The test lets the compiler drop the other measures from this copy.
    if measure.is_class() || measure.is_screening() {
        Err(Status::InvalidArgument)
    } else {
        named(source, measure)
    }
}

/// How far two estimates of gamma from one table's bins may lie apart.
const GAMMA_SLACK: f64 = 0.03;
const TOP_TENTH: PrecisionAt = PrecisionAt::highest(K::Share(0.1));
const BOTTOM_TENTH: PrecisionAt = PrecisionAt::lowest(K::Share(0.1));

#[inline(never)]
fn tau_c(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    let pairs = source.pairs()?;
    rank::kendall_tau_c(pairs.count, pairs.score, source.distinct()?)
}

#[inline(never)]
fn gamma(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    let (pairs, mut kinds) = (source.pairs()?, source.pair_kinds()?);
    if source.binning()? != Binning::Exact {
        // A pair that is really tied on both sides shares a cell, and is among each side's ties.
        let all = 0.5 * pairs.count * (pairs.count - 1.0);
        let both_tied =
            smaller(kinds.both_tied, all - larger(pairs.truth_differs, pairs.prediction_differs));
        let fewer = smaller(pairs.truth_differs, pairs.prediction_differs);
        let ordered =
            smaller(pairs.truth_differs + pairs.prediction_differs - all + both_tied, fewer);
        let ordered = larger(ordered, pairs.score.abs());
        // Where both sides mostly tie, that is a small difference of large estimates. So it must agree
        // with the table's own untied pairs, scaled up for those that each side's bins hide.
        let binned = kinds.pairs(pairs.count);
        let scaled = (kinds.concordant + kinds.discordant)
            * (pairs.truth_differs / binned.truth_differs)
            * (pairs.prediction_differs / binned.prediction_differs);
        let scaled = larger(smaller(scaled, fewer), pairs.score.abs());
        if pairs.score.abs() * (scaled - ordered).abs() > GAMMA_SLACK * scaled * ordered {
            return Err(Status::BinsTooCoarse);
        }
        (kinds.concordant, kinds.discordant) =
            (0.5 * (ordered + pairs.score), 0.5 * (ordered - pairs.score));
    }
    rank::gamma(pairs.count, &kinds)
}

#[inline(never)]
fn spearman(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    if source.binning()? != Binning::Exact {
        let tau = rank::kendall_tau_b(&source.pairs()?)?;
        if tau.abs() == 1.0 {
            return Ok(tau);
        }
    }
    let sums = source.rank_sums()?;
    rank::spearman(
        source.errors().count,
        to_f64(sums.cross),
        to_f64(sums.truth),
        to_f64(sums.prediction),
    )
}

/// Hard bounds on the raw values' tau-a or tau-b. They hold the estimate, if there is one.
#[inline(never)]
pub(crate) fn kendall_bounds(
    source: &(impl Statistics + ?Sized),
    measure: Measure,
) -> Result<Bounds> {
    let tau = source.pairs().and_then(|pairs| rank::of_pairs(measure, &pairs));
    let tau = if tau == Err(Status::BinsTooCoarse) { None } else { Some(tau?) };
    let (Some(table), binning @ (Binning::Predictions | Binning::Both)) =
        (source.rank_table(), source.binning()?)
    else {
        return kept(tau).map(|tau| Bounds { low: tau, high: tau });
    };
    let bounds =
        rank::kendall_bounds(measure, &source.pair_kinds()?, binning, table.guessed_pairs());
    Ok(tau.map_or(bounds, |tau| Bounds {
        low: smaller(bounds.low, tau),
        high: larger(bounds.high, tau),
    }))
}
