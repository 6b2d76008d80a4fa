//! The standard errors of Fleiss, Cohen and Everitt, for independent samples.

use super::influence::Influences;
use super::{Estimate, Shape};
use crate::scratch::{Memo, with_words};
use crate::{Classes, Result, Summaries};

impl<S: Summaries + ?Sized> Classes<'_, S> {
    /// [`Classes::kappa`] and how sure it is, if the samples are independent.
    pub fn kappa_estimate(&self) -> Result<Estimate> {
        self.estimate(self.kappa()?, Shape::Correlation, |a, b| f64::from(u8::from(a != b)))
    }

    /// [`Classes::kappa_linear`] and how sure it is, if the samples are independent.
    pub fn kappa_linear_estimate(&self) -> Result<Estimate> {
        self.estimate(self.kappa_linear()?, Shape::Correlation, |a, b| f64::from(a.abs_diff(b)))
    }

    /// [`Classes::kappa_quadratic`] and how sure it is, if the samples are independent.
    pub fn kappa_quadratic_estimate(&self) -> Result<Estimate> {
        let cost = |a: u32, b: u32| f64::from(a.abs_diff(b).pow(2));
        self.estimate(self.kappa_quadratic()?, Shape::Correlation, cost)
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
        self.estimate(kappa, Shape::AtMostOne, cost)
    }

    #[inline(never)]
    fn estimate(
        &self,
        kappa: f64,
        shape: Shape,
        cost: impl Fn(u32, u32) -> f64,
    ) -> Result<Estimate> {
        let mut influences = Influences::default();
        let expected = self.add_influences(kappa, &cost, &mut influences);
        let mut estimate = influences.estimate(kappa, expected, self.chance_of_a_miss(), shape);
        if let Ok(estimate) = &mut estimate {
            // A few costly misses decide the variance: Satterthwaite's rule at a kurtosis of 7.
            estimate.degrees_of_freedom = estimate.degrees_of_freedom / 3 + 1;
        }
        estimate
    }

    /// Gives the mean cost of a truth with a prediction drawn at random.
    #[inline(never)]
    fn add_influences(
        &self,
        kappa: f64,
        cost: &impl Fn(u32, u32) -> f64,
        influences: &mut Influences,
    ) -> f64 {
        let classes = self.classes() as usize;
        with_words::<0, _>(4 * classes, |mut words| {
            // What a prediction, and a truth, would cost with a partner drawn at random.
            let mut of_predictions = Memo::new(&mut words, classes);
            let mut of_truths = Memo::new(&mut words, classes);
            let margins = self.margins(words);
            let mut expected = 0.0;
            self.for_each(|truth, predicted, count| {
                if count == 0 {
                    return;
                }
                let &[of_truth] = of_truths.get(truth as usize, || {
                    [self.mean(margins, false, |class| cost(truth, class))]
                });
                let &[of_prediction] = of_predictions.get(predicted as usize, || {
                    [self.mean(margins, true, |class| cost(class, predicted))]
                });
                expected += of_truth * count as i64 as f64;
                let by_chance = (1.0 - kappa) * (of_truth + of_prediction);
                influences.add(by_chance - cost(truth, predicted), count);
            });
            expected / self.samples() as i64 as f64
        })
    }

    /// The predictions and the truths in as many classes as `words` can hold.
    #[inline(always)]
    fn margins<'a>(&self, words: &'a mut [u64]) -> &'a [[u64; 2]] {
        let margins = words.as_chunks_mut().0;
        for (class, margin) in (0..self.classes()).zip(&mut *margins) {
            *margin = [self.predictions(class), self.truths(class)];
        }
        margins
    }

    #[inline(never)]
    fn chance_of_a_miss(&self) -> f64 {
        let alike = self.mean(&[], true, |class| self.predictions(class) as i64 as f64);
        1.0 - alike / self.samples() as i64 as f64
    }

    /// The mean of a value of each truth's class, or of each prediction's.
    #[inline(never)]
    fn mean(&self, margins: &[[u64; 2]], of_truths: bool, value: impl Fn(u32) -> f64) -> f64 {
        let mut sum = 0.0;
        for class in 0..self.classes() {
            let count = match margins.get(class as usize) {
                Some(margin) => margin[usize::from(of_truths)],
                None if of_truths => self.truths(class),
                None => self.predictions(class),
            };
            if cfg!(simd) || count != 0 {
                sum += value(class) * count as i64 as f64;
            }
        }
        sum / self.samples() as i64 as f64
    }
}
