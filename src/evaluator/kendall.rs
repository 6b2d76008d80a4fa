//! Kendall's tau and its bounds.

use super::Evaluator;
use crate::measure::summary::{Binning, PairKinds, Pairs};
use crate::measure::{rank, reading, table};
use crate::state::table::rank_table::{Heads, TableHead};
use crate::{Bounds, Measure, Result, Status};

impl Evaluator {
    /// Kendall's tau-b, in constant time. Where ranks are [binned](Self::binning) it estimates
    /// the raw values' tau-b, and [`Evaluator::kendall_bounds`] says how far off it can be.
    ///
    /// ```
    /// use ordeval::{Config, Memory, Scale};
    ///
    /// const CONFIG: Config = Config::new(Scale::PHQ8);
    /// let mut memory = Memory::<{ CONFIG.size() }>::new();
    /// let evaluator = memory.init(&CONFIG)?;
    /// // The model is timid, but has every pair in order.
    /// evaluator.push_many(&[2, 5, 9, 14, 20], &[6.6, 6.8, 7.0, 7.2, 7.6])?;
    /// assert_eq!(evaluator.kendall_tau_b()?, 1.0);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[inline]
    pub fn kendall_tau_b(&self) -> Result<f64> {
        rank::kendall_tau_b(&self.pairs()?)
    }

    /// Kendall's tau-a, in constant time.
    #[inline]
    pub fn kendall_tau_a(&self) -> Result<f64> {
        rank::kendall_tau_a(&self.pairs()?)
    }

    /// Hard bounds on the raw values' tau-b, also where the bins are too coarse for an estimate.
    /// They coincide if ranks are exact; if not, finding them takes one pass over the table.
    pub fn kendall_bounds(&self) -> Result<Bounds> {
        reading::kendall_bounds(self, Measure::KendallTauB)
    }

    /// Hard bounds on the raw values' tau-a.
    pub fn kendall_tau_a_bounds(&self) -> Result<Bounds> {
        reading::kendall_bounds(self, Measure::KendallTauA)
    }

    /// Which values, if any, are ranked by their bin and not by themselves.
    #[inline]
    pub fn binning(&self) -> Result<Binning> {
        match self.table() {
            Some(table) => Ok(table.grid.binning()),
            None => self.window_ranks().map(|_| Binning::Exact).ok_or(Status::NotKept),
        }
    }

    /// Every pair of samples by kind. Where ranks are binned, pairs in one bin count as tied.
    pub fn pair_kinds(&self) -> Result<PairKinds> {
        if let Some(kinds) = self.window_pair_kinds() {
            return Ok(kinds);
        }
        let table = self.table().ok_or(Status::NotKept)?;
        Ok(table::pair_kinds(&table.grid, table.head.score.into()))
    }

    /// The summary behind tau and Somers' D. Where ranks are binned, it estimates the raw values'.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    pub fn pairs(&self) -> Result<Pairs> {
        let sums = &self.header.sums;
        let heads = Heads::split(&self.cells).filter(|_| !self.header.layout.table().is_empty());
        let [score, truth_differs, prediction_differs] = match heads {
            Some((
                Heads { table: TableHead { score, shared: [truth, prediction], .. }, .. },
                _,
            )) => {
                let all =
                    ((u64::from(sums.count) * u64::from(sums.count.wrapping_sub(1))) / 2) as i64;
                [*score, all - truth.tied.max(0), all - prediction.tied.max(0)]
            }
            None => {
                let [score, _, truth, prediction] = self.window_pairs().ok_or(Status::NotKept)?.0;
                [score, truth, prediction]
            }
        };
        let mut pairs = Pairs {
            count: f64::from(sums.count),
            score: score as f64,
            truth_differs: truth_differs as f64,
            prediction_differs: prediction_differs as f64,
        };
        if let Some((
            Heads { table: TableHead { shared: [truth, prediction], fewest_samples, .. }, grid },
            _,
        )) = heads
            && grid.rounded != 0
        {
            // On x86, converting straight to single precision can stall on a stale register.
            let (tied, hidden) = (
                || [truth.tied as f32, prediction.tied as f32],
                [truth.hidden as f64 as f32, prediction.hidden as f64 as f32],
            );
            let blur = grid.blur(self.header.finder.is_ordinal(), tied, hidden, *fewest_samples);
            blur.correct(&mut pairs, sums.variances_may_be_equal(), || sums.rounded_scatter())?;
        }
        Ok(pairs)
    }
}
