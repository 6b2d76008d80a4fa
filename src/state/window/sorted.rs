//! Reads a window's two orders: where a sample stands, and what its pairs with the others are.
//!
//! One order is by truth and then prediction, and the other by prediction and then truth. Equal
//! samples go oldest first. So a pair is discordant exactly if the two orders disagree about it.
//! Unused slots come last in both, and are discordant with nothing.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::order::Orders;
use super::ring::{Keys, at, joined};
use crate::arch::scan;
use crate::bins::key_value;
use crate::measure::counts::Side::{self, Prediction, Truth};
use crate::measure::mid_ranks::Sorted;

/// Counts of all pairs, or of one sample's pairs.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct PairCounts {
    pub discordant: i64,
    /// In truth and in prediction, whatever the other is.
    pub tied: [i64; 2],
    pub both_tied: i64,
}

impl PairCounts {
    /// Among `all` pairs: concordant less discordant, their sum, and those whose truths and whose
    /// predictions differ.
    #[inline(always)]
    pub fn among(&self, all: i64) -> [i64; 4] {
        let ordered = all - self.tied[0] - self.tied[1] + self.both_tied;
        [ordered - 2 * self.discordant, ordered, all - self.tied[0], all - self.tied[1]]
    }
}

pub(crate) struct SortedWindow<'a> {
    pub(super) orders: Orders<'a, &'a [u32]>,
    /// Each slot's truth and prediction.
    pub(super) keys: [&'a [i32]; 2],
    pub(super) count: usize,
}

impl SortedWindow<'_> {
    /// The pairs of the sample in a slot.
    pub fn pairs_of(&self, slot: usize) -> PairCounts {
        let positions = [Truth, Prediction].map(|side| self.orders.position_of(side, slot));
        zerocopy::transmute!(self.pairs_at(positions).map(i64::from))
    }

    /// The fields of [`PairCounts`], for the sample at these positions in the two orders.
    #[inline(always)]
    pub(super) fn pairs_at(&self, [across, up]: [usize; 2]) -> [i32; 4] {
        let mut pairs = [(across + up - 2 * self.before_in_both(across, up)) as i32, 0, 0, 0];
        pairs[1] = self.ties(Truth, across, u32::MAX);
        pairs[2] = self.ties(Prediction, up, u32::MAX);
        if pairs[1] != 0 && pairs[2] != 0 {
            pairs[3] = self.ties(Truth, across, 0);
        }
        pairs
    }

    /// A slot's two positions, and those that it needs for a `new` sample, the last of its equals.
    #[inline(always)]
    pub(super) fn replacing(&self, slot: usize, new: Keys) -> [[usize; 2]; 2] {
        let bounds = [joined(new.truth, new.prediction) + 1, joined(new.prediction, new.truth) + 1];
        let below = self.count_below([Truth, Prediction], bounds);
        let from =
            [self.orders.position_of(Truth, slot), self.orders.position_of(Prediction, slot)];
        let once_it_has_left = |below, from| below - usize::from(below > from);
        [from, [once_it_has_left(below[0], from[0]), once_it_has_left(below[1], from[1])]]
    }

    /// What the order on one side sorts by.
    #[inline(always)]
    fn key_at(&self, side: Side, position: usize) -> i64 {
        let slot = self.orders.slot(side, position);
        joined(at(self.keys[side as usize], slot), at(self.keys[1 - side as usize], slot))
    }

    /// For two sides, how many samples sort below that side's bound.
    #[inline(always)]
    fn count_below(&self, sides: [Side; 2], bounds: [i64; 2]) -> [usize; 2] {
        let queries = [(sides[0], bounds[0]), (sides[1], bounds[1])];
        scan::search_twice(self.count, queries, &|(side, bound), at| self.key_at(side, at) < bound)
    }

    /// The positions of the samples that share a key, but for its `ignored` low bits.
    #[inline(never)]
    fn equals(&self, side: Side, key: i64, ignored: u32) -> Range<usize> {
        let bounds = [key & !i64::from(ignored), (key | i64::from(ignored)) + 1];
        let [start, end] = self.count_below([side; 2], bounds);
        start..end
    }

    /// How many other samples share the key at a position, but for its `ignored` low bits.
    #[inline(always)]
    fn ties(&self, side: Side, position: usize, ignored: u32) -> i32 {
        let key = self.tied_key(side, position, ignored);
        key.map_or(0, |key| self.equals(side, key, ignored).len() as i32 - 1)
    }

    /// That key, if a neighbour shares it.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn tied_key(&self, side: Side, position: usize, ignored: u32) -> Option<i64> {
        let key = self.key_at(side, position);
        let is_tied = |beside: usize| {
            beside < self.count && (self.key_at(side, beside) ^ key) as u64 <= ignored.into()
        };
        [position.wrapping_sub(1), position + 1].into_iter().any(is_tied).then_some(key)
    }

    /// The tallies give the slots before the nearest boundary in both orders. Two scans then move
    /// one boundary, and the other, to the sample.
    #[inline(never)]
    fn before_in_both(&self, across: usize, up: usize) -> usize {
        let Self { orders, keys: [truths, _], .. } = self;
        let ((row, _), (column, is_after)) =
            (orders.cut.nearest_start(across), orders.cut.nearest_start(up));
        // Samples of equal truth lie on the same side of this one in both orders.
        let limit = at(truths, orders.slot(Truth, across)) + i32::from(!is_after);
        let is_left = |slot| orders.block_of(Prediction, slot) < column;
        (orders.tallied(Truth, row, column))
            .wrapping_add(orders.tallied(Prediction, column, row))
            .wrapping_add(orders.count_from(Truth, (row, across), is_left))
            .wrapping_add(
                orders.count_from(Prediction, (column, up), |slot| at(truths, slot) < limit),
            ) as usize
    }
}

impl Sorted for SortedWindow<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn slot(&self, side: Side, position: usize) -> usize {
        self.orders.slot(side, position)
    }

    #[inline]
    fn value(&self, side: Side, slot: usize) -> f32 {
        key_value(at(self.keys[side as usize], slot))
    }

    fn ties_of(&self, side: Side, slot: usize) -> Range<usize> {
        self.equals(side, joined(at(self.keys[side as usize], slot), 0), u32::MAX)
    }
}
