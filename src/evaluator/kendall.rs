//! Kendall's tau and its bounds.

use super::Evaluator;
use crate::accumulate::rank_table::TableHead;
use crate::measure::rank;
use crate::measure::table::pair_kinds;
use crate::summary::{Binning, PairKinds, Pairs, Scatter};
use crate::{Bounds, Result, Status};

impl Evaluator {
    /// Kendall's tau-b, in constant time. Where ranks are [binned](Self::binning) it estimates
    /// the raw values' tau-b, and [`Evaluator::kendall_bounds`] says how far off it can be.
    #[cfg_attr(simd, inline)]
    #[cfg_attr(not(simd), inline(never))]
    pub fn kendall_tau_b(&self) -> Result<f64> {
        rank::kendall_tau_b(&self.pairs()?)
    }

    /// Kendall's tau-a, in constant time.
    #[inline]
    pub fn kendall_tau_a(&self) -> Result<f64> {
        rank::kendall_tau_a(&self.pairs()?)
    }

    /// Hard bounds on the raw values' tau-b. They coincide if ranks are exact; if not, finding
    /// them takes one pass over the table.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale};
    /// # let mut memory = Memory::<4096>::new();
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
    /// // 4.4 and 3.6 share a level, which hides their order.
    /// evaluator.push_many(&[1, 2, 9], &[4.4, 3.6, 8.0])?;
    /// let bounds = evaluator.kendall_bounds()?;
    /// assert_eq!((bounds.low, bounds.high), (1.0 / 3.0, 1.0));
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    pub fn kendall_bounds(&self) -> Result<Bounds> {
        self.bounds_around(self.kendall_tau_b(), rank::kendall_tau_b_bounds)
    }

    /// Hard bounds on the raw values' tau-a.
    pub fn kendall_tau_a_bounds(&self) -> Result<Bounds> {
        self.bounds_around(self.kendall_tau_a(), rank::kendall_tau_a_bounds)
    }

    /// Which values, if any, are ranked by their bin and not by themselves.
    #[inline]
    pub fn binning(&self) -> Result<Binning> {
        if self.window_ranks().is_some() {
            return Ok(Binning::Exact);
        }
        let table = self.table().ok_or(Status::NotKept)?;
        Ok(Binning::of_table(table.head.rounded != 0, self.header.leveller.is_ordinal()))
    }

    /// The summary behind tau-a and tau-b.
    #[cfg_attr(simd, inline)]
    #[cfg_attr(not(simd), inline(never))]
    pub fn pairs(&self) -> Result<Pairs> {
        let sums = &self.header.sums;
        let Some(head) = self.cells.get(self.header.layout.table()).and_then(TableHead::new) else {
            return self.window_ranks().map(|ranks| ranks.pairs(sums.count)).ok_or(Status::NotKept);
        };
        let all = ((u64::from(sums.count) * u64::from(sums.count.wrapping_sub(1))) / 2) as i64;
        let differs = |ties: i64| all - ties.max(0);
        let pairs = Pairs::of_counts(
            sums.count,
            head.score,
            differs(head.truth_ties),
            differs(head.prediction_ties),
        );
        // Two quick tests rule out what the sums could add.
        if head.rounded != 0 && (head.score == 0 || sums.variances_may_be_equal()) {
            pairs.knowing(Scatter(sums.rounded_scatter()), self.is_in_one_bin())
        } else {
            Ok(pairs)
        }
    }

    #[cfg_attr(simd, cold)]
    fn is_in_one_bin(&self) -> bool {
        self.table().is_some_and(|table| table.tree.is_one_row_or_column(self.header.sums.count))
    }

    /// Each sample's mid-ranks in a window that ranks exactly, doubled and centred on zero.
    pub(super) fn window_mid_ranks(&self) -> Option<impl Iterator<Item = (i32, i32)> + Clone + '_> {
        self.window_ranks().map(|ranks| ranks.centred(self.header.sums.count))
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    #[inline(always)]
    pub fn pair_kinds(&self) -> Result<PairKinds> {
        match self.window_ranks() {
            Some(ranks) => Ok(ranks.pair_kinds(self.header.sums.count)),
            None => self.table().map(|table| pair_kinds(&table.tree)).ok_or(Status::NotKept),
        }
    }

    fn bounds_around(
        &self,
        tau: Result<f64>,
        bounds: fn(&PairKinds, Binning) -> Bounds,
    ) -> Result<Bounds> {
        // With no order to go on there is no estimate, but there are still bounds, around zero.
        let tau = if tau == Err(Status::BinsTooCoarse) { 0.0 } else { tau? };
        let Bounds { low, high } = match self.binning()? {
            Binning::Exact => return Ok(Bounds { low: tau, high: tau }),
            binning => bounds(&self.pair_kinds()?, binning),
        };
        // `min` and `max` would be calls to the C library on firmware.
        Ok(Bounds {
            low: if low < tau { low } else { tau },
            high: if high > tau { high } else { tau },
        })
    }
}
