//! Finds the value that sorting would put at an index, in linear time.

use super::column::{Array, Value, extremes, from_ordered};
use super::radix::bit_length;
use crate::arch::float::ordered;

/// Narrows the candidates down, a digit at a time. `keys` is as long as the column, and
/// `counters` holds at least two.
pub(super) fn nth<T: Value>(
    column: &Array<T>,
    mut index: u32,
    mut keys: &mut [u64],
    counters: &mut [u32],
) -> f64 {
    keys.iter_mut().zip(column.values).for_each(|(key, &value)| *key = ordered(value));
    let width = bit_length(counters.len() as u64 / 2);
    let (mut least, mut greatest) = column.extremes;
    while least < greatest {
        let shift = bit_length(greatest - least).saturating_sub(width);
        let digit = |key: u64| ((key - least) >> shift) as usize;
        counters.fill(0);
        for &key in &*keys {
            if let Some(count) = counters.get_mut(digit(key)) {
                *count += 1;
            }
        }
        let mut wanted = 0;
        while let Some(rest) = counters.get(wanted).and_then(|&count| index.checked_sub(count)) {
            (index, wanted) = (rest, wanted + 1);
        }
        let mut kept = 0;
        for position in 0..keys.len() {
            let Some(&key) = keys.get(position) else { break };
            if let Some(slot) = keys.get_mut(kept) {
                *slot = key;
            }
            kept += usize::from(digit(key) == wanted);
        }
        keys = keys.get_mut(..kept).unwrap_or_default();
        (least, greatest) = extremes(keys.iter().copied());
    }
    from_ordered(least)
}
