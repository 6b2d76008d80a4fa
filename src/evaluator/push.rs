//! One sample at a time: a short path for usual samples, and a general one.

use super::{Evaluator, MAGIC};
use crate::accumulate::fenwick::Updater;
use crate::accumulate::rank_table::{Entry, TableMut};
use crate::accumulate::sums::Sums;
use crate::scale::Sample;
use crate::{Result, Status, Taken};

impl Evaluator {
    /// Scores one sample. A refused one changes only the [counters](Self::counters).
    ///
    /// A prediction up to four spans past either end of the scale counts at face value. One
    /// further out is [`Taken::Wild`], and counts as four spans out.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale, Status, Taken};
    /// # let mut memory = Memory::<4096>::new();
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
    /// assert_eq!(evaluator.push(7.0, 8.4), Ok(Taken::AtFaceValue));
    /// assert_eq!(evaluator.push(7.0, 1e9), Ok(Taken::Wild));
    /// assert_eq!(evaluator.push(25.0, 8.4), Err(Status::TruthOffScale));
    /// # Ok::<(), Status>(())
    /// ```
    #[inline(always)]
    pub fn push(&mut self, truth: f32, prediction: f32) -> Result<Taken> {
        outcome(self.push_status(truth, prediction))
    }

    /// Scores two integers, with the same result as [pushing](Self::push) the nearest floats. On
    /// an ordinal scale it is quicker where there is no FPU.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale};
    /// # let mut memory = Memory::<4096>::new();
    /// // An int8 model, whose outputs from -128 to 127 stand for 0 to 24.
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8.with_output_range(-128.0, 127.0)))?;
    /// evaluator.push_integers(21, 127)?;
    /// assert_eq!(evaluator.mae()?, 3.0);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[doc(alias = "push_i32")]
    #[inline]
    pub fn push_integers(&mut self, truth: i32, prediction: i32) -> Result<Taken> {
        outcome(self.push_integers_status(truth, prediction))
    }

    /// [`Evaluator::push_integers`] for a real-valued truth and a quantised model's output.
    #[inline]
    pub fn push_quantised(&mut self, truth: f32, prediction: i32) -> Result<Taken> {
        outcome(self.push_quantised_status(truth, prediction))
    }

    /// [`Evaluator::push_integers`], with the outcome as one status.
    #[inline(always)]
    pub fn push_integers_status(&mut self, truth: i32, prediction: i32) -> Status {
        match self.push_unconverted(self.header.intake.integer_truth(truth), prediction) {
            Some(status) => status,
            None => self.push_any(truth as f32, prediction as f32),
        }
    }

    /// [`Evaluator::push_quantised`], with the outcome as one status.
    #[inline(always)]
    pub fn push_quantised_status(&mut self, truth: f32, prediction: i32) -> Status {
        match self.push_unconverted(self.header.intake.usual_truth(truth), prediction) {
            Some(status) => status,
            None => self.push_any(truth, prediction as f32),
        }
    }

    /// The short path for an integer prediction, which is open to an output range too.
    #[inline(always)]
    fn push_unconverted(&mut self, truth_steps: Option<i32>, prediction: i32) -> Option<Status> {
        let header = &mut self.header;
        let sample = Sample {
            truth: truth_steps?,
            prediction: header.intake.integer_prediction(prediction)?,
        };
        if header.sums.count >= header.integer_path_until {
            return None;
        }
        header.sums.change(sample, 1);
        if self.cells.is_empty() {
            return Some(Status::Ok);
        }
        Some(self.change_table::<1>(sample, prediction as f32))
    }

    /// [`Evaluator::push`], with the outcome as one status.
    #[inline(always)]
    pub fn push_status(&mut self, truth: f32, prediction: f32) -> Status {
        #[cfg(simd)]
        if !self.cells.is_empty() {
            return self.push_by_vectors(truth, prediction);
        }
        let header = &mut self.header;
        if header.sums.count < header.short_path_until
            && let Some(sample) = header.intake.usual(truth, prediction)
        {
            header.sums.change(sample, 1);
            if cfg!(simd) || self.cells.is_empty() {
                return Status::Ok;
            }
            return self.change_table::<1>(sample, prediction);
        }
        self.push_any(truth, prediction)
    }

    /// The general path. Firmware keeps its parts out of line, so that few frames are on the stack
    /// together.
    #[cfg_attr(simd, cold, inline(never))]
    #[cfg_attr(not(simd), inline(always))]
    pub(super) fn push_any(&mut self, truth: f32, prediction: f32) -> Status {
        if cfg!(not(simd)) && self.header.layout.blocks().is_empty() {
            self.check_and_add(truth, prediction)
        } else {
            self.push_into_block(truth, prediction)
        }
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), cold, inline(never))]
    fn push_into_block(&mut self, truth: f32, prediction: f32) -> Status {
        let status = self.check_and_add(truth, prediction);
        if outcome(status).is_ok() {
            self.end_block_if_due();
        }
        status
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), cold, inline(never))]
    fn check_and_add(&mut self, truth: f32, prediction: f32) -> Status {
        if self.header.magic != MAGIC {
            return Status::NotInitialised;
        }
        let (sample, taken) = match self.header.intake.admit(truth, prediction) {
            Ok(admitted) => admitted,
            Err(refusal) => {
                self.header.counters.count(refusal);
                return refusal;
            }
        };
        if self.room() == 0 {
            return Status::Full;
        }
        if taken == Taken::Wild {
            self.header.counters.count(Status::WildPrediction);
        }
        if self.config().has_window() {
            self.displace_oldest(truth, prediction);
        }
        self.change::<1>(sample, prediction);
        taken.into()
    }

    /// Adds a sample to the sums, and to the table or a window's classes. A `CHANGE` of -1 takes it
    /// out again.
    #[inline(always)]
    pub(super) fn change<const CHANGE: i32>(&mut self, sample: Sample, prediction: f32) {
        change_sums(&mut self.header.sums, sample, CHANGE);
        if !self.header.layout.table().is_empty() {
            self.change_table::<CHANGE>(sample, prediction);
        } else if !self.header.layout.window_ranks().is_empty() {
            self.classify(sample, CHANGE);
        }
    }

    #[cfg(not(simd))]
    #[inline(never)]
    fn change_table<const CHANGE: i32>(&mut self, sample: Sample, prediction: f32) -> Status {
        self.change_table_by::<CHANGE>(crate::simd::tree_walk::Walk, sample, prediction)
    }

    #[inline(always)]
    pub(super) fn change_table_by<const CHANGE: i32>(
        &mut self,
        updater: impl Updater,
        sample: Sample,
        prediction: f32,
    ) -> Status {
        let Self { header, cells } = self;
        if header.magic != MAGIC {
            return Status::NotInitialised;
        }
        if let Some(cells) = cells.get_mut(header.layout.table()) {
            let is_exact = || header.intake.is_exact::<true, false>(prediction);
            TableMut::change(
                updater,
                cells,
                Entry::new(&header.leveller, sample, is_exact),
                CHANGE,
            );
        }
        Status::Ok
    }

    /// How many more samples a whole-stream evaluator can take.
    pub(super) fn room(&self) -> u32 {
        Sums::CAPACITY.saturating_sub(self.header.sums.count)
    }

    pub(super) fn choose_push_path(&mut self) {
        // The sample that ends a block takes the general path.
        let block_end =
            self.blocks().map_or(u32::MAX, |blocks| blocks.next_end().saturating_sub(1));
        let until = if self.config().has_window() { 0 } else { block_end.min(Sums::CAPACITY) };
        let header = &mut self.header;
        header.short_path_until = if header.intake.is_direct() { until } else { 0 };
        header.integer_path_until = if header.intake.takes_integers() { until } else { 0 };
    }
}

/// Firmware keeps one copy for both changes.
#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn change_sums(sums: &mut Sums, sample: Sample, change: i32) {
    sums.change(sample, change);
}

#[inline(always)]
pub(super) fn outcome(status: Status) -> Result<Taken> {
    match status {
        Status::Ok => Ok(Taken::AtFaceValue),
        Status::WildPrediction => Ok(Taken::Wild),
        refusal => Err(refusal),
    }
}
