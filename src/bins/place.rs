//! Finds a sample's levels, and gives each of its values a sign.
//!
//! Values that share a bin may be equal, as on a plateau, or only close. To tell which, each value
//! gets a fixed sign from a hash, and each bin keeps the sum Z of its n signs. Unequal values cancel
//! on average and equal ones do not, so (Z^2 - n) / 2 estimates the bin's real ties. It is exact
//! where a bin holds one value, and it merges by addition.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::intake::{Intake, Sample, scaled_ratio};
use crate::Scale;
use crate::arch::multiply::high_product;
use crate::base::scale::unsigned_zero;
use crate::measure::counts::Side;

/// Bins per step are kept times 2^44, which is exact for ordinal scales and fits 32 bits.
pub(super) const RATE_BITS: u32 = 44;

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct LevelFinder {
    /// Added to a value before it is cut into bins. On an ordinal scale it is half a level, so that
    /// a value falls in the nearest one.
    pub(super) lift: i32,
    /// The bits of a position that make its ordinal level. Zero for a continuous scale.
    level_mask: i32,
    /// The highest position that still falls in the last bin.
    top: i32,
    pub(super) row_rate: u32,
    /// A whole multiple of `row_rate`, so that columns nest in rows.
    pub(super) column_rate: u32,
}

impl LevelFinder {
    pub fn new(scale: &Scale, intake: &Intake) -> Self {
        let Intake { ruler, fraction_mask, .. } = *intake;
        let (lift, level_mask, width) = if fraction_mask != 0 {
            ((fraction_mask + 1) >> 1, !fraction_mask, ruler.span + fraction_mask + 1)
        } else {
            // An edge such as 0.7 is not a float, and the nearest one may lie a little below it.
            // It is within a unit in the last place of the largest bound, unless floats are so
            // sparse there that no edge can be told.
            let largest = scale.min().abs().to_bits().max(scale.max().abs().to_bits());
            let last_place = ((largest >> 23) as i32 - 150 + ruler.shift()).clamp(0, 16);
            let widest = (ruler.span as u32 >> 10) / scale.levels().max(1);
            ((1 << last_place).min(widest as i32) + 1, 0, ruler.span)
        };
        // Rounded up, so that a value on an edge falls in the bin above it.
        let row_rate = scaled_ratio(scale.levels(), width as u32, RATE_BITS);
        let mut top = width - 1;
        while bin(top, row_rate) >= scale.levels() {
            top -= 1;
        }
        let finer = scale.prediction_levels() / scale.levels().max(1);
        Self { lift, level_mask, top, row_rate, column_rate: row_rate * finer }
    }

    /// The level nearest to a truth or a prediction.
    #[inline(always)]
    pub fn level(&self, steps: i32) -> u32 {
        bin(self.position(steps), self.row_rate)
    }

    /// The bin of a value on an axis whose bins are equal and never move.
    #[inline(always)]
    pub fn equal_bin(&self, side: Side, steps: i32) -> usize {
        let rate = if side == Side::Truth { self.row_rate } else { self.column_rate };
        bin(self.position(steps), rate) as usize
    }

    #[inline(always)]
    pub fn is_ordinal(&self) -> bool {
        self.level_mask != 0
    }

    #[inline(always)]
    fn position(&self, steps: i32) -> i32 {
        steps.wrapping_add(self.lift).max(0).min(self.top)
    }
}

#[inline(always)]
fn bin(position: i32, rate: u32) -> u32 {
    high_product(position as u32, rate) >> (RATE_BITS - 32)
}

/// A sample as the table sees it. Each array has the truth's entry, and then the prediction's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    /// The steps, but for a [wild prediction](Intake::place).
    pub places: [i32; 2],
    pub levels: [u32; 2],
    pub signs: [i32; 2],
    pub error: i32,
    /// Whether the prediction is known to be exactly an ordinal level.
    pub is_level: bool,
}

impl Entry {
    /// `prediction` is the float that the sample's was converted from.
    #[inline(always)]
    pub fn new(intake: &Intake, finder: &LevelFinder, sample: Sample, prediction: f32) -> Self {
        match intake.is_level(prediction, sample.prediction) {
            true => Self::of_levels(intake, sample),
            false => Self::of_real_values(intake, finder, sample, prediction),
        }
    }

    /// For any sample, with no test of whether its prediction is a level.
    #[inline(always)]
    pub fn of_real_values(
        intake: &Intake,
        finder: &LevelFinder,
        sample: Sample,
        prediction: f32,
    ) -> Self {
        let (truth_level, truth_sign) = match finder.is_ordinal() {
            true => (intake.level_at(sample.truth), 1),
            false => (finder.level(sample.truth), sign_of(sample.truth)),
        };
        let place = intake.place(prediction, sample.prediction);
        let position = finder.position(place);
        let identity = match intake.is_tiny(prediction) || place != sample.prediction {
            // The two zeros tie, and a snapshot keeps only one of them.
            true => unsigned_zero(prediction).to_bits() as i32,
            false => place.wrapping_sub(position & finder.level_mask),
        };
        Self {
            places: [sample.truth, place],
            levels: [truth_level, bin(position, finder.row_rate)],
            signs: [truth_sign, sign_of(identity)],
            error: sample.error(),
            is_level: false,
        }
    }

    /// For a sample whose prediction is a level.
    #[inline(always)]
    pub fn of_levels(intake: &Intake, sample: Sample) -> Self {
        let places = [sample.truth, sample.prediction];
        let levels = [intake.level_at(places[0]), intake.level_at(places[1])];
        Self { places, levels, signs: [1, 1], error: sample.error(), is_level: true }
    }
}

/// 1 or -1 by a hash, and 1 for zero. Saved sums of signs depend on it, so it never changes.
#[inline(always)]
fn sign_of(identity: i32) -> i32 {
    const MIXER: u32 = 0x9E37_79B1;
    let mixed = (identity as u32).wrapping_mul(MIXER);
    ((mixed ^ mixed >> 15).wrapping_mul(MIXER) as i32 >> 31) | 1
}
