//! The samples being scored: one evaluator, and behind it an optional ring of time buckets.
//!
//! The first evaluator holds every sample, so a read costs what it does on any evaluator. Its
//! counters do not expire, since Prometheus would take a fall for a restart. Each sample goes to the
//! newest bucket too, and when a bucket expires, the first is merged afresh from those that are
//! left. So its bins lie where the samples that it still holds do. Plain sums have no bins or
//! blocks, so there the bucket is subtracted, however many the others are.

use super::wheel::Wheel;
use crate::arch::sizes::LINKS_ON_DEMAND;
use crate::{Config, Evaluator, Result, Snapshot, Status, Taken};

#[derive(Clone)]
pub(super) struct Buckets {
    pub wheel: Wheel,
    /// The words of one evaluator.
    words: u32,
    /// [`Self::expire`], where it is linked on demand. It brings merging with it.
    linked: Option<Expire>,
}

type Expire = fn(&mut Buckets, &mut [u64], u64) -> Result<bool>;

impl Buckets {
    pub const NONE: Self = Self { wheel: Wheel::new(0, 0), words: 0, linked: None };

    pub fn link(&mut self) {
        self.linked = LINKS_ON_DEMAND.then_some(Self::expire);
    }

    /// The words of all the evaluators.
    pub fn words(&self) -> usize {
        (self.wheel.slots() as usize + 1) * self.words as usize
    }

    /// The evaluator that holds every sample, at index 0, or one of the buckets after it.
    pub fn get<'a>(&self, cells: &'a [u64], index: usize) -> Result<&'a Evaluator> {
        Evaluator::attach(cells.get(index * self.words as usize..).unwrap_or_default())
    }

    pub fn get_mut<'a>(&self, cells: &'a mut [u64], index: usize) -> Result<&'a mut Evaluator> {
        Evaluator::attach_mut(cells.get_mut(index * self.words as usize..).unwrap_or_default())
    }

    /// Whether samples have come since the oldest bucket, and still did in the newer half of the
    /// ring. The two arguments are the ticks since the first sample and since the last.
    pub fn is_filled(&self, since_first: u64, since_last: u64) -> bool {
        let Some(older) = self.wheel.slots().checked_sub(1) else { return false };
        let reach = self.wheel.ticks().saturating_mul(older.into());
        since_first >= reach && since_last <= reach.div_ceil(2)
    }

    pub fn init(&mut self, cells: &mut [u64], config: &Config, wheel: Wheel) -> Result<()> {
        (self.wheel, self.words) = (wheel, config.words() as u32);
        for index in 0..=self.wheel.slots() as usize {
            let words = cells.get_mut(index * self.words as usize..).unwrap_or_default();
            Evaluator::init(words, config)?;
        }
        Ok(())
    }

    /// Expires the buckets that `now` leaves behind, and says whether they held anything.
    #[inline]
    pub fn advance(&mut self, cells: &mut [u64], now: u64) -> bool {
        let expire = if LINKS_ON_DEMAND { self.linked } else { Some(Self::expire as Expire) };
        self.wheel.is_due(now) && expire.is_some_and(|expire| expire(self, cells, now) == Ok(true))
    }

    #[inline(never)]
    fn expire(&mut self, cells: &mut [u64], now: u64) -> Result<bool> {
        let (all, ring) =
            cells.split_at_mut_checked(self.words as usize).ok_or(Status::ShortBuffer)?;
        let all = Evaluator::attach_mut(all)?;
        let subtracts = !all.config().has_ranks() && !all.config().has_intervals();
        let expired = self.empty_expired(ring, now, subtracts.then_some(all));
        if expired && !subtracts {
            let counters = all.counters();
            all.reset();
            // Oldest first, since intervals depend on the order.
            for age in (0..self.wheel.slots()).rev() {
                let bucket = self.get(ring, self.wheel.slot(age))?;
                if bucket.count() != 0 {
                    all.merge(bucket)?;
                }
            }
            *all.counters_mut() = counters;
        }
        Ok(expired)
    }

    /// Turns the wheel, and takes what expires out of `sums`. Out of line, so that its stack frame
    /// does not lie under a merge.
    #[inline(never)]
    fn empty_expired(
        &mut self,
        ring: &mut [u64],
        now: u64,
        mut sums: Option<&mut Evaluator>,
    ) -> bool {
        let (mut wheel, mut expired) = (self.wheel, false);
        wheel.turn(now, |slot| {
            if let Ok(bucket) = self.get_mut(ring, slot)
                && bucket.count() != 0
            {
                if let Some(sums) = &mut sums {
                    sums.take_out_sums(bucket);
                }
                bucket.reset();
                expired = true;
            }
        });
        self.wheel = wheel;
        expired
    }

    /// Replaces every sample with a snapshot's, which count in the current bucket.
    pub fn load(&self, cells: &mut [u64], snapshot: &Snapshot<'_>) -> Result<()> {
        for index in 0..=self.wheel.slots() as usize {
            let evaluator = self.get_mut(cells, index)?;
            let holds_them = index == 0 || index == 1 + self.wheel.newest();
            if holds_them { evaluator.load(snapshot)? } else { evaluator.reset() }
        }
        Ok(())
    }

    /// Gives how the sample was taken, and how many there were before it.
    #[inline(always)]
    pub fn push(&self, cells: &mut [u64], truth: f32, prediction: f32) -> Result<(Taken, u32)> {
        let all = Evaluator::attach_mut(cells)?;
        let before = all.count() as u32;
        let taken = push(all, truth, prediction)?;
        if self.wheel.slots() != 0 {
            push(self.get_mut(cells, 1 + self.wheel.newest())?, truth, prediction)?;
        }
        Ok((taken, before))
    }
}

/// One copy in flash of a push, which is otherwise inlined.
#[inline(never)]
fn push(evaluator: &mut Evaluator, truth: f32, prediction: f32) -> Result<Taken> {
    evaluator.push(truth, prediction)
}
