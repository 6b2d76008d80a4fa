//! The ways in: samples, predictions, labels and the passing of time.

use core::ops::Range;

use super::options::ENTRY_WORDS;
use super::{Head, Monitor, Storage};
use crate::bins::{Intake, Sample};
use crate::{Evaluator, Result, Snapshot, Status, Taken};

/// What a monitor has been given since its last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
}

impl MonitorCounters {
    pub(super) const ZERO: Self = Self {
        predictions: 0,
        scored: 0,
        expired_predictions: 0,
        expired_labels: 0,
        duplicate_labels: 0,
        unmatched_labels: 0,
        uncovered_labels: 0,
        dropped_events: 0,
    };

    fn refuse_label(&mut self, reason: Status) -> Status {
        *match reason {
            Status::ExpiredLabel => &mut self.expired_labels,
            Status::DuplicateLabel => &mut self.duplicate_labels,
            Status::LowCoverage => &mut self.uncovered_labels,
            _ => &mut self.unmatched_labels,
        } += 1;
        reason
    }
}

/// A label that was scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joined {
    /// The prediction that it was scored against.
    pub prediction: f32,
    /// How that prediction was counted.
    pub taken: Taken,
}

/// A monitor's cells, cut into their parts.
struct Parts<'a> {
    scores: &'a mut [u64],
    pending: &'a mut [[u64; ENTRY_WORDS]],
    slices: &'a mut [[u64; ENTRY_WORDS]],
}

impl Head {
    #[inline(always)]
    fn split<'a>(&self, cells: &'a mut [u64]) -> Result<Parts<'a>> {
        let parts = cells.split_at_mut_checked(self.buckets.words()).and_then(|(scores, rest)| {
            let entries = rest.as_chunks_mut().0;
            let (pending, slices) = entries.split_at_mut_checked(self.options.pending as usize)?;
            Some(Parts { scores, pending, slices })
        });
        parts.ok_or(Status::ShortBuffer)
    }

    #[inline(always)]
    fn advance(&mut self, parts: &mut Parts<'_>, time: u64) -> Result<()> {
        if time < self.now {
            return Err(Status::ClockSteppedBack);
        }
        if !self.started {
            (self.started, self.last_prediction, self.last_scored) = (true, time, time);
        }
        self.now = time;
        self.slices.advance(parts.slices, time);
        if self.buckets.advance(parts.scores, time) {
            self.until_check = 0;
        }
        Ok(())
    }

    /// Takes a prediction, with its truth if that is known already.
    #[inline(never)]
    fn predict(
        &mut self,
        cells: &mut [u64],
        time: u64,
        truth: Option<f32>,
        prediction: f32,
    ) -> Result<Taken> {
        let mut parts = self.split(cells)?;
        self.advance(&mut parts, time)?;
        let intake = self.intake.as_ref().ok_or(Status::NotInitialised)?;
        let either = truth.unwrap_or(self.any_truth);
        // Hosts have a second copy of the rest, from which the compiler drops every refusal.
        if let Some(usual) = usual(intake, either, prediction) {
            return self.take(parts, (truth, prediction), [Ok(usual); 2]);
        }
        let admitted = intake.admit(either, prediction);
        let alone = admitted.or_else(|_| intake.admit(self.any_truth, prediction));
        self.take(parts, (truth, prediction), [admitted, alone])
    }

    /// The last argument is how the sample was admitted, and how its prediction would be alone.
    #[inline(always)]
    fn take(
        &mut self,
        parts: Parts<'_>,
        (truth, prediction): (Option<f32>, f32),
        [admitted, alone]: [Result<(Sample, Taken)>; 2],
    ) -> Result<Taken> {
        let time = self.now;
        let steps = alone.ok().map(|(sample, _)| sample.prediction);
        self.watch.observe(prediction, steps, self.fitting.then_some(&mut self.reference));
        self.counters.predictions += 1;
        self.last_prediction = time;
        if let Err(refusal) = alone {
            Evaluator::attach_mut(parts.scores)?.counters_mut().record(Err(refusal));
        }

        let outcome = match truth {
            Some(truth) => self.score_admitted(parts.scores, truth, prediction, admitted),
            None => alone.map(|(_, taken)| taken),
        };
        if !parts.pending.is_empty() {
            let labelled = truth.is_some() && spends_label(outcome);
            let expired = self.pending.add(parts.pending, time, prediction, labelled);
            self.counters.expired_predictions += u64::from(expired);
        }
        self.slices.add(parts.slices, prediction);
        self.count_down();
        outcome
    }

    #[inline]
    fn score(&mut self, scores: &mut [u64], truth: f32, prediction: f32) -> Result<Taken> {
        let intake = self.intake.as_ref().ok_or(Status::NotInitialised)?;
        let admitted = match usual(intake, truth, prediction) {
            Some(usual) => Ok(usual),
            None => intake.admit(truth, prediction),
        };
        self.score_admitted(scores, truth, prediction, admitted)
    }

    /// A bad truth goes to the evaluator too, which counts it. A bad prediction was counted when
    /// it came.
    #[cfg_attr(free_inlining, inline(always))]
    fn score_admitted(
        &mut self,
        scores: &mut [u64],
        truth: f32,
        prediction: f32,
        admitted: Result<(Sample, Taken)>,
    ) -> Result<Taken> {
        if let Err(refusal @ (Status::PredictionNan | Status::PredictionInfinite)) = admitted {
            return Err(refusal);
        }
        if Evaluator::attach(scores)?.count() == 0 {
            self.first_scored = self.now;
        }
        let taken = self.buckets.push(scores, truth, prediction)?;
        self.recent.add(admitted?.0.error());
        self.counters.scored += 1;
        self.last_scored = self.now;
        Ok(taken)
    }

    #[inline(always)]
    fn count_down(&mut self) {
        self.until_check = self.until_check.saturating_sub(1);
    }

    #[inline(never)]
    fn label(&mut self, cells: &mut [u64], stamp: u64, truth: f32) -> Result<Joined> {
        let Parts { scores, pending, .. } = self.split(cells)?;
        if pending.is_empty() {
            return Err(Status::NotKept);
        }
        let time = stamp.checked_sub(self.options.lag).ok_or(Status::UnmatchedLabel);
        let found = time.and_then(|time| self.pending.find(pending, time, self.options.tolerance));
        let waiting = found.map_err(|reason| self.counters.refuse_label(reason))?;
        let outcome = self.score(scores, truth, waiting.prediction);
        waiting.labelled = spends_label(outcome).into();
        self.count_down();
        outcome.map(|taken| Joined { prediction: waiting.prediction, taken })
    }

    #[inline(never)]
    fn label_interval(
        &mut self,
        cells: &mut [u64],
        stamps: Range<u64>,
        truth: f32,
    ) -> Result<Joined> {
        let Parts { scores, slices, .. } = self.split(cells)?;
        if slices.is_empty() {
            return Err(Status::NotKept);
        }
        if stamps.is_empty() {
            return Err(Status::InvalidArgument);
        }
        let lag = self.options.lag;
        let ticks = stamps.start.saturating_sub(lag)..stamps.end.saturating_sub(lag);
        let found = self.slices.cover(slices, ticks, self.options.min_coverage);
        let covered = found.map_err(|reason| self.counters.refuse_label(reason))?;
        let taken = self.score(scores, truth, covered.mean)?;
        covered.mark_labelled(slices);
        self.until_check = 0;
        Ok(Joined { prediction: covered.mean, taken })
    }

    #[inline(never)]
    fn tick(&mut self, cells: &mut [u64], time: u64) -> Result<()> {
        self.advance(&mut self.split(cells)?, time)?;
        self.until_check = 0;
        Ok(())
    }
}

/// A short cut to [`Intake::admit`] for most samples, which firmware has no flash to spare for.
#[inline(always)]
fn usual(intake: &Intake, truth: f32, prediction: f32) -> Option<(Sample, Taken)> {
    let sample =
        (cfg!(free_inlining) && intake.is_direct()).then(|| intake.usual(truth, prediction))??;
    Some((sample, Taken::AtFaceValue))
}

/// Whether a label is used up. After a bad one, its prediction still waits for a good one.
fn spends_label(outcome: Result<Taken>) -> bool {
    matches!(outcome, Ok(_) | Err(Status::PredictionNan | Status::PredictionInfinite))
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Scores a prediction whose truth is known, as [`Evaluator::push`](crate::Evaluator::push)
    /// does. The label-free checks see the prediction even if the sample is refused.
    ///
    /// `time` is any count that never falls, such as milliseconds or a sequence number. One that
    /// does fall changes nothing, and gives [`Status::ClockSteppedBack`].
    pub fn push(&mut self, time: u64, truth: f32, prediction: f32) -> Result<Taken> {
        self.feed(|head, cells| head.predict(cells, time, Some(truth), prediction))
    }

    /// Takes a prediction whose label comes later, or never. One that is NaN or infinite gives
    /// that status, and counts at once in the evaluator's counters and towards
    /// [`Signal::Refused`](super::Signal::Refused).
    pub fn predict(&mut self, time: u64, prediction: f32) -> Result<Taken> {
        self.feed(|head, cells| head.predict(cells, time, None, prediction))
    }

    /// Scores a late label against the waiting prediction nearest to `stamp` less the lag.
    ///
    /// Labels may come in any order. They do not move the clock, and count in the newest bucket.
    pub fn label(&mut self, stamp: u64, truth: f32) -> Result<Joined> {
        self.feed(|head, cells| head.label(cells, stamp, truth))
    }

    /// Scores one label against the mean prediction in an interval, less the lag, and checks the
    /// rules. Each end of the interval moves to the nearest edge of a slice.
    pub fn label_interval(&mut self, stamps: Range<u64>, truth: f32) -> Result<Joined> {
        self.feed(|head, cells| head.label_interval(cells, stamps, truth))
    }

    /// Replaces the samples being scored with a snapshot of [`Monitor::evaluator`], as after a
    /// reboot, and then does as [`Monitor::tick`]. With buckets, they count as pushed at `time`.
    pub fn load(&mut self, time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        let (head, cells) = self.parts()?;
        if time < head.now {
            return Err(Status::ClockSteppedBack);
        }
        head.buckets.load(cells, time, snapshot)?;
        head.first_scored = time;
        self.tick(time)
    }

    /// Moves the clock on with no sample, so that old buckets expire, and checks the rules.
    pub fn tick(&mut self, time: u64) -> Result<()> {
        self.feed(|head, cells| head.tick(cells, time))
    }

    /// Makes a change, and checks the rules if they are due once its frames have left the stack.
    #[inline(always)]
    fn feed<T>(&mut self, change: impl FnOnce(&mut Head, &mut [u64]) -> Result<T>) -> Result<T> {
        let (head, cells) = self.parts()?;
        let outcome = change(head, cells);
        if head.until_check == 0 {
            head.check(cells);
        }
        outcome
    }
}
