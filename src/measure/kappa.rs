//! Cohen's kappa: 1 less the disagreement seen over the disagreement that the margins would give.
//!
//! Weights follow the declared classes, not those that happen to occur.

use super::class::{Classes, product};
use crate::summary::{NARROW_TILE, to_f64};
use crate::{Result, Status, Summaries};

/// The quadratic disagreement of `count` samples.
#[inline(always)]
pub(crate) fn squared_distance(truth: u32, predicted: u32, count: u64) -> i128 {
    let distance = u64::from(truth.abs_diff(predicted));
    product(distance * distance, count)
}

impl<S: Summaries + ?Sized> Classes<'_, S> {
    /// Cohen's kappa, for which every miss is equally bad.
    #[inline(never)]
    pub fn kappa(&self) -> Result<f64> {
        let samples = self.samples();
        let misses = |(class, truths)| product(truths, samples - self.predictions(class));
        self.kappa_of((samples - self.all_hits()).into(), self.occurring().map(misses).sum())
    }

    /// Kappa with each miss weighted by its distance in classes.
    #[inline(never)]
    pub fn kappa_linear(&self) -> Result<f64> {
        // A distance is the number of edges between classes that it crosses.
        let (samples, has_table) = (self.samples(), self.has_table());
        let (mut truths, mut predictions, mut seen, mut expected) = (0, 0, 0, 0);
        for edge in 1..self.classes() {
            truths += self.truths(edge - 1);
            predictions += self.predictions(edge - 1);
            expected += product(truths, samples - predictions);
            expected += product(predictions, samples - truths);
            if has_table {
                seen += truths + predictions - 2 * self.count(0..edge, 0..edge);
            }
        }
        if !has_table {
            self.for_each_sample(|truth, predicted, count| {
                seen += u64::from(truth.abs_diff(predicted)) * count;
            });
        }
        self.kappa_of(seen.into(), expected)
    }

    /// Kappa with each miss weighted by the square of its distance in classes.
    #[inline(never)]
    pub fn kappa_quadratic(&self) -> Result<f64> {
        let mut seen = 0;
        self.for_each(|truth, predicted, count| seen += squared_distance(truth, predicted, count));
        self.kappa_quadratic_of(seen)
    }

    #[inline(never)]
    pub(crate) fn kappa_quadratic_of(&self, seen: i128) -> Result<f64> {
        let (mut truth_sum, mut prediction_sum, mut squares) = (0, 0, 0);
        for class in 0..self.classes() {
            let (truths, predictions) = (self.truths(class), self.predictions(class));
            truth_sum += u64::from(class) * truths;
            prediction_sum += u64::from(class) * predictions;
            squares += squared_distance(class, 0, truths + predictions);
        }
        let expected =
            i128::from(self.samples()) * squares - 2 * product(truth_sum, prediction_sum);
        self.kappa_of(seen, expected)
    }

    /// Kappa with the caller's costs: one row for each true class, with zeros on the diagonal.
    ///
    /// Each weight is rounded down to a multiple of 2^-63 of the largest, so that the order of
    /// the samples cannot reach the sum.
    #[inline(never)]
    pub fn kappa_weighted(&self, weights: &[f64]) -> Result<f64> {
        let classes = self.classes() as usize;
        let largest = largest_weight(weights, classes)?;
        self.need_samples()?;
        let weight = |truth: u32, predicted: u32| {
            let weight = weights.get(truth as usize * classes + predicted as usize);
            weight.map_or(0, |weight| (weight / largest * (1u64 << 63) as f64) as u64)
        };
        let seen = self.cost_seen(weight);
        let expected = self.cost_expected(weight);
        if expected > 0.0 {
            Ok(1.0 - self.samples() as f64 * seen / expected)
        } else {
            Err(Status::ChanceIsPerfect)
        }
    }

    #[inline(never)]
    fn cost_seen(&self, weight: impl Fn(u32, u32) -> u64) -> f64 {
        let mut cost = 0;
        self.for_each(|truth, predicted, count| cost += product(weight(truth, predicted), count));
        to_f64(cost)
    }

    /// The cost of pairing every truth with every prediction.
    #[inline(never)]
    fn cost_expected(&self, weight: impl Fn(u32, u32) -> u64) -> f64 {
        let (mut cost, mut first) = (0.0, 0);
        while first < self.classes() {
            let tile = first..(first + NARROW_TILE as u32).min(self.classes());
            let mut predictions = [0; NARROW_TILE];
            for (count, class) in predictions.iter_mut().zip(tile.clone()) {
                *count = self.predictions(class);
            }
            for (truth, truths) in self.occurring() {
                let row = predictions.iter().zip(tile.clone());
                let row = row.map(|(&count, predicted)| product(weight(truth, predicted), count));
                cost += truths as f64 * to_f64(row.sum());
            }
            first = tile.end;
        }
        cost
    }

    /// `expected` is summed over every pairing of a truth with a prediction.
    fn kappa_of(&self, seen: i128, expected: i128) -> Result<f64> {
        self.need_samples()?;
        if expected == 0 {
            return Err(Status::ConstantTruth);
        }
        self.share(expected - i128::from(self.samples()) * seen, expected)
    }
}

/// Checks the weights. A diagonal that is not zero most likely means weights of agreement.
fn largest_weight(weights: &[f64], classes: usize) -> Result<f64> {
    let mut diagonal = (0..classes).map(|class| weights.get(class * classes + class));
    let valid = weights.len() == classes * classes
        && weights.iter().all(|&weight| weight.is_finite() && weight >= 0.0)
        && diagonal.all(|weight| weight == Some(&0.0));
    let largest =
        weights.iter().fold(0.0, |most, &weight| if weight > most { weight } else { most });
    if valid && largest > 0.0 { Ok(largest) } else { Err(Status::InvalidWeights) }
}
