//! Prometheus's text format, written into the caller's buffer.
//!
//! ```
//! use ordeval::prometheus::{self, Instance};
//! use ordeval::{Config, Memory, Scale};
//!
//! let mut memory = Memory::<4096>::new();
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
mod labels;

use crate::output::Output;
use crate::{Evaluator, Measure, Result, Status, Totals};

/// The most instances in one text.
pub const MAX_INSTANCES: usize = 1024;
/// The most labels that an instance may have.
pub const MAX_LABELS: usize = 16;
/// The most bytes in a label's name or value.
pub const MAX_LABEL_LENGTH: usize = 1024;

/// The first instances, whose measures are read at once and wait on the stack. The text goes family
/// by family, so the others' are read one by one.
const REPORTED: usize = if cfg!(simd) { 32 } else { 0 };

/// What an instance's numbers are read from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A whole stream or a window.
    Evaluator(&'a Evaluator),
    /// A fleet, which has mean-of-device and within-device values too.
    Totals(&'a Totals),
}

impl<'a> From<&'a Evaluator> for Source<'a> {
    fn from(evaluator: &'a Evaluator) -> Self {
        Self::Evaluator(evaluator)
    }
}

impl<'a> From<&'a Totals> for Source<'a> {
    fn from(totals: &'a Totals) -> Self {
        Self::Totals(totals)
    }
}

/// A source with its labels. [`Instance`] is one; implement this to export your own type as it is.
pub trait Labelled {
    /// Where the numbers come from.
    fn source(&self) -> Result<Source<'_>>;

    /// The name and the value of a label, in UTF-8, or `None` past the last.
    fn label(&self, index: usize) -> Option<[&[u8]; 2]>;
}

/// An evaluator or totals, and the labels that tell it from the others.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    source: Source<'a>,
    labels: &'a [(&'a str, &'a str)],
}

impl<'a> Instance<'a> {
    /// Each label is a name and a value. They are checked when the text is written.
    pub fn new(source: impl Into<Source<'a>>, labels: &'a [(&'a str, &'a str)]) -> Self {
        Self { source: source.into(), labels }
    }
}

impl Labelled for Instance<'_> {
    fn source(&self) -> Result<Source<'_>> {
        Ok(self.source)
    }

    fn label(&self, index: usize) -> Option<[&[u8]; 2]> {
        self.labels.get(index).map(|(name, value)| [name.as_bytes(), value.as_bytes()])
    }
}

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
    for (values, instance) in known.iter_mut().zip(instances).filter(|_| cfg!(simd)) {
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
            labels::write(instance, &mut text);
            put_value(value, &mut text);
        }
    }
    Ok(text.length())
}

/// Ends a sample's line with a finite value, in the fewest digits that read back exactly.
#[inline(never)]
fn put_value(value: f64, text: &mut Output<'_>) {
    let mut digits = zmij::Buffer::new();
    let digits = digits.format_finite(value).as_bytes();
    text.put(b" ");
    text.put(digits.strip_suffix(b".0").unwrap_or(digits));
    text.put(b"\n");
}
