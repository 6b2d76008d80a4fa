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

use super::count::{Count, RoughCount};
use super::extent::Extent;
use super::place::LevelFinder;

/// What every bin counts.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Tally<C> {
    pub count: C,
    /// The sum of the samples' signs, in two's complement.
    pub signs: C,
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
    /// The bin that holds a value, or else the number of bins below it.
    #[inline(always)]
    pub fn find(&self, steps: i32) -> Result<usize, usize> {
        let index = self.spans.partition_point(|span| span.high() < steps);
        if self.spans.get(index).is_some_and(|span| span.low() <= steps) {
            Ok(index)
        } else {
            Err(index)
        }
    }

    /// The bin of a value, unless it `enters` and the bins may have to move for it.
    #[inline(always)]
    pub fn settled(&self, steps: i32, enters: bool) -> Option<usize> {
        let index = self.find(steps).ok()?;
        let is_wide = || self.spans.get(index).is_some_and(|span| span.low != span.high);
        (!(enters && self.is_due(index) && is_wide())).then_some(index)
    }

    /// Whether it is time to see if a bin is crowded: about eight times while its count doubles.
    #[inline(always)]
    pub fn is_due(&self, index: usize) -> bool {
        let count = self.count(index) as u32;
        (count & count.wrapping_neg()) > count / 16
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

    /// Where `weight` samples go, whose value lies in the gap before bin `gap`. They are among `total`.
    pub fn opening(
        &self,
        finder: &LevelFinder,
        steps: i32,
        gap: usize,
        weight: u64,
        total: u64,
    ) -> Option<Opening> {
        let Some(neighbour) = self.neighbour(finder, steps, gap) else {
            return self.vacancy(finder, gap, None).map(Opening::Move);
        };
        let count = self.count(neighbour);
        let is_better = |freed: &Vacancy| {
            !freed.is_join
                || (freed.index != gap && self.cost_of_join(freed.index) < pairs(count, weight))
        };
        let is_light = 3 * self.weigh(count + weight) < total;
        let vacancy =
            if is_light { None } else { self.vacancy(finder, gap, None).filter(is_better) };
        Some(vacancy.map_or(Opening::Stretch(neighbour), Opening::Move))
    }

    /// The bin to stretch over a value in a gap: the lighter neighbour in its level, unless the other
    /// is much nearer. Stretched across the gap, a bin would take all that later comes between, and
    /// only guesses could split it.
    fn neighbour(&self, finder: &LevelFinder, steps: i32, gap: usize) -> Option<usize> {
        let sides = [gap.wrapping_sub(1), gap];
        let distances = sides.map(|index| match self.spans.get(index) {
            Some(span) if !self.is_idle(index) => {
                span.low().abs_diff(steps).min(span.high().abs_diff(steps))
            }
            _ => u32::MAX,
        });
        let is_alike = |index: usize| {
            self.spans
                .get(index)
                .is_some_and(|span| finder.level(span.low()) == finder.level(steps))
        };
        let reach = distances[0].min(distances[1]).saturating_mul(8).min(u32::MAX - 1);
        let near = sides
            .into_iter()
            .zip(distances)
            .filter(|&(index, away)| away <= reach && is_alike(index));
        near.map(|(index, _)| index).min_by_key(|&index| self.count(index))
    }

    #[inline(never)]
    fn cost_of_join(&self, upper: usize) -> u64 {
        pairs(self.count(upper.wrapping_sub(1)), self.count(upper))
    }

    /// The bin to free so that bin `index` can be split, if that is worth it once it has `weight` more
    /// samples. The margin of an eighth keeps two bins from being split and joined by turns.
    pub fn room_to_split(
        &self,
        finder: &LevelFinder,
        index: usize,
        weight: u64,
        total: u64,
    ) -> Option<Vacancy> {
        let count = self.count(index) + weight;
        if 2 * self.weigh(count) <= 3 * (total + 64) {
            return None;
        }
        let joined = |upper: usize| self.count(upper.wrapping_sub(1)) + self.count(upper);
        self.vacancy(finder, index, Some(index))
            .filter(|freed| !freed.is_join || 8 * joined(freed.index) < 7 * count)
    }

    /// The idle bin nearest to `near`, or else the join within a level that hides the fewest pairs.
    #[inline(never)]
    fn vacancy(&self, finder: &LevelFinder, near: usize, spared: Option<usize>) -> Option<Vacancy> {
        let (mut best, mut least, mut before) = (None, u64::MAX, (u32::MAX, 0));
        for (index, (span, tally)) in self.spans.iter().zip(self.tallies).enumerate() {
            let own = (
                if spared == Some(index) { u32::MAX } else { finder.level(span.low()) },
                tally.count.into(),
            );
            let (level, count) = core::mem::replace(&mut before, own);
            let (cost, is_join) = match own {
                (u32::MAX, _) => continue,
                (_, 0) if self.is_idle(index) => ((2 * index + 1).abs_diff(2 * near) as u64, false),
                _ if level == own.0 => (pairs(count, own.1).saturating_add(1 << 16), true),
                _ => continue,
            };
            if cost <= least {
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
    pub fn most_guessed(&self) -> RoughCount {
        let crossing =
            self.spans.iter().map(|span| span.may_be_above.plus(span.may_be_below).into());
        RoughCount::new(crossing.fold(0, u64::max))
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

/// The pairs that joining two groups of samples hides. Past 2^32, as in a fleet, it is only a rank.
fn pairs(a: u64, b: u64) -> u64 {
    if (a | b) >> 32 == 0 {
        u64::from(a as u32) * u64::from(b as u32)
    } else {
        (1 << 63) + (a >> 10) * (b >> 10)
    }
}
