//! The standard errors of Fleiss, Cohen and Everitt, for independent samples.

use super::influence::{Influences, MarginTerms};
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
        let share = |count: u64| count as i64 as f64 / self.samples() as i64 as f64;
        let (mut influences, mut terms) = (Influences::default(), MarginTerms::EMPTY);
        let mut expected = 0.0;
        self.for_each(|truth, predicted, count| {
            // What this truth, and this prediction, would cost with a partner drawn at random.
            let of_truth = terms.of_row(truth as usize, || {
                self.total(&|class| cost(truth, class) * share(self.predictions(class)))
            });
            let of_prediction = terms.of_column(predicted as usize, || {
                self.total(&|class| cost(class, predicted) * share(self.truths(class)))
            });
            expected += of_truth * share(count);
            let by_chance = (1.0 - kappa) * (of_truth + of_prediction);
            influences.add(by_chance - cost(truth, predicted), count);
        });
        influences.estimate(kappa, expected, shape)
    }

    #[inline(never)]
    fn total(&self, term: &dyn Fn(u32) -> f64) -> f64 {
        (0..self.classes()).map(term).sum()
    }
}
