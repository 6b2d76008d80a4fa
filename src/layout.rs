//! The sizes of an evaluator's parts, and where each lies. All sizes are in 8-byte words.
//!
//! The size macros in `ffi/macros.h` repeat these sums for C, and a test compares the two.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Config;

pub(crate) const HEADER_WORDS: usize = 30;
pub(crate) const TABLE_HEAD_WORDS: usize = 5;
pub(crate) const LEVEL_WORDS: usize = 3;

/// Where each part ends among the cells that follow the header. An absent part is empty.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Layout {
    table_end: u32,
    window_end: u32,
    blocks_end: u32,
}

impl Layout {
    /// The layout for a config that has passed its check.
    pub const fn new(config: &Config) -> Self {
        let (rows, columns) = (config.scale().levels(), config.scale().prediction_levels());
        let table_end = if config.has_table() {
            TABLE_HEAD_WORDS as u32 + LEVEL_WORDS as u32 * rows + ((rows + 1) * columns).div_ceil(2)
        } else {
            0
        };
        Self { table_end, window_end: table_end, blocks_end: table_end }
    }

    pub const fn cells(&self) -> usize {
        self.blocks_end as usize
    }

    pub const fn words(&self) -> usize {
        HEADER_WORDS + self.cells()
    }

    #[inline(always)]
    pub const fn table(&self) -> Range<usize> {
        0..self.table_end as usize
    }
}
