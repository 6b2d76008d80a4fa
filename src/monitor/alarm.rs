//! One rule's state, from reading to reading.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use super::rule::RawRule;
use super::tally::Tally;
use crate::Status;

/// An alarm was raised or cleared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Event {
    /// The last time that the monitor had been given when it happened.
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

/// An [`Event`] as it is queued and saved.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct QueuedEvent {
    pub time: u64,
    pub value: f64,
    pub subject: u32,
    pub rule: u16,
    pub raised: u16,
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

/// A rule and its alarm, as they are kept and saved.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Alarm {
    pub rule: RawRule,
    /// The readings of a fit and the worst of them, oriented so that higher is worse.
    pub tally: Tally,
    pub worst: f64,
    /// While readings are bad: the time and the count of samples at the first of them.
    bad_since: u64,
    bad_from: u32,
    pub is_bad: u16,
    pub raised: u16,
}

impl Alarm {
    pub fn new(rule: &RawRule) -> Self {
        Self { rule: *rule, ..Self::new_zeroed() }
    }

    /// Whether a reading is past the threshold, or not yet back from it by the hysteresis.
    pub fn is_bad_reading(&self, value: f64) -> bool {
        let (rule, limit) = (&self.rule, self.rule.oriented(self.rule.threshold));
        rule.badness(value) > if self.raised != 0 { limit - rule.hysteresis } else { limit }
    }

    /// Takes a reading, and says whether that raised or cleared the alarm.
    pub fn judge(&mut self, value: f64, now: u64, samples: u32) -> bool {
        let (rule, was_raised) = (&self.rule, self.raised != 0);
        let is_bad = self.is_bad_reading(value);
        if is_bad && self.is_bad == 0 {
            (self.bad_since, self.bad_from) = (now, samples);
        }
        let has_held = || {
            now.wrapping_sub(self.bad_since) >= rule.hold_ticks
                && samples.wrapping_sub(self.bad_from) >= rule.hold_samples
        };
        let raised = is_bad && (was_raised || has_held());
        (self.is_bad, self.raised) = (is_bad.into(), raised.into());
        raised != was_raised
    }

    /// Takes a reading of a healthy reference.
    pub fn add_to_fit(&mut self, value: f64) {
        let badness = self.rule.badness(value);
        if self.tally.count == 0.0 || badness > self.worst {
            self.worst = badness;
        }
        self.tally.add(self.rule.oriented(value));
    }
}
