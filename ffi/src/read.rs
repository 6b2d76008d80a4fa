//! Reading an evaluator. Each measure is its own function, so that the linker drops those that a
//! program does not read.

use ordeval::summary::Binning;
use ordeval::{Bounds, CccVariant, Counters, Evaluator, Result, Status};

use crate::config::ordeval_config;
use crate::evaluator::{evaluator_ref, ordeval_evaluator, read};
use crate::pointer::give_bounds;

/// Writes both ends of what `reading` gives, and nothing if it fails.
#[inline(always)]
pub(crate) unsafe fn read_bounds(
    evaluator: *const ordeval_evaluator,
    (low, high): (*mut f64, *mut f64),
    reading: impl FnOnce(&Evaluator) -> Result<Bounds>,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give_bounds((low, high), || reading(evaluator_ref(evaluator)?)) }
}

/// The config that the evaluator was set up with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_config(
    evaluator: *const ordeval_evaluator,
    config: *mut ordeval_config,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, config, |evaluator| Ok(evaluator.config().into())) }
}

/// The number of samples being scored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_count(
    evaluator: *const ordeval_evaluator,
    count: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, count, |evaluator| Ok(evaluator.count())) }
}

/// The refused samples and wild predictions since the last reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_counters(
    evaluator: *const ordeval_evaluator,
    counters: *mut Counters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, counters, |evaluator| Ok(evaluator.counters())) }
}

/// The resolution of the evaluator's sums: a power of two, at most 2^-25 of the scale's span.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_step(
    evaluator: *const ordeval_evaluator,
    step: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, step, |evaluator| Ok(evaluator.step())) }
}

/// Mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_mse(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::mse) }
}

/// Root mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_rmse(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::rmse) }
}

/// Mean absolute error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_mae(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::mae) }
}

/// The mean of `prediction - truth`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_bias(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::bias) }
}

/// Pearson's correlation coefficient.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_pearson(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::pearson) }
}

/// Lin's concordance correlation coefficient.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ccc(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.ccc()) }
}

/// The concordance correlation coefficient as one of the `ORDEVAL_CCC_VARIANT_` values defines it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_ccc_as(
    evaluator: *const ordeval_evaluator,
    variant: u32,
    value: *mut f64,
) -> Status {
    let variant: Result<CccVariant> =
        zerocopy::try_transmute!(variant).or(Err(Status::InvalidArgument));
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.ccc_as(variant?)) }
}

/// Kendall's tau-a, in constant time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_a(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, Evaluator::kendall_tau_a) }
}

/// Kendall's tau-b, in constant time. Where ranks are binned it estimates the raw values' tau-b,
/// and `ordeval_kendall_bounds` says how far off it can be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_b(
    evaluator: *const ordeval_evaluator,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read(
            evaluator,
            value,
            #[inline(always)]
            |evaluator| evaluator.kendall_tau_b(),
        )
    }
}

/// Hard bounds on the raw values' tau-b. They coincide if ranks are exact; if not, finding them
/// takes one pass over the rank table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_bounds(
    evaluator: *const ordeval_evaluator,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), Evaluator::kendall_bounds) }
}

/// Hard bounds on the raw values' tau-a.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_kendall_tau_a_bounds(
    evaluator: *const ordeval_evaluator,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bounds(evaluator, (low, high), Evaluator::kendall_tau_a_bounds) }
}

/// Which values, if any, are ranked by their bin and not by themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_binning(
    evaluator: *const ordeval_evaluator,
    binning: *mut Binning,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, binning, Evaluator::binning) }
}
