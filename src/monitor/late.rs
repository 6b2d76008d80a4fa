//! Predictions that wait for their labels, in a ring ordered by time.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut};

use super::options::ENTRY_WORDS;
use crate::{Result, Status};

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct Waiting {
    time: u64,
    pub prediction: f32,
    /// Nonzero once a label has joined it. It stays in the ring, to tell a duplicate.
    pub labelled: u32,
}

#[derive(Clone)]
pub(super) struct Pending {
    /// The time of the last prediction that left the ring.
    forgotten: Option<u64>,
    oldest: u32,
    length: u32,
    /// Where the last label was found. Earlier predictions of the same time all have labels.
    last_found: u32,
}

type Ring = [[u64; ENTRY_WORDS]];

impl Pending {
    pub const EMPTY: Self = Self { forgotten: None, oldest: 0, length: 0, last_found: 0 };

    /// The prediction that has `place` older ones before it.
    #[inline]
    fn at<'a>(&self, ring: &'a mut Ring, place: u32) -> Option<&'a mut Waiting> {
        let slot = (self.oldest + place) as usize;
        let slot = slot.checked_sub(ring.len()).unwrap_or(slot);
        ring.get_mut(slot).filter(|_| place < self.length).map(|words| transmute_mut!(words))
    }

    /// Adds the newest prediction, and says whether that pushed out one with no label.
    #[inline]
    pub fn add(&mut self, ring: &mut Ring, time: u64, prediction: f32, labelled: bool) -> bool {
        let mut expired = false;
        if (self.length as usize) < ring.len() {
            self.length += 1;
        } else if let Some(oldest) = self.at(ring, 0) {
            (expired, self.forgotten) = (oldest.labelled == 0, Some(oldest.time));
            self.oldest = if self.oldest + 1 < self.length { self.oldest + 1 } else { 0 };
            self.last_found = self.last_found.saturating_sub(1);
        }
        if let Some(newest) = self.at(ring, self.length.saturating_sub(1)) {
            *newest = Waiting { time, prediction, labelled: labelled.into() };
        }
        expired
    }

    /// The prediction nearest to `time`, or the earlier of two as near. Those that share a time
    /// take their labels in turn.
    #[inline]
    pub fn find<'a>(
        &mut self,
        ring: &'a mut Ring,
        time: u64,
        reach: u64,
    ) -> Result<&'a mut Waiting> {
        let (mut place, nearest) = match self.time_at(ring, self.last_found) {
            // Labels mostly come in order.
            Some(last) if last == time => (self.last_found, time),
            Some(last) if last < time && self.time_at(ring, self.last_found + 1) == Some(time) => {
                (self.last_found + 1, time)
            }
            _ => self.nearest(ring, time, reach)?,
        };
        let mut missing = Status::ExpiredLabel;
        while let Some(waiting) = self.at(ring, place).filter(|waiting| waiting.time == nearest) {
            self.last_found = place;
            if waiting.labelled == 0 {
                return self.at(ring, place).ok_or(missing);
            }
            (place, missing) = (place + 1, Status::DuplicateLabel);
        }
        Err(missing)
    }

    #[inline(always)]
    fn time_at(&self, ring: &mut Ring, place: u32) -> Option<u64> {
        self.at(ring, place).map(|waiting| waiting.time)
    }

    /// The time of a prediction that is nearest to `time`, after the place to look for it from.
    fn nearest(&self, ring: &mut Ring, time: u64, reach: u64) -> Result<(u32, u64)> {
        let guess = self.guess(ring, time).unwrap_or(0);
        let after = self.first_from(ring, time, guess);
        let earlier = after.checked_sub(1).and_then(|place| self.time_at(ring, place));
        let nearest = match (earlier.or(self.forgotten), self.time_at(ring, after)) {
            (_, Some(later)) if later == time => later,
            (Some(earlier), _) if earlier >= time => return Err(Status::ExpiredLabel),
            (Some(earlier), Some(later)) if later - time < time - earlier => later,
            (earlier, later) => earlier.or(later).ok_or(Status::UnmatchedLabel)?,
        };
        if nearest.abs_diff(time) > reach {
            Err(Status::UnmatchedLabel)
        } else if self.time_at(ring, self.last_found) == Some(nearest) {
            Ok((self.last_found, nearest))
        } else if nearest < time {
            Ok((self.first_from(ring, nearest, after), nearest))
        } else {
            Ok((after, nearest))
        }
    }

    /// The place of `time`, if the predictions came at a steady rate.
    #[inline(always)]
    fn guess(&self, ring: &mut Ring, time: u64) -> Option<u32> {
        let last = self.length.checked_sub(1)?;
        let (start, end) = (self.time_at(ring, 0)?, self.time_at(ring, last)?);
        let (past, span) = (time.min(end).checked_sub(start)?, end - start);
        Some(past.saturating_mul(last.into()).saturating_add(span / 2).checked_div(span)? as u32)
    }

    /// The first place whose time is `time` or later: by doubling steps away from `guess`, and then
    /// by bisection.
    fn first_from(&self, ring: &mut Ring, time: u64, guess: u32) -> u32 {
        let (mut low, mut high) = (0, self.length);
        let (mut probe, mut step) = (guess, 1u32);
        while low < high {
            if !(low..high).contains(&probe) {
                (probe, step) = (low.midpoint(high), self.length);
            }
            if self.time_at(ring, probe).is_some_and(|found| found >= time) {
                (high, probe) = (probe, probe.wrapping_sub(step));
            } else {
                (low, probe) = (probe + 1, probe + step);
            }
            step *= 2;
        }
        low
    }
}
