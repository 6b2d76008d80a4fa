//! Puts one array in order and gives each value its mid-rank.
//!
//! Values are sorted by a coarse key, a few bits longer than it takes to tell them apart if they
//! are evenly spread. Each run of equal keys is then sorted again by keys fitted to its own range.
//! A round settles ten or more of a value's 64 bits, so no input needs more than eight.

use super::column::{Array, Value, extremes, ordered_narrow};
use super::grid::EvenSteps;
use super::radix::{SHORT, Sorter, bit_length, item, key, outgrows_cache, payload};
use super::tally::{Ties, doubled_rank};
use crate::arch::float::ordered;

/// The top bit of a coarse key, which keeps a run's new keys apart from the key after the run.
const TAG: u32 = 1 << 31;

/// Fills `items` with each value's doubled mid-rank as the key and its index as the payload, in
/// rising order.
pub(super) fn rank<T: Value>(column: &Array<T>, items: &mut [u64], sorter: &mut Sorter) -> Ties {
    let keys_are_exact = sort_coarsely(column, items, sorter);
    let mut ties = Ties::default();
    let mut start = 0;
    loop {
        start = rank_singles(items, start);
        let rest = items.get_mut(start..).unwrap_or_default();
        let Some(&first) = rest.first() else { return ties };
        let length = rest.iter().take_while(|&&item| key(item) == key(first)).count();
        let tag = rest.get(length).map_or(0, |&next| !key(next) & TAG);
        let run = rest.get_mut(..length).unwrap_or_default();
        if keys_are_exact || !split(column.values, run, tag, sorter) {
            let rank = doubled_rank(start as u32, length as u32);
            run.iter_mut().for_each(|slot| *slot = item(rank, payload(*slot)));
            ties.add_run(length as u32);
            start += length;
        }
    }
}

/// Ranks items from `start` up to the next run of equal keys, and gives that run's position.
#[inline(always)]
fn rank_singles(items: &mut [u64], mut start: usize) -> usize {
    while let Some([current, rest @ ..]) = items.get_mut(start..) {
        if rest.first().is_some_and(|&next| key(next) == key(*current)) {
            break;
        }
        *current = item(doubled_rank(start as u32, 1), payload(*current));
        start += 1;
    }
    start
}

/// Key bits that leave few collisions among this many values.
fn coarse_bits(length: usize) -> u32 {
    (bit_length(length as u64) + 7).min(31)
}

/// Sorts by a key that never falls as the value rises. True if equal keys mean equal values.
fn sort_coarsely<T: Value>(column: &Array<T>, items: &mut [u64], sorter: &mut Sorter) -> bool {
    let values = column.values;
    let indexed = values.iter().enumerate().map(|(index, &value)| (value, index as u32));
    if column.has_tiny {
        leave_one_run(items);
        return false;
    }
    if column.all_steps(|a, b| a <= b) {
        number_runs(indexed, items);
        return true;
    }
    if column.all_steps(|a, b| a >= b) {
        number_runs(indexed.rev(), items);
        return true;
    }
    let mut exact_grid = EvenSteps::for_levels(column, sorter.spare);
    // In a long array, looking a value up again would miss the cache.
    let wants_exact_keys = exact_grid.is_none() && outgrows_cache(values.len());
    if wants_exact_keys && column.is_narrow() {
        let source = indexed.map(|(value, index)| item(ordered_narrow(value), index));
        sorter.sort_from(source, items, 32);
        return true;
    }
    if wants_exact_keys {
        exact_grid = EvenSteps::for_decimals(column);
    }
    if let Some(grid) = exact_grid.or_else(|| EvenSteps::new(column, coarse_bits(values.len()))) {
        let source = indexed.map(move |(value, index)| item(grid.step(value), index));
        sorter.sort_from(source, items, grid.bits);
    } else {
        leave_one_run(items);
    }
    exact_grid.is_some()
}

/// Gives every value the same key, so that [`split`] does all the sorting.
fn leave_one_run(items: &mut [u64]) {
    items.iter_mut().zip(0..).for_each(|(slot, index)| *slot = item(0, index));
}

/// Keys values that are already in order by how many different ones came before.
#[inline(always)]
fn number_runs<T: Value>(sorted: impl Iterator<Item = (T, u32)>, items: &mut [u64]) {
    let (mut previous, mut runs) = (None, 0);
    for (slot, (value, index)) in items.iter_mut().zip(sorted) {
        runs += u32::from(previous.replace(value) != Some(value));
        *slot = item(runs, index);
    }
}

/// Sorts a run by finer keys, each with `tag`. False if its values are all equal.
fn split<T: Value>(values: &[T], run: &mut [u64], tag: u32, sorter: &mut Sorter) -> bool {
    let exact = |item| values.get(payload(item) as usize).map_or(0, |&value| ordered(value));
    let (least, greatest) = extremes(run.iter().map(|&item| exact(item)));
    if least == greatest {
        return false;
    }
    let span_bits = bit_length(greatest - least);
    let bits = if run.len() <= SHORT { 31 } else { coarse_bits(run.len()) }.min(span_bits);
    for slot in run.iter_mut() {
        *slot = item(((exact(*slot) - least) >> (span_bits - bits)) as u32 | tag, payload(*slot));
    }
    sorter.sort(run, bits);
    true
}
