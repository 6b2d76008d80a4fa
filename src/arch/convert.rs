//! Multiplies a float by a power of two and truncates it, with the same result on every CPU.

/// Whether NaN converts as a distant value does, and so needs no test of its own.
pub(crate) const NAN_IS_DISTANT: bool = cfg!(any(soft_float, target_arch = "x86_64"));

/// Whether [`to_steps`] uses a floating-point unit, which may be taking subnormal numbers for zero.
pub(crate) const MAY_FLUSH: bool = !cfg!(soft_float);

/// Whether a value is an integer, in whatever mode that unit is.
#[inline(always)]
pub(crate) fn is_integer(value: f32) -> bool {
    ((truncate::<false>(value) as f32).to_bits() ^ value.to_bits()) << 1 == 0
}

/// A value in whole steps.
#[derive(Clone, Copy)]
pub(crate) struct Fixed {
    /// Rounded towards zero. Magnitudes from 2^31 up give a number near an end of `i32`.
    pub steps: i32,
    /// Whether nothing was rounded away.
    pub exact: bool,
}

/// `LANES` asks for a form that lets a loop be vectorised.
#[inline(always)]
pub(crate) fn to_steps<const LANES: bool>(value: f32, steps_per_unit: f32) -> Fixed {
    if cfg!(soft_float) {
        by_shifting(value, steps_per_unit)
    } else {
        by_multiplying::<LANES>(value, steps_per_unit)
    }
}

#[inline(always)]
fn by_multiplying<const LANES: bool>(value: f32, steps_per_unit: f32) -> Fixed {
    let scaled = value * steps_per_unit;
    let steps = truncate::<LANES>(scaled);
    Fixed { steps, exact: steps as f32 == scaled }
}

/// Without an FPU, one float multiplication would cost more than the rest of a push.
#[inline(always)]
fn by_shifting(value: f32, steps_per_unit: f32) -> Fixed {
    let bits = value.to_bits();
    let exponent = (bits << 1 >> 24) as i32 + (steps_per_unit.to_bits() >> 23) as i32 - 2 * 127;
    let mantissa = bits << 8 | 1 << 31;
    let (magnitude, exact) = match 31 - exponent {
        dropped @ 1..32 => (mantissa >> dropped, mantissa << (32 - dropped) == 0),
        32.. => (0, bits << 1 == 0),
        _ => (i32::MAX as u32, false),
    };
    let magnitude = magnitude as i32;
    Fixed { steps: if value.is_sign_negative() { -magnitude } else { magnitude }, exact }
}

#[inline(always)]
fn truncate<const LANES: bool>(value: f32) -> i32 {
    #[cfg(all(vectors, target_arch = "x86_64"))]
    if !LANES {
        use core::arch::x86_64::{_mm_cvttss_si32, _mm_set_ss};
        // SAFETY: the build script sets `vectors` only where the target itself has SSE2.
        return unsafe { _mm_cvttss_si32(_mm_set_ss(value)) };
    }
    if cfg!(target_arch = "x86_64") {
        // `as` saturates lane by lane on x86, which stops a loop from being vectorised.
        const LIMIT: f32 = 2_147_483_520.0;
        let value = if value > -LIMIT { value } else { -LIMIT };
        let value = if value < LIMIT { value } else { LIMIT };
        // SAFETY: NaN fails the first comparison, so the value is finite and within `i32`.
        unsafe { value.to_int_unchecked() }
    } else {
        value as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifting_agrees_with_multiplying() {
        for steps_per_unit in [21, 25, 43, 92, 0].map(|power| 2f32.powi(power)) {
            let quarters = (-200..200).map(|quarter| quarter as f32 / 4.0);
            for value in (0..=u32::MAX).step_by(4099).map(f32::from_bits).chain(quarters) {
                let a = by_shifting(value, steps_per_unit);
                for convert in [by_multiplying::<false>, by_multiplying::<true>] {
                    let b = convert(value, steps_per_unit);
                    if (value * steps_per_unit).abs() < 2e9 {
                        assert_eq!((a.steps, a.exact), (b.steps, b.exact), "{value:e}");
                    } else if cfg!(target_arch = "x86_64") || !value.is_nan() {
                        let nearer = a.steps.unsigned_abs().min(b.steps.unsigned_abs());
                        assert!(nearer >= 2_000_000_000, "{value:e}");
                    }
                }
            }
        }
    }
}
