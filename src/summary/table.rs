//! What measures ask of a table of counts.

use core::ops::Range;

/// How many columns [`Table::strip`] reads at once: few on firmware, to save stack.
pub const STRIP: usize = if cfg!(simd) { 8 } else { 4 };

/// Counts of samples by level of the truth (rows) and of the prediction (columns).
///
/// A table implements the first three methods, and overrides any other that it can answer faster.
/// A range may be empty, or run past the end of its axis.
pub trait Table {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// The number of columns.
    fn columns(&self) -> usize;

    /// The samples in the first `row` rows and the first `column` columns. Either may be too large.
    fn below(&self, row: usize, column: usize) -> u64;

    /// The samples in a rectangle.
    #[inline]
    fn count_in(&self, rows: Range<usize>, columns: Range<usize>) -> u64 {
        let below = |row| between(&columns, |column| self.below(row, column));
        between(&rows, below)
    }

    /// The samples in some rows.
    #[inline]
    fn in_rows(&self, rows: Range<usize>) -> u64 {
        between(&rows, |row| self.below(row, self.columns()))
    }

    /// The samples in some columns.
    #[inline]
    fn in_columns(&self, columns: Range<usize>) -> u64 {
        between(&columns, |column| self.below(self.rows(), column))
    }

    /// The samples of some rows in each of [`STRIP`] columns, from `STRIP * index` on.
    #[inline]
    fn strip(&self, rows: Range<usize>, index: usize) -> [u64; STRIP] {
        let left_of = |column| between(&rows, |row| self.below(row, column));
        let (mut counts, mut left) = ([0; STRIP], left_of(STRIP * index));
        for (end, count) in (STRIP * index + 1..).zip(&mut counts) {
            let through = left_of(end);
            (*count, left) = (through - left, through);
        }
        counts
    }

    /// The samples in each of [`STRIP`] cells of a square table's diagonal, from `STRIP * index`
    /// on, if it has a quicker way to them than one by one.
    #[inline(always)]
    fn diagonal(&self, _index: usize) -> Option<[u64; STRIP]> {
        None
    }

    /// Visits each cell that holds samples with its row, its column and its count, row by row.
    #[inline(always)]
    fn for_each_count(&self, visit: impl FnMut(usize, usize, u64))
    where
        Self: Sized,
    {
        for_each_count(self, visit);
    }

    /// The sum of the squares of the cells.
    #[inline(never)]
    fn squared_cells(&self) -> i128 {
        let mut sum = 0;
        for_each_count(self, |_, _, count| sum += product(count, count));
        sum
    }

    /// The sum, modulo 2^128, of each sample's row's weight times its column's.
    ///
    /// Along each axis the weights never rise, and start at no more than twice the number of
    /// samples or at no more than the number of levels.
    #[inline]
    fn weighted_sum(
        &self,
        row_weights: impl Iterator<Item = u64>,
        column_weights: impl Iterator<Item = u64> + Clone,
    ) -> i128
    where
        Self: Sized,
    {
        let mut sum = 0i128;
        for (row, weight) in row_weights.enumerate() {
            let in_row = weighted_row(self, row..row + 1, column_weights.clone());
            sum = sum.wrapping_add(in_row.wrapping_mul(weight.into()));
        }
        sum
    }
}

/// The sum over the samples in some rows of their columns' weights.
#[inline(never)]
fn weighted_row(
    table: &impl Table,
    rows: Range<usize>,
    mut weights: impl Iterator<Item = u64>,
) -> i128 {
    let (mut sum, mut left) = (0, table.in_rows(rows.clone()));
    for index in 0..table.columns().div_ceil(STRIP) {
        if left == 0 {
            break;
        }
        for (&count, weight) in table.strip(rows.clone(), index).iter().zip(&mut weights) {
            if cfg!(simd) || count != 0 {
                (sum, left) = (sum + product(count, weight), left - count);
            }
        }
    }
    sum
}

/// [`Table::for_each_count`], strip by strip.
#[inline(always)]
fn for_each_count(table: &(impl Table + ?Sized), mut visit: impl FnMut(usize, usize, u64)) {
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

/// Products of counts outgrow 64 bits.
#[inline(always)]
pub(crate) fn product(a: u64, b: u64) -> i128 {
    (u128::from(a) * u128::from(b)) as i128
}

#[inline(always)]
fn between(levels: &Range<usize>, below: impl Fn(usize) -> u64) -> u64 {
    match levels.start {
        _ if levels.is_empty() => 0,
        0 => below(levels.end),
        start => below(levels.end) - below(start),
    }
}

impl<T: Table + ?Sized> Table for &T {
    fn rows(&self) -> usize {
        T::rows(self)
    }

    fn columns(&self) -> usize {
        T::columns(self)
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        T::below(self, row, column)
    }

    fn count_in(&self, rows: Range<usize>, columns: Range<usize>) -> u64 {
        T::count_in(self, rows, columns)
    }

    fn in_rows(&self, rows: Range<usize>) -> u64 {
        T::in_rows(self, rows)
    }

    fn in_columns(&self, columns: Range<usize>) -> u64 {
        T::in_columns(self, columns)
    }

    fn strip(&self, rows: Range<usize>, index: usize) -> [u64; STRIP] {
        T::strip(self, rows, index)
    }

    fn diagonal(&self, index: usize) -> Option<[u64; STRIP]> {
        T::diagonal(self, index)
    }

    fn squared_cells(&self) -> i128 {
        T::squared_cells(self)
    }
}
