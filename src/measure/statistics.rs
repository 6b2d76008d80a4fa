//! What a holder of samples must tell, for every measure to be read from it.

use core::ops::Range;

use super::counts::Table;
use super::precision::{Cut, PrecisionAt};
use super::summary::{Binning, Errors, LevelSums, PairKinds, Pairs, RankSums, Spread};
use super::table;
use crate::{Counters, Result, Scale, Status};

/// The summaries of up to 5 * 10^12 samples on a scale. It is not part of the stable interface.
///
/// Whatever keeps sums implements the first five methods, and with a [`Table`] the next three.
/// Whatever ranks without a table overrides those that would read it.
pub trait Statistics {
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
    fn binning(&self) -> Result<Binning> {
        Err(Status::NotKept)
    }

    /// The counts, with the scale's levels as rows and its prediction levels as columns.
    fn rank_table(&self) -> Option<impl Table> {
        None::<core::convert::Infallible>
    }

    /// The errors at one level of the truth; zeros if there is no such level.
    fn level_sums(&self, _level: u32) -> LevelSums {
        LevelSums::default()
    }

    /// The summary behind tau-a, tau-b and Somers' D. By default, pairs in one bin count as tied.
    fn pairs(&self) -> Result<Pairs> {
        Ok(self.pair_kinds()?.pairs(self.errors().count))
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    fn pair_kinds(&self) -> Result<PairKinds> {
        Ok(table::pair_kinds(&kept(self.rank_table())?))
    }

    /// Concordant less discordant pairs, among the [kinds](Statistics::pair_kinds).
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
}

/// [`Statistics::level_counts`], from [`Statistics::confusion`].
#[inline(never)]
pub(crate) fn level_counts(source: &(impl Statistics + ?Sized), level: u32) -> [u64; 3] {
    let (own, all) = (|| level..level.saturating_add(1), || 0..source.scale().levels());
    [source.confusion(own(), all()), source.confusion(all(), own()), source.confusion(own(), own())]
}

#[inline]
pub(crate) fn kept<T>(part: Option<T>) -> Result<T> {
    part.ok_or(Status::NotKept)
}
