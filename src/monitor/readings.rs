//! Reads a rule's subject, or tells why the rule cannot judge.

use super::alarm::Verdict;
use super::head::{Head, Monitor, Storage};
use super::options::{FEWEST_SAMPLES, USUAL_SAMPLES};
use super::predictions::Counted;
use super::rule::{RawRule, Rule};
use super::state::MonitorCounters;
use super::subject::{Signal, Subject};
use crate::arch::sizes::LINKS_ON_DEMAND;
use crate::measure::chance::rmse_skill;
use crate::measure::summary::Spread;
use crate::measure::{agreement, error};
use crate::{Evaluator, Measure, Result, Status};

/// An evaluator, and what several rules read from it, which one check works out only once.
pub(super) struct CachedScores<'a> {
    evaluator: &'a Evaluator,
    spread: Option<Spread>,
    rmse: Option<f64>,
}

impl<'a> CachedScores<'a> {
    pub fn new(evaluator: &'a Evaluator) -> Self {
        Self { evaluator, spread: None, rmse: None }
    }

    #[inline(never)]
    fn spread(&mut self) -> &Spread {
        self.spread.get_or_insert_with(|| self.evaluator.spread())
    }

    #[inline(never)]
    fn basic_measure(&mut self, measure: Measure) -> Result<f64> {
        let errors = match (measure, self.rmse) {
            (Measure::Ccc, _) => return agreement::ccc(self.spread()),
            (Measure::Pearson, _) => return agreement::pearson(self.spread()),
            (Measure::Rmse, Some(rmse)) => return Ok(rmse),
            _ => &self.evaluator.errors(),
        };
        match measure {
            Measure::Mse => error::mse(errors),
            Measure::Mae => error::mae(errors),
            Measure::Bias => error::bias(errors),
            Measure::Nrmse => error::nrmse(errors, self.evaluator.config().scale().span()),
            _ => error::rmse(errors).inspect(|&rmse| self.rmse = Some(rmse)),
        }
    }

    fn skill(&mut self) -> Result<f64> {
        let (rmse, variance) = (self.basic_measure(Measure::Rmse)?, self.spread().truth_variance);
        rmse_skill(variance, rmse)
    }
}

#[inline(never)]
fn share([part, all]: [u32; 2]) -> Result<f64> {
    match (part, all) {
        (_, 0) => Err(Status::NoSamples),
        // The usual share spares firmware a division in software.
        (0, _) => Ok(0.0),
        _ => Ok(f64::from(part) / f64::from(all)),
    }
}

// A rank measure needs most of the stack that a call is allowed, so the rest is out of line.
impl Head {
    /// The reading that a rule would judge now.
    #[inline]
    pub(super) fn reading(&self, scores: &mut CachedScores<'_>, rule: &RawRule) -> Result<f64> {
        let subject = Subject::from_code(rule.subject).ok_or(Status::InvalidRule)?;
        self.check_can_judge(scores, rule, subject)?;
        self.read(scores, subject)
    }

    #[inline]
    fn read(&self, scores: &mut CachedScores<'_>, subject: Subject) -> Result<f64> {
        match subject {
            Subject::Signal(signal) => self.signal(scores, signal),
            Subject::Measure(measure) if !subject.needs_ranks() => scores.basic_measure(measure),
            Subject::Measure(measure) if !LINKS_ON_DEMAND => scores.evaluator.measure(measure),
            Subject::Measure(measure) => {
                self.formulas.ok_or(Status::NotBuilt)?(scores.evaluator, measure)
            }
        }
    }

    #[inline(never)]
    fn signal(&self, scores: &mut CachedScores<'_>, signal: Signal) -> Result<f64> {
        use Signal::*;
        let Self { state, options, .. } = self;
        let (predictions, now, evaluator) = (&state.predictions, state.clock.now, scores.evaluator);
        let unlabelled = now.wrapping_sub(state.last_scored);
        let of_inputs = |kind| share([predictions.count(kind), predictions.count(Counted::All)]);
        match signal {
            Stuck | Pinned if predictions.run == 0 => Err(Status::NoSamples),
            Stuck => Ok(predictions.run.into()),
            Pinned => Ok(predictions.pinned.into()),
            Refused => of_inputs(Counted::Refused),
            Saturated => of_inputs(Counted::Saturated),
            Unreadable => of_inputs(Counted::Unreadable),
            OffScale => of_inputs(Counted::OffScale),
            Unscored => share(state.samples.lost_of_all()),
            Drift => predictions.drift(&state.reference, options.prediction_block()),
            Silence => Ok(state.prediction_gaps.open(now) as f64),
            Unlabelled => Ok(unlabelled as f64),
            // With no labels so far and no room for late ones, none are expected.
            LabelsOverdue if state.counters.scored == 0 && !options.awaits_labels() => {
                Err(Status::NoSamples)
            }
            // Labels for intervals may pause for four turns of the ring of slices.
            LabelsOverdue if unlabelled / 4 < state.slices.reach() => Ok(0.0),
            LabelsOverdue => Ok(state.score_gaps.overdue(state.counters.predictions)),
            // With no gaps to go by, the caller's timer is the only measure of time.
            PredictionsOverdue if state.counters.predictions < 4 => {
                share([predictions.idle_ticks, 100])
            }
            PredictionsOverdue => Ok(state.prediction_gaps.overdue(now)),
            Lost => Ok(state.recently_lost(options.horizon) as f64),
            Skill => scores.skill(),
            RecentRmse | RecentBias if evaluator.count() == 0 => Err(Status::NoSamples),
            RecentRmse => state.samples.recent_rmse(evaluator.step()),
            RecentBias => Ok(state.samples.recent_bias(evaluator.step())),
            UnusualRmse | UnusualBias | UnusualPearson | UnusualSpread | UnusualStep => {
                match signal.learned_index().and_then(|index| state.baselines.get(index)) {
                    Some(baseline) if baseline.is_ready() => Some(baseline.deviations.into())
                        .filter(|_| baseline.deviations.is_finite())
                        .ok_or(Status::TooFewSamples),
                    _ => Err(Status::StillLearning),
                }
            }
        }
    }

    #[inline(never)]
    fn check_can_judge(
        &self,
        scores: &mut CachedScores<'_>,
        rule: &RawRule,
        subject: Subject,
    ) -> Result<()> {
        use Signal::{Drift, Refused, Saturated, Unscored};
        let (state, is_fitting) = (&self.state, self.state.fitting != 0);
        let age = |then: u64| state.clock.now.wrapping_sub(then);
        let least = match (rule.min_samples, subject) {
            // Any two histograms differ, so a drift threshold of 0 is one that waits for its fit.
            (_, Subject::Signal(Drift)) if rule.threshold == 0.0 && !is_fitting => {
                return Err(Status::NoReference);
            }
            (Rule::FULL_RING, _) => {
                let (first, last) = (age(state.first_scored), age(state.last_scored));
                if self.buckets.is_filled(first, last) { FEWEST_SAMPLES } else { USUAL_SAMPLES }
            }
            // A share of the first few predictions would pass for the reference's worst.
            (least, Subject::Signal(Refused | Saturated)) if is_fitting => {
                least.max(self.options.least_for_a_share())
            }
            (least, _) => least,
        };
        let samples = match subject {
            _ if subject.is_of_scored_samples() => scores.evaluator.count(),
            Subject::Signal(Unscored) => state.samples.lost_of_all()[1].into(),
            _ => state.inputs(),
        };
        if samples < least.into() {
            return Err(if samples == 0 { Status::NoSamples } else { Status::TooFewSamples });
        }
        if rule.min_truth_sd > 0.0 {
            let least = f64::from(rule.min_truth_sd);
            if scores.spread().truth_variance < least * least {
                return Err(Status::FlatTruth);
            }
        }
        Ok(())
    }
}

/// A monitor for reading only, whatever its storage.
#[derive(Clone, Copy)]
pub struct MonitorView<'a> {
    head: &'a Head,
    evaluator: &'a Evaluator,
}

impl MonitorView<'_> {
    pub(crate) fn counters(&self) -> &MonitorCounters {
        &self.head.state.counters
    }

    pub(crate) fn is_raised(&self, index: usize) -> Option<bool> {
        self.head.alarms.get(index).map(|alarm| alarm.raised != 0)
    }

    pub(crate) fn rule(&self, index: usize) -> Result<Rule> {
        self.head.alarms.get(index).ok_or(Status::InvalidArgument)?.rule.checked()
    }

    pub(crate) fn verdict(&self, index: usize) -> Result<Verdict> {
        let alarm = self.head.alarms.get(index).ok_or(Status::InvalidArgument)?;
        let reading = self.head.reading(&mut CachedScores::new(self.evaluator), &alarm.rule);
        let reading =
            if self.head.state.fitting != 0 { Err(Status::StillLearning) } else { reading };
        let (value, reason) = (reading.unwrap_or(f64::NAN), reading.err().unwrap_or(Status::Ok));
        Ok(Verdict { value, reason, raised: alarm.raised != 0 })
    }
}

impl core::fmt::Debug for MonitorView<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_tuple("MonitorView").field(&self.evaluator).finish()
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// The monitor as a source of Prometheus text.
    #[doc(hidden)]
    pub fn view(&self) -> Result<MonitorView<'_>> {
        Ok(MonitorView { head: &self.head, evaluator: self.evaluator()? })
    }

    /// A measure or a signal as it stands now. This links every formula.
    pub fn read(&self, subject: impl Into<Subject>) -> Result<f64> {
        match subject.into() {
            Subject::Measure(measure) => self.evaluator()?.measure(measure),
            Subject::Signal(signal) => {
                self.head.signal(&mut CachedScores::new(self.evaluator()?), signal)
            }
        }
    }

    /// Whether a rule's alarm is raised, and its reading now or why it cannot judge.
    pub fn verdict(&self, index: usize) -> Result<Verdict> {
        self.view()?.verdict(index)
    }

    /// One rule, with the threshold that it was given or fitted to.
    pub fn rule(&self, index: usize) -> Result<Rule> {
        self.view()?.rule(index)
    }

    /// The rules, by index.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        (0..).map_while(|index| self.rule(index).ok())
    }

    /// A bit for each rule, set while its alarm is raised.
    pub fn raised(&self) -> u32 {
        let alarms = self.head.alarms.iter().rev();
        alarms.fold(0, |bits, alarm| bits << 1 | u32::from(alarm.raised != 0))
    }
}
