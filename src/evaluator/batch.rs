//! Many samples at once: vectorised sums, and a histogram that is folded into the tree once.

use super::{Evaluator, Header};
use crate::accumulate::rank_table::{Entry, OpenTable, TableMut};
use crate::accumulate::sums::Sums;
use crate::column::Floats;
use crate::scale::Sample;
use crate::{Column, Counters, Number, Result, Status, Taken};

/// Samples converted at a time. Firmware has little stack, and no vectors to fill.
const RUN: usize = if cfg!(simd) { Sums::RUN } else { 8 };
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
            return batch.for_each(|truth, prediction| _ = self.push_status(truth, prediction));
        }
        let words = self.cells.get_mut(self.header.layout.table());
        let mut table = words.and_then(TableMut::new).map(TableMut::open);
        self.header.add_batch(batch, &mut table);
        if let Some(table) = table {
            table.close(self.header.sums.count);
        }
        self.end_block_if_due();
    }

    /// Samples that the same batch would push out of the window again are only counted.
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
        let mut run = Run::EMPTY;
        batch.for_each_run(|truth, prediction| {
            if !(cfg!(simd) && self.add_usual_run(&mut run, truth, prediction, table)) {
                self.add_each(truth, prediction, table);
            }
        });
    }

    /// Adds the samples if all are usual ones. If not, changes nothing.
    #[inline(always)]
    fn add_usual_run(
        &mut self,
        run: &mut Run,
        truth: &[f32],
        prediction: &[f32],
        table: &mut Option<OpenTable<'_>>,
    ) -> bool {
        let sums = crate::simd::widest(
            #[inline(always)]
            || {
                let usual = if self.intake.is_direct() {
                    run.convert::<false>(self, truth, prediction)
                } else {
                    run.convert::<true>(self, truth, prediction)
                };
                if table.is_some() {
                    run.place(self);
                }
                usual.then(|| Sums::of_run((0..run.length.min(RUN)).map(|index| run.sample(index))))
            },
        );
        let Some(sums) = sums else { return false };
        self.sums.merge(&sums);
        if let Some(table) = table {
            table.add_all((0..run.length.min(RUN)).map(|index| run.entry(index)));
        }
        true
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

/// Converted samples, one array a field, so that vectors can fill them.
struct Run {
    length: usize,
    truth: [i32; RUN],
    prediction: [i32; RUN],
    exact: [u32; RUN],
    row: [u32; RUN],
    column: [u32; RUN],
    truth_sign: [i32; RUN],
    prediction_sign: [i32; RUN],
    rounded: [u32; RUN],
}

impl Run {
    const EMPTY: Self = Self {
        length: 0,
        truth: [0; RUN],
        prediction: [0; RUN],
        exact: [0; RUN],
        row: [0; RUN],
        column: [0; RUN],
        truth_sign: [0; RUN],
        prediction_sign: [0; RUN],
        rounded: [0; RUN],
    };

    /// Returns whether every sample is a usual one.
    #[inline(always)]
    fn convert<const ANY: bool>(
        &mut self,
        header: &Header,
        truth: &[f32],
        prediction: &[f32],
    ) -> bool {
        let (intake, mut unusual) = (header.intake, 0);
        self.length = truth.len().min(prediction.len()).min(RUN);
        for index in 0..self.length {
            let (sample, usual) = intake.convert::<ANY>(truth[index], prediction[index]);
            (self.truth[index], self.prediction[index]) = (sample.truth, sample.prediction);
            self.exact[index] = u32::from(intake.is_exact::<ANY>(prediction[index]));
            unusual |= u32::from(!usual);
        }
        unusual == 0
    }

    #[inline(always)]
    fn place(&mut self, header: &Header) {
        let leveller = header.leveller;
        for index in 0..self.length.min(RUN) {
            let entry = Entry::new(&leveller, self.sample(index), || self.exact[index] != 0);
            (self.row[index], self.column[index]) = (entry.row, entry.column);
            self.truth_sign[index] = entry.truth_sign;
            self.prediction_sign[index] = entry.prediction_sign;
            self.rounded[index] = u32::from(entry.rounded);
        }
    }

    #[inline(always)]
    fn sample(&self, index: usize) -> Sample {
        Sample { truth: self.truth[index], prediction: self.prediction[index] }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> Entry {
        Entry {
            row: self.row[index],
            column: self.column[index],
            error: self.sample(index).error(),
            truth_sign: self.truth_sign[index],
            prediction_sign: self.prediction_sign[index],
            rounded: self.rounded[index] != 0,
        }
    }
}
