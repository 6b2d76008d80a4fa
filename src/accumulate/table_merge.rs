//! Adds one rank table to another, or takes it out again. A few cells are walked into the tree, so
//! that a nearly empty table does not pay for every cell.

use super::fenwick::{Fenwick, Histogram};
use super::rank_table::{TableMut, TableRef};
use crate::simd::tree_walk::Walk;
use crate::simd::widest;

impl Fenwick<&mut [u32]> {
    /// Whether walking so many cells in is quicker than folding the whole tree.
    fn suits_walks(&self, cells: usize) -> bool {
        let steps = cells.saturating_mul((self.rows | 1).ilog2() as usize + 1);
        let steps = steps.saturating_mul((self.columns | 1).ilog2() as usize + 1);
        // Vectors fold about four cells in the time of a step, where firmware takes four steps a cell.
        steps < if cfg!(simd) { self.cells.len() / 4 } else { self.cells.len() * 4 }
    }

    /// Adds `change` to a cell, and gives what that adds to the score.
    #[inline(never)]
    fn walk_in(&mut self, row: usize, column: usize, change: i32) -> i64 {
        self.change(Walk, row, column, change)
    }
}

/// A tree that is being given counts, one cell at a time.
pub(crate) enum Filling<'a> {
    Walked { tree: Fenwick<&'a mut [u32]>, score: i64 },
    Unfolded(Histogram<'a>),
}

impl<'a> Filling<'a> {
    /// `score` is the tree's, and `cells` roughly how many will come.
    #[inline(always)]
    pub fn new(tree: Fenwick<&'a mut [u32]>, score: i64, cells: usize) -> Self {
        // Walks pay for longer here than in a merge, which must find its cells and folds only once.
        match tree.suits_walks(if cfg!(simd) { cells / 3 } else { cells }) {
            true => Self::Walked { tree, score },
            false => Self::Unfolded(tree.into_histogram()),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, count: u32) -> Option<()> {
        match self {
            Self::Walked { tree, score } => *score += tree.walk_in(row, column, count as i32),
            Self::Unfolded(histogram) => *histogram.count_mut(row, column)? += count,
        }
        Some(())
    }

    /// Gives the new score.
    #[inline(always)]
    pub fn finish(self) -> i64 {
        match self {
            Self::Walked { score, .. } => score,
            Self::Unfolded(histogram) => histogram.into_tree(),
        }
    }
}

impl TableMut<'_> {
    /// Adds a table of the same shape, or takes it out again if `SIGN` is -1. It has `theirs`
    /// samples, and this one then has `count`.
    pub fn merge<const SIGN: i32>(self, other: &TableRef<'_>, theirs: u32, count: u32) {
        let Self { head, levels, signs, mut tree } = self;
        for (level, other) in levels.iter_mut().zip(other.levels) {
            if SIGN > 0 { level.merge(other) } else { *level = level.since(other) }
        }
        signs.iter_mut().zip(other.signs).for_each(|(sum, other)| *sum += SIGN * other);
        head.rounded = head.rounded.wrapping_add_signed(SIGN * other.head.rounded as i32);
        head.recount_ties(levels, signs, count);

        if tree.suits_walks(theirs as usize) {
            for row in (0..tree.rows).filter(|&row| other.tree.count_in_row(row) != 0) {
                other.tree.each_in_row(row, 0, |column, count| {
                    head.score += tree.walk_in(row, column, SIGN * count as i32);
                    Some(())
                });
            }
        } else {
            widest(
                #[inline(always)]
                || {
                    for (cell, &other) in tree.cells.iter_mut().zip(other.tree.cells) {
                        *cell = cell.wrapping_add_signed(SIGN * other as i32);
                    }
                },
            );
            let was_empty = SIGN > 0 && count == theirs;
            head.score = if was_empty { other.head.score } else { tree.recount() };
        }
    }

    /// Becomes what `later` has gained since it was this table, but for the score and the ties,
    /// which [`TableMut::merge`] does not read.
    pub fn become_gain(self, later: &TableRef<'_>) {
        let Self { head, levels, signs, tree } = self;
        head.rounded = later.head.rounded - head.rounded;
        levels.iter_mut().zip(later.levels).for_each(|(level, later)| *level = later.since(level));
        signs.iter_mut().zip(later.signs).for_each(|(sum, later)| *sum = later - *sum);
        widest(
            #[inline(always)]
            || {
                let cells = tree.cells.iter_mut().zip(later.tree.cells);
                cells.for_each(|(cell, later)| *cell = later - *cell);
            },
        );
    }
}
