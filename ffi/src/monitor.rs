//! `ordeval_monitor`: setting one up and feeding it.

use core::ffi::c_void;
use core::ptr::slice_from_raw_parts_mut;

use ordeval::monitor::{Joined, Monitor, MonitorCounters, MonitorOptions};
use ordeval::{Config, Result, Status};

use crate::config::ordeval_config;
use crate::evaluator::ordeval_evaluator;
use crate::pointer::{array_mut, check, give, notice, run, shared};

/// Scores a model's recent predictions and raises alarms, in memory that the caller owns. Its bytes
/// can be copied or moved within a program, and it needs no clean-up.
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
/// Give the config a window or the options time buckets, or else the scores cover every sample. The
/// monitor starts with 17 rules. Rules 0 to 4 catch a model that is grossly bad, 5 to 9 learn what
/// is normal for it, and 10 to 16 catch a stream that cannot be scored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_init(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    options: *const MonitorOptions,
    monitor: *mut *mut ordeval_monitor,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { set_up(memory, size, config, options, monitor, Monitor::init) }
}

/// Not for use: the header calls it in place of `ordeval_monitor_init`, if it can tell that there
/// are no time buckets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_init_unbucketed_(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    options: *const MonitorOptions,
    monitor: *mut *mut ordeval_monitor,
) -> Status {
    let init =
        |monitor: &mut Monitor, config: &Config, options: &MonitorOptions| match options.buckets {
            0 => monitor.init_unlinked(config, options),
            _ => Err(Status::NotBuilt),
        };
    // SAFETY: the crate's contract.
    unsafe { set_up(memory, size, config, options, monitor, init) }
}

unsafe fn set_up(
    memory: *mut c_void,
    size: usize,
    config: *const ordeval_config,
    options: *const MonitorOptions,
    monitor: *mut *mut ordeval_monitor,
    init: fn(&mut Monitor, &Config, &MonitorOptions) -> Result<()>,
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
            init(&mut *with_cells(address, options.cells(&config)), &config, &options)?;
        }
        Ok(memory.cast())
    };
    // SAFETY: the crate's contract.
    unsafe { give(monitor, set_up) }
}

/// Forgets the samples, the clock, the counters, the alarms and the events. The rules and all
/// that was learned stay, and a fit goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_reset(monitor: *mut ordeval_monitor) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.reset())
}

/// Scores a prediction whose truth is known, as `ordeval_push` does. The label-free checks see the
/// prediction even if the sample is refused.
///
/// `time` is any count, such as milliseconds or a sequence number. If it falls, the sample is scored
/// all the same, the step back is counted, and the monitor carries on from there.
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

/// Moves the clock on with no sample, so that old buckets expire, and checks the rules. Call it
/// from a timer: nothing else can notice that predictions have stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_tick(monitor: *mut ordeval_monitor, time: u64) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.tick(time))
}

/// Counts an input that could not be read, such as a garbled packet, towards
/// `ORDEVAL_SIGNAL_UNREADABLE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_skip(monitor: *mut ordeval_monitor, time: u64) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.skip(time))
}

/// Counts inputs that never arrived, towards `ORDEVAL_SIGNAL_LOST`. An inbox does this for you; call
/// it if a queue of your own overflows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_lose(monitor: *mut ordeval_monitor, count: u32) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.lose(count))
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
