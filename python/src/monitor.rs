//! A monitor in memory of its own.

use anyhow::{Context, Result, ensure};
use ordeval::monitor::{MAX_RULES, MonitorOptions, Rule, Subject, Trigger};
use ordeval::{SnapshotTag, Status};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::config::{Config, allocate, unknown};
use crate::evaluator::{Evaluator, save};
use crate::lock::Shared;
use crate::numbers::Numbers;
use crate::outcome::{Reading, raised};

type Core = ordeval::monitor::Monitor<Vec<u64>>;
/// Its time, its rule's name and subject, the reading, and whether the alarm was raised.
type Event = (u64, String, String, f64, bool);

const TRIGGERS: [(&str, Trigger); 3] =
    [("above", Trigger::Above), ("below", Trigger::Below), ("beyond", Trigger::Beyond)];

/// The fields of Python's `Rule`, in order.
#[derive(FromPyObject, IntoPyObject)]
struct Fields(String, String, f64, f64, u64, u32, u32, f32, bool);

impl Fields {
    fn of(rule: Rule) -> Self {
        let trigger = TRIGGERS.iter().find(|(_, trigger)| *trigger == rule.trigger);
        Self(
            rule.subject.to_string(),
            trigger.map_or("", |(name, _)| name).into(),
            rule.threshold,
            rule.hysteresis,
            rule.hold_ticks,
            rule.hold_samples,
            rule.min_samples,
            rule.min_truth_sd,
            rule.loosen_only,
        )
    }

    fn rule(&self) -> PyResult<Rule> {
        let trigger = TRIGGERS.iter().find(|(name, _)| *name == self.1);
        let choices = || unknown("a trigger", &self.1, "'above', 'below' or 'beyond'");
        Ok(Rule {
            subject: subject_of(&self.0)?,
            trigger: trigger.ok_or_else(choices)?.1,
            threshold: self.2,
            hysteresis: self.3,
            hold_ticks: self.4,
            hold_samples: self.5,
            min_samples: self.6,
            min_truth_sd: self.7,
            loosen_only: self.8,
        })
    }
}

fn subject_of(name: &str) -> PyResult<Subject> {
    Subject::all().find(|subject| subject.to_string() == name).ok_or_else(|| {
        let names: Vec<_> = Subject::all().map(|subject| subject.to_string()).collect();
        unknown("a subject", name, &names.join(", "))
    })
}

/// Empties the queue, which is short.
fn poll(monitor: &mut Core, events: &mut Vec<Event>) -> Result<()> {
    while let Some(event) = monitor.poll() {
        let rule = monitor.rule(event.rule.into())?;
        let (name, subject) = (rule.to_string(), rule.subject.to_string());
        events.push((event.time, name, subject, event.value, event.raised));
    }
    Ok(())
}

#[pyclass(frozen, module = "ordeval._native")]
pub struct Monitor {
    words: usize,
    core: Shared<Core>,
}

impl Monitor {
    /// Works on the monitor, which may take a pass over its memory.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Core) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.core.with(py, self.words, work).map_err(raised)
    }

    /// Makes each of `steps` calls, and gives the events that follow.
    fn step(
        &self,
        py: Python<'_>,
        steps: usize,
        mut call: impl FnMut(&mut Core) -> Result<()> + Send,
    ) -> PyResult<Vec<Event>> {
        let work = |monitor: &mut Core| {
            let mut events = Vec::new();
            for _ in 0..steps {
                call(monitor)?;
                poll(monitor, &mut events)?;
            }
            anyhow::Ok(events)
        };
        self.core.with(py, steps, work).map_err(raised)
    }
}

/// A monitor counts what it refuses, and has rules on that. Only having no room is an error.
fn counted<T>(outcome: ordeval::Result<T>) -> Result<()> {
    match outcome {
        Err(status @ Status::Full) => Err(status.into()),
        _ => Ok(()),
    }
}

#[pymethods]
impl Monitor {
    #[new]
    #[pyo3(signature = (
        config, *, buckets=0, bucket_ticks=0, pending=0, lag=0, tolerance=0, slices=0,
        slice_ticks=0, min_coverage=0.0, horizon=0, check_every=0, stuck_tolerance=0.0, recent=0
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        config: Config,
        buckets: u32,
        bucket_ticks: u64,
        pending: u32,
        lag: u64,
        tolerance: u64,
        slices: u32,
        slice_ticks: u64,
        min_coverage: f32,
        horizon: u32,
        check_every: u32,
        stuck_tolerance: f32,
        recent: u32,
    ) -> PyResult<Self> {
        let options = MonitorOptions {
            pending,
            lag,
            tolerance,
            min_coverage,
            horizon,
            check_every,
            stuck_tolerance,
            recent,
            ..MonitorOptions::DEFAULT
                .with_buckets(buckets, bucket_ticks)
                .with_rare_labels(slices, slice_ticks)
        };
        let make = || {
            options.check(&config.0).ok().context(
                "an option is out of range. buckets= goes with bucket_ticks= and no window=, and slices= with slice_ticks=",
            )?;
            let words = options.cells(&config.0);
            let mut core = Core::new(allocate(words, "a monitor")?);
            core.init(&config.0, &options)?;
            anyhow::Ok(Self { words, core: Shared::new(core) })
        };
        make().map_err(raised)
    }

    /// Takes samples, or predictions alone, or late labels alone.
    fn feed(
        &self,
        py: Python<'_>,
        times: PyBuffer<u64>,
        truth: Option<Numbers>,
        prediction: Option<Numbers>,
    ) -> PyResult<Vec<Event>> {
        let mut times = times.to_vec(py)?.into_iter();
        let [mut truth, mut prediction] =
            [&truth, &prediction].map(|side| side.iter().flat_map(Numbers::narrowed));
        self.step(py, times.len(), |monitor| {
            let time = times.next().unwrap_or_default();
            match (truth.next(), prediction.next()) {
                (Some(truth), Some(prediction)) => counted(monitor.push(time, truth, prediction)),
                (None, Some(prediction)) => counted(monitor.predict(time, prediction)),
                (Some(truth), None) => {
                    ensure!(monitor.options().pending > 0, "late labels need pending=");
                    counted(monitor.label(time, truth))
                }
                (None, None) => Ok(monitor.tick(time)?),
            }
        })
    }

    fn label_interval(
        &self,
        py: Python<'_>,
        start: u64,
        end: u64,
        truth: Numbers,
    ) -> PyResult<Vec<Event>> {
        self.step(py, 1, |monitor| {
            ensure!(monitor.options().slices > 0, "labels for an interval need slices=");
            ensure!(start < end, "the interval must end after it starts");
            ensure!(truth.len() == 1, "an interval has one label");
            truth
                .narrowed()
                .try_for_each(|truth| counted(monitor.label_interval(start..end, truth)))
        })
    }

    fn start_fit(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |monitor| Ok(monitor.start_fit()?))
    }

    fn finish_fit(&self, py: Python<'_>, margin: f64) -> PyResult<()> {
        self.with(py, |monitor| match monitor.finish_fit(margin) {
            Err(Status::InvalidArgument) => anyhow::bail!("margin= must be from 0 to 100"),
            outcome => outcome.map(drop).context("cannot fit the rules"),
        })
    }

    fn relearn(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |monitor| Ok(monitor.relearn()?))
    }

    fn reset(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |monitor| Ok(monitor.reset()?))
    }

    fn rules(&self, py: Python<'_>) -> PyResult<Vec<Fields>> {
        self.with(py, |monitor| Ok(monitor.rules().map(Fields::of).collect()))
    }

    fn add_rule(&self, py: Python<'_>, rule: Fields) -> PyResult<()> {
        let rule = rule.rule()?;
        self.with(py, |monitor| monitor.add_rule(&rule).map_err(bad_rule))
    }

    fn set_rules(&self, py: Python<'_>, rules: Vec<Fields>) -> PyResult<()> {
        let rules: Vec<_> = rules.iter().map(Fields::rule).collect::<PyResult<_>>()?;
        self.with(py, |monitor| monitor.set_rules(&rules).map_err(bad_rule))
    }

    /// The names of the rules whose alarms are raised.
    fn alarms(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |monitor| {
            let raised =
                monitor.rules().zip(0..).filter(|(_, bit)| monitor.raised() >> bit & 1 == 1);
            Ok(raised.map(|(rule, _)| rule.to_string()).collect())
        })
    }

    fn read(&self, py: Python<'_>, subject: &str) -> PyResult<Reading> {
        let subject = subject_of(subject)?;
        self.with(py, |monitor| Ok(monitor.read(subject).into()))
    }

    fn counts(&self, py: Python<'_>) -> PyResult<Vec<(&'static str, u64)>> {
        macro_rules! named {
            ($all:expr, $($field:ident),*) => { [$((stringify!($field), $all.$field)),*] };
        }
        self.with(py, |monitor| {
            let (own, samples) = (monitor.counters(), monitor.evaluator()?.counters());
            let own = named!(
                own,
                predictions,
                scored,
                expired_predictions,
                expired_labels,
                duplicate_labels,
                unmatched_labels,
                uncovered_labels,
                clock_steps_back,
                unreadable,
                lost
            );
            Ok([&own[..], &named!(samples, bad_truth, bad_predictions, wild_predictions)].concat())
        })
    }

    /// A copy of the evaluator.
    fn evaluator(&self, py: Python<'_>) -> PyResult<Evaluator> {
        self.with(py, |monitor| {
            Evaluator::of_snapshot(&save(monitor.evaluator()?, &SnapshotTag::default())?)
        })
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |monitor| {
            let length = monitor.saved_size()?;
            ordeval_analysis::ensure_room(2 * length, "a saved monitor")?;
            let mut bytes = vec![0; length];
            monitor.save(&mut bytes)?;
            Ok(bytes)
        })
    }

    fn load(&self, py: Python<'_>, time: u64, bytes: &[u8]) -> PyResult<()> {
        self.with(py, |monitor| monitor.restore(time, bytes).context("cannot load the monitor"))
    }
}

fn bad_rule(status: Status) -> anyhow::Error {
    match status {
        Status::TooManyRules => anyhow::anyhow!("a monitor holds at most {MAX_RULES} rules"),
        Status::InvalidRule => anyhow::anyhow!(
            "a rule has a field out of range, or asks for more samples than the window holds"
        ),
        _ => status.into(),
    }
}
