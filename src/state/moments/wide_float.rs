//! A double with a wider exponent, so that the square of any finite double has a value.

use core::ops::{Add, AddAssign, Mul, Sub};

use zerocopy::FromBytes;

/// The exponent moves in strides of this many bits, so everyday numbers never move it.
const STRIDE: i32 = 512;
const UP: f64 = power_of_two(STRIDE);
const DOWN: f64 = power_of_two(-STRIDE);
const LARGEST: f64 = power_of_two(STRIDE / 2);
const SMALLEST: f64 = power_of_two(-STRIDE / 2);

pub(super) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// `mantissa * 2^exponent`. It rounds as `f64` does, but neither overflows nor underflows.
#[derive(Clone, Copy, Debug, FromBytes)]
pub(crate) struct WideFloat {
    /// Zero, or between `SMALLEST` and `LARGEST` in magnitude.
    mantissa: f64,
    exponent: i32,
}

impl WideFloat {
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: 0 };

    #[inline]
    fn new(mantissa: f64, exponent: i32) -> Self {
        let raw = Self { mantissa, exponent };
        let above_smallest = mantissa.abs().to_bits().wrapping_sub(SMALLEST.to_bits());
        let in_range = above_smallest <= LARGEST.to_bits() - SMALLEST.to_bits();
        if in_range || mantissa == 0.0 { raw } else { raw.normalised() }
    }

    #[cold]
    fn normalised(mut self) -> Self {
        // Two strides reach either end of `f64`.
        for _ in 0..2 {
            if self.mantissa.abs() > LARGEST {
                self = Self { mantissa: self.mantissa * DOWN, exponent: self.exponent + STRIDE };
            } else if self.mantissa.abs() < SMALLEST {
                self = Self { mantissa: self.mantissa * UP, exponent: self.exponent - STRIDE };
            }
        }
        self
    }

    #[cold]
    fn add_unlike(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent() > other.exponent() { (self, other) } else { (other, self) };
        Self::new(large.mantissa + small.in_units(large.exponent), large.exponent)
    }

    /// An even power of two within 2^256 of the magnitude. Zero has none.
    #[inline]
    pub(crate) fn exponent(self) -> Option<i32> {
        (self.mantissa != 0.0).then_some(self.exponent)
    }

    /// The value divided by `2^unit`.
    #[inline]
    pub(crate) fn in_units(self, unit: i32) -> f64 {
        times_power_of_two(self.mantissa, self.exponent - unit)
    }
}

#[inline]
pub(crate) fn times_power_of_two(value: f64, exponent: i32) -> f64 {
    if exponent == 0 { value } else { libm::scalbn(value, exponent) }
}

impl From<f64> for WideFloat {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for WideFloat {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.exponent == other.exponent {
            Self::new(self.mantissa + other.mantissa, self.exponent)
        } else {
            self.add_unlike(other)
        }
    }
}

impl AddAssign for WideFloat {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for WideFloat {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self { mantissa: -other.mantissa, ..other })
    }
}

impl Mul for WideFloat {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}
