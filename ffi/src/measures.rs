//! The error and rank measures that need more than the sums. Each is its own function, so that
//! the linker drops those that a program does not read.

use ordeval::{Evaluator, Status};

use crate::evaluator::{ordeval_evaluator, read};
use crate::pointer::shared;
use crate::precision::ordeval_precision_at;

/// RMSE as a share of the scale's span.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_nrmse(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::nrmse) }
}

/// The mean of each true level's MAE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_macro_mae(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::macro_mae) }
}

/// The root of the mean of each true level's MSE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_macro_rmse(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::macro_rmse) }
}

/// Stuart's tau-c. See `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_c(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::kendall_tau_c) }
}

/// Goodman and Kruskal's gamma. See `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_gamma(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::gamma) }
}

/// Somers' D of the prediction given the truth. See `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_somers_d_prediction(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::somers_d_prediction) }
}

/// Somers' D of the truth given the prediction. See `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_somers_d_truth(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::somers_d_truth) }
}

/// Spearman's rho, with mid-ranks for ties. See `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_spearman(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::spearman) }
}

/// Of the highest tenth of the predictions, the share whose truth is above its median. See
/// `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_precision_top_tenth(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::precision_top_tenth) }
}

/// Of the lowest tenth of the predictions, the share whose truth is below its median. See
/// `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_precision_bottom_tenth(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::precision_bottom_tenth) }
}

/// Of the k predictions at one end, the share whose truth lies beyond a threshold. See
/// `ordeval_get_binning` for whether it is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_precision_at_k(
    evaluator: *const ordeval_evaluator,
    at: *const ordeval_precision_at,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.precision_at_k(&shared(at)?.checked()?)) }
}
