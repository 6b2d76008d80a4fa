//! Fits thresholds to the readings that a healthy stream gives.
//!
//! The readings carry the stream's own serial dependence, which a textbook test would ignore.

use super::alarm::Alarm;
use super::head::{Monitor, Storage};
use super::predictions::PredictionHistogram;
use super::rule::{RawRule, Trigger};
use super::state::WITH_NEXT;
use super::subject::{Signal, Subject};
use super::tally::Tally;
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

/// The rule with its threshold and hysteresis fitted.
fn fitted(alarm: &Alarm, margin: f64, longest_run: u32) -> Result<RawRule> {
    let (mut rule, tally) = (alarm.rule, &alarm.tally);
    let (subject, trigger) = rule.checked().map(|rule| (rule.subject, rule.trigger))?;
    let mean = if trigger == Trigger::Beyond { tally.sum.abs() } else { tally.sum } / tally.count;
    let (deviation, widen) = (crate::arch::sqrt(tally.scatter()) / tally.count, 1.0 + margin);
    // How far from the mean a healthy reading may lie, although none did.
    let unseen = match subject {
        // A learned signal is in deviations already.
        Subject::Signal(signal) if signal.learned_index().is_some() && rule.loosen_only != 0 => 0.0,
        // Runs have an exponential tail, and most of them end between two checks.
        Subject::Signal(Signal::Stuck) => 2.0 * f64::from(longest_run.max(1)) + SPARE_RUN - mean,
        Subject::Signal(Signal::Refused | Signal::Saturated | Signal::Drift) => {
            larger(DEVIATIONS * deviation, LEAST_SHARE)
        }
        // Only a reading that was seen takes a score's threshold below zero.
        _ if subject.is_score() && trigger == Trigger::Below => {
            -larger(-SCORE_DEVIATIONS * deviation, mean / widen)
        }
        _ => DEVIATIONS * deviation,
    };
    let reach = larger(alarm.worst - mean, unseen) * widen;
    if rule.loosen_only == 0 || mean + reach > rule.oriented(rule.threshold) {
        (rule.threshold, rule.hysteresis) = (rule.oriented(mean + reach), reach / 4.0);
    }
    rule.checked().and(Ok(rule))
}

/// `f64::max` would be a call to the C library on firmware.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Forgets what is normal, as for a new model or wearer. The learned rules clear their alarms,
    /// and learn afresh from what follows.
    pub fn relearn(&mut self) -> Result<()> {
        let state = &mut self.parts()?.0.state;
        (state.baselines, state.slow_check) = (Default::default(), WITH_NEXT);
        state.distrust();
        Ok(())
    }

    /// Takes what follows as a healthy reference, until [`Monitor::finish_fit`]. Meanwhile no alarm
    /// is raised or cleared, and what is normal and the reference histogram are learned afresh.
    pub fn start_fit(&mut self) -> Result<()> {
        self.relearn()?;
        let (alarms, state) = (&mut self.head.alarms, &mut self.head.state);
        alarms.iter_mut().for_each(|alarm| (alarm.tally, alarm.is_bad) = (Tally::default(), 0));
        (state.fitting, state.predictions.longest_run) = (1, 0);
        state.reference = PredictionHistogram::default();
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
        if head.state.fitting == 0 {
            return Err(Status::NoReference);
        }
        let enough = 2.0 * f64::from(head.options.horizon) / f64::from(head.options.check_every);
        let mut bits = 0;
        for (index, alarm) in head.alarms.iter_mut().enumerate() {
            if alarm.tally.count >= enough
                && let Ok(rule) = fitted(alarm, margin, head.state.predictions.longest_run)
            {
                (alarm.rule, bits) = (rule, bits | 1 << index);
            }
        }
        (head.state.fitting, head.state.slow_check) = ((bits == 0).into(), WITH_NEXT);
        if bits == 0 { Err(Status::TooFewSamples) } else { Ok(bits) }
    }

    /// The histogram that [`Signal::Drift`] compares with.
    pub fn reference(&self) -> &PredictionHistogram {
        &self.head.state.reference
    }

    /// Sets the histogram that [`Signal::Drift`] compares with, such as one fitted elsewhere. It
    /// must hold from two horizons to 2^31 predictions.
    pub fn set_reference(&mut self, reference: &PredictionHistogram) -> Result<()> {
        let (head, _) = self.parts()?;
        if !reference.is_reference_for(head.options.prediction_block()) {
            return Err(Status::InvalidArgument);
        }
        head.state.reference = *reference;
        Ok(())
    }
}
