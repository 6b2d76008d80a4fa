//! Standard errors and confidence intervals.

use core::ops::Range;

use super::Evaluator;
use super::selection::Selection;
use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::sums::Sums;
use crate::measure::interval::{
    self, Block, Dependence, Estimate, Jackknife, PairInfluence, Recipe, RhoInfluence, Standing,
};
use crate::{Bounds, Measure, Result, Status, Summaries};

/// A window has as many blocks as a whole stream has finished.
const BLOCKS: u32 = 15;

/// Takes a reference, since `?` would put a second copy of the estimate on the stack.
#[inline(always)]
fn bounds(estimate: &Result<Estimate>, level: f64) -> Result<Bounds> {
    estimate.as_ref().map_err(|&status| status)?.interval(level)
}

/// Out of line, so that its frame is off the stack during arithmetic on doubles.
#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn subtract(sums: &mut Sums, earlier: &Sums) {
    sums.remove(earlier);
}

macro_rules! named {
    ($($name:ident: $measure:ident,)*) => {
        /// A measure's value, its standard error and its interval at any level, from one reading.
        #[inline(always)]
        pub fn estimate(&self, measure: Measure) -> Result<Estimate> {
            match measure {
                $(Measure::$measure => self.estimate_of::<{ Measure::$measure as usize }>(),)*
                _ => Err(Status::InvalidArgument),
            }
        }
    $(
        #[doc = concat!("[`Evaluator::interval`] for [`Measure::", stringify!($measure), "`].")]
        #[inline]
        pub fn $name(&self, level: f64) -> Result<Bounds> {
            interval::check_level(level)?;
            bounds(&self.estimate_of::<{ Measure::$measure as usize }>(), level)
        }
    )*};
}

impl Evaluator {
    /// A measure's confidence interval at a `level` such as 0.95. This links every formula; the
    /// named methods link one each.
    ///
    /// [`Config::with_intervals`](crate::Config::with_intervals) allows for serial dependence,
    /// and serves MSE, RMSE, NRMSE, MAE, bias, Pearson, CCC and tau-b.
    /// [`Config::with_independent_intervals`](crate::Config::with_independent_intervals) serves
    /// the other rank correlations and the kappas too.
    ///
    /// ```
    /// use ordeval::{Config, Measure, Memory, Scale};
    ///
    /// const CONFIG: Config = Config::new(Scale::PHQ8).with_independent_intervals();
    /// let mut memory = Memory::<{ CONFIG.size() }>::new();
    /// let evaluator = memory.init(&CONFIG)?;
    /// evaluator.push_many(&[2, 5, 7, 11, 12, 16, 20, 23], &[4, 3, 9, 10, 15, 12, 18, 19])?;
    /// let interval = evaluator.interval(Measure::Ccc, 0.95)?;
    /// assert!(interval.low < evaluator.ccc()? && evaluator.ccc()? < interval.high);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[inline]
    pub fn interval(&self, measure: Measure, level: f64) -> Result<Bounds> {
        interval::check_level(level)?;
        bounds(&self.estimate(measure), level)
    }

    /// The standard error behind [`Evaluator::interval`], in the measure's own units.
    #[inline]
    pub fn standard_error(&self, measure: Measure) -> Result<f64> {
        self.estimate(measure).as_ref().map(Estimate::standard_error).map_err(|&status| status)
    }

    named! {
        mse_interval: Mse,
        rmse_interval: Rmse,
        nrmse_interval: Nrmse,
        mae_interval: Mae,
        bias_interval: Bias,
        pearson_interval: Pearson,
        ccc_interval: Ccc,
        kendall_tau_a_interval: KendallTauA,
        kendall_tau_b_interval: KendallTauB,
        kendall_tau_c_interval: KendallTauC,
        gamma_interval: Gamma,
        somers_d_prediction_interval: SomersDPrediction,
        somers_d_truth_interval: SomersDTruth,
        spearman_interval: Spearman,
        kappa_interval: Kappa,
        kappa_linear_interval: KappaLinear,
        kappa_quadratic_interval: KappaQuadratic,
        band_kappa_interval: BandKappa,
        band_kappa_linear_interval: BandKappaLinear,
        band_kappa_quadratic_interval: BandKappaQuadratic,
    }

    /// One copy for each measure, which links only its formulas and takes only their stack.
    #[inline(never)]
    fn estimate_of<const CODE: usize>(&self) -> Result<Estimate> {
        use Measure::*;
        let measure = const { Measure::ALL[CODE] };
        let config = self.config();
        match measure {
            _ if !config.has_intervals() => Err(Status::NotKept),
            Mse | Rmse | Mae | Bias | Pearson | Ccc => {
                self.estimate_from_sums(Recipe::of(measure)?, None)
            }
            Nrmse => self.estimate_from_sums(Recipe::of(Rmse)?, Some(self.nrmse()?)),
            KendallTauB if !config.is_independent() => self.serial_tau(),
            KendallTauB => self.independent_tau(),
            KendallTauA | KendallTauC | Gamma | SomersDPrediction | SomersDTruth | Spearman => {
                match config.is_independent() {
                    true => self.independent_rank(measure),
                    false => Err(Status::NotKept),
                }
            }
            Kappa | KappaLinear | KappaQuadratic | BandKappa | BandKappaLinear
            | BandKappaQuadratic => match config.is_independent() {
                true => interval::from_table(self, measure),
                false => Err(Status::NotKept),
            },
            _ => Err(Status::InvalidArgument),
        }
    }

    /// The measure of the `recipe`, or the `multiple` of it that has this value.
    #[inline(never)]
    fn estimate_from_sums(&self, recipe: Recipe, multiple: Option<f64>) -> Result<Estimate> {
        let all = self.block(&self.header.sums, 0.0);
        let mut jackknife = Jackknife::with(recipe, &all)?;
        let independent = self.config().is_independent();
        if !independent || recipe.always_needs_blocks() {
            self.add_blocks(&mut jackknife, 0.0, None);
        }
        let mut estimate = jackknife.estimate(if independent {
            Dependence::Independent
        } else {
            Dependence::Serial
        });
        if let (Ok(estimate), Some(value)) = (&mut estimate, multiple) {
            *estimate = estimate.rescaled(value);
        }
        estimate
    }

    #[inline(never)]
    fn serial_tau(&self) -> Result<Estimate> {
        let (tau, hidden) =
            (self.kendall_tau_b()?, interval::hidden_by_bins(self, Measure::KendallTauB)?);
        let mut influence = None;
        if self.config().has_window() {
            self.find_influence(&mut influence)?;
        }
        self.tau_from_blocks(tau, &hidden, influence.as_ref())
    }

    /// In place and out of line, so that only the answer stays on the stack.
    #[inline(never)]
    fn find_influence(&self, influence: &mut Option<PairInfluence>) -> Result<()> {
        *influence = Some(PairInfluence::new(self, Measure::KendallTauB)?);
        Ok(())
    }

    #[inline(never)]
    fn tau_from_blocks(
        &self,
        tau: f64,
        hidden: &[f64; 2],
        influence: Option<&PairInfluence>,
    ) -> Result<Estimate> {
        let all = self.block(&self.header.sums, tau * f64::from(self.header.sums.count));
        let mut jackknife = Jackknife::of_tau(tau, &all);
        self.add_blocks(&mut jackknife, tau, influence);
        let mut estimate = jackknife.estimate(Dependence::Serial);
        Estimate::widen(&mut estimate, *hidden);
        estimate
    }

    #[inline(never)]
    fn independent_tau(&self) -> Result<Estimate> {
        self.independent_rank(Measure::KendallTauB)
    }

    #[inline(always)]
    fn independent_rank(&self, measure: Measure) -> Result<Estimate> {
        if self.window_ranks().is_none() {
            return interval::from_table(self, measure);
        }
        let value = Summaries::measure(self, measure)?;
        if measure == Measure::Spearman {
            self.window_spearman(value, &RhoInfluence::new(self)?)
        } else {
            self.window_pairs(value, &PairInfluence::new(self, measure)?)
        }
    }

    #[inline(never)]
    fn window_spearman(&self, value: f64, influence: &RhoInfluence) -> Result<Estimate> {
        let ranks = self.mid_ranks_by_slot().ok_or(Status::NotKept)?;
        let others = Selection::of(self.window_slots().thinned().map(ranks));
        interval::spearman_from_ranks(
            value,
            influence,
            self.window_slots().map(ranks),
            others.iter(),
        )
    }

    #[inline(never)]
    fn window_pairs(&self, value: f64, influence: &PairInfluence) -> Result<Estimate> {
        // A tree counts every sample, and so serves only where the selection would too.
        #[cfg(simd)]
        if self.count() <= super::selection::MOST as u64
            && let Some((tree, levels)) = self.window_tree().zip(self.levels_by_slot())
        {
            let cells = self
                .window_slots()
                .map(|slot| crate::measure::table::Cell::at(&tree, levels(slot)));
            return interval::pairs_from_cells(value, influence, cells, self.header.sums.count);
        }
        let keys = self.keys_by_slot().ok_or(Status::NotKept)?;
        let others = Selection::of(self.window_slots().thinned().map(keys));
        interval::pairs_from_ranks(value, influence, self.window_slots().map(keys), others.iter())
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn block(&self, sums: &Sums, tau_total: f64) -> Block {
        let step = self.step();
        Block {
            errors: sums.errors(step),
            spread: sums.spread(step),
            truth_mean: sums.truth as f64 * step / f64::from(sums.count.max(1)),
            tau_total,
        }
    }

    /// A stream's pseudo-values for tau are in its checkpoints. A window's need an `influence`.
    #[inline(always)]
    fn add_blocks(
        &self,
        jackknife: &mut Jackknife<'_>,
        tau: f64,
        influence: Option<&PairInfluence>,
    ) {
        for index in 0..BLOCKS + 1 {
            let mut block = self.block_at(index, tau);
            if let Some(influence) = influence {
                block.tau_total += self.block_influence(index, influence);
            }
            jackknife.add(&block);
        }
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn block_at(&self, index: u32, tau: f64) -> Block {
        let mut totals = Checkpoint::default();
        if self.config().has_window() {
            self.add_window_samples(self.window_block(index), &mut totals.sums);
            totals.tau_total = tau * f64::from(totals.sums.count);
        } else {
            self.find_stream_totals(index as usize, tau, &mut totals);
        }
        self.block(&totals.sums, totals.tau_total)
    }

    /// The block after the last checkpoint is unfinished, and any later ones are empty.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn find_stream_totals(&self, index: usize, tau: f64, totals: &mut Checkpoint) {
        let ends = self.blocks().map_or(&[][..], |blocks| blocks.ends());
        let now = (&self.header.sums, tau * f64::from(self.header.sums.count));
        let at = |index: usize| ends.get(index).map_or(now, |end| (&end.sums, end.tau_total));
        let (sums, tau_total) = at(index);
        (totals.sums, totals.tau_total) = (*sums, tau_total);
        if let Some(before) = index.checked_sub(1).map(at) {
            totals.tau_total -= before.1;
            subtract(&mut totals.sums, before.0);
        }
    }

    /// The places in the window, from the oldest, that make a block.
    fn window_block(&self, index: u32) -> Range<u32> {
        let start = |block: u32| block.min(BLOCKS) * self.header.sums.count / BLOCKS;
        start(index)..start(index + 1)
    }

    #[inline(never)]
    fn block_influence(&self, index: u32, influence: &PairInfluence) -> f64 {
        let (mut total, Some(keys)) = (0.0, self.keys_by_slot()) else { return 0.0 };
        let others = Selection::of(self.window_slots().thinned().map(keys));
        let places = self.window_block(index);
        for slot in self.window_slots().take(places.end as usize).skip(places.start as usize) {
            total += influence.of(&Standing::among(keys(slot), others.iter()));
        }
        total
    }
}
