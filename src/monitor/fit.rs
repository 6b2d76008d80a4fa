//! Fits thresholds to the readings that a healthy stream gives.
//!
//! The readings carry the stream's own serial dependence, which a textbook test would ignore.

use super::alarm::Alarm;
use super::{Monitor, PredictionHistogram, Signal, Storage, Subject, Trigger};
use crate::{Result, Status};

/// The margin for [`Monitor::finish_fit`] that the published false-alarm rates were taken at.
pub const FIT_MARGIN: f64 = 0.15;

/// A short reference has not shown its worst yet, so allow at least this many deviations.
const DEVIATIONS: f64 = 4.5;
/// A score that cannot pass 1, such as CCC, has a long tail on its bad side.
const SCORE_DEVIATIONS: f64 = 7.0;
/// A share that never left zero in the reference may still do so now and then.
const LEAST_SHARE: f64 = 0.05;
/// A value that never repeated in the reference may still do so by luck.
const SPARE_RUN: f64 = 2.0;

/// A summary of one rule's readings, oriented so that higher is worse.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    count: f64,
    mean: f64,
    squares: f64,
    worst: f64,
}

impl Alarm {
    pub(super) fn learn(&mut self, value: f64) {
        let (tally, badness) = (&mut self.tally, self.rule.badness(value));
        if tally.count == 0.0 || badness > tally.worst {
            tally.worst = badness;
        }
        let value = self.rule.oriented(value);
        let before = value - tally.mean;
        tally.count += 1.0;
        tally.mean += before / tally.count;
        tally.squares += before * (value - tally.mean);
    }

    fn fit(&mut self, margin: f64, longest_run: u32) {
        let (rule, Tally { count, mean, squares, worst }) = (&mut self.rule, self.tally);
        let mean = if rule.trigger == Trigger::Beyond as u32 { mean.abs() } else { mean };
        let (deviation, widen) = (crate::arch::sqrt(squares / count), 1.0 + margin);
        let unseen = match self.subject {
            // Runs have an exponential tail, and most of them end between two checks.
            Subject::Signal(Signal::Stuck) => 2.0 * f64::from(longest_run) + SPARE_RUN - mean,
            Subject::Signal(Signal::Refused | Signal::Saturated | Signal::Drift) => {
                larger(DEVIATIONS * deviation, LEAST_SHARE)
            }
            // Only a reading that was seen takes a score's threshold below zero.
            subject if subject.is_score() && rule.trigger == Trigger::Below as u32 => {
                -larger(-SCORE_DEVIATIONS * deviation, mean / widen)
            }
            _ => DEVIATIONS * deviation,
        };
        let reach = larger(worst - mean, unseen) * widen;
        if rule.loosen_only == 0 || mean + reach > rule.oriented(rule.threshold) {
            (rule.threshold, rule.hysteresis) = (rule.oriented(mean + reach), reach / 4.0);
        }
    }
}

/// `f64::max` would be a call to the C library on firmware.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Takes what follows as a healthy reference, until [`Monitor::finish_fit`]. Meanwhile no alarm
    /// is raised or cleared, and the reference histogram is learnt afresh.
    pub fn start_fit(&mut self) -> Result<()> {
        let (head, _) = self.parts()?;
        for alarm in &mut head.alarms {
            alarm.tally = Tally::default();
            alarm.interrupt();
        }
        (head.fitting, head.watch.longest_run) = (true, 0);
        head.reference = PredictionHistogram::default();
        Ok(())
    }

    /// Sets each rule's threshold and hysteresis from the reference, and resumes judging.
    ///
    /// A threshold lies as far from the mean reading as the worst one did, or some standard
    /// deviations if that is further, and then further by the share `margin`, such as
    /// [`FIT_MARGIN`].
    ///
    /// Gives a bit for each rule, set if it was fitted. One that could judge for less than two
    /// horizons stays as it was. If none could, the fit goes on: [`Status::TooFewSamples`].
    pub fn finish_fit(&mut self, margin: f64) -> Result<u32> {
        let (head, _) = self.parts()?;
        if !(0.0..=100.0).contains(&margin) {
            return Err(Status::InvalidArgument);
        }
        if !head.fitting {
            return Err(Status::NoReference);
        }
        let enough = 2.0 * f64::from(head.options.horizon) / f64::from(head.options.check_every);
        let mut fitted = 0;
        for (index, alarm) in head.alarms.iter_mut().enumerate() {
            if alarm.tally.count >= enough {
                alarm.fit(margin, head.watch.longest_run);
                fitted |= 1 << index;
            }
        }
        head.fitting = fitted == 0;
        if head.fitting { Err(Status::TooFewSamples) } else { Ok(fitted) }
    }

    /// The histogram that [`Signal::Drift`] compares with.
    pub fn reference(&self) -> &PredictionHistogram {
        &self.head.reference
    }

    /// Sets the histogram that [`Signal::Drift`] compares with, such as one fitted elsewhere. It
    /// must hold from two horizons to 2^31 predictions.
    pub fn set_reference(&mut self, reference: &PredictionHistogram) -> Result<()> {
        let (head, _) = self.parts()?;
        if !head.watch.can_compare_with(reference) {
            return Err(Status::InvalidArgument);
        }
        head.reference = *reference;
        Ok(())
    }
}
