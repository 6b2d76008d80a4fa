//! Moves bins as [`Axis`](crate::bins::axis::Axis) decides, and their lines of the tree with them.
//!
//! Every move frees one bin and takes it to where it is wanted. Only the lines between those two
//! places are unfolded, shifted and folded again. Joining or splitting two lines changes Kendall's
//! score by the pairs between them, and nothing else does.

use super::grid::GridMut;
use crate::bins::axis::{Opening, Span, Tally, Vacancy};
use crate::bins::count::Count;
use crate::bins::{Entry, Extent};
use crate::measure::counts::Side;

/// Visits every sample in a table.
pub(crate) type Samples<'a> = &'a dyn Fn(&mut dyn FnMut(&Entry));

/// How the samples of a crowded bin are shared between its halves.
#[derive(Clone, Copy)]
pub(crate) enum Splitting<'a> {
    /// No bin is split.
    Never,
    /// By a guess.
    Guessed,
    /// By their values, which a window has.
    Exact(Samples<'a>),
}

/// Samples that need a bin.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<'a> {
    pub side: Side,
    /// Their values. They are counted at its middle.
    pub extent: Extent,
    pub count: u64,
    /// The samples in the table, with all that are arriving.
    pub total: u64,
    pub splitting: Splitting<'a>,
}

impl<C: Count> GridMut<'_, C> {
    /// Gives the tree a line for every bin, before the first prediction that is not a level.
    pub fn spread_out(&mut self) {
        let (last, all) = (usize::from(self.head.lines).saturating_sub(1), self.head.bins[1]);
        if self.head.lines != all {
            self.refolding(Side::Prediction, last..usize::MAX, |grid| grid.head.lines = all);
        }
    }

    /// The bin for an arrival. What any move adds to Kendall's score goes to `score`.
    #[inline(never)]
    pub fn place(&mut self, arrival: &Arrival<'_>, score: &mut C::Product) -> usize {
        let Arrival { side, extent, count, total, splitting } = *arrival;
        let (axis, finder, steps) = (self.axis(side), self.extents.finder, extent.middle());
        if axis.spans.is_empty() {
            return finder.equal_bin(side, steps);
        }
        match axis.find(steps) {
            Err(gap) => match axis.opening(finder, steps, gap, count, total) {
                Some(Opening::Stretch(index)) => self.stretch(side, index, steps),
                Some(Opening::Move(vacancy)) => self.relocate(arrival, vacancy, gap, None, score),
                None => {}
            },
            Ok(index) => {
                let own = axis.spans.get(index).map_or(extent, Span::extent);
                let cut =
                    if extent.low > own.low { extent.low } else { extent.high.saturating_add(1) };
                if cut > own.high || matches!(splitting, Splitting::Never) {
                    return index;
                }
                match axis.room_to_split(finder, index, count, total) {
                    Some(vacancy) => self.relocate(arrival, vacancy, index + 1, Some(cut), score),
                    None => return index,
                }
            }
        }
        self.axis(side).find(steps).unwrap_or(0)
    }

    pub(super) fn stretch(&mut self, side: Side, index: usize, steps: i32) {
        if let Some(span) = self.spans[side as usize].get_mut(index) {
            *span = span.at(Extent { low: steps.min(span.low()), high: steps.max(span.high()) });
        }
    }

    #[inline(always)]
    fn refolding(
        &mut self,
        side: Side,
        lines: core::ops::Range<usize>,
        change: impl FnOnce(&mut Self),
    ) {
        if self.is_folded {
            self.lines(side).unfold(lines.clone());
        }
        change(self);
        if self.is_folded {
            self.lines(side).fold(lines);
        }
    }

    /// Frees a bin and puts it before bin `gap`: for the arrival alone, or for the values of the bin
    /// before it from `cut` on.
    #[inline(never)]
    fn relocate(
        &mut self,
        arrival: &Arrival<'_>,
        vacancy: Vacancy,
        gap: usize,
        cut: Option<i32>,
        score: &mut C::Product,
    ) {
        let (side, from) = (arrival.side, vacancy.index);
        let to = if from < gap { gap - 1 } else { gap };
        self.moves += 1;
        let first = from.min(to).saturating_sub(1);
        self.refolding(side, first..from.max(to) + 1, |grid| {
            if vacancy.joined.is_some() {
                grid.join(side, from, score);
            }
            grid.lines(side).move_empty(from, to);
            let (tallies, spans) =
                (&mut *grid.tallies[side as usize], &mut *grid.spans[side as usize]);
            // A new end of a bin is crossed by whatever crossed the gap that it lies in.
            let before = spans.get(gap.wrapping_sub(1)).copied().unwrap_or_default();
            let steps = arrival.extent.middle();
            shift_in(spans, from, to, before.at(Extent::point(steps)));
            shift_in(tallies, from, to, Tally::default());
            if let Some(cut) = cut {
                grid.split(arrival, to, cut, score);
            }
        });
    }

    /// Runs `work` while a line and the one before it hold plain counts.
    #[inline(always)]
    fn with_plain_pair(&mut self, side: Side, upper: usize, work: impl FnOnce(&mut Self)) {
        let pair = upper.saturating_sub(1)..upper + 1;
        if self.is_folded {
            self.lines(side).across(pair.clone()).unfold(0..usize::MAX);
        }
        work(self);
        if self.is_folded {
            self.lines(side).across(pair).fold(0..usize::MAX);
        }
    }

    /// Empties a bin into the one before it.
    #[inline(never)]
    fn join(&mut self, side: Side, upper: usize, score: &mut C::Product) {
        let lower = upper.saturating_sub(1);
        self.with_plain_pair(side, upper, |grid| {
            let mut lines = grid.lines(side);
            *score -= lines.score_between(lower, upper);
            lines.zip(lower, upper, |lower, upper| *lower = lower.plus(core::mem::take(upper)));
        });
        if let Some([kept, freed, ..]) = self.tallies[side as usize].get_mut(lower..) {
            *kept =
                Tally { count: kept.count.plus(freed.count), signs: kept.signs.plus(freed.signs) };
        }
        if let Some([kept, freed, ..]) = self.spans[side as usize].get_mut(lower..) {
            *kept = freed.at(Extent { low: kept.low(), high: freed.high() });
        }
    }

    /// Gives an empty bin the values from `cut` on of the one before it.
    #[inline(never)]
    fn split(&mut self, arrival: &Arrival<'_>, upper: usize, cut: i32, score: &mut C::Product) {
        let (side, lower) = (arrival.side, upper.saturating_sub(1));
        let Some([kept, new, ..]) = self.spans[side as usize].get_mut(lower..) else { return };
        let whole = kept.extent();
        (*kept, *new) =
            (kept.at(Extent { high: cut - 1, ..whole }), kept.at(Extent { low: cut, ..whole }));
        self.with_plain_pair(side, upper, |grid| {
            let moved = match arrival.splitting {
                Splitting::Exact(samples) if cfg!(feature = "windows") => {
                    grid.share_exactly(side, upper, samples)
                }
                _ => grid.share_by_guess(side, upper, upper_share(whole, cut, arrival.count)),
            };
            if let Some([kept, new, ..]) = grid.tallies[side as usize].get_mut(lower..) {
                *kept = Tally {
                    count: kept.count.minus(moved.count),
                    signs: kept.signs.minus(moved.signs),
                };
                *new = moved;
            }
            *score += grid.lines(side).score_between(lower, upper);
        });
    }

    /// Moves the samples that belong in bin `upper` there from the bin before it, and tallies them.
    #[inline(never)]
    fn share_exactly(&mut self, side: Side, upper: usize, samples: Samples<'_>) -> Tally<C> {
        let Some(Extent { low, high }) = self.spans[side as usize].get(upper).map(Span::extent)
        else {
            return Tally::default();
        };
        let mut moved = Tally::<C>::default();
        samples(&mut |entry| {
            if (low..=high).contains(&entry.steps[side as usize])
                && let Some(mut bins) = self.as_ref().bins_of(entry, false)
            {
                self.add_to_cell(bins, C::of(1));
                bins[side as usize] = upper.saturating_sub(1);
                self.add_to_cell(bins, C::of(u64::MAX));
                let sign = C::of(i64::from(entry.signs[side as usize]) as u64);
                moved = Tally { count: moved.count.plus(C::of(1)), signs: moved.signs.plus(sign) };
            }
        });
        moved
    }

    /// Moves `share` 256ths of each cell from the bin before `upper` into it, and tallies them.
    #[inline(never)]
    fn share_by_guess(&mut self, side: Side, upper: usize, share: u64) -> Tally<C> {
        let (lower, part_of) = (upper.saturating_sub(1), |count: u64| (count * share + 128) / 256);
        // Rounding the running sum, and not each cell, keeps the whole share true.
        let (mut all, mut moved) = (0, 0);
        self.lines(side).zip(lower, upper, |lower, upper| {
            all += (*lower).into();
            *upper = C::of(part_of(all) - core::mem::replace(&mut moved, part_of(all)));
            *lower = lower.minus(*upper);
        });
        let spans = &mut *self.spans[side as usize];
        let earlier =
            spans.get(lower.wrapping_sub(1)).map_or(C::default(), |span| span.may_be_above);
        if let Some(span) = spans.get_mut(lower) {
            span.may_be_above = earlier.plus(C::of(all - moved));
            span.may_be_below = span.may_be_below.plus(C::of(moved));
        }
        let signs = self.tallies[side as usize].get(lower).map_or(0, |tally| tally.signs.signed());
        let positive = all.wrapping_add_signed(signs) / 2;
        let positive =
            part_of(positive).max(moved.saturating_sub(all.wrapping_sub(positive))).min(moved);
        Tally { count: C::of(moved), signs: C::of((2 * positive).wrapping_sub(moved)) }
    }
}

/// The 256ths of a bin's samples that probably lie from `cut` on. If they are spread evenly, that is
/// the share of its width. A cut at a single new sample may instead be in the middle of a cluster,
/// so the guess then goes half way to an even split.
fn upper_share(whole: Extent, cut: i32, arriving: u64) -> u64 {
    let (upper, width) =
        (whole.high.abs_diff(cut) + 1, whole.high.abs_diff(whole.low).saturating_add(1));
    let dropped = if width >> 23 == 0 { 0 } else { 9 };
    let by_width = ((upper >> dropped) << 8) / (width >> dropped).max(1);
    u64::from(if arriving == 1 { by_width / 2 + 64 } else { by_width })
}

/// Drops the item at `from` and puts `new` at `to`. Those between move up to make way.
#[inline(never)]
fn shift_in<T: Copy>(items: &mut [T], from: usize, to: usize, mut new: T) {
    let between = items.get_mut(from.min(to)..from.max(to) + 1).unwrap_or_default();
    let pass_on = |item: &mut T| core::mem::swap(item, &mut new);
    if from < to {
        between.iter_mut().rev().for_each(pass_on)
    } else {
        between.iter_mut().for_each(pass_on)
    }
}
