//! Readings, against the naive formulas.

use ordeval::summary::Binning;
use ordeval::{Measure, Result, Status};
use ordeval_ffi::evaluator::ordeval_evaluator;
use ordeval_ffi::interval::ordeval_interval;
use ordeval_ffi::read::{ordeval_get_binning, ordeval_kendall_bounds};
use ordeval_ffi::read_f32::ordeval_get_measure_f32;
use ordeval_ffi::report::ordeval_get_measure;
use ordeval_fuzz::draw::Draw;

use crate::model::Model;
use crate::steps::Steps;
use crate::{oracle, output};

/// The naive formulas look at every pair.
const MOST_FOR_PAIRS: usize = 120;
/// Bins are halved, and so put in doubt, only once they hold many samples.
const MOST_FOR_BOUNDS: usize = 600;

/// Checks a few measures of an evaluator.
pub fn check(evaluator: *const ordeval_evaluator, model: &Model, draw: &mut Draw) {
    let mut binning = Binning::Exact;
    let status = unsafe { ordeval_get_binning(evaluator, &mut binning) };
    assert_eq!(status == Status::Ok, model.config.has_ranks());
    let is_exact = binning == Binning::Exact;
    let scale = model.config.scale();
    let is_level =
        |value: f32| value.fract() == 0.0 && (scale.min()..=scale.max()).contains(&value);
    let are_levels = scale.is_ordinal()
        && scale.output_range().is_none()
        && model.samples.iter().all(|sample| is_level(sample.1));
    assert!(is_exact || (model.config.has_table() && !are_levels));

    let mut random = draw.endless();
    for measure in [Measure::KendallTauB, draw.pick(&Measure::ALL), random.pick(&Measure::ALL)] {
        let code = measure as u32;
        let found = output(|out| unsafe { ordeval_get_measure(evaluator, code, out) });
        assert_reading(measure, found, model, is_exact);
        let short = output(|out| unsafe { ordeval_get_measure_f32(evaluator, code, out) });
        if short != Err(Status::Unrepresentable) {
            assert_eq!(short, found.map(|value| value as f32), "{measure} as a float");
        }
        let (mut low, mut high) = (0.0, 0.0);
        if unsafe { ordeval_interval(evaluator, code, 0.9, &mut low, &mut high) } == Status::Ok {
            assert!(low <= high && (high - low).is_finite(), "{measure} is in {low}..={high}");
        }
    }
    assert_bounds(model, |low, high| unsafe { ordeval_kendall_bounds(evaluator, low, high) });
}

/// The bounds that `call` gives hold the raw samples' tau-b.
pub fn assert_bounds(model: &Model, call: impl FnOnce(*mut f64, *mut f64) -> Status) {
    let (mut low, mut high) = (0.0, 0.0);
    if call(&mut low, &mut high) == Status::Ok && model.samples.len() <= MOST_FOR_BOUNDS {
        let tau = oracle::rank_measure(Measure::KendallTauB, &model.samples);
        assert!(
            !(tau < low - 1e-9 || tau > high + 1e-9),
            "{model:?}: {tau} is outside {low}..={high}"
        );
    }
}

/// A reading is the naive value, or a status that says why it is undefined where that is NaN.
pub fn assert_reading(measure: Measure, found: Result<f64>, model: &Model, is_exact: bool) {
    use Measure::*;
    let scale = model.config.scale();
    ordeval_fuzz::possible::assert_value(measure, scale.span(), found);
    let needs_only_sums = matches!(measure, Mse | Rmse | Mae | Bias | Nrmse | Pearson | Ccc);
    if !(needs_only_sums || model.config.has_ranks()) || !measure.exists_on(scale) {
        return assert_eq!(found, Err(Status::NotKept), "{measure}");
    }
    if !needs_only_sums && model.samples.len() > MOST_FOR_PAIRS {
        return;
    }
    let steps = Steps::new(*scale);
    let fixed = |&(t, p): &(f32, f32)| (steps.truth(t) as f64, steps.prediction(p) as f64);
    let pairs: Vec<_> = model.samples.iter().map(fixed).collect();
    let cells: Vec<_> = model.samples.iter().map(|&sample| steps.cell(sample)).collect();
    let over_rows = |measure| {
        let of_row = |row| {
            let own = pairs.iter().zip(&cells).filter(|(_, cell)| cell.0 == row);
            oracle::moment_measure(measure, &own.map(|(pair, _)| *pair).collect::<Vec<_>>())
        };
        oracle::mean((0..scale.levels()).map(of_row).filter(|value| !value.is_nan()))
    };
    // Errors are compared in steps, so that the tolerance means the same on every scale.
    let (unit, expected) = match measure {
        Mse => (steps.unit().powi(2), oracle::moment_measure(Mse, &pairs)),
        Rmse | Mae => (steps.unit(), oracle::moment_measure(measure, &pairs)),
        Bias => (steps.unit(), oracle::mean(pairs.iter().map(|pair| pair.1 - pair.0))),
        Nrmse => (steps.unit() * scale.span(), oracle::moment_measure(Rmse, &pairs)),
        MacroMae => (steps.unit(), over_rows(Mae)),
        MacroRmse => (steps.unit(), over_rows(Mse).sqrt()),
        Pearson | Ccc => {
            let origin = pairs.first().map_or(0.0, |pair| pair.0);
            let near_zero: Vec<_> = pairs.iter().map(|(t, p)| (t - origin, p - origin)).collect();
            (1.0, oracle::moment_measure(measure, &near_zero))
        }
        _ if measure.is_class() => {
            let bands = measure.is_banded().then(|| scale.bands());
            let class = |level| bands.map_or(level, |bands| bands.band_of(level));
            let labels: Vec<_> = cells.iter().map(|at| (class(at.0), class(at.1))).collect();
            let classes = bands.map_or(scale.levels(), |bands| bands.count());
            (1.0, oracle::class_measure(measure, classes, &labels))
        }
        Auc if !is_exact => return,
        _ if measure.is_screening() => {
            // AUC ranks the raw predictions, and the others need only their levels.
            let (levels, cutoff) = (scale.levels(), scale.cutoff_level().unwrap_or(0));
            let seen = cells.iter().zip(&model.samples).map(|(at, sample)| {
                (at.0 as f32, if measure == Auc { sample.1 } else { at.1 as f32 })
            });
            let plain = ordeval::Scale::ordinal(0, levels as i32 - 1).with_cutoff_level(cutoff);
            (1.0, oracle::screening_measure(measure, &plain, &seen.collect::<Vec<_>>()))
        }
        _ if is_exact => (1.0, oracle::rank_measure(measure, &model.samples)),
        // The rest are estimates, which only the bounds on tau can check.
        _ => return,
    };
    oracle::assert_matches((model, measure), found.map(|value| value * unit), expected);
}
