//! Saving an evaluator, and loading or merging what was saved.

use ordeval::{Result, SaveCursor, Snapshot, SnapshotForm, SnapshotTag, Status};

use crate::config::ordeval_config;
use crate::evaluator::{evaluator_mut, evaluator_ref, ordeval_evaluator};
use crate::pointer::{apart, array, array_mut, check, cursor_and_chunk, give, run, shared};

/// The length of every sums-only snapshot. It fits one Bluetooth LE packet of 244 bytes.
pub const ORDEVAL_SNAPSHOT_SUMS_SIZE: usize = 180;

const _: () = assert!(ORDEVAL_SNAPSHOT_SUMS_SIZE == Snapshot::SUMS_SIZE);

/// How far a save in chunks has got. `ordeval_save_begin` sets it up, and it needs no clean-up.
#[repr(C)]
pub struct ordeval_saver {
    /// Not for use.
    pub opaque: [u64; 27],
}

/// A null tag stands for zeros.
#[inline(always)]
unsafe fn options(form: u32, tag: *const SnapshotTag) -> Result<(SnapshotForm, SnapshotTag)> {
    let form = zerocopy::try_transmute!(form).or(Err(Status::InvalidArgument))?;
    // SAFETY: the crate's contract.
    Ok((form, if tag.is_null() { SnapshotTag::default() } else { *unsafe { shared(tag) }? }))
}

/// The snapshot in a buffer that lies outside `target`, which is about to be written.
#[inline(always)]
pub(crate) unsafe fn open_apart<'a, T: ?Sized>(
    target: &T,
    buffer: *const u8,
    length: usize,
) -> Result<Snapshot<'a>> {
    apart((target, size_of_val(target)), (buffer, length))?;
    // SAFETY: the crate's contract.
    Snapshot::open(unsafe { array(buffer, length) }?)
}

/// Writes a full snapshot with a tag of zeros.
///
/// `length` gets the snapshot's length even with `ORDEVAL_SHORT_BUFFER`, which leaves the buffer
/// as it was. So a null buffer with a capacity of 0 asks for the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_save(
    evaluator: *const ordeval_evaluator,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    let (form, tag) = (SnapshotForm::Full as u32, core::ptr::null());
    // SAFETY: the crate's contract.
    unsafe { ordeval_save_as(evaluator, form, tag, buffer, capacity, length) }
}

/// `ordeval_save` in one of the `ORDEVAL_SNAPSHOT_FORM_` forms, with a tag. A null tag is zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_save_as(
    evaluator: *const ordeval_evaluator,
    form: u32,
    tag: *const SnapshotTag,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract; the buffer is borrowed only once it is known to be apart.
    run(|| unsafe {
        check(length)?;
        let evaluator = evaluator_ref(evaluator)?;
        apart((evaluator, size_of_val(evaluator)), (buffer, capacity))?;
        let (form, tag) = &options(form, tag)?;
        let saved =
            array_mut(buffer, capacity).and_then(|room| evaluator.save_as(*form, tag, room));
        length.write(saved.unwrap_or_else(|_| evaluator.snapshot_size(*form)));
        saved.map(drop)
    })
}

/// Starts a snapshot that `ordeval_save_next` gives in chunks, and gives its whole length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_save_begin(
    evaluator: *const ordeval_evaluator,
    form: u32,
    tag: *const SnapshotTag,
    saver: *mut ordeval_saver,
    length: *mut usize,
) -> Status {
    const _: () = assert!(size_of::<ordeval_saver>() == size_of::<SaveCursor>());
    // SAFETY: the crate's contract; a saver has a cursor's size and alignment.
    run(|| unsafe {
        check(saver).and(check(length))?;
        let evaluator = evaluator_ref(evaluator)?;
        apart((evaluator, size_of_val(evaluator)), (saver, size_of::<ordeval_saver>()))?;
        let (form, tag) = &options(form, tag)?;
        saver.write_bytes(0, 1);
        let cursor = &mut *saver.cast::<SaveCursor>();
        evaluator.save_begin_in(*form, tag, cursor);
        length.write(cursor.length());
        Ok(())
    })
}

/// Writes the next bytes of a snapshot. `length` gets `capacity` until the last chunk, and 0 after
/// it. If the evaluator has changed since `ordeval_save_begin`, even in a counter, the status is
/// `ORDEVAL_CHANGED_WHILE_SAVING`: begin again, or save from a copy of its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_save_next(
    evaluator: *const ordeval_evaluator,
    saver: *mut ordeval_saver,
    chunk: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract, and any bytes are a valid cursor.
    unsafe {
        give(length, || {
            let evaluator = evaluator_ref(evaluator)?;
            let (cursor, chunk) = cursor_and_chunk(evaluator, saver, chunk, capacity)?;
            evaluator.save_next(cursor, chunk)
        })
    }
}

/// Replaces the evaluator's samples and counters with a snapshot's, so that it carries on as the
/// saved one would have. `length` is the snapshot's exact length.
///
/// Everything is checked first, and a refusal changes nothing. The configs must be the same but
/// for the bands, which stay as they are. An exact window also takes one that had a table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_load(
    evaluator: *mut ordeval_evaluator,
    buffer: *const u8,
    length: usize,
) -> Status {
    // SAFETY: the crate's contract; the snapshot lies outside the evaluator.
    run(|| unsafe {
        let snapshot = &open_apart(evaluator_ref(evaluator)?, buffer, length)?;
        evaluator_mut(evaluator)?.load(snapshot)
    })
}

/// `ordeval_merge` with the evaluator that a snapshot holds, straight from its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_merge_snapshot(
    into: *mut ordeval_evaluator,
    buffer: *const u8,
    length: usize,
) -> Status {
    // SAFETY: the crate's contract; the snapshot lies outside the evaluator.
    run(|| unsafe {
        let snapshot = &open_apart(evaluator_ref(into)?, buffer, length)?;
        evaluator_mut(into)?.merge_snapshot(snapshot)
    })
}

/// The length that the snapshot at the start of a flash slot or a stream claims to have, from its
/// first 12 bytes alone. It may be more than `available`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_snapshot_length(
    buffer: *const u8,
    available: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(length, || Snapshot::stated_length(array(buffer, available)?)) }
}

/// Out of line, so that its copies are not on the stack while the snapshot is checked.
#[inline(never)]
unsafe fn describe(snapshot: &Snapshot<'_>, config: *mut ordeval_config, tag: *mut SnapshotTag) {
    let found = ((&snapshot.config()).into(), snapshot.tag());
    // SAFETY: the caller has checked both pointers, and the snapshot is not read again.
    unsafe {
        config.write(found.0);
        tag.write(found.1);
    }
}

/// Checks a snapshot as `ordeval_load` does, and gives its tag and the config that can load it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_snapshot_info(
    buffer: *const u8,
    length: usize,
    config: *mut ordeval_config,
    tag: *mut SnapshotTag,
) -> Status {
    // SAFETY: the crate's contract; the outputs are checked, and written after the last read.
    run(|| unsafe {
        check(config).and(check(tag))?;
        let snapshot = &Snapshot::open(array(buffer, length)?)?;
        describe(snapshot, config, tag);
        Ok(())
    })
}

/// The most bytes that a full snapshot can take; 0 for an invalid config. Tables are saved
/// sparsely, so most snapshots are far shorter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_snapshot_max_size(config: *const ordeval_config) -> usize {
    // SAFETY: the crate's contract.
    let config = unsafe { shared(config) }.and_then(|config| config.to_rust());
    config.map_or(0, |config| config.snapshot_max_size())
}
