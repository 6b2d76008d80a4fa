//! What a holder of samples must tell, for every measure to be read from it.

use core::ops::Range;

use super::precision::{self, Cut, K, PrecisionAt};
use super::{agreement, chance, error, rank, table};
use crate::summary::{
    Binning, Errors, LevelSums, PairKinds, Pairs, RankSums, Scatter, Spread, Table, to_f64,
};
use crate::{Bands, Chance, Classes, Counters, Measure, Report, Result, Scale, Status};

/// The summaries of up to 5 * 10^12 samples on a scale, and every measure of them.
///
/// Whatever keeps sums and a [`Table`] implements the first eight methods, and gets the rest.
/// Whatever ranks without a table overrides those that would read it.
pub trait Summaries {
    /// The scale of the samples.
    fn scale(&self) -> &Scale;

    /// The refused samples and wild predictions.
    fn counters(&self) -> Counters;

    /// The sums of the errors.
    fn errors(&self) -> Errors;

    /// The central moments.
    fn spread(&self) -> Spread;

    /// The mean of the truth, in the scale's units. Any finite value if there are no samples.
    fn truth_mean(&self) -> f64;

    /// Which values are ranked by their bin, or [`Status::NotKept`] if ranks are not kept.
    fn binning(&self) -> Result<Binning>;

    /// The counts, with the scale's levels as rows and its prediction levels as columns.
    fn rank_table(&self) -> Option<impl Table>;

    /// The errors at one level of the truth; zeros if there is no such level.
    fn level_sums(&self, level: u32) -> LevelSums;

    /// The summary behind tau-a, tau-b and Somers' D. By default, pairs in one bin count as tied.
    fn pairs(&self) -> Result<Pairs> {
        Ok(self.pair_kinds()?.pairs(self.errors().count))
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    fn pair_kinds(&self) -> Result<PairKinds> {
        Ok(table::pair_kinds(&kept(self.rank_table())?))
    }

    /// Concordant less discordant pairs, among the [kinds](Summaries::pair_kinds).
    fn score(&self) -> Result<f64> {
        self.pair_kinds().map(|kinds| kinds.concordant - kinds.discordant)
    }

    /// The summary behind Spearman's rho.
    fn rank_sums(&self) -> Result<RankSums> {
        Ok(table::rank_sums(&kept(self.rank_table())?))
    }

    /// How many different truths, and different predictions, the ranks tell apart.
    fn distinct(&self) -> Result<[u64; 2]> {
        Ok(table::occupied(&kept(self.rank_table())?))
    }

    /// The summary behind a precision@k.
    fn cut(&self, at: &PrecisionAt) -> Result<Cut> {
        table::cut(&kept(self.rank_table())?, self.scale(), at)
    }

    /// The samples whose truth, and whose prediction's nearest level, lie in these ranges of
    /// levels, counted from the scale's lowest.
    fn confusion(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        self.rank_table().map_or(0, |table| table::confusion(&table, truth, predicted))
    }

    /// The samples whose truth is at a level, those whose prediction is nearest to it, and those
    /// for which both hold.
    fn level_counts(&self, level: u32) -> [u64; 3] {
        level_counts(self, level)
    }

    /// Visits all samples as a true level, a predicted level and a count. The order is not fixed,
    /// and two visits may have the same levels.
    fn for_each_level_pair(&self, visit: impl FnMut(u32, u32, u64)) {
        if let Some(table) = self.rank_table() {
            table::for_each_level_pair(&table, visit);
        }
    }

    /// A median of the raw truths and their mean distance from it, if those are at hand.
    fn raw_median(&self) -> Option<(f64, f64)> {
        None
    }

    /// The class measures, with each level as a class.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline)]
    fn by_level(&self) -> Result<Classes<'_, Self>> {
        Classes::new(self, Bands::NONE)
    }

    /// The class measures, with each of the scale's own bands as a class.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline)]
    fn by_band(&self) -> Result<Classes<'_, Self>> {
        let bands = *self.scale().bands();
        if bands.is_none() { Err(Status::NotKept) } else { Classes::new(self, bands) }
    }

    /// The class measures, with each of `bands` as a class.
    #[inline]
    fn by_bands(&self, bands: &Bands) -> Result<Classes<'_, Self>> {
        bands.check(self.scale().levels())?;
        if bands.is_none() { Err(Status::InvalidBands) } else { Classes::new(self, *bands) }
    }

    /// Precision@k at either end.
    fn precision_at_k(&self, at: &PrecisionAt) -> Result<f64> {
        precision::precision_at_k(&self.cut(at)?)
    }

    /// Every measure with its status. To save stack, [`Report::fill`] one that lives elsewhere.
    fn report(&self) -> Report {
        let mut report = Report::new();
        report.fill(self);
        report
    }

    /// The best constant prediction for a measure, its score, and the model's skill over it.
    ///
    /// A constant has no correlation, so Pearson's and the rank correlations give
    /// [`Status::ConstantPrediction`].
    fn chance(&self, measure: Measure) -> Result<Chance> {
        chance::chance(self, measure)
    }

    /// One shared copy of [`Summaries::measure`], for a measure that is chosen at run time.
    #[inline]
    fn any_measure(&self, measure: Measure) -> Result<f64> {
        if measure.is_class() { class_measure(self, measure) } else { value_measure(self, measure) }
    }

    /// Any measure. Given a constant, this links only that measure's formula.
    #[inline(always)]
    fn measure(&self, measure: Measure) -> Result<f64> {
        use Measure::*;
        match measure {
            Mse => error::mse(&self.errors()),
            Rmse => error::rmse(&self.errors()),
            Mae => error::mae(&self.errors()),
            Bias => error::bias(&self.errors()),
            Nrmse => error::nrmse(&self.errors(), self.scale().span()),
            MacroMae => error::macro_mae(self),
            MacroRmse => error::macro_rmse(self),
            Pearson => agreement::pearson(&self.spread()),
            Ccc => agreement::ccc(&self.spread()),
            KendallTauA | KendallTauB | SomersDPrediction | SomersDTruth => {
                rank::of_pairs(measure, &self.pairs()?)
            }
            KendallTauC => tau_c(self, self.score()?),
            Gamma => gamma(self, &self.pair_kinds()?),
            Spearman => spearman(self, &self.rank_sums()?),
            PrecisionTopTenth => self.precision_at_k(&TOP_TENTH),
            PrecisionBottomTenth => self.precision_at_k(&BOTTOM_TENTH),
            _ if measure.is_banded() => self.by_band()?.measure(measure),
            _ => self.by_level()?.measure(measure),
        }
    }
}

/// [`Summaries::level_counts`], from [`Summaries::confusion`].
#[inline(never)]
pub(crate) fn level_counts(source: &(impl Summaries + ?Sized), level: u32) -> [u64; 3] {
    let (own, all) = (|| level..level.saturating_add(1), || 0..source.scale().levels());
    [source.confusion(own(), all()), source.confusion(all(), own()), source.confusion(own(), own())]
}

/// Apart from [`value_measure`], whose frame is large, since the class measures go deepest.
#[inline(never)]
fn class_measure(source: &(impl Summaries + ?Sized), measure: Measure) -> Result<f64> {
    if measure.is_banded() { source.by_band() } else { source.by_level() }?.measure(measure)
}

#[inline(never)]
fn value_measure(source: &(impl Summaries + ?Sized), measure: Measure) -> Result<f64> {
    // The test lets the compiler drop the class measures from this copy.
    if measure.is_class() { Err(Status::InvalidArgument) } else { source.measure(measure) }
}

const TOP_TENTH: PrecisionAt = PrecisionAt::highest(K::Share(0.1));
const BOTTOM_TENTH: PrecisionAt = PrecisionAt::lowest(K::Share(0.1));

#[inline(always)]
pub(crate) fn kept<T>(part: Option<T>) -> Result<T> {
    part.ok_or(Status::NotKept)
}

/// 1 or -1 if binning hides that each prediction is its truth, or its negation, plus a constant.
#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn hidden_line(source: &(impl Summaries + ?Sized)) -> Option<f64> {
    if source.binning() == Ok(Binning::Exact) {
        return None;
    }
    let spread = source.spread();
    let is_line = Scatter::of(&spread).is_line() && spread.covariance != 0.0;
    is_line.then_some(1f64.copysign(spread.covariance))
}

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn blaming_bins(source: &(impl Summaries + ?Sized), reading: Result<f64>) -> Result<f64> {
    reading.or_else(|status| Scatter::of(&source.spread()).blame_bins().and(Err(status)))
}

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn tau_c(source: &(impl Summaries + ?Sized), score: f64) -> Result<f64> {
    blaming_bins(source, rank::kendall_tau_c(source.errors().count, score, source.distinct()?))
}

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn gamma(source: &(impl Summaries + ?Sized), kinds: &PairKinds) -> Result<f64> {
    hidden_line(source)
        .map_or_else(|| blaming_bins(source, rank::gamma(source.errors().count, kinds)), Ok)
}

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn spearman(source: &(impl Summaries + ?Sized), sums: &RankSums) -> Result<f64> {
    let [cross, truth, prediction] = [sums.cross, sums.truth, sums.prediction].map(to_f64);
    hidden_line(source).map_or_else(
        || blaming_bins(source, rank::spearman(source.errors().count, cross, truth, prediction)),
        Ok,
    )
}
