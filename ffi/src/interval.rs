//! Confidence intervals. Each measure is its own function, so that the linker drops those that a
//! program does not read. In a build without intervals, each gives `NotKept`.

use ordeval::{Bands, Bounds, Classes, Evaluator, Measure, Result, Status};

use crate::bands::by_bands;
use crate::evaluator::{ordeval_evaluator, read};
use crate::pointer::array;
use crate::read::read_bounds;
use crate::report::checked_measure;

/// The confidence interval of an `ordeval_measure`, at a `level` strictly between
/// 0 and 1, such as 0.95. It holds the measure's value, and lies within its range.
///
/// The config needs `ORDEVAL_INTERVALS`, which allows for serial dependence and may answer
/// `ORDEVAL_TOO_FEW_EFFECTIVE_SAMPLES`, or `ORDEVAL_INDEPENDENT`. The measures that have an
/// interval are those with an `_interval` function; others give `ORDEVAL_INVALID_ARGUMENT`.
/// This links all their formulas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_interval(
    evaluator: *const ordeval_evaluator,
    measure: u32,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.interval(checked_measure(measure)?, level)) }
}

/// The standard error behind `ordeval_interval`, in the measure's own units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_standard_error(
    evaluator: *const ordeval_evaluator,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |e| e.standard_error(checked_measure(measure)?)) }
}

/// `ordeval_interval` for mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_mse_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.mse_interval(level)) }
}

/// `ordeval_interval` for root mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_rmse_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.rmse_interval(level)) }
}

/// `ordeval_interval` for RMSE as a share of the scale's span.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_nrmse_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.nrmse_interval(level)) }
}

/// `ordeval_interval` for mean absolute error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_mae_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.mae_interval(level)) }
}

/// `ordeval_interval` for the mean of `prediction - truth`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_bias_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.bias_interval(level)) }
}

/// `ordeval_interval` for Pearson's correlation coefficient.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_pearson_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.pearson_interval(level)) }
}

/// `ordeval_interval` for Lin's concordance correlation coefficient.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ccc_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.ccc_interval(level)) }
}

/// `ordeval_interval` for the raw values' tau-b.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_b_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kendall_tau_b_interval(level)) }
}

/// `ordeval_interval` for the raw values' tau-a. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_a_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kendall_tau_a_interval(level)) }
}

/// `ordeval_interval` for tau-c. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_c_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kendall_tau_c_interval(level)) }
}

/// `ordeval_interval` for gamma. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_gamma_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.gamma_interval(level)) }
}

/// `ordeval_interval` for Somers' D of the prediction given the truth.
/// It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_somers_d_prediction_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.somers_d_prediction_interval(level)) }
}

/// `ordeval_interval` for Somers' D of the truth given the prediction.
/// It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_somers_d_truth_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.somers_d_truth_interval(level)) }
}

/// `ordeval_interval` for Spearman's rho. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_spearman_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.spearman_interval(level)) }
}

/// `ordeval_interval` for kappa over levels. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kappa_interval(level)) }
}

/// `ordeval_interval` for linear kappa over levels. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_linear_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kappa_linear_interval(level)) }
}

/// `ordeval_interval` for quadratic kappa over levels. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_quadratic_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.kappa_quadratic_interval(level)) }
}

/// `ordeval_interval` for kappa over bands. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.band_kappa_interval(level)) }
}

/// `ordeval_interval` for linear kappa over bands. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_linear_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.band_kappa_linear_interval(level)) }
}

/// `ordeval_interval` for quadratic kappa over bands. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_quadratic_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.band_kappa_quadratic_interval(level)) }
}

/// Kappa's formulas hold only for independent samples, which the config must vouch for.
#[inline(always)]
fn independent(evaluator: &Evaluator) -> Result<&Evaluator> {
    let config = evaluator.config();
    if config.has_intervals() && config.is_independent() {
        Ok(evaluator)
    } else {
        Err(Status::NotKept)
    }
}

/// `ordeval_interval` over your own bands, for `ORDEVAL_MEASURE_BAND_KAPPA` or its linear or
/// quadratic form. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_interval(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    measure: u32,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read_bounds(evaluator, (low, high), |e| {
            let classes = by_bands(independent(e)?, bands)?;
            let estimate = match checked_measure(measure)? {
                Measure::BandKappa => classes.kappa_estimate(),
                Measure::BandKappaLinear => classes.kappa_linear_estimate(),
                Measure::BandKappaQuadratic => classes.kappa_quadratic_estimate(),
                _ => Err(Status::InvalidArgument),
            };
            estimate?.interval_by_shape(level)
        })
    }
}

/// The estimate is borrowed where it lands, since a copy would pass the firmware's stack limit.
#[inline(always)]
fn weighted_interval(
    classes: &Classes<'_, Evaluator>,
    weights: &[f64],
    level: f64,
) -> Result<Bounds> {
    match &classes.kappa_weighted_estimate(weights) {
        Ok(estimate) => estimate.interval_by_shape(level),
        Err(status) => Err(*status),
    }
}

/// The confidence interval of `ordeval_kappa_weighted`. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_weighted_interval(
    evaluator: *const ordeval_evaluator,
    weights: *const f64,
    count: usize,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read_bounds(evaluator, (low, high), |e| {
            weighted_interval(&independent(e)?.by_level()?, array(weights, count)?, level)
        })
    }
}

/// The confidence interval of `ordeval_band_kappa_weighted`. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_weighted_interval(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    weights: *const f64,
    count: usize,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read_bounds(evaluator, (low, high), |e| {
            weighted_interval(&by_bands(independent(e)?, bands)?, array(weights, count)?, level)
        })
    }
}
