//! Integer sums of samples. They never round, so order, batching and merging change nothing.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::arch::float::to_f64;
use crate::arch::multiply::{
    magnitude, one_at_a_time, rarely, signed, signed_square, square, with_sign,
};
use crate::bins::Sample;
use crate::measure::summary::{Errors, Spread};

/// Sums in fixed-point steps, over at most 2^31 - 1 samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Sums {
    pub truth: i64,
    pub prediction: i64,
    pub absolute_error: u64,
    /// The sums of squares of the truth, the prediction and the error, each split as a [`SquareSum`].
    squares_low: [u64; 3],
    squares_high: [u32; 3],
    pub count: u32,
}

impl Sums {
    /// The most samples that sums, and so an evaluator, can hold.
    pub const CAPACITY: u32 = i32::MAX as u32;

    #[inline(always)]
    fn terms(sample: Sample) -> [i32; 3] {
        [sample.truth, sample.prediction, sample.error()]
    }

    /// Written out, since a build for size keeps even a loop of three.
    #[inline(always)]
    fn squares_mut(&mut self) -> [SquareSum<'_>; 3] {
        let ([a, b, c], [high_a, high_b, high_c]) = (&mut self.squares_low, &mut self.squares_high);
        [
            SquareSum { low: a, high: high_a },
            SquareSum { low: b, high: high_b },
            SquareSum { low: c, high: high_c },
        ]
    }

    /// The sums of squares of the truth, the prediction and the error.
    #[inline(always)]
    pub fn squares(&self) -> [i128; 3] {
        let whole =
            |index: usize| SquareSum::unsplit(self.squares_low[index], self.squares_high[index]);
        [whole(0), whole(1), whole(2)]
    }

    /// Sets one of [`Sums::squares`]. It fits 95 bits.
    pub fn set_square(&mut self, index: usize, sum: i128) {
        if let Some(square) = self.squares_mut().get_mut(index) {
            (*square.low, *square.high) = SquareSum::split(sum);
        }
    }

    /// Adds a sample, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(&mut self, sample: Sample, change: i32) {
        self.count = self.count.wrapping_add_signed(change);
        self.truth += with_sign(u64::from(sample.truth as u32), change);
        one_at_a_time();
        self.prediction += signed(sample.prediction, change);
        one_at_a_time();
        self.absolute_error =
            self.absolute_error.wrapping_add_signed(magnitude(sample.error(), change));
        let ([mut a, mut b, mut c], terms) = (self.squares_mut(), Self::terms(sample));
        if a.change(terms[0], change) | b.change(terms[1], change) | c.change(terms[2], change) < 0
        {
            rarely();
            a.carry(change);
            b.carry(change);
            c.carry(change);
        }
    }

    /// The sums of at most 128 samples, with no carries, so that the loop is vectorised.
    /// They are only fit to be merged. Garbage in gives garbage out, and no overflow.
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

    /// The sums of one sample, `times` over.
    pub fn repeating(sample: Sample, times: u32) -> Self {
        let mut sums = Self {
            truth: i64::from(sample.truth) * i64::from(times),
            prediction: i64::from(sample.prediction) * i64::from(times),
            absolute_error: u64::from(sample.error().unsigned_abs()) * u64::from(times),
            count: times,
            ..Self::default()
        };
        for (sum, term) in sums.squares_mut().into_iter().zip(Self::terms(sample)) {
            sum.add_wide(i128::from(square(term)) * i128::from(times));
        }
        sums
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.truth += other.truth;
        self.prediction += other.prediction;
        self.absolute_error += other.absolute_error;
        for (sum, term) in self.squares_mut().into_iter().zip(other.squares()) {
            sum.add_wide(term);
        }
    }

    /// What has been added since the sums were `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        let mut sums = *self;
        sums.remove(earlier);
        sums
    }

    /// [`Self::since`], in place.
    #[inline(always)]
    pub fn remove(&mut self, earlier: &Self) {
        self.count -= earlier.count;
        self.truth -= earlier.truth;
        self.prediction -= earlier.prediction;
        self.absolute_error = self.absolute_error.wrapping_sub(earlier.absolute_error);
        for (sum, term) in self.squares_mut().into_iter().zip(earlier.squares()) {
            sum.add_wide(-term);
        }
    }

    #[inline(always)]
    fn signed_error(&self) -> f64 {
        (self.prediction - self.truth) as f64
    }

    #[inline]
    pub fn errors(&self, step: f64) -> Errors {
        let (absolute, squared) = (self.absolute_error as i64 as f64, to_f64(self.squares()[2]));
        Errors::of_steps(self.count.into(), [self.signed_error(), absolute, squared], step)
    }

    /// The variances of truth and prediction and their covariance, times the count squared.
    pub fn scatter(&self) -> [i128; 3] {
        [self.centred(0), self.centred(1), self.centred(2)]
    }

    /// [`Self::scatter`], rounded.
    #[inline]
    pub fn rounded_scatter(&self) -> [f64; 3] {
        [self.rounded_centred(0), self.rounded_centred(1), self.rounded_centred(2)]
    }

    /// One term of [`Self::scatter`]. One at a time, they take little of a microcontroller's stack.
    #[inline(always)]
    fn centred(&self, term: usize) -> i128 {
        let [truth, prediction, error] = self.squares();
        let (a, b, products) = match term {
            0 => (self.truth, self.truth, truth),
            1 => (self.prediction, self.prediction, prediction),
            _ => (self.truth, self.prediction, (truth + prediction - error) >> 1),
        };
        i128::from(self.count) * products - i128::from(a) * i128::from(b)
    }

    #[cfg_attr(not(free_inlining), inline(never))]
    fn rounded_centred(&self, term: usize) -> f64 {
        to_f64(self.centred(term))
    }

    #[inline(always)]
    pub fn spread(&self, step: f64) -> Spread {
        Spread::of_steps(self.count.into(), self.rounded_scatter(), self.signed_error(), step)
    }

    /// A quick test, on the low bits alone, that is true whenever the two variances are equal.
    #[inline(always)]
    pub fn variances_may_be_equal(&self) -> bool {
        let low = |squares: u64, sum: i64| {
            self.count.wrapping_mul(squares as u32).wrapping_sub((sum as u32).wrapping_pow(2))
        };
        low(self.squares_low[0], self.truth) == low(self.squares_low[1], self.prediction)
    }
}

const LOW_BITS: u32 = 63;

/// A 95-bit sum of squares, at nearly the cost of a 64-bit one. It is kept in two
/// fields, so that arrays of them need no padding.
///
/// The low word's top bit is clear between additions. It catches a carry, so that an addition is
/// one multiply-accumulate, and one test of a sign serves several sums.
pub(crate) struct SquareSum<'a> {
    pub low: &'a mut u64,
    pub high: &'a mut u32,
}

impl SquareSum<'_> {
    /// The low and high words of a sum. They split at bit 63, not 64.
    #[inline(always)]
    pub fn split(sum: i128) -> (u64, u32) {
        (sum as u64 & u64::MAX >> 1, (sum >> LOW_BITS) as u32)
    }

    /// The inverse of [`SquareSum::split`].
    #[inline(always)]
    pub fn unsplit(low: u64, high: u32) -> i128 {
        (i128::from(high) << LOW_BITS) + i128::from(low)
    }

    /// Adds the square of `value`, or takes it out again if `change` is -1. If that gives a
    /// negative number, [`SquareSum::carry`] must follow.
    #[inline(always)]
    #[must_use]
    pub fn change(&mut self, value: i32, change: i32) -> i32 {
        one_at_a_time();
        *self.low = self.low.wrapping_add_signed(signed_square(value, change));
        (*self.low >> 32) as i32
    }

    /// Moves the carry or the borrow, if any, of the last [`SquareSum::change`] to the high word.
    #[inline(always)]
    pub fn carry(self, change: i32) {
        one_at_a_time();
        let halves: &mut [u32; 2] = zerocopy::transmute_mut!(self.low);
        let top = &mut halves[usize::from(cfg!(target_endian = "little"))];
        *self.high = self.high.wrapping_add_signed((*top >> 31) as i32 * change);
        *top &= u32::MAX >> 1;
    }

    #[inline(always)]
    pub fn add_wide(self, term: i128) {
        (*self.low, *self.high) = Self::split(Self::unsplit(*self.low, *self.high) + term);
    }
}
