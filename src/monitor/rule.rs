//! When an alarm is raised, and when it is cleared.

use core::fmt;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::subject::Subject;
use crate::base::output::Output;
use crate::{Result, Status};

/// The side of its threshold on which a reading is bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum Trigger {
    /// Above the threshold.
    Above = 0,
    /// Below the threshold.
    Below = 1,
    /// Further from zero than the threshold, either way.
    Beyond = 2,
}

/// When to raise an alarm, and when to clear it. Zero turns each of the later fields off.
///
/// It is displayed by its name for logs.
///
/// ```
/// use ordeval::Measure;
/// use ordeval::monitor::{Rule, Trigger};
///
/// let rule = Rule { hold_ticks: 60_000, ..Rule::new(Measure::Bias, Trigger::Beyond, 0.1) };
/// assert_eq!(rule.to_string(), "|bias|>0.1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// What it watches.
    pub subject: Subject,
    /// Which readings are bad.
    pub trigger: Trigger,
    /// A reading past this is bad.
    pub threshold: f64,
    /// A raised alarm clears once the reading is back from the threshold by this much.
    pub hysteresis: f64,
    /// Readings must stay bad for this many ticks before the alarm is raised.
    pub hold_ticks: u64,
    /// They must also stay bad for this many samples (predictions, for most signals).
    pub hold_samples: u32,
    /// The rule cannot judge fewer samples than this. See also [`Rule::FULL_RING`].
    pub min_samples: u32,
    /// The rule cannot judge while the truth's standard deviation is below this.
    pub min_truth_sd: f32,
    /// Whether fitting may loosen the threshold but never tighten it.
    pub loosen_only: bool,
}

impl Rule {
    /// As `min_samples`: 250 samples, or 25 once they have filled the ring of time buckets.
    pub const FULL_RING: u32 = u32::MAX;
    /// Room for any rule's name, and a NUL.
    #[doc(hidden)]
    pub const NAME_SIZE: usize = 48;

    /// A rule with nothing but a threshold.
    pub fn new(subject: impl Into<Subject>, trigger: Trigger, threshold: f64) -> Self {
        Self {
            subject: subject.into(),
            trigger,
            threshold,
            hysteresis: 0.0,
            hold_ticks: 0,
            hold_samples: 0,
            min_samples: 0,
            min_truth_sd: 0.0,
            loosen_only: false,
        }
    }

    /// Writes as much of its name as fits, and gives the whole length.
    #[doc(hidden)]
    pub fn write_name(&self, buffer: &mut [u8]) -> usize {
        let [before, after]: [&[u8]; 2] = match self.trigger {
            Trigger::Above => [b"", b">"],
            Trigger::Below => [b"", b"<"],
            Trigger::Beyond => [b"|", b"|>"],
        };
        let (mut text, mut digits) = (Output::new(buffer), zmij::Buffer::new());
        let digits = digits.format(self.threshold as f32).as_bytes();
        let digits = digits.strip_suffix(b".0").unwrap_or(digits);
        for part in [before, self.subject.name().to_bytes(), after, digits] {
            text.put(part);
        }
        text.length()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = [0; Self::NAME_SIZE];
        let length = self.write_name(&mut name);
        formatter.pad(name.get(..length).and_then(|name| str::from_utf8(name).ok()).unwrap_or(""))
    }
}

/// When to raise an alarm, and when to clear it. Zero turns each of the later fields off.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct RawRule {
    /// The number of a `Measure` or a `Signal`.
    pub subject: u32,
    /// The number of a `Trigger`.
    pub trigger: u32,
    /// A reading past this is bad.
    pub threshold: f64,
    /// A raised alarm clears once the reading is back from the threshold by this much.
    pub hysteresis: f64,
    /// Readings must stay bad for this many ticks before the alarm is raised.
    pub hold_ticks: u64,
    /// They must also stay bad for this many samples (predictions, for most signals).
    pub hold_samples: u32,
    /// The rule cannot judge fewer samples than this (predictions, for most signals).
    /// `ORDEVAL_FULL_RING` is a special value for time buckets.
    pub min_samples: u32,
    /// The rule cannot judge while the truth's standard deviation is below this.
    pub min_truth_sd: f32,
    /// If nonzero, fitting may loosen the threshold but never tightens it.
    pub loosen_only: u32,
}

impl RawRule {
    /// The rule, if every field is valid.
    pub fn checked(&self) -> Result<Rule> {
        let Self { threshold, hysteresis, hold_ticks, hold_samples, .. } = *self;
        let Self { min_samples, min_truth_sd, .. } = *self;
        let trigger = zerocopy::try_transmute!(self.trigger).or(Err(Status::InvalidRule))?;
        let valid = threshold.is_finite()
            && (0.0..=f64::MAX).contains(&hysteresis)
            && (0.0..=f32::MAX).contains(&min_truth_sd)
            && (trigger != Trigger::Beyond || hysteresis <= threshold);
        Ok(Rule {
            subject: Subject::from_code(self.subject)
                .filter(|_| valid)
                .ok_or(Status::InvalidRule)?,
            trigger,
            threshold,
            hysteresis,
            hold_ticks,
            hold_samples,
            min_samples,
            min_truth_sd,
            loosen_only: self.loosen_only != 0,
        })
    }

    /// Turns a reading or a threshold so that higher is worse. It undoes itself on a threshold.
    pub(super) fn oriented(&self, value: f64) -> f64 {
        if self.trigger == Trigger::Below as u32 { -value } else { value }
    }

    /// A reading, on the same footing as the oriented threshold.
    pub(super) fn badness(&self, value: f64) -> f64 {
        if self.trigger == Trigger::Beyond as u32 { value.abs() } else { self.oriented(value) }
    }
}

impl From<&Rule> for RawRule {
    fn from(rule: &Rule) -> Self {
        Self {
            subject: rule.subject.code(),
            trigger: rule.trigger as u32,
            threshold: rule.threshold,
            hysteresis: rule.hysteresis,
            hold_ticks: rule.hold_ticks,
            hold_samples: rule.hold_samples,
            min_samples: rule.min_samples,
            min_truth_sd: rule.min_truth_sd,
            loosen_only: rule.loosen_only.into(),
        }
    }
}
