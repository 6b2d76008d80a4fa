//! Many samples at once: vectorised sums, and a histogram that is folded into the tree once.

use super::{Evaluator, Header};
use crate::accumulate::level_tally::LevelTally;
use crate::accumulate::rank_table::{Entry, OpenTable, TableMut};
use crate::accumulate::run::{RUN, Run};
use crate::accumulate::sums::Sums;
use crate::column::Floats;
use crate::{Column, Counters, Number, Result, Status, Taken};

/// Below this many samples, single pushes beat setting up vectors.
const FEWEST_FOR_VECTORS: usize = 16;
/// Opening and closing the table costs about one single push for this many cells.
const CELLS_PER_PUSH: usize = 6;

#[derive(Clone, Copy)]
struct Batch<'a> {
    truth: &'a dyn Floats,
    prediction: &'a dyn Floats,
    start: usize,
    length: usize,
}

impl Batch<'_> {
    #[inline(always)]
    fn for_each_run(self, mut visit: impl FnMut(&[f32], &[f32])) {
        let (mut truth, mut prediction) = ([0.0; RUN], [0.0; RUN]);
        for start in (0..self.length).step_by(RUN) {
            let length = (self.length - start).min(RUN);
            visit(
                self.truth.run(self.start + start, &mut truth[..length]),
                self.prediction.run(self.start + start, &mut prediction[..length]),
            );
        }
    }

    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(f32, f32)) {
        self.for_each_run(|truth, prediction| {
            truth.iter().zip(prediction).for_each(|(&truth, &prediction)| visit(truth, prediction));
        });
    }
}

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
    #[inline]
    pub fn push_many<'a, T: Number + 'a, P: Number + 'a>(
        &mut self,
        truth: impl Into<Column<'a, T>>,
        prediction: impl Into<Column<'a, P>>,
    ) -> Result<Counters> {
        let (truth, prediction) = (truth.into(), prediction.into());
        if truth.len() != prediction.len() {
            return Err(Status::UnequalLengths);
        }
        self.push_batch(Batch {
            truth: &truth,
            prediction: &prediction,
            start: 0,
            length: truth.len(),
        })
    }

    fn push_batch(&mut self, batch: Batch<'_>) -> Result<Counters> {
        let (has_window, room) = (self.config().has_window(), self.room() as usize);
        if !has_window && batch.length > room && self.good_samples(batch) > room {
            return Err(Status::Full);
        }
        // Counting from zero gives the batch's own counts, even if the totals are saturated.
        let earlier = core::mem::take(&mut self.header.counters);
        if has_window {
            self.slide_batch(batch);
        } else {
            let mut rest = batch;
            while rest.length > 0 {
                let length = rest.length.min(self.left_in_block());
                self.add_within_block(Batch { length, ..rest });
                rest = Batch { start: rest.start + length, length: rest.length - length, ..rest };
            }
        }
        let own = self.header.counters;
        self.header.counters.merge(&earlier);
        Ok(own)
    }

    fn add_within_block(&mut self, batch: Batch<'_>) {
        let cells = self.table().map_or(0, |table| table.tree.cells.len());
        if batch.length < FEWEST_FOR_VECTORS + cells / CELLS_PER_PUSH {
            return self.push_each(batch);
        }
        self.add_to_open_table(batch);
        self.end_block_if_due();
    }

    // This and the next three are out of line on firmware, so that their frames do not add up.
    #[cfg_attr(not(simd), inline(never))]
    fn push_each(&mut self, batch: Batch<'_>) {
        batch.for_each(|truth, prediction| _ = self.push_status(truth, prediction));
    }

    #[cfg_attr(not(simd), inline(never))]
    fn add_to_open_table(&mut self, batch: Batch<'_>) {
        let words = self.cells.get_mut(self.header.layout.table());
        let mut table = words.and_then(TableMut::new).map(TableMut::open);
        self.header.add_batch(batch, &mut table);
        if let Some(table) = table {
            table.close(self.header.sums.count);
        }
    }

    /// Samples that the same batch would push out of the window again are only counted.
    #[cfg_attr(not(simd), inline(never))]
    fn slide_batch(&mut self, batch: Batch<'_>) {
        let window = self.config().window() as usize;
        let mut passing =
            if batch.length > window { self.good_samples(batch).saturating_sub(window) } else { 0 };
        batch.for_each(|truth, prediction| {
            if passing == 0 {
                self.push_status(truth, prediction);
            } else {
                let outcome = self.header.intake.admit(truth, prediction).map(|(_, taken)| taken);
                self.header.counters.record(outcome);
                passing -= usize::from(outcome.is_ok());
            }
        });
    }

    #[cfg_attr(not(simd), inline(never))]
    fn good_samples(&self, batch: Batch<'_>) -> usize {
        let mut good = 0;
        batch.for_each(|truth, prediction| {
            good += usize::from(self.header.intake.admit(truth, prediction).is_ok());
        });
        good
    }
}

impl Header {
    fn add_batch(&mut self, batch: Batch<'_>, table: &mut Option<OpenTable<'_>>) {
        if !cfg!(simd) {
            batch.for_each_run(|truth, prediction| self.add_each(truth, prediction, table));
        } else if table.is_some() && LevelTally::suits(&self.intake, batch.length) {
            self.add_tallied(batch, table);
        } else {
            let run = &mut Run::new();
            batch.for_each_run(|truth, prediction| self.add_run(run, truth, prediction, table));
        }
    }

    #[inline(never)]
    fn add_tallied(&mut self, batch: Batch<'_>, table: &mut Option<OpenTable<'_>>) {
        let (tally, run) = (&mut LevelTally::new(&self.intake), &mut Run::new());
        batch.for_each_run(|truth, prediction| {
            if !crate::simd::widest(
                #[inline(always)]
                || tally.add(truth, prediction),
            ) {
                self.add_run(run, truth, prediction, table);
            }
        });
        for (sample, times) in tally.samples() {
            self.sums.merge(&Sums::repeating(sample, times));
            if let Some(table) = table {
                table.add_repeated(Entry::new(&self.leveller, sample, || true), times);
            }
        }
    }

    fn add_run(
        &mut self,
        run: &mut Run,
        truth: &[f32],
        prediction: &[f32],
        table: &mut Option<OpenTable<'_>>,
    ) {
        if self.add_usual_run(run, truth, prediction, table) {
            return;
        }
        // One bad sample should not slow its whole run.
        for (truth, prediction) in
            truth.chunks(FEWEST_FOR_VECTORS).zip(prediction.chunks(FEWEST_FOR_VECTORS))
        {
            if !self.add_usual_run(run, truth, prediction, table) {
                self.add_each(truth, prediction, table);
            }
        }
    }

    /// Adds the samples if all are good and none is wild. If not, changes nothing.
    #[inline(never)]
    fn add_usual_run(
        &mut self,
        run: &mut Run,
        truth: &[f32],
        prediction: &[f32],
        table: &mut Option<OpenTable<'_>>,
    ) -> bool {
        crate::simd::widest(
            #[inline(always)]
            || {
                if !run.convert(&self.intake, truth, prediction) {
                    return false;
                }
                self.sums.merge(&run.sums());
                if let Some(table) = table {
                    run.place(self.leveller);
                    table.add_all(run.entries());
                }
                true
            },
        )
    }

    fn add_each(&mut self, truth: &[f32], prediction: &[f32], table: &mut Option<OpenTable<'_>>) {
        for (&truth, &prediction) in truth.iter().zip(prediction) {
            let outcome = self.intake.admit(truth, prediction).map(|(sample, taken)| {
                self.sums.change(sample, 1);
                if let Some(table) = table {
                    let entry = Entry::new(&self.leveller, sample, || {
                        self.intake.is_exact::<true>(prediction)
                    });
                    table.add_all([entry].into_iter());
                }
                taken
            });
            if outcome != Ok(Taken::AtFaceValue) {
                self.counters.record(outcome);
            }
        }
    }
}
