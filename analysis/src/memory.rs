//! Refuses a job that would run out of memory, since a failed allocation aborts the process.

use std::hint::black_box;

use anyhow::{Result, ensure};

/// Less than this is not worth asking the system about.
const SMALL: usize = 1 << 20;

/// Checks that the system would grant `bytes` more. Nothing is written, so asking costs no memory.
pub fn ensure_room(bytes: usize, purpose: impl std::fmt::Display) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let is_granted = bytes < SMALL || probe.try_reserve_exact(bytes).is_ok();
    // The optimiser would take an unused allocation for granted.
    black_box(probe);
    ensure!(is_granted, "not enough memory for {purpose}: {} MiB more is needed", bytes >> 20);
    Ok(())
}
