//! Screening at the config's cut-off. Each measure is its own function, so that the linker drops
//! those that a program does not read.

use ordeval::{Evaluator, Screening, Status};

use crate::evaluator::{ordeval_evaluator, read};
use crate::read::read_bounds;

/// The confusion matrix at the config's cut-off, where a case is a sample whose level is at or above
/// that. With no cut-off, this and the six screening measures give `ORDEVAL_NOT_KEPT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_screening(
    evaluator: *const ordeval_evaluator,
    counts: *mut Screening,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, counts, Evaluator::screening) }
}

/// The share of cases that were predicted to be cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_sensitivity(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::sensitivity) }
}

/// The share of the other samples that were predicted not to be cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_specificity(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::specificity) }
}

/// Positive predictive value: the share of predicted cases that are cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ppv(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::ppv) }
}

/// Negative predictive value: the share of the other predictions that are not cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_npv(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::npv) }
}

/// The harmonic mean of sensitivity and PPV.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_f1(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::f1) }
}

/// The chance that a case has a higher raw prediction than another sample. Ties count half.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_auc(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::auc) }
}

/// `ordeval_interval` for sensitivity. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_sensitivity_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.sensitivity_interval(level)) }
}

/// `ordeval_interval` for specificity. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_specificity_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.specificity_interval(level)) }
}

/// `ordeval_interval` for PPV. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ppv_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.ppv_interval(level)) }
}

/// `ordeval_interval` for NPV. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_npv_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.npv_interval(level)) }
}

/// `ordeval_interval` for F1. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_f1_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.f1_interval(level)) }
}

/// `ordeval_interval` for AUC. It needs `ORDEVAL_INDEPENDENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_auc_interval(
    evaluator: *const ordeval_evaluator,
    level: f64,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), |e| e.auc_interval(level)) }
}
