//! Moves bins as [`Axis`](crate::bins::axis::Axis) decides, and their lines of the tree with them.
//!
//! Every move frees one bin and takes it to where it is wanted. Only the lines between those two
//! places are unfolded, shifted and folded again. Joining or splitting two lines changes Kendall's
//! score by the pairs between them, and nothing else does.

use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::grid::GridMut;
use super::lines::shift;
use crate::arch::stride;
use crate::bins::axis::{Opening, Span, Tally, Vacancy};
use crate::bins::count::Count;
use crate::bins::{Entry, Extent};
use crate::measure::counts::Side;

/// Gives the samples in a table, numbered from zero.
pub(crate) type Samples<'a> = &'a dyn Fn(usize) -> Option<Entry>;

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
    /// Whether a crowded bin is cut at its middle. Usually it is cut at the arrival, which soon closes
    /// in on a cluster, but only shaves a bin that fills from both ends.
    pub halves: bool,
}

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

    /// The bin for an arrival. What any move adds to Kendall's score goes to `score`.
    #[inline(never)]
    pub fn place(&mut self, arrival: &Arrival<'_>, score: &mut C::Product) -> usize {
        let Arrival { side, extent, count, total, splitting, .. } = *arrival;
        let (axis, finder, steps) = (self.axis(side), self.extents.finder, extent.middle());
        if axis.spans.is_empty() {
            return finder.equal_bin(side, steps);
        }
        match axis.find(steps) {
            Err(gap) => match axis.opening(finder, steps, gap, count, total) {
                Some(Opening::Stretch(index)) => {
                    self.stretch(side, index, steps);
                    return index;
                }
                Some(Opening::Move(vacancy)) => self.relocate(arrival, vacancy, gap, None, score),
                None => {}
            },
            Ok(index) => {
                let own = axis.spans.get(index).map_or(extent, Span::extent);
                let cut = match () {
                    _ if arrival.halves => own.middle() + 1,
                    _ if extent.low > own.low => extent.low,
                    _ => extent.high.saturating_add(1),
                };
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
        let (between, touched) =
            (from.min(to)..from.max(to) + 1, from.min(to).saturating_sub(1)..from.max(to) + 1);
        self.moves[side as usize] = self.moves[side as usize].wrapping_add(1);
        self.fold(side, touched.clone(), -1);
        if vacancy.is_join {
            self.join(side, from, score);
        }
        self.lines(side).move_empty(from, to);
        // A new end of a bin is crossed by whatever crossed the gap that it lies in.
        let spans = &mut *self.spans[side as usize];
        let new = spans
            .get(gap.wrapping_sub(1))
            .copied()
            .unwrap_or_default()
            .at(Extent::point(arrival.extent.middle()));
        let (spans, tallies) =
            (spans.get_mut(between.clone()), self.tallies[side as usize].get_mut(between));
        shift(cast_counts::<_, C>(spans.unwrap_or_default()), 4, from < to);
        shift(cast_counts::<_, C>(tallies.unwrap_or_default()), 2, from < to);
        if let Some(span) = self.spans[side as usize].get_mut(to) {
            *span = new;
        }
        if let Some(cut) = cut {
            self.split(arrival, to, cut, score);
        }
        self.fold(side, touched, 1);
    }

    /// Empties a bin into the one before it.
    #[inline(never)]
    fn join(&mut self, side: Side, upper: usize, score: &mut C::Product) {
        let lower = upper.saturating_sub(1);
        self.fold_pair(side, upper, -1);
        let mut lines = self.lines(side);
        *score -= lines.score_between(lower, upper);
        lines.zip(lower, upper, |lower, upper| *lower = lower.plus(core::mem::take(upper)));
        self.fold_pair(side, upper, 1);
        if let Some([kept, freed, ..]) = self.tallies[side as usize].get_mut(lower..) {
            kept.add(*freed);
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
        self.fold_pair(side, upper, -1);
        let moved = match arrival.splitting {
            Splitting::Exact(samples) if cfg!(feature = "windows") => {
                self.share_exactly(side, upper, samples)
            }
            _ => self.share_by_guess(side, upper, upper_share(whole, cut, arrival.count)),
        };
        if let Some([kept, new, ..]) = self.tallies[side as usize].get_mut(lower..) {
            *kept = Tally {
                count: kept.count.minus(moved.count),
                signs: kept.signs.minus(moved.signs),
            };
            *new = moved;
        }
        *score += self.lines(side).score_between(lower, upper);
        self.fold_pair(side, upper, 1);
    }

    /// Moves the samples that belong in bin `upper` there from the bin before it, and tallies them.
    #[inline(never)]
    fn share_exactly(&mut self, side: Side, upper: usize, samples: Samples<'_>) -> Tally<C> {
        let own = self.spans[side as usize].get(upper).map(Span::extent).unwrap_or_default();
        let (across, mut moved, mut index) =
            (Side::BOTH[1 - side as usize], Tally::<C>::default(), 0);
        while let Some(entry) = samples(index) {
            if (own.low..=own.high).contains(&entry.places[side as usize]) {
                // Only an ordinal truth has no spans here.
                let other = self
                    .axis(across).find(entry.places[across as usize])
                    .unwrap_or(entry.levels[0] as usize);
                let lines = self.lines(side);
                let cells = [
                    upper
                        .wrapping_sub(1)
                        .wrapping_mul(lines.step)
                        .wrapping_add(other * lines.pitch),
                    lines.step,
                ];
                stride::zip(lines.cells, cells, [1, 0], |lower, upper| {
                    (*lower, *upper) = (lower.minus(C::of(1)), upper.plus(C::of(1)))
                });
                let sign = C::of(i64::from(entry.signs[side as usize]) as u64);
                moved.add(Tally { count: C::of(1), signs: sign });
            }
            index += 1;
        }
        moved
    }

    /// Moves `share` 256ths of each cell from the bin before `upper` into it, and tallies them.
    #[inline(never)]
    fn share_by_guess(&mut self, side: Side, upper: usize, share: u32) -> Tally<C> {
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
        // The positive signs are the first of the running sum, so both halves have room for theirs.
        let signs =
            self.tallies[side as usize].get(lower).map_or(C::default(), |tally| tally.signs);
        let positive = part_of(C::of(all.plus(signs).into() / 2));
        Tally { count: moved, signs: positive.plus(positive).minus(moved) }
    }
}

/// The 256ths of a bin's samples that probably lie from `cut` on. If they are spread evenly, that is
/// the share of its width. A cut at a single new sample may instead be in the middle of a cluster,
/// so the guess then goes half way to an even split.
fn upper_share(whole: Extent, cut: i32, arriving: u64) -> u32 {
    let (upper, width) =
        (whole.high.abs_diff(cut) + 1, whole.high.abs_diff(whole.low).saturating_add(1));
    let dropped = if width >> 23 == 0 { 0 } else { 9 };
    let by_width = ((upper >> dropped) << 8) / (width >> dropped).max(1);
    if arriving == 1 { by_width / 2 + 64 } else { by_width }
}

/// Tallies or spans as the counts that they are made of.
fn cast_counts<T: FromBytes + IntoBytes, C: Count>(items: &mut [T]) -> &mut [C] {
    <[C]>::mut_from_bytes(items.as_mut_bytes()).unwrap_or_default()
}
