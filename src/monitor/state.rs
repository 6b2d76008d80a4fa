//! What a monitor has seen, apart from its evaluators and alarms.
//!
//! These bytes are saved as they are, so a change to a field here, or in a type that one holds,
//! needs a new version of the format in `docs/snapshot-format.md`.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::clock::{Clock, Gaps};
use super::late::Pending;
use super::learned::{Baseline, QUARANTINE};
use super::options::MonitorOptions;
use super::predictions::{PredictionHistogram, Predictions};
use super::rare::Slices;
use super::samples::Samples;
use super::wheel::Wheel;

/// Values of `slow_check`: with the next check of the other rules, and at the end of this call.
pub(super) const WITH_NEXT: u16 = 1;
pub(super) const AT_ONCE: u16 = 2;

/// What a monitor has been given since its last reset.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct MonitorCounters {
    /// Predictions, good and bad.
    pub predictions: u64,
    /// Samples that were scored.
    pub scored: u64,
    /// Predictions that left the buffer without a label.
    pub expired_predictions: u64,
    /// Labels for a time that the buffer no longer holds.
    pub expired_labels: u64,
    /// Labels for a prediction or an interval that already had one.
    pub duplicate_labels: u64,
    /// Labels with no prediction near enough, or for an interval that holds no whole slice yet.
    pub unmatched_labels: u64,
    /// Labels for an interval with too few predictions.
    pub uncovered_labels: u64,
    /// Events that a full queue dropped, oldest first.
    pub dropped_events: u64,
    /// Times that were earlier than the one before.
    pub clock_steps_back: u64,
    /// Inputs that were skipped as unreadable.
    pub unreadable: u64,
    /// Inputs that were lost on their way, as in a full inbox.
    pub lost: u64,
}

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct State {
    pub clock: Clock,
    pub counters: MonitorCounters,
    /// In ticks.
    pub prediction_gaps: Gaps,
    /// In predictions, so that labels are missed only while predictions go on.
    pub score_gaps: Gaps,
    /// When the evaluator last stopped being empty, and when it last took a sample.
    pub first_scored: u64,
    pub last_scored: u64,
    pub until_check: u32,
    /// When to check the rules on slow signals, which move only when a block ends, the clock ticks
    /// or an input is bad. Zero while none of that has happened.
    pub slow_check: u16,
    pub fitting: u16,
    pub slices: Slices,
    pub pending: Pending,
    pub samples: Samples,
    pub predictions: Predictions,
    /// In the order of the learned signals.
    pub baselines: [Baseline; 5],
    pub reference: PredictionHistogram,
    /// The latest run of losses: how many, and the count of inputs at the last of them.
    pub lost_run: u64,
    pub lost_at: u64,
}

impl State {
    /// Forgets all but what was learned or fitted.
    pub fn restart(&mut self, options: &MonitorOptions) {
        self.clock.zero();
        self.counters.zero();
        self.prediction_gaps.zero();
        self.score_gaps.zero();
        self.pending.zero();
        (self.lost_run, self.lost_at) = (0, 0);
        (self.first_scored, self.last_scored, self.until_check) = (0, 0, options.check_every);
        self.slices = Slices(Wheel::new(options.slices, options.slice_ticks));
        self.samples.restart();
        self.predictions.restart();
        self.baselines.iter_mut().for_each(|baseline| baseline.deviations = f32::NAN);
    }

    /// Keeps the baselines from learning anything that has been seen so far.
    pub fn distrust(&mut self) {
        (self.samples.quarantine, self.predictions.quarantine) = (QUARANTINE, QUARANTINE);
    }

    /// Makes the rules be checked, all of them, at the end of this call.
    pub fn check_soon(&mut self) {
        (self.until_check, self.slow_check) = (0, AT_ONCE);
    }

    /// The value of `Signal::Lost`.
    pub fn recently_lost(&self, horizon: u32) -> u64 {
        if self.inputs().wrapping_sub(self.lost_at) < horizon.into() { self.lost_run } else { 0 }
    }

    /// Predictions, and the inputs that should have been.
    pub fn inputs(&self) -> u64 {
        self.counters.predictions + self.counters.unreadable
    }
}
