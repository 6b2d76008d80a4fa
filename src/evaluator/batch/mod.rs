//! Many samples at once. The method depends on the batch's length, and never changes the result.

mod runs;
#[cfg(simd)]
mod window;

use super::Evaluator;
use super::push::outcome;
use crate::accumulate::open_table::OpenTable;
use crate::column::Batch;
use crate::{Column, Counters, Number, Result, Status};

/// Below this many samples, single pushes beat setting up vectors.
const FEWEST_FOR_VECTORS: usize = if cfg!(simd) { 24 } else { 8 };

impl Evaluator {
    /// Scores a batch, with the same result as pushing each sample. Takes the good samples and
    /// returns counts of the others. If the good ones do not all fit, nothing changes.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale};
    /// # let mut memory = Memory::<4096>::new();
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
    /// let batch = evaluator.push_many(&[3u8, 12, 20], &[4.5, f32::NAN, 17.0])?;
    /// assert_eq!((evaluator.count(), batch.bad_predictions), (2, 1));
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline)]
    pub fn push_many<'a, T: Number + 'a, P: Number + 'a>(
        &mut self,
        truth: impl Into<Column<'a, T>>,
        prediction: impl Into<Column<'a, P>>,
    ) -> Result<Counters> {
        let (truth, prediction) = (truth.into(), prediction.into());
        if truth.len() != prediction.len() {
            return Err(Status::UnequalLengths);
        }
        if cfg!(simd) && truth.len() < FEWEST_FOR_VECTORS.min(self.room() as usize) {
            let mut own = Counters::default();
            for (truth, prediction) in truth.floats().zip(prediction.floats()) {
                own.record(outcome(self.push_status(truth, prediction)));
            }
            return Ok(own);
        }
        // Lending copies keeps the columns of a short batch in registers.
        self.push_batch(Batch::new(&{ truth }, &{ prediction }, truth.len()))
    }

    pub(super) fn push_batch(&mut self, batch: Batch<'_>) -> Result<Counters> {
        let (has_window, room) = (self.config().has_window(), self.room() as usize);
        if !has_window && batch.len() > room && self.good_samples(batch) > room {
            return Err(Status::Full);
        }
        // Counting from zero gives the batch's own counts, even if the totals are saturated.
        let earlier = core::mem::take(&mut self.header.counters);
        if has_window {
            self.slide_batch(batch);
        } else {
            let mut rest = batch;
            while rest.len() > 0 {
                let part;
                (part, rest) = rest.split_at(self.left_in_block());
                self.add_within_block(part);
            }
        }
        let own = self.header.counters;
        self.header.counters.merge(&earlier);
        Ok(own)
    }

    fn add_within_block(&mut self, batch: Batch<'_>) {
        if !self.suits_runs(batch.len()) {
            return self.push_each(batch);
        }
        self.add_to_open_table(batch);
        self.end_block_if_due();
    }

    /// Whether so many changes repay the setting up of runs and the opening of the table.
    fn suits_runs(&self, changes: usize) -> bool {
        // With neither vectors nor a table, runs cannot beat the short path of a push.
        if cfg!(not(simd)) && self.table().is_none() && self.header.intake.is_direct() {
            return false;
        }
        let opening = self.table().map_or(0, |table| OpenTable::cost_in_pushes(&table.tree));
        changes >= FEWEST_FOR_VECTORS + opening
    }

    /// Samples that the same batch would push out of the window again are only counted.
    #[cfg_attr(not(simd), inline(never))]
    fn slide_batch(&mut self, batch: Batch<'_>) {
        let (passing, staying) = batch.split_at(self.passing_samples(batch));
        let counted = self.header.intake.count_unusual(passing);
        self.header.counters.merge(&counted);
        #[cfg(simd)]
        let staying = self.slide_where_runs_pay(staying);
        self.push_each(staying);
    }

    /// How many samples come before the last window of good ones.
    #[cfg_attr(not(simd), inline(never))]
    fn passing_samples(&self, batch: Batch<'_>) -> usize {
        let (mut before, mut wanted) = (batch, self.config().window() as usize);
        while wanted > 0 {
            if before.len() <= wanted {
                return 0;
            }
            let latest;
            (before, latest) = before.split_at(before.len() - wanted);
            wanted -= self.good_samples(latest).min(wanted);
        }
        before.len()
    }

    // This and the next are out of line on firmware, so that their frames do not add up.
    #[cfg_attr(not(simd), inline(never))]
    fn push_each(&mut self, batch: Batch<'_>) {
        batch.for_each(|truth, prediction| _ = self.push_status(truth, prediction));
    }

    #[cfg_attr(not(simd), inline(never))]
    fn add_to_open_table(&mut self, batch: Batch<'_>) {
        let words = self.cells.get_mut(self.header.layout.table()).unwrap_or_default();
        let mut table = OpenTable::new(words, batch.len());
        self.header.add_batch(batch, &mut table);
        if let Some(table) = table {
            table.close(self.header.sums.count);
        }
    }

    fn good_samples(&self, batch: Batch<'_>) -> usize {
        let Counters { bad_truth, bad_predictions, .. } = self.header.intake.count_unusual(batch);
        batch.len() - (bad_truth + bad_predictions) as usize
    }
}
