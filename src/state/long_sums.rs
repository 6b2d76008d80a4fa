//! Integer sums with room for a fleet. Where [`Sums`] can hold the samples too, every summary has
//! the same bits.

use zerocopy::native_endian::I128;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::level_errors::LevelErrors;
use super::sums::Sums;
use crate::arch::float::to_f64;
use crate::measure::summary::{Errors, LevelSums, Spread};

/// Sums in fixed-point steps, over at most 2^40 samples. The largest takes 97 bits.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct LongSums {
    pub count: u64,
    /// Of the truth, the prediction and the error's magnitude.
    plain: [I128; 3],
    /// Of their squares.
    squares: [I128; 3],
}

impl LongSums {
    pub const CAPACITY: u64 = 1 << 40;

    pub fn merge(&mut self, sums: &Sums) {
        self.count += u64::from(sums.count);
        self.plain[0] += i128::from(sums.truth);
        self.plain[1] += i128::from(sums.prediction);
        self.plain[2] += i128::from(sums.absolute_error);
        self.squares.iter_mut().zip(&sums.squares()).for_each(|(sum, &term)| *sum += term);
    }

    /// The sum of the truth, the prediction or the error's magnitude (terms 0 to 2), or with a
    /// `power` of 2 of its square, in the scale's units and counted from its minimum.
    pub fn in_units(&self, power: usize, term: usize, step: f64) -> Option<f64> {
        let (sums, unit) =
            if power == 1 { (&self.plain, step) } else { (&self.squares, step * step) };
        Some(to_f64(sums.get(term)?.get()) * unit)
    }

    /// The mean of the truth, in steps.
    pub fn truth_mean(&self) -> f64 {
        to_f64(self.plain[0].get()) / self.count.max(1) as f64
    }

    fn signed_error(&self) -> f64 {
        to_f64(self.plain[1].get() - self.plain[0].get())
    }

    pub fn errors(&self, step: f64) -> Errors {
        let [absolute, squared] = [self.plain[2].get(), self.squares[2].get()].map(to_f64);
        Errors::of_steps(self.count as f64, [self.signed_error(), absolute, squared], step)
    }

    /// The variances of truth and prediction and their covariance, times the count squared.
    #[inline]
    pub fn rounded_scatter(&self) -> [f64; 3] {
        let [truth, prediction, _] = &self.plain;
        let square = |term: usize| self.squares[term].get();
        [
            centred(self.count, truth, truth, square(0)),
            centred(self.count, prediction, prediction, square(1)),
            centred(self.count, truth, prediction, (square(0) + square(1) - square(2)) >> 1),
        ]
    }

    pub fn spread(&self, step: f64) -> Spread {
        Spread::of_steps(self.count as f64, self.rounded_scatter(), self.signed_error(), step)
    }
}

/// `count * products - a * b`, which takes up to 137 bits, with no cancellation.
///
/// Wrapping integers give its low 128 bits exactly. Doubles give it to within 2^88, which tells how
/// often it wrapped.
#[inline(never)]
fn centred(count: u64, a: &I128, b: &I128, products: i128) -> f64 {
    const TWO_TO_128: f64 = u128::MAX as f64;
    let (a, b) = (a.get(), b.get());
    let low = to_f64(i128::from(count).wrapping_mul(products).wrapping_sub(a.wrapping_mul(b)));
    let rough = count as f64 * to_f64(products) - to_f64(a) * to_f64(b);
    let wraps = (rough - low) / TWO_TO_128;
    f64::from((wraps + 0.5f64.copysign(wraps)) as i32) * TWO_TO_128 + low
}

/// [`LevelErrors`] with room for a fleet.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct LongLevel {
    absolute: I128,
    squared: I128,
}

impl LongLevel {
    pub fn merge(&mut self, level: &LevelErrors) {
        self.absolute += i128::from(level.absolute);
        self.squared += level.squared();
    }

    pub fn sums(&self, step: f64) -> LevelSums {
        LevelSums {
            absolute: to_f64(self.absolute.get()) * step,
            squared: to_f64(self.squared.get()) * (step * step),
        }
    }
}
