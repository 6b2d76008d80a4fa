//! Exact ranks of a window's raw values, in O(sqrt W) for each of its W samples.
//!
//! The slots are kept in two [orders](super::order), by truth and by prediction. A push takes the
//! oldest sample's [pairs](super::sorted) out of the totals, moves its slot to where the new sample
//! belongs in each order, and adds the new one's pairs. When many samples come at once, the orders
//! wait, and are then [sorted](super::sort) afresh.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::classes::ClassCounts;
use super::order::{BlockLayout, Orders};
use super::ring::{Keys, VACANT, WindowMut, WindowRef};
use super::sort::{merge_sort, tied_pairs};
use super::sorted::{PairCounts, SortedWindow};
use crate::base::layout::{CLASS_WORDS, RANKS_HEAD_WORDS};
use crate::measure::counts::Side;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct RanksHead {
    pub totals: PairCounts,
    cut: BlockLayout,
    /// Nonzero while the orders and the totals wait to be sorted afresh.
    is_stale: u64,
}

/// A view of the ranks in an evaluator's cells.
pub(crate) struct WindowRanks<Head, Classes, Cells> {
    pub head: Head,
    pub classes: Classes,
    cells: Cells,
}

pub(crate) type RanksRef<'a> = WindowRanks<&'a RanksHead, &'a [ClassCounts], &'a [u32]>;
pub(crate) type RanksMut<'a> = WindowRanks<&'a mut RanksHead, &'a mut [ClassCounts], &'a mut [u32]>;

impl<'a> RanksRef<'a> {
    #[inline]
    pub fn new(words: &'a [u64], levels: u32) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<RANKS_HEAD_WORDS>()?;
        let (classes, words) = words.split_at_checked(levels as usize * CLASS_WORDS)?;
        let classes = transmute_ref!(classes.as_chunks::<CLASS_WORDS>().0);
        Some(Self { head: transmute_ref!(head), classes, cells: transmute_ref!(words) })
    }

    /// The window's `count` samples in their two orders.
    #[inline(always)]
    pub fn sorted(&self, window: &WindowRef<'a>, count: u32) -> SortedWindow<'a> {
        let orders = Orders { cut: &self.head.cut, cells: self.cells };
        // A count that was overwritten must not keep a read going for minutes.
        let count = window.truth.len().min(count as usize);
        SortedWindow { orders, keys: [window.truth, window.prediction], count }
    }
}

impl<'a> RanksMut<'a> {
    #[inline]
    pub fn new(words: &'a mut [u64], levels: u32) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<RANKS_HEAD_WORDS>()?;
        let (classes, words) = words.split_at_mut_checked(levels as usize * CLASS_WORDS)?;
        let classes = transmute_mut!(classes.as_chunks_mut::<CLASS_WORDS>().0);
        Some(Self { head: transmute_mut!(head), classes, cells: transmute_mut!(words) })
    }

    /// Sets up zeroed words for an empty window.
    pub fn init(&mut self, length: u32) {
        self.head.cut = BlockLayout::new(length, self.cells.len() as u32);
        for (cell, index) in self.cells.iter_mut().zip(0..2 * length) {
            *cell = index.checked_sub(length).unwrap_or(index);
        }
        self.orders().index();
    }

    #[inline(always)]
    fn orders(&mut self) -> Orders<'_, &mut [u32]> {
        Orders { cut: &self.head.cut, cells: self.cells }
    }

    /// Unused slots count as samples here.
    #[inline(always)]
    fn sorted<'b>(&'b self, window: &'b WindowMut<'_>) -> SortedWindow<'b> {
        let ranks = RanksRef { head: self.head, classes: &[], cells: self.cells };
        ranks.sorted(&window.shared(), window.head.length)
    }

    /// Puts `new` in place of the window's oldest sample.
    #[inline(always)]
    pub fn exchange(&mut self, window: &mut WindowMut<'_>, new: Keys) {
        if self.head.is_stale != 0 {
            return window.replace_oldest(new);
        }
        let [from, to] = self.positions(window, new);
        if window.oldest().truth != VACANT {
            self.count_pairs(window, from, -1);
        }
        window.replace_oldest(new);
        self.orders().relocate(Side::Truth, from[0], to[0]);
        self.orders().relocate(Side::Prediction, from[1], to[1]);
        self.count_pairs(window, to, 1);
    }

    /// Out of line, so that its view is off the stack while pairs are counted.
    #[inline(never)]
    fn positions(&self, window: &WindowMut<'_>, new: Keys) -> [[usize; 2]; 2] {
        self.sorted(window).replacing(window.head.next as usize, new)
    }

    /// Adds the pairs of the sample at these positions, or takes them out if `change` is -1.
    #[inline(never)]
    fn count_pairs(&mut self, window: &WindowMut<'_>, positions: [usize; 2], change: i32) {
        let pairs = self.sorted(window).pairs_at(positions);
        let totals: &mut [i64; 4] = transmute_mut!(&mut self.head.totals);
        totals.iter_mut().zip(&pairs).for_each(|(total, own)| *total += i64::from(own * change));
    }

    /// Stops ranking until [`Self::catch_up`], if that is quicker for so many `pushes`.
    pub fn defer_for(&mut self, pushes: usize) {
        let (length, block) = (self.head.cut.length | 1, self.head.cut.mask() + 1);
        let steps_to_sort = 2 * length as usize * length.ilog2() as usize;
        self.head.is_stale |= u64::from(pushes.saturating_mul(block) >= steps_to_sort);
    }

    /// Sorts the window's `count` samples, if ranking was deferred. In the order by prediction, the
    /// discordant pairs are those that sorting by truth turns round.
    #[inline(never)]
    pub fn catch_up(&mut self, window: &WindowRef<'_>, count: u32) {
        let (length, count) = (window.head.length as usize, count as usize);
        if core::mem::take(&mut self.head.is_stale) == 0 {
            return;
        }
        let (by_truth, rest) = self.cells.split_at_mut_checked(length).unwrap_or_default();
        let (by_prediction, spare) = rest.split_at_mut_checked(length).unwrap_or_default();
        for (place, cell) in by_prediction.iter_mut().enumerate() {
            *cell =
                if place < count { window.slot(count as u32, place as u32) } else { place } as u32;
        }
        let keys = &[window.prediction, window.truth];
        let samples = by_prediction.get_mut(..count).unwrap_or_default();
        merge_sort(samples, spare, keys);
        let [prediction_tied, both_tied] = tied_pairs(samples, keys);

        by_truth.iter_mut().zip(&*by_prediction).for_each(|(cell, &slot)| *cell = slot);
        let keys = &[window.truth, window.prediction];
        let samples = by_truth.get_mut(..count).unwrap_or_default();
        let discordant = merge_sort(samples, spare, keys);
        let tied = [tied_pairs(samples, keys)[0], prediction_tied];
        self.head.totals = PairCounts { discordant, tied, both_tied };
        self.orders().index();
    }
}
