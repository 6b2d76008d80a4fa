//! What differs by target, and all of the crate's unsafe code. No result depends on any of it,
//! but for the last digits of the floating-point sums in [`Moments`](crate::Moments).
//!
//! `build.rs` names five properties. The first three hold on hosts, which are x86-64 and AArch64.
//!
//! | `cfg` | Meaning |
//! |---|---|
//! | `vectors` | There are SIMD registers, and the widest are chosen at run time |
//! | `large_stack` | Tens of kilobytes of stack, and of constant tables, are free to use |
//! | `free_inlining` | Code size does not matter, so a hot step is better inlined than shared |
//! | `soft_float` | There is no floating-point unit |
//! | `narrow_multiply` | A multiplication gives only 32 bits |

#![allow(unsafe_code)]

pub(crate) mod checksum;
pub(crate) mod convert;
pub(crate) mod float;
pub(crate) mod float_sums;
pub(crate) mod multiply;
pub(crate) mod partition;
pub(crate) mod ring;
pub(crate) mod ring_memory;
pub(crate) mod scan;
pub(crate) mod scratch;
pub(crate) mod search;
pub(crate) mod sizes;
pub(crate) mod stride;
#[cfg(vectors)]
mod tree_rows;
pub(crate) mod tree_walk;
pub(crate) mod vectors;
#[cfg(all(vectors, target_arch = "x86_64"))]
pub(crate) mod x86;

pub(crate) use float::sqrt;
pub(crate) use vectors::{dispatched, widest};
