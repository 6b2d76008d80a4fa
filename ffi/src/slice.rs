//! Exact rank measures on whole arrays.

use core::ffi::c_void;

use ordeval::slice::{self, Value};
use ordeval::{Result, Status};

use crate::pointer::{apart, array, array_mut, give, shared};
use crate::precision::ordeval_precision_at;

/// Kendall's tau and Spearman's rho of the same two arrays.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ordeval_correlations {
    /// Kendall's tau-a.
    pub kendall_tau_a: f64,
    /// Kendall's tau-b.
    pub kendall_tau_b: f64,
    /// Spearman's rho.
    pub spearman: f64,
}

fn correlations<T: Value>(
    truth: &[T],
    prediction: &[T],
    scratch: &mut [u64],
) -> Result<ordeval_correlations> {
    let both = slice::correlations(truth, prediction, scratch)?;
    Ok(ordeval_correlations {
        kendall_tau_a: both.kendall_tau_a()?,
        kendall_tau_b: both.kendall_tau_b()?,
        spearman: both.spearman()?,
    })
}

/// Checks the arrays and the scratch, and gives `measure` of them.
#[inline(always)]
unsafe fn on_arrays<T, R>(
    (truth, prediction, n): (*const T, *const T, usize),
    (scratch, size): (*mut c_void, usize),
    output: *mut R,
    measure: impl FnOnce(&[T], &[T], &mut [u64]) -> Result<R>,
) -> Status {
    // SAFETY: the crate's contract covers the pointers, and the scratch is borrowed only once it
    // is known to overlap neither array.
    unsafe {
        give(output, || {
            if n > slice::MAX_LENGTH {
                return Err(Status::InvalidArgument);
            }
            let (truth, prediction) = (array(truth, n)?, array(prediction, n)?);
            let size = size.min(ordeval_slice_scratch_size(n));
            for input in [truth, prediction] {
                apart((input.as_ptr(), size_of_val(input)), (scratch.cast_const(), size))?;
            }
            measure(truth, prediction, array_mut(scratch.cast(), size / size_of::<u64>())?)
        })
    }
}

/// The bytes of scratch that any `ordeval_slice_` function needs for `n` samples: 20 a sample,
/// and about 16 KB more at most. Scratch is aligned to 8 bytes, overlaps neither array, and need
/// not be cleared.
///
/// `n` is at most 2^31 - 1, or 2^26 - 1 where `size_t` has 32 bits. Above that the size is 0, and
/// the functions give `ORDEVAL_INVALID_ARGUMENT`. They refuse NaN; -0.0 ties with 0.0.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_slice_scratch_size(n: usize) -> usize {
    slice::scratch_words(n) * size_of::<u64>()
}

/// Kendall's tau-a of two arrays, exactly, in O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_kendall_tau_a(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe {
        on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::kendall_tau_a)
    }
}

/// `ordeval_slice_kendall_tau_a` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_kendall_tau_a_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe {
        on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::kendall_tau_a)
    }
}

/// Kendall's tau-b of two arrays, exactly, in O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_kendall_tau_b(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe {
        on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::kendall_tau_b)
    }
}

/// `ordeval_slice_kendall_tau_b` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_kendall_tau_b_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe {
        on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::kendall_tau_b)
    }
}

/// Spearman's rho of two arrays, with mid-ranks for ties, in O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_spearman(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::spearman) }
}

/// `ordeval_slice_spearman` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_spearman_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, slice::spearman) }
}

/// Tau-a, tau-b and Spearman's rho, for the cost of tau alone. If tau-b is undefined, gives its
/// status and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_correlations(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut ordeval_correlations,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, correlations) }
}

/// `ordeval_slice_correlations` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_correlations_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut ordeval_correlations,
) -> Status {
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, correlations) }
}

/// Of the k predictions at one end, the share whose truth lies beyond a threshold, in O(n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_precision_at_k(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    at: *const ordeval_precision_at,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers `at`.
    let at = unsafe { shared(at) }.and_then(ordeval_precision_at::checked);
    let measure = |truth: &_, prediction: &_, scratch: &mut _| {
        slice::precision_at_k(truth, prediction, at?, scratch)
    };
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, measure) }
}

/// `ordeval_slice_precision_at_k` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_precision_at_k_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    at: *const ordeval_precision_at,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract covers `at`.
    let at = unsafe { shared(at) }.and_then(ordeval_precision_at::checked);
    let measure = |truth: &_, prediction: &_, scratch: &mut _| {
        slice::precision_at_k(truth, prediction, at?, scratch)
    };
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, measure) }
}

/// The chance that a case, whose truth is at or above `cutoff`, has a higher prediction than another
/// sample, exactly. Ties count half.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_auc(
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    cutoff: f32,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    let measure =
        |truth: &_, prediction: &_, scratch: &mut _| slice::auc(truth, prediction, cutoff, scratch);
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, measure) }
}

/// `ordeval_slice_auc` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_slice_auc_f64(
    truth: *const f64,
    prediction: *const f64,
    n: usize,
    cutoff: f64,
    scratch: *mut c_void,
    scratch_size: usize,
    value: *mut f64,
) -> Status {
    let measure =
        |truth: &_, prediction: &_, scratch: &mut _| slice::auc(truth, prediction, cutoff, scratch);
    // SAFETY: the crate's contract covers the pointers.
    unsafe { on_arrays((truth, prediction, n), (scratch, scratch_size), value, measure) }
}
