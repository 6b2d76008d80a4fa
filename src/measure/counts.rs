//! What measures ask of a table of counts.

use core::ops::Range;

pub use crate::arch::sizes::STRIP;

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
}

#[inline]
fn between(levels: &Range<usize>, below: impl Fn(usize) -> u64) -> u64 {
    match levels.start {
        _ if levels.is_empty() => 0,
        0 => below(levels.end),
        start => below(levels.end) - below(start),
    }
}

/// The table of a source that keeps none.
impl Table for core::convert::Infallible {
    fn rows(&self) -> usize {
        match *self {}
    }

    fn columns(&self) -> usize {
        match *self {}
    }

    fn below(&self, _: usize, _: usize) -> u64 {
        match *self {}
    }
}
