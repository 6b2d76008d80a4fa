//! The values, in steps, that a scale admits and that each level or equal bin holds.

use super::intake::{Intake, REACH, WILD_PLACES};
use super::place::{LevelFinder, RATE_BITS};
use crate::measure::counts::Side;

/// A range of steps, ends included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub low: i32,
    pub high: i32,
}

impl Extent {
    pub fn point(steps: i32) -> Self {
        Self { low: steps, high: steps }
    }

    pub fn middle(self) -> i32 {
        self.low.wrapping_add_unsigned(self.high.abs_diff(self.low) / 2)
    }

    /// How far a value outside is from the nearer end.
    pub fn distance(self, steps: i32) -> u32 {
        self.low.abs_diff(steps).min(self.high.abs_diff(steps))
    }

    /// The part that lies within another range.
    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The range of `self - other`.
    pub fn less(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }

    /// The range of the absolute value.
    pub fn magnitude(self) -> Self {
        Self { low: self.low.max(-self.high).max(0), high: self.high.max(-self.low) }
    }
}

/// The inverse of [`Intake`] and [`LevelFinder`]: what a sample can have been.
#[derive(Clone, Copy)]
pub(crate) struct Extents<'a> {
    pub intake: &'a Intake,
    pub finder: &'a LevelFinder,
    pub levels: u32,
}

impl Extents<'_> {
    pub fn whole(&self, side: Side) -> Extent {
        let (span, reach) = (self.intake.ruler.span, if side == Side::Truth { 0 } else { REACH });
        Extent { low: -reach * span, high: (reach + 1) * span }
    }

    /// [`Self::whole`], and beyond it the places that keep wild predictions in order.
    pub fn places(&self, side: Side) -> Extent {
        let (whole, wild) = (self.whole(side), if side == Side::Truth { 0 } else { WILD_PLACES });
        Extent { low: whole.low - wild, high: whole.high + wild }
    }

    /// Where a merge counts a bin's samples: at its middle, unless it reaches to the furthest
    /// predictions, as an outer equal bin does. Most of those lie at the end of the scale.
    #[inline(never)]
    pub fn home(&self, bin: Extent) -> i32 {
        let (span, whole) = (self.intake.ruler.span, self.whole(Side::Prediction));
        match (bin.low <= whole.low, bin.high >= whole.high) {
            (false, false) => bin.middle(),
            (true, _) => bin.high.min(0),
            (false, true) => bin.low.max(span),
        }
    }

    /// An ordinal level itself.
    pub fn point(&self, level: u32) -> Extent {
        Extent::point(level as i32 * 2 * self.finder.lift)
    }

    /// The values that are nearest to a level.
    pub fn level(&self, side: Side, level: u32) -> Extent {
        self.cut(side, level, self.levels, self.finder.row_rate)
    }

    /// The values in one of an axis's `bins`, if those are equal.
    pub fn equal_bin(&self, side: Side, index: u32, bins: u32) -> Extent {
        let rate = if side == Side::Truth { self.finder.row_rate } else { self.finder.column_rate };
        self.cut(side, index, bins, rate)
    }

    /// The first and last bins reach to the furthest places.
    #[inline(never)]
    fn cut(&self, side: Side, index: u32, bins: u32, rate: u32) -> Extent {
        if side == Side::Truth && self.finder.is_ordinal() {
            return self.point(index);
        }
        let start = |index: u32| {
            (u64::from(index) << RATE_BITS).div_ceil(u64::from(rate).max(1)) as i32
                - self.finder.lift
        };
        Extent {
            low: if index == 0 { self.places(side).low } else { start(index) },
            high: if index + 1 >= bins { self.places(side).high } else { start(index + 1) - 1 },
        }
    }
}
