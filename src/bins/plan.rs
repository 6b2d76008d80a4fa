//! Decides how the bins of an axis move for samples that arrive.
//!
//! - A value in a gap takes an idle bin. With none left, it stretches a neighbour, or two neighbours
//!   are joined to free a bin, whichever hides fewer pairs.
//! - A bin that has become crowded is split, if joining two others would hide fewer pairs.

use super::axis::{Axis, is_due};
use super::count::Count;
use super::extent::Extent;
use super::place::LevelFinder;

/// Samples that need a bin.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    /// Their values, and the one at which they are counted.
    pub extent: Extent,
    pub place: i32,
    pub count: u32,
    /// The samples in the table, with all that are arriving.
    pub total: u64,
    pub cut: Cut,
}

/// Where a crowded bin is split.
#[derive(Clone, Copy)]
pub(crate) enum Cut {
    Nowhere,
    /// This soon closes in on a cluster, but only shaves a bin that fills from both ends.
    AtArrival,
    AtMiddle,
}

pub(crate) enum Plan {
    /// The arrival goes in this bin, which may have to stretch to it.
    Into(usize),
    Move(Move),
}

/// Frees a bin, and takes it to where it is wanted.
pub(crate) struct Move {
    pub from: usize,
    /// Whether it must first be joined to the bin before it. If not, it is idle.
    pub is_join: bool,
    /// Its index afterwards.
    pub to: usize,
    /// The value from which on it takes over the bin before it. Without one, it is the arrival's alone.
    pub cut: Option<i32>,
}

/// A bin that no search for a vacancy spares.
const NO_BIN: usize = usize::MAX;

impl<C: Count> Axis<'_, C> {
    #[inline(never)]
    pub fn plan(&self, finder: &LevelFinder, arrival: &Arrival) -> Plan {
        let (Arrival { place, total, .. }, weight) = (*arrival, u64::from(arrival.count));
        let (index, gap, cut) = match self.find(place) {
            Ok(index) => (index, index + 1, Some(self.cut(index, arrival))),
            Err(gap) => (self.neighbour(finder, place, gap), gap, None),
        };
        let (count, own) = (self.count(index), self.extent(index));
        // The pairs that a move would show. A join must hide well under that, or bins would be split
        // and joined by turns.
        let [these, those] = match cut {
            Some(cut) if cut > own.high || !self.is_crowded(count + weight, total) => {
                return Plan::Into(index);
            }
            Some(_) => [(count + weight) / 2, (count + weight) * 5 / 16],
            None if index == NO_BIN => [u64::MAX >> (65 - 8 * size_of::<C>()); 2],
            None => {
                // A gap at the edge of a wide bin is mostly chance, so that bin is asked only when due.
                let is_at_edge = own.distance(place) < own.high.abs_diff(own.low) / 4;
                let is_light = 4 * self.weigh(count + weight) < 3 * total;
                if is_light || (is_at_edge && weight == 1 && !is_due(count)) {
                    return Plan::Into(index);
                }
                // A slow signal will stay near here, and only guesses could part it from this bin later.
                [count / 2, weight.max(count + count / 2)]
            }
        };
        let spared = if cut.is_some() { index } else { NO_BIN };
        match self.vacancy(finder, gap, spared, C::of(these).times(C::of(those))) {
            Some((from, is_join)) => {
                Plan::Move(Move { from, is_join, to: gap - usize::from(from < gap), cut })
            }
            None => Plan::Into(index),
        }
    }

    /// The lowest value of the upper part, if a bin is split. It is past the bin if that cannot be.
    fn cut(&self, index: usize, &Arrival { extent, cut, .. }: &Arrival) -> i32 {
        let own = self.extent(index);
        match cut {
            Cut::Nowhere => i32::MAX,
            Cut::AtMiddle => own.middle().saturating_add(1),
            Cut::AtArrival if extent.low > own.low => extent.low,
            Cut::AtArrival => extent.high.saturating_add(1),
        }
    }

    /// The bin to stretch over a value in a gap: the lighter neighbour in its level, unless the other
    /// is much nearer. Stretched across the gap, a bin would take all that later comes between, and
    /// only guesses could split it.
    #[inline(never)]
    fn neighbour(&self, finder: &LevelFinder, place: i32, gap: usize) -> usize {
        let away =
            |index| if self.is_idle(index) { u32::MAX } else { self.extent(index).distance(place) };
        let (before, level) = (gap.wrapping_sub(1), finder.level(place));
        let (below, above) = (away(before), away(gap));
        let suits = |index: usize, own: u32, other: u32| {
            own != u32::MAX && own / 8 <= other && self.level(finder, index) == level
        };
        match (suits(before, below, above), suits(gap, above, below)) {
            (true, true) if self.count(gap) < self.count(before) => gap,
            (true, _) => before,
            (false, true) => gap,
            (false, false) => NO_BIN,
        }
    }

    #[cfg_attr(not(free_inlining), inline(never))]
    fn level(&self, finder: &LevelFinder, index: usize) -> u32 {
        self.spans.get(index).map_or(u32::MAX, |span| finder.level(span.low()))
    }

    /// A bin to put before bin `gap`, and whether it must be joined first: an idle one, or else the join
    /// within a level that hides the fewest pairs, if those are under `worth`. Of equals it takes the
    /// nearest, which moves least.
    #[inline(never)]
    fn vacancy(
        &self,
        finder: &LevelFinder,
        gap: usize,
        spared: usize,
        worth: C::Product,
    ) -> Option<(usize, bool)> {
        let (mut best, mut before) = (None, C::default());
        let mut least = (worth, worth == C::Product::default(), 0);
        for (index, tally) in self.tallies.iter().enumerate() {
            let hidden = core::mem::replace(&mut before, tally.count).times(tally.count);
            if hidden > least.0 || index == spared {
                continue;
            }
            let is_join = tally.count != C::default() || !self.is_idle(index);
            let cost = (hidden, is_join, (2 * index + 1).abs_diff(2 * gap));
            let can_join = || {
                index != gap
                    && self.level(finder, index.wrapping_sub(1)) == self.level(finder, index)
            };
            if cost < least && (!is_join || can_join()) {
                (best, least) = (Some((index, is_join)), cost);
            }
        }
        best
    }
}
