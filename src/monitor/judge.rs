//! Keeps the rules, takes their readings, and queues their events.

use super::alarm::{Alarm, Moment};
use super::rule::{FEWEST_SAMPLES, USUAL_SAMPLES};
use super::{Event, Head, Monitor, Rule, Signal, Storage, Subject, Verdict};
use crate::measure::agreement::ccc;
use crate::measure::chance::rmse_skill;
use crate::measure::summary::Spread;
use crate::{Evaluator, Measure, Result, Status};

/// An evaluator, and what the default rules read from it, which one check finds only once.
struct Scores<'a> {
    evaluator: &'a Evaluator,
    spread: Option<Spread>,
    rmse: Option<f64>,
}

impl<'a> Scores<'a> {
    fn new(evaluator: &'a Evaluator) -> Self {
        Self { evaluator, spread: None, rmse: None }
    }

    #[inline(never)]
    fn spread(&mut self) -> &Spread {
        self.spread.get_or_insert_with(|| self.evaluator.spread())
    }

    #[cfg_attr(not(free_inlining), inline(never))]
    fn rmse(&mut self) -> Result<f64> {
        let rmse = self.rmse.map_or_else(|| self.evaluator.rmse(), Ok)?;
        Ok(*self.rmse.insert(rmse))
    }

    fn skill(&mut self) -> Result<f64> {
        let (rmse, variance) = (self.rmse()?, self.spread().truth_variance);
        rmse_skill(variance, rmse)
    }
}

// A measure may need most of the stack that a call is allowed. So on firmware what runs before or
// after one is out of line, and little is left on the stack beneath it.
impl Head {
    #[inline(always)]
    fn read(&self, scores: &mut Scores<'_>, subject: Subject) -> Result<f64> {
        match subject {
            Subject::Measure(Measure::Rmse) => scores.rmse(),
            Subject::Measure(Measure::Ccc) => ccc(scores.spread()),
            Subject::Measure(measure) => scores.evaluator.measure(measure),
            Subject::Signal(signal) => self.signal(scores, signal),
        }
    }

    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn signal(&self, scores: &mut Scores<'_>, signal: Signal) -> Result<f64> {
        let evaluator = scores.evaluator;
        match signal {
            Signal::Stuck if self.watch.run == 0 => Err(Status::NoSamples),
            Signal::Stuck => Ok(self.watch.run.into()),
            Signal::Refused => self.watch.refused(),
            Signal::Saturated => self.watch.saturated(),
            Signal::Drift => self.watch.drift(&self.reference),
            Signal::Silence => Ok((self.now - self.last_prediction) as f64),
            Signal::Unlabelled => Ok((self.now - self.last_scored) as f64),
            Signal::Skill => scores.skill(),
            Signal::RecentRmse | Signal::RecentBias if evaluator.count() == 0 => {
                Err(Status::NoSamples)
            }
            Signal::RecentRmse => self.recent.rmse(evaluator.step()),
            Signal::RecentBias => Ok(self.recent.bias(evaluator.step())),
        }
    }

    fn least_samples(&self, alarm: &Alarm) -> u32 {
        let [since_first, since_last] =
            [self.first_scored, self.last_scored].map(|at| self.now - at);
        match (alarm.rule.min_samples, alarm.subject) {
            (Rule::FULL_RING, _) if self.buckets.is_filled(since_first, since_last) => {
                FEWEST_SAMPLES
            }
            (Rule::FULL_RING, _) => USUAL_SAMPLES,
            // A share of the first few predictions would pass for the reference's worst.
            (least, Subject::Signal(Signal::Refused | Signal::Saturated)) if self.fitting => {
                least.max(self.options.least_for_a_share())
            }
            (least, _) => least,
        }
    }

    /// Whether a rule has enough to judge.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn gate(&self, scores: &mut Scores<'_>, alarm: &Alarm) -> Result<()> {
        let (rule, labelled) = (&alarm.rule, alarm.subject.needs_labels());
        let samples = if labelled { scores.evaluator.count() } else { self.counters.predictions };
        // Any two histograms differ, so a drift threshold of 0 is one that waits for its fit.
        if alarm.subject == Signal::Drift.into() && rule.threshold == 0.0 && !self.fitting {
            return Err(Status::NoReference);
        }
        if samples < self.least_samples(alarm).into() {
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

    /// Judges every rule, or learns from its reading during a fit.
    #[inline(never)]
    pub(super) fn check(&mut self, scores: &[u64]) {
        self.until_check = self.options.check_every;
        let Ok(evaluator) = Evaluator::attach(scores) else { return };
        let scores = &mut Scores::new(evaluator);
        for index in 0..self.alarms.len() {
            let Some(alarm) = self.alarms.get(index) else { break };
            let gate = self.gate(scores, alarm);
            let reading = gate.and_then(|()| self.read(scores, alarm.subject));
            self.take_reading(index, reading);
        }
    }

    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn take_reading(&mut self, index: usize, reading: Result<f64>) {
        let Some(alarm) = self.alarms.get_mut(index) else { return };
        if self.fitting {
            return reading.into_iter().for_each(|value| alarm.learn(value));
        }
        let counters = &self.counters;
        let samples =
            if alarm.subject.needs_labels() { counters.scored } else { counters.predictions };
        if alarm.judge(reading, Moment { time: self.now, samples })
            && let Ok(value) = reading
        {
            let (subject, raised) = (alarm.rule.subject, alarm.raised);
            self.queue(Event { time: self.now, value, subject, rule: index as u16, raised });
        }
    }

    #[inline(never)]
    pub(super) fn append(&mut self, rule: &Rule, subject: Subject) -> Result<()> {
        self.alarms.push(Alarm::new(*rule, subject)).map_err(|_| Status::TooManyRules)
    }

    /// The oldest event gives way, so that each rule's last event is never a stale one.
    fn queue(&mut self, event: Event) {
        if self.events.is_full() {
            self.events.pop_front();
            self.counters.dropped_events += 1;
        }
        let _ = self.events.push_back(event);
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Takes the oldest event from the queue.
    pub fn poll(&mut self) -> Option<Event> {
        self.head.events.pop_front()
    }

    /// A measure or a signal as it stands now.
    pub fn read(&self, subject: impl Into<Subject>) -> Result<f64> {
        self.head.read(&mut Scores::new(self.evaluator()?), subject.into())
    }

    /// Whether a rule's alarm is raised, and its reading now or why it cannot judge.
    pub fn verdict(&self, index: usize) -> Result<Verdict> {
        let scores = &mut Scores::new(self.evaluator()?);
        let alarm = self.head.alarms.get(index).ok_or(Status::InvalidArgument)?;
        let gate = self.head.gate(scores, alarm);
        let reading = gate.and_then(|()| self.head.read(scores, alarm.subject));
        let (value, reason) = (reading.unwrap_or(f64::NAN), reading.err().unwrap_or(Status::Ok));
        Ok(Verdict { value, reason, raised: alarm.raised })
    }

    /// A bit for each rule, set while its alarm is raised.
    pub fn raised(&self) -> u32 {
        self.head.alarms.iter().rev().fold(0, |bits, alarm| bits << 1 | u32::from(alarm.raised))
    }

    /// The rules, by index.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = &Rule> {
        self.head.alarms.iter().map(|alarm| &alarm.rule)
    }

    /// Adds a rule after the others. A monitor holds [`MAX_RULES`](super::MAX_RULES).
    pub fn add_rule(&mut self, rule: &Rule) -> Result<()> {
        let subject = self.admit(rule)?;
        self.head.append(rule, subject)
    }

    /// Replaces one rule. A raised alarm stays so until the new rule clears it.
    pub fn set_rule(&mut self, index: usize, rule: &Rule) -> Result<()> {
        let subject = self.admit(rule)?;
        let alarm = self.head.alarms.get_mut(index).ok_or(Status::InvalidArgument)?;
        let raised = alarm.raised;
        *alarm = Alarm::new(*rule, subject);
        alarm.raised = raised;
        Ok(())
    }

    /// Replaces all the rules, and forgets their alarms and the queued events.
    pub fn set_rules(&mut self, rules: &[Rule]) -> Result<()> {
        self.parts()?;
        if rules.len() > super::MAX_RULES {
            return Err(Status::TooManyRules);
        }
        rules.iter().try_for_each(|rule| self.admit(rule).map(drop))?;
        self.head.alarms.clear();
        self.head.forget_events();
        rules.iter().try_for_each(|rule| self.head.append(rule, rule.check()?))
    }

    /// Refuses a rule that is invalid, or that could never judge with this config.
    fn admit(&self, rule: &Rule) -> Result<Subject> {
        let (window, subject) = (self.evaluator()?.config().window(), rule.check()?);
        if subject.needs_labels() && window != 0 && rule.min_samples > window {
            Err(Status::InvalidRule)
        } else if self.read(subject) == Err(Status::NotKept) {
            Err(Status::NotKept)
        } else {
            Ok(subject)
        }
    }
}
