//! What a rule can watch.

use core::ffi::CStr;
use core::fmt;

use crate::{Better, Measure};

/// What a rule can watch besides a `Measure`. The two share one range of numbers.
///
/// The five unusual ones are learned. Each reads how many standard deviations the last horizon
/// lies above what is normal for this model; below it, the reading is negative.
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
    /// How unusual the RMSE is.
    UnusualRmse = 1009,
    /// How unusual the bias is.
    UnusualBias = 1010,
    /// How unusual Pearson's correlation is.
    UnusualPearson = 1011,
    /// How unusual the predictions' standard deviation is. It needs no labels.
    UnusualSpread = 1012,
    /// How unusual the mean step from one prediction to the next is. It needs no labels.
    UnusualStep = 1013,
    /// The share of recent labels that were refused, or joined no prediction.
    Unscored = 1014,
    /// The share of recent inputs that were skipped as unreadable.
    Unreadable = 1015,
    /// A count of the predictions within 1/16 of the span of an end of the scale, or past it. Each
    /// other one takes back 8 and 1/32 of it, and a label that agrees takes back all.
    Pinned = 1016,
    /// The share of recent predictions more than half a span off the scale.
    OffScale = 1017,
    /// The time since the last prediction, as a multiple of the longest recent gap between two.
    /// Until there have been four, it is the ticking calls since the last, in hundreds.
    PredictionsOverdue = 1018,
    /// The predictions since the last scored sample, as a multiple of the recent most between two.
    LabelsOverdue = 1019,
    /// The inputs that were lost, as in a full inbox, since a horizon last passed with no loss.
    Lost = 1020,
}

/// Each signal's key and a NUL, in the order of their numbers.
const KEYS: &str = "stuck\0refused\0saturated\0drift\0silence\0unlabelled\0skill\0recent_rmse\0\
    recent_bias\0unusual_rmse\0unusual_bias\0unusual_pearson\0unusual_spread\0unusual_step\0\
    unscored\0unreadable\0pinned\0off_scale\0predictions_overdue\0labels_overdue\0lost\0";

impl Signal {
    /// Its place among the five learned signals, if it is one.
    pub(super) fn learned_index(self) -> Option<usize> {
        (self as usize).checked_sub(Self::UnusualRmse as usize).filter(|&index| index < 5)
    }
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
    /// Every measure, and then every signal.
    pub fn all() -> impl Iterator<Item = Self> {
        let signals = (Signal::Stuck as u32..).map_while(Self::from_code);
        Measure::ALL.into_iter().map(Self::Measure).chain(signals)
    }

    /// The subject with this number, if there is one.
    #[inline]
    pub fn from_code(code: u32) -> Option<Self> {
        let measure = Measure::from_code(code).map(Self::Measure);
        measure.or_else(|| zerocopy::try_transmute!(code).map(Self::Signal).ok())
    }

    /// The number that an event holds.
    pub const fn code(self) -> u32 {
        match self {
            Self::Measure(measure) => measure as u32,
            Self::Signal(signal) => signal as u32,
        }
    }

    /// Its name for logs, such as `ccc` or `unusual_bias`.
    pub fn name(self) -> &'static CStr {
        let Self::Signal(signal) = self else {
            return Measure::from_code(self.code()).map_or(c"", Measure::c_key);
        };
        let mut keys = KEYS.as_bytes().split_inclusive(|&byte| byte == 0);
        let key = keys.nth(signal as usize - Signal::Stuck as usize).unwrap_or_default();
        CStr::from_bytes_until_nul(key).unwrap_or_default()
    }

    /// Whether higher is better, up to a perfect 1.
    pub(super) fn is_score(self) -> bool {
        match self {
            Self::Measure(measure) => measure.better() == Better::Higher,
            Self::Signal(signal) => signal == Signal::Skill,
        }
    }

    /// Whether it describes the samples that the evaluator holds.
    pub(super) fn is_of_scored_samples(self) -> bool {
        use Signal::{RecentBias, RecentRmse, Skill};
        matches!(self, Self::Measure(_) | Self::Signal(Skill | RecentRmse | RecentBias))
    }

    /// Whether it tells of missing input, and not of the values that do come.
    pub(super) fn is_of_missing_input(self) -> bool {
        use Signal::*;
        matches!(
            self,
            Self::Signal(
                Refused
                    | Silence
                    | Unlabelled
                    | Unscored
                    | Unreadable
                    | PredictionsOverdue
                    | LabelsOverdue
                    | Lost
            )
        )
    }

    /// Whether it needs more than the evaluator's sums. Such formulas take most of the flash.
    pub(super) fn needs_ranks(self) -> bool {
        use Measure::{Bias, Ccc, Mae, Mse, Nrmse, Pearson, Rmse};
        let basic = matches!(self, Self::Measure(Mse | Rmse | Mae | Bias | Nrmse | Pearson | Ccc));
        matches!(self, Self::Measure(_)) && !basic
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

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name().to_str().unwrap_or_default())
    }
}
