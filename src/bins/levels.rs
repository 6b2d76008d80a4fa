//! Finds the row and column of the rank table that a sample falls in.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::fixed::scaled_ratio;
use super::intake::{Intake, Sample};
use crate::Scale;
use crate::arch::multiply::high_product;

/// Bins per step are kept times 2^44, which is exact for ordinal scales and fits 32 bits.
pub(super) const RATE_BITS: u32 = 44;

/// Where a sample falls in the rank table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub row: u32,
    pub column: u32,
    /// What tells the values in one row apart: zero for an ordinal level.
    pub truth_rest: i32,
    /// Likewise for a column.
    pub prediction_rest: i32,
}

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
    #[inline(always)]
    pub fn new(scale: &Scale, intake: &Intake) -> Self {
        let Intake { grid, fraction_mask, .. } = *intake;
        let (lift, level_mask, width) = if fraction_mask != 0 {
            ((fraction_mask + 1) >> 1, !fraction_mask, grid.span + fraction_mask + 1)
        } else {
            // An edge such as 0.7 is not a float, and the nearest one may lie a little below it.
            // It is within a unit in the last place of the largest bound, unless floats are so
            // sparse there that no edge can be told.
            let largest = scale.min().abs().to_bits().max(scale.max().abs().to_bits());
            let last_place = ((largest >> 23) as i32 - 150 + grid.shift()).clamp(0, 16);
            let widest = (grid.span as u32 >> 10) / scale.levels().max(1);
            ((1 << last_place).min(widest as i32) + 1, 0, grid.span)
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

    #[inline(always)]
    pub fn place(&self, sample: Sample) -> Place {
        let position = self.position(sample.prediction);
        let level = position & self.level_mask;
        Place {
            row: bin((sample.truth.wrapping_add(self.lift)).min(self.top), self.row_rate),
            column: bin(position, self.column_rate),
            truth_rest: if self.is_ordinal() { 0 } else { sample.truth },
            prediction_rest: sample.prediction.wrapping_sub(level),
        }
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
