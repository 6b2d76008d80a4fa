//! Standard errors and confidence intervals.

use super::Evaluator;
use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::window::Keys;
use crate::measure::interval::{
    self, Block, Dependence, Estimate, Jackknife, PairInfluence, Recipe, Standing,
};
use crate::{Bounds, Measure, Result, Status, Summaries};

/// As many as a whole stream has.
const WINDOW_BLOCKS: u32 = 15;
/// Each sample of a window is compared with at most this many, to find its influence on ranks.
const MOST_COMPARED: usize = 1024;

macro_rules! named {
    ($($name:ident: $measure:ident,)*) => {$(
        #[doc = concat!("[`Evaluator::interval`] for [`Measure::", stringify!($measure), "`].")]
        pub fn $name(&self, level: f64) -> Result<Bounds> {
            interval::check_level(level)?;
            self.estimate_inline(Measure::$measure)?.interval(level)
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
    pub fn interval(&self, measure: Measure, level: f64) -> Result<Bounds> {
        interval::check_level(level)?;
        self.estimate(measure)?.interval(level)
    }

    /// The standard error behind [`Evaluator::interval`], in the measure's own units.
    pub fn standard_error(&self, measure: Measure) -> Result<f64> {
        Ok(self.estimate(measure)?.standard_error())
    }

    /// A measure's value, its standard error and its interval at any level, from one reading.
    pub fn estimate(&self, measure: Measure) -> Result<Estimate> {
        self.estimate_inline(measure)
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

    #[inline(always)]
    fn estimate_inline(&self, measure: Measure) -> Result<Estimate> {
        use Measure::*;
        let config = self.config();
        let by_window = self.window_ranks().is_some();
        match measure {
            _ if !config.has_intervals() => Err(Status::NotKept),
            Mse | Rmse | Mae | Bias | Pearson | Ccc => {
                self.estimate_from_sums(Recipe::of(measure)?)
            }
            Nrmse => Ok(self.estimate_from_sums(Recipe::of(Rmse)?)?.rescaled(self.nrmse()?)),
            KendallTauB if !config.is_independent() => self.serial_tau()?.of_raw(self, measure),
            KendallTauA | KendallTauB | KendallTauC | Gamma | SomersDPrediction | SomersDTruth
            | Spearman => match (config.is_independent(), by_window) {
                (false, _) => Err(Status::NotKept),
                (true, false) => interval::from_table(self, measure),
                (true, true) => self.ranked_window(measure),
            },
            Kappa | KappaLinear | KappaQuadratic | BandKappa | BandKappaLinear
            | BandKappaQuadratic => match config.is_independent() {
                true => interval::from_table(self, measure),
                false => Err(Status::NotKept),
            },
            _ => Err(Status::InvalidArgument),
        }
    }

    #[inline(never)]
    fn estimate_from_sums(&self, recipe: Recipe) -> Result<Estimate> {
        let all = self.block(&Checkpoint { sums: self.header.sums, tau_total: 0.0 });
        let mut jackknife = Jackknife::with(recipe, &all)?;
        if self.config().has_window() {
            self.add_window_blocks(&mut jackknife, &|_| 0.0);
        } else {
            self.add_stream_blocks(&mut jackknife, &all);
        }
        let independent = self.config().is_independent();
        jackknife.estimate(if independent { Dependence::Independent } else { Dependence::Serial })
    }

    #[inline(never)]
    fn serial_tau(&self) -> Result<Estimate> {
        let tau = self.kendall_tau_b()?;
        let influence = self.window().map(|_| PairInfluence::new(self, Measure::KendallTauB));
        self.serial_tau_with(tau, influence.transpose()?.as_ref())
    }

    /// A stream's pseudo-values are in its checkpoints. A window's come from each `influence`.
    #[inline(never)]
    fn serial_tau_with(&self, tau: f64, influence: Option<&PairInfluence>) -> Result<Estimate> {
        let all = self.block(&self.checkpoint());
        let mut jackknife = Jackknife::of_tau(tau, &all);
        if let (Some(window), Some(influence)) = (self.window(), influence) {
            let slots = window.truth.iter().copied().zip(window.prediction.iter().copied());
            let others = self.selection(slots.take(self.count() as usize));
            self.add_window_blocks(&mut jackknife, &|keys| {
                tau + influence.of(&Standing::among((keys.truth, keys.prediction), others.clone()))
            });
        } else {
            self.add_stream_blocks(&mut jackknife, &all);
        }
        jackknife.estimate(Dependence::Serial)
    }

    #[inline(always)]
    fn ranked_window(&self, measure: Measure) -> Result<Estimate> {
        let ranks = self.window_mid_ranks().ok_or(Status::NotKept)?;
        let others = self.selection(ranks.clone());
        if measure == Measure::Spearman {
            return interval::spearman_from_ranks(self, ranks, others);
        }
        let value = Summaries::measure(self, measure)?;
        interval::pairs_from_ranks(value, &PairInfluence::new(self, measure)?, ranks, others)
    }

    /// At most [`MOST_COMPARED`] of the window's samples, evenly spaced.
    fn selection<I: Iterator + Clone>(&self, samples: I) -> core::iter::StepBy<I> {
        samples.step_by((self.count() as usize).div_ceil(MOST_COMPARED).max(1))
    }

    #[inline(never)]
    fn block(&self, totals: &Checkpoint) -> Block {
        let (sums, step) = (&totals.sums, self.step());
        Block {
            errors: sums.errors(step),
            spread: sums.spread(step),
            truth_mean: sums.truth as f64 * step / f64::from(sums.count.max(1)),
            tau_total: totals.tau_total,
        }
    }

    #[inline(never)]
    fn add_stream_blocks(&self, jackknife: &mut Jackknife<'_>, all: &Block) {
        let ends = self.blocks().map_or(&[][..], |blocks| blocks.ends());
        let mut before = Block::default();
        for end in ends.iter().map(Some).chain([None]) {
            let through = end.map_or(*all, |end| self.block(end));
            if through.errors.count > before.errors.count {
                jackknife.add(&through.without(&before));
                before = through;
            }
        }
    }

    #[inline(never)]
    fn add_window_blocks(&self, jackknife: &mut Jackknife<'_>, pseudo: &dyn Fn(Keys) -> f64) {
        let Some(window) = self.window() else { return };
        let (mut samples, count) = (window.samples(), self.header.sums.count);
        for block in 0..WINDOW_BLOCKS {
            let length = (block + 1) * count / WINDOW_BLOCKS - block * count / WINDOW_BLOCKS;
            let mut totals = Checkpoint::default();
            for keys in samples.by_ref().take(length as usize) {
                let (truth, prediction) = keys.values();
                if let Ok((sample, _)) = self.header.intake.admit(truth, prediction) {
                    totals.sums.change(sample, 1);
                    totals.tau_total += pseudo(keys);
                }
            }
            jackknife.add(&self.block(&totals));
        }
    }
}
