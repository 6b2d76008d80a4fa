//! What measures ask of a table of counts.

use core::ops::Range;

pub use crate::arch::sizes::STRIP;

/// An axis of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The rows.
    Truth,
    /// The columns.
    Prediction,
}

impl Side {
    /// Each at the index that is its number.
    pub const BOTH: [Self; 2] = [Self::Truth, Self::Prediction];
}

/// Counts of samples by bin of the truth (rows) and of the prediction (columns).
///
/// A table whose bins are the levels implements the first three methods, and overrides any other
/// that it can answer faster.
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

    /// Whether a bin's values are known to differ. Wild ones do, though they count as one step.
    fn has_unlike_values(&self, _side: Side, _bin: usize) -> bool {
        false
    }

    /// Whether a bin's values may differ.
    #[inline]
    fn may_differ(&self, side: Side, bin: usize) -> bool {
        let [low, high] = self.values(side, bin);
        low < high || self.has_unlike_values(side, bin)
    }

    /// The samples that may belong in a bin, but are counted in another.
    fn strays(&self, _side: Side, _bin: usize) -> u64 {
        0
    }

    /// The level that a bin lies in.
    fn level_of(&self, _side: Side, bin: usize) -> u32 {
        bin as u32
    }

    /// The first bin that lies in a level or above it.
    fn first_bin(&self, _side: Side, level: u32) -> usize {
        level as usize
    }

    /// The lowest and highest value of a bin, counted from the scale's minimum.
    fn values(&self, _side: Side, bin: usize) -> [f64; 2] {
        [bin as f64; 2]
    }

    /// How many different truths, and different predictions, there are.
    fn distinct(&self) -> [u64; 2] {
        let rows = (0..self.rows()).filter(|&row| self.in_rows(row..row + 1) != 0);
        let columns = (0..self.columns()).filter(|&at| self.in_columns(at..at + 1) != 0);
        [rows.count() as u64, columns.count() as u64]
    }

    /// The pairs that lie in different bins, but whose order is a guess.
    fn guessed_pairs(&self) -> f64 {
        0.0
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
