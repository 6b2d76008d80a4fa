//! `ordeval_moments`: measures for data with no known scale.

use ordeval::{CccVariant, Counters, Moments, Result, Status};
use zerocopy::FromBytes;

use crate::pointer::{apart, array, check, exclusive, give, notice, run, shared};

/// RMSE, MAE, CCC and Pearson's r of any finite floats or doubles, with no scale to declare.
///
/// The caller owns it, and may copy or move it as bytes. All-zero bytes are the empty state, so
/// static storage needs no `ordeval_moments_init`. The sums are floating point: order, batching,
/// merging and the CPU can change the last digits of a result. A result that no double can hold,
/// such as the MSE of errors of 1e200, gives `ORDEVAL_UNREPRESENTABLE`.
#[repr(C)]
pub struct ordeval_moments {
    /// Private.
    pub opaque: [u64; 100],
}

const _: () = {
    const fn any_bytes_are_valid<T: FromBytes>() {}
    any_bytes_are_valid::<Moments>();
    assert!(size_of::<Moments>() <= size_of::<ordeval_moments>());
    assert!(align_of::<Moments>() == align_of::<ordeval_moments>());
};

/// Writes one reading to `output`.
#[inline(always)]
unsafe fn read<T>(
    moments: *const ordeval_moments,
    output: *mut T,
    reading: impl FnOnce(&Moments) -> Result<T>,
) -> Status {
    // SAFETY: the crate's contract; the assertions above allow the cast.
    unsafe { give(output, || reading(shared(moments.cast())?)) }
}

/// Checks a batch's arrays and hands them to `push`.
#[inline(always)]
unsafe fn push_arrays<T>(
    moments: *mut ordeval_moments,
    [truth, prediction]: [*const T; 2],
    n: usize,
    push: impl FnOnce(&mut Moments, &[T], &[T]) -> Result<Counters>,
) -> Status {
    notice(|| {
        // SAFETY: the crate's contract.
        let inputs = unsafe { [array(truth, n)?, array(prediction, n)?] };
        for input in inputs {
            apart((moments, size_of::<ordeval_moments>()), (input, size_of_val(input)))?;
        }
        // SAFETY: the crate's contract, and neither array lies in the state.
        push(unsafe { exclusive(moments.cast()) }?, inputs[0], inputs[1])
    })
}

/// Makes `moments` empty, whatever its memory held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_init(moments: *mut ordeval_moments) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(moments, || Ok(ordeval_moments { opaque: [0; _] })) }
}

/// Forgets every sample and zeroes the counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_reset(moments: *mut ordeval_moments) -> Status {
    // SAFETY: the crate's contract.
    unsafe { ordeval_moments_init(moments) }
}

/// Takes one sample. A NaN or an infinity is refused and counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_push(
    moments: *mut ordeval_moments,
    truth: f32,
    prediction: f32,
) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { exclusive::<Moments>(moments.cast()) }?.push(truth, prediction))
}

/// `ordeval_moments_push` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_push_f64(
    moments: *mut ordeval_moments,
    truth: f64,
    prediction: f64,
) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { exclusive::<Moments>(moments.cast()) }?.push_f64(truth, prediction))
}

/// Takes the good samples among `n`, and counts the bad: then it gives `ORDEVAL_SOME_REFUSED`.
/// The arrays may be null if `n` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_push_many(
    moments: *mut ordeval_moments,
    truth: *const f32,
    prediction: *const f32,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_arrays(moments, [truth, prediction], n, Moments::push_many) }
}

/// `ordeval_moments_push_many` for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_push_many_f64(
    moments: *mut ordeval_moments,
    truth: *const f64,
    prediction: *const f64,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_arrays(moments, [truth, prediction], n, Moments::push_many_f64) }
}

/// Adds the samples and counters of `from` to `into`, which must be another object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_merge(
    into: *mut ordeval_moments,
    from: *const ordeval_moments,
) -> Status {
    run(|| {
        check(into)?;
        apart((into, size_of::<ordeval_moments>()), (from, size_of::<ordeval_moments>()))?;
        // SAFETY: the crate's contract, and the two do not overlap.
        unsafe { exclusive::<Moments>(into.cast())?.merge(shared(from.cast())?) }
    })
}

/// The number of samples taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_count(
    moments: *const ordeval_moments,
    count: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, count, |moments| Ok(moments.count())) }
}

/// The numbers of samples refused. With no scale, no prediction is wild.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_counters(
    moments: *const ordeval_moments,
    counters: *mut Counters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, counters, |moments| Ok(moments.counters())) }
}

/// Mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_mse(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::mse) }
}

/// Root mean squared error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_rmse(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::rmse) }
}

/// Mean absolute error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_mae(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::mae) }
}

/// The mean of prediction less truth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_bias(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::bias) }
}

/// Pearson's correlation coefficient. Undefined if either side is constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_pearson(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::pearson) }
}

/// Lin's concordance correlation coefficient.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_ccc(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::ccc) }
}

/// The concordance correlation coefficient as a challenge's scoring script defines it.
/// `variant` is an `ordeval_ccc_variant`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_ccc_as(
    moments: *const ordeval_moments,
    variant: u32,
    value: *mut f64,
) -> Status {
    let variant: Result<CccVariant> =
        zerocopy::try_transmute!(variant).or(Err(Status::InvalidArgument));
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, |moments| moments.ccc_as(variant?)) }
}

/// The mean of the truth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_truth_mean(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::truth_mean) }
}

/// The mean of the predictions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_prediction_mean(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::prediction_mean) }
}

/// The variance of the truth, dividing by n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_truth_variance(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::truth_variance) }
}

/// The variance of the predictions, dividing by n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_moments_prediction_variance(
    moments: *const ordeval_moments,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(moments, value, Moments::prediction_variance) }
}
