//! Arithmetic on doubles that gives the same bits on every CPU, in little of a firmware's flash.

#[cfg(not(target_os = "none"))]
pub(crate) use libm::sqrt;

#[cfg(target_os = "none")]
pub(crate) use self::by_integers as sqrt;

/// The correctly rounded square root. With no table and no comparison of doubles, it takes
/// a third of the flash of libm's.
#[cfg(any(test, target_os = "none"))]
#[inline(never)]
pub(crate) fn by_integers(value: f64) -> f64 {
    const IMPLIED_BIT: u64 = 1 << 52;
    let bits = value.to_bits();
    if bits.wrapping_sub(1) >= f64::MAX.to_bits() {
        let is_negative = bits > (-0f64).to_bits();
        return f64::from_bits(bits | if is_negative { f64::NAN.to_bits() } else { 0 });
    }
    let (mut exponent, mut mantissa) = ((bits >> 52) as i32, bits % IMPLIED_BIT);
    if exponent == 0 {
        exponent = 1;
    } else {
        mantissa |= IMPLIED_BIT;
    }
    // From 1 to 4, times 2^52, with an even power of two.
    while mantissa < IMPLIED_BIT || exponent & 1 == 0 {
        (exponent, mantissa) = (exponent - 1, mantissa << 1);
    }

    // Newton's method gives the root (times 2^29) and its inverse (times 2^31) to about 27 bits.
    let high = |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32;
    let top = (mantissa >> 22) as u32;
    let mut inverse = 0x87AE_0000 - high(top, 0x4CCC_0000);
    for _ in 0..4 {
        inverse = high(inverse, (3 << 30) - (high(high(top, inverse), inverse) << 2)) << 1;
    }
    let rough = u64::from(high(top, inverse));
    // One more step leaves it within two units. Remainders are small, so their low bits suffice.
    let rest = ((mantissa << 6).wrapping_sub(rough * rough) >> 4) as i32;
    let step = ((i64::from(rest) * i64::from((inverse >> 2) as i32)) >> 32) as i32;
    let mut root = (rough << 23).wrapping_add_signed((step + 3).into());
    // Down to the first that is less than half a unit too high.
    while root.wrapping_mul(root - 1).wrapping_sub(mantissa << 52) as i64 >= 0 {
        root -= 1;
    }
    // The root's leading bit adds one to the exponent.
    f64::from_bits((((exponent + 1021) as u64 >> 1) << 52) + root)
}

/// `value > limit`, for a limit that is not negative. Comparing bits spares firmware a call.
#[inline(always)]
pub(crate) fn exceeds(value: f64, limit: f64) -> bool {
    if cfg!(vectors) { value > limit } else { value.to_bits() as i64 > limit.to_bits() as i64 }
}

/// Takes back rounding past either end of -1..=1.
#[inline]
pub(crate) fn within_one(value: f64) -> f64 {
    if cfg!(vectors) {
        // A branch that is never taken is quicker than choosing between two values.
        #[cold]
        #[inline(never)]
        fn end(value: f64) -> f64 {
            1f64.copysign(value)
        }
        return if value.abs() > 1.0 { end(value) } else { value };
    }
    within_one_by_bits(value)
}

/// Firmware need only look at the exponent.
#[inline(always)]
fn within_one_by_bits(value: f64) -> f64 {
    let (bits, one) = (value.to_bits(), 1f64.to_bits());
    f64::from_bits(if bits << 1 >> 53 >= one >> 52 { bits & 1 << 63 | one } else { bits })
}

/// Converts by halves, since 32-bit C runtimes have no 128-bit conversion.
#[cfg_attr(free_inlining, inline(always))]
#[cfg_attr(not(free_inlining), inline(never))]
pub(crate) fn to_f64(value: i128) -> f64 {
    const TWO_TO_64: f64 = 18_446_744_073_709_551_616.0;
    if cfg!(free_inlining)
        && let Ok(narrow) = i64::try_from(value)
    {
        return narrow as f64;
    }
    let magnitude = value.unsigned_abs();
    let converted = (magnitude >> 64) as u64 as f64 * TWO_TO_64 + magnitude as u64 as f64;
    f64::from_bits(converted.to_bits() | u64::from(value < 0) << 63)
}

/// `f32` or `f64`. A caller may have told the floating-point unit to take subnormal numbers for
/// zero, as `-ffast-math` does. What follows works on bits, so that its answers stay the same.
pub trait Float: Copy + Into<f64> {
    /// Whether it is not zero, and yet below the least normal `f32`.
    fn is_tiny(self) -> bool;

    /// The same value as an `f64`.
    #[inline(always)]
    fn widen(self) -> f64 {
        self.into()
    }
}

impl Float for f32 {
    #[inline(always)]
    fn is_tiny(self) -> bool {
        (self.to_bits() << 1).wrapping_sub(1) < (f32::MIN_POSITIVE.to_bits() << 1) - 1
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        let (sign, magnitude) = (self.to_bits() >> 31, self.abs().to_bits());
        if !self.is_tiny() {
            return self.into();
        }
        let widened = f64::from_bits(SUBNORMAL_RULER.to_bits() | u64::from(magnitude));
        f64::from_bits((widened - SUBNORMAL_RULER).to_bits() | u64::from(sign) << 63)
    }
}

impl Float for f64 {
    #[inline(always)]
    fn is_tiny(self) -> bool {
        (self.to_bits() << 1).wrapping_sub(1) < (f64::from(f32::MIN_POSITIVE).to_bits() << 1) - 1
    }
}

/// The double whose last place is that of a subnormal `f32`.
const SUBNORMAL_RULER: f64 = f32::from_bits(1) as f64 / f64::EPSILON;

/// The nearest `f32`.
#[inline(always)]
pub(crate) fn narrow(value: f64) -> f32 {
    if !value.is_tiny() {
        return value as f32;
    }
    let sign = (value.to_bits() >> 63) as u32;
    f32::from_bits((value.abs() + SUBNORMAL_RULER).to_bits() as u32 | sign << 31)
}

/// An integer that sorts as `value` does. Both zeros have the same one.
#[inline(always)]
pub(crate) fn ordered(value: impl Float) -> u64 {
    let bits = value.widen().to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { bits.wrapping_neg() }
}

/// `f64::min` and `f64::max` would be calls to the C library on firmware.
#[inline]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_widen_and_narrow_as_the_cpu_does() {
        for bits in (0..0x0100_0000).step_by(997).chain(0x007F_FFFD..0x0080_0002) {
            for value in [f32::from_bits(bits), -f32::from_bits(bits)] {
                assert_eq!(value.widen().to_bits(), f64::from(value).to_bits());
                for share in [0.0, 0.3, 0.5, 0.7] {
                    let between = f64::from(value) + share * f64::from(f32::from_bits(1));
                    assert_eq!(narrow(between).to_bits(), (between as f32).to_bits());
                }
            }
        }
    }

    #[test]
    fn hosts_and_firmware_clamp_alike() {
        for size in [0.0, 1e-300, 0.3, 1f64.next_down(), 1.0, 1f64.next_up(), 2.5, 1e300] {
            for value in [size, -size] {
                assert_eq!(
                    [within_one(value), within_one_by_bits(value)],
                    [value.clamp(-1.0, 1.0); 2]
                );
            }
        }
    }

    #[test]
    fn integers_give_the_same_bits_as_the_cpu() {
        let scattered = (0..1_000_000u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let powers = (0..0x800).map(|exponent| exponent << 52).chain((0..64).map(|bit| 1 << bit));
        // The roots of doubles beside a square lie closest to a tie.
        let squares =
            (1..100_000).map(|step| (1.0 + f64::from(step) / 131_072.0).powi(2).to_bits());
        let edges = powers
            .chain(squares)
            .flat_map(|bits| (-2..=2).map(move |by| bits.wrapping_add_signed(by)));
        for value in scattered.chain(edges).map(f64::from_bits) {
            let (root, expected) = (by_integers(value), value.sqrt());
            let same = root.to_bits() == expected.to_bits() || (root.is_nan() && expected.is_nan());
            assert!(same, "the root of {value:e} is {expected:e}, not {root:e}");
        }
    }
}
