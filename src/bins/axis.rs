//! The bins along one axis of a table.
//!
//! A moving bin is a span of values inside one level, so class measures stay exact. The spans are in
//! order, and there may be gaps between them. A bin that holds nothing is *idle*, and free to reuse.
//! At first every bin is idle: a point on each level, and the rest parked above every value.
//!
//! A split must guess which half each sample belongs in, and so must a merge of unlike bins. So each
//! bin also counts the samples that may be on the wrong side of its upper end. That keeps the bounds
//! on tau hard.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::count::Count;
use super::extent::Extent;
use crate::arch::search::{last_at_most, last_at_most_each};

/// What every bin counts.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct BinTally<C> {
    pub count: C,
    /// The sum of the samples' signs, in two's complement.
    pub signs: C,
}

impl<C: Count> BinTally<C> {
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
    pub tallies: &'a [BinTally<C>],
    pub spans: &'a [Span<C>],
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
            && !(is_due(count)
                && span.low != span.high
                && self.is_crowded(count + 1, total().into()))
    }

    #[inline(always)]
    pub fn count(&self, index: usize) -> u64 {
        self.tallies.get(index).map_or(0, |tally| tally.count.into())
    }

    #[inline(always)]
    pub fn extent(&self, index: usize) -> Extent {
        self.spans.get(index).map(Span::extent).unwrap_or_default()
    }

    /// The samples that may belong in a bin, but are counted in an earlier one, and in a later one.
    pub fn strays(&self, index: usize) -> [u64; 2] {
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

    /// Whether a bin holds one value, and many more samples than another bin.
    pub fn is_plateau_beside(&self, index: usize, other: usize) -> bool {
        let own = self.extent(index);
        own.low == own.high && self.count(index) > 2 * (self.count(other) + 1)
    }

    /// `count` samples as a share of the mean bin's, times `total`. More than 256 bins make no finer
    /// demands, since a move costs more the larger the table.
    pub(super) fn weigh(&self, count: u64) -> u64 {
        count * self.spans.len().min(256) as u64
    }

    /// Whether a bin with `count` samples of `total` has over 1.6 times as many as the mean bin.
    #[cfg_attr(not(free_inlining), inline(never))]
    pub(super) fn is_crowded(&self, count: u64, total: u64) -> bool {
        8 * self.weigh(count) > 13 * (total + 64)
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
        let crossing = self.spans.iter().map(|span| span.may_be_above.plus(span.may_be_below));
        crossing.fold(C::default(), C::max).into()
    }

    /// About how many different values there are. Those in a bin whose signs cancel count as all
    /// different.
    pub fn distinct(&self) -> u64 {
        let in_bin = |tally: &BinTally<C>| {
            let count: u64 = tally.count.into();
            (count + 1).saturating_sub(tally.signs.signed().unsigned_abs()).min(count)
        };
        self.tallies.iter().map(in_bin).sum()
    }
}

/// Whether it is time to think about a bin's size again: four times while its count doubles.
#[inline(always)]
pub(super) fn is_due(count: u64) -> bool {
    let count = count as u32;
    (count & count.wrapping_neg()) > count / 8
}
