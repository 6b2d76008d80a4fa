//! `ordeval_totals`: the merged samples of a fleet.

use core::ffi::c_void;
use core::ptr::slice_from_raw_parts_mut;

use ordeval::{Counters, GroupMean, Report, Result, Status, Summaries, Totals};

use crate::config::ordeval_config;
use crate::evaluator::{evaluator_ref, ordeval_evaluator};
use crate::pointer::{apart, array_mut, check, give, give_bounds, run, shared};
use crate::report::checked_measure;
use crate::snapshot::open_apart;

/// Merges evaluators and snapshots, each as one device, up to 2^40 samples. Like an evaluator, it
/// lives in the caller's memory, can be copied or moved, and needs no clean-up.
pub struct ordeval_totals {
    _opaque: u64,
}

/// Adds the length that an address alone lacks.
#[inline(always)]
unsafe fn with_length(pointer: *const ordeval_totals) -> Result<*mut Totals> {
    // SAFETY: the crate's contract.
    let cells = Totals::cells_after_header(unsafe { shared(aligned(pointer)?) }?)?;
    Ok(slice_from_raw_parts_mut(pointer.cast::<u64>().cast_mut(), cells) as *mut Totals)
}

/// Some targets align a `u64` to only 4 bytes.
#[inline(always)]
fn aligned<T>(pointer: *const T) -> Result<*const u64> {
    pointer.addr().is_multiple_of(8).then_some(pointer.cast()).ok_or(Status::Misaligned)
}

#[inline(always)]
pub(crate) unsafe fn totals_ref<'a>(pointer: *const ordeval_totals) -> Result<&'a Totals> {
    // SAFETY: the header is marked as initialised, so it gives the length of the caller's memory.
    unsafe { Ok(&*with_length(pointer)?) }
}

/// The bytes that totals need, the same on every target; 0 for an invalid config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_size(config: *const ordeval_config) -> usize {
    // SAFETY: the crate's contract.
    let config = unsafe { shared(config) }.and_then(|config| config.to_rust());
    config.map_or(0, |config| config.totals_size())
}

/// Sets up empty totals in `memory`, which must be aligned to 8 bytes and hold
/// `ordeval_totals_size(config)` of them. The devices' own config will do: only its scale, and
/// whether it has `ORDEVAL_NO_RANKS` or `ORDEVAL_FIXED_BINS`, matter here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_init(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    totals: *mut *mut ordeval_totals,
) -> Status {
    // SAFETY: the crate's contract. The config is copied before the memory is borrowed.
    unsafe {
        give(totals, || {
            check(aligned(memory)?)?;
            let config = shared(config)?.to_rust()?;
            Totals::init(array_mut(memory.cast(), size / 8)?, &config).map(|_| memory.cast())
        })
    }
}

/// Adds an evaluator's samples and counters as one more device.
///
/// The configs must have the same scale, levels and output range. Totals with ranks refuse a whole
/// stream without them as `ORDEVAL_NOT_KEPT`, so that every figure covers every device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_merge(
    totals: *mut ordeval_totals,
    device: *const ordeval_evaluator,
) -> Status {
    // SAFETY: the crate's contract; the totals are borrowed for writing once known to be apart.
    run(|| unsafe {
        let (target, device) = (totals_ref(totals)?, evaluator_ref(device)?);
        apart((target, size_of_val(target)), (device, size_of_val(device)))?;
        (*with_length(totals)?).merge(device)
    })
}

/// `ordeval_totals_merge` with the evaluator that a snapshot holds. A sums-only snapshot needs
/// totals with `ORDEVAL_NO_RANKS`, which take either form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_merge_snapshot(
    totals: *mut ordeval_totals,
    buffer: *const u8,
    length: usize,
) -> Status {
    // SAFETY: the crate's contract; the snapshot lies outside the totals.
    run(|| unsafe {
        let snapshot = &open_apart(totals_ref(totals)?, buffer, length)?;
        (*with_length(totals)?).merge_snapshot(snapshot)
    })
}

/// The number of samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_count(
    totals: *const ordeval_totals,
    count: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(count, || totals_ref(totals).map(Totals::count)) }
}

/// The number of evaluators and snapshots merged, empty ones included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_devices(
    totals: *const ordeval_totals,
    devices: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(devices, || totals_ref(totals).map(Totals::devices)) }
}

/// The refused samples and wild predictions of all the devices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_counters(
    totals: *const ordeval_totals,
    counters: *mut Counters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(counters, || totals_ref(totals).map(Totals::counters)) }
}

/// An `ordeval_measure` over all the samples, as one stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_pooled(
    totals: *const ordeval_totals,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(value, || totals_ref(totals)?.pooled(checked_measure(measure)?)) }
}

/// Hard bounds on the tau-b of all the raw samples, also where the estimate is
/// `ORDEVAL_BINS_TOO_COARSE`. They coincide if ranks are exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_kendall_bounds(
    totals: *const ordeval_totals,
    low: *mut f64,
    high: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give_bounds((low, high), || totals_ref(totals)?.kendall_bounds()) }
}

/// Every pooled measure with its status, and whether ranks were binned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_report(
    totals: *const ordeval_totals,
    report: *mut Report,
) -> Status {
    // SAFETY: the crate's contract; the report lies apart, and zero is valid for all its fields.
    run(|| unsafe {
        check(report)?;
        let totals = totals_ref(totals)?;
        apart((totals, size_of_val(totals)), (report, size_of::<Report>()))?;
        report.write_bytes(0, 1);
        (*report).fill(totals);
        Ok(())
    })
}

/// The mean of the devices' own values of an `ordeval_measure`, and how many devices have one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_mean(
    totals: *const ordeval_totals,
    measure: u32,
    mean: *mut GroupMean,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(mean, || totals_ref(totals)?.mean(checked_measure(measure)?)) }
}

/// MSE, RMSE, Pearson or CCC with each device's truth and predictions centred on their own means.
/// Any other `ordeval_measure` gives `ORDEVAL_NOT_KEPT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_totals_within(
    totals: *const ordeval_totals,
    measure: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(value, || totals_ref(totals)?.within(checked_measure(measure)?)) }
}
