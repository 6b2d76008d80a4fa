//! What can be seen in predictions alone. It counts in integers, so every CPU agrees.

use crate::{Result, Status};

const BINS: usize = 16;
/// The horizon is kept as this many blocks, and moves a block at a time.
const BLOCKS: usize = 4;
/// A prediction within the span over this of either end, or past it, is saturated.
const END_ZONE: i32 = 128;

/// Counts of predictions in 16 equal parts of the scale. Those past an end count in its part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct PredictionHistogram {
    /// The counts, from the low end up.
    pub counts: [u32; 16],
}

impl PredictionHistogram {
    pub(super) const EMPTY: Self = Self { counts: [0; BINS] };
    /// The most that a reference holds, which keeps products of totals within 64 bits.
    const CAPACITY: u64 = 1 << 31;

    fn total(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    fn add(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, other)| *count += other);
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

#[derive(Clone, Copy)]
struct Block {
    histogram: PredictionHistogram,
    count: u32,
    refused: u32,
    saturated: u32,
}

impl Block {
    const EMPTY: Self =
        Self { histogram: PredictionHistogram::EMPTY, count: 0, refused: 0, saturated: 0 };
}

#[derive(Clone)]
pub(super) struct Watch {
    blocks: [Block; BLOCKS],
    newest: u32,
    block_length: u32,
    /// The scale's span, in steps.
    span: i32,
    stuck_tolerance: f32,
    /// The first prediction of the current run.
    anchor: f32,
    pub run: u32,
    pub longest_run: u32,
}

impl Watch {
    pub const fn new(horizon: u32, span: i32, stuck_tolerance: f32) -> Self {
        Self {
            blocks: [Block::EMPTY; BLOCKS],
            newest: 0,
            block_length: horizon / BLOCKS as u32,
            span,
            stuck_tolerance,
            anchor: 0.0,
            run: 0,
            longest_run: 0,
        }
    }

    /// Counts a prediction, which is `steps` above the scale's minimum if it is finite. One that
    /// leaves the horizon is added to `reference`.
    #[inline(always)]
    pub fn observe(
        &mut self,
        prediction: f32,
        steps: Option<i32>,
        reference: Option<&mut PredictionHistogram>,
    ) {
        if self.blocks[self.newest as usize % BLOCKS].count >= self.block_length {
            self.start_block(reference);
        }
        let block = &mut self.blocks[self.newest as usize % BLOCKS];
        block.count += 1;
        let Some(steps) = steps else {
            block.refused += 1;
            return;
        };
        let zone = self.span / END_ZONE;
        block.saturated += u32::from(steps <= zone || steps >= self.span - zone);
        let bin = (steps.min(self.span).max(0) as u32 * BINS as u32).checked_div(self.span as u32);
        block.histogram.counts[(bin.unwrap_or(0) as usize).min(BINS - 1)] += 1;

        if self.run != 0 && (prediction - self.anchor).abs() <= self.stuck_tolerance {
            self.run = self.run.saturating_add(1);
        } else {
            (self.anchor, self.run) = (prediction, 1);
        }
        self.longest_run = self.longest_run.max(self.run);
    }

    #[cold]
    fn start_block(&mut self, reference: Option<&mut PredictionHistogram>) {
        self.newest = self.newest.wrapping_add(1);
        let oldest = &mut self.blocks[self.newest as usize % BLOCKS];
        if let Some(reference) = reference
            && reference.total() + u64::from(oldest.count) <= PredictionHistogram::CAPACITY
        {
            reference.add(&oldest.histogram);
        }
        *oldest = Block::EMPTY;
    }

    fn sum(&self, part: impl Fn(&Block) -> u32) -> u32 {
        self.blocks.iter().map(part).sum()
    }

    fn share(&self, part: impl Fn(&Block) -> u32) -> Result<f64> {
        match self.sum(|block| block.count) {
            0 => Err(Status::NoSamples),
            // The usual share spares firmware a division in software.
            _ if self.sum(&part) == 0 => Ok(0.0),
            count => Ok(f64::from(self.sum(part)) / f64::from(count)),
        }
    }

    pub fn refused(&self) -> Result<f64> {
        self.share(|block| block.refused)
    }

    pub fn saturated(&self) -> Result<f64> {
        self.share(|block| block.saturated)
    }

    fn horizon(&self) -> u64 {
        u64::from(self.block_length) * BLOCKS as u64
    }

    pub fn can_compare_with(&self, reference: &PredictionHistogram) -> bool {
        (2 * self.horizon()..=PredictionHistogram::CAPACITY).contains(&reference.total())
    }

    /// How far the recent predictions' histogram lies from `reference`.
    pub fn drift(&self, reference: &PredictionHistogram) -> Result<f64> {
        let mut recent = PredictionHistogram::EMPTY;
        self.blocks.iter().for_each(|block| recent.add(&block.histogram));
        if !self.can_compare_with(reference) {
            Err(Status::NoReference)
        } else if 3 * recent.total() < 2 * self.horizon() {
            Err(Status::TooFewSamples)
        } else {
            Ok(recent.distance(reference))
        }
    }
}
