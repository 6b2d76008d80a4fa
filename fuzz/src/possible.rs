//! What any samples at all must give: each reading is a status, or a finite value in its range.

use std::ops::RangeInclusive;

use ordeval::{Better, Bounds, Evaluator, Measure, Summaries};

/// The values that a measure can take on a scale of this span.
pub fn range(measure: Measure, span: f64) -> RangeInclusive<f64> {
    const FURTHEST: f64 = 5.001;
    let reach = FURTHEST * span;
    match (measure, measure.better()) {
        (Measure::Mse, _) => 0.0..=reach * reach,
        (Measure::Nrmse, _) => 0.0..=FURTHEST,
        (_, Better::Lower) => 0.0..=reach,
        (_, Better::NearerZero) => -reach..=reach,
        _ if measure.key().contains("kappa") => -1.0 - 1e-9..=1.0,
        _ if measure.is_screening() => 0.0..=1.0,
        _ if measure.is_class() || measure.key().starts_with("precision") => 0.0..=1.0,
        _ => -1.0..=1.0,
    }
}

#[track_caller]
pub fn assert_value(measure: Measure, span: f64, reading: ordeval::Result<f64>) {
    if let Ok(value) = reading {
        assert!(range(measure, span).contains(&value), "{measure} is {value}");
    }
}

/// Checks every measure, tau's bounds, and the chance level of `chosen`.
#[track_caller]
pub fn assert_measures(source: &(impl Summaries + ?Sized), chosen: Measure) {
    let (report, span) = (source.report(), source.scale().span());
    report.iter().for_each(|(measure, reading)| assert_value(measure, span, reading));
    assert_eq!(report.get(chosen), source.measure(chosen), "{chosen} in the report and alone");
    assert_value(chosen, span, source.chance(chosen).map(|chance| chance.score));
    if let Ok(Bounds { low, high }) = source.kendall_bounds() {
        let tau = report.get(Measure::KendallTauB).unwrap_or(low);
        assert!([-1.0, low, tau, high, 1.0].is_sorted(), "{tau} in {low}..={high}");
    }
    if let [Ok(bias), Ok(mae), Ok(rmse)] =
        [Measure::Bias, Measure::Mae, Measure::Rmse].map(|measure| report.get(measure))
    {
        assert!(bias.abs() <= mae && mae <= rmse * (1.0 + 1e-12), "{bias}, {mae}, {rmse}");
    }
}

/// [`assert_measures`], and also the interval of `chosen`.
#[track_caller]
pub fn assert_evaluator(evaluator: &Evaluator, chosen: Measure) {
    assert_measures(evaluator, chosen);
    if let Ok(Bounds { low, high }) = evaluator.interval(chosen, 0.95) {
        assert!(low <= high && (high - low).is_finite(), "{chosen} is in {low}..={high}");
    }
}
