//! Puts rows in order, and finds each truth's prediction.

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::record::{listed, quoted};
use super::sheet::Sheet;
use super::time::TICKS;
use crate::output::counted;

/// In place of a row, where a truth has no prediction.
pub(super) const ABSENT: u32 = u32::MAX;

/// Keys are first split into two to this power parts.
const SPLIT_BITS: u32 = 11;

/// From about here, neighbouring whole numbers are one time.
const LARGEST_EXACT_TIME: f64 = 4e15;

/// A row's label, time and number in one integer, which sorts faster than a tuple.
fn packed(sheet: &Sheet, rank: impl Fn(u32) -> u32, row: u32) -> u128 {
    let (label, time) = (rank(sheet.labels().of(row)), sheet.time(row));
    let time = if time < 0.0 { !time.to_bits() } else { time.to_bits() | 1 << 63 };
    u128::from(label) << 96 | u128::from(time) << 32 | u128::from(row)
}

/// The truth's rows by label and then time, less those that repeat a key. `others` are the sheets
/// of predictions.
pub(super) fn order(sheet: &Sheet, others: &[Sheet], skip_bad: bool) -> Result<Vec<u32>> {
    let has_same_keys = |other: &Sheet| {
        other.times == sheet.times
            && (0..sheet.rows.max(other.rows))
                .all(|row| other.labels().raw(row) == sheet.labels().raw(row))
    };
    let is_in_step = || others.iter().all(has_same_keys);
    Ok(match sorted_keys(sheet, |label| label, skip_bad, is_in_step)? {
        Some(keys) => keys.iter().map(|&key| key as u32).collect(),
        None => (0..sheet.rows).collect(),
    })
}

/// The [`packed`] rows in order, less repeats; or `None` if the sheet is in order already. `rank`
/// gives each label's place, and `is_in_step` whether rows could pair by position instead.
fn sorted_keys(
    sheet: &Sheet,
    rank: impl Fn(u32) -> u32,
    skip_bad: bool,
    is_in_step: impl Fn() -> bool,
) -> Result<Option<Vec<u128>>> {
    let keys = (0..sheet.rows).map(|row| packed(sheet, &rank, row));
    if !sheet.plan.is_keyed() || keys.clone().is_sorted_by(|a, b| a >> 32 < b >> 32) {
        return Ok(None);
    }
    let mut keys = sorted(keys, sheet.rows as usize);
    let repeats = keys.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32);
    let repeats = repeats.map(|pair| (pair[1] as u32, pair[0] as u32));
    if !skip_bad && let Some((again, first)) = repeats.clone().min() {
        let (place, first_place, time) =
            (sheet.place(again), sheet.place(first), sheet.time(again));
        ensure!(
            !time.is_finite() || time.abs() < LARGEST_EXACT_TIME * TICKS,
            "{place}: the time is too large to tell from that at {first_place}, since only 15 digits are kept. Count from the recording's start"
        );
        let is_copy = |(a, b): (u32, u32)| {
            let mut columns = sheet.columns.iter().map(|column| &column.values);
            columns.all(|of| of[a as usize].to_bits() == of[b as usize].to_bits())
        };
        let unused = sheet.plan.unused.iter().map(|&column| &sheet.names[column]);
        let advice = if repeats.clone().all(is_copy) || 4 * repeats.count() <= sheet.rows as usize {
            "If such rows are only repeats, keep the first of each with --skip-bad".into()
        } else if !sheet.plan.unused.is_empty() {
            format!("Name the whole key with --key; the other columns are {}", listed(unused))
        } else if !sheet.plan.by.iter().all(|by| sheet.plan.label.contains(by)) {
            "To score several predictions of each row, give each set a file".into()
        } else if is_in_step() {
            "To take the rows in the order that they have, give --by-position".into()
        } else {
            "Add a column that tells such rows apart".to_owned()
        };
        bail!("{place}: duplicate key {}, first seen at {first_place}. {advice}", sheet.key(again));
    }
    keys.dedup_by_key(|key| *key >> 32);
    Ok(Some(keys))
}

/// Splits the keys by label as they are gathered, so that each part is sorted within the cache.
fn sorted(keys: impl Iterator<Item = u128> + Clone, count: usize) -> Vec<u128> {
    let highest = keys.clone().map(|key| (key >> 96) as u32).max().unwrap_or(0);
    let shift = (u32::BITS - highest.leading_zeros()).saturating_sub(SPLIT_BITS);
    let part = |key: u128| ((key >> 96) as u32 >> shift) as usize;
    let mut lengths = [0; 1 << SPLIT_BITS];
    keys.clone().for_each(|key| lengths[part(key)] += 1);
    let mut sorted = vec![0; count];
    let mut rest = &mut sorted[..];
    let mut parts: Vec<_> =
        lengths.iter().flat_map(|&length| rest.split_off_mut(..length)).collect();
    let mut filled = [0; 1 << SPLIT_BITS];
    for key in keys {
        parts[part(key)][filled[part(key)]] = key;
        filled[part(key)] += 1;
    }
    parts.into_par_iter().for_each(|part| part.sort_unstable());
    sorted
}

/// One system's rows, matched to the truth's.
pub(super) struct Matches {
    /// For each row of the truth's sheet, the prediction's row or [`ABSENT`].
    pub rows: Vec<u32>,
    pub duplicates: usize,
    pub without_truth: usize,
}

/// `order` is the truth's.
pub(super) fn join(
    truth: &Sheet,
    order: &[u32],
    predicted: &Sheet,
    skip_bad: bool,
) -> Result<Matches> {
    if !predicted.plan.is_keyed() {
        same_length([truth, predicted], [truth.rows, predicted.rows], "")?;
        return Ok(Matches { rows: (0..truth.rows).collect(), duplicates: 0, without_truth: 0 });
    }
    // Labels that the truth lacks sort after all that it has.
    let ranks = truth.labels().names.numbers_of(&predicted.labels().names);
    let rank = |label: u32| ranks.get(label as usize).copied().unwrap_or(0);
    for (label, (&count, &rank)) in predicted.counts.iter().zip(&ranks).enumerate() {
        let name = format!(" for {}", quoted(predicted.labels().names.name(label as u32)));
        same_length(
            [truth, predicted],
            [*truth.counts.get(rank as usize).unwrap_or(&count), count],
            &name,
        )?;
    }
    // Merging the sorted keys themselves spares a cache miss for each row of a scrambled file.
    let key = |row| packed(predicted, rank, row);
    Ok(match sorted_keys(predicted, rank, skip_bad, || false)? {
        Some(keys) => merge(truth, order, predicted, keys.into_iter()),
        None => merge(truth, order, predicted, (0..predicted.rows).map(key)),
    })
}

fn merge(
    truth: &Sheet,
    truth_order: &[u32],
    predicted: &Sheet,
    keys: impl ExactSizeIterator<Item = u128>,
) -> Matches {
    let (mut rows, mut matched) = (vec![ABSENT; truth.rows as usize], 0);
    let (distinct, mut candidates) = (keys.len(), keys.peekable());
    for &row in truth_order {
        let wanted = packed(truth, |label| label, row) >> 32;
        while let Some(key) = candidates.next_if(|key| key >> 32 <= wanted) {
            if key >> 32 == wanted {
                rows[row as usize] = key as u32;
                matched += 1;
            }
        }
    }
    let duplicates = predicted.rows as usize - distinct;
    Matches { rows, duplicates, without_truth: distinct - matched }
}

fn same_length(sheets: [&Sheet; 2], lengths: [u32; 2], part: &str) -> Result<()> {
    let [own, other] = [0, 1]
        .map(|at| format!("{} has {}", sheets[at].name, counted(lengths[at] as usize, "row")));
    ensure!(
        lengths[0] == lengths[1],
        "{own} but {other}{part}, and there is no key to join them by"
    );
    Ok(())
}
