//! Joins two evaluators. The steps are kept out of line, so that their stack frames do not add up.

use super::Evaluator;
use crate::bins::key_value;
use crate::evaluator::column::{Batch, Floats};
use crate::state::blocks::Checkpoint;
use crate::state::window::ring::WindowRef;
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
    /// intervals if this evaluator does, and fixed bins if it has several to a level. It may be a
    /// window; this evaluator may not.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_merge(other.config(), other.count(), other.config().has_moving_bins())?;
        if let Some(window) = other.window() {
            self.merge_window(window, other.header.sums.count);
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
    pub(crate) fn check_merge(&self, other: &Config, count: u64, bins_moved: bool) -> Result<()> {
        let config = self.config();
        let lacks = |kept: fn(&Config) -> bool| kept(config) && !kept(other) && !other.has_window();
        // Only ranks depend on the prediction levels.
        let columns = if config.has_ranks() { config } else { other }.scale().prediction_levels();
        // A moving bin lies within a level, but not within a finer bin that is fixed.
        let is_finer = config.scale().prediction_levels() >= 2 * config.scale().levels();
        let has_fixed_bins = config.has_table() && !config.has_moving_bins();
        let cannot_place = has_fixed_bins && is_finer && bins_moved && !other.has_window();
        if config.has_window() {
            Err(Status::MergeIntoWindow)
        } else if !config.scale().with_prediction_levels(columns).is_like(other.scale()) {
            Err(Status::UnlikeScales)
        } else if lacks(Config::has_ranks) || lacks(Config::has_intervals) || cannot_place {
            Err(Status::NotKept)
        } else if count > u64::from(self.room()) {
            Err(Status::Full)
        } else {
            Ok(())
        }
    }

    /// Pushes a window's samples, whose wild predictions that window has counted already.
    #[inline]
    pub(super) fn replay<T: Copy>(
        &mut self,
        truth: Stored<'_, T, impl Fn(T) -> f32>,
        prediction: Stored<'_, T, impl Fn(T) -> f32>,
    ) {
        let wild = self.header.counters.wild_predictions;
        if cfg!(large_stack) {
            // The caller has made sure of room.
            _ = self.push_batch(Batch::new(&truth, &prediction, truth.0.len()));
        } else {
            for (&x, &y) in truth.0.iter().zip(prediction.0) {
                self.push_status(truth.1(x), prediction.1(y));
            }
        }
        self.header.counters.wild_predictions = wild;
    }

    #[inline(never)]
    fn merge_window(&mut self, window: WindowRef<'_>, count: u32) {
        for slots in window.slots_in_order(count) {
            let [truth, prediction] = [window.truth, window.prediction]
                .map(|keys| keys.get(slots.clone()).unwrap_or_default());
            self.replay(Stored(truth, key_value), Stored(prediction, key_value));
        }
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
        let own = self.count();
        self.header.sums.merge(&other.header.sums);
        if let (Some(mut table), Some(theirs)) = (self.table_mut(), other.table()) {
            table
                .levels
                .iter_mut()
                .zip(theirs.levels)
                .for_each(|(level, other)| level.merge(other));
            table.merge(&theirs.grid, own);
        }
    }

    #[inline(never)]
    fn append_blocks_of(&mut self, before: &Checkpoint, other: &Self) {
        if let Some(theirs) = other.blocks() {
            self.append_blocks(before, &other.checkpoint(), theirs.ends().iter().copied());
        }
    }
}
