//! The samples being scored: one evaluator, and behind it an optional ring of time buckets.
//!
//! A sample goes both to the first evaluator and to the newest bucket, so a read costs what it
//! does on any evaluator. When a bucket expires, the first is merged afresh from the others.
//! Its counters do not expire, since Prometheus would take a fall for a restart.

use super::wheel::Wheel;
use crate::{Config, Evaluator, Result, Snapshot, Status, Taken};

#[derive(Clone)]
pub(super) struct Buckets {
    wheel: Wheel,
    /// The words of one evaluator.
    words: u32,
}

impl Buckets {
    pub const fn new(buckets: u32, ticks: u64, words: usize) -> Self {
        Self { wheel: Wheel::new(buckets, ticks), words: words as u32 }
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
        let words = self.words as usize;
        let (all, ring) = cells.split_at_mut_checked(words).ok_or(Status::ShortBuffer)?;
        let mut expired = false;
        self.wheel.turn(time, |slot| {
            if let Ok(bucket) = nth(ring, slot, words)
                && bucket.count() != 0
            {
                bucket.reset();
                expired = true;
            }
        });
        if expired {
            let all = Evaluator::attach_mut(all)?;
            let counters = all.counters();
            all.reset();
            // Oldest first, since intervals depend on the order.
            for age in (0..self.wheel.slots()).rev() {
                let bucket = nth(ring, self.wheel.slot(age), words)?;
                if bucket.count() != 0 {
                    all.merge(bucket)?;
                }
            }
            *all.counters_mut() = counters;
        }
        Ok(expired)
    }

    /// Replaces every sample with a snapshot's, which count in the bucket of `time`.
    pub fn load(&mut self, cells: &mut [u64], time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        Evaluator::attach_mut(cells)?.load(snapshot)?;
        self.wheel.turn(time, |_| ());
        for slot in 0..self.wheel.slots() as usize {
            let bucket = nth(cells, 1 + slot, self.words as usize)?;
            if slot == self.wheel.newest() { bucket.load(snapshot)? } else { bucket.reset() }
        }
        Ok(())
    }

    #[inline]
    pub fn push(&self, cells: &mut [u64], truth: f32, prediction: f32) -> Result<Taken> {
        let outcome = push(Evaluator::attach_mut(cells)?, truth, prediction);
        if self.wheel.slots() == 0 || outcome.is_err() {
            return outcome;
        }
        push(nth(cells, 1 + self.wheel.newest(), self.words as usize)?, truth, prediction)
    }
}

/// One copy in flash of a push, which is otherwise inlined.
#[inline(never)]
fn push(evaluator: &mut Evaluator, truth: f32, prediction: f32) -> Result<Taken> {
    evaluator.push(truth, prediction)
}

fn nth(cells: &mut [u64], index: usize, words: usize) -> Result<&mut Evaluator> {
    Evaluator::attach_mut(cells.get_mut(index * words..).unwrap_or_default())
}
