//! Maps equal periods of time onto the slots of a ring.

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A ring whose newest slot holds the current period. One with no slots never turns.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Wheel {
    /// When the current period began.
    start: u64,
    ticks: u64,
    slots: u32,
    newest: u32,
}

impl Wheel {
    pub const fn new(slots: u32, ticks: u64) -> Self {
        Self { start: 0, ticks, slots, newest: 0 }
    }

    /// Whether a saved wheel can take this one's place.
    pub fn is_like(&self, saved: &Self) -> bool {
        (saved.ticks, saved.slots) == (self.ticks, self.slots) && saved.newest < self.slots.max(1)
    }

    /// The ticks from the start of the current period to `now`.
    pub fn progress(&self, now: u64) -> u64 {
        now.wrapping_sub(self.start)
    }

    /// Whether `now` lies past the current period.
    pub fn is_due(&self, now: u64) -> bool {
        self.slots != 0 && self.progress(now) >= self.ticks
    }

    /// Moves on to the period of `now`, and hands each slot that is reused to `clear`: at most
    /// one pass, however far the clock jumped.
    pub fn turn(&mut self, now: u64, mut clear: impl FnMut(usize)) {
        let periods = self.progress(now).checked_div(self.ticks).unwrap_or(0);
        self.start = self.start.wrapping_add(periods * self.ticks);
        for _ in 0..periods.min(self.slots.into()) {
            self.newest = if self.newest + 1 < self.slots { self.newest + 1 } else { 0 };
            clear(self.newest());
        }
    }

    pub fn newest(&self) -> usize {
        self.newest as usize
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn slots(&self) -> u32 {
        self.slots
    }

    /// The slot of the period that lies `age` before the current one; `age` is below the slots.
    pub fn slot(&self, age: u32) -> usize {
        self.newest.checked_sub(age).unwrap_or_else(|| self.newest + self.slots - age) as usize
    }
}
