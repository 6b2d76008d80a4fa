//! Sorts a window's slots all at once, in O(W log W), with no recursion.

use super::ring::{at, joined, set};

/// Sorts `slots` by their first keys and then their second, keeping equals in order. Gives the
/// number of pairs that changed order. `spare` is at least as long.
#[inline(never)]
pub(super) fn merge_sort(slots: &mut [u32], spare: &mut [u32], keys: &[&[i32]; 2]) -> i64 {
    let (mut reordered, mut width) = (0, 1);
    while width < slots.len() {
        let mut rest = &mut *slots;
        while let Some(pair) = rest.split_off_mut(..rest.len().min(2 * width))
            && pair.len() > width
        {
            reordered += merge(pair, spare.get_mut(..width).unwrap_or_default(), keys);
        }
        width *= 2;
    }
    reordered
}

/// Merges two sorted runs that lie side by side, of which the first is as long as `spare`.
#[inline(never)]
fn merge(runs: &mut [u32], spare: &mut [u32], keys: &[&[i32]; 2]) -> i64 {
    spare.iter_mut().zip(&*runs).for_each(|(copy, &slot)| *copy = slot);
    let (mut reordered, mut next) = (0, spare.len());
    let mut place = 0;
    for &early in &*spare {
        let early_key = key(keys, early);
        while let Some(&late) = runs.get(next)
            && key(keys, late) < early_key
        {
            set(runs, place, late);
            (place, next) = (place + 1, next + 1);
        }
        set(runs, place, early);
        place += 1;
        reordered += (next - spare.len()) as i64;
    }
    reordered
}

#[inline(always)]
fn key(keys: &[&[i32]; 2], slot: u32) -> i64 {
    joined(at(keys[0], slot as usize), at(keys[1], slot as usize))
}

/// The pairs of sorted slots that share their first key, and those that share both.
#[inline(never)]
pub(super) fn tied_pairs(slots: &[u32], keys: &[&[i32]; 2]) -> [i64; 2] {
    // No sample's key is the least integer.
    let (mut pairs, mut equal_before, mut previous) = ([0; 2], [0u32; 2], i64::MIN);
    for &slot in slots {
        let changed = key(keys, slot) ^ core::mem::replace(&mut previous, key(keys, slot));
        equal_before[0] = if changed >> 32 == 0 { equal_before[0] + 1 } else { 0 };
        equal_before[1] = if changed == 0 { equal_before[1] + 1 } else { 0 };
        pairs = [pairs[0] + i64::from(equal_before[0]), pairs[1] + i64::from(equal_before[1])];
    }
    pairs
}
