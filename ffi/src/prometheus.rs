//! Prometheus's text format.

use core::ffi::c_char;
use core::ptr::null;

use ordeval::monitor::MonitorView;
use ordeval::prometheus::{self, Labelled, MAX_INSTANCES, MAX_LABEL_LENGTH, MAX_LABELS, Source};
use ordeval::{Result, Status};

use crate::evaluator::{evaluator_ref, ordeval_evaluator};
use crate::monitor::{monitor_ref, ordeval_monitor};
use crate::pointer::{apart, array, array_mut, check, run};
use crate::totals::{ordeval_totals, totals_ref};

/// A Prometheus label. Both strings end in a NUL, after at most 1,024 bytes.
#[repr(C)]
pub struct ordeval_label {
    /// Letters, digits and underscores. It may not start with a digit or two underscores, nor be
    /// `le` or `quantile`.
    pub name: *const c_char,
    /// Any UTF-8. It is escaped as it is written.
    pub value: *const c_char,
}

/// An evaluator or totals, and the labels that tell it from the others.
#[repr(C)]
pub struct ordeval_instance {
    /// Set either this or `totals`, and leave the other null.
    pub evaluator: *const ordeval_evaluator,
    /// A fleet, which has mean-of-device and within-device values too.
    pub totals: *const ordeval_totals,
    /// May be null if there are none.
    pub labels: *const ordeval_label,
    /// At most 16.
    pub label_count: usize,
}

/// A monitor, and the labels that tell it from the others.
#[repr(C)]
pub struct ordeval_monitor_instance {
    /// Its scores, counters, rules and alarms are exported.
    pub monitor: *const ordeval_monitor,
    /// May be null if there are none. None may be `rule` or `rule_index`.
    pub labels: *const ordeval_label,
    /// At most 16.
    pub label_count: usize,
}

/// Either kind of instance, as an `ordeval_instance` and a monitor that may be null.
trait Pointers {
    fn pointers(&self) -> (ordeval_instance, *const ordeval_monitor);
}

impl Pointers for ordeval_instance {
    fn pointers(&self) -> (ordeval_instance, *const ordeval_monitor) {
        (Self { ..*self }, null())
    }
}

impl Pointers for ordeval_monitor_instance {
    fn pointers(&self) -> (ordeval_instance, *const ordeval_monitor) {
        let Self { monitor, labels, label_count } = *self;
        (ordeval_instance { evaluator: null(), totals: null(), labels, label_count }, monitor)
    }
}

/// An instance whose pointers are under the crate's contract.
#[repr(transparent)]
struct Valid<T>(T);

/// A string up to its NUL, or up to one byte more than a label may have.
unsafe fn string<'a>(start: *const c_char) -> Result<&'a [u8]> {
    check(start)?;
    // SAFETY: the crate's contract; no byte is read past the NUL.
    unsafe {
        let length = (0..=MAX_LABEL_LENGTH).take_while(|&at| *start.add(at) != 0).count();
        array(start.cast(), length)
    }
}

impl<T: Pointers> Valid<T> {
    fn labels(&self) -> Result<&[ordeval_label]> {
        let (ordeval_instance { labels, label_count, .. }, _) = self.0.pointers();
        if label_count > MAX_LABELS {
            return Err(Status::InvalidLabel);
        }
        // SAFETY: the crate's contract.
        unsafe { array(labels, label_count) }
    }

    /// Checks every pointer, and that nothing lies in the output.
    #[inline(never)]
    fn check(&self, output: (*const c_char, usize)) -> Result<()> {
        fn outside<T: ?Sized>(input: &T, output: (*const c_char, usize)) -> Result<()> {
            apart((input, size_of_val(input)), output)
        }
        match self.source()? {
            Source::Evaluator(evaluator) => outside(evaluator, output)?,
            Source::Totals(totals) => outside(totals, output)?,
        }
        // SAFETY: the crate's contract.
        if let Ok(monitor) = unsafe { monitor_ref(self.0.pointers().1) } {
            outside(monitor, output)?;
        }
        outside(self.labels()?, output)?;
        for start in self.labels()?.iter().flat_map(|label| [label.name, label.value]) {
            // SAFETY: the crate's contract.
            apart((start, unsafe { string(start) }?.len() + 1), output)?;
        }
        Ok(())
    }
}

impl<T: Pointers> Labelled for Valid<T> {
    fn source(&self) -> Result<Source<'_>> {
        let (ordeval_instance { evaluator, totals, .. }, monitor) = self.0.pointers();
        // SAFETY: the crate's contract.
        unsafe {
            match (evaluator.is_null(), totals.is_null()) {
                _ if !monitor.is_null() => monitor_ref(monitor)?.evaluator().map(Source::Evaluator),
                (_, true) => evaluator_ref(evaluator).map(Source::Evaluator),
                (true, false) => totals_ref(totals).map(Source::Totals),
                (false, false) => Err(Status::InvalidArgument),
            }
        }
    }

    fn monitor(&self) -> Option<MonitorView<'_>> {
        // SAFETY: the crate's contract.
        unsafe { monitor_ref(self.0.pointers().1) }.ok()?.view().ok()
    }

    fn label(&self, index: usize) -> Option<[&[u8]; 2]> {
        let label = self.labels().ok()?.get(index)?;
        // SAFETY: the crate's contract.
        unsafe { Some([string(label.name).ok()?, string(label.value).ok()?]) }
    }
}

/// Writes one Prometheus exposition of up to 1,024 instances, ended by a NUL, and gives its length
/// without the NUL. Undefined values are left out. No two instances may have the same labels.
///
/// With `ORDEVAL_SHORT_BUFFER`, `length` gets the capacity that is needed, NUL included, and the
/// buffer holds an empty string. So a null buffer with a capacity of 0 asks for that capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_prometheus(
    instances: *const ordeval_instance,
    count: usize,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { expose(instances, count, buffer, capacity, length) }
}

/// `ordeval_prometheus` for monitors. After their scores come their counters and, for each rule,
/// `ordeval_alarm`, `ordeval_rule_reading` and `ordeval_rule_threshold`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_monitor_prometheus(
    instances: *const ordeval_monitor_instance,
    count: usize,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { expose(instances, count, buffer, capacity, length) }
}

unsafe fn expose<T: Pointers>(
    instances: *const T,
    count: usize,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: the crate's contract; the buffer is borrowed once no input is known to lie in it.
    run(|| unsafe {
        check(length)?;
        if count > MAX_INSTANCES {
            return Err(Status::InvalidArgument);
        }
        let instances = array(instances.cast::<Valid<T>>(), count)?;
        apart((instances, size_of_val(instances)), (buffer, capacity))?;
        instances.iter().try_for_each(|instance| instance.check((buffer, capacity)))?;

        let text = array_mut(buffer.cast::<u8>(), capacity)?;
        let written = match prometheus::write(instances, text) {
            Err(Status::ShortBuffer) => prometheus::length(instances)?,
            outcome => outcome?,
        };
        let fits = written < capacity;
        if let Some(end) = text.get_mut(if fits { written } else { 0 }) {
            *end = 0;
        }
        length.write(if fits { written } else { written.saturating_add(1) });
        if fits { Ok(()) } else { Err(Status::ShortBuffer) }
    })
}
