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
        let discordant = (across + up - 2 * self.before_in_both(across, up)) as i32;
        let (all, others) = (0..self.count, |equals: &Range<usize>| equals.len() as i32 - 1);
        let truths = self.equals_around(across, [Truth, Truth], all.clone());
        let predictions = self.equals_around(up, [Prediction, Prediction], all);
        let mut pairs = [discordant, others(&truths), others(&predictions), 0];
        if pairs[1] != 0 && pairs[2] != 0 {
            pairs[3] = others(&self.equals_around(across, [Truth, Prediction], truths));
        }
        pairs
    }

    /// A slot's two positions, and those that it needs for a `new` sample, the last of its equals.
    #[inline(always)]
    pub(super) fn replacing(&self, slot: usize, new: Keys) -> [[usize; 2]; 2] {
        let below = self.count_below([
            (Truth, joined(new.truth, new.prediction) + 1),
            (Prediction, joined(new.prediction, new.truth) + 1),
        ]);
        let from =
            [self.orders.position_of(Truth, slot), self.orders.position_of(Prediction, slot)];
        let once_it_has_left = |below, from| below - usize::from(below > from);
        [from, [once_it_has_left(below[0], from[0]), once_it_has_left(below[1], from[1])]]
    }

    /// What the order on one side sorts a slot by.
    #[inline(always)]
    fn key(&self, side: Side, slot: usize) -> i64 {
        joined(at(self.keys[side as usize], slot), at(self.keys[1 - side as usize], slot))
    }

    /// For two sides, how many samples sort below that side's bound.
    #[inline(always)]
    fn count_below(&self, queries: [(Side, i64); 2]) -> [usize; 2] {
        let is_below = |(side, bound), at| self.key(side, self.orders.slot(side, at)) < bound;
        scan::search_twice(self.count, queries, &is_below)
    }

    /// The positions whose samples have the same value as the one at `position`. They lie `within` a
    /// stretch of one side's order that is sorted `by` that value. Mostly no neighbour ties, and so
    /// there is no search.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn equals_around(
        &self,
        position: usize,
        sides @ [side, by]: [Side; 2],
        within: Range<usize>,
    ) -> Range<usize> {
        let value = |position| at(self.keys[by as usize], self.orders.slot(side, position));
        let (own, mut equals) = (value(position), position..position + 1);
        if equals.start > within.start && value(position - 1) == own {
            equals.start = self.first_above(own.wrapping_sub(1), sides, &within);
        }
        if equals.end < within.end && value(position + 1) == own {
            equals.end = self.first_above(own, sides, &within);
        }
        equals
    }

    /// The first position in such a stretch whose value is above a key.
    #[inline(never)]
    fn first_above(&self, key: i32, [side, by]: [Side; 2], within: &Range<usize>) -> usize {
        let (keys, start) = (self.keys[by as usize], within.start);
        let is_early = |key, index| at(keys, self.orders.slot(side, start + index)) <= key;
        start + scan::search(within.len(), [key], &is_early)[0]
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
        let (key, all) = (at(self.keys[side as usize], slot), &(0..self.count));
        self.first_above(key.wrapping_sub(1), [side; 2], all)..self.first_above(key, [side; 2], all)
    }
}
