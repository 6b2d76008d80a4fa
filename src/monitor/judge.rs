//! Keeps the rules, checks them, and queues their events.

use heapless::Deque;

use super::alarm::{Alarm, Event, QueuedEvent};
use super::head::{Head, MAX_EVENTS, MAX_RULES, Monitor, Storage};
use super::readings::CachedScores;
use super::rule::{RawRule, Rule};
use super::state::WITH_NEXT;
use super::subject::{Signal, Subject};
use crate::arch::sizes::LINKS_ON_DEMAND;
use crate::{Evaluator, Result, Status};

/// Says whether the oldest event gave way. Each rule's last event is thus never a stale one.
#[inline(never)]
fn queue(events: &mut Deque<QueuedEvent, MAX_EVENTS>, event: &QueuedEvent) -> bool {
    let dropped = events.is_full() && events.pop_front().is_some();
    _ = events.push_back(*event);
    dropped
}

impl Head {
    /// Judges the rules that are due, or during a fit takes note of their readings.
    #[inline(never)]
    pub(super) fn check(&mut self, cells: &[u64]) {
        let state = &mut self.state;
        let slow_too = core::mem::take(&mut state.slow_check) | state.fitting != 0;
        let is_regular = state.until_check == 0;
        if is_regular {
            state.until_check = self.options.check_every;
        } else if state.fitting != 0 {
            return;
        }
        let Ok(evaluator) = Evaluator::attach(cells) else { return };
        let scores = &mut CachedScores::new(evaluator);
        for index in 0..self.alarms.len() {
            if let Some(alarm) = self.alarms.get(index)
                && match alarm.rule.subject < Signal::UnusualRmse as u32 {
                    true => is_regular,
                    false => slow_too || alarm.is_bad != 0,
                }
            {
                let reading = self.reading(scores, &alarm.rule);
                self.take_reading(index, reading);
            }
        }
    }

    fn take_reading(&mut self, index: usize, reading: Result<f64>) {
        let (Some(alarm), state) = (self.alarms.get_mut(index), &mut self.state) else { return };
        if state.fitting != 0 {
            return reading.into_iter().for_each(|value| alarm.add_to_fit(value));
        }
        // Nothing is unusual once the normal has been forgotten.
        let is_forgotten = alarm.raised != 0 && reading == Err(Status::StillLearning);
        let samples = || {
            let subject = Subject::from_code(alarm.rule.subject);
            let is_of_scored = subject.is_some_and(Subject::is_of_scored_samples);
            (if is_of_scored { state.counters.scored } else { state.inputs() }) as u32
        };
        match if is_forgotten { Ok(0.0) } else { reading } {
            Ok(value) if alarm.raised != 0 || alarm.is_bad_reading(value) => {
                if alarm.judge(value, state.clock.now, samples()) {
                    let (time, rule, raised) = (state.clock.stamp, index as u16, alarm.raised);
                    let event =
                        QueuedEvent { time, value, subject: alarm.rule.subject, rule, raised };
                    state.counters.dropped_events += u64::from(queue(&mut self.events, &event));
                }
            }
            _ => alarm.is_bad = 0,
        }
        if alarm.raised != 0
            && !Subject::from_code(alarm.rule.subject).is_some_and(Subject::is_of_missing_input)
        {
            state.distrust();
        }
    }

    /// Refuses a rule that is invalid, or that could never judge with this config or program.
    #[inline(never)]
    pub(super) fn check_rule(&self, evaluator: &Evaluator, rule: &RawRule) -> Result<()> {
        let (config, subject) = (evaluator.config(), rule.checked()?.subject);
        let is_missing = matches!(subject, Subject::Measure(at) if !at.exists_on(config.scale()));
        if subject.is_of_scored_samples() && (1..rule.min_samples).contains(&config.window()) {
            Err(Status::InvalidRule)
        } else if !subject.needs_ranks() {
            Ok(())
        } else if !config.has_ranks() || is_missing {
            Err(Status::NotKept)
        } else if LINKS_ON_DEMAND && self.formulas.is_none() {
            Err(Status::NotBuilt)
        } else {
            Ok(())
        }
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Takes the oldest event from the queue.
    pub fn poll(&mut self) -> Option<Event> {
        let QueuedEvent { time, value, subject, rule, raised } = self.head.events.pop_front()?;
        self.head.revision = self.head.revision.wrapping_add(1);
        Some(Event { time, value, subject, rule, raised: raised != 0 })
    }

    /// Adds a rule after the others. A monitor holds [`MAX_RULES`].
    #[inline]
    pub fn add_rule(&mut self, rule: &Rule) -> Result<()> {
        if rule.subject.needs_ranks() {
            self.link_every_formula();
        }
        self.put_rule(usize::MAX, &rule.into())
    }

    /// Replaces one rule. A raised alarm stays so until the new rule clears it.
    pub fn set_rule(&mut self, index: usize, rule: &Rule) -> Result<()> {
        self.link_every_formula();
        self.put_rule(index.min(MAX_RULES), &rule.into())
    }

    /// [`Monitor::set_rule`] for small firmware. It links no rank or class formula, and refuses a
    /// rule on one with [`Status::NotBuilt`]. An `index` of `usize::MAX` adds the rule.
    pub fn set_basic_rule(&mut self, index: usize, rule: &Rule) -> Result<()> {
        if rule.subject.needs_ranks() {
            return Err(Status::NotBuilt);
        }
        self.put_rule(index, &rule.into())
    }

    /// Replaces all the rules, and forgets their alarms and the queued events.
    pub fn set_rules(&mut self, rules: &[Rule]) -> Result<()> {
        self.set_raw_rules(rules.iter().map(RawRule::from))
    }

    /// [`Monitor::set_rules`] for rules as C has them.
    #[doc(hidden)]
    pub fn set_raw_rules(
        &mut self,
        mut rules: impl ExactSizeIterator<Item = RawRule> + Clone,
    ) -> Result<()> {
        self.link_every_formula();
        let evaluator = self.evaluator()?;
        if rules.len() > MAX_RULES {
            return Err(Status::TooManyRules);
        }
        rules.clone().try_for_each(|rule| self.head.check_rule(evaluator, &rule))?;
        let (head, _) = self.parts()?;
        head.alarms.clear();
        head.forget_events();
        rules.try_for_each(|rule| self.put_rule(usize::MAX, &rule))
    }

    fn link_every_formula(&mut self) {
        if LINKS_ON_DEMAND {
            self.head.formulas = Some(Evaluator::measure);
        }
    }

    fn put_rule(&mut self, index: usize, rule: &RawRule) -> Result<()> {
        self.head.check_rule(self.evaluator()?, rule)?;
        let (head, _) = self.parts()?;
        head.state.slow_check = WITH_NEXT;
        if index == usize::MAX {
            return head.alarms.push(Alarm::new(rule)).or(Err(Status::TooManyRules));
        }
        let alarm = head.alarms.get_mut(index).ok_or(Status::InvalidArgument)?;
        let raised = core::mem::replace(alarm, Alarm::new(rule)).raised;
        alarm.raised = raised;
        Ok(())
    }
}
