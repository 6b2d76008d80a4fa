//! The class measures, with each level as a class.

use ordeval::{Classes, Evaluator, Result, Status};

use crate::evaluator::{evaluator_ref, ordeval_evaluator, read};
use crate::pointer::{apart, array, array_mut, run};

/// Writes the confusion matrix over the classes that `classes` picks.
#[inline(always)]
pub(crate) unsafe fn write_matrix(
    evaluator: *const ordeval_evaluator,
    (cells, capacity): (*mut u64, usize),
    classes: impl FnOnce(&Evaluator) -> Result<Classes<'_, Evaluator>>,
) -> Status {
    run(|| {
        // SAFETY: the crate's contract.
        let evaluator = unsafe { evaluator_ref(evaluator) }?;
        let classes = classes(evaluator)?;
        apart((evaluator, size_of_val(evaluator)), (cells, capacity.saturating_mul(8)))?;
        // SAFETY: the crate's contract; the cells lie outside the evaluator.
        classes.matrix(unsafe { array_mut(cells, capacity) }?)
    })
}

/// The share of predictions in the right level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_accuracy(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::accuracy) }
}

/// The share of predictions at most one level out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_accuracy_within_one(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::accuracy_within_one) }
}

/// The mean of each level's accuracy against the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_macro_accuracy(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::macro_accuracy) }
}

/// The mean of each level's accuracy against the rest, weighted by its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_awa(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::awa) }
}

/// The mean recall of the levels that occur in the truth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_uar(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::uar) }
}

/// Cohen's kappa over levels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::kappa) }
}

/// Cohen's kappa over levels, with linear weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_linear(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::kappa_linear) }
}

/// Cohen's kappa over levels, with quadratic weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_quadratic(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::kappa_quadratic) }
}

/// Cohen's kappa with your own costs of each miss: `count` must be levels * levels, one row for
/// each true level, with zeros on the diagonal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kappa_weighted(
    evaluator: *const ordeval_evaluator,
    weights: *const f64,
    count: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read(evaluator, value, |evaluator| {
            evaluator.by_level()?.kappa_weighted(array(weights, count)?)
        })
    }
}

/// The share of a level's samples that were predicted as it. The scale's lowest level is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_level_recall(
    evaluator: *const ordeval_evaluator,
    level: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.by_level()?.recall(level)) }
}

/// The share of the samples predicted as a level that belong to it. The scale's lowest level is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_level_precision(
    evaluator: *const ordeval_evaluator,
    level: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.by_level()?.precision(level)) }
}

/// Writes the confusion matrix, one row for each true level. `capacity` counts cells, and must be
/// at least levels * levels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_confusion(
    evaluator: *const ordeval_evaluator,
    cells: *mut u64,
    capacity: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { write_matrix(evaluator, (cells, capacity), Evaluator::by_level) }
}
