//! Moves bins as [`plan`](crate::bins::plan) decides, and their lines of the tree with them.
//!
//! Every move frees one bin and takes it to where it is wanted. Only the lines between those two
//! places are unfolded, shifted and folded again. Joining or splitting two lines changes Kendall's
//! score by the pairs between them, and nothing else does.

use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::grid::GridMut;
use super::lines::shift;
use crate::arch::stride;
use crate::bins::axis::BinTally;
use crate::bins::count::{Count, in_256ths};
use crate::bins::plan::{Arrival, Move, Plan};
use crate::bins::{Entry, Extent};
use crate::measure::counts::Side;

/// Gives the samples in a window's table, numbered from zero. With them, a split need not guess.
pub(crate) type Samples<'a> = &'a dyn Fn(usize) -> Option<Entry>;

impl<C: Count> GridMut<'_, C> {
    /// Gives the tree a line for every bin, before the first prediction that is not a level.
    pub fn spread_out(&mut self) {
        let (last, all) = (usize::from(self.head.lines).saturating_sub(1), self.head.bins[1]);
        if self.head.lines != all {
            self.fold(Side::Prediction, last..usize::MAX, -1);
            self.head.lines = all;
            self.fold(Side::Prediction, last..usize::MAX, 1);
        }
    }

    /// [`Lines::fold`](super::lines::Lines::fold), unless the grid is open.
    #[inline(never)]
    fn fold(&mut self, side: Side, lines: Range<usize>, sign: i32) {
        if self.is_folded {
            self.lines(side).fold(lines, sign);
        }
    }

    /// Likewise within a line and the one before it.
    #[inline(never)]
    fn fold_pair(&mut self, side: Side, upper: usize, sign: i32) {
        if self.is_folded {
            let mut lines = self.lines(side);
            lines.fold_within(upper.wrapping_sub(1), sign);
            lines.fold_within(upper, sign);
        }
    }

    /// The bin for an arrival. The steps of a move are out of line, so their stack frames do not add up.
    #[inline(never)]
    pub fn place(&mut self, side: Side, arrival: &Arrival, samples: Option<Samples<'_>>) -> usize {
        let (finder, place) = (self.extents.finder, arrival.place);
        if self.spans[side as usize].is_empty() {
            return finder.equal_bin(side, place);
        }
        let Move { from, is_join, to, cut } = match self.axis(side).plan(finder, arrival) {
            Plan::Move(planned) => planned,
            Plan::Into(index) => {
                self.stretch(side, index, place);
                return index;
            }
        };
        self.moves[side as usize] = self.moves[side as usize].wrapping_add(1);
        let touched = from.min(to).saturating_sub(1)..from.max(to) + 1;
        self.fold(side, touched.clone(), -1);
        if is_join {
            self.join(side, from);
        }
        self.relocate(side, from, to, place);
        if let Some(cut) = cut {
            let share = self.cut(side, to, cut, arrival.count);
            self.fold_pair(side, to, -1);
            match samples {
                Some(samples) if cfg!(feature = "windows") => self.share_exactly(side, to, samples),
                _ => self.share_by_guess(side, to, share, place >= cut),
            }
            self.rescore(side, to, 1);
            self.fold_pair(side, to, 1);
        }
        self.fold(side, touched, 1);
        to - usize::from(cut.is_some_and(|cut| place < cut))
    }

    pub(super) fn stretch(&mut self, side: Side, index: usize, steps: i32) {
        if let Some(span) = self.spans[side as usize].get_mut(index) {
            *span = span.at(Extent { low: steps.min(span.low()), high: steps.max(span.high()) });
        }
    }

    /// Empties a bin into the one before it.
    #[inline(never)]
    fn join(&mut self, side: Side, upper: usize) {
        let lower = upper.saturating_sub(1);
        self.fold_pair(side, upper, -1);
        self.rescore(side, upper, -1);
        self.lines(side)
            .zip(lower, upper, |lower, upper| *lower = lower.plus(core::mem::take(upper)));
        if self.is_folded {
            self.lines(side).fold_within(lower, 1);
        }
        if let Some([kept, freed, ..]) = self.tallies[side as usize].get_mut(lower..) {
            kept.add(*freed);
        }
        if let Some([kept, freed, ..]) = self.spans[side as usize].get_mut(lower..) {
            *kept = freed.at(Extent { low: kept.low(), high: freed.high() });
        }
    }

    /// Notes that the pairs between a line and the one before it now count, or with -1 no longer do.
    #[inline(never)]
    fn rescore(&mut self, side: Side, upper: usize, sign: i32) {
        if self.is_folded {
            let between = self.lines(side).score_between(upper.saturating_sub(1), upper);
            if sign > 0 { self.score_change += between } else { self.score_change -= between }
        }
    }

    /// Takes an empty bin to another index, as a point at `place`.
    #[inline(never)]
    fn relocate(&mut self, side: Side, from: usize, to: usize, place: i32) {
        self.lines(side).move_empty(from, to);
        let between = from.min(to)..from.max(to) + 1;
        let tallies = self.tallies[side as usize].get_mut(between.clone());
        shift(cast_counts::<_, C>(tallies.unwrap_or_default()), 2, from < to);
        let spans = &mut *self.spans[side as usize];
        shift(cast_counts::<_, C>(spans.get_mut(between).unwrap_or_default()), 4, from < to);
        // A new end of a bin is crossed by whatever crossed the gap that it lies in.
        let before = spans.get(to.wrapping_sub(1)).copied().unwrap_or_default();
        if let Some(span) = spans.get_mut(to) {
            *span = before.at(Extent::point(place));
        }
    }

    /// Gives an empty bin the values from `cut` on of the one before it, and gives [`upper_share`].
    #[inline(never)]
    fn cut(&mut self, side: Side, upper: usize, cut: i32, arriving: u32) -> u32 {
        let Some([kept, new, ..]) = self.spans[side as usize].get_mut(upper.wrapping_sub(1)..)
        else {
            return 0;
        };
        let whole = kept.extent();
        (*kept, *new) =
            (kept.at(Extent { high: cut - 1, ..whole }), kept.at(Extent { low: cut, ..whole }));
        upper_share(whole, cut, arriving)
    }

    /// Moves a tally into bin `upper` from the bin before it.
    #[inline(never)]
    fn pass_up(&mut self, side: Side, upper: usize, moved: BinTally<C>) {
        if let Some([kept, new, ..]) = self.tallies[side as usize].get_mut(upper.wrapping_sub(1)..)
        {
            *kept = BinTally {
                count: kept.count.minus(moved.count),
                signs: kept.signs.minus(moved.signs),
            };
            new.add(moved);
        }
    }

    /// Moves the samples that belong in bin `upper` there from the bin before it.
    #[inline(never)]
    fn share_exactly(&mut self, side: Side, upper: usize, samples: Samples<'_>) {
        let (own, mut index) = (self.axis(side).extent(upper), 0);
        while let Some(entry) = samples(index) {
            if (own.low..=own.high).contains(&entry.places[side as usize]) {
                self.pass_sample_up(side, upper, &entry);
            }
            index += 1;
        }
    }

    #[inline(never)]
    fn pass_sample_up(&mut self, side: Side, upper: usize, entry: &Entry) {
        let across = Side::BOTH[1 - side as usize];
        // Only an ordinal truth has no spans here.
        let other = self
            .axis(across)
            .find(entry.places[across as usize])
            .unwrap_or(entry.levels[0] as usize);
        let lines = self.lines(side);
        let cell = upper.wrapping_sub(1).wrapping_mul(lines.step).wrapping_add(other * lines.pitch);
        stride::zip(lines.cells, [cell, lines.step], [1, 0], |lower, upper| {
            (*lower, *upper) = (lower.minus(C::of(1)), upper.plus(C::of(1)))
        });
        let signs = C::of(i64::from(entry.signs[side as usize]) as u64);
        self.pass_up(side, upper, BinTally { count: C::of(1), signs });
    }

    /// Moves `share` 256ths of each cell from the bin before `upper` into it. But signs that do not
    /// cancel show a plateau, which is probably the arrival's value. It stays whole, on that side.
    #[inline(never)]
    fn share_by_guess(&mut self, side: Side, upper: usize, share: u32, arrives_above: bool) {
        let tally =
            self.tallies[side as usize].get(upper.wrapping_sub(1)).copied().unwrap_or_default();
        let (count, plateau): (u64, _) = (tally.count.into(), tally.signs.signed().unsigned_abs());
        let loose = 256 - in_256ths(plateau, count);
        let share = share * loose / 256 + if arrives_above { 256 - loose } else { 0 };
        let part_of = |count: C| C::of((count.into() * u64::from(share) + 128) / 256);
        // Rounding the running sum, and not each cell, keeps the whole share true.
        let (lower, mut all, mut moved) = (upper.saturating_sub(1), C::default(), C::default());
        self.lines(side).zip(lower, upper, |lower, upper| {
            all = all.plus(*lower);
            *upper = part_of(all).minus(core::mem::replace(&mut moved, part_of(all)));
            *lower = lower.minus(*upper);
        });
        let spans = &mut *self.spans[side as usize];
        let earlier =
            spans.get(lower.wrapping_sub(1)).map_or(C::default(), |span| span.may_be_above);
        if let Some(span) = spans.get_mut(lower) {
            span.may_be_above = earlier.plus(all.minus(moved));
            span.may_be_below = span.may_be_below.plus(moved);
        }
        // The other side's signs cancel, as far as its count and the plateau's leave room for that.
        let away: u64 = if arrives_above { all.minus(moved) } else { moved }.into();
        let against = (away / 2).min(all.into().saturating_sub(plateau) / 2);
        let left =
            C::of(away - 2 * against).signed_by(C::of((tally.signs.signed() >> 63 | 1) as u64));
        let signs = if arrives_above { tally.signs.minus(left) } else { left };
        self.pass_up(side, upper, BinTally { count: moved, signs });
    }
}

/// The 256ths of a bin's samples that probably lie from `cut` on. If they are spread evenly, that is
/// the share of its width. A cut at a single new sample may instead be in the middle of a cluster,
/// so the guess then goes half way to an even split.
fn upper_share(whole: Extent, cut: i32, arriving: u32) -> u32 {
    let values_from = |low: i32| u64::from(whole.high.abs_diff(low)) + 1;
    let by_width = in_256ths(values_from(cut), values_from(whole.low));
    if arriving == 1 { by_width / 2 + 64 } else { by_width }
}

/// Tallies or spans as the counts that they are made of.
fn cast_counts<T: FromBytes + IntoBytes, C: Count>(items: &mut [T]) -> &mut [C] {
    <[C]>::mut_from_bytes(items.as_mut_bytes()).unwrap_or_default()
}
