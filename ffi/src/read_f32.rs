//! Reads for firmware that keeps to `float`. Each is the `double` read, rounded to the nearest.

use ordeval::{Evaluator, Result, Status};

use crate::evaluator::{ordeval_evaluator, read};
use crate::report::checked_measure;

#[inline(always)]
unsafe fn read_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
    reading: impl FnOnce(&Evaluator) -> Result<f64>,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| Ok(reading(evaluator)? as f32)) }
}

/// `ordeval_rmse`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_rmse_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::rmse) }
}

/// `ordeval_mae`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_mae_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::mae) }
}

/// `ordeval_bias`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_bias_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::bias) }
}

/// `ordeval_pearson`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_pearson_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::pearson) }
}

/// `ordeval_ccc`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ccc_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::ccc) }
}

/// `ordeval_kendall_tau_b`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_b_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::kendall_tau_b) }
}

/// `ordeval_spearman`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_spearman_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::spearman) }
}

/// `ordeval_accuracy`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_accuracy_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::accuracy) }
}

/// `ordeval_uar`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_uar_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::uar) }
}

/// `ordeval_kappa_quadratic`, rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_quadratic_f32(
    evaluator: *const ordeval_evaluator,
    value: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_f32(evaluator, value, Evaluator::kappa_quadratic) }
}

/// `ordeval_get_measure`, rounded to a float. This links every formula. An MSE too large for a
/// float gives `ORDEVAL_UNREPRESENTABLE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_measure_f32(
    evaluator: *const ordeval_evaluator,
    measure: u32,
    value: *mut f32,
) -> Status {
    let reading = |evaluator: &Evaluator| {
        let value = evaluator.measure(checked_measure(measure)?)? as f32;
        if value.is_finite() { Ok(value) } else { Err(Status::Unrepresentable) }
    };
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, reading) }
}
