//! Slides a window by whole runs: each is added, and the one that it displaces is taken out.

use crate::Evaluator;
use crate::accumulate::open_table::OpenTable;
use crate::accumulate::run::{RUN, Run};
use crate::accumulate::window::WindowMut;
use crate::column::Batch;

/// Ranking a window afresh costs about as much as this many single pushes, whatever its length.
const PUSHES_PER_RANKING: usize = 600;
/// Where it is ranked by level, a push costs as much as ranking this many slots afresh.
const SLOTS_PER_PUSH_BY_LEVEL: usize = 4;

impl Evaluator {
    /// Gives back the samples for which single pushes are quicker.
    pub(super) fn slide_where_runs_pay<'a>(&mut self, mut batch: Batch<'a>) -> Batch<'a> {
        // Any of these pushes may end the ranking by level.
        while batch.len() > RUN
            && batch.len() < self.config().window() as usize / SLOTS_PER_PUSH_BY_LEVEL
            && self.window_tree().is_some()
        {
            let run;
            (run, batch) = batch.split_at(RUN);
            self.push_each(run);
        }
        let is_exact = self.window_ranks().is_some();
        let pays =
            if is_exact { batch.len() >= PUSHES_PER_RANKING } else { self.suits_runs(batch.len()) };
        if !pays {
            return batch;
        }
        self.slide_by_runs(batch);
        self.rank_window_afresh();
        batch.split_at(0).0
    }

    fn slide_by_runs(&mut self, batch: Batch<'_>) -> Option<()> {
        let Self { header, cells } = self;
        let (table, rest) = cells.split_at_mut_checked(header.layout.window().start)?;
        let mut window = WindowMut::new(rest.get_mut(..header.layout.window().len())?)?;
        let mut table = OpenTable::new(table, 2 * batch.len());
        let (run, mut moving) = (&mut Run::new(), [[0.0; RUN]; 2]);
        batch.for_each_run(|truth, prediction| {
            header.change_run(run, truth, prediction, &mut table, 1);
            let [truths, predictions] = &mut moving;
            let (truths, predictions) =
                (run.kept(truth, truths), run.kept(prediction, predictions));
            let (truth, prediction) = window.exchange_run(truths, predictions);
            if !truth.is_empty() {
                header.change_run(run, truth, prediction, &mut table, -1);
            }
        });
        table?.close(header.sums.count);
        Some(())
    }
}
