//! The latest samples as plain sums about a nearby point, which need no division. Such a block of
//! samples is moved into the central moments before its sums can lose digits.
//!
//! The larger functions are kept out of line, so that their stack frames take turns.

use zerocopy::FromBytes;

use super::central::{Central, Marginal};
use super::wide_float::power_of_two;
use crate::arch::float::Float;
use crate::arch::float_sums::{FloatSums, QUEUE, Queue};
use crate::arch::sizes::LONGEST_FLOAT_SUM as LONGEST;

/// Cancellation in a block grows with its length over the number of samples that chose its shift,
/// so blocks start short.
const SHORTEST: u64 = 64;

/// A value is ordinary if it is zero or its magnitude lies between these. The squares of
/// differences between ordinary values neither overflow nor underflow.
const TINY: f64 = power_of_two(-400);
const HUGE: f64 = power_of_two(400);

/// An input type.
pub(crate) trait Value: Float {
    /// A sum of squares above this owes nothing to values that are too small to be ordinary.
    const SOUND_SQUARES: f64;

    fn both_ordinary(truth: Self, prediction: Self) -> bool;
}

impl Value for f32 {
    const SOUND_SQUARES: f64 = power_of_two(-120);

    /// A subnormal one is not, since a caller's flush to zero would lose it in a plain conversion.
    #[inline(always)]
    fn both_ordinary(truth: f32, prediction: f32) -> bool {
        let ordinary = |value: f32| value.is_finite() && !value.is_tiny();
        ordinary(truth) && ordinary(prediction)
    }
}

impl Value for f64 {
    const SOUND_SQUARES: f64 = TINY * TINY;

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
pub(crate) struct Recent {
    sums: FloatSums,
    /// An ordinary truth and prediction, taken from each sample before it is summed.
    shift: [f64; 2],
    /// How many samples are in `sums`.
    summed: u32,
    capacity: u32,
    /// How many samples are in `queue`, and how many may be.
    queued: u32,
    queue_limit: u32,
    /// Truths and predictions that are taken, but not yet summed.
    queue: Queue,
}

impl Recent {
    /// Holds nothing and has no room.
    pub(crate) const CLOSED: Self = Self {
        sums: FloatSums::ZERO,
        shift: [0.0; 2],
        summed: 0,
        capacity: 0,
        queued: 0,
        queue_limit: 0,
        queue: [[0.0; QUEUE]; 2],
    };

    /// Moves the samples into `past`, and leaves no room.
    pub(crate) fn close(&mut self, past: &mut Central) {
        self.fold_into(past);
        (self.sums, self.summed, self.capacity) = (FloatSums::ZERO, 0, 0);
        (self.queued, self.queue_limit) = (0, 0);
    }

    /// Makes room in a closed block, which follows `past` and starts with an ordinary sample.
    #[inline(never)]
    pub(crate) fn open(&mut self, past: &Central, sample: [f64; 2]) {
        let axes = [&past.truth, &past.prediction];
        let (means, scatters) =
            (axes.map(|axis| axis.mean), axes.map(|axis| axis.scatter.in_units(0)));
        let (shift, length) = plan(past.count, means, scatters).unwrap_or((sample, SHORTEST));
        self.shift = shift;
        self.capacity = length.min(u64::MAX - past.count) as u32;
    }

    /// Makes room in a stream's first block by moving its shift, which is quicker than opening
    /// another, and spares a short stream's reads a merge.
    pub(crate) fn try_lengthen(&mut self) -> bool {
        let count = self.count();
        // Firmware saves the flash and the stack.
        if cfg!(not(large_stack)) || !(SHORTEST..LONGEST).contains(&count) {
            return false;
        }
        self.drain();
        let FloatSums { shifted, squares, products: [joint, squared], errors } = self.sums;
        let offsets = shifted.map(|sum| sum / count as f64);
        let means = [0, 1].map(|axis| self.shift[axis] + offsets[axis]);
        let scatters = [0, 1].map(|axis| squares[axis] - shifted[axis] * offsets[axis]);
        let Some((shift, length)) = plan(count, means, scatters) else { return false };

        let steps = [0, 1].map(|axis| shift[axis] - self.shift[axis]);
        let moved = [0, 1].map(|axis| shifted[axis] - steps[axis] * count as f64);
        // One formula for squares and products, so that equal axes keep equal sums.
        let product =
            |sum: f64, a: usize, b: usize| sum - steps[a] * shifted[b] - steps[b] * moved[a];
        self.sums = FloatSums {
            shifted: moved,
            squares: [product(squares[0], 0, 0), product(squares[1], 1, 1)],
            products: [product(joint, 0, 1), squared],
            errors,
        };
        (self.shift, self.capacity) = (shift, length as u32);
        true
    }

    #[inline]
    pub(crate) fn count(&self) -> u64 {
        (self.summed + self.queued).into()
    }

    #[inline]
    pub(crate) fn room(&self) -> usize {
        (self.capacity - self.summed - self.queued) as usize
    }

    /// Takes the sample if that is quick. If not, it may be for want of a [`drain`](Self::drain).
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    pub(crate) fn try_push<T: Value>(&mut self, truth: T, prediction: T) -> bool {
        let has_room = if QUEUE == 0 { self.room() != 0 } else { self.queued < self.queue_limit };
        if !(has_room && T::both_ordinary(truth, prediction)) {
            return false;
        }
        // The remainder changes nothing, but spares a bounds check.
        if let Some(slot) = (self.queued as usize).checked_rem(QUEUE) {
            (self.queue[0][slot], self.queue[1][slot]) = (truth.into(), prediction.into());
            self.queued += 1;
        } else {
            self.sums.push(self.shift, truth.into(), prediction.into());
            self.summed += 1;
        }
        true
    }

    /// FloatSums the queue, and lets it take as many samples as there is room for.
    #[inline]
    pub(crate) fn drain(&mut self) {
        self.sums = self.sums_with_queue();
        self.summed += core::mem::take(&mut self.queued);
        self.queue_limit = self.room().min(self.queue[0].len()) as u32;
    }

    /// The usual drain, made quick: the queue is full, and there is room to fill it again.
    #[inline(always)]
    pub(crate) fn try_drain_full(&mut self) -> bool {
        let queued = self.queued as usize;
        let usual = QUEUE != 0 && queued == QUEUE && self.room() >= queued;
        if usual {
            self.sums.add_queue(&self.shift, &self.queue);
            self.summed += core::mem::take(&mut self.queued);
        }
        usual
    }

    #[inline]
    fn sums_with_queue(&self) -> FloatSums {
        let mut sums = self.sums;
        let [truth, prediction] = self.queue.each_ref().map(|all| all.get(..self.queued as usize));
        if let (Some(truth @ [_, ..]), Some(prediction)) = (truth, prediction) {
            sums.merge(&FloatSums::of(self.shift, truth, prediction));
        }
        sums
    }

    /// Takes all of the samples, for which there must be room, or none if some need more care.
    #[inline(never)]
    pub(crate) fn try_push_many<T: Value>(&mut self, truth: &[T], prediction: &[T]) -> bool {
        let sums = FloatSums::of(self.shift, truth, prediction);
        let squares = [sums.squares[0], sums.squares[1], sums.products[1]];
        // NaN, infinity and overflow all show in the squares. Underflow matters only to a small
        // sum, and only the samples can tell that from a constant.
        let sound = squares.iter().all(|&sum| sum < HUGE * HUGE)
            && (squares.iter().all(|&sum| sum > T::SOUND_SQUARES)
                || all_ordinary(truth, prediction));
        if sound {
            self.summed += truth.len() as u32;
            self.queue_limit = self.queue_limit.min(self.capacity - self.summed);
            self.sums.merge(&sums);
        }
        sound
    }

    /// Adds the block's samples to `central`.
    #[inline(never)]
    pub(crate) fn fold_into(&self, central: &mut Central) {
        if self.count() != 0 {
            central.merge(&self.central());
        }
    }

    /// `past` and the block's samples, with means that may not be rounded yet.
    #[inline(always)]
    pub(crate) fn after(&self, past: &Central) -> Central {
        let mut central = *past;
        if cfg!(not(large_stack)) {
            self.fold_into(&mut central);
        } else if self.count() != 0 {
            central.join(&self.central());
        }
        central
    }

    #[cfg_attr(not(large_stack), inline(never))]
    fn central(&self) -> Central {
        let sums = self.sums_with_queue();
        let FloatSums { shifted, squares, products: [joint, squared], errors: [signed, absolute] } =
            sums;
        let offsets = shifted.map(|sum| sum / self.count() as f64);
        let axis = |i: usize| {
            let scatter = squares[i] - shifted[i] * offsets[i];
            Marginal { mean: self.shift[i], remainder: offsets[i].into(), scatter: scatter.into() }
        };
        Central {
            count: self.count(),
            truth: axis(0),
            prediction: axis(1),
            joint_scatter: (joint - shifted[0] * offsets[1]).into(),
            signed: signed.into(),
            absolute: absolute.into(),
            squared: squared.into(),
        }
    }
}

/// The shift and the length for a block, if `count` samples tell enough to choose them.
#[inline]
fn plan(count: u64, means: [f64; 2], scatters: [f64; 2]) -> Option<([f64; 2], u64)> {
    let length = count.min(LONGEST / SHORTEST) * SHORTEST;
    // Unless the mean's square, summed over a block, is large enough to round away digits of the
    // scatter, the block can save its subtractions.
    let is_far = |axis: usize| means[axis] * means[axis] * length as f64 > 16.0 * scatters[axis];
    let shift = if is_far(0) || is_far(1) { means } else { [0.0; 2] };
    (count >= SHORTEST && f64::both_ordinary(means[0], means[1])).then_some((shift, length))
}

fn all_ordinary<T: Value>(truth: &[T], prediction: &[T]) -> bool {
    crate::arch::widest(
        #[inline(always)]
        || truth.iter().zip(prediction).fold(true, |all, (&x, &y)| all & T::both_ordinary(x, y)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lengthened_block_is_shifted_if_its_mean_is_over_half_a_deviation() {
        for (mean, shift) in [(0.4375, 0.0), (0.5625, 0.5625)] {
            let values = [mean + 1.0, mean - 1.0].repeat(SHORTEST as usize / 2);
            let mut block = Recent::CLOSED;
            block.open(&Central::EMPTY, [mean + 3.0; 2]);
            assert!(block.try_push_many(&values, &values) && block.try_lengthen());
            assert_eq!(block.shift, [shift; 2]);
        }
    }
}
