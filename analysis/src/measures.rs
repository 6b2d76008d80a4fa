//! Which measures apply, and what each one needs.

use anyhow::{Context, Result, ensure};
use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{Better, Measure, Scale};

use crate::caller::Caller;

/// The measures that are shown unless all are asked for.
pub fn main_measures(scale: Option<&Scale>) -> Vec<Measure> {
    use Measure::*;
    let mut measures = vec![Ccc, Pearson, Spearman, KendallTauB, Rmse, Mae];
    if let Some(scale) = scale {
        measures.extend([MacroMae, Accuracy, Uar, KappaQuadratic]);
        if !scale.bands().is_none() {
            measures.extend([BandAccuracy, BandUar, BandKappaQuadratic]);
        }
        if scale.cutoff().is_some() {
            measures.extend([Sensitivity, Specificity, Ppv, Npv, F1, Auc]);
        }
    }
    measures
}

/// The main measures, and then those of the others that apply and are wanted.
pub fn main_and(scale: Option<&Scale>, is_wanted: impl Fn(Measure) -> bool) -> Vec<Measure> {
    let main = main_measures(scale);
    let is_extra = |&measure: &Measure| {
        !main.contains(&measure) && applies(measure, scale) && is_wanted(measure)
    };
    main.iter().copied().chain(Measure::ALL.into_iter().filter(is_extra)).collect()
}

/// The measure with this key, in any case, if systems can be ranked by it.
pub fn ranking_measure(key: &str) -> Result<Measure> {
    let ordered = Measure::ALL.into_iter().filter(|measure| measure.better() != Better::NearerZero);
    let found = ordered.clone().find(|measure| measure.key().eq_ignore_ascii_case(key.trim()));
    found.with_context(|| {
        format!("expected one of {}", ordered.map(Measure::key).collect::<Vec<_>>().join(", "))
    })
}

/// Each measure once, where it first comes.
pub fn without_repeats(measures: &[Measure]) -> Vec<Measure> {
    let is_first = |&(place, measure): &(usize, &Measure)| !measures[..place].contains(measure);
    measures.iter().enumerate().filter(is_first).map(|(_, &measure)| measure).collect()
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
    is_from_moments(measure)
        || (measure.is_rank() && !measure.is_screening())
        || scale.is_some_and(|scale| measure.exists_on(scale))
}

/// Refuses a measure that does not apply, and says what it needs.
pub fn ensure_applies(measure: Measure, scale: Option<&Scale>, caller: Caller) -> Result<()> {
    let more = match measure {
        _ if measure.is_banded() => " with bands",
        _ if measure.is_screening() => {
            caller.pick(" and a --cutoff", " with a cut-off, such as Scale('bdi2', cutoff=14)")
        }
        _ => "",
    };
    ensure!(
        applies(measure, scale),
        "{measure} needs {}{more}",
        caller.pick("a --scale", "a scale=")
    );
    Ok(())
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
