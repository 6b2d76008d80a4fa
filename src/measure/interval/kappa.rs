//! The standard errors of Fleiss, Cohen and Everitt, for independent samples.

use super::influence::Influences;
use super::{Estimate, Shape};
use crate::arch::scratch::{Memo, with_words};
use crate::arch::widest;
use crate::{Classes, Result, Summaries};

/// The classes whose mean costs are found at once, each in a lane of a vector.
const TOGETHER: usize = crate::arch::sizes::CLASSES_TOGETHER;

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
        let groups = classes.div_ceil(TOGETHER);
        with_words::<0, _>(2 * (groups * TOGETHER + classes), |mut words| {
            // What a prediction, and a truth, would cost with a partner drawn at random.
            let mut of_predictions = Memo::<TOGETHER>::new(&mut words, groups);
            let mut of_truths = Memo::<TOGETHER>::new(&mut words, groups);
            let margins = self.margins(words);
            let mut expected = 0.0;
            self.for_each(|truth, predicted, count| {
                if count == 0 {
                    return;
                }
                let lane = |class: u32| class % TOGETHER as u32;
                let of_truth = of_truths.get(truth as usize / TOGETHER, || {
                    let first = truth - lane(truth);
                    self.means(margins, false, |at, class| cost(first + at, class))
                })[lane(truth) as usize];
                let of_prediction = of_predictions.get(predicted as usize / TOGETHER, || {
                    let first = predicted - lane(predicted);
                    self.means(margins, true, |at, class| cost(class, first + at))
                })[lane(predicted) as usize];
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
        let [alike] = self.means(&[], true, |_, class| self.predictions(class) as i64 as f64);
        1.0 - alike / self.samples() as i64 as f64
    }

    /// The means of several values of each truth's class, or of each prediction's.
    #[inline(never)]
    fn means<const N: usize>(
        &self,
        margins: &[[u64; 2]],
        of_truths: bool,
        value: impl Fn(u32, u32) -> f64,
    ) -> [f64; N] {
        widest(
            #[inline(always)]
            || {
                let mut sums = [0.0; N];
                for class in 0..self.classes() {
                    let count = match margins.get(class as usize) {
                        Some(margin) => margin[usize::from(of_truths)],
                        None if of_truths => self.truths(class),
                        None => self.predictions(class),
                    };
                    if count != 0 {
                        for (at, sum) in sums.iter_mut().enumerate() {
                            *sum += value(at as u32, class) * count as i64 as f64;
                        }
                    }
                }
                sums.map(|sum| sum / self.samples() as i64 as f64)
            },
        )
    }
}
