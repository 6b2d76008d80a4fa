//! Runs a kernel on the widest vectors that the CPU has. All of the crate's unsafe code is here,
//! so the tree's walk is too, although it uses no vectors.

#![allow(unsafe_code)]

pub(crate) mod partition;
pub(crate) mod sums;
pub(crate) mod table_parts;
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
        let result = match $crate::simd::x86::vectors() {
            $crate::simd::x86::Vectors::Avx512(token) => run!(token),
            $crate::simd::x86::Vectors::Avx2(token) => run!(token),
            _ => run!($crate::simd::baseline()),
        };
        #[cfg(target_arch = "aarch64")]
        let result = run!($crate::simd::baseline());
        result
    }};
}
#[cfg(simd)]
#[allow(unused_imports)]
pub(crate) use dispatch;

/// Defines a function whose body is compiled for each instruction set, with `$simd` bound to its
/// token. Unlike [`dispatch`], it keeps its arguments in registers, which matters to a single push.
/// The bodies stay out of line, so that no crate that uses this one compiles them again.
#[cfg(simd)]
macro_rules! dispatched {
    (fn $name:ident($simd:ident, $($argument:ident: $type:ty),*) -> $result:ty $body:block) => {
        #[inline(always)]
        fn $name($($argument: $type),*) -> $result {
            #[inline(never)]
            fn baseline($($argument: $type),*) -> $result {
                let $simd = $crate::simd::baseline();
                $body
            }
            #[cfg(target_arch = "x86_64")]
            {
                use fearless_simd::kernel;
                use $crate::simd::x86;
                kernel!(#[inline(never)] fn avx512($simd: Avx512, $($argument: $type),*) -> $result { $body });
                kernel!(#[inline(never)] fn avx2($simd: Avx2, $($argument: $type),*) -> $result { $body });
                #[cold]
                #[inline(never)]
                fn first_call($($argument: $type),*) -> $result {
                    x86::vectors();
                    $name($($argument),*)
                }
                #[inline(never)]
                fn narrower($($argument: $type),*) -> $result {
                    match x86::detected() {
                        x86::Vectors::Avx2(token) => avx2(token, $($argument),*),
                        x86::Vectors::Sse2 => baseline($($argument),*),
                        _ => first_call($($argument),*),
                    }
                }
                match x86::detected() {
                    x86::Vectors::Avx512(token) => avx512(token, $($argument),*),
                    _ => narrower($($argument),*),
                }
            }
            #[cfg(target_arch = "aarch64")]
            baseline($($argument),*)
        }
    };
}
#[cfg(simd)]
pub(crate) use dispatched;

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
/// on x86-64; elsewhere it gives 0. `LANES` asks for a form that lets a loop be vectorised.
#[cfg(any(test, not(soft_float)))]
#[inline(always)]
pub(crate) fn truncate<const LANES: bool>(value: f32) -> i32 {
    #[cfg(all(simd, target_arch = "x86_64"))]
    if !LANES {
        use core::arch::x86_64::{_mm_cvttss_si32, _mm_set_ss};
        // SAFETY: the build script sets `simd` only where the target itself has SSE2.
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
