//! The tree as hosts read it, with the margins that the sums of signs give for nothing.

use core::ops::Range;

use super::Fenwick;
use crate::accumulate::level_errors::LevelErrors;
use crate::accumulate::rank_table::TableRef;
use crate::summary::{STRIP, Table};

/// A value that is exactly a level has a sign of 1. Where all along an axis are, each level's sum
/// of signs is its count.
pub(crate) struct Tallied<'a> {
    tree: Fenwick<&'a [u32]>,
    /// Empty on a continuous scale.
    rows: &'a [LevelErrors],
    /// Empty if any prediction was rounded.
    columns: &'a [i32],
}

impl<'a> Tallied<'a> {
    #[inline(always)]
    pub fn new(table: TableRef<'a>, is_ordinal: bool) -> Self {
        Self {
            tree: table.tree,
            rows: if is_ordinal { table.levels } else { &[] },
            columns: if table.head.rounded == 0 { table.signs } else { &[] },
        }
    }

    /// A tree that has no sums of signs beside it.
    #[inline(always)]
    pub fn bare(tree: Fenwick<&'a [u32]>) -> Self {
        Self { tree, rows: &[], columns: &[] }
    }
}

/// The entry of a range that is one level.
#[inline(always)]
fn only<'a, T>(levels: &Range<usize>, entries: &'a [T]) -> Option<&'a T> {
    entries.get(levels.start).filter(|_| levels.end == levels.start + 1)
}

impl Table for Tallied<'_> {
    #[inline(always)]
    fn rows(&self) -> usize {
        self.tree.rows
    }

    #[inline(always)]
    fn columns(&self) -> usize {
        self.tree.columns
    }

    #[inline]
    fn below(&self, row: usize, column: usize) -> u64 {
        self.tree.below(row, column)
    }

    #[inline(always)]
    fn count_in(&self, rows: Range<usize>, columns: Range<usize>) -> u64 {
        self.tree.count_in(rows, columns)
    }

    #[inline(always)]
    fn in_rows(&self, rows: Range<usize>) -> u64 {
        match only(&rows, self.rows) {
            Some(level) => (level.tally as u32).into(),
            None => self.tree.in_rows(rows),
        }
    }

    #[inline(always)]
    fn in_columns(&self, columns: Range<usize>) -> u64 {
        match only(&columns, self.columns) {
            Some(&signs) => (signs as u32).into(),
            None => self.tree.in_columns(columns),
        }
    }

    #[inline(always)]
    fn strip(&self, rows: Range<usize>, index: usize) -> [u64; STRIP] {
        self.tree.strip(rows, index)
    }

    #[inline(always)]
    fn diagonal(&self, index: usize) -> Option<[u64; STRIP]> {
        let is_whole = index < self.rows() / STRIP && self.rows() == self.columns();
        if is_whole { Some(self.tree.diagonal_from(STRIP * index).map(u64::from)) } else { None }
    }

    #[inline(always)]
    fn for_each_count(&self, mut visit: impl FnMut(usize, usize, u64)) {
        for row in (0..self.rows()).filter(|&row| self.in_rows(row..row + 1) != 0) {
            self.tree.each_in_row(
                row,
                0,
                #[inline(always)]
                |column, count| {
                    visit(row, column, count.into());
                    Some(())
                },
            );
        }
    }

    #[inline]
    fn squared_cells(&self) -> i128 {
        self.tree.squared_cells()
    }

    #[inline(always)]
    fn weighted_sum(
        &self,
        row_weights: impl Iterator<Item = u64>,
        column_weights: impl Iterator<Item = u64> + Clone,
    ) -> i128 {
        self.tree.weighted_sum(row_weights, column_weights)
    }
}
