//! What a table counts in: 32 bits in an evaluator, and 64 in a fleet's totals.

use core::ops::{AddAssign, SubAssign};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// Sums wrap, since only final results, which fit, are used.
pub(crate) trait Count:
    Copy + Default + Ord + Into<u64> + FromBytes + IntoBytes + Immutable + KnownLayout
{
    /// Holds a number of pairs.
    type Product: Copy + Default + Ord + AddAssign + SubAssign + Into<i128>;

    /// The low bits of a value.
    fn of(value: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self::Product;
    /// Times 1 or -1.
    fn signed_by(self, sign: Self) -> Self;
    /// The value in two's complement.
    fn signed(self) -> i64;
}

macro_rules! count {
    ($count:ty, $signed:ty, $product:ty) => {
        impl Count for $count {
            type Product = $product;

            #[inline]
            fn of(value: u64) -> Self {
                value as Self
            }

            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline]
            fn times(self, other: Self) -> $product {
                <$product>::from(self as $signed) * <$product>::from(other as $signed)
            }

            #[inline]
            fn signed_by(self, sign: Self) -> Self {
                // Arm multiplies and adds in one instruction. A host makes a loop for each sign.
                match sign {
                    _ if crate::arch::sizes::MULTIPLIES_FREELY => self.wrapping_mul(sign),
                    1 => self,
                    _ => self.wrapping_neg(),
                }
            }

            #[inline]
            fn signed(self) -> i64 {
                self as $signed as i64
            }
        }
    };
}
count!(u32, i32, i64);
count!(u64, i64, i128);

/// A count's leading eight bits, held as the upper half of a float. It orders as the count does.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
)]
#[repr(transparent)]
pub(crate) struct RoughCount(u16);

impl RoughCount {
    pub fn new(count: u64) -> Self {
        Self(((count as i64 as f32).to_bits() >> 16) as u16)
    }

    #[inline(always)]
    pub fn get(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}

/// A part of a whole, rounded down. It takes no 64-bit division, which is slow and large in firmware.
#[inline(never)]
pub(crate) fn in_256ths(mut part: u64, mut whole: u64) -> u32 {
    while whole >> 23 != 0 {
        (part, whole) = (part >> 1, whole >> 1);
    }
    ((part.min(whole) as u32) << 8) / (whole as u32).max(1)
}
