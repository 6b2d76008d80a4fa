//! An evaluator's table: the grid, with Kendall's score, the ties and each level's errors kept up to
//! date, so that tau is read in constant time.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::grid::{Grid, GridHead, GridMut};
use super::merge::Incoming;
use super::moves::{Arrival, Splitting};
use crate::arch::multiply::{one_at_a_time, signed};
use crate::arch::tree_walk::{Shape, Updater};
use crate::base::layout::{GRID_HEAD_WORDS, LEVEL_WORDS, TABLE_HEAD_WORDS, TableShape};
use crate::bins::axis::{Axis, Tally};
use crate::bins::count::RoughCount;
use crate::bins::{Entry, Extent, Extents, LevelFinder};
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
    /// [`Axis::most_guessed`] of either axis.
    pub guessed: RoughCount,
    /// Where the tree's cells and the levels start, in words after the heads.
    cells_at: u16,
    levels_at: u32,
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

/// What comes first in a table's words. The grid's tallies, spans and cells follow, and then the levels.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Heads {
    pub table: TableHead,
    pub grid: GridHead,
}

const HEADS_WORDS: usize = TABLE_HEAD_WORDS + GRID_HEAD_WORDS;

impl Heads {
    #[inline(always)]
    pub fn split(words: &[u64]) -> Option<(&Self, &[u64])> {
        words.split_first_chunk::<HEADS_WORDS>().map(|(heads, rest)| (transmute_ref!(heads), rest))
    }
}

/// [`GridHead::bins_of`] for the table in `words`.
///
/// This and [`change`] find only the words that they need. Building a whole view would cost a
/// microcontroller a third of a push.
#[inline(always)]
pub(crate) fn bins_of(
    words: &[u64],
    finder: &LevelFinder,
    entry: &Entry,
    enters: bool,
) -> Option<[usize; 2]> {
    let (Heads { grid, .. }, words) = Heads::split(words)?;
    let [truths, predictions, truth_spans] =
        [usize::from(grid.bins[0]), grid.bins[1].into(), grid.spans[0].into()];
    grid.bins_of(
        #[inline(always)]
        |side| {
            let (first, bins, spans_before) = if side == Side::Truth {
                (0, truths, 0)
            } else {
                (truths, predictions, truth_spans)
            };
            let spans_at = truths + predictions + 2 * spans_before;
            let spans = words.get(spans_at..spans_at + 2 * bins)?.as_chunks::<2>().0;
            Some(Axis {
                tallies: transmute_ref!(words.get(first..first + bins)?),
                spans: transmute_ref!(spans),
            })
        },
        finder,
        entry,
        enters,
    )
}

/// Adds a sample in its `bins` to the table in `words`, or takes it out again if `change` is -1.
#[inline(always)]
pub(crate) fn change(
    words: &mut [u64],
    kernel: impl Updater,
    entry: &Entry,
    bins: [usize; 2],
    change: i32,
) -> Option<()> {
    let (heads, words) = words.split_first_chunk_mut::<HEADS_WORDS>()?;
    let Heads { table, grid } = transmute_mut!(heads);
    if !entry.is_level {
        grid.rounded = grid.rounded.wrapping_add_signed(change.into());
    }
    let level_at = table.levels_at as usize + LEVEL_WORDS * usize::from(entry.levels[0] as u16);
    let level: &mut LevelErrors =
        transmute_mut!(words.get_mut(level_at..)?.first_chunk_mut::<LEVEL_WORDS>()?);
    level.change(entry.error(), change);
    level.tally += i32::from(entry.levels[0] == entry.levels[1]) * change;
    one_at_a_time();
    table.shared[0].change(transmute_mut!(words.get_mut(bins[0])?), entry.signs[0], change);
    one_at_a_time();
    table.shared[1].change(
        transmute_mut!(words.get_mut(usize::from(grid.bins[0]) + bins[1])?),
        entry.signs[1],
        change,
    );
    let cells = transmute_mut!(words.get_mut(table.cells_at as usize..)?);
    let shape =
        Shape { rows: grid.lines.into(), columns: grid.bins[0].into(), stride: grid.stride.into() };
    table.score += signed(kernel.update(cells, bins[1], bins[0], shape, change), change);
    Some(())
}

impl<'a> RankTable<'a> {
    #[inline]
    pub fn new(words: &'a [u64], extents: Extents<'a>) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<TABLE_HEAD_WORDS>()?;
        let head: &TableHead = transmute_ref!(head);
        let (grid, levels) = words.split_at_checked(GRID_HEAD_WORDS + head.levels_at as usize)?;
        let levels = transmute_ref!(levels.as_chunks::<LEVEL_WORDS>().0);
        Some(Self { head, levels, grid: Grid::new(grid, extents)? })
    }
}

impl<'a> RankTableMut<'a> {
    /// Sets up zeroed words as an empty table.
    pub fn init(words: &mut [u64], shape: TableShape, extents: Extents<'_>) {
        if let Some((head, grid)) = words.split_first_chunk_mut::<TABLE_HEAD_WORDS>() {
            let head: &mut TableHead = transmute_mut!(head);
            head.cells_at =
                (shape.bins[0] + shape.bins[1] + 2 * (shape.spans[0] + shape.spans[1])) as u16;
            head.levels_at = shape.grid_words(4) - GRID_HEAD_WORDS as u32;
            GridMut::<u32>::init(grid, shape, extents);
        }
    }

    #[inline]
    pub fn new(words: &'a mut [u64], extents: Extents<'a>) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<TABLE_HEAD_WORDS>()?;
        let head: &mut TableHead = transmute_mut!(head);
        let (grid, levels) =
            words.split_at_mut_checked(GRID_HEAD_WORDS + head.levels_at as usize)?;
        let levels = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        Some(Self { head, levels, grid: GridMut::new(grid, extents)? })
    }

    /// The bins for a sample that makes `total`, once they have moved for it if they must.
    #[inline(never)]
    pub fn make_room(
        &mut self,
        steps: [i32; 2],
        total: u32,
        splitting: Splitting<'_>,
    ) -> [usize; 2] {
        self.grid.spread_out();
        let mut bins = [0; 2];
        for (&side, bin) in Side::BOTH.iter().zip(&mut bins) {
            let (extent, moves) = (Extent::point(steps[side as usize]), self.grid.moves);
            let found = self.grid.find(side, extent.low);
            let is_due = found.is_ok_and(|index| self.grid.axis(side).is_due(index));
            let splitting =
                if is_due && self.grid.head.is_loading == 0 { splitting } else { Splitting::Never };
            *bin = self.grid.place(
                &Arrival { side, extent, count: 1, total: total.into(), splitting },
                &mut self.head.score,
            );
            if self.grid.is_folded && self.grid.moves != moves {
                self.recount_shared(side);
            }
        }
        bins
    }

    fn recount_shared(&mut self, side: Side) {
        let [tied, hidden] = self.grid.axis(side).tied_and_hidden();
        self.head.shared[side as usize] = SharedPairs { tied: tied as i64, hidden: hidden as i64 };
        let [truth, prediction] = Side::BOTH.map(|side| self.grid.axis(side).most_guessed());
        self.head.guessed = truth.max(prediction);
    }

    /// Adds a sample that makes `total` to a table whose grid is open.
    #[inline(always)]
    pub fn add_open(&mut self, entry: &Entry, total: u32) {
        let grid = &self.grid;
        let bins =
            match grid.head.bins_of(|side| Some(grid.axis(side)), grid.extents.finder, entry, true)
            {
                Some(bins) => bins,
                None => self.make_room(entry.steps, total, Splitting::Guessed),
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
        for ((tallies, &bin), sign) in self.grid.tallies.iter_mut().zip(&bins).zip(&entry.signs) {
            if let Some(tally) = tallies.get_mut(bin) {
                tally.count += times;
                tally.signs = tally.signs.wrapping_add_signed(sign * times as i32);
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
