//! Learns what is normal for a reading, and tells how far the latest lies from that.
//!
//! A reading covers the last horizon, and comes each quarter of one. It waits a whole horizon before
//! it is learned, so that a fault in it has had time to raise an alarm. While an alarm on the model's
//! values is raised, and until its samples have left the waiting readings, nothing is learned.
//!
//! The readings are logarithms and the like, whose healthy values are close to normally distributed.
//! So their distance from the mean, in standard deviations, means much the same for every model.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::tally::Tally;

/// A horizon is kept as this many blocks, and moves a block at a time.
pub(super) const BLOCKS: usize = 4;
/// After a fault, this many blocks must end: for a clean horizon, and for its reading to wait.
pub(super) const QUARANTINE: u16 = 2 * BLOCKS as u16;
/// So many readings have been learned before the fifth horizon ends.
const LEAST_READINGS: f32 = 11.0;
/// A longer history would teach nothing more, and `changes` would begin to round its terms away.
const MOST_READINGS: f32 = 1_048_576.0;
/// A short history understates the deviation, so with `n` readings it is widened by (this / n)^3.
const SHORT_HISTORY: f32 = 17.0;
/// The variance counts for at most this many times the mean squared change over a horizon. A steady
/// stream has 0.5, so only a slow drift, which would otherwise pass for variety, meets the limit.
const MOST_VARIANCE: f32 = 1.5;

#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Baseline {
    tally: Tally,
    /// The sum of the squared changes from each learned reading to the one a horizon later.
    changes: f32,
    /// How unusual the latest reading was, or NaN.
    pub deviations: f32,
    /// The latest readings, newest first. An undefined one is NaN.
    waiting: [f32; BLOCKS],
}

impl Baseline {
    pub fn is_ready(&self) -> bool {
        self.tally.count as f32 >= LEAST_READINGS
    }

    /// Takes a reading, which varies by at least `noise` (a variance) through chance alone.
    #[inline(never)]
    pub fn take(&mut self, reading: f32, noise: f32, may_learn: bool) {
        let (count, sum) = (self.tally.count as f32, self.tally.sum as f32);
        let (squares, most) = (self.tally.scatter() as f32 / count, MOST_VARIANCE * self.changes);
        let variance = if squares < most { squares } else { most } / count + noise;
        let youth = SHORT_HISTORY / count;
        let deviation = sqrt(variance) * (1.0 + youth * youth * youth);
        self.deviations = with_plain_nan((reading - sum / count) / deviation);

        let [first, second, third, oldest] = self.waiting;
        self.waiting = [with_plain_nan(reading), first, second, third];
        let change = reading - oldest;
        if may_learn && change.is_finite() && count < MOST_READINGS {
            self.tally.add(oldest.into());
            self.changes += change * change;
        }
    }
}

/// CPUs differ in the sign of the NaN that they make, and a saved monitor must not.
#[inline(never)]
fn with_plain_nan(value: f32) -> f32 {
    let is_nan = value.abs().to_bits() > f32::INFINITY.to_bits();
    f32::from_bits(if is_nan { 0x7FC0_0000 } else { value.to_bits() })
}

/// The resolution at which readings are taken, so that a steady one is not endlessly precise.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// Added to each variance and mean square.
    pub variance: f32,
    /// Added to the mean step.
    pub step: f32,
}

impl Grain {
    /// About 1/1000 of the scale; and on an ordinal one, four misses by a `level` in `samples`.
    pub fn new(level: f32, samples: f32) -> Self {
        let misses = 4.0 * level / samples;
        Self { variance: 1024.0 + misses * level, step: 2.0 + misses }
    }
}

/// The learned readings count in units of 2 to this many steps, so that a product fits 32 bits.
pub(super) const UNIT_SHIFT: u32 = 11;

/// A horizon's sums, which are those of its blocks.
pub(super) fn total<const N: usize>(blocks: [&[u64; N]; BLOCKS]) -> [f64; N] {
    let mut totals = [0.0; N];
    for (term, total) in totals.iter_mut().enumerate() {
        *total = blocks.iter().flat_map(|sums| sums.get(term)).sum::<u64>() as f64;
    }
    totals
}

/// The covariance of two series, from their count, their sums and the sum of their products.
#[inline(never)]
pub(super) fn covariance(count: f32, first: f64, second: f64, products: f64) -> f32 {
    (products * f64::from(count) - first * second) as f32 / (count * count)
}

#[inline(never)]
pub(super) fn sqrt(value: f32) -> f32 {
    crate::arch::sqrt(value.into()) as f32
}

/// Ends a horizon's first block, which is the current one. The others take its copy in turn, and the
/// one that is replaced is handed to `leave` first.
pub(super) fn rotate<T: Copy + Default>(
    blocks: &mut [T; BLOCKS],
    oldest: &mut u16,
    leave: impl FnOnce(&T),
) {
    let [current, older @ ..] = blocks;
    let place = usize::from(*oldest) % older.len();
    leave(&older[place]);
    older[place] = *current;
    (*current, *oldest) = (T::default(), place as u16 + 1);
}

/// Half the logarithm: that of a root. It is plain arithmetic, and so the same on every CPU.
#[inline(never)]
pub(super) fn log_of_root(value: f32) -> f32 {
    0.5 * libm::logf(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_nan_is_kept_as_the_same_bytes() {
        let [mut first, mut second] = [Baseline::default(); 2];
        first.take(f32::from_bits(0x7FC0_0000), 0.0, true);
        second.take(f32::from_bits(0xFFC0_0001), 0.0, true);
        assert_eq!(first.as_bytes(), second.as_bytes());
    }

    #[test]
    fn a_long_life_does_not_wear_away_the_mean_change() {
        let mut baseline = Baseline { waiting: [0.3; BLOCKS], ..Baseline::default() };
        for index in 0..1 << 23 {
            baseline.take(0.3 * (index / BLOCKS % 2) as f32, 0.0, true);
        }
        let mean = f64::from(baseline.changes) / baseline.tally.count;
        assert!((mean / 0.09 - 1.0).abs() < 0.03, "{mean}");
    }
}
