//! One pair of columns: its alarms, its window and its total.

use anyhow::Result;
use ordeval::monitor::Monitor;
use ordeval::{Config, Evaluator, Snapshot, SnapshotForm, Status};

use super::alarms;
use super::message::Message;
use super::resolution::Resolution;
use crate::output::amount;

/// The most samples that wait to be scored together. A longer window waits for as many as it holds,
/// so that one sort ranks them all.
const BATCH: u32 = 4096;
/// After so many rows with no truth, and none with one, the user is told.
const UNLABELLED_ROWS: u64 = 1000;

/// A column of truth and its column of predictions.
pub(super) struct Stream {
    pub names: [String; 2],
    pub columns: [usize; 2],
    /// Takes each sample at once, for the alarms.
    pub monitor: Monitor<Vec<u64>>,
    pub missing_truth: u64,
    /// The window with its ranks, where the monitor's has none.
    ranked_window: Option<Vec<u64>>,
    total: Vec<u64>,
    /// The truths and predictions that those two have yet to take, since a batch costs them less.
    waiting: [Vec<f32>; 2],
    /// How many may wait before the total could be full.
    room: usize,
    resolution: Resolution,
    has_told_of_no_truth: bool,
}

fn memory_of(config: &Config) -> Result<Vec<u64>> {
    let mut memory = vec![0; config.words()];
    Evaluator::init(&mut memory, config)?;
    Ok(memory)
}

impl Stream {
    pub fn new(
        names: [String; 2],
        columns: [usize; 2],
        monitor: Monitor<Vec<u64>>,
        ranked_window: Option<Config>,
    ) -> Result<Self> {
        let total = memory_of(&Config::new(*monitor.evaluator()?.config().scale()))?;
        let ranked_window = ranked_window.as_ref().map(memory_of).transpose()?;
        let (waiting, resolution) =
            (Default::default(), Resolution::new(monitor.evaluator()?.step()));
        Ok(Self {
            names,
            columns,
            monitor,
            missing_truth: 0,
            ranked_window,
            total,
            waiting,
            room: 0,
            resolution,
            has_told_of_no_truth: false,
        })
    }

    pub fn title(&self) -> String {
        format!("{} against {}", self.names[1], self.names[0])
    }

    /// The window, and the whole stream, as of the last [`Self::catch_up`].
    pub fn scopes(&self) -> ordeval::Result<[&Evaluator; 2]> {
        let ranked = self.ranked_window.as_deref().map(Evaluator::attach);
        Ok([ranked.unwrap_or_else(|| self.monitor.evaluator())?, Evaluator::attach(&self.total)?])
    }

    /// Takes a row's sample, and gives the reason if it is refused.
    #[inline]
    pub fn push(
        &mut self,
        now: u64,
        (truth, prediction): (Option<f32>, f32),
        messages: &mut Vec<Message>,
    ) -> Result<Option<Status>> {
        let Some(truth) = truth else {
            self.missing_truth += 1;
            return Ok(self.monitor.predict(now, prediction).err());
        };
        if self.waiting[0].len() >= self.room {
            self.make_room(messages)?;
        }
        self.waiting[0].push(truth);
        self.waiting[1].push(prediction);
        Ok(self.monitor.push(now, truth, prediction).err())
    }

    #[cold]
    fn make_room(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        self.catch_up()?;
        let window = self.ranked_window.as_deref().map(Evaluator::attach).transpose()?;
        let batch = window.map_or(0, |window| window.config().window()).max(BATCH);
        let total = Evaluator::attach_mut(&mut self.total)?;
        if total.count() == Evaluator::CAPACITY {
            total.reset();
            messages.push(Message::Notice("the totals are full, and start again".into()));
        }
        self.room = (Evaluator::CAPACITY - total.count()).min(batch.into()) as usize;
        Ok(())
    }

    /// Scores the samples that are waiting.
    pub fn catch_up(&mut self) -> Result<()> {
        let [truth, prediction] = &self.waiting;
        for memory in self.ranked_window.iter_mut().chain([&mut self.total]) {
            Evaluator::attach_mut(memory)?.push_many(truth, prediction)?;
        }
        self.resolution.add(truth, prediction);
        self.waiting.iter_mut().for_each(Vec::clear);
        self.room = 0;
        Ok(())
    }

    /// A warning, given once, that no row has had a truth, or that the scale is too coarse.
    pub fn caution(&mut self) -> Option<String> {
        let is_unlabelled =
            self.missing_truth >= UNLABELLED_ROWS && self.scopes().ok()?[1].count() == 0;
        if is_unlabelled && !std::mem::replace(&mut self.has_told_of_no_truth, true) {
            return Some(format!(
                "'{}' has had no truth so far, so nothing is scored, and only the alarms that need no labels can judge",
                self.names[0]
            ));
        }
        let [error, step] = self.resolution.take_fault()?.map(amount);
        Some(format!(
            "the errors of {} average {error}, which the scale's step of {step} blurs; give a narrower --scale, near zero",
            self.title()
        ))
    }

    /// Becomes `standby`, which has the same samples on another scale, and tells what that changes.
    #[cold]
    pub fn give_way_to(
        &mut self,
        standby: Self,
        row: u64,
        messages: &mut Vec<Message>,
    ) -> Result<()> {
        let mut old = std::mem::replace(self, Self { columns: self.columns, ..standby });
        old.catch_up()?;
        if old.scopes()?[1].count() > 0 {
            let levels = self.scopes()?[1].config().scale().levels();
            messages.push(Message::Notice(format!(
                "row {row}: '{}' has a fraction, so its classes are now {levels} equal parts of the scale",
                self.names[0]
            )));
        }
        for (rule, raised, reading) in self.verdicts() {
            if raised != old.verdicts().any(|(other, raised, _)| raised && other == rule) {
                let (names, value) = (self.names.clone(), reading.unwrap_or(f64::NAN));
                messages.push(Message::Alarm { names, rule, raised, value, row });
            }
        }
        Ok(())
    }

    /// Carries on from snapshots of the two [`Self::scopes`]. A monitor that has been restored has
    /// its window already.
    pub fn load(&mut self, now: u64, window: Option<&Snapshot>, total: &Snapshot) -> Result<()> {
        Evaluator::attach_mut(&mut self.total)?.load(total)?;
        let Some(window) = window else { return Ok(()) };
        let is_restored = self.monitor.counters().predictions != 0;
        let Some(ranked) = &mut self.ranked_window else {
            return Ok(if is_restored { Ok(()) } else { self.monitor.load(now, window) }?);
        };
        let ranked = Evaluator::attach_mut(ranked)?;
        ranked.load(window)?;
        if is_restored {
            return Ok(());
        }
        // A monitor loads only a snapshot of its own config.
        let mut memory = memory_of(self.monitor.evaluator()?.config())?;
        let unranked = Evaluator::attach_mut(&mut memory)?;
        let (truth, prediction): (Vec<_>, Vec<_>) = ranked.window_samples().unzip();
        unranked.push_many(&truth, &prediction)?;
        let mut bytes = vec![0; unranked.snapshot_size(SnapshotForm::Full)];
        unranked.save(&mut bytes)?;
        Ok(self.monitor.restore(now, &bytes)?)
    }

    /// Each rule as text, whether its alarm is raised, and its reading or why it cannot judge.
    pub fn verdicts(&self) -> impl Iterator<Item = (String, bool, ordeval::Result<f64>)> {
        self.monitor.rules().enumerate().filter_map(|(index, rule)| {
            let verdict = self.monitor.verdict(index).ok()?;
            let value = alarms::reading(&rule, verdict.value);
            let reading =
                if verdict.reason == Status::Ok { Ok(value) } else { Err(verdict.reason) };
            Some((alarms::text(&rule), verdict.raised, reading))
        })
    }

    #[inline]
    pub fn collect_alarms(&mut self, row: u64, messages: &mut Vec<Message>) {
        while let Some(event) = self.monitor.poll() {
            let Ok(rule) = self.monitor.rule(event.rule.into()) else { continue };
            let (value, rule) = (alarms::reading(&rule, event.value), alarms::text(&rule));
            let (names, raised) = (self.names.clone(), event.raised);
            messages.push(Message::Alarm { names, rule, raised, value, row });
        }
    }
}
