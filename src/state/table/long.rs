//! A table with room for a fleet. It is only merged into, so only its score is kept beside the grid.

use zerocopy::native_endian::I128;
use zerocopy::{transmute_mut, transmute_ref};

use super::grid::{Grid, GridMut};
use super::rank_table::RankTable;
use crate::Config;
use crate::base::layout::{GRID_HEAD_WORDS, TableShape};
use crate::bins::Extents;
use crate::state::long_sums::LongLevel;

const SCORE_WORDS: usize = 2;
const LEVEL_WORDS: usize = size_of::<LongLevel>() / size_of::<u64>();

/// A view of the table in its words.
#[derive(Clone, Copy)]
pub(crate) struct LongTable<'a> {
    /// Concordant less discordant pairs.
    pub score: &'a I128,
    pub levels: &'a [LongLevel],
    pub grid: Grid<'a, u64>,
}

impl<'a> LongTable<'a> {
    pub const fn words(config: &Config) -> usize {
        let grid = TableShape::of(config).grid_words(8) as usize;
        SCORE_WORDS + LEVEL_WORDS * config.scale().levels() as usize + grid
    }

    /// Sets up zeroed words as an empty table.
    pub fn init(words: &mut [u64], shape: TableShape, extents: Extents<'_>) {
        let grid = words.get_mut(SCORE_WORDS + LEVEL_WORDS * extents.levels as usize..);
        GridMut::<u64>::init(grid.unwrap_or_default(), shape, extents);
    }

    pub fn new(words: &'a [u64], extents: Extents<'a>) -> Option<Self> {
        let (score, words) = words.split_first_chunk::<SCORE_WORDS>()?;
        let (levels, words) = words.split_at_checked(LEVEL_WORDS * extents.levels as usize)?;
        let levels = transmute_ref!(levels.as_chunks::<LEVEL_WORDS>().0);
        Some(Self { score: transmute_ref!(score), levels, grid: Grid::new(words, extents)? })
    }

    /// Adds an evaluator's table to the one in `words`, which holds `own` samples.
    #[inline(never)]
    pub fn merge(words: &mut [u64], extents: Extents<'_>, other: &RankTable<'_>, own: u64) {
        if let Some((score, words)) = words.split_first_chunk_mut::<SCORE_WORDS>()
            && let Some((levels, words)) =
                words.split_at_mut_checked(LEVEL_WORDS * other.levels.len())
            && let Some((head, words)) = words.split_first_chunk_mut::<GRID_HEAD_WORDS>()
        {
            let mut grid = GridMut::<u64>::new(transmute_mut!(head), words, extents);
            let levels: &mut [LongLevel] = transmute_mut!(levels.as_chunks_mut::<LEVEL_WORDS>().0);
            levels.iter_mut().zip(other.levels).for_each(|(level, other)| level.merge(other));
            grid.open();
            grid.merge(&other.grid, own);
            let score: &mut I128 = transmute_mut!(score);
            score.set(grid.close());
        }
    }
}
