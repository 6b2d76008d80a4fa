//! `ordeval_groups`: three answers over many recordings or devices.

use ordeval::{Counters, Group, GroupMean, Groups, Moments, Result, Status};
use zerocopy::FromBytes;

use crate::evaluator::{evaluator_ref, ordeval_evaluator};
use crate::moments::ordeval_moments;
use crate::pointer::{apart, check, exclusive, give, run, shared};
use crate::report::checked_measure;

/// Pooled, mean-of-groups and within-group values over any number of recordings or devices.
/// Zeroed memory holds no groups, so `ordeval_groups groups = {0};` is ready for use.
#[repr(C)]
pub struct ordeval_groups {
    /// Private.
    pub opaque: [u64; 128],
}

const _: () = {
    const fn any_bytes_are_valid<T: FromBytes>() {}
    any_bytes_are_valid::<Groups>();
    assert!(size_of::<Groups>() <= size_of::<ordeval_groups>());
};

#[inline(always)]
unsafe fn read<T>(
    groups: *const ordeval_groups,
    output: *mut T,
    reading: impl FnOnce(&Groups) -> Result<T>,
) -> Status {
    // SAFETY: the crate's contract; `Groups` fits, and any bytes are valid for it.
    unsafe { give(output, || reading(shared(groups.cast())?)) }
}

#[inline(always)]
pub(crate) unsafe fn add<G: Group + ?Sized>(
    groups: *mut ordeval_groups,
    group: Result<&G>,
) -> Status {
    run(|| {
        check(groups)?;
        let group = group?;
        apart((groups, size_of::<ordeval_groups>()), (group, size_of_val(group)))?;
        // SAFETY: the crate's contract; `Groups` fits, and any bytes are valid for it.
        unsafe { exclusive(groups.cast::<Groups>()) }?.add(group)
    })
}

/// Forgets every group, or sets up memory that is not zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_init(groups: *mut ordeval_groups) -> Status {
    // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
    run(|| check(groups).map(|()| unsafe { groups.write_bytes(0, 1) }))
}

/// Adds an evaluator's samples as one finished group. One that refused all its samples adds only
/// to the count and the counters, and one that was given none is refused. So is one whose scale has
/// other ends than an earlier group's: `ORDEVAL_UNLIKE_SCALES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_add(
    groups: *mut ordeval_groups,
    evaluator: *const ordeval_evaluator,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { add(groups, evaluator_ref(evaluator)) }
}

/// `ordeval_groups_add`, for the six measures that moments have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_add_moments(
    groups: *mut ordeval_groups,
    moments: *const ordeval_moments,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { add(groups, shared(moments.cast::<Moments>())) }
}

/// The number of groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_count(
    groups: *const ordeval_groups,
    count: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(groups, count, |groups| Ok(groups.count())) }
}

/// The refused samples and wild predictions of all the groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_counters(
    groups: *const ordeval_groups,
    counters: *mut Counters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(groups, counters, |groups| Ok(groups.counters())) }
}

/// MSE, RMSE, MAE, bias, Pearson or CCC over all the samples as one stream. Any other
/// `ordeval_measure` gives `ORDEVAL_NOT_KEPT`: merge the groups' evaluators to pool it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_pooled(
    groups: *const ordeval_groups,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(groups, value, |groups| groups.pooled(checked_measure(measure)?)) }
}

/// The mean of an `ordeval_measure` over the groups in which it is defined. If there are none, the
/// status is the last group's reason.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_mean(
    groups: *const ordeval_groups,
    measure: u32,
    mean: *mut GroupMean,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(groups, mean, |groups| groups.mean(checked_measure(measure)?)) }
}

/// MSE, RMSE, Pearson or CCC with each group's truth and predictions centred on their own means.
/// Any other `ordeval_measure` gives `ORDEVAL_NOT_KEPT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_groups_within(
    groups: *const ordeval_groups,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(groups, value, |groups| groups.within(checked_measure(measure)?)) }
}
