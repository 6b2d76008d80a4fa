//! The mean prediction in each recent slice of time, for labels that cover an interval.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut};

use super::clock::Clock;
use super::options::ENTRY_WORDS;
use super::wheel::Wheel;
use crate::arch::float::{Float, narrow};
use crate::{Result, Status};

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Slice {
    sum: f64,
    count: u32,
    /// The length in slices of the last label that ended here, to tell a duplicate.
    label_length: u32,
}

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Slices(pub Wheel);

type Ring = [[u64; ENTRY_WORDS]];

/// An interval that can be scored.
pub(super) struct Covered {
    pub mean: f32,
    last_slot: usize,
    length: u32,
}

fn slice(ring: &mut Ring, slot: usize) -> Option<&mut Slice> {
    ring.get_mut(slot).map(|words| transmute_mut!(words))
}

impl Slices {
    /// The ticks that the ring covers.
    pub fn reach(&self) -> u64 {
        self.0.ticks().saturating_mul(self.0.slots().into())
    }

    pub fn turn(&mut self, ring: &mut Ring, time: u64) {
        self.0.turn(time, |slot| ring.get_mut(slot).into_iter().for_each(|words| words.fill(0)));
    }

    /// Adds a prediction to the current slice. One that is not finite covers nothing.
    #[inline]
    pub fn add(&self, ring: &mut Ring, prediction: f32) {
        if let Some(slice) = slice(ring, self.0.newest())
            && prediction.is_finite()
            && slice.count < u32::MAX
        {
            slice.sum += prediction.widen();
            slice.count += 1;
        }
    }

    /// The edge nearest to one of the caller's stamps, in slices after the start of the current one.
    fn nearest_edge(&self, clock: &Clock, stamp: u64) -> i64 {
        const FAR: u64 = 1 << 40;
        let ticks = self.0.ticks().max(1);
        // From half a slice before the current one, so that rounding down finds the nearest.
        let present = self.0.progress(clock.now).saturating_add(ticks / 2);
        match clock.stamp.checked_sub(stamp) {
            Some(age) if age > present => -((age - present).div_ceil(ticks).min(FAR) as i64),
            Some(age) => ((present - age) / ticks).min(FAR) as i64,
            None => (present.saturating_add(stamp - clock.stamp) / ticks).min(FAR) as i64,
        }
    }

    /// The mean prediction between two stamps. Slices that have expired or are yet to come cover
    /// nothing.
    pub fn cover(
        &self,
        ring: &mut Ring,
        clock: &Clock,
        stamps: [u64; 2],
        least: f32,
    ) -> Result<Covered> {
        let [first, end] = stamps.map(|stamp| self.nearest_edge(clock, stamp));
        if first >= end || first > 0 {
            return Err(Status::UnmatchedLabel);
        }
        let oldest = 1 - i64::from(self.0.slots());
        let (mut sum, mut count, mut covered, mut last_slot) = (0.0, 0u64, 0u32, 0);
        for period in first.max(oldest)..end.min(1) {
            last_slot = self.0.slot(-period as u32);
            if let Some(slice) = slice(ring, last_slot) {
                sum += slice.sum;
                count += u64::from(slice.count);
                covered += u32::from(slice.count != 0);
            }
        }
        let length = u32::try_from(end - first).unwrap_or(u32::MAX);
        if covered == 0 || (covered as f32 / length as f32) < least {
            Err(if first < oldest { Status::ExpiredLabel } else { Status::LowCoverage })
        } else if slice(ring, last_slot).is_some_and(|slice| slice.label_length == length) {
            Err(Status::DuplicateLabel)
        } else {
            Ok(Covered { mean: narrow(sum / count as f64), last_slot, length })
        }
    }
}

impl Covered {
    pub fn mark_labelled(&self, ring: &mut Ring) {
        if let Some(slice) = slice(ring, self.last_slot) {
            slice.label_length = self.length;
        }
    }
}
