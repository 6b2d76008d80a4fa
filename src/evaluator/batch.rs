//! Many samples at once, with the same result as pushing each.
//!
//! A batch is converted and summed in short runs, with vectors. If it is long beside the table, the
//! table is opened, so that a sample costs one addition. A short batch is pushed one by one.

use zerocopy::FromZeros;

use super::column::{Batch, Column, Number};
use super::push::outcome;
use super::{Evaluator, Header};
use crate::arch::sizes::{CELLS_PER_PUSH, FEWEST_FOR_RUNS, RUN};
use crate::arch::widest;
use crate::bins::{Entry, Extents};
use crate::state::level_tally::LevelTally;
use crate::state::run::Run;
use crate::state::sums::Sums;
use crate::state::table::open::Entries;
use crate::state::table::rank_table::RankTableMut;
use crate::{Counters, Result, Status};

impl Evaluator {
    /// Scores a batch, with the same result as pushing each sample. Takes the good samples and
    /// returns counts of the others. If the good ones do not all fit, nothing changes.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale};
    /// # let mut memory = Memory::<8192>::new();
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
        if truth.len() < FEWEST_FOR_RUNS.min(self.room() as usize) {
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
        let cells = self.table().map_or(0, |table| table.grid.cells.len());
        // Without vectors, all that runs save is the walk through the tree.
        let runs_pay = cfg!(vectors) || cells > 0;
        if !runs_pay || batch.len() < FEWEST_FOR_RUNS + cells / CELLS_PER_PUSH {
            return self.push_each(batch);
        }
        self.add_by_runs(batch);
        self.end_block_if_due();
    }

    #[inline(never)]
    fn push_each(&mut self, batch: Batch<'_>) {
        batch.for_each(|truth, prediction| _ = self.push_status(truth, prediction));
    }

    #[inline(never)]
    fn add_by_runs(&mut self, batch: Batch<'_>) {
        let Self { header: Header { sums, counters, intake, finder, layout, config, .. }, cells } =
            self;
        let extents = Extents { intake, finder, levels: config.scale().levels() };
        let table =
            cells.get_mut(layout.table()).and_then(|words| RankTableMut::new(words, extents));
        let mut sink = BatchTarget {
            sums,
            counters,
            extents,
            table,
            run: Run::new(),
            entries: Entries::new_zeroed(),
        };
        sink.table.iter_mut().for_each(|table| table.grid.open());
        let has_level_lines =
            sink.table.as_ref().is_some_and(|table| table.grid.head.has_level_lines());
        let rest = match cfg!(large_stack)
            && has_level_lines
            && LevelTally::suits(extents.intake, batch.len())
        {
            true => sink.add_levels(batch),
            false => batch,
        };
        rest.for_each_run(|truth, prediction| sink.add_run(truth, prediction));
        sink.table.iter_mut().for_each(RankTableMut::close);
    }

    /// Samples that the same batch would push out of the window again are only counted.
    #[inline(never)]
    fn slide_batch(&mut self, batch: Batch<'_>) {
        // Where the bins lie depends on every sample that has passed.
        if self.config().has_moving_bins() {
            return self.push_each(batch);
        }
        let (passing, staying) = batch.split_at(self.passing_samples(batch));
        let counted = self.count_unusual(passing);
        self.header.counters.merge(&counted);
        if cfg!(vectors) && !self.config().has_ranks() && staying.len() >= FEWEST_FOR_RUNS {
            return self.slide_by_runs(staying);
        }
        self.defer_ranks(staying.len());
        self.push_each(staying);
        self.catch_up_ranks();
    }

    /// Each run is added to the sums, and the one that it displaces is taken out.
    #[inline(never)]
    fn slide_by_runs(&mut self, batch: Batch<'_>) {
        let Some((header, mut window, _)) = self.window_and_ranks() else { return };
        let (run, [mut truths, mut predictions]) = (&mut Run::new(), [[0.0; RUN]; 2]);
        batch.for_each_run(|truth, prediction| {
            header.counters.merge(&run.fill(&header.intake, truth, prediction));
            header.sums.merge(&run.sums());
            let entering = (run.kept(truth, &mut truths), run.kept(prediction, &mut predictions));
            let (truth, prediction) = window.exchange_run(entering.0, entering.1);
            run.fill(&header.intake, truth, prediction);
            header.sums.remove(&run.sums());
        });
    }

    /// How many samples come before the last window of good ones.
    #[inline(never)]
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

    fn good_samples(&self, batch: Batch<'_>) -> usize {
        let Counters { bad_truth, bad_predictions, .. } = self.count_unusual(batch);
        batch.len() - (bad_truth + bad_predictions) as usize
    }

    /// The counters that pushing a batch would add.
    #[inline(never)]
    fn count_unusual(&self, batch: Batch<'_>) -> Counters {
        let (mut counters, mut run) = (Counters::default(), Run::new());
        batch.for_each_run(|truth, prediction| {
            counters.merge(&run.fill(&self.header.intake, truth, prediction))
        });
        counters
    }
}

/// The parts of a whole-stream evaluator that a batch goes into. Its table is open.
struct BatchTarget<'a> {
    sums: &'a mut Sums,
    counters: &'a mut Counters,
    extents: Extents<'a>,
    table: Option<RankTableMut<'a>>,
    run: Run,
    entries: Entries,
}

impl BatchTarget<'_> {
    /// Adds the good samples, and counts the others.
    #[inline(never)]
    fn add_run(&mut self, truth: &[f32], prediction: &[f32]) {
        let before = self.sums.count;
        self.counters.merge(&self.run.fill(self.extents.intake, truth, prediction));
        self.sums.merge(&self.run.sums());
        if let Some(table) = &mut self.table {
            table.add_run(&self.run, &mut self.entries, before);
        }
    }

    /// Adds the runs that hold nothing but levels, and gives the batch from the first that does not.
    #[inline(never)]
    fn add_levels<'b>(&mut self, batch: Batch<'b>) -> Batch<'b> {
        let (tally, mut taken, mut goes_on) = (&mut LevelTally::new(self.extents.intake), 0, true);
        while goes_on && taken < batch.len() {
            batch.split_at(taken).1.split_at(8 * RUN).0.for_each_run(|truth, prediction| {
                goes_on = goes_on
                    && widest(
                        #[inline(always)]
                        || tally.add(truth, prediction),
                    );
                taken += if goes_on { truth.len() } else { 0 };
            });
        }
        for (sample, times) in tally.samples() {
            self.sums.merge(&Sums::repeating(sample, times));
            if let Some(table) = &mut self.table {
                table.add_repeated(&Entry::of_levels(self.extents.intake, sample), times);
            }
        }
        batch.split_at(taken).1
    }
}
