//! The rank table while it takes a batch. Ties are counted once, at the end, and a long batch goes
//! into a plain histogram, where a sample costs one addition.

use super::fenwick::{Fenwick, Histogram};
use super::level_errors::LevelErrors;
use super::rank_table::{Entry, RankTable, TableHead, TableMut};
use super::run::Run;
use crate::layout::row_stride;

enum Counts<'a> {
    Histogram(Histogram<'a>),
    #[cfg(simd)]
    Tree(Fenwick<&'a mut [u32]>),
}

/// It is not a valid table again until [`OpenTable::close`].
pub(crate) struct OpenTable<'a> {
    head: &'a mut TableHead,
    margins: Margins<'a>,
    counts: Counts<'a>,
}

struct Margins<'a> {
    levels: &'a mut [LevelErrors],
    signs: &'a mut [i32],
}

/// How many single changes to a tree cost as much as turning it into a histogram and back.
fn folding_cost(cells: usize) -> usize {
    match (cfg!(simd), cells) {
        (false, _) => 8 + cells / 6,
        (true, ..=4096) => 16 + cells / 37,
        // A larger tree is slower to change.
        (true, _) => 150 + cells / 64,
    }
}

impl<'a> OpenTable<'a> {
    /// About how many single pushes the opening and closing cost, at the least.
    pub fn cost_in_pushes(tree: &Fenwick<&[u32]>) -> usize {
        if cfg!(simd) { (tree.rows + tree.columns) / 32 } else { folding_cost(tree.cells.len()) }
    }

    /// Opens the table in `words`, if there is one, for about this many changes.
    #[inline(always)]
    pub fn new(words: &'a mut [u64], changes: usize) -> Option<Self> {
        let RankTable { head, levels, signs, tree } = TableMut::new(words)?;
        let counts = match changes {
            #[cfg(simd)]
            few if few < folding_cost(tree.cells.len()) => Counts::Tree(tree),
            _ => Counts::Histogram(tree.into_histogram()),
        };
        Some(Self { head, margins: Margins { levels, signs }, counts })
    }

    /// The cells from one row to the next.
    pub fn stride(&self) -> u32 {
        row_stride(self.head.columns)
    }

    pub fn is_histogram(&self) -> bool {
        matches!(self.counts, Counts::Histogram(_))
    }

    /// Adds a run that has been placed, or takes it out again if `change` is -1.
    #[inline(never)]
    pub fn change_run(&mut self, run: &Run, change: i32) {
        let Self { head, margins, counts } = self;
        head.rounded = head.rounded.wrapping_add_signed(run.rounded() as i32 * change);
        match counts {
            Counts::Histogram(histogram) => {
                let (levels, signs) = (&mut *margins.levels, &mut *margins.signs);
                let cells = histogram.cells_mut();
                if change > 0 {
                    count_run::<1>(run, levels, signs, cells)
                } else {
                    count_run::<-1>(run, levels, signs, cells)
                }
            }
            #[cfg(simd)]
            Counts::Tree(tree) => {
                run.entries().for_each(|(entry, _)| _ = margins.change(entry, change));
                head.score += crate::simd::dispatch!(simd => {
                    let mut score = 0;
                    run.for_each_cell(
                        #[inline(always)]
                        |row, column, times| score += tree.change(simd, row, column, times * change),
                    );
                    score
                });
            }
        }
    }

    /// Adds a sample.
    #[inline(always)]
    pub fn add(&mut self, entry: Entry) -> Option<()> {
        self.margins.change(entry, 1);
        self.count(entry, 1)
    }

    /// Adds a sample, `times` over.
    pub fn add_repeated(&mut self, entry: Entry, times: u32) -> Option<()> {
        let level = self.margins.levels.get_mut(entry.row as usize)?;
        level.add_repeated(entry.error, times);
        level.tally += entry.truth_sign * times as i32;
        *self.margins.signs.get_mut(entry.column as usize)? += entry.prediction_sign * times as i32;
        self.count(entry, times)
    }

    #[inline(always)]
    fn count(&mut self, entry: Entry, times: u32) -> Option<()> {
        self.head.rounded += u32::from(entry.rounded) * times;
        match &mut self.counts {
            Counts::Histogram(cells) => {
                *cells.count_mut(entry.row as usize, entry.column as usize)? += times
            }
            #[cfg(simd)]
            Counts::Tree(tree) => {
                let walk = crate::simd::tree_walk::Walk;
                self.head.score +=
                    tree.change(walk, entry.row as usize, entry.column as usize, times as i32)
            }
        }
        Some(())
    }

    /// `count` is the number of samples now in the table.
    pub fn close(self, count: u32) {
        match self.counts {
            Counts::Histogram(histogram) => self.head.score = histogram.into_tree(),
            #[cfg(simd)]
            Counts::Tree(_) => {}
        }
        crate::simd::widest(
            #[inline(always)]
            || self.head.recount_ties(self.margins.levels, self.margins.signs, count),
        );
    }
}

impl Margins<'_> {
    #[inline(always)]
    fn change(&mut self, entry: Entry, change: i32) -> Option<()> {
        let level = self.levels.get_mut(entry.row as usize)?;
        level.change(entry.error, change);
        level.tally += entry.truth_sign * change;
        *self.signs.get_mut(entry.column as usize)? += entry.prediction_sign * change;
        Some(())
    }
}

/// As separate arguments, the slices are known not to overlap, and stay in registers.
#[inline(never)]
fn count_run<const CHANGE: i32>(
    run: &Run,
    levels: &mut [LevelErrors],
    signs: &mut [i32],
    cells: &mut [u32],
) {
    let mut margins = Margins { levels, signs };
    for (entry, cell) in run.entries() {
        let Some(cell) = margins.change(entry, CHANGE).and_then(|()| cells.get_mut(cell)) else {
            break;
        };
        *cell = cell.wrapping_add_signed(CHANGE);
    }
}
