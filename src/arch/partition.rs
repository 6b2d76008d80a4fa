//! A stable partition that counts the pairs it reorders.

#[cfg(vectors)]
use fearless_simd::prelude::*;

/// How far a partition has got.
#[derive(Default)]
struct Progress {
    /// Values below the pivot, now at the front.
    low: usize,
    /// The other values, now in the spare.
    high: usize,
    /// The sum of the positions that the low values came from.
    positions: u64,
}

/// Moves the values below `pivot` to the front, keeping the order on each side. Gives their
/// number, and how many pairs changed order. `spare` is at least as long as `values`.
pub(crate) fn partition(values: &mut [u32], spare: &mut [u32], pivot: u32) -> (usize, u64) {
    #[cfg(vectors)]
    let mut done = super::vectors::dispatch!(simd => whole_vectors(simd, values, spare, pivot));
    #[cfg(not(vectors))]
    let mut done = Progress::default();

    for position in done.low + done.high..values.len() {
        let Some(&value) = values.get(position) else { break };
        // Writing to both sides spares a branch that no CPU could predict.
        if let (Some(low), Some(high)) = (values.get_mut(done.low), spare.get_mut(done.high)) {
            (*low, *high) = (value, value);
        }
        let is_low = value < pivot;
        done.low += usize::from(is_low);
        done.high += usize::from(!is_low);
        done.positions += position as u64 * u64::from(is_low);
    }
    for (slot, &value) in values.iter_mut().skip(done.low).zip(&*spare) {
        *slot = value;
    }
    let low = done.low as u64;
    (done.low, done.positions - low * low.saturating_sub(1) / 2)
}

#[cfg(vectors)]
#[inline(always)]
fn whole_vectors<S: Simd>(simd: S, values: &mut [u32], spare: &mut [u32], pivot: u32) -> Progress {
    let width = S::u32s::LEN;
    let lanes = S::u32s::from_fn(simd, |lane| lane as u32);
    let (pivot, zero) = (S::u32s::splat(simd, pivot), S::u32s::splat(simd, 0));
    let (mut done, mut low_lanes, mut start) = (Progress::default(), zero, 0);
    while let Some(block) = values.get(start..).and_then(|rest| rest.get(..width)) {
        let block = S::u32s::from_slice(simd, block);
        let is_low = block.simd_lt(pivot);
        let low = values.get_mut(done.low..).and_then(|rest| rest.get_mut(..width));
        let high = spare.get_mut(done.high..).and_then(|rest| rest.get_mut(..width));
        let (Some(low), Some(high)) = (low, high) else { break };
        // A whole vector is stored, but only over values that have been read.
        block.compress(is_low).store_slice(low);
        block.compress(!is_low).store_slice(high);
        let lows = is_low.to_bitmask().count_ones() as usize;
        low_lanes += is_low.select(lanes, zero);
        done.positions += start as u64 * lows as u64;
        done.low += lows;
        done.high += width - lows;
        start += width;
    }
    done.positions += low_lanes.as_slice().iter().map(|&sum| u64::from(sum)).sum::<u64>();
    done
}
