//! Carrying a monitor over a reboot.

use ordeval::monitor::{MonitorCursor, SavedMonitor};
use ordeval::{SnapshotTag, Status};

use crate::monitor::{monitor_mut, monitor_ref, ordeval_monitor};
use crate::pointer::{apart, array, array_mut, check, cursor_and_chunk, give, run, shared};

/// How far a monitor's save in chunks has got. `ordeval_monitor_save_begin` sets it up, and it
/// needs no clean-up.
#[repr(C)]
pub struct ordeval_monitor_saver {
    /// Not for use.
    pub opaque: [u64; 48],
}

const _: () = assert!(size_of::<MonitorCursor>() <= size_of::<ordeval_monitor_saver>());

/// Writes all that the monitor holds: its samples, rules, alarms, events, counters and waiting
/// predictions, what it has learned, and each bucket's age. `ORDEVAL_MONITOR_SAVED_MAX_SIZE` is
/// always enough.
///
/// `length` gets the length even with `ORDEVAL_SHORT_BUFFER`, which leaves the buffer as it was. So
/// a null buffer with a capacity of 0 asks for the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_save(
    monitor: *const ordeval_monitor,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract; the buffer is borrowed only once it is known to be apart.
    run(|| unsafe {
        check(length)?;
        let monitor = monitor_ref(monitor)?;
        apart((monitor, size_of_val(monitor)), (buffer, capacity))?;
        let saved = monitor.save(array_mut(buffer, capacity)?);
        length.write(saved.or_else(|_| monitor.saved_size())?);
        saved.map(drop)
    })
}

/// Starts a save that `ordeval_monitor_save_next` gives in chunks, and gives its whole length. A
/// null tag is zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_save_begin(
    monitor: *const ordeval_monitor,
    tag: *const SnapshotTag,
    saver: *mut ordeval_monitor_saver,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract; a saver has a cursor's size and alignment, and lies apart.
    unsafe {
        give(length, || {
            check(saver)?;
            let monitor = monitor_ref(monitor)?;
            apart((monitor, size_of_val(monitor)), (saver, size_of::<ordeval_monitor_saver>()))?;
            let tag = if tag.is_null() { SnapshotTag::default() } else { *shared(tag)? };
            saver.write_bytes(0, 1);
            let cursor = &mut *saver.cast::<MonitorCursor>();
            monitor.save_begin_in(&tag, cursor).map(|()| cursor.length())
        })
    }
}

/// Writes the next bytes of a save. `length` gets `capacity` until the last chunk, and 0 after it.
/// If the monitor has been fed, ticked or changed since `ordeval_monitor_save_begin`, the status is
/// `ORDEVAL_CHANGED_WHILE_SAVING`: begin again, or save from a copy of its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_save_next(
    monitor: *const ordeval_monitor,
    saver: *mut ordeval_monitor_saver,
    chunk: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract, and any bytes are a valid cursor.
    unsafe {
        give(length, || {
            let monitor = monitor_ref(monitor)?;
            let (cursor, chunk) = cursor_and_chunk(monitor, saver, chunk, capacity)?;
            monitor.save_next(cursor, chunk)
        })
    }
}

/// Checks the CRC of the saved monitor at the start of a flash slot, and gives its length and tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_saved_info(
    buffer: *const u8,
    available: usize,
    length: *mut usize,
    tag: *mut SnapshotTag,
) -> Status {
    // SAFETY: the crate's contract; the outputs are checked, and written after the last read.
    run(|| unsafe {
        check(length).and(check(tag))?;
        let saved = SavedMonitor::find(array(buffer, available)?)?;
        let found = (saved.bytes().len(), saved.tag());
        length.write(found.0);
        tag.write(found.1);
        Ok(())
    })
}

/// Carries on from the bytes of `ordeval_monitor_save`, whose exact length is `length`. The config,
/// the horizon and the options for buckets, pending predictions and slices must be the same. If
/// `time` is earlier than the last before the save, no time is taken to have passed.
///
/// It also takes a snapshot of an evaluator. That replaces only the samples being scored, which with
/// buckets count as pushed at `time`.
///
/// Everything is checked first, and a refusal changes nothing. On bare metal, a saved rule on a rank
/// or class measure gives `ORDEVAL_NOT_BUILT` unless such a rule has been added or set since
/// `ordeval_monitor_init`, since only that links their formulas.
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
        monitor_mut(monitor)?.restore(time, bytes)
    })
}
