//! The measures that come from an evaluator's [`Summaries`], by name.

use super::Evaluator;
use crate::measure::precision::PrecisionAt;
use crate::measure::reading;
use crate::{Bands, Chance, Classes, Measure, Report, Result, Screening, Summaries};

macro_rules! named {
    ($($name:ident: $measure:ident,)*) => {$(
        #[doc = concat!("Reads [`Measure::", stringify!($measure), "`].")]
        #[inline]
        pub fn $name(&self) -> Result<f64> {
            reading::named(self, Measure::$measure)
        }
    )*};
}

impl Evaluator {
    /// Any measure, chosen at run time. This links every formula; the named methods link one each.
    pub fn measure(&self, measure: Measure) -> Result<f64> {
        Summaries::measure(self, measure)
    }

    /// Every measure with its status.
    pub fn report(&self) -> Report {
        Summaries::report(self)
    }

    /// The best constant prediction for a measure, its score, and the model's skill over it.
    pub fn chance(&self, measure: Measure) -> Result<Chance> {
        Summaries::chance(self, measure)
    }

    named! {
        nrmse: Nrmse,
        macro_mae: MacroMae,
        macro_rmse: MacroRmse,
        kendall_tau_c: KendallTauC,
        gamma: Gamma,
        somers_d_prediction: SomersDPrediction,
        somers_d_truth: SomersDTruth,
        spearman: Spearman,
        precision_top_tenth: PrecisionTopTenth,
        precision_bottom_tenth: PrecisionBottomTenth,
        accuracy: Accuracy,
        accuracy_within_one: AccuracyWithinOne,
        macro_accuracy: MacroAccuracy,
        awa: Awa,
        uar: Uar,
        kappa: Kappa,
        kappa_linear: KappaLinear,
        kappa_quadratic: KappaQuadratic,
        sensitivity: Sensitivity,
        specificity: Specificity,
        ppv: Ppv,
        npv: Npv,
        f1: F1,
        auc: Auc,
    }

    /// The confusion matrix at the scale's [cut-off](crate::Scale::cutoff).
    pub fn screening(&self) -> Result<Screening> {
        Summaries::screening(self)
    }

    /// Precision@k at either end. It is exact where ranks are not [binned](Self::binning).
    pub fn precision_at_k(&self, at: &PrecisionAt) -> Result<f64> {
        Summaries::precision_at_k(self, at)
    }

    /// The confusion matrix and the class measures, with each level as a class.
    #[inline]
    pub fn by_level(&self) -> Result<Classes<'_, Self>> {
        Summaries::by_level(self)
    }

    /// The same, with each of the scale's own bands as a class.
    #[inline]
    pub fn by_band(&self) -> Result<Classes<'_, Self>> {
        Summaries::by_band(self)
    }

    /// The same, with each of `bands` as a class.
    #[inline]
    pub fn by_bands(&self, bands: &Bands) -> Result<Classes<'_, Self>> {
        Summaries::by_bands(self, bands)
    }
}
