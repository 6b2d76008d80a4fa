//! Finds the row and column of the rank table that a sample falls in.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::fixed::scaled_ratio;
use super::{Intake, Sample, Scale};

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
pub(crate) struct Leveller {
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

impl Leveller {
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

    /// Whether the columns are no finer than the rows.
    #[cfg(simd)]
    #[inline(always)]
    pub fn is_square(&self) -> bool {
        self.row_rate == self.column_rate
    }

    #[inline(always)]
    fn position(&self, steps: i32) -> i32 {
        steps.wrapping_add(self.lift).max(0).min(self.top)
    }
}

#[inline(always)]
fn bin(position: i32, rate: u32) -> u32 {
    if cfg!(narrow_multiply) {
        return bin_by_halves(position as u32, rate);
    }
    ((u64::from(position as u32) * u64::from(rate)) >> RATE_BITS) as u32
}

/// Four 32-bit products, in half the instructions of the C runtime's 64-bit one.
#[inline(always)]
fn bin_by_halves(position: u32, rate: u32) -> u32 {
    let ([a, b], [c, d]) = ([position >> 16, position & 0xFFFF], [rate >> 16, rate & 0xFFFF]);
    let low = a * d + ((b * d) >> 16);
    let middle = b * c + (low & 0xFFFF);
    (a * c + (low >> 16) + (middle >> 16)) >> (RATE_BITS - 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_give_the_same_bin() {
        for rate in (1 << 12..=u32::MAX).step_by(9_999_991).chain([u32::MAX]) {
            for level in 1..64u64 {
                let edge = (level << RATE_BITS).div_ceil(rate.into()).min(i32::MAX as u64) as i32;
                for position in [edge - 1, edge] {
                    assert_eq!(bin_by_halves(position as u32, rate), bin(position, rate));
                }
            }
        }
    }
}
