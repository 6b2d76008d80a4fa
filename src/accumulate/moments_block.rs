//! The latest samples as plain sums about a nearby point: no division, and one test a push.

use zerocopy::FromBytes;

use super::moments::{Axis, Central};
use super::moments_wide::power_of_two;
use crate::simd::sums::Sums;

/// Cancellation in a block grows with its length over the number of samples that chose its shift,
/// so a short block comes first.
const SHORT: u32 = 64;
const LONG: u32 = 4096;

/// A value is ordinary if it is zero or its magnitude lies between these. The squares of
/// differences between ordinary values neither overflow nor underflow.
const TINY: f64 = power_of_two(-400);
const HUGE: f64 = power_of_two(400);

/// An input type.
pub(crate) trait Value: Copy + Into<f64> {
    /// Whether some finite values are not ordinary.
    const HAS_EXTREMES: bool;

    fn both_ordinary(truth: Self, prediction: Self) -> bool;
}

impl Value for f32 {
    const HAS_EXTREMES: bool = false;

    #[inline(always)]
    fn both_ordinary(truth: f32, prediction: f32) -> bool {
        (f64::from(prediction) - f64::from(truth)).abs() < HUGE
    }
}

impl Value for f64 {
    const HAS_EXTREMES: bool = true;

    #[inline(always)]
    fn both_ordinary(truth: f64, prediction: f64) -> bool {
        // On the bits, since the sums keep the floating-point units busy.
        let magnitude = |value: f64| value.to_bits() << 1;
        let ordinary = |value| {
            (magnitude(value) < magnitude(HUGE))
                & (magnitude(value).wrapping_sub(1) >= magnitude(TINY))
        };
        ordinary(truth) & ordinary(prediction)
    }
}

#[derive(Clone, Copy, Debug, FromBytes)]
#[repr(C)]
pub(crate) struct Block {
    sums: Sums,
    /// An ordinary truth and prediction, taken from each sample before it is summed.
    shift: [f64; 2],
    room: u32,
    capacity: u32,
}

impl Block {
    /// Holds nothing and has no room.
    pub(crate) const CLOSED: Self =
        Self { sums: Sums::ZERO, shift: [0.0; 2], room: 0, capacity: 0 };

    /// An empty block to follow `past`, made for an ordinary sample.
    pub(crate) fn after(past: &Central, sample: [f64; 2]) -> Self {
        let means = [past.truth.mean, past.prediction.mean];
        let settled = past.count >= SHORT.into() && f64::both_ordinary(means[0], means[1]);
        let (shift, length) = if settled { (means, LONG) } else { (sample, SHORT) };
        let capacity = (u64::MAX - past.count).min(length.into()) as u32;
        Self { sums: Sums::ZERO, shift, room: capacity, capacity }
    }

    #[inline]
    pub(crate) fn count(&self) -> u64 {
        (self.capacity - self.room).into()
    }

    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.room as usize
    }

    /// Takes the sample if it is ordinary and there is room.
    #[inline(always)]
    pub(crate) fn try_push<T: Value>(&mut self, truth: T, prediction: T) -> bool {
        let fits = self.room != 0 && T::both_ordinary(truth, prediction);
        if fits {
            self.room -= 1;
            self.sums.push(self.shift, truth.into(), prediction.into());
        }
        fits
    }

    /// Takes all of the samples, for which there must be room, or none if some need more care.
    pub(crate) fn try_push_many<T: Value>(&mut self, truth: &[T], prediction: &[T]) -> bool {
        let sums = Sums::of(self.shift, truth, prediction);
        let squares = [sums.squares[0], sums.squares[1], sums.products[1]];
        // NaN, infinity and overflow all show in the squares. Underflow matters only to a small
        // sum, and only the samples can tell that from a constant.
        let sound = squares.iter().all(|&sum| sum < HUGE * HUGE)
            && (!T::HAS_EXTREMES
                || squares.iter().all(|&sum| sum > TINY * TINY)
                || all_ordinary(truth, prediction));
        if sound {
            self.room -= truth.len() as u32;
            self.sums.merge(&sums);
        }
        sound
    }

    /// Adds the block's samples to `central`.
    #[inline(never)]
    pub(crate) fn fold_into(&self, central: &mut Central) {
        if self.count() == 0 {
            return;
        }
        let Sums { shifted, squares, products: [joint, squared], errors: [signed, absolute] } =
            self.sums;
        let offsets = shifted.map(|sum| sum / self.count() as f64);
        let axis = |i: usize| {
            let scatter = squares[i] - shifted[i] * offsets[i];
            Axis::new(self.shift[i], offsets[i].into(), scatter.into())
        };
        central.merge(&Central {
            count: self.count(),
            truth: axis(0),
            prediction: axis(1),
            joint_scatter: (joint - shifted[0] * offsets[1]).into(),
            signed: signed.into(),
            absolute: absolute.into(),
            squared: squared.into(),
        });
    }
}

fn all_ordinary<T: Value>(truth: &[T], prediction: &[T]) -> bool {
    crate::simd::widest(
        #[inline(always)]
        || truth.iter().zip(prediction).fold(true, |all, (&x, &y)| all & T::both_ordinary(x, y)),
    )
}
