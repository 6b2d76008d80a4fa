//! One sample at a time: two short paths for usual samples, and a general one.

use super::Evaluator;
use crate::accumulate::rank_table::Entry;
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
        header.sums.add(sample);
        Status::Ok
    }

    #[inline(never)]
    fn push_ranked(&mut self, truth: f32, prediction: f32) -> Status {
        if self.header.sums.count < self.header.table_only_until
            && let Some(sample) = self.header.intake.usual(truth, prediction)
        {
            self.add(sample, truth, prediction);
            return Status::Ok;
        }
        self.push_any(truth, prediction)
    }

    #[inline(never)]
    fn push_any(&mut self, truth: f32, prediction: f32) -> Status {
        let outcome = self.header.intake.admit(truth, prediction).and_then(|(sample, taken)| {
            if self.room() == 0 {
                return Err(Status::Full);
            }
            self.add(sample, truth, prediction);
            Ok(taken)
        });
        self.header.counters.record(outcome);
        outcome.map_or_else(|refusal| refusal, Status::from)
    }

    #[inline(always)]
    fn add(&mut self, sample: Sample, truth: f32, prediction: f32) {
        self.header.sums.add(sample);
        let entry = Entry::new(&self.header.leveller, sample, truth, prediction);
        if let Some(mut table) = self.table_mut() {
            table.add(entry);
        }
    }

    /// How many more samples fit.
    pub(super) fn room(&self) -> u32 {
        Sums::CAPACITY.saturating_sub(self.header.sums.count)
    }

    pub(super) fn choose_push_path(&mut self) {
        let header = &mut self.header;
        let until = if header.intake.is_direct() { Sums::CAPACITY } else { 0 };
        header.table_only_until = until;
        header.sums_only_until = if header.config.has_ranks() { 0 } else { until };
    }
}
