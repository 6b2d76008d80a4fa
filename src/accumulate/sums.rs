//! Integer sums of samples. They never round, so order, batching and merging change nothing.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::wide::{Wide, square, to_f64};
use crate::scale::Sample;
use crate::summary::{Errors, Spread};

/// Sums in fixed-point steps, over at most 2^31 - 1 samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Sums {
    pub truth: i64,
    pub prediction: i64,
    pub absolute_error: u64,
    /// The sums of squares of the truth, the prediction and the error: their low 64 bits.
    pub(super) squares_low: [u64; 3],
    pub(super) squares_high: [u32; 3],
    pub count: u32,
}

impl Sums {
    /// The most samples that sums, and so an evaluator, can hold.
    pub const CAPACITY: u32 = i32::MAX as u32;
    /// How many of the largest samples fit in the low words of the squares.
    pub const RUN: usize = 128;

    #[inline(always)]
    fn terms(sample: Sample) -> [i32; 3] {
        [sample.truth, sample.prediction, sample.error()]
    }

    #[inline(always)]
    fn squares_mut(&mut self) -> impl Iterator<Item = Wide<'_>> {
        self.squares_low
            .iter_mut()
            .zip(&mut self.squares_high)
            .map(|(low, high)| Wide { low, high })
    }

    /// The sums of squares of the truth, the prediction and the error.
    #[inline]
    pub fn squares(&self) -> [i128; 3] {
        let whole = |index: usize| Wide::join(self.squares_low[index], self.squares_high[index]);
        [whole(0), whole(1), whole(2)]
    }

    /// Adds a sample, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(&mut self, sample: Sample, change: i32) {
        let signed = |term: i64| term * i64::from(change);
        self.count = self.count.wrapping_add_signed(change);
        self.truth += signed(i64::from(sample.truth as u32));
        self.prediction += signed(i64::from(sample.prediction));
        self.absolute_error =
            self.absolute_error.wrapping_add_signed(signed(sample.error().unsigned_abs().into()));
        for (sum, term) in self.squares_mut().zip(Self::terms(sample)) {
            sum.change(square(term), change);
        }
    }

    /// The sums of at most [`Self::RUN`] samples, with no carries, so that the loop is vectorised.
    /// Garbage in gives garbage out, and no overflow.
    #[inline(always)]
    pub fn of_run(samples: impl Iterator<Item = Sample>) -> Self {
        let mut sums = Self::default();
        for sample in samples {
            sums.count += 1;
            sums.truth += i64::from(sample.truth);
            sums.prediction += i64::from(sample.prediction);
            sums.absolute_error += u64::from(sample.error().unsigned_abs());
            for (sum, term) in sums.squares_low.iter_mut().zip(Self::terms(sample)) {
                *sum = sum.wrapping_add(square(term));
            }
        }
        sums
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.truth += other.truth;
        self.prediction += other.prediction;
        self.absolute_error += other.absolute_error;
        for (sum, term) in self.squares_mut().zip(other.squares()) {
            sum.add_wide(term);
        }
    }

    #[inline]
    pub fn errors(&self, step: f64) -> Errors {
        Errors {
            count: f64::from(self.count),
            signed: (self.prediction - self.truth) as f64 * step,
            absolute: self.absolute_error as i64 as f64 * step,
            squared: to_f64(self.squares()[2]) * (step * step),
        }
    }

    /// The variances of truth and prediction and their covariance, times the count squared.
    pub fn scatter(&self) -> [i128; 3] {
        let [truth, prediction, error] = self.squares();
        let centred = |sum: i128, a: i64, b: i64| {
            i128::from(self.count) * sum - i128::from(a) * i128::from(b)
        };
        [
            centred(truth, self.truth, self.truth),
            centred(prediction, self.prediction, self.prediction),
            centred((truth + prediction - error) >> 1, self.truth, self.prediction),
        ]
    }

    pub fn spread(&self, step: f64) -> Spread {
        let count = f64::from(self.count);
        let unit = step / f64::from(self.count.max(1));
        let [truth_variance, prediction_variance, covariance] =
            self.scatter().map(|scatter| to_f64(scatter) * (unit * unit));
        let bias = (self.prediction - self.truth) as f64 * unit;
        Spread { count, truth_variance, prediction_variance, covariance, bias }
    }

    /// 1 or -1 if every prediction is its truth, or its negation, plus one constant.
    #[inline]
    pub fn perfect_slope(&self) -> Option<i64> {
        // Unequal variances nearly always differ in their low words, which are quick to find.
        let low = |squares: u64, sum: i64| {
            let sum = sum as u64;
            u64::from(self.count).wrapping_mul(squares).wrapping_sub(sum.wrapping_mul(sum))
        };
        if low(self.squares_low[0], self.truth) != low(self.squares_low[1], self.prediction) {
            return None;
        }
        let [truth, prediction, shared] = self.scatter();
        (truth == prediction && truth == shared.abs() && truth != 0)
            .then_some(shared.signum() as i64)
    }

    /// Whether the truth and the prediction each take more than one value.
    #[cold]
    pub fn varies(&self) -> [bool; 2] {
        let [truth, prediction, _] = self.scatter();
        [truth != 0, prediction != 0]
    }
}
