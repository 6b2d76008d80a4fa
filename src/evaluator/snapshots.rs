//! Saves, loads and merges snapshots. They have been checked, so no load fails half way.

use zerocopy::FromZeros;

use super::Evaluator;
use super::merge::Stored;
use crate::snapshot::records::SavedSample;
use crate::snapshot::table::Item;
use crate::snapshot::write::Content;
use crate::state::blocks::Checkpoint;
use crate::state::table::open::OpenTable;
use crate::{Result, SaveCursor, Snapshot, SnapshotForm, SnapshotTag, Status};

impl Evaluator {
    /// Writes a full [snapshot](crate::Snapshot) with a tag of zeros, and gives its length.
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize> {
        self.save_as(SnapshotForm::Full, &SnapshotTag::default(), buffer)
    }

    /// Writes a snapshot, and gives its length. A buffer shorter than
    /// [`Evaluator::snapshot_size`] is left as it was.
    pub fn save_as(
        &self,
        form: SnapshotForm,
        tag: &SnapshotTag,
        buffer: &mut [u8],
    ) -> Result<usize> {
        self.content().save_as(form, tag, buffer)
    }

    /// The length of a snapshot of the present state. Finding it takes one pass over the table.
    pub fn snapshot_size(&self, form: SnapshotForm) -> usize {
        self.content().snapshot_size(form)
    }

    /// Starts a snapshot that [`Evaluator::save_next`] gives in chunks, for flash pages or radio
    /// packets. The evaluator must not change until the last chunk.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale, Snapshot, SnapshotForm, SnapshotTag};
    /// # let mut memory = Memory::<4096>::new();
    /// # let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
    /// let mut cursor = evaluator.save_begin(SnapshotForm::Full, &SnapshotTag::default());
    /// let (mut packet, mut received) = ([0; 20], Vec::new());
    /// while cursor.remaining() > 0 {
    ///     let length = evaluator.save_next(&mut cursor, &mut packet)?;
    ///     received.extend(&packet[..length]);
    /// }
    /// assert_eq!(Snapshot::open(&received)?.count(), evaluator.count());
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[inline]
    pub fn save_begin(&self, form: SnapshotForm, tag: &SnapshotTag) -> SaveCursor {
        let mut cursor = SaveCursor::new_zeroed();
        self.save_begin_in(form, tag, &mut cursor);
        cursor
    }

    /// Writes the next bytes of a snapshot, and gives how many: all of `chunk`, until the end.
    pub fn save_next(&self, cursor: &mut SaveCursor, chunk: &mut [u8]) -> Result<usize> {
        self.content().save_next(cursor, chunk)
    }

    /// [`Evaluator::save_begin`] in a cursor that exists already, which spares the stack a copy.
    #[inline(never)]
    #[doc(hidden)]
    pub fn save_begin_in(&self, form: SnapshotForm, tag: &SnapshotTag, cursor: &mut SaveCursor) {
        self.content().begin(form, tag, cursor);
    }

    #[inline(never)]
    fn content(&self) -> Content<'_> {
        Content {
            config: self.config(),
            counters: &self.header.counters,
            sums: &self.header.sums,
            window: self.window(),
            blocks: self.blocks().map(|blocks| (blocks.ends(), self.tau_total())),
            table: self.table(),
        }
    }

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
    pub(crate) fn check_load(&self, snapshot: &Snapshot<'_>) -> Result<()> {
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

    #[inline]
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
        let Some(mut table) = self.table_mut().map(OpenTable::new) else { return };
        let OpenTable { head, levels, signs, counts } = &mut table;
        snapshot.table().for_each(|item| {
            match *item {
                Item::Rounded(rounded) => head.rounded += rounded,
                Item::Column { column, signs: sum } => *signs.get_mut(column as usize)? += sum,
                Item::Cell { row, column, count } => {
                    *counts.count_mut(row as usize, column as usize)? += count
                }
                Item::Row { row, ref errors } => levels.get_mut(row as usize)?.merge(errors),
            }
            Some(())
        });
        table.close(total);
    }
}
