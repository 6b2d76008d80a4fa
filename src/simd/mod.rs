//! Runs a kernel on the widest vectors that the CPU has. All of the crate's unsafe code is here.

#![allow(unsafe_code)]

pub(crate) mod partition;
pub(crate) mod sums;
#[cfg(simd)]
mod tree_fold;
#[cfg(simd)]
pub(crate) mod tree_rows;
pub(crate) mod tree_walk;
#[cfg(all(simd, target_arch = "x86_64"))]
pub(crate) mod x86;

/// Evaluates `$body` with `$simd` bound to the best `fearless_simd` token, compiled for that
/// instruction set. Whatever the body calls must be `#[inline(always)]` to share in it.
#[cfg(simd)]
macro_rules! dispatch {
    ($simd:ident => $body:expr) => {{
        macro_rules! run {
            ($token:expr) => {{
                let $simd = $token;
                fearless_simd::Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $body,
                )
            }};
        }
        #[cfg(target_arch = "x86_64")]
        let result = if let Some(token) = $crate::simd::x86::avx512() {
            run!(token)
        } else if let Some(token) = $crate::simd::x86::avx2() {
            run!(token)
        } else {
            run!($crate::simd::baseline())
        };
        #[cfg(target_arch = "aarch64")]
        let result = run!($crate::simd::baseline());
        result
    }};
}
#[cfg(simd)]
#[allow(unused_imports)]
pub(crate) use dispatch;

#[cfg(all(simd, target_arch = "aarch64"))]
use fearless_simd::aarch64::Neon as Baseline;
#[cfg(all(simd, target_arch = "x86_64"))]
use fearless_simd::x86::Sse2 as Baseline;

/// The vectors that every CPU of the target has.
#[cfg(simd)]
#[inline(always)]
pub(crate) fn baseline() -> Baseline {
    // SAFETY: the build script sets `simd` only where the target itself has SSE2 or NEON.
    unsafe { Baseline::assume_supported() }
}

/// Runs plain loops, in an `#[inline(always)]` closure, compiled for the widest vectors.
#[inline(always)]
pub(crate) fn widest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(simd)]
    return dispatch!(_simd => kernel());
    #[cfg(not(simd))]
    kernel()
}

/// Rounds towards zero. Magnitudes from 2^31 up give a number near an end of `i32`. So does NaN
/// on x86-64; elsewhere it gives 0.
#[cfg(any(test, not(soft_float)))]
#[inline(always)]
pub(crate) fn truncate(value: f32) -> i32 {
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
