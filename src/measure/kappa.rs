//! Cohen's kappa, with the caller's weights.

use super::class::Classes;
use super::statistics::Statistics;
use crate::arch::float::to_f64;
use crate::arch::multiply::product;
use crate::arch::scratch::{Memo, with_words};
use crate::{Result, Status};

impl<S: Statistics + ?Sized> Classes<'_, S> {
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
        let classes = self.classes() as usize;
        with_words::<0, _>(classes, |mut words| {
            let (mut predictions, mut cost) = (Memo::new(&mut words, classes), 0.0);
            self.for_each_occurring(|truth, truths| {
                let mut row = 0;
                for class in 0..self.classes() {
                    let find = || [self.predictions(class) as i64 as f64];
                    let &[count] = predictions.get(class as usize, find);
                    row += product(weight(truth, class), count as i64 as u64);
                }
                cost += truths as f64 * to_f64(row);
            });
            cost
        })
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
