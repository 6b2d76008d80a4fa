//! The rank table: the tree of counts, with Kendall's score and the ties kept up to date.
//!
//! Ties that only binning made are not ties, but real ones (plateaus) are. So each value gets a
//! fixed sign, and each bin keeps the sum Z of its values' signs. Unequal values cancel on average
//! and equal ones do not, which makes (Z^2 - n) / 2 an estimate of the bin's real ties. It is exact
//! where a bin holds one value.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::fenwick::Fenwick;
use crate::arch::multiply::{one_at_a_time, signed};
use crate::arch::tree_walk::{Shape, Updater};
use crate::base::layout::{LEVEL_WORDS, TABLE_HEAD_WORDS, row_stride};
use crate::bins::{LevelFinder, Place, Sample};
use crate::state::level_errors::LevelErrors;

/// A sample as the table sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub row: u32,
    pub column: u32,
    pub error: i32,
    pub truth_sign: i32,
    pub prediction_sign: i32,
    /// Whether the prediction is anything but exactly an ordinal level.
    pub rounded: bool,
}

impl Entry {
    /// `is_exact` tells whether the prediction was a whole number of steps.
    #[inline(always)]
    pub fn new(levels: &LevelFinder, sample: Sample, is_exact: impl FnOnce() -> bool) -> Self {
        let Place { row, column, truth_rest, prediction_rest } = levels.place(sample);
        // Hashing zero would give 1 too.
        let truth_sign = if levels.is_ordinal() { 1 } else { sign_of(truth_rest) };
        let (prediction_sign, rounded) = if levels.is_ordinal() && prediction_rest == 0 {
            (1, !is_exact())
        } else {
            (sign_of(prediction_rest), true)
        };
        Self { row, column, error: sample.error(), truth_sign, prediction_sign, rounded }
    }
}

/// 1 or -1 by a hash, and 1 for zero. Saved sums of signs depend on it, so it never changes.
#[inline(always)]
fn sign_of(rest: i32) -> i32 {
    const MIXER: u32 = 0x9E37_79B1;
    let mixed = (rest as u32).wrapping_mul(MIXER);
    ((mixed ^ mixed >> 15).wrapping_mul(MIXER) as i32 >> 31) | 1
}

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct TableHead {
    /// Concordant less discordant pairs.
    pub score: i64,
    /// The estimates of tied pairs, which may be a little below zero.
    pub truth_ties: i64,
    pub prediction_ties: i64,
    /// The samples whose predictions were rounded.
    pub rounded: u32,
    pub rows: u32,
    pub columns: u32,
    stride: u32,
}

const _: () = assert!(size_of::<TableHead>() == 8 * TABLE_HEAD_WORDS);

/// A view of the table in an evaluator's cells. Each level's tally is its sum of signs.
pub(crate) struct RankTable<Head, Errors, Signs, Cells> {
    pub head: Head,
    pub levels: Errors,
    /// The sum of signs for each column.
    pub signs: Signs,
    pub tree: Fenwick<Cells>,
}

pub(crate) type TableRef<'a> = RankTable<&'a TableHead, &'a [LevelErrors], &'a [i32], &'a [u32]>;
pub(crate) type TableMut<'a> =
    RankTable<&'a mut TableHead, &'a mut [LevelErrors], &'a mut [i32], &'a mut [u32]>;

impl<'a> TableRef<'a> {
    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<TABLE_HEAD_WORDS>()?;
        let head: &TableHead = transmute_ref!(head);
        let Shape { rows, columns, stride } = head.shape();
        let (levels, words) = words.split_at_checked(rows * LEVEL_WORDS)?;
        let halves: &[u32] = transmute_ref!(words);
        let (signs, cells) = halves.split_at_checked(columns)?;
        Some(Self {
            head,
            levels: transmute_ref!(levels.as_chunks::<LEVEL_WORDS>().0),
            signs: transmute_ref!(signs),
            tree: Fenwick { cells: cells.get(..rows * stride)?, rows, columns, stride },
        })
    }
}

impl<'a> TableMut<'a> {
    /// Sets up zeroed words as an empty table.
    pub fn init(words: &mut [u64], rows: u32, columns: u32) {
        if let Some(head) = words.first_chunk_mut::<TABLE_HEAD_WORDS>() {
            let head: &mut TableHead = transmute_mut!(head);
            (head.rows, head.columns, head.stride) = (rows, columns, row_stride(columns));
        }
    }

    #[inline(always)]
    pub fn new(words: &'a mut [u64]) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<TABLE_HEAD_WORDS>()?;
        let head: &mut TableHead = transmute_mut!(head);
        let Shape { rows, columns, stride } = head.shape();
        let (levels, words) = words.split_at_mut_checked(rows * LEVEL_WORDS)?;
        let halves: &mut [u32] = transmute_mut!(words);
        let (signs, cells) = halves.split_at_mut_checked(columns)?;
        Some(Self {
            head,
            levels: transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0),
            signs: transmute_mut!(signs),
            tree: Fenwick { cells: cells.get_mut(..rows * stride)?, rows, columns, stride },
        })
    }

    /// Adds a sample, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(mut self, updater: impl Updater, entry: Entry, change: i32) {
        let (row, column, head) = (entry.row as usize, entry.column as usize, self.head);
        let (Some(level), Some(signs)) = (self.levels.get_mut(row), self.signs.get_mut(column))
        else {
            return;
        };
        // A sample ties with the rest of its bin, so it is left out of the sum that it meets.
        let tie = |ties: &mut i64, sum: &mut i32, sign: i32| {
            let others = if change > 0 { *sum } else { *sum - sign };
            *ties += signed(others, sign * change);
            *sum += sign * change;
        };
        level.change(entry.error, change);
        one_at_a_time();
        tie(&mut head.truth_ties, &mut level.tally, entry.truth_sign);
        one_at_a_time();
        head.rounded = head.rounded.wrapping_add_signed(i32::from(entry.rounded) * change);
        one_at_a_time();
        tie(&mut head.prediction_ties, signs, entry.prediction_sign);
        head.score += self.tree.change(updater, row, column, change);
    }
}

impl TableHead {
    #[inline(always)]
    fn shape(&self) -> Shape {
        // They fit 16 bits. Saying so spares a push the checks of their products for overflow.
        let short = |length: u32| usize::from(length as u16);
        Shape { rows: short(self.rows), columns: short(self.columns), stride: short(self.stride) }
    }

    #[inline(always)]
    pub fn new(words: &[u64]) -> Option<&Self> {
        words.first_chunk::<TABLE_HEAD_WORDS>().map(|head| transmute_ref!(head))
    }

    pub fn recount_ties(&mut self, levels: &[LevelErrors], signs: &[i32], count: u32) {
        let square = |sum: i32| i64::from(sum) * i64::from(sum);
        let ties = |squares: i64| (squares - i64::from(count)) / 2;
        self.truth_ties = ties(levels.iter().map(|level| square(level.tally)).sum());
        self.prediction_ties = ties(signs.iter().map(|&sum| square(sum)).sum());
    }
}
