//! The bins along one axis of a table, and how they are chosen.
//!
//! A moving bin is a span of values inside one level, so class measures stay exact. The spans are in
//! order, and there may be gaps between them. A bin that holds nothing is *idle*, and free to reuse.
//! At first every bin is idle: a point on each level, and the rest parked above every value.
//!
//! - A value in a gap takes an idle bin. With none left, it stretches a neighbour, or two neighbours
//!   are joined to free a bin, whichever hides fewer pairs.
//! - A bin that has become crowded is split, if joining two others would hide fewer pairs.
//!
//! A split must guess which half each sample belongs in, and so must a merge of unlike bins. So each
//! bin also counts the samples that may be on the wrong side of its upper end. That keeps the bounds
//! on tau hard.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::count::Count;
use super::extent::Extent;
use super::place::LevelFinder;
use crate::arch::search::{last_at_most, last_at_most_each};

/// What every bin counts.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Tally<C> {
    pub count: C,
    /// The sum of the samples' signs, in two's complement.
    pub signs: C,
}

impl<C: Count> Tally<C> {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        *self = Self { count: self.count.plus(other.count), signs: self.signs.plus(other.signs) };
    }
}

/// Where a moving bin lies, in steps with both ends included.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Span<C> {
    /// In two's complement. Fields of one type let a span be cast from words.
    low: C,
    high: C,
    /// The samples counted in this bin or an earlier one that may belong in a later one.
    pub may_be_above: C,
    /// The samples counted in a later bin that may belong in this one or an earlier one.
    pub may_be_below: C,
}

impl<C: Count> Span<C> {
    pub fn new(extent: Extent) -> Self {
        Self::default().at(extent)
    }

    /// The same doubts, in another place.
    pub fn at(self, Extent { low, high }: Extent) -> Self {
        Self { low: C::of(low as u64), high: C::of(high as u64), ..self }
    }

    #[inline(always)]
    pub fn low(&self) -> i32 {
        self.low.signed() as i32
    }

    #[inline(always)]
    pub fn high(&self) -> i32 {
        self.high.signed() as i32
    }

    /// The place of the bin at `index` while it is not in use.
    pub fn parked(index: usize) -> Self {
        Self::new(Extent::point(PARKING + index as i32))
    }

    pub fn extent(&self) -> Extent {
        Extent { low: self.low(), high: self.high() }
    }
}

/// Above the highest prediction on any scale.
const PARKING: i32 = 1 << 30;

/// The bins of an axis. It has no spans if they are equal and never move.
#[derive(Clone, Copy)]
pub(crate) struct Axis<'a, C> {
    pub tallies: &'a [Tally<C>],
    pub spans: &'a [Span<C>],
}

/// A way to free a bin.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    pub index: usize,
    /// Whether it must first be joined to the bin before it. If not, it is idle.
    pub is_join: bool,
}

/// Where a value in a gap goes.
pub(crate) enum Opening {
    Stretch(usize),
    Move(Vacancy),
}

impl<C: Count> Axis<'_, C> {
    /// The bin that holds a value, if one does.
    #[inline(always)]
    pub fn nearest(&self, place: i32) -> usize {
        last_at_most(self.spans, Span::low, place)
    }

    /// [`Self::nearest`] for a run of values.
    #[inline(always)]
    pub fn nearest_each<const N: usize>(&self, places: &[i32; N], bins: &mut [u32; N]) {
        last_at_most_each(self.spans, Span::low, places, bins);
    }

    /// The bin that holds a value, or else the number of bins below it.
    #[inline(never)]
    pub fn find(&self, place: i32) -> Result<usize, usize> {
        let index = self.nearest(place);
        match self.spans.get(index) {
            Some(span) if span.high() < place => Err(index + 1),
            Some(span) if span.low() <= place => Ok(index),
            _ => Err(0),
        }
    }

    /// Whether a bin can take one more sample, which makes `total`, with no thought of moving.
    #[inline(always)]
    pub fn keeps(&self, index: usize, place: i32, total: impl FnOnce() -> u32) -> bool {
        let Some(span) = self.spans.get(index) else { return true };
        let count = self.count(index);
        (span.low() <= place && place <= span.high())
            && !(is_due(count) && span.low != span.high && self.is_crowded(count + 1, total().into()))
    }

    #[inline(always)]
    pub fn count(&self, index: usize) -> u64 {
        self.tallies.get(index).map_or(0, |tally| tally.count.into())
    }

    /// The samples that may belong in a bin, but are counted in an earlier one, and in a later one.
    fn strays(&self, index: usize) -> [u64; 2] {
        let before = self.spans.get(index.wrapping_sub(1));
        [
            before.map_or(0, |span| span.may_be_above.into()),
            self.spans.get(index).map_or(0, |span| span.may_be_below.into()),
        ]
    }

    #[inline(never)]
    pub fn is_idle(&self, index: usize) -> bool {
        self.count(index) == 0 && self.strays(index) == [0, 0]
    }

    /// `count` samples as a share of the mean bin's, times `total`. More than 256 bins make no finer
    /// demands, since a move costs more the larger the table.
    fn weigh(&self, count: u64) -> u64 {
        count * self.spans.len().min(256) as u64
    }

    /// Whether a bin with `count` samples of `total` has half as many again as the mean bin.
    #[cfg_attr(not(free_inlining), inline(never))]
    fn is_crowded(&self, count: u64, total: u64) -> bool {
        2 * self.weigh(count) > 3 * (total + 64)
    }

    /// Where `weight` samples go, whose value lies in the gap before bin `gap`. They are among `total`.
    pub fn opening(
        &self,
        finder: &LevelFinder,
        place: i32,
        gap: usize,
        weight: u64,
        total: u64,
    ) -> Option<Opening> {
        let Some(neighbour) = self.neighbour(finder, place, gap) else {
            return self.vacancy(finder, gap, usize::MAX, None).map(Opening::Move);
        };
        let (count, own) = (self.count(neighbour), self.spans.get(neighbour)?.extent());
        let is_light = 2 * self.weigh(count + weight) < total;
        // A gap at the edge of a wide bin is mostly chance, so that bin is asked only when it is due.
        let is_at_edge = own.distance(place) < own.high.abs_diff(own.low) / 4;
        let vacancy = match is_light || (is_at_edge && weight == 1 && !is_due(count)) {
            true => None,
            false => self.vacancy(finder, gap, usize::MAX, Some(C::of(count / 2).times(C::of(weight)))),
        };
        Some(vacancy.map_or(Opening::Stretch(neighbour), Opening::Move))
    }

    /// The bin to stretch over a value in a gap: the lighter neighbour in its level, unless the other
    /// is much nearer. Stretched across the gap, a bin would take all that later comes between, and
    /// only guesses could split it.
    fn neighbour(&self, finder: &LevelFinder, place: i32, gap: usize) -> Option<usize> {
        let away = |index: usize| match self.spans.get(index) {
            Some(span) if !self.is_idle(index) => span.extent().distance(place),
            _ => u32::MAX,
        };
        let (before, level) = (gap.wrapping_sub(1), finder.level(place));
        let (below, above) = (away(before), away(gap));
        let suits = |index: usize, own: u32, other: u32| {
            own != u32::MAX && own / 8 <= other && self.level(finder, index) == level
        };
        match (suits(before, below, above), suits(gap, above, below)) {
            (true, true) if self.count(gap) < self.count(before) => Some(gap),
            (true, _) => Some(before),
            (false, suits) => suits.then_some(gap),
        }
    }

    #[inline(never)]
    fn level(&self, finder: &LevelFinder, index: usize) -> u32 {
        self.spans.get(index).map_or(u32::MAX, |span| finder.level(span.low()))
    }

    /// The bin to free so that bin `index` can be split, if that is worth it once it has `weight` more
    /// samples. An even split shows a quarter of the count squared in pairs. Asking a join to hide well
    /// under that keeps two bins from being split and joined by turns.
    pub fn room_to_split(
        &self,
        finder: &LevelFinder,
        index: usize,
        weight: u64,
        total: u64,
    ) -> Option<Vacancy> {
        let count = self.count(index) + weight;
        let worth = C::of(count / 2).times(C::of(count * 5 / 16));
        self.is_crowded(count, total).then(|| self.vacancy(finder, index + 1, index, Some(worth)))?
    }

    /// A bin to put before bin `gap`: an idle one, or else the join within a level that hides the
    /// fewest pairs, if those are under `worth`. Of equals it takes the nearest, which moves least.
    #[inline(never)]
    fn vacancy(
        &self,
        finder: &LevelFinder,
        gap: usize,
        spared: usize,
        worth: Option<C::Product>,
    ) -> Option<Vacancy> {
        let most = C::of(u64::MAX >> (65 - 8 * size_of::<C>()));
        let (mut best, mut before) = (None, C::default());
        let mut least = (worth.unwrap_or(most.times(most)), false, 0);
        least.1 = least.0 == C::Product::default();
        for (index, tally) in self.tallies.iter().enumerate() {
            let hidden = core::mem::replace(&mut before, tally.count).times(tally.count);
            if hidden > least.0 || index == spared {
                continue;
            }
            let is_join = tally.count != C::default() || !self.is_idle(index);
            let cost = (hidden, is_join, (2 * index + 1).abs_diff(2 * gap));
            let can_join = || {
                index != gap && self.level(finder, index.wrapping_sub(1)) == self.level(finder, index)
            };
            if cost < least && (!is_join || can_join()) {
                (best, least) = (Some(Vacancy { index, is_join }), cost);
            }
        }
        best
    }

    /// The pairs whose values are equal, by their signs, and the other pairs that share a bin.
    pub fn tied_and_hidden(&self) -> [i128; 2] {
        let (mut signs, mut counts, mut all) = (C::Product::default(), C::Product::default(), 0);
        for tally in self.tallies {
            signs += tally.signs.times(tally.signs);
            counts += tally.count.times(tally.count);
            all += tally.count.into();
        }
        [(signs.into() - i128::from(all)) >> 1, (counts.into() - signs.into()) >> 1]
    }

    /// The pairs that are counted in different bins, but whose order a guess may have changed.
    ///
    /// Each sample may belong in a run of bins. Two runs overlap in one more bin than they have ends
    /// of bins in common, so the difference of those two sums counts each such pair once.
    pub fn guessed_pairs(&self) -> i128 {
        let pairs_among =
            |count: u64| C::of(count).times(C::of(count.saturating_sub(1))).into() >> 1;
        let of_bin = |(index, span): (usize, &Span<C>)| {
            let ([earlier, later], own) = (self.strays(index), self.count(index));
            let crossing = span.may_be_above.into() + later;
            pairs_among(earlier + own + later) - pairs_among(crossing) - pairs_among(own)
        };
        self.spans.iter().enumerate().map(of_bin).sum()
    }

    /// The most samples that may be on the wrong side of one bin's end.
    #[inline(never)]
    pub fn most_guessed(&self) -> u64 {
        let crossing =
            self.spans.iter().map(|span| span.may_be_above.plus(span.may_be_below));
        crossing.fold(C::default(), C::max).into()
    }

    /// About how many different values there are. Those in a bin whose signs cancel count as all
    /// different.
    pub fn distinct(&self) -> u64 {
        let in_bin = |tally: &Tally<C>| {
            let count: u64 = tally.count.into();
            (count + 1).saturating_sub(tally.signs.signed().unsigned_abs()).min(count)
        };
        self.tallies.iter().map(in_bin).sum()
    }
}

/// Whether it is time to think about a bin's size again: four times while its count doubles.
#[inline(always)]
fn is_due(count: u64) -> bool {
    let count = count as u32;
    (count & count.wrapping_neg()) > count / 8
}
