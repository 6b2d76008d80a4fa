//! The samples being scored: one evaluator, and behind it an optional ring of time buckets.
//!
//! The first evaluator holds every sample, so a read costs what it does on any evaluator. Its
//! counters do not expire, since Prometheus would take a fall for a restart.
//!
//! The newest bucket is a copy of the first as its period began, so a sample is pushed only once.
//! When the period ends it becomes the difference, and when it expires that is taken out again.
//!
//! The blocks behind intervals cannot be taken out. With those, a sample goes to the newest bucket
//! too, and when a bucket expires the first evaluator is merged afresh from the others.

use super::wheel::Wheel;
use crate::{Config, Evaluator, Result, Snapshot, Status, Taken};

#[derive(Clone)]
pub(super) struct Buckets {
    wheel: Wheel,
    /// The words of one evaluator.
    words: u32,
    merges_afresh: bool,
}

impl Buckets {
    pub const NONE: Self = Self { wheel: Wheel::new(0, 0), words: 0, merges_afresh: false };

    pub fn new(buckets: u32, ticks: u64, config: &Config) -> Self {
        let merges_afresh = buckets != 0 && config.has_intervals();
        Self { wheel: Wheel::new(buckets, ticks), words: config.words() as u32, merges_afresh }
    }

    /// The words of all the evaluators.
    #[inline(always)]
    pub fn words(&self) -> usize {
        (self.wheel.slots() as usize + 1) * self.words as usize
    }

    /// Whether samples have come since the oldest bucket, and still did in the newer half of the
    /// ring. The two arguments are the ticks since the first sample and since the last.
    pub fn is_filled(&self, since_first: u64, since_last: u64) -> bool {
        let Some(older) = self.wheel.slots().checked_sub(1) else { return false };
        let reach = self.wheel.ticks().saturating_mul(older.into());
        since_first >= reach && since_last <= reach.div_ceil(2)
    }

    pub fn init(&self, cells: &mut [u64], config: &Config) -> Result<()> {
        for index in 0..=self.wheel.slots() as usize {
            let words = cells.get_mut(index * self.words as usize..).unwrap_or_default();
            Evaluator::init(words, config)?;
        }
        Ok(())
    }

    /// Expires the buckets that `time` leaves behind, and says whether they held anything.
    #[inline(always)]
    pub fn advance(&mut self, cells: &mut [u64], time: u64) -> bool {
        self.wheel.is_due(time) && self.turn(cells, time) == Ok(true)
    }

    #[inline(never)]
    fn turn(&mut self, cells: &mut [u64], time: u64) -> Result<bool> {
        let (words, merges_afresh) = (self.words as usize, self.merges_afresh);
        let (all, ring) = cells.split_at_mut_checked(words).ok_or(Status::ShortBuffer)?;
        let all = Evaluator::attach_mut(all)?;
        if !merges_afresh {
            nth(ring, self.wheel.newest(), words)?.become_added_since(all);
        }
        let mut expired = false;
        self.wheel.turn(time, |slot| {
            if let Ok(bucket) = nth(ring, slot, words)
                && bucket.count() != 0
            {
                if merges_afresh {
                    bucket.reset()
                } else {
                    all.take_out(bucket)
                }
                expired = true;
            }
        });
        if !merges_afresh {
            nth(ring, self.wheel.newest(), words)?.copy_samples(all);
        } else if expired {
            self.merge_afresh(all, ring)?;
        }
        Ok(expired)
    }

    #[inline(always)]
    fn merge_afresh(&self, all: &mut Evaluator, ring: &mut [u64]) -> Result<()> {
        let counters = all.counters();
        all.reset();
        // Oldest first, since intervals depend on the order.
        for age in (0..self.wheel.slots()).rev() {
            let bucket = nth(ring, self.wheel.slot(age), self.words as usize)?;
            if bucket.count() != 0 {
                all.merge(bucket)?;
            }
        }
        *all.counters_mut() = counters;
        Ok(())
    }

    /// Replaces every sample with a snapshot's, which count in the bucket of `time`.
    pub fn load(&mut self, cells: &mut [u64], time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        Evaluator::attach_mut(cells)?.load(snapshot)?;
        self.wheel.turn(time, |_| ());
        for slot in 0..self.wheel.slots() as usize {
            let bucket = nth(cells, 1 + slot, self.words as usize)?;
            let holds_them = self.merges_afresh && slot == self.wheel.newest();
            if holds_them { bucket.load(snapshot)? } else { bucket.reset() }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push(&self, cells: &mut [u64], truth: f32, prediction: f32) -> Result<Taken> {
        let outcome = push(Evaluator::attach_mut(cells)?, truth, prediction);
        if !self.merges_afresh || outcome.is_err() {
            return outcome;
        }
        push(nth(cells, 1 + self.wheel.newest(), self.words as usize)?, truth, prediction)
    }
}

/// One copy in flash of a push, which is otherwise inlined.
#[cfg_attr(not(free_inlining), inline(never))]
fn push(evaluator: &mut Evaluator, truth: f32, prediction: f32) -> Result<Taken> {
    evaluator.push(truth, prediction)
}

fn nth(cells: &mut [u64], index: usize, words: usize) -> Result<&mut Evaluator> {
    Evaluator::attach_mut(cells.get_mut(index * words..).unwrap_or_default())
}
