//! What an alarm watches, and when it is raised.

use super::MonitorOptions;
use crate::{Better, Config, Measure, Result, Status};

/// The samples that stand for a window where there is none.
pub(super) const USUAL_SAMPLES: u32 = 250;
/// The same, where labels are too rare for that.
pub(super) const FEWEST_SAMPLES: u32 = 25;

/// What a rule can watch besides a `Measure`. The two share one range of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
#[non_exhaustive]
pub enum Signal {
    /// How many finite predictions in a row have been the same.
    Stuck = 1000,
    /// The share of recent predictions that were NaN or infinite.
    Refused = 1001,
    /// The share of recent predictions within 1/128 of the span of an end of the scale, or past it.
    Saturated = 1002,
    /// The Kolmogorov-Smirnov distance, 0 to 1, of recent predictions from the reference histogram.
    /// A rule on it cannot judge while its threshold is 0.
    Drift = 1003,
    /// The ticks since the last prediction, or since the monitor first saw the clock.
    Silence = 1004,
    /// The ticks since a sample was last scored, or since the monitor first saw the clock.
    Unlabelled = 1005,
    /// RMSE's skill: 1 if perfect, and 0 if no better than the best constant prediction.
    Skill = 1006,
    /// RMSE, weighted exponentially over about as many samples as the option `recent` says.
    RecentRmse = 1007,
    /// The mean of `prediction - truth`, weighted likewise.
    RecentBias = 1008,
}

/// What a rule watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A measure of the samples being scored.
    Measure(Measure),
    /// Something that the monitor keeps itself.
    Signal(Signal),
}

impl Subject {
    /// The subject with this number, if there is one.
    pub fn from_code(code: u32) -> Option<Self> {
        let measure = Measure::from_code(code).map(Self::Measure);
        measure.or_else(|| zerocopy::try_transmute!(code).map(Self::Signal).ok())
    }

    /// The number that a rule or an event holds.
    pub const fn code(self) -> u32 {
        match self {
            Self::Measure(measure) => measure as u32,
            Self::Signal(signal) => signal as u32,
        }
    }

    /// Whether higher is better, up to a perfect 1.
    pub(super) fn is_score(self) -> bool {
        match self {
            Self::Measure(measure) => measure.better() == Better::Higher,
            Self::Signal(signal) => signal == Signal::Skill,
        }
    }

    /// Whether it comes from scored samples, and not from predictions or the clock alone.
    pub(super) fn needs_labels(self) -> bool {
        use Signal::{RecentBias, RecentRmse, Skill};
        matches!(self, Self::Measure(_) | Self::Signal(Skill | RecentRmse | RecentBias))
    }
}

impl From<Measure> for Subject {
    fn from(measure: Measure) -> Self {
        Self::Measure(measure)
    }
}

impl From<Signal> for Subject {
    fn from(signal: Signal) -> Self {
        Self::Signal(signal)
    }
}

/// The side of its threshold on which a reading is bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Rule {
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
    /// They must also stay bad for this many samples (predictions, for a label-free signal).
    pub hold_samples: u32,
    /// The rule cannot judge fewer samples than this (predictions, for a label-free signal).
    /// `FULL_RING` is a special value for time buckets.
    pub min_samples: u32,
    /// The rule cannot judge while the truth's standard deviation is below this.
    pub min_truth_sd: f32,
    /// If nonzero, fitting may loosen the threshold but never tightens it.
    pub loosen_only: u32,
}

impl Rule {
    /// As `min_samples`: 250 samples, or 25 once they have filled the ring of time buckets.
    pub const FULL_RING: u32 = u32::MAX;

    /// A rule with nothing but a threshold.
    ///
    /// ```
    /// use ordeval::Measure;
    /// use ordeval::monitor::{Rule, Trigger};
    ///
    /// let rule = Rule { hold_ticks: 60_000, ..Rule::new(Measure::Mae, Trigger::Above, 4.0) };
    /// assert_eq!(rule.hysteresis, 0.0);
    /// ```
    pub fn new(subject: impl Into<Subject>, trigger: Trigger, threshold: f64) -> Self {
        Self {
            subject: subject.into().code(),
            trigger: trigger as u32,
            threshold,
            ..Self::default()
        }
    }

    /// The subject, if every field is valid.
    pub(super) fn check(&self) -> Result<Subject> {
        let can_clear = self.trigger != Trigger::Beyond as u32 || self.hysteresis <= self.threshold;
        let valid = self.trigger <= Trigger::Beyond as u32
            && self.threshold.is_finite()
            && (0.0..=f64::MAX).contains(&self.hysteresis)
            && (0.0..=f32::MAX).contains(&self.min_truth_sd)
            && can_clear;
        Subject::from_code(self.subject).filter(|_| valid).ok_or(Status::InvalidRule)
    }

    /// Turns a reading or a threshold so that higher is worse. It undoes itself on a threshold.
    pub(super) fn oriented(&self, value: f64) -> f64 {
        if self.trigger == Trigger::Below as u32 { -value } else { value }
    }

    /// A reading, on the same footing as the [oriented](Self::oriented) threshold.
    pub(super) fn badness(&self, value: f64) -> f64 {
        if self.trigger == Trigger::Beyond as u32 { value.abs() } else { self.oriented(value) }
    }

    /// The rules that a monitor starts with. Until they are fitted, they catch only gross faults.
    pub(super) fn defaults(config: &Config, options: &MonitorOptions) -> [Self; 5] {
        use Trigger::{Above, Below};
        let span = config.scale().span();
        // On five levels or fewer, misses by one level alone can pass a quarter of the span.
        let is_short = config.scale().is_ordinal() && span < 5.0;
        let width = if is_short { span + 1.0 } else { span };
        let (min_samples, window) = match config.window() {
            0 if options.slices != 0 => (FEWEST_SAMPLES, FEWEST_SAMPLES),
            0 if options.buckets != 0 => (Self::FULL_RING, USUAL_SAMPLES),
            0 => (USUAL_SAMPLES, USUAL_SAMPLES),
            window => (window, window),
        };
        let gated = Self { min_samples, min_truth_sd: (span / 16.0) as f32, ..Self::default() };
        let rule = |subject: Subject, trigger: Trigger, threshold, hysteresis, rest: Self| Self {
            subject: subject.code(),
            trigger: trigger as u32,
            threshold,
            hysteresis,
            ..rest
        };
        let (plain, ungated) = (Self::default(), Self { min_truth_sd: 0.0, ..gated });
        // One unlucky stretch can stay in a window for its whole length, but not for two.
        let patient = Self { hold_samples: 2 * window, loosen_only: 1, ..gated };
        let share = Self { min_samples: options.least_for_a_share(), loosen_only: 1, ..plain };
        [
            rule(Signal::Stuck.into(), Above, options.horizon.into(), 0.0, plain),
            rule(Measure::Rmse.into(), Above, width / 4.0, width / 40.0, ungated),
            rule(Measure::Ccc.into(), Below, 0.1, 0.1, gated),
            rule(Signal::Skill.into(), Below, 0.0, 0.05, patient),
            rule(Signal::Refused.into(), Above, 0.05, 0.025, share),
        ]
    }
}
