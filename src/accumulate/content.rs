//! Accumulators as plain values, whatever their layout: what snapshots and totals are made of.

use core::ops::Range;

use super::level_errors::LevelErrors;
use super::sums::Sums;
use super::wide::Wide;
use super::window::WindowRef;

impl Sums {
    /// Sets one of the sums that [`Sums::squares`] gives. It fits 95 bits.
    pub fn set_square(&mut self, index: usize, sum: i128) {
        if let (Some(low), Some(high)) =
            (self.squares_low.get_mut(index), self.squares_high.get_mut(index))
        {
            (*low, *high) = Wide::split(sum);
        }
    }
}

impl LevelErrors {
    /// `squared` fits 95 bits.
    pub fn from_parts(absolute: u64, squared: i128, tally: i32) -> Self {
        let (squared_low, squared_high) = Wide::split(squared);
        Self { absolute, squared_low, squared_high, tally }
    }

    /// What has been added since the errors were `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        let (absolute, squared) =
            (self.absolute - earlier.absolute, self.squared() - earlier.squared());
        Self::from_parts(absolute, squared, self.tally - earlier.tally)
    }
}

impl WindowRef<'_> {
    /// The slot that the next sample takes.
    pub fn position(&self) -> u32 {
        self.head.next
    }

    /// The slots of the latest `count` samples, oldest first: up to the ring's end, and then on from
    /// its start.
    #[inline(always)]
    pub fn slots_in_order(&self, count: u32) -> [Range<usize>; 2] {
        let [next, length, count] = [self.head.next, self.head.length, count].map(|n| n as usize);
        [
            length.saturating_sub(count.saturating_sub(next))..length,
            next.saturating_sub(count)..next,
        ]
    }
}
