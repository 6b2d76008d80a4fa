//! Which measures apply, and what each one needs.

use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{Measure, Scale};

/// The measures that are shown unless all are asked for.
pub fn main_measures(scale: Option<&Scale>) -> Vec<Measure> {
    use Measure::*;
    let mut measures = vec![Ccc, Pearson, Spearman, KendallTauB, Rmse, Mae];
    if let Some(scale) = scale {
        measures.extend([MacroMae, Accuracy, Uar, KappaQuadratic]);
        if !scale.bands().is_none() {
            measures.extend([BandAccuracy, BandUar, BandKappaQuadratic]);
        }
    }
    measures
}

/// Whether a measure comes from moments alone.
pub fn is_from_moments(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, Mse | Rmse | Mae | Bias | Pearson | Ccc)
}

/// Whether a measure comes from one ranking of the rows.
pub(crate) fn is_rank_correlation(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, Spearman | KendallTauA | KendallTauB | SomersDPrediction | SomersDTruth)
}

/// Whether a measure exists on this scale, or with none.
pub fn applies(measure: Measure, scale: Option<&Scale>) -> bool {
    let on_scale = |scale: &Scale| !(measure.is_banded() && scale.bands().is_none());
    is_from_moments(measure) || measure.is_rank() || scale.is_some_and(on_scale)
}

/// Whether a measure takes passes over the rows of its own.
pub fn is_costly(measure: Measure) -> bool {
    matches!(measure, Measure::KendallTauC | Measure::Gamma) || tenth(measure).is_some()
}

/// The precision@k that a measure stands for.
pub(crate) fn tenth(measure: Measure) -> Option<PrecisionAt> {
    match measure {
        Measure::PrecisionTopTenth => Some(PrecisionAt::highest(K::Share(0.1))),
        Measure::PrecisionBottomTenth => Some(PrecisionAt::lowest(K::Share(0.1))),
        _ => None,
    }
}
