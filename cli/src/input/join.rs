//! Puts rows in order, and finds each truth's prediction.

use anyhow::{Result, bail, ensure};

use rayon::prelude::*;

use super::plan::{Clock, Plan};
use super::position::{check_columns, check_gaps};
use super::sheet::{Sheet, TICKS};
use crate::output::counted;

/// In place of a row, where a truth has no prediction.
pub(super) const ABSENT: u32 = u32::MAX;

/// Keys are first split into two to this power parts.
const SPLIT_BITS: u32 = 11;

/// From about here, neighbouring whole numbers are one time.
const LARGEST_EXACT_TIME: f64 = 4e15;

/// A sheet's rows in the order of their keys.
pub(super) struct Ordered {
    pub rows: Vec<u32>,
    /// The rows left out for repeating an earlier one's key.
    pub duplicates: usize,
}

/// A row's label, time and number in one integer, which sorts faster than a tuple.
fn packed(sheet: &Sheet, rank: impl Fn(u32) -> u32, row: u32) -> u128 {
    let (label, time) = (rank(sheet.labels.of(row)), sheet.time(row));
    let time = if time < 0.0 { !time.to_bits() } else { time.to_bits() | 1 << 63 };
    u128::from(label) << 96 | u128::from(time) << 32 | u128::from(row)
}

/// Sorts by label and then time.
pub(super) fn order(sheet: &Sheet, plan: &Plan, skip_bad: bool) -> Result<Ordered> {
    let rows: Vec<_> = match sorted_keys(sheet, plan, |label| label, skip_bad)? {
        Some(keys) => keys.iter().map(|&key| key as u32).collect(),
        None => (0..sheet.rows).collect(),
    };
    Ok(Ordered { duplicates: sheet.rows as usize - rows.len(), rows })
}

/// The [`packed`] rows in order, less repeats; or `None` if the sheet is in order already. `rank`
/// gives each label's place.
fn sorted_keys(
    sheet: &Sheet,
    plan: &Plan,
    rank: impl Fn(u32) -> u32,
    skip_bad: bool,
) -> Result<Option<Vec<u128>>> {
    let keys = (0..sheet.rows).map(|row| packed(sheet, &rank, row));
    if !plan.is_keyed() || keys.clone().is_sorted_by(|a, b| a >> 32 < b >> 32) {
        return Ok(None);
    }
    let mut keys = sorted(keys, sheet.rows as usize);
    let repeats = keys.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32);
    if !skip_bad
        && let Some((again, first)) = repeats.map(|pair| (pair[1] as u32, pair[0] as u32)).min()
    {
        ensure!(
            sheet.time(again).abs() < LARGEST_EXACT_TIME * TICKS,
            "{}: the time is too large to tell from that at {}, since only 15 digits are kept. Count from the recording's start, or give --by-position",
            sheet.place(again),
            sheet.place(first)
        );
        bail!(
            "{}: duplicate key {}, first seen at {}. Name the whole key with --key, keep the first with --skip-bad, or give --by-position",
            sheet.place(again),
            sheet.key(again),
            sheet.place(first)
        );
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
    /// For each column, whether it was paired by its name or place alone, and repeats the truth.
    pub copies: Vec<bool>,
}

impl Matches {
    /// The first row of the truth's column `own` whose partner in `other` has another value.
    pub fn first_difference(&self, own: &[f64], other: &[f64]) -> Option<usize> {
        own.iter().zip(&self.rows).position(|(own, &row)| {
            other
                .get(row as usize)
                .is_some_and(|other| own != other && !(own.is_nan() && other.is_nan()))
        })
    }
}

pub(super) fn join(
    truth: &Sheet,
    truth_order: &[u32],
    predicted: &Sheet,
    plan: &Plan,
    skip_bad: bool,
) -> Result<Matches> {
    let mut matches = if plan.is_keyed() {
        by_key(truth, truth_order, predicted, plan, skip_bad)?
    } else {
        by_position(truth, predicted, plan)?
    };
    if plan.checks_position {
        check_columns(truth, predicted, plan, &matches)?;
    }
    let is_copy = |column: usize| {
        plan.is_guessed
            && truth.has_namesake(predicted, column)
            && matches.rows.iter().any(|&row| row != ABSENT)
            && matches.first_difference(&truth.values[column], &predicted.values[column]).is_none()
    };
    matches.copies = (0..plan.values.len()).map(is_copy).collect();
    if let (Some(spare), false) = (&plan.spare, matches.copies.contains(&false)) {
        bail!(
            "{}: '{}' only repeats the column in {}, so the prediction may be '{spare}'; choose with --truth and --prediction",
            predicted.files[0],
            predicted.names[0],
            truth.files[0]
        );
    }
    Ok(matches)
}

fn by_key(
    truth: &Sheet,
    truth_order: &[u32],
    predicted: &Sheet,
    plan: &Plan,
    skip_bad: bool,
) -> Result<Matches> {
    // Labels that the truth lacks sort after all that it has.
    let ranks = truth.labels.names.numbers_of(&predicted.labels.names);
    let rank = |label: u32| ranks.get(label as usize).copied().unwrap_or(0);
    if plan.clock == Clock::Position {
        check_lengths(truth, predicted, plan, &ranks)?;
    }
    // Merging the sorted keys themselves spares a cache miss for each row of a scrambled file.
    Ok(match sorted_keys(predicted, plan, rank, skip_bad)? {
        Some(keys) => merge(truth, truth_order, predicted, keys.into_iter()),
        None => merge(
            truth,
            truth_order,
            predicted,
            (0..predicted.rows).map(|row| packed(predicted, rank, row)),
        ),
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
    Matches {
        rows,
        duplicates: predicted.rows as usize - distinct,
        without_truth: distinct - matched,
        copies: Vec::new(),
    }
}

fn by_position(truth: &Sheet, predicted: &Sheet, plan: &Plan) -> Result<Matches> {
    check_gaps([(truth, 0), (predicted, 0)], plan)?;
    same_length([truth, predicted].map(|sheet| (&*sheet.files[0], sheet.rows)))?;
    if let Some(row) = truth.times.iter().zip(&predicted.times).position(|(a, b)| a != b) {
        bail!(
            "{}: the row's index differs from that at {}. Join on it with --key 1, or give --by-position",
            predicted.place(row as u32),
            truth.place(row as u32)
        );
    }
    Ok(Matches {
        rows: (0..truth.rows).collect(),
        duplicates: 0,
        without_truth: 0,
        copies: Vec::new(),
    })
}

/// For folders with no times, whose labels are their files.
fn check_lengths(truth: &Sheet, predicted: &Sheet, plan: &Plan, ranks: &[u32]) -> Result<()> {
    for (file, &rank) in ranks.iter().enumerate() {
        if (rank as usize) < truth.extents.len() {
            let files = [(truth, rank as usize), (predicted, file)];
            check_gaps(files, plan)?;
            same_length(
                files.map(|(sheet, file)| (&*sheet.files[file], sheet.extents[file].rows)),
            )?;
        }
    }
    Ok(())
}

fn same_length([truth, predicted]: [(&str, u32); 2]) -> Result<()> {
    ensure!(
        truth.1 == predicted.1,
        "{} has {} but {} has {}, and there is no key to join them by",
        truth.0,
        counted(truth.1 as usize, "row"),
        predicted.0,
        counted(predicted.1 as usize, "row")
    );
    Ok(())
}
