//! Refuses a job that would run out of memory, since a failed allocation aborts the process.

use anyhow::Result;
pub(crate) use ordeval_analysis::ensure_room;

use crate::output::counted;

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
