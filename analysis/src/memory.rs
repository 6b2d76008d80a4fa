//! Refuses a job that would run out of memory, since a failed allocation aborts the process.

use std::fmt;
use std::hint::black_box;

use anyhow::{Result, ensure};

/// Less than this is not worth asking the system about.
const SMALL: usize = 1 << 20;

/// The error of [`ensure_room`].
#[derive(Debug)]
pub struct NoRoom {
    purpose: String,
    bytes: usize,
}

impl fmt::Display for NoRoom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (purpose, mebibytes) = (&self.purpose, self.bytes >> 20);
        write!(formatter, "not enough memory for {purpose}: {mebibytes} MiB more is needed")
    }
}

impl std::error::Error for NoRoom {}

/// Checks that the system would grant `bytes` more. Nothing is written, so asking costs no memory.
pub fn ensure_room(bytes: usize, purpose: impl fmt::Display) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let is_granted = bytes < SMALL || probe.try_reserve_exact(bytes).is_ok();
    // The optimiser would take an unused allocation for granted.
    black_box(probe);
    ensure!(is_granted, NoRoom { purpose: purpose.to_string(), bytes });
    Ok(())
}
