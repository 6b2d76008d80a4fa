//! What can be seen in predictions alone. It counts in integers, so every CPU agrees.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::learned::{self, BLOCKS, Baseline, Grain, QUARANTINE, UNIT_SHIFT};
use crate::bins::order_key;
use crate::{Result, Status};

const BINS: usize = 16;

/// Counts of predictions in 16 equal parts of the scale. Those past an end count in its part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct PredictionHistogram {
    /// The counts, from the low end up.
    pub counts: [u32; 16],
}

impl PredictionHistogram {
    /// The most that a reference holds, which keeps products of totals within 64 bits.
    pub(super) const CAPACITY: u64 = 1 << 31;

    pub(super) fn total(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    /// Whether it holds enough predictions to be compared with, and not too many.
    pub(super) fn is_reference_for(&self, block_length: u32) -> bool {
        (2 * BLOCKS as u64 * u64::from(block_length)..=Self::CAPACITY).contains(&self.total())
    }

    /// Adds another, unless that would be too many.
    pub(super) fn add(&mut self, other: &Self) {
        if self.total() + other.total() <= Self::CAPACITY {
            self.counts.iter_mut().zip(&other.counts).for_each(|(count, other)| *count += other);
        }
    }

    /// The largest gap between the two cumulative shares: Kolmogorov and Smirnov's distance.
    fn distance(&self, other: &Self) -> f64 {
        let (our_total, their_total) = (self.total() as i64, other.total() as i64);
        let (mut gap, mut largest) = (0, 0);
        for (&ours, &theirs) in self.counts.iter().zip(&other.counts) {
            gap += i64::from(ours) * their_total - i64::from(theirs) * our_total;
            largest = gap.abs().max(largest);
        }
        largest as f64 / (our_total * their_total) as f64
    }
}

/// The places in a block's `counts`.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    All,
    Refused,
    Unreadable,
    Saturated,
    OffScale,
    Finite,
}

#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct PredictionBlock {
    counts: [u32; 6],
    /// Of the finite predictions, held to the scale: their sum, their squares' and their steps'.
    sums: [u64; 3],
    histogram: PredictionHistogram,
}

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Predictions {
    /// The last finite prediction, in the units of the sums.
    last: u32,
    /// The value of `Signal::Pinned`, and the outermost bin that was last hit.
    pub pinned: u32,
    end_bin: u32,
    /// How many in a row have been close to the first of them; the most so far; and that first.
    pub run: u32,
    pub longest_run: u32,
    first_of_run: f32,
    /// How many blocks must end before the baselines learn again.
    pub quarantine: u16,
    oldest: u16,
    /// The calls of `tick` since the last prediction.
    pub idle_ticks: u32,
    /// The current one first.
    blocks: [PredictionBlock; BLOCKS],
}

impl Predictions {
    /// Counts a finite prediction, which is `steps` above the minimum of a scale of `span` steps.
    #[inline]
    pub fn add(
        &mut self,
        prediction: f32,
        steps: i32,
        (span, is_ordinal): (i32, bool),
        stuck_tolerance: f32,
    ) {
        let [PredictionBlock { counts, sums, histogram }, ..] = &mut self.blocks;
        counts[Counted::All as usize] += 1;
        counts[Counted::Finite as usize] += 1;
        let (mut held, end_zone) = (steps as u32, span >> 7);
        if steps <= end_zone || steps >= span - end_zone {
            counts[Counted::Saturated as usize] += 1;
            counts[Counted::OffScale as usize] += u32::from((steps - span / 2).abs() > span);
            held = steps.min(span).max(0) as u32;
        }
        let bin = (held * BINS as u32).checked_div(span as u32).unwrap_or(0).min(BINS as u32 - 1);
        histogram.counts[bin as usize] += 1;
        // A classifier with few levels rightly goes from one end to the other.
        let is_at_end = bin == 0 || bin == BINS as u32 - 1;
        if is_at_end && (core::mem::replace(&mut self.end_bin, bin) == bin || !is_ordinal) {
            self.pinned = self.pinned.saturating_add(1);
        } else {
            self.pinned = self.pinned.saturating_sub(8 + self.pinned / 32);
        }

        let value = held >> UNIT_SHIFT;
        let last = core::mem::replace(&mut self.last, value);
        sums[0] += u64::from(value);
        sums[1] += u64::from(value * value);
        sums[2] += u64::from(value.abs_diff(last));

        // A caller's flush to zero would make tiny floats equal, but not their keys.
        let is_close = match stuck_tolerance.abs().to_bits() {
            0 => order_key(prediction) == order_key(self.first_of_run),
            _ => (prediction - self.first_of_run).abs() <= stuck_tolerance,
        };
        if self.run != 0 && is_close {
            self.run = self.run.saturating_add(1);
            self.longest_run = self.longest_run.max(self.run);
        } else {
            (self.first_of_run, self.run) = (prediction, 1);
        }
    }

    /// Counts an input that held no finite prediction.
    pub fn add_bad(&mut self, kind: Counted) {
        self.blocks[0].counts[Counted::All as usize] += 1;
        self.blocks[0].counts[kind as usize] += 1;
    }

    pub fn is_block_full(&self, length: u32) -> bool {
        self.blocks[0].counts[Counted::All as usize] >= length
    }

    /// Gives the baselines the horizon's spread and mean step. Then its oldest block leaves, and
    /// is added to any `reference`.
    pub fn end_block(
        &mut self,
        length: u32,
        level: f32,
        [spread, step]: [&mut Baseline; 2],
        reference: Option<&mut PredictionHistogram>,
    ) {
        let finite = self.count(Counted::Finite);
        let is_full = self.count(Counted::All) == length * BLOCKS as u32 && finite >= 2 * length;
        let count = if is_full { finite as f32 } else { f32::NAN };
        let [sum, squares, steps] = learned::total(self.blocks.each_ref().map(|block| &block.sums));
        let grain = Grain::new(level, count);
        let variance = learned::covariance(count, sum, sum, squares) + grain.variance;
        let mean_step = steps as f32 / count + grain.step;

        self.quarantine = self.quarantine.saturating_sub(1);
        spread.take(learned::log_of_root(variance), 1.0 / count, self.quarantine == 0);
        step.take(2.0 * learned::log_of_root(mean_step), 1.0 / count, self.quarantine == 0);
        learned::rotate(&mut self.blocks, &mut self.oldest, |leaving| {
            reference.into_iter().for_each(|reference| reference.add(&leaving.histogram));
        });
    }

    /// Starts a new recording.
    pub fn restart(&mut self) {
        let longest_run = self.longest_run;
        zerocopy::FromZeros::zero(self);
        (self.longest_run, self.quarantine) = (longest_run, QUARANTINE);
    }

    /// Whether blocks of this length could hold these counts and sums.
    pub fn is_possible(&self, length: u32) -> bool {
        self.blocks.iter().all(|block| {
            block.counts.iter().all(|&count| count <= block.counts[0].min(length))
                && block.histogram.total() == block.counts[Counted::Finite as usize].into()
                && block.sums.iter().all(|&sum| sum <= u64::from(block.counts[0]) << 32)
        })
    }

    #[inline(never)]
    pub fn count(&self, kind: Counted) -> u32 {
        self.blocks.iter().map(|block| block.counts[kind as usize]).sum()
    }

    /// How far the recent predictions' histogram lies from `reference`.
    #[inline(never)]
    pub fn drift(&self, reference: &PredictionHistogram, block_length: u32) -> Result<f64> {
        let mut recent = PredictionHistogram::default();
        self.blocks.iter().for_each(|block| recent.add(&block.histogram));
        if !reference.is_reference_for(block_length) {
            Err(Status::NoReference)
        } else if 3 * self.count(Counted::Finite) < 2 * BLOCKS as u32 * block_length {
            Err(Status::TooFewSamples)
        } else {
            Ok(recent.distance(reference))
        }
    }
}
