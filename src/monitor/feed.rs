//! The ways in: samples, predictions, labels and the passing of time.

use core::ops::Range;

use super::head::{Head, Monitor, Storage};
use super::learned::UNIT_SHIFT;
use super::options::MonitorOptions;
use super::predictions::Counted;
use super::state::{AT_ONCE, WITH_NEXT};
use crate::bins::Sample;
use crate::{Evaluator, Result, Status, Taken};

/// A label that was scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joined {
    /// The prediction that it was scored against.
    pub prediction: f32,
    /// How that prediction was counted.
    pub taken: Taken,
}

// The forced inlines here save a push about a tenth of its instructions.
impl Head {
    /// Moves the clock to the caller's `time`, and expires what that leaves behind.
    #[inline(always)]
    pub(super) fn advance(&mut self, cells: &mut [u64], time: u64) {
        let clock = &mut self.state.clock;
        if clock.is_irregular(time) {
            self.advance_irregularly(time);
        } else {
            clock.advance(time - clock.stamp, time);
        }
        let now = self.state.clock.now;
        if self.state.slices.0.is_due(now) || self.buckets.wheel.is_due(now) {
            self.turn_wheels(cells);
        }
    }

    #[inline(never)]
    fn turn_wheels(&mut self, cells: &mut [u64]) {
        let now = self.state.clock.now;
        self.state.slices.turn(self.rings(cells).1, now);
        if self.buckets.advance(cells, now) {
            self.state.until_check = 0;
        }
    }

    #[cold]
    #[inline(never)]
    fn advance_irregularly(&mut self, time: u64) {
        let (back, state) = (self.state.clock.stamp.saturating_sub(time), &mut self.state);
        state.counters.clock_steps_back += u64::from(back != 0);
        let ticks = state.clock.elapsed(time);
        state.clock.advance(ticks, time);
        let (now, is_first) =
            (state.clock.now, core::mem::replace(&mut state.clock.started, 1) == 0);
        // A leap that is taken back was no silence.
        if is_first || state.prediction_gaps.is_leap_undone(now, back) {
            state.prediction_gaps.restart(now);
            state.last_scored = now;
        }
    }

    /// The sample in steps, and how the evaluator would take it.
    #[inline(always)]
    fn convert(&self, truth: f32, prediction: f32) -> Result<(Sample, Taken)> {
        match self.intake.is_direct().then(|| self.intake.usual(truth, prediction)) {
            Some(Some(sample)) => Ok((sample, Taken::AtFaceValue)),
            _ => self.intake.admit(truth, prediction),
        }
    }

    /// Takes a prediction, with its truth if that is known already, or else with any good one.
    #[inline(never)]
    fn predict<const HAS_TRUTH: bool>(
        &mut self,
        cells: &mut [u64],
        time: u64,
        truth: f32,
        prediction: f32,
    ) -> Result<Taken> {
        self.advance(cells, time);
        self.make_room_for_input(cells);
        let state = &mut self.state;
        state.counters.predictions += 1;
        state.predictions.idle_ticks = 0;
        state.prediction_gaps.mark(state.clock.now);

        let converted = self.convert(truth, prediction);
        let alone = converted.or_else(|_| self.intake.admit(self.any_truth, prediction));
        match alone {
            Ok((sample, _)) => {
                let (span, tolerance) = (self.intake.ruler.span, self.options.stuck_tolerance);
                let is_ordinal = self.intake.fraction_mask != 0;
                let predictions = &mut self.state.predictions;
                predictions.add(prediction, sample.prediction, (span, is_ordinal), tolerance);
            }
            Err(refusal) => {
                self.state.predictions.add_bad(Counted::Refused);
                Evaluator::attach_mut(cells)?.counters_mut().record(Err(refusal));
            }
        }
        let outcome = match HAS_TRUTH {
            true => self.score(cells, truth, prediction, converted),
            false => alone.map(|(_, taken)| taken),
        };
        if self.options.awaits_labels() {
            self.keep_for_label(cells, time, prediction, HAS_TRUTH && spends_label(outcome));
        }
        outcome
    }

    #[inline(never)]
    fn keep_for_label(&mut self, cells: &mut [u64], time: u64, prediction: f32, labelled: bool) {
        let ((pending, slices), state) = (self.rings(cells), &mut self.state);
        let expired = state.pending.add(pending, time, prediction, labelled);
        state.counters.expired_predictions += u64::from(expired);
        state.slices.add(slices, prediction);
    }

    /// A bad truth goes to the evaluator too, which counts it. A bad prediction was counted when
    /// it came.
    #[inline(always)]
    fn score(
        &mut self,
        cells: &mut [u64],
        truth: f32,
        prediction: f32,
        converted: Result<(Sample, Taken)>,
    ) -> Result<Taken> {
        if let Err(refusal @ (Status::PredictionNan | Status::PredictionInfinite)) = converted {
            return Err(refusal);
        }
        let outcome = self.buckets.push(cells, truth, prediction);
        let (Ok((taken, count)), Ok((sample, _))) = (outcome, converted) else {
            return Err(self.lose_label(cells, outcome.err().unwrap_or(Status::TruthOffScale)));
        };
        self.make_room_for_label(cells);
        let (state, span) = (&mut self.state, self.intake.ruler.span);
        if count == 0 {
            state.first_scored = state.clock.now;
        }
        state.counters.scored += 1;
        state.last_scored = state.clock.now;
        state.score_gaps.mark(state.counters.predictions);
        state.samples.add(sample, span, self.options.recent.trailing_zeros());
        // A prediction at an end of the scale is not pinned there if the truth is there too.
        if sample.error().abs() <= span >> 4 {
            state.predictions.pinned = 0;
        }
        Ok(taken)
    }

    #[inline(never)]
    fn score_label(&mut self, cells: &mut [u64], truth: f32, prediction: f32) -> Result<Joined> {
        let converted = self.convert(truth, prediction);
        self.score(cells, truth, prediction, converted).map(|taken| Joined { prediction, taken })
    }

    /// Counts a label that is not scored, and gives the reason back.
    #[cold]
    #[inline(never)]
    fn lose_label(&mut self, cells: &[u64], reason: Status) -> Status {
        let counters = &mut self.state.counters;
        match reason {
            Status::ExpiredLabel => counters.expired_labels += 1,
            Status::DuplicateLabel => counters.duplicate_labels += 1,
            Status::LowCoverage => counters.uncovered_labels += 1,
            Status::UnmatchedLabel | Status::NotKept => counters.unmatched_labels += 1,
            _ => {}
        }
        if reason != Status::DuplicateLabel {
            self.make_room_for_label(cells);
            self.state.samples.add_lost();
            self.state.slow_check = self.state.slow_check.max(WITH_NEXT);
        }
        reason
    }

    #[inline]
    fn make_room_for_input(&mut self, cells: &[u64]) {
        if self.state.predictions.is_block_full(self.options.prediction_block()) {
            self.end_prediction_block(cells);
        }
    }

    #[inline]
    fn make_room_for_label(&mut self, cells: &[u64]) {
        if self.state.samples.is_block_full(self.options.label_block()) {
            self.end_label_block(cells);
        }
    }

    #[cold]
    #[inline(never)]
    fn end_prediction_block(&mut self, cells: &[u64]) {
        let (length, level) = (self.options.prediction_block(), level(cells));
        let state = &mut self.state;
        state.prediction_gaps.age(state.inputs(), length);
        let [.., spread, step] = &mut state.baselines;
        let reference = (state.fitting != 0).then_some(&mut state.reference);
        state.predictions.end_block(length, level, [spread, step], reference);
        self.after_block();
    }

    #[cold]
    #[inline(never)]
    fn end_label_block(&mut self, cells: &[u64]) {
        let [rmse, bias, pearson, ..] = &mut self.state.baselines;
        let length = self.options.label_block();
        self.state.samples.end_block(length, level(cells), [rmse, bias, pearson]);
        self.state.score_gaps.age(self.state.counters.scored, length);
        self.after_block();
    }

    /// Has the new readings judged. A regular check waits one call, to keep the longest call short.
    fn after_block(&mut self) {
        self.state.slow_check = AT_ONCE;
        if self.state.until_check == 1 && self.options.check_every > 1 {
            self.state.until_check = 2;
        }
    }

    #[inline(never)]
    fn label(&mut self, cells: &mut [u64], stamp: u64, truth: f32) -> Result<Joined> {
        let MonitorOptions { lag, tolerance, .. } = self.options;
        let (pending, _) = self.rings(cells);
        if pending.is_empty() {
            return Err(self.lose_label(cells, Status::NotKept));
        }
        let time = stamp.checked_sub(lag).ok_or(Status::UnmatchedLabel);
        let found = time.and_then(|time| self.state.pending.find(pending, time, tolerance));
        let prediction = found.map_err(|reason| self.lose_label(cells, reason))?;
        let outcome = self.score_label(cells, truth, prediction);
        if spends_label(outcome) {
            self.state.pending.mark_labelled(self.rings(cells).0);
        }
        outcome
    }

    #[inline(never)]
    fn label_interval(
        &mut self,
        cells: &mut [u64],
        stamps: Range<u64>,
        truth: f32,
    ) -> Result<Joined> {
        let MonitorOptions { lag, min_coverage, .. } = self.options;
        let (_, slices) = self.rings(cells);
        if slices.is_empty() {
            return Err(self.lose_label(cells, Status::NotKept));
        }
        if stamps.is_empty() {
            return Err(Status::InvalidArgument);
        }
        self.state.check_soon();
        let stamps = [stamps.start, stamps.end].map(|stamp| stamp.saturating_sub(lag));
        let found = self.state.slices.cover(slices, &self.state.clock, stamps, min_coverage);
        let covered = found.map_err(|reason| self.lose_label(cells, reason))?;
        let joined = self.score_label(cells, truth, covered.mean)?;
        covered.mark_labelled(self.rings(cells).1);
        Ok(joined)
    }
}

/// One level of an ordinal scale, in the units of the learned readings. Zero on a continuous one.
fn level(cells: &[u64]) -> f32 {
    match Evaluator::attach(cells) {
        Ok(evaluator) if evaluator.config().scale().is_ordinal() => {
            1.0 / (evaluator.step() as f32 * (1 << UNIT_SHIFT) as f32)
        }
        _ => 0.0,
    }
}

/// Whether a label is used up. After a bad one, its prediction still waits for a good one.
fn spends_label<T>(outcome: Result<T>) -> bool {
    matches!(outcome, Ok(_) | Err(Status::PredictionNan | Status::PredictionInfinite))
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Scores a prediction whose truth is known, as [`Evaluator::push`] does. The label-free
    /// checks see the prediction even if the sample is refused.
    ///
    /// `time` is any count, such as milliseconds or a sequence number. If it falls, the sample is
    /// scored all the same, the step back is counted, and the monitor carries on from there.
    pub fn push(&mut self, time: u64, truth: f32, prediction: f32) -> Result<Taken> {
        self.feed(|head, cells| head.predict::<true>(cells, time, truth, prediction))
    }

    /// Takes a prediction whose label comes later, or never. One that is NaN or infinite gives
    /// that status, and counts at once in the evaluator's counters and towards
    /// [`Signal::Refused`](super::Signal::Refused).
    pub fn predict(&mut self, time: u64, prediction: f32) -> Result<Taken> {
        self.feed(|head, cells| head.predict::<false>(cells, time, head.any_truth, prediction))
    }

    /// Counts an input that could not be read, such as a garbled row or packet.
    pub fn skip(&mut self, time: u64) -> Result<()> {
        self.feed(|head, cells| {
            head.advance(cells, time);
            head.state.slow_check = WITH_NEXT;
            head.make_room_for_input(cells);
            head.state.predictions.add_bad(Counted::Unreadable);
            head.state.counters.unreadable += 1;
            Ok(())
        })
    }

    /// Counts inputs that never arrived, towards [`Signal::Lost`](super::Signal::Lost). An inbox
    /// does this for the frames that it had no room for.
    pub fn lose(&mut self, count: u32) -> Result<()> {
        if count == 0 {
            return self.cells().map(drop);
        }
        self.feed(|Head { state, options, .. }, _| {
            let run = state.recently_lost(options.horizon);
            (state.lost_run, state.lost_at) = (run.saturating_add(count.into()), state.inputs());
            state.counters.lost += u64::from(count);
            // A task that is behind already cannot afford a check at every loss.
            state.slow_check = if run == 0 { AT_ONCE } else { WITH_NEXT };
            Ok(())
        })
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

    /// Moves the clock on with no sample, so that old buckets expire, and checks the rules. Call it
    /// from a timer: nothing else can notice that predictions have stopped.
    pub fn tick(&mut self, time: u64) -> Result<()> {
        self.feed(|head, cells| {
            head.advance(cells, time);
            head.state.check_soon();
            let idle = &mut head.state.predictions.idle_ticks;
            *idle = idle.saturating_add(1);
            Ok(())
        })
    }

    /// Makes a change, and checks the rules if they are due once its frames have left the stack.
    #[inline]
    fn feed<T>(&mut self, change: impl FnOnce(&mut Head, &mut [u64]) -> Result<T>) -> Result<T> {
        let (head, cells) = self.parts()?;
        let outcome = change(head, cells);
        head.state.until_check = head.state.until_check.saturating_sub(1);
        if head.state.until_check == 0 || head.state.slow_check == AT_ONCE {
            head.check(cells);
        }
        outcome
    }
}
