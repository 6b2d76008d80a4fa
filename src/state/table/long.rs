//! A rank table with room for a fleet. It is only merged into, so it needs no tree: each cell
//! holds the samples up to and including its row and column.

use zerocopy::{transmute_mut, transmute_ref};

use super::view::TableRef;
use crate::Scale;
use crate::measure::counts::{STRIP, Table};
use crate::state::long_sums::LongLevel;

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

    /// Adds an evaluator's table to the one of the same shape in `words`.
    #[inline(never)]
    pub fn merge(words: &mut [u64], other: &TableRef<'_>) -> Option<()> {
        let (levels, words) = words.split_at_mut_checked(LEVEL_WORDS * other.levels.len())?;
        let (signs, cells) = words.split_at_mut_checked(other.signs.len())?;
        let levels: &mut [LongLevel] = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        let signs: &mut [i64] = transmute_mut!(signs);
        levels.iter_mut().zip(other.levels).for_each(|(level, other)| level.merge(other));
        signs.iter_mut().zip(other.signs).for_each(|(sum, &other)| *sum += i64::from(other));

        for (row, cells) in cells.chunks_mut(signs.len().max(1)).enumerate() {
            let mut below = 0;
            for (index, cells) in cells.chunks_mut(STRIP).enumerate() {
                for (cell, count) in cells.iter_mut().zip(other.tree.strip(0..row + 1, index)) {
                    below += count;
                    *cell += below;
                }
            }
        }
        Some(())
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
