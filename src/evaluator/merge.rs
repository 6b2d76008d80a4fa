//! Joins two evaluators. The steps are kept out of line, so that their stack frames do not add up.

use super::Evaluator;
use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::rank_table::TableRef;
use crate::accumulate::sums::Sums;
use crate::column::{Batch, Floats};
use crate::scale::key_value;
use crate::{Config, Result, Status};

/// A column as a window or a snapshot stores it, and the way to read each value.
pub(super) struct Stored<'a, T, F>(pub &'a [T], pub F);

impl<T: Copy, F: Fn(T) -> f32> Floats for Stored<'_, T, F> {
    fn run<'a>(&'a self, start: usize, buffer: &'a mut [f32]) -> &'a [f32] {
        let stored = self.0.get(start..).unwrap_or_default();
        buffer.iter_mut().zip(stored).for_each(|(float, &value)| *float = self.1(value));
        buffer
    }
}

impl Evaluator {
    /// Adds another evaluator's samples and counters, as if they had been pushed here.
    ///
    /// The scales must be [alike](crate::Scale::is_like), and `other` must keep ranks and
    /// intervals if this evaluator does. It may be a window; this evaluator may not.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_merge(other.config(), other.count())?;
        if other.config().has_window() && !(cfg!(simd) && self.can_take_totals_of(other)) {
            self.merge_window(other);
        } else {
            self.merge_totals(other);
            self.choose_push_path();
            self.end_block_if_due();
        }
        self.header.counters.merge(&other.header.counters);
        Ok(())
    }

    /// Whether `count` samples kept under `other` can be merged into this evaluator.
    #[inline(never)]
    pub(crate) fn check_merge(&self, other: &Config, count: u64) -> Result<()> {
        let config = self.config();
        let lacks = |kept: fn(&Config) -> bool| kept(config) && !kept(other) && !other.has_window();
        // Only ranks depend on the prediction levels.
        let columns = if config.has_ranks() { config } else { other }.scale().prediction_levels();
        if config.has_window() {
            Err(Status::MergeIntoWindow)
        } else if !config.scale().with_prediction_levels(columns).is_like(other.scale()) {
            Err(Status::UnlikeScales)
        } else if lacks(Config::has_ranks) || lacks(Config::has_intervals) {
            Err(Status::NotKept)
        } else if count > u64::from(self.room()) {
            Err(Status::Full)
        } else {
            Ok(())
        }
    }

    /// Whether a window's totals will do in place of its samples, and are the quicker way. It keeps
    /// no blocks, and perhaps no table.
    fn can_take_totals_of(&self, window: &Self) -> bool {
        let is_well_filled =
            |table: TableRef<'_>| table.tree.cells.len() as u64 <= 8 * window.count();
        !self.config().has_intervals()
            && (!self.config().has_ranks() || window.table().is_some_and(is_well_filled))
    }

    pub(crate) fn sums(&self) -> &Sums {
        &self.header.sums
    }

    /// Pushes a window's samples, whose wild predictions that window has counted already.
    #[inline(always)]
    pub(super) fn replay<T: Copy>(
        &mut self,
        truth: Stored<'_, T, impl Fn(T) -> f32>,
        prediction: Stored<'_, T, impl Fn(T) -> f32>,
    ) {
        let wild = self.header.counters.wild_predictions;
        if cfg!(simd) {
            // The caller has made sure of room.
            _ = self.push_batch(Batch::new(&truth, &prediction, truth.0.len()));
        } else {
            // A batch needs more stack than firmware has left here.
            for (&x, &y) in truth.0.iter().zip(prediction.0) {
                self.push_status(truth.1(x), prediction.1(y));
            }
        }
        self.header.counters.wild_predictions = wild;
    }

    #[inline(never)]
    fn merge_window(&mut self, other: &Self) -> Option<()> {
        let window = other.window()?;
        for slots in window.slots_in_order(other.header.sums.count) {
            let (truth, prediction) =
                (window.truth.get(slots.clone())?, window.prediction.get(slots)?);
            self.replay(Stored(truth, key_value), Stored(prediction, key_value));
        }
        Some(())
    }

    #[inline(never)]
    fn merge_totals(&mut self, other: &Self) {
        if self.blocks().is_none() {
            return self.add_totals(other);
        }
        let before = self.checkpoint();
        self.add_totals(other);
        self.append_blocks_of(&before, other);
    }

    #[inline(never)]
    fn add_totals(&mut self, other: &Self) {
        self.header.sums.merge(&other.header.sums);
        let count = self.header.sums.count;
        if let (Some(table), Some(theirs)) = (self.table_mut(), other.table()) {
            table.merge::<1>(&theirs, other.header.sums.count, count);
        }
    }

    #[inline(never)]
    fn append_blocks_of(&mut self, before: &Checkpoint, other: &Self) {
        if let Some(theirs) = other.blocks() {
            self.append_blocks(before, &other.checkpoint(), theirs.ends().iter().copied());
        }
    }
}

/// For time buckets, whose evaluators have one config, with neither a window nor intervals. These
/// leave the counters alone.
impl Evaluator {
    pub(crate) fn copy_samples(&mut self, other: &Self) {
        self.header.sums = other.header.sums;
        self.cells.iter_mut().zip(&other.cells).for_each(|(cell, other)| *cell = *other);
    }

    /// Becomes what `later` has gained since it was copied here: fit only to be taken out of it.
    #[inline(never)]
    pub(crate) fn become_gain(&mut self, later: &Self) {
        self.header.sums = later.header.sums.since(&self.header.sums);
        if let (Some(table), Some(later)) = (self.table_mut(), later.table()) {
            table.become_gain(&later);
        }
    }

    /// Takes out the samples of `part`, which is left with a count of zero and stale cells.
    #[inline(never)]
    pub(crate) fn take_out(&mut self, part: &mut Self) {
        self.header.sums = self.header.sums.since(&part.header.sums);
        let (theirs, count) =
            (core::mem::take(&mut part.header.sums.count), self.header.sums.count);
        if let (Some(table), Some(part)) = (self.table_mut(), part.table()) {
            table.merge::<-1>(&part, theirs, count);
        }
    }
}
