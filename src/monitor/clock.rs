//! A steady time made from the caller's stamps, which may wrap, restart or come out of order.
//!
//! The monitor's own time follows each step forward, and stands still at a step back. What a step
//! back meant shows later. If the stamps soon pass their old peak again, it was a straggler, and
//! the time counts from that peak. If they stay below it, the clock has started anew.
//!
//! The own time wraps, so only differences of it mean anything.

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// After this many stamps in doubt, the latest is taken for the true time.
const MOST_IN_DOUBT: u32 = 16;
/// A gap that is this many times the longest is a fault, or a jump of the clock.
const FAR_LONGER: u64 = 10;

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Clock {
    /// The monitor's own time.
    pub now: u64,
    /// The caller's last stamp.
    pub stamp: u64,
    /// While in doubt: the highest stamp, the lowest since that, and the ticks counted since that.
    peak: u64,
    low: u64,
    counted: u64,
    in_doubt: u32,
    /// Nonzero once the caller has given a time.
    pub started: u32,
}

impl Clock {
    /// Whether a stamp needs more than [`Self::advance`].
    pub fn is_irregular(&self, stamp: u64) -> bool {
        stamp < self.stamp || self.in_doubt != 0 || self.started == 0
    }

    /// Moves on by `ticks`, to a moment that the caller calls `stamp`.
    pub fn advance(&mut self, ticks: u64, stamp: u64) {
        (self.now, self.stamp) = (self.now.wrapping_add(ticks), stamp);
    }

    /// The ticks that have passed up to an irregular stamp.
    pub fn elapsed(&mut self, stamp: u64) -> u64 {
        if self.in_doubt == 0 {
            (self.peak, self.low, self.counted) = (self.stamp, stamp, 0);
        }
        let (counted, is_past_peak) = (self.counted, stamp >= self.peak);
        self.low = if is_past_peak { stamp } else { self.low.min(stamp) };
        let gain = stamp - if is_past_peak { self.peak } else { self.low };
        self.counted = if is_past_peak { counted.saturating_sub(gain) } else { counted.max(gain) };
        let is_settled = (is_past_peak && self.counted == 0) || self.in_doubt >= MOST_IN_DOUBT;
        self.in_doubt = if is_settled { 0 } else { self.in_doubt + 1 };
        self.peak = self.peak.max(stamp);
        gain.saturating_sub(counted)
    }

    /// Takes `stamp` as true after a reboot, and gives the ticks that are known to have passed.
    pub fn resume(&mut self, stamp: u64) -> u64 {
        let latest = if self.in_doubt == 0 { self.stamp } else { self.peak.max(self.stamp) };
        let ticks = stamp.saturating_sub(if stamp >= latest { latest } else { self.stamp });
        self.in_doubt = 0;
        self.advance(ticks, stamp);
        ticks
    }
}

/// When something last came, and how long it has been seen to take.
#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Gaps {
    pub last: u64,
    /// The last gap. It is learned one gap later, once the clock has not taken it back.
    latest: u64,
    longest: u64,
    /// The longest gap since [`Self::age`], however long it was.
    record: u64,
}

impl Gaps {
    #[inline]
    pub fn mark(&mut self, now: u64) {
        if now != self.last {
            if self.latest > self.longest.min(self.record) {
                (self.longest, self.record) = (self.usual(), self.latest.max(self.record));
            }
            (self.latest, self.last) = (self.open(now), now);
        }
    }

    /// Called as each block of `length` marks ends. Every two horizons it forgets the gaps before
    /// those, so that outages and leaps of the clock do not become usual.
    pub fn age(&mut self, marks: u64, length: u32) {
        if (marks as u32).checked_div(length).is_some_and(|blocks| blocks % 8 == 0) {
            self.longest = self.longest.min(core::mem::take(&mut self.record));
        }
    }

    /// The gap since the last mark.
    pub fn open(&self, now: u64) -> u64 {
        now.wrapping_sub(self.last)
    }

    /// The longest gap. One that is far longer than the rest counts in full only when it recurs, so
    /// that a single outage, or a clock that is set, does not hide every later silence.
    #[inline(never)]
    fn usual(&self) -> u64 {
        self.latest.min(self.far_longer().max(self.record)).max(self.longest)
    }

    /// The open gap, as a multiple of the longest.
    #[inline(never)]
    pub fn overdue(&self, now: u64) -> f64 {
        let open = self.open(now);
        if open == 0 { 0.0 } else { open as f64 / self.usual().max(1) as f64 }
    }

    fn far_longer(&self) -> u64 {
        self.longest.max(1).saturating_mul(FAR_LONGER)
    }

    /// Whether a step back of so many ticks undoes a leap, as after a stamp from the future.
    pub fn is_leap_undone(&self, now: u64, back: u64) -> bool {
        let leap = self.latest.max(self.open(now));
        leap > self.far_longer() && back > leap / 2
    }

    /// Forgets the last gap and the open one.
    pub fn restart(&mut self, now: u64) {
        (self.latest, self.last) = (0, now);
    }
}
