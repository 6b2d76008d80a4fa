//! Standard errors and intervals by name, and the blocks and ranks that they are found from.

use core::ops::Range;

use super::{Evaluator, Header};
use crate::bins::Entry;
use crate::measure::interval::{self, Block, Estimate, Series, Standing};
use crate::measure::mid_ranks::Sorted;
use crate::state::sums::Sums;
use crate::state::table::rank_table;
use crate::state::window::ring::Keys;
use crate::{Bounds, Config, Measure, Result, Status};

/// Takes a reference, since `?` would put a second copy of the estimate on the stack.
/// Given a constant `measure`, this links only its kind of interval.
#[inline(always)]
fn bounds(measure: Measure, estimate: &Result<Estimate>, level: f64) -> Result<Bounds> {
    let estimate = estimate.as_ref().map_err(|&status| status)?;
    if measure.is_screening() {
        estimate.interval(level)
    } else {
        estimate.interval_by_shape(level)
    }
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
            bounds(Measure::$measure, &self.estimate_of::<{ Measure::$measure as usize }>(), level)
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
    /// the other rank correlations, the kappas and the screening measures too.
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
        bounds(measure, &self.estimate(measure), level)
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
        sensitivity_interval: Sensitivity,
        specificity_interval: Specificity,
        ppv_interval: Ppv,
        npv_interval: Npv,
        f1_interval: F1,
        auc_interval: Auc,
    }

    /// One copy for each measure, which links only its formulas and takes only their stack.
    #[inline(never)]
    fn estimate_of<const CODE: usize>(&self) -> Result<Estimate> {
        interval::estimate(self, const { Measure::ALL[CODE] })
    }

    #[inline(never)]
    fn block(&self, sums: &Sums, tau_total: f64) -> Block {
        let step = self.step();
        Block {
            errors: sums.errors(step),
            spread: sums.spread(step),
            truth_mean: sums.truth as f64 * step / f64::from(sums.count.max(1)),
            tau_total,
        }
    }

    /// How a sample in a window that has a table stands to all, by their bins.
    #[inline(never)]
    fn binned_standing(&self, keys: Keys) -> Option<Standing> {
        let (Header { intake, finder, .. }, (truth, prediction)) = (&self.header, keys.values());
        let entry = Entry::new(intake, finder, intake.admit(truth, prediction).ok()?.0, prediction);
        let bins = rank_table::bins_of(&self.cells, finder, &entry, None)?;
        Some(Standing::in_table(&self.table()?.grid, bins))
    }
}

impl Series for Evaluator {
    fn config(&self) -> &Config {
        self.config()
    }

    fn whole(&self, tau: f64) -> Block {
        self.block(&self.header.sums, tau * f64::from(self.header.sums.count))
    }

    #[inline(never)]
    fn stream_block(&self, index: u32, tau: f64) -> Block {
        let ends = self.blocks().map_or(&[][..], |blocks| blocks.ends());
        let now = (&self.header.sums, tau * f64::from(self.header.sums.count));
        let at =
            |index: u32| ends.get(index as usize).map_or(now, |end| (&end.sums, end.tau_total));
        let (end, tau_total) = at(index);
        match index.checked_sub(1).map(at) {
            Some((start, before)) => self.block(&end.since(start), tau_total - before),
            None => self.block(end, tau_total),
        }
    }

    #[inline(never)]
    fn window_block(&self, places: Range<u32>, tau: f64) -> Block {
        let mut sums = Sums::default();
        self.add_window_samples(places, &mut sums);
        self.block(&sums, tau * f64::from(sums.count))
    }

    fn window_standing(&self, place: u32) -> Option<Standing> {
        let (window, count) = (self.window()?, self.header.sums.count);
        let slot = window.slot(count, place);
        let Some(sorted) = self.sorted_window() else {
            return self.binned_standing(window.sample(slot));
        };
        let counts = sorted.pairs_of(slot).among(i64::from(count) - 1);
        Some(Standing::new(counts.map(|pairs| f64::from(pairs as i32)), count.into()))
    }

    fn sorted_window(&self) -> Option<impl Sorted> {
        self.sorted_window()
    }
}
