//! The reads that evaluators and totals share.

use super::precision::PrecisionAt;
use super::statistics::Statistics;
use super::{chance, reading};
use crate::{Bands, Bounds, Chance, Classes, Measure, Report, Result, Screening};

/// Every measure of an [`Evaluator`](crate::Evaluator) or of [`Totals`](crate::Totals).
pub trait Summaries: Statistics {
    /// Any measure.
    fn measure(&self, measure: Measure) -> Result<f64> {
        reading::any(self, measure)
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
    /// [`Status::ConstantPrediction`](crate::Status::ConstantPrediction).
    fn chance(&self, measure: Measure) -> Result<Chance> {
        chance::chance(self, measure)
    }

    /// Hard bounds on the raw values' tau-b. They coincide if ranks are exact.
    fn kendall_bounds(&self) -> Result<Bounds> {
        reading::kendall_bounds(self, Measure::KendallTauB)
    }

    /// Precision@k at either end.
    fn precision_at_k(&self, at: &PrecisionAt) -> Result<f64> {
        reading::precision_at_k(self, at)
    }

    /// The confusion matrix at the scale's cut-off.
    fn screening(&self) -> Result<Screening> {
        Screening::of(self)
    }

    /// The class measures, with each level as a class.
    fn by_level(&self) -> Result<Classes<'_, Self>> {
        Classes::by_level(self)
    }

    /// The class measures, with each of the scale's own bands as a class.
    fn by_band(&self) -> Result<Classes<'_, Self>> {
        Classes::by_band(self)
    }

    /// The class measures, with each of `bands` as a class.
    fn by_bands(&self, bands: &Bands) -> Result<Classes<'_, Self>> {
        Classes::by_bands(self, bands)
    }
}

impl<S: Statistics + ?Sized> Summaries for S {}
