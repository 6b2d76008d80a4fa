//! Asks the core which samples it would refuse, before any is scored.

use ordeval::{Config, Counters, Evaluator, Moments, Result, Scale, Status};
use pyo3::prelude::*;

use crate::config;
use crate::lock::released;
use crate::numbers::{Numbers, Typed};
use crate::outcome::raised;

const WORDS: usize = Config::new(Scale::PHQ8).without_ranks().words();

/// An evaluator that keeps only sums, which nobody reads.
#[derive(Clone)]
pub struct Gate([u64; WORDS]);

impl Gate {
    pub fn new(scale: Scale) -> Result<Self> {
        let mut memory = [0; WORDS];
        Evaluator::init(&mut memory, &Config::new(scale).without_ranks())?;
        Ok(Self(memory))
    }

    #[inline]
    pub fn check(&mut self, truth: f32, prediction: f32) -> Result<()> {
        let evaluator = Evaluator::attach_mut(&mut self.0)?;
        if evaluator.count() == Evaluator::CAPACITY {
            evaluator.reset();
        }
        evaluator.push(truth, prediction).map(drop)
    }

    /// How many of these samples are good.
    pub fn count_good(&mut self, truth: &Numbers, prediction: &Numbers) -> Result<u64> {
        let evaluator = Evaluator::attach_mut(&mut self.0)?;
        evaluator.reset();
        push_many(evaluator, truth, prediction)?;
        Ok(evaluator.count())
    }
}

/// [`Evaluator::push_many`] for whichever types the columns have.
pub fn push_many(
    evaluator: &mut Evaluator,
    truth: &Numbers,
    prediction: &Numbers,
) -> Result<Counters> {
    use Typed::{Double, Single};
    match (truth.typed(), prediction.typed()) {
        (Single(truth), Single(prediction)) => evaluator.push_many(truth, prediction),
        (Single(truth), Double(prediction)) => evaluator.push_many(truth, prediction),
        (Double(truth), Single(prediction)) => evaluator.push_many(truth, prediction),
        (Double(truth), Double(prediction)) => evaluator.push_many(truth, prediction),
    }
}

/// The number of each sample's status, as bytes, with zero for a good one.
#[pyfunction]
pub fn refusals(
    py: Python<'_>,
    truth: Numbers,
    prediction: Numbers,
    config: Option<config::Config>,
) -> PyResult<Vec<u8>> {
    let gate = config.map(|config| Gate::new(*config.0.scale())).transpose();
    let (mut gate, mut moments) = (gate.map_err(raised)?, Moments::new());
    let status = |(truth, prediction)| match &mut gate {
        Some(gate) => gate.check(truth, prediction),
        None => moments.push(truth, prediction),
    };
    Ok(released(py, truth.len(), || {
        let outcomes = truth.narrowed().zip(prediction.narrowed()).map(status);
        outcomes.map(|outcome| outcome.err().unwrap_or(Status::Ok) as u8).collect()
    }))
}

/// What a number from [`refusals`] means.
#[pyfunction]
pub fn status_name(code: i32) -> Option<String> {
    Status::from_code(code).map(|status| status.to_string())
}
