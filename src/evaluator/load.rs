//! Loads and merges snapshots. They have been checked, so nothing here fails half way.

use super::Evaluator;
use super::merge::Stored;
use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::rank_table::RankTable;
use crate::accumulate::table_merge::Filling;
use crate::snapshot::fixed::SavedSample;
use crate::snapshot::table::Item;
use crate::{Result, Snapshot, Status};

impl Evaluator {
    /// Replaces the samples and counters with a snapshot's, or changes nothing.
    ///
    /// The configs must be the same but for the bands, which stay as they are here. A window is
    /// rebuilt from its samples: as one batch on hosts, and by single pushes on firmware.
    #[inline(never)]
    pub fn load(&mut self, snapshot: &Snapshot<'_>) -> Result<()> {
        self.check_load(snapshot)?;
        self.reset();
        if snapshot.is_window() {
            self.add_saved_window(snapshot);
        } else {
            self.add_saved_totals(snapshot);
            self.load_blocks(snapshot);
            self.choose_push_path();
        }
        self.add_saved_counters(snapshot);
        Ok(())
    }

    /// [`Evaluator::merge`] with the evaluator that a snapshot holds, straight from its bytes.
    #[inline(never)]
    pub fn merge_snapshot(&mut self, snapshot: &Snapshot<'_>) -> Result<()> {
        self.check_merge_snapshot(snapshot)?;
        if snapshot.is_window() {
            self.add_saved_window(snapshot);
        } else {
            self.merge_saved_stream(snapshot);
            self.choose_push_path();
            self.end_block_if_due();
        }
        self.add_saved_counters(snapshot);
        Ok(())
    }

    // The steps below are kept out of line, so that their stack frames do not add up.

    #[inline(never)]
    fn check_load(&self, snapshot: &Snapshot<'_>) -> Result<()> {
        let (own, saved) = (self.config(), snapshot.config());
        let same_parts = (own.window(), own.flags()) == (saved.window(), saved.flags());
        let alike = same_parts && own.scale().is_like(saved.scale());
        if alike { Ok(()) } else { Err(Status::SnapshotUnlikeConfig) }
    }

    #[inline(never)]
    fn check_merge_snapshot(&self, snapshot: &Snapshot<'_>) -> Result<()> {
        self.check_merge(&snapshot.config(), snapshot.count())
    }

    #[inline(never)]
    fn load_blocks(&mut self, snapshot: &Snapshot<'_>) {
        if let Some(blocks) = self.blocks_mut() {
            snapshot.checkpoints().for_each(|end| blocks.end_block(end));
        }
    }

    #[inline(never)]
    fn merge_saved_stream(&mut self, snapshot: &Snapshot<'_>) {
        if self.blocks().is_none() {
            return self.add_saved_totals(snapshot);
        }
        let before = self.checkpoint();
        self.add_saved_totals(snapshot);
        self.append_saved_blocks(&before, snapshot);
    }

    #[inline(never)]
    fn append_saved_blocks(&mut self, before: &Checkpoint, snapshot: &Snapshot<'_>) {
        self.append_blocks(before, &snapshot.last_checkpoint(), snapshot.checkpoints());
    }

    #[inline(never)]
    fn add_saved_window(&mut self, snapshot: &Snapshot<'_>) {
        self.replay(
            Stored(snapshot.samples(), |[truth, _]: SavedSample| truth.get()),
            Stored(snapshot.samples(), |[_, prediction]: SavedSample| prediction.get()),
        );
    }

    #[inline(always)]
    fn add_saved_totals(&mut self, snapshot: &Snapshot<'_>) {
        self.add_saved_sums(snapshot);
        self.add_saved_table(snapshot);
    }

    #[inline(never)]
    fn add_saved_counters(&mut self, snapshot: &Snapshot<'_>) {
        self.header.counters.merge(&snapshot.counters());
    }

    #[inline(never)]
    fn add_saved_sums(&mut self, snapshot: &Snapshot<'_>) {
        self.header.sums.merge(&snapshot.sums());
    }

    #[inline(never)]
    fn add_saved_table(&mut self, snapshot: &Snapshot<'_>) {
        let total = self.header.sums.count;
        let Some(RankTable { head, levels, signs, tree }) = self.table_mut() else { return };
        let cells = snapshot.table().most_cells().min(snapshot.count() as usize);
        let mut tree = Filling::new(tree, head.score, cells);
        snapshot.table().for_each(
            #[inline(always)]
            |item| {
                match *item {
                    Item::Rounded(rounded) => head.rounded += rounded,
                    Item::Column { column, signs: sum } => *signs.get_mut(column as usize)? += sum,
                    Item::Cell { row, column, count } => {
                        tree.add(row as usize, column as usize, count)?
                    }
                    Item::Row { row, ref errors } => levels.get_mut(row as usize)?.merge(errors),
                }
                Some(())
            },
        );
        head.score = tree.finish();
        head.recount_ties(levels, signs, total);
    }
}
