//! Finds out, once, which vector instructions an x86-64 CPU has.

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

#[inline(always)]
pub(crate) fn avx2() -> Option<Avx2> {
    // SAFETY: `has_avx2` has checked every feature that the token's documentation lists.
    has_avx2::get().then(|| unsafe { Avx2::assume_supported() })
}

#[inline(always)]
pub(crate) fn avx512() -> Option<Avx512> {
    // SAFETY: `has_avx512` has checked every feature that the token's documentation lists.
    has_avx512::get().then(|| unsafe { Avx512::assume_supported() })
}
