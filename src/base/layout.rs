//! The sizes of an evaluator's parts, and where each lies. All sizes are in 8-byte words.
//!
//! The size macros in `ffi/macros.h` repeat these sums for C, and a test compares the two.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Config, Scale};

pub(crate) const HEADER_WORDS: usize = 30;
pub(crate) const TABLE_HEAD_WORDS: usize = 6;
pub(crate) const GRID_HEAD_WORDS: usize = 4;
pub(crate) const LEVEL_WORDS: usize = 3;
pub(crate) const WINDOW_HEAD_WORDS: usize = 1;
pub(crate) const RANKS_HEAD_WORDS: usize = 9;
pub(crate) const CLASS_WORDS: usize = 4;
pub(crate) const BLOCKS_WORDS: usize = 145;

/// The cells in a line of the tree: whole vectors of 8, or those and one cell more, so that
/// PHQ-8's 25 levels waste none.
pub(crate) const fn row_stride(columns: u32) -> u32 {
    if columns % 8 == 1 { columns } else { columns.div_ceil(8) * 8 }
}

/// The bins on each axis of a table: the truth's, and then the predictions'.
#[derive(Clone, Copy)]
pub(crate) struct TableShape {
    pub bins: [u32; 2],
    /// As many again on an axis whose bins move, and otherwise none.
    pub spans: [u32; 2],
}

impl TableShape {
    /// A moving axis has a bin for each level and so many more, to follow the values with.
    const SPARE_BINS: u32 = 16;
    /// With fewer, too many pairs would share a bin however they lay.
    const FEWEST_MOVING_BINS: u32 = 41;

    pub const fn new(scale: &Scale, bins_move: bool) -> Self {
        const fn larger(a: u32, b: u32) -> u32 {
            if a > b { a } else { b }
        }
        let (levels, asked) = (scale.levels(), scale.prediction_levels());
        if !bins_move {
            return Self { bins: [levels, asked - asked % larger(levels, 1)], spans: [0; 2] };
        }
        let moving = larger(levels + Self::SPARE_BINS, Self::FEWEST_MOVING_BINS);
        let columns = larger(moving, asked);
        match scale.is_ordinal() {
            true => Self { bins: [levels, columns], spans: [0, columns] },
            false => Self { bins: [moving, columns], spans: [moving, columns] },
        }
    }

    pub const fn of(config: &Config) -> Self {
        Self::new(config.scale(), config.has_moving_bins())
    }

    /// The words of a grid whose counts take 4 or 8 bytes.
    pub const fn grid_words(&self, count_bytes: u32) -> u32 {
        let (bins, spans) = (self.bins[0] + self.bins[1], self.spans[0] + self.spans[1]);
        let counts = 2 * bins + 4 * spans + self.bins[1] * row_stride(self.bins[0]);
        GRID_HEAD_WORDS as u32 + (counts * count_bytes).div_ceil(8)
    }
}

/// A window's slots: its length, rounded up to whole vectors. Each takes a word for its sample.
pub(crate) const fn window_slots(length: u32) -> u32 {
    length.div_ceil(16) * 16
}

/// Where each part ends among the cells that follow the header. An absent part is empty.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Layout {
    table_end: u32,
    window_end: u32,
    ranks_end: u32,
    blocks_end: u32,
}

impl Layout {
    /// The layout for a config that has passed its check.
    #[inline]
    pub const fn new(config: &Config) -> Self {
        const fn only_if(present: bool, words: u32) -> u32 {
            if present { words } else { 0 }
        }
        let rows = config.scale().levels();
        let slots = window_slots(config.window());
        let table = TABLE_HEAD_WORDS as u32
            + LEVEL_WORDS as u32 * rows
            + TableShape::of(config).grid_words(4);
        // For each slot, each of two orders takes 5 bytes, and a byte and a half for its grid.
        let orders = slots / 8 * 13;
        let ranks = RANKS_HEAD_WORDS as u32 + CLASS_WORDS as u32 * rows + orders;

        let table_end = only_if(config.has_table(), table);
        let window_end = table_end + only_if(config.has_window(), WINDOW_HEAD_WORDS as u32 + slots);
        let ranks_end = window_end + only_if(config.has_ranks() && !config.has_table(), ranks);
        let has_blocks = config.has_intervals() && !config.has_window();
        let blocks_end = ranks_end + only_if(has_blocks, BLOCKS_WORDS as u32);
        Self { table_end, window_end, ranks_end, blocks_end }
    }

    pub const fn cells(&self) -> usize {
        self.blocks_end as usize
    }

    pub const fn words(&self) -> usize {
        HEADER_WORDS + self.cells()
    }

    #[inline]
    pub const fn table(&self) -> Range<usize> {
        0..self.table_end as usize
    }

    #[inline]
    pub const fn window(&self) -> Range<usize> {
        built(cfg!(feature = "windows"), self.table_end, self.window_end)
    }

    #[inline]
    pub const fn window_ranks(&self) -> Range<usize> {
        built(cfg!(feature = "windows"), self.window_end, self.ranks_end)
    }

    #[inline]
    pub const fn blocks(&self) -> Range<usize> {
        built(cfg!(feature = "intervals"), self.ranks_end, self.blocks_end)
    }
}

/// A part that the build leaves out is empty at compile time, so its code is dropped.
#[inline]
const fn built(feature: bool, start: u32, end: u32) -> Range<usize> {
    if feature { start as usize..end as usize } else { 0..0 }
}

impl Config {
    /// The bytes that an evaluator needs, the same on every target. Zero for an invalid config.
    pub const fn size(&self) -> usize {
        self.words() * size_of::<u64>()
    }

    /// [`Config::size`] in `u64`s.
    pub const fn words(&self) -> usize {
        if self.check().is_ok() { Layout::new(self).words() } else { 0 }
    }
}
