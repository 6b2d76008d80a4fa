//! Prometheus's text format, written into the caller's buffer.
//!
//! ```
//! use ordeval::prometheus::{self, Instance};
//! use ordeval::{Config, Memory, Scale};
//!
//! let mut memory = Memory::<8192>::new();
//! let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
//! evaluator.push_many(&[3, 12], &[4, 10])?;
//!
//! let instances = [Instance::new(&*evaluator, &[("model", "v3")])];
//! let mut text = vec![0; prometheus::length(&instances)?];
//! prometheus::write(&instances, &mut text)?;
//! assert!(String::from_utf8_lossy(&text).contains("ordeval_mae{model=\"v3\"} 1.5\n"));
//! # Ok::<(), ordeval::Status>(())
//! ```

mod families;
mod instance;
mod labels;
mod monitors;

pub use instance::{Instance, Labelled, MAX_INSTANCES, MAX_LABEL_LENGTH, MAX_LABELS, Source};
#[doc(hidden)]
pub use monitors::RULE_FAMILIES;

use crate::base::output::Output;
use crate::{Measure, Result, Status};

/// The first instances, whose measures are read at once and wait on the stack. The text goes family
/// by family, so the others' are read one by one.
const REPORTED: usize = crate::arch::sizes::REPORTS_HELD;

/// Writes one exposition of all the instances, and gives its length. Undefined values are left out.
///
/// After [`Status::ShortBuffer`] the buffer is of no use, and [`length`] tells what would do.
pub fn write(instances: &[impl Labelled], buffer: &mut [u8]) -> Result<usize> {
    let length = write_what_fits(instances, buffer)?;
    if length <= buffer.len() { Ok(length) } else { Err(Status::ShortBuffer) }
}

/// The bytes that [`write()`] needs for the present readings.
pub fn length(instances: &[impl Labelled]) -> Result<usize> {
    write_what_fits(instances, &mut [])
}

#[inline(never)]
fn write_what_fits(instances: &[impl Labelled], buffer: &mut [u8]) -> Result<usize> {
    if instances.len() > MAX_INSTANCES {
        return Err(Status::InvalidArgument);
    }
    let mut with_totals = false;
    for instance in instances {
        with_totals |= matches!(instance.source()?, Source::Totals(_));
    }
    labels::check(instances)?;

    let mut known = [[0.0; Measure::COUNT]; REPORTED];
    for (values, instance) in known.iter_mut().zip(instances).filter(|_| REPORTED != 0) {
        instance.source()?.measures(values);
    }

    let mut text = Output::new(buffer);
    for family in families::all(with_totals) {
        let mut introduced = false;
        for (index, instance) in instances.iter().enumerate() {
            let Some(value) = family.value(instance.source()?, known.get(index)) else { continue };
            if !core::mem::replace(&mut introduced, true) {
                family.introduce(&mut text);
            }
            family.name(&mut text);
            labels::write(instance, &[], &mut text);
            labels::put_value(value, &mut text);
        }
    }
    if instances.iter().any(|instance| instance.monitor().is_some()) {
        monitors::write(instances, &mut text);
    }
    Ok(text.length())
}
