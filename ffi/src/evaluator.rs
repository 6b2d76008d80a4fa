//! `ordeval_evaluator`: setting one up and feeding it.

use core::ffi::c_void;
use core::ptr::slice_from_raw_parts_mut;

use ordeval::{Column, Evaluator, Number, Result, Status};

use crate::config::ordeval_config;
use crate::pointer::{apart, array, array_mut, check, give, notice, run, shared};

/// Scores predictions against truth, in memory that the caller owns. It holds no pointers, so its
/// bytes can be copied or moved, and it needs no clean-up.
#[repr(align(8))]
pub struct ordeval_evaluator {
    _opaque: u64,
}

/// Adds the length that an address alone lacks.
#[inline(always)]
unsafe fn widen(pointer: *const ordeval_evaluator) -> Result<*mut Evaluator> {
    check(pointer)?;
    // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
    let cells = Evaluator::cells_after_header(unsafe { &*pointer.cast() })?;
    Ok(slice_from_raw_parts_mut(pointer.cast_mut(), cells) as *mut Evaluator)
}

#[inline(always)]
pub(crate) unsafe fn evaluator_ref<'a>(pointer: *const ordeval_evaluator) -> Result<&'a Evaluator> {
    // SAFETY: the header is marked as initialised, so it gives the length of the caller's memory.
    unsafe { Ok(&*widen(pointer)?) }
}

#[inline(always)]
pub(crate) unsafe fn evaluator_mut<'a>(
    pointer: *mut ordeval_evaluator,
) -> Result<&'a mut Evaluator> {
    // SAFETY: the header is marked as initialised, so it gives the length of the caller's memory.
    unsafe { Ok(&mut *widen(pointer)?) }
}

/// Writes what `reading` gives to `output`, and nothing if it fails.
#[inline(always)]
pub(crate) unsafe fn read<T>(
    evaluator: *const ordeval_evaluator,
    output: *mut T,
    reading: impl FnOnce(&Evaluator) -> Result<T>,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(output, || reading(evaluator_ref(evaluator)?)) }
}

/// Sets up an empty evaluator in `memory`, which must be aligned to 8 bytes and hold
/// `ordeval_size(config)` of them. The evaluator's address is that of `memory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_init(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    evaluator: *mut *mut ordeval_evaluator,
) -> Status {
    let set_up = || {
        check(memory.cast::<ordeval_evaluator>())?;
        // SAFETY: the crate's contract. The config is copied before the memory is borrowed.
        let config = unsafe { shared(config) }?.to_rust();
        let config = config.as_ref().map_err(|&status| status)?;
        // SAFETY: the crate's contract.
        Evaluator::init(unsafe { array_mut(memory.cast(), size / 8) }?, config)?;
        Ok(memory.cast())
    };
    // SAFETY: the crate's contract.
    unsafe { give(evaluator, set_up) }
}

/// Forgets every sample and zeroes the counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_reset(evaluator: *mut ordeval_evaluator) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { evaluator_mut(evaluator) }.map(Evaluator::reset))
}

/// Scores one sample. A refused one changes only a counter.
///
/// A prediction up to four spans past either end of the scale counts at face value. One further
/// out counts as four spans out, and gives the notice `ORDEVAL_WILD_PREDICTION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push(
    evaluator: *mut ordeval_evaluator,
    truth: f32,
    prediction: f32,
) -> Status {
    // SAFETY: the crate's contract.
    notice(|| Ok(unsafe { evaluator_mut(evaluator) }?.push_status(truth, prediction)))
}

#[inline(always)]
unsafe fn column<'a, T>(
    into: &Evaluator,
    first: *const T,
    stride: usize,
    n: usize,
) -> Result<Column<'a, T>> {
    let reach = n.saturating_sub(1).saturating_mul(stride).saturating_add(usize::from(n != 0));
    // SAFETY: the crate's contract.
    let numbers = unsafe { array(first, reach) }?;
    apart((into, size_of_val(into)), (numbers, size_of_val(numbers)))?;
    Column::strided(numbers, stride)
}

#[inline(always)]
unsafe fn push_columns<T: Number, P: Number>(
    evaluator: *mut ordeval_evaluator,
    (truth, truth_stride): (*const T, usize),
    (prediction, prediction_stride): (*const P, usize),
    n: usize,
) -> Status {
    // SAFETY: the crate's contract; `column` refuses arrays that lie inside the evaluator.
    notice(
        #[inline(always)]
        || unsafe {
            let truth = column(evaluator_ref(evaluator)?, truth, truth_stride, n)?;
            let prediction = column(evaluator_ref(evaluator)?, prediction, prediction_stride, n)?;
            evaluator_mut(evaluator)?.push_many(truth, prediction)
        },
    )
}

/// Scores `n` samples, with the same result as pushing each.
///
/// Takes the good samples, counts the bad, and then gives the notice `ORDEVAL_SOME_REFUSED`, or
/// else `ORDEVAL_WILD_PREDICTION` if there was one. If the good samples do not all fit, it takes
/// none and gives `ORDEVAL_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_many(
    evaluator: *mut ordeval_evaluator,
    truth: *const f32,
    prediction: *const f32,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_columns(evaluator, (truth, 1), (prediction, 1), n) }
}

/// `ordeval_push_many` for doubles, each of which is first rounded to a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_many_f64(
    evaluator: *mut ordeval_evaluator,
    truth: *const f64,
    prediction: *const f64,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_columns(evaluator, (truth, 1), (prediction, 1), n) }
}

/// `ordeval_push_many` for integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_many_i32(
    evaluator: *mut ordeval_evaluator,
    truth: *const i32,
    prediction: *const i32,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_columns(evaluator, (truth, 1), (prediction, 1), n) }
}

/// `ordeval_push_many` for a quantised model's output. Set the config's `output_low` and
/// `output_high` to map it onto the scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_many_i8(
    evaluator: *mut ordeval_evaluator,
    truth: *const f32,
    prediction: *const i8,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_columns(evaluator, (truth, 1), (prediction, 1), n) }
}

/// `ordeval_push_many` for interleaved tensors: sample `i` is `truth[i * truth_stride]` and
/// `prediction[i * prediction_stride]`. Strides count floats, and are at least 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_many_strided(
    evaluator: *mut ordeval_evaluator,
    truth: *const f32,
    truth_stride: usize,
    prediction: *const f32,
    prediction_stride: usize,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { push_columns(evaluator, (truth, truth_stride), (prediction, prediction_stride), n) }
}

/// Adds the samples and counters of `from` to `into`, as if they had been pushed there.
///
/// The configs must have the same scale, levels and output range, and `from` must keep ranks and
/// intervals if `into` does. `from` may be a window; `into` may not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_merge(
    into: *mut ordeval_evaluator,
    from: *const ordeval_evaluator,
) -> Status {
    // SAFETY: the crate's contract; `into` is borrowed for writing only once it is known to be apart.
    run(|| unsafe {
        let (target, from) = (evaluator_ref(into)?, evaluator_ref(from)?);
        apart((target, size_of_val(target)), (from, size_of_val(from)))?;
        evaluator_mut(into)?.merge(from)
    })
}
