//! Runs a kernel on the widest vectors that the CPU has.

/// Evaluates `$body` with `$simd` bound to the best `fearless_simd` token, compiled for that
/// instruction set. Whatever the body calls must be `#[inline(always)]` to share in it.
#[cfg(vectors)]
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
        let result = match $crate::arch::x86::vectors() {
            $crate::arch::x86::Vectors::Avx512(token) => run!(token),
            $crate::arch::x86::Vectors::Avx2(token) => run!(token),
            _ => run!($crate::arch::vectors::baseline()),
        };
        #[cfg(target_arch = "aarch64")]
        let result = run!($crate::arch::vectors::baseline());
        result
    }};
}
#[cfg(vectors)]
pub(crate) use dispatch;

/// Defines a function whose body is compiled for each instruction set, with `$kernel` bound to its
/// token, or to [`Walk`](super::tree_walk::Walk) where there are no vectors. Unlike `dispatch`, it
/// keeps its arguments in registers, which matters to a single push.
macro_rules! dispatched {
    ($(#[$about:meta])* fn $name:ident($kernel:ident, $($argument:ident: $type:ty),*) -> $result:ty $body:block) => {
        $(#[$about])*
        #[inline(always)]
        fn $name($($argument: $type),*) -> $result {
            #[inline(never)]
            fn baseline($($argument: $type),*) -> $result {
                #[cfg(vectors)]
                let $kernel = $crate::arch::vectors::baseline();
                #[cfg(not(vectors))]
                let $kernel = $crate::arch::tree_walk::Walk;
                $body
            }
            #[cfg(all(vectors, target_arch = "x86_64"))]
            {
                use fearless_simd::kernel;
                use $crate::arch::x86;
                kernel!(#[inline(never)] fn avx512($kernel: Avx512, $($argument: $type),*) -> $result { $body });
                kernel!(#[inline(never)] fn avx2($kernel: Avx2, $($argument: $type),*) -> $result { $body });
                #[cold]
                #[inline(never)]
                fn first_call($($argument: $type),*) -> $result {
                    x86::vectors();
                    $name($($argument),*)
                }
                match x86::detected() {
                    x86::Vectors::Avx512(token) => return avx512(token, $($argument),*),
                    x86::Vectors::Avx2(token) => return avx2(token, $($argument),*),
                    x86::Vectors::Unknown => return first_call($($argument),*),
                    x86::Vectors::Sse2 => {}
                }
            }
            baseline($($argument),*)
        }
    };
}
pub(crate) use dispatched;

#[cfg(all(vectors, target_arch = "aarch64"))]
use fearless_simd::aarch64::Neon as Baseline;
#[cfg(all(vectors, target_arch = "x86_64"))]
use fearless_simd::x86::Sse2 as Baseline;

/// The vectors that every CPU of the target has.
#[cfg(vectors)]
#[inline(always)]
pub(crate) fn baseline() -> Baseline {
    // SAFETY: the build script sets `vectors` only where the target itself has SSE2 or NEON.
    unsafe { Baseline::assume_supported() }
}

/// Runs plain loops, in an `#[inline(always)]` closure, compiled for the widest vectors.
#[inline(always)]
pub(crate) fn widest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(vectors)]
    return dispatch!(_simd => kernel());
    #[cfg(not(vectors))]
    kernel()
}
