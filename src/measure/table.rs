//! Summaries of a table of counts. Each is an exact sum of integers, in at most one pass.

use core::ops::Range;

use super::counts::{STRIP, Side, Table};
use super::precision::{Cut, End, PrecisionAt, Threshold};
use super::summary::{PairKinds, RankSums};
use crate::arch::float::{larger, smaller, to_f64};
use crate::arch::multiply::product;
use crate::{Result, Scale, Status};

/// A cell that holds samples, and how the other samples lie around it.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The level of the truth.
    pub row: usize,
    /// The level of the prediction.
    pub column: usize,
    /// The samples in the cell.
    pub count: u64,
    /// The samples in earlier rows, and in those and this one.
    pub rows_below: [u64; 2],
    /// The samples in earlier columns, and in those and this one.
    pub columns_below: [u64; 2],
    /// The samples below each corner of the cell, by row and then by column.
    pub corners: [[u64; 2]; 2],
}

/// Visits each cell that holds samples, row by row.
#[inline]
pub fn for_each_cell(table: &(impl Table + ?Sized), mut visit: impl FnMut(&Cell)) {
    let mut rows_below = [0; 2];
    for row in 0..table.rows() {
        rows_below = [rows_below[1], rows_below[1] + table.in_rows(row..row + 1)];
        // The samples to the left: in all rows, in earlier ones, and in this one.
        let (mut all_left, mut above_left, mut left, mut skipped) = (0, 0, 0, false);
        for index in 0..table.columns().div_ceil(STRIP) {
            if left == rows_below[1] - rows_below[0] {
                break;
            }
            let counts = table.strip(row..row + 1, index);
            if counts.iter().sum::<u64>() == 0 {
                skipped = true;
                continue;
            }
            if core::mem::take(&mut skipped) {
                (all_left, above_left) =
                    (table.in_columns(0..STRIP * index), table.below(row, STRIP * index));
            }
            let (above, all) = (table.strip(0..row, index), table.strip(0..table.rows(), index));
            for at in 0..STRIP {
                let (count, upper) = (counts[at], [above_left, above_left + above[at]]);
                let columns_below = [all_left, all_left + all[at]];
                if count != 0 {
                    let corners = [upper, [upper[0] + left, upper[1] + left + count]];
                    let column = STRIP * index + at;
                    visit(&Cell { row, column, count, rows_below, columns_below, corners });
                }
                (all_left, above_left, left) = (columns_below[1], upper[1], left + count);
            }
        }
    }
}

/// Sorts every pair of a table's samples by kind, given its concordant less discordant pairs. A sum
/// of squared counts is the ordered pairs that share a cell, a row or a column.
#[inline(never)]
pub fn pair_kinds(table: &(impl Table + ?Sized), score: i128) -> PairKinds {
    let (count, mut cells) = (total(table), 0);
    for_each_count(table, |_, _, count| cells += product(count, count));
    let [rows, columns] = sum_over_margins(table, |count| product(count, count));
    let ordered = (product(count, count) - rows - columns + cells) >> 1;
    let half = |twice: i128| to_f64(twice >> 1);
    PairKinds {
        concordant: half(ordered + score),
        discordant: half(ordered - score),
        truth_tied: half(rows - cells),
        prediction_tied: half(columns - cells),
        both_tied: half(cells - i128::from(count)),
    }
}

/// Visits each cell that holds samples with its row, its column and its count, row by row.
#[inline]
pub fn for_each_count(table: &(impl Table + ?Sized), mut visit: impl FnMut(usize, usize, u64)) {
    for row in 0..table.rows() {
        let mut left = table.in_rows(row..row + 1);
        for index in 0..table.columns().div_ceil(STRIP) {
            if left == 0 {
                break;
            }
            for (column, &count) in (STRIP * index..).zip(&table.strip(row..row + 1, index)) {
                if count != 0 {
                    left -= count;
                    visit(row, column, count);
                }
            }
        }
    }
}

/// The sums of a term of each row's samples, and of each column's.
#[inline(never)]
fn sum_over_margins(table: &(impl Table + ?Sized), term: impl Fn(u64) -> i128) -> [i128; 2] {
    [
        (0..table.rows()).map(|row| term(table.in_rows(row..row + 1))).sum(),
        (0..table.columns()).map(|column| term(table.in_columns(column..column + 1))).sum(),
    ]
}

/// The sums behind Spearman's rho. A rank is the samples below a level less those above it.
#[inline(never)]
pub fn rank_sums(table: &impl Table) -> RankSums {
    let (all, mut sums) = (total(table), RankSums::default());
    let rank = |before: u64, own: u64| (2 * before + own) as i64 - all as i64;
    for index in 0..table.columns().div_ceil(STRIP) {
        let mut before = table.in_columns(0..STRIP * index);
        let column_ranks = table.strip(0..table.rows(), index).map(|own| {
            before += own;
            rank(before - own, own)
        });
        let mut before = 0;
        for row in 0..table.rows() {
            let own = table.in_rows(row..row + 1);
            if own != 0 {
                let terms = table.strip(row..row + 1, index).into_iter().zip(column_ranks);
                let in_strip: i128 =
                    terms.map(|(count, rank)| i128::from(count as i64) * i128::from(rank)).sum();
                sums.cross += in_strip * i128::from(rank(before, own));
            }
            before += own;
        }
    }
    // A tie of t samples takes t^3 / 3 from the squares. Times 3, `THIRD` is 1 modulo 2^128:
    // firmware has no 128-bit division.
    const THIRD: i128 = (u128::MAX / 3 * 2 + 1) as i128;
    let cube = |count: u64| product(count, count) * i128::from(count);
    [sums.truth, sums.prediction] =
        sum_over_margins(table, cube).map(|ties| (cube(all) - ties).wrapping_mul(THIRD));
    sums
}

/// The number of samples.
#[inline]
pub fn total(table: &(impl Table + ?Sized)) -> u64 {
    table.in_rows(0..table.rows())
}

/// The bins that lie in some levels.
#[inline]
fn bins_of(table: &impl Table, side: Side, levels: Range<u32>) -> Range<usize> {
    table.first_bin(side, levels.start)..table.first_bin(side, levels.end)
}

/// The samples whose truth, and whose prediction's nearest level, lie in these ranges of levels.
pub fn confusion(table: &impl Table, truth: Range<u32>, predicted: Range<u32>) -> u64 {
    table.count_in(bins_of(table, Side::Truth, truth), bins_of(table, Side::Prediction, predicted))
}

/// The same for one side alone.
pub fn margin(table: &impl Table, side: Side, levels: Range<u32>) -> u64 {
    let bins = bins_of(table, side, levels);
    if side == Side::Truth { table.in_rows(bins) } else { table.in_columns(bins) }
}

/// Visits each cell that holds samples, with its true level, predicted level and count.
pub fn for_each_level_pair(table: &impl Table, mut visit: impl FnMut(u32, u32, u64)) {
    for_each_count(table, |row, column, count| {
        visit(table.level_of(Side::Truth, row), table.level_of(Side::Prediction, column), count);
    });
}

/// The samples of a column in the rows before `row`, and in the rest.
#[inline(always)]
pub(crate) fn split_column(table: &impl Table, row: usize, column: usize) -> [u64; 2] {
    let before = table.count_in(0..row, column..column + 1);
    [before, table.in_columns(column..column + 1) - before]
}

/// Visits each column in turn with its samples whose truth is below a level, and the rest.
#[inline(always)]
pub(crate) fn split_columns(table: &impl Table, level: u32, visit: &mut dyn FnMut([u64; 2])) {
    let row = table.first_bin(Side::Truth, level);
    (0..table.columns()).for_each(|column| visit(split_column(table, row, column)));
}

/// The first of `0..length` that passes a test which all later ones pass too, or else `length`.
#[inline]
pub(crate) fn first_where(length: usize, passes: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = low + (high - low) / 2;
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

/// The most that the bins may move a precision@k.
const MOST_DOUBT: f64 = 0.05;

/// The samples at and beyond the cut of a precision@k.
///
/// The truths in a bin count as spread evenly over it, and the predictions as in no order. If that
/// could move the precision by more than `MOST_DOUBT`, the bins are too coarse.
#[inline(never)]
pub fn cut(table: &impl Table, scale: &Scale, at: &PrecisionAt) -> Result<Cut> {
    let (columns, total) = (table.columns(), total(table));
    let places = at.places(total)?;
    let (row, hit_share) = threshold_row(table, scale, at, total);
    let hits = |columns: Range<usize>| {
        let wholly = table.count_in(beyond(at.end, row, table.rows()), columns.clone());
        wholly as i64 as f64 + hit_share * table.count_in(row..row + 1, columns) as i64 as f64
    };
    let index = at.end.cut_index(places, total);
    let column = first_where(columns, |column| table.in_columns(0..column + 1) > index);
    let (tied, beyond) = (column..column + 1, beyond(at.end, column, columns));
    let cut = Cut {
        places: places as i64 as f64,
        beyond: table.in_columns(beyond.clone()) as i64 as f64,
        hits_beyond: hits(beyond.clone()),
        tied: table.in_columns(tied.clone()) as i64 as f64,
        hits_tied: hits(tied.clone()),
    };
    let may_differ = table.may_differ(Side::Prediction, column);
    // The model may well order the truths that share the threshold's bin.
    let at_threshold = |columns| table.count_in(row..row + 1, columns) as i64 as f64;
    let picked_at_threshold =
        at_threshold(beyond) + at_threshold(tied) * (cut.places - cut.beyond) / cut.tied;
    let doubt = picked_at_threshold * hit_share * (1.0 - hit_share)
        + if may_differ { cut.doubtful_hits() } else { 0.0 };
    if doubt > MOST_DOUBT * cut.places { Err(Status::BinsTooCoarse) } else { Ok(cut) }
}

/// The bins past one, towards an end of an axis.
fn beyond(end: End, bin: usize, bins: usize) -> Range<usize> {
    if end == End::Highest { bin + 1..bins } else { 0..bin }
}

/// The row that the threshold lies in or before, and the share of its truths that are hits.
#[inline(never)]
fn threshold_row(table: &impl Table, scale: &Scale, at: &PrecisionAt, total: u64) -> (usize, f64) {
    let (rows, values) = (table.rows(), |row| table.values(Side::Truth, row));
    let (row, share) = match at.threshold {
        Threshold::Median => {
            let median = at.end.median_index(total);
            let row = first_where(rows, |row| table.in_rows(0..row + 1) > median);
            let wanted = (total / 2).saturating_sub(table.in_rows(beyond(at.end, row, rows)));
            let [low, high] = values(row);
            (
                row,
                if low < high {
                    wanted as i64 as f64 / table.in_rows(row..row + 1) as i64 as f64
                } else {
                    0.0
                },
            )
        }
        Threshold::Value(mark) => {
            let mark = mark - f64::from(scale.min());
            let row = first_where(rows.saturating_sub(1), |row| values(row)[1] >= mark);
            let [low, high] = values(row);
            let past = if at.end == End::Highest { high - mark } else { mark - low };
            (row, if low < high { past / (high - low) } else { f64::from(u8::from(past > 0.0)) })
        }
    };
    (row, smaller(larger(share, 0.0), 1.0))
}
