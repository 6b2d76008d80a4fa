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
}

type Ring = [[u64; ENTRY_WORDS]];

impl Pending {
    pub const EMPTY: Self = Self { forgotten: None, oldest: 0, length: 0 };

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
        }
        if let Some(newest) = self.at(ring, self.length.saturating_sub(1)) {
            *newest = Waiting { time, prediction, labelled: labelled.into() };
        }
        expired
    }

    /// The prediction nearest to `time`, or the earlier of two as near. Those that share a time
    /// take their labels in turn.
    pub fn find<'a>(&self, ring: &'a mut Ring, time: u64, reach: u64) -> Result<&'a mut Waiting> {
        let after = self.first(ring, |waiting| waiting.time >= time);
        let mut time_at = |place| self.at(ring, place).map(|waiting| waiting.time);
        let earlier = after.checked_sub(1).and_then(&mut time_at).or(self.forgotten);
        let nearest = match (earlier, time_at(after)) {
            (_, Some(later)) if later == time => later,
            (Some(earlier), _) if earlier >= time => return Err(Status::ExpiredLabel),
            (Some(earlier), Some(later)) if later - time < time - earlier => later,
            (earlier, later) => earlier.or(later).ok_or(Status::UnmatchedLabel)?,
        };
        if nearest.abs_diff(time) > reach {
            return Err(Status::UnmatchedLabel);
        }
        let start = self.first(ring, |waiting| waiting.time >= nearest);
        let end = self.first(ring, |waiting| waiting.time > nearest);
        let free =
            (start..end).find(|&place| self.at(ring, place).is_some_and(|w| w.labelled == 0));
        let missing = if start == end { Status::ExpiredLabel } else { Status::DuplicateLabel };
        free.and_then(|place| self.at(ring, place)).ok_or(missing)
    }

    /// The first place from which `holds` is true, by bisection.
    fn first(&self, ring: &mut Ring, holds: impl Fn(&Waiting) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.length);
        while low < high {
            let middle = low.midpoint(high);
            if self.at(ring, middle).is_some_and(|waiting| holds(waiting)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
