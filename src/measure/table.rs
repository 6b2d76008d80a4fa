//! Summaries of a table of counts, in at most one pass and with no scratch memory.

use core::ops::Range;

use super::precision::{Cut, End, PrecisionAt, Threshold};
use crate::summary::{NARROW_TILE, PairKinds, RankSums, TILE, Table};
use crate::{Result, Scale};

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

impl Cell {
    /// Adds the pairs that the cell's samples make with each other and with earlier cells.
    #[inline(always)]
    pub(crate) fn add_pairs(&self, kinds: &mut PairKinds) {
        let pairs_with = |others: u64| self.count as i64 as f64 * others as i64 as f64;
        let [above, through] = self.corners;
        kinds.concordant += pairs_with(above[0]);
        kinds.discordant += pairs_with(self.rows_below[0] - above[1]);
        kinds.truth_tied += pairs_with(through[0] - above[0]);
        kinds.prediction_tied += pairs_with(above[1] - above[0]);
        kinds.both_tied += pairs_with(self.count - 1) * 0.5;
    }

    /// Adds the cell's mid-ranks among `total` samples.
    #[inline(always)]
    pub(crate) fn add_ranks(&self, total: u64, sums: &mut RankSums) {
        let rank = |[below, through]: [u64; 2]| (below + through) as i64 - total as i64;
        sums.add(rank(self.rows_below), rank(self.columns_below), self.count);
    }
}

/// Visits each cell that holds samples. The order differs between targets only for a table so
/// small that doubles count its pairs exactly.
#[inline]
pub fn for_each_cell(table: &(impl Table + ?Sized), visit: impl FnMut(&Cell)) {
    let wide = TILE == NARROW_TILE || total(table) < 1 << 26;
    scan(table, wide, visit);
}

/// [`for_each_cell`] in the same order on every target, for sums that round.
#[inline]
pub(crate) fn for_each_cell_in_fixed_order(
    table: &(impl Table + ?Sized),
    visit: impl FnMut(&Cell),
) {
    scan(table, TILE == NARROW_TILE, visit);
}

#[inline(always)]
fn scan(table: &(impl Table + ?Sized), wide: bool, mut visit: impl FnMut(&Cell)) {
    let (rows, columns) = (table.rows(), table.columns());
    let width = if wide { TILE } else { NARROW_TILE };
    let below_tile = |row: usize, first_column: usize, below: &mut [u64; TILE + 1]| {
        if TILE == NARROW_TILE || wide {
            return table.below_tile(row, first_column, below);
        }
        // The columns past the narrow tile seem empty.
        for at in 0..=NARROW_TILE {
            below[at..].fill(table.below(row, first_column + at));
        }
    };
    let (mut margin, mut through) = ([0; TILE + 1], [0; TILE + 1]);
    for first_column in (0..columns.div_ceil(width)).map(|tile| tile * width) {
        below_tile(rows, first_column, &mut margin);
        let (mut above, mut rows_below) = ([0; TILE + 1], [0; 2]);
        for row in 0..rows {
            if above[TILE] - above[0] == margin[TILE] - margin[0] {
                break;
            }
            rows_below = [rows_below[1], table.below(row + 1, columns)];
            if rows_below[0] == rows_below[1] {
                continue;
            }
            below_tile(row + 1, first_column, &mut through);
            for at in 0..TILE {
                let corners = [[above[at], above[at + 1]], [through[at], through[at + 1]]];
                let count = (corners[1][1] - corners[1][0]) - (corners[0][1] - corners[0][0]);
                if count != 0 {
                    let (column, columns_below) = (first_column + at, [margin[at], margin[at + 1]]);
                    visit(&Cell { row, column, count, rows_below, columns_below, corners });
                }
            }
            above = through;
        }
    }
}

/// Sorts every pair of a table's samples by kind.
pub fn pair_kinds(table: &(impl Table + ?Sized)) -> PairKinds {
    let mut kinds = PairKinds::default();
    for_each_cell(table, |cell| cell.add_pairs(&mut kinds));
    kinds
}

/// The sums behind Spearman's rho.
pub fn rank_sums(table: &impl Table) -> RankSums {
    let (mut sums, total) = (RankSums::default(), total(table));
    for_each_cell(table, |cell| cell.add_ranks(total, &mut sums));
    sums
}

/// The number of samples.
pub fn total(table: &(impl Table + ?Sized)) -> u64 {
    table.below(table.rows(), table.columns())
}

/// The samples in a rectangle of rows and columns.
#[inline(never)]
pub fn count_in(table: &impl Table, rows: Range<usize>, columns: Range<usize>) -> u64 {
    let below = |row| table.below(row, columns.end) - table.below(row, columns.start);
    if rows.is_empty() || columns.is_empty() { 0 } else { below(rows.end) - below(rows.start) }
}

/// How many columns make one level of the truth.
#[inline]
pub fn columns_per_level(table: &impl Table) -> usize {
    table.columns().checked_div(table.rows()).unwrap_or(1).max(1)
}

/// The samples whose truth, and whose prediction's nearest level, lie in these ranges of levels.
#[inline]
pub fn confusion(table: &impl Table, truth: Range<u32>, predicted: Range<u32>) -> u64 {
    let finer = columns_per_level(table);
    let column = |level: u32| (level as usize).saturating_mul(finer);
    let rows = truth.start as usize..truth.end as usize;
    count_in(table, rows, column(predicted.start)..column(predicted.end))
}

/// Visits each cell that holds samples, with its true level, predicted level and count.
#[inline]
pub fn for_each_level_pair(table: &impl Table, mut visit: impl FnMut(u32, u32, u64)) {
    let finer = columns_per_level(table);
    for_each_cell(table, |cell| visit(cell.row as u32, (cell.column / finer) as u32, cell.count));
}

/// How many rows, and how many columns, hold samples.
pub fn occupied(table: &impl Table) -> [u64; 2] {
    let rises = |length: usize, below: &dyn Fn(usize) -> u64| {
        let mut before = 0;
        let rose = |&at: &usize| {
            let through = below(at + 1);
            core::mem::replace(&mut before, through) != through
        };
        (0..length).filter(rose).count() as u64
    };
    let (rows, columns) = (table.rows(), table.columns());
    [rises(rows, &|row| table.below(row, columns)), rises(columns, &|at| table.below(rows, at))]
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

/// The samples at and beyond the cut of a precision@k. A bin's truths all lie at its middle.
pub fn cut(table: &impl Table, scale: &Scale, at: &PrecisionAt) -> Result<Cut> {
    let (rows, columns, total) = (table.rows(), table.columns(), total(table));
    let places = at.places(total)?;
    let beyond = |index: usize, length: usize| match at.end {
        End::Highest => index + 1..length,
        End::Lowest => 0..index,
    };
    let value = |row: usize| scale.level_value(row as u32);
    let hit_rows = match (at.threshold, at.end) {
        (Threshold::Median, end) => {
            let median = end.median_index(total);
            beyond(first_where(rows, |row| table.below(row + 1, columns) > median), rows)
        }
        (Threshold::Value(mark), End::Highest) => first_where(rows, |row| value(row) > mark)..rows,
        (Threshold::Value(mark), End::Lowest) => 0..first_where(rows, |row| value(row) >= mark),
    };
    let index = at.end.cut_index(places, total);
    let column = first_where(columns, |column| table.below(rows, column + 1) > index);
    let count = |rows: Range<usize>, columns: Range<usize>| count_in(table, rows, columns) as f64;
    Ok(Cut {
        places: places as f64,
        beyond: count(0..rows, beyond(column, columns)),
        hits_beyond: count(hit_rows.clone(), beyond(column, columns)),
        tied: count(0..rows, column..column + 1),
        hits_tied: count(hit_rows, column..column + 1),
    })
}
