//! Takes a batch through the sums and an open table, a short run at a time.

use crate::accumulate::level_tally::LevelTally;
use crate::accumulate::open_table::OpenTable;
use crate::accumulate::rank_table::Entry;
use crate::accumulate::run::Run;
use crate::accumulate::sums::Sums;
use crate::column::Batch;
use crate::evaluator::Header;
use crate::scale::Intake;
use crate::{Counters, Taken};

impl Intake {
    /// The counters that pushing a batch would add.
    #[inline(never)]
    pub(super) fn count_unusual(&self, batch: Batch<'_>) -> Counters {
        let mut counters = Counters::default();
        batch.for_each_run(|truth, prediction| {
            if cfg!(simd) && self.all_usual(truth, prediction) {
                return;
            }
            for (&truth, &prediction) in truth.iter().zip(prediction) {
                counters.record(self.admit(truth, prediction).map(|(_, taken)| taken));
            }
        });
        counters
    }

    fn all_usual(self, truth: &[f32], prediction: &[f32]) -> bool {
        crate::simd::widest(
            #[inline(always)]
            || {
                let mut unusual = 0;
                for (&truth, &prediction) in truth.iter().zip(prediction) {
                    unusual |= u32::from(!self.convert::<true>(truth, prediction).1);
                }
                unusual == 0
            },
        )
    }
}

impl Header {
    pub(super) fn add_batch(&mut self, batch: Batch<'_>, table: &mut Option<OpenTable<'_>>) {
        if !cfg!(simd) {
            batch.for_each_run(|truth, prediction| self.add_each(truth, prediction, table));
        } else if let Some(open) = table
            && open.is_histogram()
            && LevelTally::suits(&self.intake, batch.len())
        {
            self.add_tallied(batch, table);
        } else {
            let run = &mut Run::new();
            batch.for_each_run(|truth, prediction| {
                self.change_run(run, truth, prediction, table, 1)
            });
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
                self.change_run(run, truth, prediction, table, 1);
            }
        });
        for (sample, times) in tally.samples() {
            self.sums.merge(&Sums::repeating(sample, times));
            if let Some(table) = table {
                table.add_repeated(Entry::new(&self.leveller, sample, || true), times);
            }
        }
    }

    /// Adds the good samples, and counts the others; or, if `change` is -1, takes samples out
    /// again. `run` is left holding them.
    #[inline(never)]
    pub(super) fn change_run(
        &mut self,
        run: &mut Run,
        truth: &[f32],
        prediction: &[f32],
        table: &mut Option<OpenTable<'_>>,
        change: i32,
    ) {
        crate::simd::widest(
            #[inline(always)]
            || {
                if !run.convert(&self.intake, truth, prediction) {
                    let counted = run.mend(&self.intake, truth, prediction);
                    if change > 0 {
                        self.counters.merge(&counted);
                    }
                }
                if change > 0 {
                    self.sums.merge(&run.sums());
                } else {
                    self.sums = self.sums.since(&run.sums());
                }
                if let Some(table) = table {
                    run.place(self.leveller, table.stride());
                }
            },
        );
        if let Some(table) = table {
            table.change_run(run, change);
        }
    }

    /// Without vectors, a run would only cost stack.
    fn add_each(&mut self, truth: &[f32], prediction: &[f32], table: &mut Option<OpenTable<'_>>) {
        for (&truth, &prediction) in truth.iter().zip(prediction) {
            let outcome = self.intake.admit(truth, prediction).map(|(sample, taken)| {
                self.sums.change(sample, 1);
                if let Some(table) = table {
                    let is_exact = || self.intake.is_exact::<true, false>(prediction);
                    table.add(Entry::new(&self.leveller, sample, is_exact));
                }
                taken
            });
            // The test spares the usual sample a call.
            if outcome != Ok(Taken::AtFaceValue) {
                self.counters.record(outcome);
            }
        }
    }
}
