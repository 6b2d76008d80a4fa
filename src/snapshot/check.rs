//! Refuses sums, windows and checkpoints that no samples could have given.
//!
//! Each condition on counts and sums that holds for two snapshots holds for their merge too. So
//! whatever loads can be pushed to, merged and saved, and then loads again.

use super::records::{MOST_CHECKPOINTS, SavedSample, SavedSums};
use super::view::Snapshot;
use crate::bins::{Extent, Extents};
use crate::measure::counts::Side;
use crate::state::sums::Sums;

/// Merges shift a checkpoint's total past its count, but 2^31 of them could not take it to 2^64.
const LARGEST_TAU_TOTAL: f64 = u64::MAX as f64;

pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The checks are kept out of line, so that their stack frames lie side by side and not in one.
pub(super) fn consistent(snapshot: &Snapshot<'_>, extents: &Extents<'_>) -> Option<()> {
    if snapshot.is_window() {
        return window(snapshot, extents);
    }
    block(&SavedSums::ZERO, &snapshot.head.sums, extents)?;
    if cfg!(feature = "intervals") && snapshot.blocks.is_some() {
        checkpoints(snapshot, extents)?;
    }
    Some(())
}

/// A window's sums must be exactly those of its samples.
#[inline(never)]
fn window(snapshot: &Snapshot<'_>, extents: &Extents<'_>) -> Option<()> {
    require(snapshot.count() <= snapshot.config().window().into())?;
    let mut sums = Sums::default();
    for &sample in snapshot.samples() {
        require(!has_negative_zero(sample))?;
        sums.change(extents.intake.admit(sample[0].get(), sample[1].get()).ok()?.0, 1);
    }
    require(snapshot.head.sums.fits() && sums == snapshot.sums())
}

#[inline]
fn has_negative_zero([truth, prediction]: SavedSample) -> bool {
    let is_negative_zero = |value: f32| value.to_bits() == (-0f32).to_bits();
    is_negative_zero(truth.get()) | is_negative_zero(prediction.get())
}

#[inline(never)]
fn checkpoints(snapshot: &Snapshot<'_>, extents: &Extents<'_>) -> Option<()> {
    require(snapshot.checkpoints.len() <= MOST_CHECKPOINTS)?;
    require(snapshot.tau_total().abs() <= snapshot.count() as f64)?;
    let (mut start, mut counted) = (&SavedSums::ZERO, 0);
    for end in snapshot.checkpoints {
        let count = end.sums.count.get();
        require(count > counted && end.tau_total.get().abs() <= LARGEST_TAU_TOTAL)?;
        block(start, &end.sums, extents)?;
        (start, counted) = (&end.sums, count);
    }
    block(start, &snapshot.head.sums, extents)?;
    // The unfinished block is shorter than the mean of the finished ones.
    let due = counted.checked_div(snapshot.checkpoints.len() as u32).unwrap_or(1);
    require(snapshot.head.sums.count.get() - counted < due)
}

/// Checks the samples that came after the totals `start`, up to the totals `end`.
#[inline(never)]
fn block(start: &SavedSums, end: &SavedSums, extents: &Extents<'_>) -> Option<()> {
    let mut sums = Sums::default();
    require(end.fits())?;
    end.since(start, &mut sums)?;
    each_term(&sums, extents)?;
    covariance(&sums)
}

#[inline(never)]
fn each_term(sums: &Sums, extents: &Extents<'_>) -> Option<()> {
    let [truth, prediction, error] = sums.squares();
    integers(sums.count, sums.truth, truth, extents.whole(Side::Truth))?;
    integers(sums.count, sums.prediction, prediction, extents.whole(Side::Prediction))?;
    errors(sums.count, sums.absolute_error, error, extents)?;
    // The magnitudes exceed the signed sum by twice the negative errors, or the positive ones.
    let excess = sums.absolute_error.checked_sub(sums.prediction.abs_diff(sums.truth))?;
    require(excess % 2 == 0)
}

/// Checks the sums of the magnitudes and of the squares of `count` errors.
pub(super) fn errors(
    count: u32,
    absolute: u64,
    squared: i128,
    extents: &Extents<'_>,
) -> Option<()> {
    let extent = extents.whole(Side::Prediction).less(extents.whole(Side::Truth)).magnitude();
    integers(count, absolute.try_into().ok()?, squared, extent)
}

/// Checks the sum and the sum of squares, below 2^95, of `count` integers within `extent`.
#[inline(never)]
fn integers(count: u32, sum: i64, squares: i128, extent: Extent) -> Option<()> {
    let (low, high) = (i64::from(extent.low), i64::from(extent.high));
    let times = |a: i64, b: i64| i128::from(a) * i128::from(b);
    // No (x - low)(high - x) is negative.
    require(squares <= times(low + high, sum) - times(count.into(), low * high))?;
    // Cauchy-Schwarz: no variance is negative.
    require(times(sum, sum) <= i128::from(count) * squares)?;
    // An integer's square is no smaller than it is, and has its parity.
    require(squares >= sum.unsigned_abs().into() && (squares as i64 ^ sum) & 1 == 0)?;
    // The square of a sum exceeds the sum of squares by products of pairs.
    require(squares <= times(sum, sum) || (count > 1 && low < 0))
}

/// Cauchy-Schwarz again: no correlation lies beyond 1.
#[inline(never)]
fn covariance(sums: &Sums) -> Option<()> {
    let [truth, prediction, shared] = sums.scatter();
    let shared = shared.unsigned_abs();
    require(full_product(shared, shared) <= full_product(truth as u128, prediction as u128))
}

/// The high and low halves of the product of two numbers below 2^127.
#[inline(never)]
fn full_product(a: u128, b: u128) -> (u128, u128) {
    let halves = |value: u128| (value >> 64, u128::from(value as u64));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let middle = a_high * b_low + a_low * b_high;
    let (low, carried) = (a_low * b_low).overflowing_add(middle << 64);
    (a_high * b_high + (middle >> 64) + u128::from(carried), low)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::full_product;

    #[test]
    fn full_products_are_exact() {
        let values = [0, 1, u64::MAX.into(), 1 << 64, 3u128.pow(75), 7u128.pow(44), !0 >> 1];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let (high, low) = full_product(a, b);
            assert_eq!((BigUint::from(high) << 128) + low, BigUint::from(a) * b);
        }
    }
}
