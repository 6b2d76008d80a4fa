//! Finds out, once, which vector instructions an x86-64 CPU has.

use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

use fearless_simd::x86::{Avx2, Avx512};

#[rustfmt::skip]
cpufeatures::new!(
    has_avx2,
    "avx2", "bmi1", "bmi2", "cmpxchg16b", "f16c", "fma", "fxsr", "lzcnt", "movbe", "popcnt",
    "xsave"
);

#[rustfmt::skip]
cpufeatures::new!(
    has_avx512,
    "adx", "aes", "avx512bitalg", "avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512ifma",
    "avx512vbmi", "avx512vbmi2", "avx512vl", "avx512vnni", "avx512vpopcntdq", "bmi1", "bmi2",
    "cmpxchg16b", "fma", "fxsr", "gfni", "lzcnt", "movbe", "pclmulqdq", "popcnt", "rdrand",
    "rdseed", "sha", "vaes", "vpclmulqdq", "xsave", "xsavec", "xsaveopt", "xsaves"
);

/// The widest vectors that the CPU has.
pub(crate) enum Vectors {
    Unknown,
    Sse2,
    Avx2(Avx2),
    Avx512(Avx512),
}

/// Their width in bytes, once it is known.
static WIDTH: AtomicU8 = AtomicU8::new(0);

/// What [`vectors`] has found, if it has run. It makes no call, so its caller saves no registers.
#[inline(always)]
pub(crate) fn detected() -> Vectors {
    let width = WIDTH.load(Relaxed);
    if width == 64 {
        // SAFETY: `has_avx512` has checked every feature that the token's documentation lists.
        return Vectors::Avx512(unsafe { Avx512::assume_supported() });
    }
    match width {
        // SAFETY: likewise `has_avx2`.
        32 => Vectors::Avx2(unsafe { Avx2::assume_supported() }),
        16 => Vectors::Sse2,
        _ => Vectors::Unknown,
    }
}

#[inline(always)]
pub(crate) fn vectors() -> Vectors {
    if WIDTH.load(Relaxed) == 0 {
        detect();
    }
    detected()
}

#[cold]
fn detect() {
    let narrower = if has_avx2::get() { 32 } else { 16 };
    WIDTH.store(if has_avx512::get() { 64 } else { narrower }, Relaxed);
}
