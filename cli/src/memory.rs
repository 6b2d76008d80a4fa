//! Refuses a job that would run out of memory, since a failed allocation aborts the process.

use std::hint::black_box;

use anyhow::{Result, ensure};

use crate::output::counted;

/// Less than this is not worth asking the system about.
const SMALL: usize = 1 << 20;

/// Checks that the system would grant `bytes` more. Nothing is written, so asking costs no memory.
pub(crate) fn ensure_room(bytes: usize, purpose: impl std::fmt::Display) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let is_granted = bytes < SMALL || probe.try_reserve_exact(bytes).is_ok();
    // The optimiser would take an unused allocation for granted.
    black_box(probe);
    ensure!(is_granted, "not enough memory for {purpose}: {} MiB more is needed", bytes >> 20);
    Ok(())
}

/// Follows the growth of what a reader holds. Its lists double as they grow, and scoring them takes
/// about as much again, so that much must stay free.
#[derive(Default)]
pub(crate) struct Headroom {
    next_check: usize,
}

impl Headroom {
    /// Call it for each row. `held` gives the bytes that the rows so far take.
    #[inline]
    pub fn keep(&mut self, rows: usize, held: impl FnOnce() -> usize) -> Result<()> {
        if rows.is_multiple_of(16) { self.check(rows, held()) } else { Ok(()) }
    }

    #[inline(never)]
    fn check(&mut self, rows: usize, held: usize) -> Result<()> {
        if held < self.next_check {
            return Ok(());
        }
        self.next_check = held + held / 8;
        ensure_room(self.next_check, format_args!("over {}", counted(rows, "row")))
    }
}
