//! Adds one table's counts to another's, whose bins may differ.
//!
//! Each incoming bin is counted whole at one value, as if it were one heavy sample, and the bins
//! move for it as they would for that. Then the bins are stretched to cover its ends, and its samples
//! are noted as in doubt at each end of a bin that it crosses. An empty table takes the other's moving
//! bins as they are, so loading is merging too.

use super::grid::{COARSENESS_BITS, Grid, GridMut};
use crate::arch::scratch::with_words;
use crate::bins::Extent;
use crate::bins::axis::Span;
use crate::bins::count::{Count, in_256ths};
use crate::bins::plan::{Arrival, Cut};
use crate::measure::counts::{Side, Table};
use crate::measure::table::for_each_count;

/// A bin that holds samples, or that some may belong in.
#[derive(Clone, Copy, Default)]
pub(crate) struct IncomingBin {
    pub index: usize,
    pub count: u32,
    pub signs: i32,
    /// As in a [`Span`].
    pub may_be_above: u32,
    pub may_be_below: u32,
}

/// What a whole incoming table is like. Its numbers are as in a [`GridHead`](super::grid::GridHead).
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub count: u32,
    pub rounded: u64,
    pub coarseness: u64,
    pub bins: [usize; 2],
    pub has_equal_bins: bool,
}

/// A table to be merged: an evaluator's, or a snapshot's.
pub(crate) trait Incoming {
    fn outline(&self) -> Outline;

    /// The values that a bin holds.
    fn extent(&self, side: Side, index: usize) -> Extent;

    /// In rising order.
    fn for_each_bin(&self, side: Side, visit: &mut dyn FnMut(&IncomingBin));

    /// Visits the bins and the count of each cell that holds samples.
    fn for_each_cell(&self, visit: &mut dyn FnMut([usize; 2], u32));
}

impl<C: Count> GridMut<'_, C> {
    /// Adds a table on the same scale to an open grid, which holds `own` samples.
    #[inline(never)]
    pub fn merge(&mut self, other: &dyn Incoming, own: u64) {
        let outline = other.outline();
        // Equal bins are wide even where they are empty, and would blur the samples to come.
        let adopts_bins = own == 0 && outline.rounded != 0 && !outline.has_equal_bins;
        if outline.rounded != 0 {
            self.spread_out();
        }
        for side in Side::BOTH {
            if adopts_bins {
                self.set_spans(side, outline.bins[side as usize], &|index| {
                    other.extent(side, index)
                });
            }
            let cut = if adopts_bins { Cut::Nowhere } else { Cut::AtArrival };
            self.count_bins(other, side, own + u64::from(outline.count), cut);
            self.add_signs_and_doubts(other, side, &outline);
        }
        self.head.rounded += outline.rounded;
        self.head.coarseness += outline.coarseness;
        if outline.has_equal_bins && outline.rounded != 0 && !self.spans[1].is_empty() {
            // Even one sample's wide bin blurs those that come after it, until it is split.
            let least = (2 << COARSENESS_BITS).min(u64::from(outline.count) << COARSENESS_BITS);
            self.head.coarseness = self.head.coarseness.max(least);
        }
        self.add_cells(other, &outline);
    }

    /// Gives an empty axis so many bins, and parks the rest.
    pub fn set_spans(&mut self, side: Side, bins: usize, extent: &dyn Fn(usize) -> Extent) {
        for (index, span) in self.spans[side as usize].iter_mut().enumerate() {
            *span = if index < bins { Span::new(extent(index)) } else { Span::parked(index) };
        }
    }

    #[inline(never)]
    fn count_bins(&mut self, other: &dyn Incoming, side: Side, total: u64, cut: Cut) {
        other.for_each_bin(side, &mut |bin| {
            if bin.count != 0 {
                let extent = other.extent(side, bin.index);
                let place = self.extents.home(extent);
                let arrival = Arrival { extent, place, count: bin.count, total, cut };
                let moves = self.moves;
                let mut home = self.place(side, &arrival, None);
                // A crowded bin is cut at one end of the arrival, and then at the other.
                if self.moves != moves {
                    home = self.place(side, &arrival, None);
                }
                if let Some(tally) = self.tallies[side as usize].get_mut(home) {
                    tally.count = tally.count.plus(C::of(bin.count.into()));
                }
            }
        });
    }

    /// The bin in which the samples of an incoming one are counted.
    fn home(&mut self, side: Side, incoming: Extent) -> usize {
        self.cover(side, self.extents.home(incoming), false, usize::MAX)
    }

    /// The bin that a value is in. If it is in a gap, a neighbour in its level stretches to it: the
    /// one `after` the gap, or the one before, where both could. A plateau is spared if it can
    /// be, since only guesses could free it again, unless it is the `home` of the value's samples.
    #[inline(never)]
    fn cover(&mut self, side: Side, steps: i32, after: bool, home: usize) -> usize {
        let (axis, finder) = (self.axis(side), self.extents.finder);
        let gap = match axis.find(steps) {
            _ if axis.spans.is_empty() => return finder.equal_bin(side, steps),
            Ok(index) => return index,
            Err(gap) => gap,
        };
        let (preferred, other) =
            if after { (gap, gap.wrapping_sub(1)) } else { (gap.wrapping_sub(1), gap) };
        let top = self.extents.places(side).high;
        let suits = |index: usize| {
            let low = axis.spans.get(index).map_or(i32::MAX, Span::low);
            low <= top && finder.level(low) == finder.level(steps)
        };
        let is_spared =
            preferred != home && axis.is_plateau_beside(preferred, other) && suits(other);
        let index = if suits(preferred) && !is_spared { preferred } else { other };
        self.stretch(side, index, steps);
        index
    }

    #[inline(never)]
    fn add_signs_and_doubts(&mut self, other: &dyn Incoming, side: Side, outline: &Outline) {
        let (mut before, mut ends_before) = (IncomingBin::default(), [0; 2]);
        other.for_each_bin(side, &mut |bin| {
            let extent = other.extent(side, bin.index);
            let home = self.home(side, extent);
            let ends = [
                self.cover(side, extent.low, true, home),
                self.cover(side, extent.high, false, home),
            ];
            if let Some(tally) = self.tallies[side as usize].get_mut(home) {
                tally.signs = tally.signs.plus(C::of(i64::from(bin.signs) as u64));
            }
            let spans = &mut *self.spans[side as usize];
            for (index, span) in spans.iter_mut().enumerate().take(ends[1]).skip(ends_before[0]) {
                let within = |bins: core::ops::Range<usize>, count: u32| {
                    if bins.contains(&index) { count } else { 0 }
                };
                let above = within(home..ends[1], bin.count)
                    + within(ends_before[1]..ends[1], before.may_be_above);
                let below = within(ends[0]..home, bin.count)
                    + within(ends_before[0]..ends[0], before.may_be_below);
                span.may_be_above = span.may_be_above.plus(C::of(above.into()));
                span.may_be_below = span.may_be_below.plus(C::of(below.into()));
            }
            if outline.has_equal_bins && !spans.is_empty() {
                self.head.coarseness += coarseness(bin.count, outline);
            }
            (before, ends_before) = (*bin, ends);
        });
    }

    #[inline(never)]
    fn add_cells(&mut self, other: &dyn Incoming, outline: &Outline) {
        // Where there is room, each bin's home is kept, counted from 1. Firmware has room for PHQ-8's.
        with_words::<25, _>(outline.bins[0].max(outline.bins[1]).div_ceil(2), |words| {
            let known: &mut [[u16; 2]] = zerocopy::transmute_mut!(words);
            other.for_each_cell(&mut |bins, count| {
                let mut homes = [0; 2];
                for side in Side::BOTH {
                    let (index, mut unkept) = (bins[side as usize], [0; 2]);
                    let home = &mut known.get_mut(index).unwrap_or(&mut unkept)[side as usize];
                    if *home == 0 {
                        *home = (self.home(side, other.extent(side, index)) as u16).wrapping_add(1);
                    }
                    homes[side as usize] = usize::from(*home).wrapping_sub(1);
                }
                self.add_to_cell(homes, C::of(count.into()));
            });
        });
    }
}

/// A bin's samples times the square of their share: about what it takes from tau, times the count.
/// Later splits cannot win that back, though they hide it. Predictions on a level lose nothing.
fn coarseness(count: u32, outline: &Outline) -> u64 {
    let share = |part: u64| u64::from(in_256ths(part, outline.count.into()));
    let rounded = share(2 * outline.rounded);
    if count < 2 {
        0
    } else {
        (u64::from(count) * share(count.into()).pow(2) * rounded) >> (24 - COARSENESS_BITS)
    }
}

impl Incoming for Grid<'_, u32> {
    fn outline(&self) -> Outline {
        Outline {
            count: self.in_rows(0..self.rows()) as u32,
            rounded: self.head.rounded,
            coarseness: self.head.coarseness,
            bins: [self.rows(), self.columns()],
            has_equal_bins: self.head.spans[1] == 0,
        }
    }

    fn extent(&self, side: Side, index: usize) -> Extent {
        self.bin_extent(side, index)
    }

    fn for_each_bin(&self, side: Side, visit: &mut dyn FnMut(&IncomingBin)) {
        let axis = self.axis(side);
        for (index, tally) in
            axis.tallies.iter().enumerate().filter(|&(index, _)| !axis.is_idle(index))
        {
            let Span { may_be_above, may_be_below, .. } =
                axis.spans.get(index).copied().unwrap_or_default();
            visit(&IncomingBin {
                index,
                count: tally.count,
                signs: tally.signs as i32,
                may_be_above,
                may_be_below,
            });
        }
    }

    fn for_each_cell(&self, visit: &mut dyn FnMut([usize; 2], u32)) {
        for_each_count(self, |row, column, count| visit([row, column], count as u32));
    }
}
