//! One rule's state, from reading to reading.

use super::fit::Tally;
use super::{Rule, Subject};
use crate::{Result, Status};

/// An alarm was raised or cleared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Event {
    /// The clock's time when it happened.
    pub time: u64,
    /// The reading that decided it.
    pub value: f64,
    /// The number of the rule's `Measure` or `Signal`.
    pub subject: u32,
    /// The rule's index.
    pub rule: u16,
    /// Whether the alarm was raised, and not cleared.
    pub raised: bool,
}

/// Where a rule stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Verdict {
    /// The reading now, if `reason` is `Status::Ok`. Otherwise NaN.
    pub value: f64,
    /// `Status::Ok`, or why the rule cannot judge now.
    pub reason: Status,
    /// Whether the alarm is raised. It stays as it is while the rule cannot judge.
    pub raised: bool,
}

/// A point on both the clock and the count of samples.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: u64,
    pub samples: u64,
}

#[derive(Clone)]
pub(super) struct Alarm {
    pub rule: Rule,
    pub subject: Subject,
    pub tally: Tally,
    pub raised: bool,
    /// When the present run of bad readings began.
    bad_since: Option<Moment>,
}

impl Alarm {
    pub fn new(rule: Rule, subject: Subject) -> Self {
        Self { rule, subject, tally: Tally::default(), raised: false, bad_since: None }
    }

    /// Forgets the run of bad readings, so that the hold starts afresh.
    pub fn interrupt(&mut self) {
        self.bad_since = None;
    }

    /// Takes a reading, and says whether that raised or cleared the alarm.
    #[inline]
    pub fn judge(&mut self, reading: Result<f64>, now: Moment) -> bool {
        let (rule, was_raised) = (&self.rule, self.raised);
        let limit = rule.oriented(rule.threshold) - if was_raised { rule.hysteresis } else { 0.0 };
        match reading {
            Ok(value) if rule.badness(value) > limit => {
                let since = self.bad_since.get_or_insert(now);
                self.raised |= now.time - since.time >= rule.hold_ticks
                    && now.samples - since.samples >= rule.hold_samples.into();
            }
            Ok(_) => (self.raised, self.bad_since) = (false, None),
            Err(_) => self.interrupt(),
        }
        self.raised != was_raised
    }
}
