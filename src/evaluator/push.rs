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
        match self.push_status(truth, prediction) {
            Status::Ok => Ok(Taken::AtFaceValue),
            Status::WildPrediction => Ok(Taken::Wild),
            refusal => Err(refusal),
        }
    }

    /// [`Evaluator::push`], with the outcome as one status.
    #[inline(always)]
    pub fn push_status(&mut self, truth: f32, prediction: f32) -> Status {
        let header = &mut self.header;
        if header.sums.count < header.short_path_until
            && let Some(sample) = header.intake.usual(truth, prediction)
        {
            header.sums.change(sample, 1);
            return if self.cells.is_empty() {
                Status::Ok
            } else {
                self.change_table::<1>(sample, prediction)
            };
        }
        self.push_any(truth, prediction)
    }

    #[cold]
    #[inline(never)]
    fn push_any(&mut self, truth: f32, prediction: f32) -> Status {
        if self.header.magic != MAGIC {
            return Status::NotInitialised;
        }
        let outcome = self.header.intake.admit(truth, prediction).and_then(|(sample, taken)| {
            if self.config().has_window() {
                self.slide(sample, truth, prediction);
            } else if self.room() == 0 {
                return Err(Status::Full);
            } else {
                self.change::<1>(sample, prediction);
                self.end_block_if_due();
            }
            Ok(taken)
        });
        self.header.counters.record(outcome);
        outcome.map_or_else(|refusal| refusal, Status::from)
    }

    /// Adds a sample to the sums and the table, or takes it out again if `CHANGE` is -1.
    #[inline(never)]
    pub(super) fn change<const CHANGE: i32>(&mut self, sample: Sample, prediction: f32) {
        self.header.sums.change(sample, CHANGE);
        self.change_table::<CHANGE>(sample, prediction);
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn change_table<const CHANGE: i32>(&mut self, sample: Sample, prediction: f32) -> Status {
        #[cfg(simd)]
        return crate::simd::dispatch!(simd => self.change_table_by::<CHANGE>(simd, sample, prediction));
        #[cfg(not(simd))]
        self.change_table_by::<CHANGE>(crate::simd::tree_walk::Walk, sample, prediction)
    }

    #[inline(always)]
    fn change_table_by<const CHANGE: i32>(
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
            let is_exact = || header.intake.is_exact::<true>(prediction);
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
        let header = &mut self.header;
        let short = header.intake.is_direct() && !header.config.has_window();
        header.short_path_until = if short { block_end.min(Sums::CAPACITY) } else { 0 };
    }
}
