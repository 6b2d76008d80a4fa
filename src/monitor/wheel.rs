//! Maps equal periods of the caller's clock onto the slots of a ring.

/// A ring whose newest slot holds the current period. One with no slots never turns.
#[derive(Clone, Copy, Debug)]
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

    /// Whether `time`, which is never earlier than before, lies past the current period.
    #[inline(always)]
    pub fn is_due(&self, time: u64) -> bool {
        self.slots != 0 && time - self.start >= self.ticks
    }

    /// Moves on to the period of `time`, and hands each slot that is reused to `clear`: at most
    /// one pass, however far the clock jumped.
    pub fn turn(&mut self, time: u64, mut clear: impl FnMut(usize)) {
        let periods = (time - self.start).checked_div(self.ticks).unwrap_or(0);
        self.start += periods * self.ticks;
        for _ in 0..periods.min(self.slots.into()) {
            self.newest = if self.newest + 1 < self.slots { self.newest + 1 } else { 0 };
            clear(self.newest());
        }
    }

    #[inline(always)]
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

    /// The number of the current period, counted from time zero.
    pub fn period(&self) -> u64 {
        self.nearest_edge(self.start)
    }

    /// The number of the period whose start is nearest to `time`.
    pub fn nearest_edge(&self, time: u64) -> u64 {
        time.saturating_add(self.ticks / 2).checked_div(self.ticks).unwrap_or(0)
    }
}
