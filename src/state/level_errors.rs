//! What is kept for each level of the truth.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::sums::SquareSum;
use crate::arch::multiply::{magnitude, rarely, square};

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
    /// `squared` fits 95 bits.
    pub fn from_parts(absolute: u64, squared: i128, tally: i32) -> Self {
        let (squared_low, squared_high) = SquareSum::split(squared);
        Self { absolute, squared_low, squared_high, tally }
    }

    #[inline(always)]
    fn squared_mut(&mut self) -> SquareSum<'_> {
        SquareSum { low: &mut self.squared_low, high: &mut self.squared_high }
    }

    pub fn squared(&self) -> i128 {
        SquareSum::unsplit(self.squared_low, self.squared_high)
    }

    /// Adds an error, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(&mut self, error: i32, change: i32) {
        self.absolute = self.absolute.wrapping_add_signed(magnitude(error, change));
        if self.squared_mut().change(error, change) < 0 {
            rarely();
            self.squared_mut().carry(change);
        }
    }

    pub fn add_repeated(&mut self, error: i32, times: u32) {
        self.absolute += u64::from(error.unsigned_abs()) * u64::from(times);
        self.squared_mut().add_wide(i128::from(square(error)) * i128::from(times));
    }

    pub fn merge(&mut self, other: &Self) {
        self.absolute += other.absolute;
        self.squared_mut().add_wide(other.squared());
        self.tally += other.tally;
    }
}
