//! What is kept for each level of the truth.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::wide::{Wide, square};

/// The errors of the samples at one level of the truth, for macro averages.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct LevelErrors {
    pub absolute: u64,
    squared_low: u64,
    squared_high: u32,
    /// A count for the owner's use, in what would otherwise be padding.
    pub tally: i32,
}

impl LevelErrors {
    #[inline(always)]
    fn squared_mut(&mut self) -> Wide<'_> {
        Wide { low: &mut self.squared_low, high: &mut self.squared_high }
    }

    pub fn squared(&self) -> i128 {
        Wide::join(self.squared_low, self.squared_high)
    }

    #[inline(always)]
    pub fn add(&mut self, error: i32) {
        self.absolute += u64::from(error.unsigned_abs());
        self.squared_mut().add(square(error));
    }

    pub fn merge(&mut self, other: &Self) {
        self.absolute += other.absolute;
        self.squared_mut().add_wide(other.squared());
        self.tally += other.tally;
    }
}
