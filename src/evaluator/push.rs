//! One sample at a time: two short paths for usual samples, and a general one.

use super::Evaluator;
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
        if header.sums.count >= header.sums_only_until {
            return self.push_ranked(truth, prediction);
        }
        let Some(sample) = header.intake.usual(truth, prediction) else {
            return self.push_any(truth, prediction);
        };
        header.sums.change(sample, 1);
        Status::Ok
    }

    #[inline(never)]
    fn push_ranked(&mut self, truth: f32, prediction: f32) -> Status {
        if self.header.sums.count < self.header.table_only_until
            && let Some(sample) = self.header.intake.usual(truth, prediction)
        {
            self.change(sample, truth, prediction, 1);
            return Status::Ok;
        }
        self.push_any(truth, prediction)
    }

    #[inline(never)]
    fn push_any(&mut self, truth: f32, prediction: f32) -> Status {
        let outcome = self.header.intake.admit(truth, prediction).and_then(|(sample, taken)| {
            if self.config().has_window() {
                self.slide(sample, truth, prediction);
            } else if self.room() == 0 {
                return Err(Status::Full);
            } else {
                self.change_either_way(sample, truth, prediction, 1);
                self.end_block_if_due();
            }
            Ok(taken)
        });
        self.header.counters.record(outcome);
        outcome.map_or_else(|refusal| refusal, Status::from)
    }

    /// Adds a sample to the sums and the table, or takes it out again if `change` is -1.
    #[inline(always)]
    fn change(&mut self, sample: Sample, truth: f32, prediction: f32, change: i32) {
        self.header.sums.change(sample, change);
        if let Some(words) = self.cells.get_mut(self.header.layout.table())
            && let Some(mut table) = TableMut::new(words)
        {
            table.change(Entry::new(&self.header.leveller, sample, truth, prediction), change);
        }
    }

    /// One copy of [`Self::change`] for all the paths that are not the short ones.
    #[inline(never)]
    pub(super) fn change_either_way(
        &mut self,
        sample: Sample,
        truth: f32,
        prediction: f32,
        change: i32,
    ) {
        self.change(sample, truth, prediction, change);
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
        let until = if short { block_end.min(Sums::CAPACITY) } else { 0 };
        header.table_only_until = until;
        header.sums_only_until = if header.config.has_ranks() { 0 } else { until };
    }
}
