//! Short sort keys for values, and proofs that they lose nothing.

use core::iter::successors;

use super::column::{Array, Value, from_ordered};
use super::radix::bit_length;
use crate::arch::float::ordered;

/// Adding this rounds a number to an integer, and leaves that in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Even steps from a column's least value to its greatest.
#[derive(Clone, Copy)]
pub(super) struct EvenSteps {
    pub(super) bits: u32,
    least: f64,
    scale: f64,
}

impl EvenSteps {
    /// `None` if the span is infinite or next to nothing. The column has no tiny values.
    pub(super) fn new<T>(column: &Array<T>, bits: u32) -> Option<Self> {
        let (least, greatest) = (from_ordered(column.extremes.0), from_ordered(column.extremes.1));
        // A little short, so that no rounding mode takes the greatest value past the last step.
        let scale = f64::from((1u32 << bits) - 1) * (1.0 - 1e-12) / (greatest - least);
        scale.is_normal().then_some(Self { bits, least, scale })
    }

    /// A short grid on which no two different values share a step, as suits ratings.
    #[inline(never)]
    pub(super) fn for_levels<T: Value>(column: &Array<T>, spare: &mut [u64]) -> Option<Self> {
        let bits = bit_length(column.values.len() as u64 >> 4).min(20);
        Self::new(column, bits).filter(|grid| grid.separates(column.values, spare))
    }

    /// The finest grid, if the values have too few decimal places for two to share a step.
    #[inline(never)]
    pub(super) fn for_decimals<T: Value>(column: &Array<T>) -> Option<Self> {
        let grid = Self::new(column, 31)?;
        // A unit in the last place must span several steps, and dwarf the values' rounding.
        let magnitude = grid.least.abs() + from_ordered(column.extremes.1).abs();
        let fits = |power: &f64| 4.0 * power <= grid.scale && power * magnitude < 1e13;
        let power = successors(Some(1.0), |power| Some(power * 10.0)).take_while(fits).last()?;
        let is_decimal = |value: f64| (value * power + ROUNDER - ROUNDER) / power == value;
        column.all(is_decimal).then_some(grid)
    }

    #[inline(always)]
    pub(super) fn step(&self, value: impl Value) -> u32 {
        ((value.into() - self.least) * self.scale + ROUNDER).to_bits() as u32
    }

    fn separates<T: Value>(&self, values: &[T], spare: &mut [u64]) -> bool {
        let Some(seen) = spare.get_mut(..1 << self.bits) else { return false };
        // No value has the key 0.
        seen.fill(0);
        values.iter().all(|&value| {
            seen.get_mut(self.step(value) as usize).is_some_and(|held| {
                let before = core::mem::replace(held, ordered(value));
                (before ^ ordered(value)).min(before) == 0
            })
        })
    }
}
