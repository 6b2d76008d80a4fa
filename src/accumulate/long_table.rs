//! A rank table with room for a fleet. It is only merged into, so it needs no tree: each cell
//! holds the samples up to and including its row and column.

use core::num::Wrapping;
use core::ops::AddAssign;

use zerocopy::{transmute_mut, transmute_ref};

use super::long_sums::LongLevel;
use super::rank_table::TableRef;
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

    /// Adds an evaluator's table to the one of the same shape in `words`.
    #[inline(never)]
    pub fn merge(words: &mut [u64], other: &TableRef<'_>) -> Option<()> {
        let (levels, words) = words.split_at_mut_checked(LEVEL_WORDS * other.levels.len())?;
        let (signs, cells) = words.split_at_mut_checked(other.signs.len())?;
        let levels: &mut [LongLevel] = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        let signs: &mut [i64] = transmute_mut!(signs);
        levels.iter_mut().zip(other.levels).for_each(|(level, other)| level.merge(other));
        signs.iter_mut().zip(other.signs).for_each(|(sum, &other)| *sum += i64::from(other));

        other.tree.add_prefixes_to(cells);
        Some(())
    }

    /// Concordant less discordant pairs: the sum of the determinants of all 2 by 2 squares of cells.
    #[inline(never)]
    pub fn score(&self) -> i128 {
        if cfg!(simd) && self.cells.last().is_some_and(|&all| all <= i32::MAX as u64) {
            let narrow = |a: u64, b: u64| Wrapping(i64::from(a as i32) * i64::from(b as i32));
            return widest(
                #[inline(always)]
                || self.determinants(narrow).0.into(),
            );
        }
        self.determinants(|a, b| i128::from(a as i64) * i128::from(b as i64))
    }

    #[inline(always)]
    fn determinants<T: Default + AddAssign>(&self, times: impl Fn(u64, u64) -> T) -> T {
        let rows = self.cells.chunks(self.signs.len().max(1));
        let mut sum = T::default();
        // A row with no samples repeats the one above it.
        for (upper, lower) in rows.clone().zip(rows.skip(1)).filter(|(a, b)| a.last() != b.last()) {
            let ([first, inner @ .., last], [_, second, right @ ..], [.., last_but_one, _]) =
                (lower, upper, upper)
            else {
                continue;
            };
            // An inner cell of the lower row is in two squares, which share one product.
            for ((&cell, &left), &right) in inner.iter().zip(upper).zip(right) {
                sum += times(cell, left.wrapping_sub(right));
            }
            sum += times(*first, second.wrapping_neg());
            sum += times(*last, *last_but_one);
        }
        sum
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
