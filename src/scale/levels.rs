//! Finds the row and column of the rank table that a sample falls in.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::{Intake, Sample, Scale};

/// Bins per step are kept times 2^44, which is exact for ordinal scales and fits 32 bits.
pub(super) const RATE_BITS: u32 = 44;

/// Where a sample falls in the rank table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub row: u32,
    pub column: u32,
    /// Whether the prediction is exactly one of an ordinal scale's levels.
    pub on_level: bool,
}

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Leveller {
    /// Half an ordinal level, so that a value falls in the nearest one. Zero if continuous.
    pub(super) half_level: i32,
    /// The highest position that still falls in the last bin.
    top: i32,
    pub(super) row_rate: u32,
    /// A whole multiple of `row_rate`, so that columns nest in rows.
    pub(super) column_rate: u32,
}

impl Leveller {
    pub fn new(scale: &Scale, intake: &Intake) -> Self {
        let half_level = (intake.fraction_mask + 1) / 2;
        let width = intake.grid.span + 2 * half_level;
        // Rounded up, so that a value on an edge falls in the bin above it.
        let rate = f64::from(scale.levels()) * (1u64 << RATE_BITS) as f64 / f64::from(width);
        let row_rate = rate as u32 + u32::from(f64::from(rate as u32) < rate);
        let mut top = width - 1;
        while bin(top, row_rate) >= scale.levels() {
            top -= 1;
        }
        let finer = scale.prediction_levels().checked_div(scale.levels()).unwrap_or(1);
        Self { half_level, top, row_rate, column_rate: row_rate * finer }
    }

    /// The level nearest to a truth or a prediction.
    #[inline(always)]
    pub fn level(&self, steps: i32) -> u32 {
        bin(self.position(steps), self.row_rate)
    }

    #[inline(always)]
    pub fn place(&self, sample: Sample) -> Place {
        let position = self.position(sample.prediction);
        let unclamped = position == sample.prediction.wrapping_add(self.half_level);
        let whole = sample.prediction & (2 * self.half_level - 1) == 0;
        Place {
            row: self.level(sample.truth),
            column: bin(position, self.column_rate),
            on_level: sample.exact & unclamped & whole & self.is_ordinal(),
        }
    }

    #[inline(always)]
    pub fn is_ordinal(&self) -> bool {
        self.half_level != 0
    }

    #[inline(always)]
    fn position(&self, steps: i32) -> i32 {
        steps.wrapping_add(self.half_level).max(0).min(self.top)
    }
}

#[inline(always)]
fn bin(position: i32, rate: u32) -> u32 {
    ((u64::from(position as u32) * u64::from(rate)) >> RATE_BITS) as u32
}
