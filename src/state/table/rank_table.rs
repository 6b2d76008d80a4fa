//! An evaluator's table: the grid, with Kendall's score, the ties and each level's errors kept up to
//! date, so that tau is read in constant time.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::grid::{Grid, GridMut};
use super::merge::Incoming;
use super::moves::{Arrival, Splitting};
use crate::arch::multiply::{one_at_a_time, signed};
use crate::arch::tree_walk::{Shape, Updater};
use crate::base::layout::{LEVEL_WORDS, TABLE_HEAD_WORDS, TableShape};
use crate::bins::axis::Tally;
use crate::bins::{Entry, Extent, Extents};
use crate::measure::counts::Side;
use crate::measure::table::confusion;
use crate::state::level_errors::LevelErrors;

/// The pairs that share a bin on one axis, as their signs divide them.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct SharedPairs {
    /// Those whose values are equal. The estimate may be a little below zero.
    pub tied: i64,
    /// The rest, whose order the bin hides.
    pub hidden: i64,
}

impl SharedPairs {
    /// Counts a sample into its bin, or out of it if `change` is -1.
    #[inline(always)]
    fn change(&mut self, bin: &mut Tally<u32>, sign: i32, change: i32) {
        let with = Tally {
            count: bin.count.wrapping_add_signed(change),
            signs: bin.signs.wrapping_add_signed(sign * change),
        };
        let without = if change > 0 { *bin } else { with };
        let tied = (without.signs as i32).wrapping_mul(sign);
        *bin = with;
        self.tied += signed(tied, change);
        if without.count != tied as u32 {
            self.hidden += (i64::from(without.count) - i64::from(tied)) * i64::from(change);
        }
    }
}

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct TableHead {
    /// Concordant less discordant pairs.
    pub score: i64,
    /// Of the truth, and of the predictions.
    pub shared: [SharedPairs; 2],
    /// Set while a window's samples go back into its saved bins, none of which may then be split.
    pub is_loading: u64,
}

/// A view of the table in an evaluator's cells. Each level's tally is its hits.
#[derive(Clone, Copy)]
pub(crate) struct RankTable<'a> {
    pub head: &'a TableHead,
    pub levels: &'a [LevelErrors],
    pub grid: Grid<'a, u32>,
}

pub(crate) struct RankTableMut<'a> {
    pub head: &'a mut TableHead,
    pub levels: &'a mut [LevelErrors],
    pub grid: GridMut<'a, u32>,
}

impl<'a> RankTable<'a> {
    #[inline(always)]
    pub fn new(words: &'a [u64], extents: Extents<'a>) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<TABLE_HEAD_WORDS>()?;
        let (levels, words) = words.split_at_checked(level_words(extents))?;
        let levels = transmute_ref!(levels.as_chunks::<LEVEL_WORDS>().0);
        Some(Self { head: transmute_ref!(head), levels, grid: Grid::new(words, extents)? })
    }
}

/// The levels fit 16 bits. Saying so spares a push a check for overflow.
#[inline(always)]
fn level_words(extents: Extents<'_>) -> usize {
    usize::from(extents.levels as u16) * LEVEL_WORDS
}

impl<'a> RankTableMut<'a> {
    /// Sets up zeroed words as an empty table.
    pub fn init(words: &mut [u64], shape: TableShape, extents: Extents<'_>) {
        let grid = words.get_mut(TABLE_HEAD_WORDS + level_words(extents)..);
        GridMut::<u32>::init(grid.unwrap_or_default(), shape, extents);
    }

    #[inline(always)]
    pub fn new(words: &'a mut [u64], extents: Extents<'a>) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<TABLE_HEAD_WORDS>()?;
        let (levels, words) = words.split_at_mut_checked(level_words(extents))?;
        let levels = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        Some(Self { head: transmute_mut!(head), levels, grid: GridMut::new(words, extents)? })
    }

    /// Adds a sample in its `bins`, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(self, kernel: impl Updater, entry: &Entry, bins: [usize; 2], change: i32) {
        let Self {
            head,
            levels,
            grid: GridMut { head: grid, tallies: [truths, predictions], cells, .. },
        } = self;
        let (Some(level), Some(truth), Some(prediction)) = (
            levels.get_mut(entry.levels[0] as usize),
            truths.get_mut(bins[0]),
            predictions.get_mut(bins[1]),
        ) else {
            return;
        };
        level.change(entry.error(), change);
        level.tally += i32::from(entry.levels[0] == entry.levels[1]) * change;
        one_at_a_time();
        head.shared[0].change(truth, entry.signs[0], change);
        one_at_a_time();
        head.shared[1].change(prediction, entry.signs[1], change);
        if !entry.is_level {
            grid.rounded = grid.rounded.wrapping_add_signed(change.into());
        }
        let shape = Shape {
            rows: grid.lines.into(),
            columns: grid.bins[0].into(),
            stride: grid.stride.into(),
        };
        head.score += signed(kernel.update(cells, bins[1], bins[0], shape, change), change);
    }

    /// The bins for a sample that makes `total`, once they have moved for it if they must.
    #[inline(never)]
    pub fn make_room(&mut self, entry: &Entry, total: u32, splitting: Splitting<'_>) -> [usize; 2] {
        self.grid.spread_out();
        let mut bins = [0; 2];
        for (&side, bin) in Side::BOTH.iter().zip(&mut bins) {
            let (steps, axis) = (entry.steps[side as usize], self.grid.axis(side));
            let arrival = Arrival {
                side,
                extent: Extent::point(steps),
                count: 1,
                total: total.into(),
                splitting,
            };
            let (settled, had_moved) = (axis.settled(steps), self.grid.moves);
            *bin = settled.unwrap_or_else(|| self.grid.place(&arrival, &mut self.head.score));
            if self.grid.is_folded && self.grid.moves != had_moved {
                self.recount_shared(side);
            }
        }
        bins
    }

    fn recount_shared(&mut self, side: Side) {
        let [tied, hidden] = self.grid.axis(side).tied_and_hidden();
        self.head.shared[side as usize] = SharedPairs { tied: tied as i64, hidden: hidden as i64 };
    }

    /// Adds a sample that makes `total` to a table whose grid is open.
    #[inline(always)]
    pub fn add_open(&mut self, entry: &Entry, total: u32) {
        let bins = match self.grid.as_ref().bins_of(entry, true) {
            Some(bins) => bins,
            None => self.make_room(&{ *entry }, total, Splitting::Guessed),
        };
        if let Some(level) = self.levels.get_mut(entry.levels[0] as usize) {
            level.change(entry.error(), 1);
        }
        self.grid.head.rounded += u64::from(!entry.is_level);
        self.count_open(entry, bins, 1);
    }

    /// [`Self::add_open`], `times` over, for a prediction that is a level while each line is one.
    pub fn add_repeated(&mut self, entry: &Entry, times: u32) {
        if let Some(level) = self.levels.get_mut(entry.levels[0] as usize) {
            level.add_repeated(entry.error(), times);
        }
        self.count_open(entry, entry.levels.map(|level| level as usize), times);
    }

    #[inline(always)]
    fn count_open(&mut self, entry: &Entry, bins: [usize; 2], times: u32) {
        for side in [0, 1] {
            if let Some(tally) = self.grid.tallies[side].get_mut(bins[side]) {
                tally.count += times;
                tally.signs = tally.signs.wrapping_add_signed(entry.signs[side] * times as i32);
            }
        }
        self.grid.add_to_cell(bins, times);
    }

    /// Adds the counts of another table to those of its `own` samples.
    pub fn merge(&mut self, other: &dyn Incoming, own: u64) {
        self.grid.open();
        self.grid.merge(other, own);
        self.close();
    }

    /// Closes the grid, and counts the score, the shared pairs and the hits afresh.
    #[inline(never)]
    pub fn close(&mut self) {
        self.head.score = self.grid.close();
        Side::BOTH.iter().for_each(|&side| self.recount_shared(side));
        let grid = self.grid.as_ref();
        for (index, level) in (0..).zip(&mut *self.levels) {
            level.tally = confusion(&grid, index..index + 1, index..index + 1) as i32;
        }
    }
}
