//! Turns floats into integers, with the same result on every CPU.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::arch::convert::{Fixed, to_steps};
use crate::base::scale::steps_per_unit;

/// How many spans past either end of the scale a prediction counts at face value.
pub(super) const REACH: i32 = 4;
const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// Fixed-point steps counted from the low end of a range.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Grid {
    /// Subtracted first, for a range so far from zero that its steps would overflow. Every value
    /// that counts is then within a factor of two of it, which makes the subtraction exact.
    origin: f32,
    /// A power of two that gives the range more than 2^25 steps, and at most 2^26.
    steps_per_unit: f32,
    low: i32,
    /// The steps from the low end to the high end.
    pub span: i32,
}

impl Grid {
    #[inline(never)]
    pub const fn new(low: f32, high: f32) -> Self {
        let span = high - low;
        let steps_per_unit = steps_per_unit(low, high);
        let origin = if high > 16.0 * span || low < -16.0 * span { low } else { 0.0 };
        let low = ((low - origin) * steps_per_unit) as i32;
        let high = ((high - origin) * steps_per_unit) as i32;
        Self { origin, steps_per_unit, low, span: high.wrapping_sub(low) }
    }

    /// The base-two logarithm of the steps in one unit.
    #[inline(always)]
    pub const fn shift(&self) -> i32 {
        (self.steps_per_unit.to_bits() >> MANTISSA_BITS) as i32 - EXPONENT_BIAS
    }

    /// One step, in the range's units.
    #[inline]
    pub const fn step(&self) -> f64 {
        f64::from_bits(((1023 - self.shift()) as u64) << 52)
    }

    pub(super) const fn is_offset(&self) -> bool {
        self.origin.to_bits() != 0
    }

    /// Whether `steps` is within [`REACH`] spans of the range.
    #[inline(always)]
    pub(super) fn reaches(&self, steps: i32) -> bool {
        steps.wrapping_add(REACH * self.span) as u32 <= ((2 * REACH + 1) * self.span) as u32
    }

    /// Which side a value lies on, given that it is far outside the range.
    pub(super) fn is_above(&self, value: f32) -> bool {
        (value - self.origin) * self.steps_per_unit > self.low as f32
    }

    /// `OFFSET` may be false only if [`Self::is_offset`] is. `LANES` suits a loop of vectors.
    #[inline(always)]
    pub(super) fn fix<const OFFSET: bool, const LANES: bool>(&self, value: f32) -> Fixed {
        let value = if OFFSET { value - self.origin } else { value };
        let fixed = to_steps::<LANES>(value, self.steps_per_unit);
        Fixed { steps: fixed.steps.wrapping_sub(self.low), ..fixed }
    }

    /// Whether [`Self::fix_integer`] serves. From a shift of 7, an integer whose steps fit is a float.
    pub(super) fn shifts_integers(&self) -> bool {
        (7..32).contains(&self.shift()) && !self.is_offset()
    }

    /// The steps that [`Self::fix`] gives for an integer, if they fit.
    #[inline(always)]
    pub(super) fn fix_integer(&self, value: i32) -> Option<i32> {
        let shift = self.shift() as u32;
        let steps = value.wrapping_shl(shift);
        (steps.wrapping_shr(shift) == value).then(|| steps.wrapping_sub(self.low))
    }
}

/// `numerator * 2^bits / denominator`, rounded up, for a numerator below twice the denominator.
/// It is long division, which on firmware is a tenth of the size of the C runtime's.
#[inline(never)]
pub(super) fn scaled_ratio(numerator: u32, denominator: u32, bits: u32) -> u32 {
    let (mut quotient, mut rest) = (0u32, numerator);
    for _ in 0..bits + 1 {
        let fits = rest >= denominator;
        quotient = quotient << 1 | u32::from(fits);
        rest = (rest - if fits { denominator } else { 0 }) << 1;
    }
    quotient + u32::from(rest != 0)
}

/// An integer that orders as the float does, with -0.0 equal to 0.0 and NaN beyond infinity.
#[inline(always)]
pub(crate) const fn order_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    let sign = bits >> 31;
    ((bits & i32::MAX) ^ sign) - sign
}

/// As [`order_key`], but with -0.0 just below 0.0, which takes one instruction less.
#[inline(always)]
pub(super) const fn total_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) as u32 >> 1) as i32
}

/// The inverse of [`order_key`].
#[inline(always)]
pub(crate) const fn key_value(key: i32) -> f32 {
    f32::from_bits(key.unsigned_abs() | (key & i32::MIN) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_order_as_floats_do() {
        let values = [f32::NEG_INFINITY, -2.5, -1e-45, 0.0, 1e-45, 1.0, f32::MAX, f32::INFINITY];
        assert!(values.map(order_key).is_sorted_by(|a, b| a < b));
        assert_eq!(values.map(order_key).map(key_value), values);
        assert_eq!(order_key(-0.0), order_key(0.0));
    }
}
