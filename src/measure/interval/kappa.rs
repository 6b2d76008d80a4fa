//! The standard errors of Fleiss, Cohen and Everitt, for independent samples.

use super::influence::{Influences, for_each_with_terms};
use super::{Estimate, Shape};
use crate::{Classes, Result, Summaries};

impl<S: Summaries + ?Sized> Classes<'_, S> {
    /// [`Classes::kappa`] and how sure it is, if the samples are independent.
    pub fn kappa_estimate(&self) -> Result<Estimate> {
        self.estimate(self.kappa()?, Shape::Correlation, &|a, b| f64::from(u8::from(a != b)))
    }

    /// [`Classes::kappa_linear`] and how sure it is, if the samples are independent.
    pub fn kappa_linear_estimate(&self) -> Result<Estimate> {
        self.estimate(self.kappa_linear()?, Shape::Correlation, &|a, b| f64::from(a.abs_diff(b)))
    }

    /// [`Classes::kappa_quadratic`] and how sure it is, if the samples are independent.
    pub fn kappa_quadratic_estimate(&self) -> Result<Estimate> {
        let cost = |a: u32, b: u32| f64::from(a.abs_diff(b).pow(2));
        self.estimate(self.kappa_quadratic()?, Shape::Correlation, &cost)
    }

    /// [`Classes::kappa_weighted`] and how sure it is, if the samples are independent.
    #[inline(always)]
    pub fn kappa_weighted_estimate(&self, weights: &[f64]) -> Result<Estimate> {
        let kappa = self.kappa_weighted(weights)?;
        let largest = weights.iter().copied().fold(0.0, super::larger);
        let cost = |truth: u32, predicted: u32| {
            let weight = weights.get((truth * self.classes() + predicted) as usize);
            weight.map_or(0.0, |weight| weight / largest)
        };
        self.estimate(kappa, Shape::AtMostOne, &cost)
    }

    #[inline(never)]
    fn estimate(
        &self,
        kappa: f64,
        shape: Shape,
        cost: &dyn Fn(u32, u32) -> f64,
    ) -> Result<Estimate> {
        let (mut influences, mut expected) = (Influences::default(), 0.0);
        let classes = self.classes() as usize;
        // What a truth, and a prediction, would cost with a partner drawn at random.
        let of_truth =
            |truth| self.mean(&|class| (cost(truth as u32, class), self.predictions(class)));
        let of_prediction =
            |predicted| self.mean(&|class| (cost(class, predicted as u32), self.truths(class)));
        for_each_with_terms(
            (classes, classes),
            |truth, predicted| {
                self.count(
                    truth as u32..truth as u32 + 1,
                    predicted.start as u32..predicted.end as u32,
                )
            },
            (of_truth, of_prediction),
            |truth, predicted, count, [of_truth, of_prediction]| {
                expected += of_truth * count as i64 as f64;
                let by_chance = (1.0 - kappa) * (of_truth + of_prediction);
                influences.add(by_chance - cost(truth as u32, predicted as u32), count);
            },
        );
        let (expected, differ) = (expected / self.samples() as i64 as f64, self.chance_of_a_miss());
        let mut estimate = influences.estimate(kappa, expected, differ, shape);
        if let Ok(estimate) = &mut estimate {
            // A few costly misses decide the variance: Satterthwaite's rule at a kurtosis of 7.
            estimate.degrees_of_freedom = estimate.degrees_of_freedom / 3 + 1;
        }
        estimate
    }

    #[inline(never)]
    fn chance_of_a_miss(&self) -> f64 {
        let alike = self.mean(&|class| (self.predictions(class) as i64 as f64, self.truths(class)));
        1.0 - alike / self.samples() as i64 as f64
    }

    /// The mean over the samples, from each class's value and count.
    #[inline(never)]
    fn mean(&self, of_class: &dyn Fn(u32) -> (f64, u64)) -> f64 {
        let totals =
            (0..self.classes()).map(of_class).map(|(value, count)| value * count as i64 as f64);
        totals.sum::<f64>() / self.samples() as i64 as f64
    }
}
