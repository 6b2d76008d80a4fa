//! One measure of whole arrays.

use ordeval::{CccVariant, Measure, Status, slice};
use ordeval_analysis::measures::ensure_applies;
use ordeval_analysis::{Caller, Float, Scorer, ensure_room};
use pyo3::prelude::*;

use crate::config::{Config, ccc_variant, measure_of};
use crate::lock::released;
use crate::numbers::Numbers;
use crate::outcome::{Reading, raised};

/// The measure, and how many wild predictions it took at their limit. `None` if a sample is bad.
#[pyfunction]
pub fn measure(
    py: Python<'_>,
    key: &str,
    truth: Numbers,
    prediction: Numbers,
    config: Option<Config>,
    variant: &str,
) -> PyResult<Option<(Reading, u64)>> {
    let (measure, ccc) = (measure_of(key)?, ccc_variant(variant)?);
    let config = config.map(|config| config.0);
    ensure_applies(measure, config.as_ref().map(|config| config.scale()), Caller::Python)
        .map_err(raised)?;
    let scratch = if measure.is_rank() { 8 * slice::scratch_words(truth.len()) } else { 0 };
    ensure_room(scratch + config.map_or(0, |config| config.size()), measure).map_err(raised)?;
    let read = if truth.is_single() { read::<f32> } else { read::<f64> };
    released(py, truth.len(), || read(measure, [&truth, &prediction], config, ccc))
}

fn read<T: Float>(
    measure: Measure,
    [truth, prediction]: [&Numbers; 2],
    config: Option<ordeval::Config>,
    ccc: CccVariant,
) -> PyResult<Option<(Reading, u64)>> {
    let mut scorer = Scorer::new(config, ccc);
    let readings = match scorer.read::<T>(&[measure], truth.contiguous()?, prediction.contiguous()?)
    {
        Err(Status::TruthNan | Status::PredictionNan) => return Ok(None),
        outcome => outcome.map_err(raised)?,
    };
    let on_scale = scorer.evaluator().map(|evaluator| evaluator.counters()).unwrap_or_default();
    let is_sound = readings.moments.count() == truth.len() as u64 && on_scale.bad_truth == 0;
    Ok(is_sound.then(|| (readings.get(measure).into(), on_scale.wild_predictions)))
}
