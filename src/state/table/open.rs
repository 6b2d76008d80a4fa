//! Adds batches to a table whose cells are open, so that a sample costs one addition there.
//!
//! Vectors find the entries and the bins of a whole run. The samples are then counted one by one,
//! until one needs the bins to move, which leaves the same table as single pushes do.

use super::rank_table::RankTableMut;
use crate::arch::sizes::RUN;
use crate::arch::widest;
use crate::bins::axis::{Axis, BinTally};
use crate::bins::{Entry, Extents};
use crate::measure::counts::Side;
use crate::state::run::Run;

/// The [`Entry`] of each sample in a run, one array a field.
#[derive(zerocopy::FromZeros)]
pub(crate) struct Entries {
    places: [[i32; RUN]; 2],
    signs: [[i32; RUN]; 2],
    bins: [[u32; RUN]; 2],
    true_levels: [u32; RUN],
    errors: [i32; RUN],
}

impl Entries {
    /// Gives the number of predictions that are not levels.
    #[inline(always)]
    fn fill(&mut self, run: &Run, extents: Extents<'_>) -> u32 {
        let (intake, finder, mut rounded) = (*extents.intake, *extents.finder, 0);
        for at in 0..run.len().min(RUN) {
            let entry = Entry::of_real_values(&intake, &finder, run.sample(at), run.raw(at));
            [self.places[0][at], self.places[1][at]] = entry.places;
            [self.signs[0][at], self.signs[1][at]] = entry.signs;
            (self.true_levels[at], self.errors[at]) = (entry.levels[0], entry.error);
            rounded += u32::from(!run.is_level(at));
        }
        rounded
    }
}

impl RankTableMut<'_> {
    /// Adds a run to a table that holds so many samples `before` it.
    #[inline(never)]
    pub fn add_run(&mut self, run: &Run, entries: &mut Entries, before: u32) {
        let extents = self.grid.extents;
        let rounded = widest(
            #[inline(always)]
            || entries.fill(run, extents),
        );
        if rounded != 0 {
            self.grid.spread_out();
            self.grid.head.rounded += u64::from(rounded);
        }
        Side::BOTH.iter().for_each(|&side| self.find_bins(side, entries));
        let mut next = self.count_settled(entries, 0..run.len(), false, before);
        while next < run.len().min(RUN) {
            for &side in &Side::BOTH {
                let (axis, total) = (side as usize, before + 1 + next as u32);
                let moves = self.grid.moves[axis];
                let bin = self.make_room(side, entries.places[axis][next], total, None);
                if self.grid.moves[axis] != moves {
                    self.find_bins(side, entries);
                }
                entries.bins[axis][next] = bin as u32;
            }
            next = self.count_settled(entries, next..run.len(), true, before);
        }
    }

    #[inline(never)]
    fn find_bins(&self, side: Side, entries: &mut Entries) {
        let (axis, finder) = (self.grid.axis(side), *self.grid.extents.finder);
        let (places, bins) = (&entries.places[side as usize], &mut entries.bins[side as usize]);
        widest(
            #[inline(always)]
            || match axis.spans {
                [] => (bins.iter_mut().zip(places))
                    .for_each(|(bin, &place)| *bin = finder.equal_bin(side, place) as u32),
                _ => axis.nearest_each(places, bins),
            },
        );
    }

    /// Counts some entries, and gives the index of the first that the bins may have to move for.
    #[inline(never)]
    fn count_settled(
        &mut self,
        entries: &Entries,
        indices: core::ops::Range<usize>,
        has_room_for_first: bool,
        before: u32,
    ) -> usize {
        let (grid, levels) = (&mut self.grid, &mut *self.levels);
        let ([truths, predictions], [truth_spans, spans]) = (&mut grid.tallies, &grid.spans);
        let (truths, predictions, cells) = (&mut **truths, &mut **predictions, &mut *grid.cells);
        let (truth_spans, spans, stride) =
            (&**truth_spans, &**spans, usize::from(grid.head.stride));
        for at in indices.start..indices.end.min(RUN) {
            let (row, column) = (entries.bins[0][at] as usize, entries.bins[1][at] as usize);
            let total = || before + 1 + at as u32;
            let is_settled =
                Axis { tallies: predictions, spans }.keeps(column, entries.places[1][at], total)
                    && Axis { tallies: truths, spans: truth_spans }.keeps(
                        row,
                        entries.places[0][at],
                        total,
                    );
            if !(is_settled || (has_room_for_first && at == indices.start)) {
                return at;
            }
            if let Some(truth) = truths.get_mut(row)
                && let Some(prediction) = predictions.get_mut(column)
                && let Some(cell) = cells.get_mut(column * stride + row)
                && let Some(level) = levels.get_mut(entries.true_levels[at] as usize)
            {
                truth.add(BinTally { count: 1, signs: entries.signs[0][at] as u32 });
                prediction.add(BinTally { count: 1, signs: entries.signs[1][at] as u32 });
                *cell += 1;
                level.change(entries.errors[at], 1);
            }
        }
        indices.end
    }

    /// Adds a sample whose prediction is a level, `times` over, while each line is one level.
    pub fn add_repeated(&mut self, entry: &Entry, times: u32) {
        let bins = entry.levels.map(|level| level as usize);
        if let Some(level) = self.levels.get_mut(bins[0]) {
            level.add_repeated(entry.error, times);
        }
        for (tallies, bin) in self.grid.tallies.iter_mut().zip(bins) {
            if let Some(tally) = tallies.get_mut(bin) {
                tally.add(BinTally { count: times, signs: times });
            }
        }
        self.grid.add_to_cell(bins, times);
    }
}
