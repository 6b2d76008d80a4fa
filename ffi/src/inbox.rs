//! `ordeval_inbox`: the one object that two threads may use at once.

use core::ffi::c_void;
use core::ptr::NonNull;
use core::slice::from_raw_parts;

use ordeval::inbox::{self, Drained, Receiver, RingSides, Sender, Sink};
use ordeval::{Result, Status};

use crate::evaluator::{evaluator_mut, ordeval_evaluator};
use crate::monitor::{monitor_mut, ordeval_monitor};
use crate::pointer::{array, array_mut, check, give, notice, run};

/// A wait-free queue of frames, in memory that the caller owns. A frame is a time, and for each
/// output a prediction and perhaps its truth.
///
/// One interrupt or thread may put while one other drains, with no lock and no masking. Give each
/// further source an inbox of its own.
pub struct ordeval_inbox {
    _opaque: u32,
}

#[inline(always)]
unsafe fn sides<'a>(inbox: *const ordeval_inbox) -> Result<(Sender<'a>, Receiver<'a>)> {
    check(inbox)?;
    // SAFETY: the pointer is aligned and not null, and each caller uses only its own side.
    unsafe { RingSides::attach(NonNull::new_unchecked(inbox.cast_mut().cast())) }.map(inbox::split)
}

/// Sets up an empty inbox for `capacity` frames of so many outputs, before either side runs.
/// `memory` must be aligned to 8 bytes and hold `ORDEVAL_INBOX_SIZE(outputs, capacity)` of them,
/// which must be under 2 GiB. The inbox's address is that of `memory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_inbox_init(
    memory: *mut c_void,
    size: usize,
    outputs: usize,
    capacity: usize,
    inbox: *mut *mut ordeval_inbox,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        give(inbox, || {
            check(memory.cast::<ordeval_evaluator>())?;
            inbox::init(array_mut(memory.cast(), size / 8)?, outputs, capacity)?;
            Ok(memory.cast())
        })
    }
}

/// Copies in a frame: one truth and one prediction for each output. `truth` is null if the labels
/// come later, or never. The values are checked only when they are drained.
///
/// If there is no room, the frame is counted as lost, and the status is `ORDEVAL_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_inbox_put(
    inbox: *mut ordeval_inbox,
    time: u64,
    truth: *const f32,
    prediction: *const f32,
) -> Status {
    // An interrupt pays for each instruction, so one test covers three alignments.
    let addresses = inbox.addr() | truth.addr() | prediction.addr();
    if !addresses.is_multiple_of(4) {
        return rarely(Status::Misaligned);
    }
    let (Some(address), false) = (NonNull::new(inbox), prediction.is_null()) else {
        return rarely(Status::NullPointer);
    };
    // SAFETY: the crate's contract; all three are aligned, and are not null where they are read.
    unsafe {
        let Ok(sides) = RingSides::attach(address.cast()) else {
            return rarely(Status::NotInitialised);
        };
        let mut sender = inbox::split(sides).0;
        let outputs = sender.outputs();
        let truth = (!truth.is_null()).then(|| from_raw_parts(truth, outputs));
        run(|| sender.put(time, truth, from_raw_parts(prediction, outputs)))
    }
}

/// A call that the optimiser must keep, so that no status is set up on the way to a good put.
#[cold]
#[inline(never)]
fn rarely(status: Status) -> Status {
    core::hint::black_box(status)
}

#[inline(always)]
unsafe fn drain<'a, T, S: Sink + ?Sized + 'a>(
    inbox: *mut ordeval_inbox,
    (sinks, count): (*const *mut T, usize),
    borrow: unsafe fn(*mut T) -> Result<&'a mut S>,
    most: usize,
    drained: *mut Drained,
) -> Status {
    // SAFETY: the crate's contract. One sink is borrowed at a time, so outputs may share one.
    notice(|| unsafe {
        check(drained)?;
        let (mut receiver, sinks) = (sides(inbox)?.1, array(sinks, count)?);
        let done = receiver.drain_with(count, most, |output, delivery| {
            borrow(*sinks.get(output).ok_or(Status::UnequalLengths)?)?.deliver(delivery)
        })?;
        drained.write(done);
        Ok(done)
    })
}

/// Pushes at most `most` frames, oldest first, to one evaluator for each output. Frames that are put
/// meanwhile wait for the next call.
///
/// A refused sample gives the notice `ORDEVAL_SOME_REFUSED`. After any other status, such as
/// `ORDEVAL_UNEQUAL_LENGTHS` if `count` is not the number of outputs, nothing has been taken out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_inbox_drain(
    inbox: *mut ordeval_inbox,
    evaluators: *const *mut ordeval_evaluator,
    count: usize,
    most: usize,
    drained: *mut Drained,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { drain(inbox, (evaluators, count), evaluator_mut, most, drained) }
}

/// `ordeval_inbox_drain` for monitors. A frame with no labels goes to `ordeval_monitor_predict`,
/// and new losses go to `ordeval_monitor_lose`, which raises an alarm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_inbox_drain_monitors(
    inbox: *mut ordeval_inbox,
    monitors: *const *mut ordeval_monitor,
    count: usize,
    most: usize,
    drained: *mut Drained,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { drain(inbox, (monitors, count), monitor_mut, most, drained) }
}

/// The frames that have found no room since `ordeval_inbox_init`. It is for the side that drains.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_inbox_lost(inbox: *const ordeval_inbox, lost: *mut u64) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(lost, || Ok(sides(inbox)?.1.lost())) }
}
