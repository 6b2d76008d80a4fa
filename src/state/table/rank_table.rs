//! An evaluator's table: the grid, with Kendall's score, the ties and each level's errors kept up to
//! date, so that tau is read in constant time.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::grid::{Grid, GridHead, GridMut};
use super::merge::Incoming;
use super::moves::Samples;
use crate::arch::multiply::{one_at_a_time, signed};
use crate::arch::tree_walk::{TreeShape, Updater};
use crate::base::layout::{GRID_HEAD_WORDS, LEVEL_WORDS, TABLE_HEAD_WORDS, TableShape};
use crate::bins::axis::{Axis, BinTally};
use crate::bins::count::RoughCount;
use crate::bins::plan::{Arrival, Cut};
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
    fn change(&mut self, bin: &mut BinTally<u32>, sign: i32, change: i32) {
        let with = BinTally {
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
    /// [`Grid::fewest_samples`].
    pub fewest_samples: RoughCount,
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

/// The bins of a sample that leaves the table in `words`, or of one that enters and makes a `total`,
/// unless they may have to move for it.
///
/// This and [`change`] find only the words that they need. Building a whole view would cost a
/// microcontroller a third of a push.
#[inline(always)]
pub(crate) fn bins_of(
    words: &[u64],
    finder: &LevelFinder,
    entry: &Entry,
    total: Option<&u32>,
) -> Option<[usize; 2]> {
    let (Heads { grid, .. }, words) = Heads::split(words)?;
    let levels = [entry.levels[0] as usize, entry.levels[1] as usize];
    if grid.has_level_lines() {
        return (entry.is_level || grid.spans[1] == 0).then_some(levels);
    }
    if grid.spans[1] == 0 {
        return Some([levels[0], finder.equal_bin(Side::Prediction, entry.places[1])]);
    }
    let (truths, predictions) = (usize::from(grid.bins[0]), usize::from(grid.bins[1]));
    let (spans_at, truth_spans) = (truths + predictions, usize::from(grid.spans[0]));
    let prediction = moving_bin(
        words,
        [truths, spans_at + 2 * truth_spans],
        predictions,
        entry.places[1],
        total,
    )?;
    let truth = match truth_spans {
        0 => levels[0],
        _ => moving_bin(words, [0, spans_at], truths, entry.places[0], total)?,
    };
    Some([truth, prediction])
}

/// [`bins_of`] for one axis, whose tallies and spans start at these words.
#[inline(always)]
fn moving_bin(
    words: &[u64],
    [tallies, spans]: [usize; 2],
    bins: usize,
    place: i32,
    total: Option<&u32>,
) -> Option<usize> {
    let axis = Axis::<u32> {
        tallies: transmute_ref!(words.get(tallies..tallies + bins)?),
        spans: transmute_ref!(words.get(spans..spans + 2 * bins)?.as_chunks::<2>().0),
    };
    let index = axis.nearest(place);
    total.is_none_or(|total| axis.keeps(index, place, || *total)).then_some(index)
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
    level.change(entry.error, change);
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
    let shape = TreeShape {
        rows: grid.lines.into(),
        columns: grid.bins[0].into(),
        stride: grid.stride.into(),
    };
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

    #[inline(always)]
    pub fn new(words: &'a mut [u64], extents: Extents<'a>) -> Option<Self> {
        let (heads, words) = words.split_first_chunk_mut::<HEADS_WORDS>()?;
        let Heads { table: head, grid } = transmute_mut!(heads);
        let (words, levels) = words.split_at_mut_checked(head.levels_at as usize)?;
        let levels = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
        Some(Self { head, levels, grid: GridMut::new(grid, words, extents) })
    }

    /// The bin on one side for a sample that makes `total`, once the bins have moved for it if they must.
    #[inline(never)]
    pub fn make_room(
        &mut self,
        side: Side,
        place: i32,
        total: u32,
        samples: Option<Samples<'_>>,
    ) -> usize {
        let axis = self.grid.axis(side);
        if let Ok(index) = axis.find(place)
            && axis.keeps(index, place, || total)
        {
            return index;
        }
        let cut = match total % 3 {
            _ if self.grid.head.is_loading != 0 => Cut::Nowhere,
            0 => Cut::AtMiddle,
            _ => Cut::AtArrival,
        };
        let arrival =
            Arrival { extent: Extent::point(place), place, count: 1, total: total.into(), cut };
        self.grid.place(side, &arrival, samples)
    }

    /// Brings the score and the shared pairs up to date, if bins have moved in a folded grid.
    #[inline(always)]
    pub fn end_moves(&mut self) {
        if self.grid.moves != [0; 2] {
            self.head.score += self.grid.score_change;
            self.recount_shared();
        }
    }

    #[inline(never)]
    fn recount_shared(&mut self) {
        self.head.fewest_samples = self.grid.as_ref().fewest_samples();
        for (&side, shared) in Side::BOTH.iter().zip(&mut self.head.shared) {
            let axis = self.grid.axis(side);
            let [tied, hidden] = axis.tied_and_hidden();
            *shared = SharedPairs { tied: tied as i64, hidden: hidden as i64 };
        }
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
        self.recount_shared();
        let grid = self.grid.as_ref();
        for (index, level) in (0..).zip(&mut *self.levels) {
            level.tally = confusion(&grid, index..index + 1, index..index + 1) as i32;
        }
    }
}
