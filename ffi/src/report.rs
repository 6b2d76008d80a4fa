//! Measures that are chosen at run time, and all of them at once. These link every formula.

use core::ffi::c_char;

use ordeval::{Better, Chance, Measure, Report, Result, Status};

use crate::evaluator::{evaluator_ref, ordeval_evaluator, read};
use crate::pointer::{apart, check, give, run};

/// The number of `ORDEVAL_MEASURE_` values, which count from 0.
pub const ORDEVAL_MEASURES: u32 = 40;

const _: () = assert!(ORDEVAL_MEASURES as usize == Measure::COUNT);

#[inline(always)]
pub(crate) fn checked_measure(measure: u32) -> Result<Measure> {
    Measure::from_code(measure).ok_or(Status::InvalidArgument)
}

/// The name of an `ordeval_measure`'s own function, without the prefix; null for an unknown one.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_measure_key(measure: u32) -> *const c_char {
    Measure::from_code(measure).map_or(core::ptr::null(), |measure| measure.c_key().as_ptr())
}

/// Which values of an `ordeval_measure` are the good ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_measure_better(measure: u32, better: *mut Better) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(better, || checked_measure(measure).map(Measure::better)) }
}

/// Any `ordeval_measure`. This links every formula, while a measure's own function links only its.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_measure(
    evaluator: *const ordeval_evaluator,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, value, |evaluator| evaluator.measure(checked_measure(measure)?)) }
}

/// The best constant prediction for an `ordeval_measure`, its score, and the model's skill over it.
/// A constant has no correlation, so Pearson's and the rank correlations give
/// `ORDEVAL_CONSTANT_PREDICTION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_chance(
    evaluator: *const ordeval_evaluator,
    measure: u32,
    chance: *mut Chance,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, chance, |evaluator| evaluator.chance(checked_measure(measure)?)) }
}

/// Every measure with its status, for a few passes over the rank table. It succeeds even where
/// measures are undefined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_get_report(
    evaluator: *const ordeval_evaluator,
    report: *mut Report,
) -> Status {
    run(|| {
        check(report)?;
        // SAFETY: the crate's contract.
        let evaluator = unsafe { evaluator_ref(evaluator) }?;
        apart((evaluator, size_of_val(evaluator)), (report, size_of::<Report>()))?;
        // SAFETY: the crate's contract; the report lies outside the evaluator, and zero is valid
        // for each of its fields. Filling it in place keeps it off the stack.
        unsafe {
            report.write_bytes(0, 1);
            (*report).fill(evaluator);
        }
        Ok(())
    })
}
