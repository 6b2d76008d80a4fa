//! Slides a window by whole runs: each is added, and the one that it displaces is taken out.

use crate::Evaluator;
use crate::accumulate::open_table::OpenTable;
use crate::accumulate::run::{RUN, Run};
use crate::accumulate::window::WindowMut;
use crate::accumulate::window_afresh::rank_afresh;
use crate::column::Batch;

/// Ranking a window afresh costs about as much as this many single pushes, whatever its length.
const PUSHES_PER_RANKING: usize = 600;

impl Evaluator {
    /// Changes nothing if single pushes would be quicker.
    pub(super) fn try_to_slide_by_runs(&mut self, batch: Batch<'_>) -> bool {
        let is_exact = self.window_ranks().is_some();
        let pays =
            if is_exact { batch.len() >= PUSHES_PER_RANKING } else { self.suits_runs(batch.len()) };
        if pays {
            self.slide_by_runs(batch);
            if is_exact {
                self.rank_window_afresh();
            }
        }
        pays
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

    fn rank_window_afresh(&mut self) -> Option<()> {
        let Self { header, cells } = self;
        let (before, ranks) = cells.split_at_mut_checked(header.layout.window_ranks().start)?;
        let window = WindowMut::new(before.get_mut(header.layout.window())?)?;
        let ranks = ranks.get_mut(..header.layout.window_ranks().len())?;
        rank_afresh(window, ranks, header.config.scale().levels(), &header.intake, &header.leveller)
    }
}
