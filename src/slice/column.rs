//! One array of values, and what a single pass over it reveals.

use crate::arch::float::{Float, ordered};
use crate::arch::widest;

/// `f32` or `f64`.
pub trait Value: Copy + PartialOrd + Into<f64> + Float {}

impl Value for f32 {}
impl Value for f64 {}

/// A short [`ordered`] key, for a value that is exact in an `f32` and not tiny.
#[inline(always)]
pub(super) fn ordered_narrow(value: impl Value) -> u32 {
    let bits = (value.into() as f32).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { bits.wrapping_neg() }
}

/// The inverse of [`ordered`].
#[inline(always)]
pub(super) fn from_ordered(key: u64) -> f64 {
    f64::from_bits(if key >> 63 == 0 { key.wrapping_neg() } else { key ^ 1 << 63 })
}

/// The least and the greatest of `keys`.
#[inline(always)]
pub(super) fn extremes(keys: impl Iterator<Item = u64>) -> (u64, u64) {
    keys.fold((u64::MAX, 0), |(least, greatest), key| (least.min(key), greatest.max(key)))
}

/// Values with no NaN among them.
pub(super) struct Array<'a, T> {
    pub(super) values: &'a [T],
    /// The [`ordered`] keys of the least and the greatest value.
    pub(super) extremes: (u64, u64),
    /// Whether any value is [tiny](Float::is_tiny). Then only those keys can be trusted to order
    /// them, and no comparison or arithmetic of floats.
    pub(super) has_tiny: bool,
}

impl<'a, T: Value> Array<'a, T> {
    /// `None` if a value is NaN.
    #[inline(never)]
    pub(super) fn new(values: &'a [T]) -> Option<Self> {
        let (has_tiny, (least, greatest)) = widest(
            #[inline(always)]
            || {
                let has_tiny = values.iter().fold(false, |any, value| any | value.is_tiny());
                (has_tiny, extremes(values.iter().map(|&value| ordered(value))))
            },
        );
        // A NaN's key lies beyond that of an infinity.
        (least >= ordered(f64::NEG_INFINITY) && greatest <= ordered(f64::INFINITY))
            .then_some(Self { values, extremes: (least, greatest), has_tiny })
    }

    /// Whether `holds` is true of every value and the next.
    #[inline(always)]
    pub(super) fn all_steps(&self, holds: impl Fn(T, T) -> bool) -> bool {
        // Long enough to vectorise, and short enough to give up early.
        const BLOCK: usize = 256;
        let next = self.values.get(1..).unwrap_or_default();
        widest(
            #[inline(always)]
            || {
                for (block, next) in self.values.chunks(BLOCK).zip(next.chunks(BLOCK)) {
                    if !block.iter().zip(next).fold(true, |all, (&a, &b)| all & holds(a, b)) {
                        return false;
                    }
                }
                true
            },
        )
    }

    /// Whether `holds` is true of every value.
    #[inline(always)]
    pub(super) fn all(&self, holds: impl Fn(f64) -> bool) -> bool {
        self.values.last().is_none_or(|&last| holds(last.into()))
            && self.all_steps(|value, _| holds(value.into()))
    }

    /// 1 if the values rise at every step, and -1 if they fall at every step.
    #[inline(never)]
    pub(super) fn strict_direction(&self) -> Option<i8> {
        if self.all_steps(|a, b| a < b) {
            Some(1)
        } else {
            self.all_steps(|a, b| a > b).then_some(-1)
        }
    }

    /// Whether every value is exact in an `f32`.
    #[inline(never)]
    pub(super) fn is_narrow(&self) -> bool {
        size_of::<T>() == size_of::<f32>() || self.all(|value| f64::from(value as f32) == value)
    }
}
