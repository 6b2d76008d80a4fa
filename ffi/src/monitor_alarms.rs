//! A monitor's rules, events and fitting.

use core::ffi::c_char;

use ordeval::Status;
use ordeval::monitor::{
    Event, MAX_EVENTS, MAX_RULES, PredictionHistogram, RawRule, Rule, Subject, Trigger, Verdict,
};

use crate::monitor::{monitor_mut, monitor_ref, ordeval_monitor};
use crate::pointer::{apart, array, array_mut, give, run, shared};

/// The most rules that a monitor holds.
pub const ORDEVAL_MAX_RULES: usize = 22;
/// Room for any rule's name, with its NUL.
pub const ORDEVAL_RULE_NAME_SIZE: usize = 48;
/// The most events that wait to be polled.
pub const ORDEVAL_MAX_EVENTS: usize = 16;
/// The margin for `ordeval_monitor_finish_fit` that the published false-alarm rates were taken at.
pub const ORDEVAL_FIT_MARGIN: f64 = 0.15;
/// As a rule's `min_samples`: 250 samples, or 25 once they have filled the ring of time buckets.
pub const ORDEVAL_FULL_RING: u32 = 0xFFFF_FFFF;

// Naming the enums also puts them in the header, where they cross as integers.
const _: () = assert!(
    ORDEVAL_MAX_RULES == MAX_RULES
        && ORDEVAL_MAX_EVENTS == MAX_EVENTS
        && ORDEVAL_RULE_NAME_SIZE == Rule::NAME_SIZE
        && ORDEVAL_FULL_RING == Rule::FULL_RING
        && ORDEVAL_FIT_MARGIN == ordeval::monitor::FIT_MARGIN
        && size_of::<ordeval::monitor::Signal>() == 4
        && size_of::<ordeval::Measure>() == 4
        && size_of::<Trigger>() == 4
);

/// Takes the oldest event from the queue, or gives `ORDEVAL_NO_EVENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_poll(
    monitor: *mut ordeval_monitor,
    event: *mut Event,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(event, || monitor_mut(monitor)?.poll().ok_or(Status::NoEvent)) }
}

/// A bit for each rule, set while its alarm is raised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_raised(
    monitor: *const ordeval_monitor,
    rules: *mut u32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(rules, || Ok(monitor_ref(monitor)?.raised())) }
}

/// Whether a rule's alarm is raised, and its reading now or why it cannot judge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_verdict(
    monitor: *const ordeval_monitor,
    index: usize,
    verdict: *mut Verdict,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(verdict, || monitor_ref(monitor)?.verdict(index)) }
}

/// A `Measure` or a `Signal` as it stands now. This links every formula.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_read(
    monitor: *const ordeval_monitor,
    subject: u32,
    value: *mut f64,
) -> Status {
    let subject = Subject::from_code(subject).ok_or(Status::InvalidArgument);
    // SAFETY: the crate's contract.
    unsafe { give(value, || monitor_ref(monitor)?.read(subject?)) }
}

/// The number of rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_rule_count(
    monitor: *const ordeval_monitor,
    count: *mut usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(count, || Ok(monitor_ref(monitor)?.rules().count())) }
}

/// One rule, with the threshold that it was given or fitted to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_get_rule(
    monitor: *const ordeval_monitor,
    index: usize,
    rule: *mut RawRule,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(rule, || Ok((&monitor_ref(monitor)?.rule(index)?).into())) }
}

/// Writes a rule's name for logs, such as `ccc<0.1`, and a NUL. `ORDEVAL_RULE_NAME_SIZE` bytes are
/// always enough. With `ORDEVAL_SHORT_BUFFER`, the buffer holds an empty string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_rule_name(
    monitor: *const ordeval_monitor,
    index: usize,
    buffer: *mut c_char,
    capacity: usize,
) -> Status {
    // SAFETY: the crate's contract; the buffer is borrowed only once it is known to be apart.
    run(|| unsafe {
        let monitor = monitor_ref(monitor)?;
        apart((monitor, size_of_val(monitor)), (buffer, capacity))?;
        let (rule, text) = (monitor.rule(index)?, array_mut(buffer.cast::<u8>(), capacity)?);
        let length = rule.write_name(text);
        let fits = length < capacity;
        text.get_mut(if fits { length } else { 0 }).into_iter().for_each(|end| *end = 0);
        if fits { Ok(()) } else { Err(Status::ShortBuffer) }
    })
}

/// The name of a `Measure` or a `Signal`, such as `unusual_bias`; "unknown" for any other number.
/// The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_subject_name(subject: u32) -> *const c_char {
    Subject::from_code(subject).map_or(c"unknown", Subject::name).as_ptr()
}

/// Adds a rule after the others. One on a measure that the config does not keep is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_add_rule(
    monitor: *mut ordeval_monitor,
    rule: *const RawRule,
) -> Status {
    // SAFETY: the crate's contract. The rule is copied before the monitor is borrowed.
    run(|| unsafe {
        shared(rule)?.checked().and_then(|rule| monitor_mut(monitor)?.add_rule(&rule))
    })
}

/// Replaces one rule. A raised alarm stays so until the new rule clears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_set_rule(
    monitor: *mut ordeval_monitor,
    index: usize,
    rule: *const RawRule,
) -> Status {
    // SAFETY: the crate's contract. The rule is copied before the monitor is borrowed.
    run(|| unsafe {
        let rule = shared(rule)?.checked()?;
        monitor_mut(monitor)?.set_rule(index, &rule)
    })
}

/// `ordeval_monitor_set_rule` for small firmware. It links no rank or class formula, and refuses a
/// rule on one with `ORDEVAL_NOT_BUILT`. An `index` of `SIZE_MAX` adds the rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_set_basic_rule(
    monitor: *mut ordeval_monitor,
    index: usize,
    rule: *const RawRule,
) -> Status {
    // SAFETY: the crate's contract. The rule is copied before the monitor is borrowed.
    run(|| unsafe {
        let rule = shared(rule)?.checked()?;
        monitor_mut(monitor)?.set_basic_rule(index, &rule)
    })
}

/// Replaces all the rules, and forgets their alarms and the queued events. `count` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_set_rules(
    monitor: *mut ordeval_monitor,
    rules: *const RawRule,
    count: usize,
) -> Status {
    // SAFETY: the crate's contract; the monitor is borrowed for writing only once it is apart.
    run(|| unsafe {
        let (target, rules) = (monitor_ref(monitor)?, array(rules, count)?);
        apart((target, size_of_val(target)), (rules, size_of_val(rules)))?;
        monitor_mut(monitor)?.set_raw_rules(rules.iter().copied())
    })
}

/// Forgets what is normal, as for a new model or wearer. The learned rules clear their alarms, and
/// learn afresh from what follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_relearn(monitor: *mut ordeval_monitor) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.relearn())
}

/// Takes what follows as a healthy reference, until `ordeval_monitor_finish_fit`. Meanwhile no
/// alarm is raised or cleared, and what is normal and the reference histogram are learned afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_start_fit(monitor: *mut ordeval_monitor) -> Status {
    // SAFETY: the crate's contract.
    run(|| unsafe { monitor_mut(monitor) }?.start_fit())
}

/// Sets each rule's threshold and hysteresis from the reference, and resumes judging.
///
/// A threshold lies as far from the mean reading as the worst one did, or some standard deviations
/// if that is further, and then further by the share `margin`, such as `ORDEVAL_FIT_MARGIN`.
///
/// `fitted` gets a bit for each rule. One that could judge for less than two horizons stays as it
/// was. If none could, the fit goes on, and the status is `ORDEVAL_TOO_FEW_SAMPLES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_finish_fit(
    monitor: *mut ordeval_monitor,
    margin: f64,
    fitted: *mut u32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(fitted, || monitor_mut(monitor)?.finish_fit(margin)) }
}

/// The histogram that `ORDEVAL_SIGNAL_DRIFT` compares with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_get_reference(
    monitor: *const ordeval_monitor,
    reference: *mut PredictionHistogram,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { give(reference, || Ok(*monitor_ref(monitor)?.reference())) }
}

/// Sets the histogram that `ORDEVAL_SIGNAL_DRIFT` compares with, such as one fitted elsewhere. It
/// must hold from two horizons to 2^31 predictions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_set_reference(
    monitor: *mut ordeval_monitor,
    reference: *const PredictionHistogram,
) -> Status {
    // SAFETY: the crate's contract. The histogram is copied before the monitor is borrowed.
    run(|| unsafe {
        let reference = *shared(reference)?;
        monitor_mut(monitor)?.set_reference(&reference)
    })
}
