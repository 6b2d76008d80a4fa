//! Predictions that wait for their labels, in a ring in the order that they came.
//!
//! Labels mostly come in order too, so a search first tries where the last one ended. Otherwise it
//! guesses the place from a steady rate, steps away from the guess in doubling strides, and bisects.
//! While the ring holds a step back of the clock, it is not sorted, and is searched whole.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut};

use super::options::ENTRY_WORDS;
use crate::{Result, Status};

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Waiting {
    time: u64,
    prediction: f32,
    /// Nonzero once a label has joined it. It stays in the ring, to tell a duplicate.
    labelled: u32,
}

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Pending {
    /// The time of the last prediction that left the ring, if `has_forgotten` is nonzero.
    forgotten: u64,
    newest_time: u64,
    has_forgotten: u32,
    oldest: u32,
    pub length: u32,
    /// Where the last label was found. Earlier predictions of the same time all have labels.
    last_found: u32,
    /// How many more predictions must come before the ring is sorted again.
    unsorted_for: u32,
    reserved: u32,
}

type Ring = [[u64; ENTRY_WORDS]];

impl Pending {
    /// Whether a ring of this capacity could be in this state.
    pub fn is_possible(&self, capacity: u32) -> bool {
        let most_oldest = if self.length == capacity { capacity.saturating_sub(1) } else { 0 };
        (self.last_found..=capacity).contains(&self.length) && self.oldest <= most_oldest
    }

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
        let is_step_back = time < core::mem::replace(&mut self.newest_time, time);
        self.unsorted_for =
            if is_step_back { ring.len() as u32 } else { self.unsorted_for.saturating_sub(1) };
        let mut expired = false;
        if (self.length as usize) < ring.len() {
            self.length += 1;
        } else if let Some(oldest) = self.at(ring, 0) {
            (expired, self.forgotten, self.has_forgotten) = (oldest.labelled == 0, oldest.time, 1);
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
    pub fn find(&mut self, ring: &mut Ring, time: u64, reach: u64) -> Result<f32> {
        let (mut place, nearest) = match self.time_at(ring, self.last_found) {
            _ if self.unsorted_for != 0 => self.nearest_unsorted(ring, time, reach)?,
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
                return Ok(waiting.prediction);
            }
            (place, missing) = (place + 1, Status::DuplicateLabel);
        }
        Err(missing)
    }

    /// Gives a label to the prediction that was last found.
    pub fn mark_labelled(&self, ring: &mut Ring) {
        if let Some(waiting) = self.at(ring, self.last_found) {
            waiting.labelled = 1;
        }
    }

    fn forgotten(&self) -> Option<u64> {
        (self.has_forgotten != 0).then_some(self.forgotten)
    }

    /// The place and the time of the nearest prediction; of equals, the first with no label.
    #[inline(never)]
    fn nearest_unsorted(&self, ring: &mut Ring, time: u64, reach: u64) -> Result<(u32, u64)> {
        let mut best = ((u64::MAX, u32::MAX), (0, 0));
        for step in 0..=self.length {
            // The one after the last is tried first, and ends the search if it fits exactly.
            let place = step.checked_sub(1).unwrap_or(self.last_found + 1);
            if let Some(waiting) = self.at(ring, place) {
                let distance = (waiting.time.abs_diff(time), waiting.labelled);
                if distance == (0, 0) {
                    return Ok((place, time));
                } else if distance < best.0 {
                    best = (distance, (place, waiting.time));
                }
            }
        }
        let ((distance, _), found) = best;
        if self.forgotten().is_some_and(|forgotten| forgotten.abs_diff(time) < distance) {
            Err(Status::ExpiredLabel)
        } else if distance > reach {
            Err(Status::UnmatchedLabel)
        } else {
            Ok(found)
        }
    }

    fn time_at(&self, ring: &mut Ring, place: u32) -> Option<u64> {
        self.at(ring, place).map(|waiting| waiting.time)
    }

    /// The time of a prediction that is nearest to `time`, after the place to look for it from.
    fn nearest(&self, ring: &mut Ring, time: u64, reach: u64) -> Result<(u32, u64)> {
        let guess = self.guess(ring, time).unwrap_or(0);
        let after = self.first_from(ring, time, guess);
        let earlier = after.checked_sub(1).and_then(|place| self.time_at(ring, place));
        let nearest = match (earlier.or(self.forgotten()), self.time_at(ring, after)) {
            (_, Some(later)) if later == time => later,
            (Some(earlier), _) if earlier >= time => return Err(Status::ExpiredLabel),
            (Some(earlier), Some(later)) if later.abs_diff(time) < time - earlier => later,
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
    fn guess(&self, ring: &mut Ring, time: u64) -> Option<u32> {
        let last = self.length.checked_sub(1)?;
        let (start, end) = (self.time_at(ring, 0)?, self.time_at(ring, last)?);
        let (past, span) = (time.min(end).checked_sub(start)?, end.checked_sub(start)?);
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
