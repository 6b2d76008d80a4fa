//! What is exported: a source of numbers, and its labels.

use crate::monitor::{Monitor, MonitorView, Storage};
use crate::{Evaluator, Result, Totals};

/// The most instances in one text.
pub const MAX_INSTANCES: usize = 1024;

/// The most labels that an instance may have.
pub const MAX_LABELS: usize = 16;

/// The most bytes in a label's name or value.
pub const MAX_LABEL_LENGTH: usize = 1024;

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

    /// The monitor that the source lies in, whose counters and rules are exported too.
    #[doc(hidden)]
    fn monitor(&self) -> Option<MonitorView<'_>> {
        None
    }
}

/// An evaluator, totals or a monitor, and the labels that tell it from the others.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    source: Source<'a>,
    labels: &'a [(&'a str, &'a str)],
    monitor: Option<MonitorView<'a>>,
}

impl<'a> Instance<'a> {
    /// Each label is a name and a value. They are checked when the text is written.
    pub fn new(source: impl Into<Source<'a>>, labels: &'a [(&'a str, &'a str)]) -> Self {
        Self { source: source.into(), labels, monitor: None }
    }

    /// A monitor's scores, counters, rules and alarms. No label may be `rule` or `rule_index`.
    pub fn of_monitor(
        monitor: &'a Monitor<impl Storage + ?Sized>,
        labels: &'a [(&'a str, &'a str)],
    ) -> Result<Self> {
        Ok(Self { monitor: Some(monitor.view()?), ..Self::new(monitor.evaluator()?, labels) })
    }
}

impl Labelled for Instance<'_> {
    fn source(&self) -> Result<Source<'_>> {
        Ok(self.source)
    }

    fn monitor(&self) -> Option<MonitorView<'_>> {
        self.monitor
    }

    fn label(&self, index: usize) -> Option<[&[u8]; 2]> {
        self.labels.get(index).map(|(name, value)| [name.as_bytes(), value.as_bytes()])
    }
}
