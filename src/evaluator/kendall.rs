//! Kendall's tau and its bounds.

use super::Evaluator;
use crate::measure::rank;
use crate::measure::summary::{Binning, PairKinds, Pairs, Scatter};
use crate::measure::table::{occupied, pair_kinds_given};
use crate::state::table::view::TableHead;
use crate::{Bounds, Result, Status};

impl Evaluator {
    /// Kendall's tau-b, in constant time. Where ranks are [binned](Self::binning) it estimates
    /// the raw values' tau-b, and [`Evaluator::kendall_bounds`] says how far off it can be.
    #[inline(never)]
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
        Ok(Binning::of_table(table.head.rounded != 0, self.header.levels.is_ordinal()))
    }

    /// The summary behind tau-a and tau-b.
    #[inline(always)]
    pub fn pairs(&self) -> Result<Pairs> {
        let mut pairs = self.counted_pairs()?;
        if self.table_head().is_some_and(|head| self.sums_may_know_more(head)) {
            pairs.correct_by(self.scatter()?);
        }
        Ok(pairs)
    }

    #[cold]
    #[inline(never)]
    fn scatter(&self) -> Result<Scatter> {
        let is_in_one_bin = || self.table().is_some_and(|table| occupied(&table.tree).contains(&1));
        Scatter::new(self.header.sums.rounded_scatter()).unless_hidden(is_in_one_bin)
    }

    /// Two quick tests, which rule out what the sums could add to the table's pairs.
    #[inline(always)]
    fn sums_may_know_more(&self, head: &TableHead) -> bool {
        head.rounded != 0 && (head.score == 0 || self.header.sums.variances_may_be_equal())
    }

    #[inline(always)]
    fn table_head(&self) -> Option<&TableHead> {
        // The table comes first among the cells.
        TableHead::new(&self.cells).filter(|_| !self.header.layout.table().is_empty())
    }

    #[inline]
    fn counted_pairs(&self) -> Result<Pairs> {
        let count = self.header.sums.count;
        let [score, truth_differs, prediction_differs] = match self.table_head() {
            Some(head) => {
                let all = ((u64::from(count) * u64::from(count.wrapping_sub(1))) / 2) as i64;
                [head.score, all - head.truth_ties.max(0), all - head.prediction_ties.max(0)]
            }
            None => self.window_ranks().ok_or(Status::NotKept)?.pairs(count),
        };
        Ok(Pairs {
            count: f64::from(count),
            score: score as f64,
            truth_differs: truth_differs as f64,
            prediction_differs: prediction_differs as f64,
        })
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    pub fn pair_kinds(&self) -> Result<PairKinds> {
        if let Some(ranks) = self.window_ranks() {
            return Ok(ranks.pair_kinds(self.header.sums.count));
        }
        let table = self.table().ok_or(Status::NotKept)?;
        Ok(pair_kinds_given(&table.tree, table.head.score.into()))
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
