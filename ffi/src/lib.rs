//! The C ABI of ordeval. It checks pointers and converts types, and holds no arithmetic.
//!
//! # Safety
//!
//! Every function has the same contract: a pointer is null, misaligned, or valid for the length
//! that goes with it, and no other thread writes what it points to during the call. Only an
//! inbox is shared, by one thread that puts and one that drains.

#![cfg_attr(panic = "abort", no_std)]
#![allow(non_camel_case_types, reason = "the types carry their C names")]
#![allow(clippy::missing_safety_doc, reason = "one contract, stated above, covers every function")]

pub mod bands;
pub mod classes;
pub mod config;
pub mod evaluator;
pub mod groups;
pub mod inbox;
pub mod integers;
pub mod interval;
pub mod measures;
pub mod moments;
pub mod monitor;
pub mod monitor_alarms;
pub mod monitor_saving;
mod pointer;
pub mod precision;
pub mod prometheus;
pub mod questionnaire;
pub mod read;
pub mod read_f32;
pub mod report;
pub mod screening;
pub mod slice;
pub mod snapshot;
pub mod status;
pub mod totals;
pub mod version;

/// Nothing should reach this. It calls `abort` so that the symbol's absence from the built
/// library proves it.
#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}

// Newlib copies misaligned bytes by whole words, which faults if the application traps that. So the
// library's own such copies go here. The symbol is local, and displaces nothing.
#[cfg(all(target_arch = "arm", target_os = "none", target_has_atomic = "32"))]
core::arch::global_asm!(
    ".pushsection .text.ordeval_copy_bytes, \"ax\", %progbits",
    ".thumb_func",
    "__aeabi_memcpy:",
    "1: subs r2, #1",
    "bcc 2f",
    "ldrb r3, [r1, r2]",
    "strb r3, [r0, r2]",
    "b 1b",
    "2: bx lr",
    ".popsection",
);
