//! Whether two systems differ, when both were scored on the same samples.

use super::quantile::student;
use super::{Estimate, Shape, larger, smaller};
use crate::{Bounds, Result, Status};

/// Scores that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-12;
/// A p-value is 1 less a sum, and below this has few digits left.
const SMALLEST_P: f64 = 1e-12;

/// Two systems' scores without one block of the samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeftOut {
    /// The number of samples in the block.
    pub samples: u64,
    /// Each system's score on all the other samples.
    pub scores: [f64; 2],
}

/// One system's score less another's, by any measure, with a paired jackknife's t test.
///
/// ```
/// use ordeval::measure::interval::{Difference, LeftOut};
///
/// // MAE over four recordings, and then without each in turn.
/// let without = [[0.31, 0.21], [0.29, 0.20], [0.30, 0.19], [0.30, 0.20]];
/// let blocks = without.map(|scores| LeftOut { samples: 100, scores });
/// let difference = Difference::new([0.30, 0.20], &blocks)?;
/// assert!(difference.interval(0.95)?.low > 0.0 && difference.p_value() < 0.05);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference(Estimate);

impl Difference {
    /// The first of `scores` less the second, or zero if only rounding parts them.
    pub fn between([first, second]: [f64; 2]) -> f64 {
        let gap = first - second;
        if gap.abs() < ROUNDING * larger(first.abs(), second.abs()) { 0.0 } else { gap }
    }

    /// From the scores on all samples, and without each of two or more independent `blocks`
    /// that together hold those samples. Blocks are weighted as in [`Jackknife`](super::Jackknife).
    pub fn new(scores: [f64; 2], blocks: &[LeftOut]) -> Result<Self> {
        if blocks.len() < 2 || blocks.iter().any(|block| block.samples == 0) {
            return Err(Status::TooFewEffectiveSamples);
        }
        let value = Self::between(scores);
        let samples: f64 = blocks.iter().map(|block| block.samples as f64).sum();
        let deviations = blocks.iter().map(|block| {
            let share = block.samples as f64 / samples;
            (share, (Self::between(block.scores) - value) * (1.0 - 1.0 / share))
        });
        let mean: f64 = deviations.clone().map(|(share, deviation)| share * deviation).sum();
        let (mut variance, mut squared_shares) = (0.0, 0.0);
        for (share, deviation) in deviations {
            variance += share * share / (1.0 - share) * (deviation - mean) * (deviation - mean);
            squared_shares += share * share;
        }
        let degrees = ((1.0 / squared_shares - 0.5) as u32).max(1);
        Estimate::new(value, variance, Shape::Unbounded, degrees).map(Self)
    }

    /// The first score less the second.
    pub fn value(&self) -> f64 {
        self.0.value
    }

    /// The two-sided interval at a confidence `level`, such as 0.95.
    pub fn interval(&self, level: f64) -> Result<Bounds> {
        self.0.interval(level)
    }

    /// The two-sided p-value for no difference, and at least 10^-12.
    pub fn p_value(&self) -> f64 {
        let Estimate { value, standard_error, degrees_of_freedom, .. } = self.0;
        let tails = if value == 0.0 {
            1.0
        } else if standard_error <= 1e3 * ROUNDING * value.abs() {
            // Blocks that all agree exactly give no t. A few can do so by luck: the sign test.
            libm::scalbn(1.0, -(degrees_of_freedom.min(64) as i32))
        } else {
            1.0 - student(value.abs() / standard_error, degrees_of_freedom).0
        };
        larger(tails, SMALLEST_P)
    }
}

/// Corrects p-values for their number by Holm's method. They must be in rising order and within
/// 0..=1, or the answer is [`Status::InvalidArgument`] and nothing changes.
///
/// ```
/// let mut p_values = [0.01, 0.03, 0.04];
/// ordeval::measure::interval::holm(&mut p_values)?;
/// assert_eq!(p_values, [0.03, 0.06, 0.06]);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn holm(p_values: &mut [f64]) -> Result<()> {
    if !p_values.is_sorted() || !p_values.iter().all(|p| (0.0..=1.0).contains(p)) {
        return Err(Status::InvalidArgument);
    }
    let (mut left, mut highest) = (p_values.len() as f64, 0.0);
    for p in p_values {
        highest = larger(highest, smaller(left * *p, 1.0));
        *p = highest;
        left -= 1.0;
    }
    Ok(())
}
