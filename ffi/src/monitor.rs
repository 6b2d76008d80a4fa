//! `ordeval_monitor`: setting one up and feeding it.

use core::ffi::c_void;
use core::ptr::slice_from_raw_parts_mut;

use ordeval::monitor::{Joined, Monitor, MonitorCounters, MonitorOptions};
use ordeval::{Config, Result, Snapshot, Status};

use crate::config::ordeval_config;
use crate::evaluator::ordeval_evaluator;
use crate::pointer::{apart, array, array_mut, check, give, notice, run, shared};

/// Scores a model's recent predictions and raises alarms, in memory that the caller owns. It holds
/// no pointers, so its bytes can be copied or moved within a program, and it needs no clean-up.
pub struct ordeval_monitor {
    _opaque: u64,
}

fn with_cells(address: *const u64, cells: usize) -> *mut Monitor {
    slice_from_raw_parts_mut(address.cast_mut(), cells) as *mut Monitor
}

fn words<T>(pointer: *const T) -> Result<*const u64> {
    if pointer.addr().is_multiple_of(8) { Ok(pointer.cast()) } else { Err(Status::Misaligned) }
}

/// Adds the length that an address alone lacks.
#[inline(always)]
unsafe fn widen(pointer: *const ordeval_monitor) -> Result<*mut Monitor> {
    let address = words(pointer)?;
    // SAFETY: the crate's contract.
    Ok(with_cells(address, Monitor::cells_after_header(unsafe { shared(address) }?)?))
}

#[inline(always)]
pub(crate) unsafe fn monitor_ref<'a>(pointer: *const ordeval_monitor) -> Result<&'a Monitor> {
    // SAFETY: the head is marked as initialised, so it gives the length of the caller's memory.
    unsafe { Ok(&*widen(pointer)?) }
}

#[inline(always)]
pub(crate) unsafe fn monitor_mut<'a>(pointer: *mut ordeval_monitor) -> Result<&'a mut Monitor> {
    // SAFETY: the head is marked as initialised, so it gives the length of the caller's memory.
    unsafe { Ok(&mut *widen(pointer)?) }
}

unsafe fn settings(
    config: *const ordeval_config,
    options: *const MonitorOptions,
) -> Result<(Config, MonitorOptions)> {
    // SAFETY: the crate's contract.
    unsafe {
        let options = if options.is_null() { MonitorOptions::DEFAULT } else { *shared(options)? };
        Ok((shared(config)?.to_rust()?, options))
    }
}

/// The bytes that a monitor needs, the same on every target; 0 for an invalid config or options.
/// `options` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_size(
    config: *const ordeval_config,
    options: *const MonitorOptions,
) -> usize {
    // SAFETY: the crate's contract.
    unsafe { settings(config, options) }.map_or(0, |(config, options)| options.size(&config))
}

/// Sets up a monitor in `memory`, which must be aligned to 8 bytes and hold
/// `ordeval_monitor_size(config, options)` of them. `options` may be null, for the defaults.
///
/// Give the config a window or the options time buckets, or else old samples count for ever. The
/// monitor starts with five rules: 0 stuck output, 1 RMSE, 2 CCC, 3 no better than chance, and
/// 4 NaN or infinite output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_init(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    options: *const MonitorOptions,
    monitor: *mut *mut ordeval_monitor,
) -> Status {
    let set_up = || {
        check(memory)?;
        let address = words(memory)?;
        // SAFETY: the crate's contract. The settings are copied before the memory is written.
        let (config, options) = unsafe { settings(config, options) }?;
        options.check(&config)?;
        if size < options.size(&config) {
            return Err(Status::ShortBuffer);
        }
        // SAFETY: the memory is aligned, and holds a head and its cells. The head is written
        // before the reference is made.
        unsafe {
            array_mut(address.cast_mut(), size / 8)?;
            memory.cast::<Monitor<[u64; 0]>>().write(const { Monitor::new([]) });
            (*with_cells(address, options.cells(&config))).init(&config, &options)?;
        }
        Ok(memory.cast())
    };
    // SAFETY: the crate's contract.
    unsafe { give(monitor, set_up) }
}

/// Forgets the samples, the clock, the counters, the alarms and the events. The rules and the
/// reference stay, and a fit goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_reset(monitor: *mut ordeval_monitor) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.reset())
}

/// Scores a prediction whose truth is known, as `ordeval_push` does. The label-free checks see the
/// prediction even if the sample is refused.
///
/// `time` is any count that never falls, such as milliseconds or a sequence number. One that does
/// fall changes nothing, and gives `ORDEVAL_CLOCK_STEPPED_BACK`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_push(
    monitor: *mut ordeval_monitor,
    time: u64,
    truth: f32,
    prediction: f32,
) -> Status {
    // SAFETY: the crate's contract.
    notice(|| unsafe { monitor_mut(monitor) }?.push(time, truth, prediction))
}

/// Takes a prediction whose label comes later, or never. One that is NaN or infinite gives that
/// status, and counts towards `ORDEVAL_SIGNAL_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_predict(
    monitor: *mut ordeval_monitor,
    time: u64,
    prediction: f32,
) -> Status {
    // SAFETY: the crate's contract.
    notice(|| unsafe { monitor_mut(monitor) }?.predict(time, prediction))
}

/// Writes the prediction that a label joined, if the caller wants it.
unsafe fn join(prediction: *mut f32, label: impl FnOnce() -> Result<Joined>) -> Status {
    notice(|| {
        if !prediction.is_aligned() {
            return Err(Status::Misaligned);
        }
        let joined = label()?;
        if !prediction.is_null() {
            // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
            unsafe { prediction.write(joined.prediction) };
        }
        Ok(joined.taken)
    })
}

/// Scores a late label against the waiting prediction nearest to `stamp` less the lag, and gives
/// that prediction unless `prediction` is null. Needs the option `pending`.
///
/// Labels may come in any order. They do not move the clock, and count in the newest bucket. One
/// that joins nothing is counted, and gives `ORDEVAL_UNMATCHED_LABEL`, `ORDEVAL_DUPLICATE_LABEL` or
/// `ORDEVAL_EXPIRED_LABEL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_label(
    monitor: *mut ordeval_monitor,
    stamp: u64,
    truth: f32,
    prediction: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { join(prediction, || monitor_mut(monitor)?.label(stamp, truth)) }
}

/// Scores one label against the mean prediction from `start` up to `end`, less the lag, and gives
/// that mean unless `prediction` is null. Needs the option `slices`.
///
/// Refuses as `ordeval_monitor_label` does, or with `ORDEVAL_LOW_COVERAGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_label_interval(
    monitor: *mut ordeval_monitor,
    start: u64,
    end: u64,
    truth: f32,
    prediction: *mut f32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { join(prediction, || monitor_mut(monitor)?.label_interval(start..end, truth)) }
}

/// Moves the clock on with no sample, so that old buckets expire, and checks the rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_tick(monitor: *mut ordeval_monitor, time: u64) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.tick(time))
}

/// Replaces the samples being scored with a snapshot of `ordeval_monitor_evaluator`, as after a
/// reboot, and then does as `ordeval_monitor_tick`. With buckets, they count as pushed at `time`.
/// It refuses what `ordeval_load` does, and then changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_load(
    monitor: *mut ordeval_monitor,
    time: u64,
    buffer: *const u8,
    length: usize,
) -> Status {
    // SAFETY: the crate's contract; the monitor is borrowed for writing only once it is apart.
    run(|| unsafe {
        let (target, bytes) = (monitor_ref(monitor)?, array(buffer, length)?);
        apart((target, size_of_val(target)), (bytes, length))?;
        monitor_mut(monitor)?.load(time, &Snapshot::open(bytes)?)
    })
}

/// The samples being scored, for any function that reads, merges from or saves an evaluator. It
/// lies inside the monitor, and follows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_evaluator(
    monitor: *const ordeval_monitor,
    evaluator: *mut *const ordeval_evaluator,
) -> Status {
    // SAFETY: the crate's contract. The address is put on the caller's own pointer, so that it
    // outlives this borrow.
    unsafe {
        give(evaluator, || {
            let inside = core::ptr::from_ref(monitor_ref(monitor)?.evaluator()?);
            Ok(monitor.with_addr(inside.addr()).cast())
        })
    }
}

/// The options, with each default written out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_get_options(
    monitor: *const ordeval_monitor,
    options: *mut MonitorOptions,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(options, || Ok(*monitor_ref(monitor)?.options())) }
}

/// What the monitor has been given since its last reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_get_counters(
    monitor: *const ordeval_monitor,
    counters: *mut MonitorCounters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(counters, || Ok(monitor_ref(monitor)?.counters())) }
}
