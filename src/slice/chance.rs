//! Chance levels for arrays with no scale.

use super::column::{Array, Value};
use super::scratch::{self, Parts};
use super::select;
use crate::measure::interval::Block;
use crate::measure::precision::End;
use crate::measure::statistics::Statistics;
use crate::measure::summary::{Errors, Spread};
use crate::{Chance, Counters, Measure, Moments, Result, Scale, Status, Summaries};

/// The best constant prediction for MSE, RMSE, MAE, bias or CCC, and a model's skill over it.
/// `moments` holds the samples whose truth this is. Only MAE reads the array and the scratch.
///
/// ```
/// use ordeval::{Measure, Moments, slice};
///
/// let (truth, mut moments) = ([0.0, 4.0, 12.0], Moments::new());
/// moments.push_many_f64(&truth, &[1.0, 5.0, 11.0])?;
/// let chance = slice::chance(Measure::Mae, &moments, &truth, &mut [0; slice::scratch_words(3)])?;
/// assert_eq!((chance.constant, chance.score, chance.skill()?), (4.0, 4.0, 0.75));
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn chance<T: Value>(
    measure: Measure,
    moments: &Moments,
    truth: &[T],
    scratch: &mut [u64],
) -> Result<Chance> {
    use Measure::{Bias, Ccc, Mae, Mse, Rmse};
    if moments.count() != truth.len() as u64 {
        return Err(Status::UnequalLengths);
    }
    let Block { errors, spread, truth_mean, .. } = moments.block()?;
    let median = match measure {
        Mse | Rmse | Bias | Ccc => None,
        Mae => Some(median(truth, scratch)?),
        _ => return Err(Status::NotKept),
    };
    Unscaled { errors, spread, truth_mean, median }.chance(measure)
}

/// The lower median, and the mean distance from it.
fn median<T: Value>(values: &[T], scratch: &mut [u64]) -> Result<(f64, f64)> {
    let parts = Parts::new(scratch::fit(scratch, values.len())?, values.len());
    let Parts { items, sorter, .. } = parts.ok_or(Status::ShortBuffer)?;
    let index = End::Highest.median_index(values.len() as u64) as u32;
    let median =
        select::nth(&Array::new(values).ok_or(Status::TruthNan)?, index, items, sorter.counters);
    let distance: f64 = values.iter().map(|&value| (value.widen() - median).abs()).sum();
    Ok((median, distance / values.len() as f64))
}

struct Unscaled {
    errors: Errors,
    spread: Spread,
    truth_mean: f64,
    median: Option<(f64, f64)>,
}

impl Statistics for Unscaled {
    /// Any continuous scale serves: it makes MAE take the median of the raw values.
    fn scale(&self) -> &Scale {
        &Scale::AFFECT
    }

    fn counters(&self) -> Counters {
        Counters::default()
    }

    fn errors(&self) -> Errors {
        self.errors
    }

    fn spread(&self) -> Spread {
        self.spread
    }

    fn truth_mean(&self) -> f64 {
        self.truth_mean
    }

    fn raw_median(&self) -> Option<(f64, f64)> {
        self.median
    }
}
