//! An evaluator in memory of its own.

use anyhow::{Context, Result};
use ordeval::{Counters, Snapshot, SnapshotForm, SnapshotTag, Status};
use ordeval_analysis::measures::{applies, ensure_applies};
use ordeval_analysis::scale::FEWEST_STEPS;
use ordeval_analysis::{Caller, ensure_room};
use pyo3::prelude::*;

use crate::config::{Config, allocate, measure_of};
use crate::gate::{Gate, push_many};
use crate::lock::{Shared, released};
use crate::numbers::{Numbers, scalar};
use crate::outcome::{Reading, raised};

struct State {
    memory: Vec<u64>,
    gate: Gate,
}

#[pyclass(frozen, module = "ordeval._native")]
pub struct Evaluator {
    #[pyo3(get)]
    config: Config,
    state: Shared<State>,
}

impl Evaluator {
    fn filled(
        config: ordeval::Config,
        fill: impl FnOnce(&mut ordeval::Evaluator) -> ordeval::Result<()>,
    ) -> Result<Self> {
        let mut memory = allocate(config.words(), "an evaluator")?;
        fill(ordeval::Evaluator::init(&mut memory, &config)?)?;
        let state = State { memory, gate: Gate::new(*config.scale())? };
        Ok(Self { config: Config(config), state: Shared::new(state) })
    }

    /// One with the samples of a snapshot.
    pub fn of_snapshot(bytes: &[u8]) -> Result<Self> {
        let snapshot = Snapshot::open(bytes)?;
        Self::filled(snapshot.config(), |evaluator| evaluator.load(&snapshot))
    }

    /// Works on the evaluator, which may take a pass over its memory.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut ordeval::Evaluator) -> Result<T> + Send,
    ) -> PyResult<T> {
        let work = |state: &mut State| work(ordeval::Evaluator::attach_mut(&mut state.memory)?);
        self.state.with(py, self.config.0.words(), work).map_err(raised)
    }
}

#[pymethods]
impl Evaluator {
    #[new]
    fn new(config: Config) -> PyResult<Self> {
        Self::filled(config.0, |_| Ok(())).map_err(raised)
    }

    /// One for each of so many snapshots, which lie end to end.
    #[staticmethod]
    fn load(py: Python<'_>, mut bytes: &[u8], count: usize) -> PyResult<Vec<Self>> {
        let load = || {
            let mut all = Vec::new();
            for _ in 1..count {
                let own = bytes.split_off(..Snapshot::stated_length(bytes)?);
                all.push(Self::of_snapshot(own.ok_or(Status::SnapshotDamaged)?)?);
            }
            all.push(Self::of_snapshot(bytes)?);
            anyhow::Ok(all)
        };
        released(py, usize::MAX, load).map_err(raised)
    }

    /// Scores two plain numbers. If they are anything else, or bad, it does nothing and says so.
    fn push(&self, truth: &Bound<'_, PyAny>, prediction: &Bound<'_, PyAny>) -> bool {
        let (py, Some(truth), Some(prediction)) = (truth.py(), scalar(truth), scalar(prediction))
        else {
            return false;
        };
        let push = |State { memory, gate }: &mut State| {
            gate.check(truth, prediction)?;
            ordeval::Evaluator::attach_mut(memory)?.push(truth, prediction)
        };
        self.state.with(py, 1, push).is_ok()
    }

    /// Whether every sample is good. It raises an error if the good ones would not fit.
    fn check(&self, py: Python<'_>, truth: Numbers, prediction: Numbers) -> PyResult<bool> {
        let check = |State { memory, gate }: &mut State| {
            let (good, own) =
                (gate.count_good(&truth, &prediction)?, ordeval::Evaluator::attach(memory)?);
            let fits =
                own.config().has_window() || own.count() + good <= ordeval::Evaluator::CAPACITY;
            if fits { Ok(good == truth.len() as u64) } else { Err(Status::Full) }
        };
        self.state.with(py, truth.len(), check).map_err(raised)
    }

    /// Scores the good samples, and counts the others.
    fn push_many(&self, py: Python<'_>, truth: Numbers, prediction: Numbers) -> PyResult<()> {
        let push = |state: &mut State| {
            push_many(ordeval::Evaluator::attach_mut(&mut state.memory)?, &truth, &prediction)
        };
        self.state.with(py, truth.len(), push).map(drop).map_err(raised)
    }

    /// The measures with these keys, or with none, all that are kept.
    fn read(&self, py: Python<'_>, keys: Vec<String>) -> PyResult<Vec<(&'static str, Reading)>> {
        let wanted: Vec<_> = keys.iter().map(|key| measure_of(key)).collect::<PyResult<_>>()?;
        self.with(py, |evaluator| {
            let is_kept = |&(measure, value): &(_, ordeval::Result<f64>)| {
                value != Err(Status::NotKept) && applies(measure, Some(evaluator.config().scale()))
            };
            let mut readings: Vec<_> =
                wanted.iter().map(|&measure| (measure, evaluator.measure(measure))).collect();
            if let Some((measure, _)) = readings.iter().find(|reading| !is_kept(reading)) {
                ensure_applies(*measure, Some(evaluator.config().scale()), Caller::Python)?;
                anyhow::bail!("{measure} needs ranks=True");
            } else if wanted.is_empty() {
                readings.extend(evaluator.report().iter().filter(is_kept));
            }
            Ok(readings.into_iter().map(|(measure, value)| (measure.key(), value.into())).collect())
        })
    }

    /// The scale's step, if the samples may be too fine for it.
    fn coarse_step(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        self.with(py, |evaluator| {
            let (step, scale) = (evaluator.step(), evaluator.config().scale());
            // With no error to see, either the model is perfect or the samples share a few steps.
            let size = evaluator.mae().ok().filter(|&error| error > 0.0);
            let size = size.unwrap_or_else(|| evaluator.spread().truth_variance.sqrt());
            let may_be_fine = !scale.is_ordinal() && evaluator.count() > 1;
            Ok((may_be_fine && size < FEWEST_STEPS * step).then_some(step))
        })
    }

    fn interval(&self, py: Python<'_>, key: &str, level: f64) -> PyResult<Reading<(f64, f64)>> {
        let measure = measure_of(key)?;
        self.with(py, |evaluator| {
            anyhow::ensure!(level > 0.0 && level < 1.0, "level= must lie between 0 and 1");
            anyhow::ensure!(
                evaluator.config().has_intervals(),
                "make the evaluator with intervals='serial' or 'independent'"
            );
            let bounds = evaluator.interval(measure, level);
            let is_served = !matches!(bounds, Err(Status::InvalidArgument | Status::NotKept));
            anyhow::ensure!(is_served, "this evaluator keeps no interval for {measure}");
            Ok(bounds.map(|bounds| (bounds.low, bounds.high)).into())
        })
    }

    fn kendall_bounds(&self, py: Python<'_>) -> PyResult<Reading<(f64, f64)>> {
        self.with(py, |evaluator| {
            anyhow::ensure!(evaluator.config().has_ranks(), "tau needs ranks=True");
            Ok(evaluator.kendall_bounds().map(|bounds| (bounds.low, bounds.high)).into())
        })
    }

    fn counts(&self, py: Python<'_>) -> PyResult<[(&'static str, u64); 4]> {
        let counts = |state: &mut State| ordeval::Evaluator::attach(&state.memory).map(counts);
        self.state.with(py, 1, counts).map_err(raised)
    }

    fn merge(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        // With a copy, two threads that merge opposite ways cannot wait for each other's lock.
        let words = other.config.0.words();
        let mut copy = allocate(words, "a merge").map_err(raised)?;
        other.state.with(py, words, |state| copy.copy_from_slice(&state.memory));
        self.with(py, |own| own.merge(ordeval::Evaluator::attach(&copy)?).context("cannot merge"))
    }

    fn reset(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |evaluator| {
            evaluator.reset();
            Ok(())
        })
    }

    fn save(&self, py: Python<'_>, tag: [u64; 3]) -> PyResult<Vec<u8>> {
        let [device, model_version, sequence] = tag;
        self.with(py, |evaluator| save(evaluator, &SnapshotTag { device, model_version, sequence }))
    }
}

pub fn save(evaluator: &ordeval::Evaluator, tag: &SnapshotTag) -> Result<Vec<u8>> {
    let length = evaluator.snapshot_size(SnapshotForm::Full);
    ensure_room(2 * length, "a snapshot")?;
    let mut bytes = vec![0; length];
    evaluator.save_as(SnapshotForm::Full, tag, &mut bytes)?;
    Ok(bytes)
}

fn counts(evaluator: &ordeval::Evaluator) -> [(&'static str, u64); 4] {
    let Counters { bad_truth, bad_predictions, wild_predictions } = evaluator.counters();
    [
        ("samples", evaluator.count()),
        ("bad_truth", bad_truth),
        ("bad_predictions", bad_predictions),
        ("wild_predictions", wild_predictions),
    ]
}
