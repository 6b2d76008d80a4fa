//! A rank table with room for a fleet. It is only merged into, so it needs no tree: each cell
//! holds the samples up to and including its row and column.

use zerocopy::{transmute_mut, transmute_ref};

use super::long_sums::LongLevel;
use super::rank_table::TableMut;
use crate::Scale;
use crate::simd::widest;
use crate::summary::Table;

const LEVEL_WORDS: usize = size_of::<LongLevel>() / size_of::<u64>();

/// A view of the table in its words.
#[derive(Clone, Copy)]
pub(crate) struct LongTable<'a> {
    pub levels: &'a [LongLevel],
    /// The sum of signs for each column.
    pub signs: &'a [i64],
    cells: &'a [u64],
}

impl<'a> LongTable<'a> {
    pub const fn words(scale: &Scale) -> usize {
        let (rows, columns) = (scale.levels() as usize, scale.prediction_levels() as usize);
        LEVEL_WORDS * rows + columns + rows * columns
    }

    pub fn new(words: &'a [u64], scale: &Scale) -> Option<Self> {
        let (levels, words) = words.split_at_checked(LEVEL_WORDS * scale.levels() as usize)?;
        let (signs, cells) = words.split_at_checked(scale.prediction_levels() as usize)?;
        let levels = transmute_ref!(levels.as_chunks::<LEVEL_WORDS>().0);
        Some(Self { levels, signs: transmute_ref!(signs), cells })
    }

    /// Adds an evaluator's table to the one of the same shape in `words`, and spoils its tree.
    #[inline(never)]
    pub fn merge(words: &mut [u64], other: TableMut<'_>) -> Option<()> {
        let (levels, words) = words.split_at_mut_checked(LEVEL_WORDS * other.levels.len())?;
        let (signs, cells) = words.split_at_mut_checked(other.signs.len())?;
        let levels: &mut [LongLevel] = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        let signs: &mut [i64] = transmute_mut!(signs);
        levels.iter_mut().zip(&*other.levels).for_each(|(level, other)| level.merge(other));
        signs.iter_mut().zip(&*other.signs).for_each(|(sum, &other)| *sum += i64::from(other));

        let (columns, stride) = (signs.len(), other.tree.stride);
        let prefixes = other.tree.into_prefixes();
        widest(
            #[inline(always)]
            || {
                let rows = cells.chunks_mut(columns.max(1));
                for (row, theirs) in rows.zip(prefixes.chunks(stride.max(1))) {
                    row.iter_mut().zip(theirs).for_each(|(cell, &below)| *cell += u64::from(below));
                }
            },
        );
        Some(())
    }

    /// Concordant less discordant pairs: the sum of the determinants of all 2 by 2 squares of cells.
    #[inline(never)]
    pub fn score(&self) -> i128 {
        let times = |a: u64, b: u64| i128::from(a as i64) * i128::from(b as i64);
        let rows = self.cells.chunks(self.signs.len().max(1));
        let mut score = 0;
        // A row with no samples repeats the one above it.
        for (upper, lower) in rows.clone().zip(rows.skip(1)).filter(|(a, b)| a.last() != b.last()) {
            let (mut left, mut here) = (0, upper.first().copied().unwrap_or(0));
            for (&cell, &right) in lower.iter().zip(upper.get(1..).unwrap_or_default()) {
                score += times(cell, u64::wrapping_sub(left, right));
                (left, here) = (here, right);
            }
            score += times(lower.last().copied().unwrap_or(0), left);
        }
        score
    }
}

impl Table for LongTable<'_> {
    fn rows(&self) -> usize {
        self.levels.len()
    }

    fn columns(&self) -> usize {
        self.signs.len()
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        match (row.min(self.rows()), column.min(self.columns())) {
            (0, _) | (_, 0) => 0,
            (row, column) => *self.cells.get((row - 1) * self.columns() + column - 1).unwrap_or(&0),
        }
    }
}
