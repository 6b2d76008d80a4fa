//! What a holder of samples must tell, for every measure to be read from it.

use core::ops::Range;

use super::counts::{Side, Table};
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

    /// The number of samples.
    fn count(&self) -> u64 {
        self.errors().count as i64 as u64
    }

    /// Which values are ranked by their bin, or [`Status::NotKept`] if ranks are not kept.
    fn binning(&self) -> Result<Binning> {
        Err(Status::NotKept)
    }

    /// The counts, by bin.
    fn rank_table(&self) -> Option<impl Table> {
        None::<core::convert::Infallible>
    }

    /// The errors at one level of the truth; zeros if there is no such level.
    fn level_sums(&self, _level: u32) -> LevelSums {
        LevelSums::default()
    }

    /// The summary behind tau and Somers' D. Where ranks are binned, it estimates the raw values'.
    fn pairs(&self) -> Result<Pairs> {
        Err(Status::NotKept)
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    fn pair_kinds(&self) -> Result<PairKinds> {
        Err(Status::NotKept)
    }

    /// The summary behind Spearman's rho.
    fn rank_sums(&self) -> Result<RankSums> {
        Ok(table::rank_sums(&kept(self.rank_table())?))
    }

    /// How many different truths, and different predictions, there are. Bins give an estimate.
    fn distinct(&self) -> Result<[u64; 2]> {
        Ok(kept(self.rank_table())?.distinct())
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

    /// The samples whose truth is at a level, and whose prediction is nearest to it.
    fn hits(&self, level: u32) -> u64 {
        self.confusion(level..level + 1, level..level + 1)
    }

    /// The samples whose truth, or whose prediction's nearest level, lies in a range of levels.
    fn margin(&self, side: Side, levels: Range<u32>) -> u64 {
        self.rank_table().map_or(0, |table| table::margin(&table, side, levels))
    }

    /// Visits all samples as a true level, a predicted level and a count. The order is not fixed,
    /// and two visits may have the same levels.
    fn for_each_level_pair(&self, visit: impl FnMut(u32, u32, u64)) {
        if let Some(table) = self.rank_table() {
            table::for_each_level_pair(&table, visit);
        }
    }

    /// Visits each prediction, or each bin of them, in rising order. It gives the samples whose truth
    /// is below the level `cutoff`, and the rest.
    fn for_each_prediction(&self, cutoff: u32, visit: &mut dyn FnMut([u64; 2])) {
        if let Some(table) = self.rank_table() {
            table::split_columns(&table, cutoff, visit);
        }
    }

    /// A median of the raw truths and their mean distance from it, if those are at hand.
    fn raw_median(&self) -> Option<(f64, f64)> {
        None
    }
}

#[inline]
pub(crate) fn kept<T>(part: Option<T>) -> Result<T> {
    part.ok_or(Status::NotKept)
}
