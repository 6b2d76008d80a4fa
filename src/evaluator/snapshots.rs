//! Saves, loads and merges snapshots. They have been checked, so no load fails half way.

use zerocopy::FromZeros;

use super::Evaluator;
use super::merge::Stored;
use crate::measure::counts::Side;
use crate::snapshot::records::{SavedSample, SavedSpan};
use crate::snapshot::write::Content;
use crate::state::blocks::Checkpoint;
use crate::{Config, Result, SaveCursor, Snapshot, SnapshotForm, SnapshotTag, Status};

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
    /// # let mut memory = Memory::<8192>::new();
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
    /// The configs must be the same but for the bands and the cut-off, which stay as they are here.
    /// A window is rebuilt from its W samples, in O(W log W), so an exact one also takes one that
    /// had a table.
    #[inline(never)]
    pub fn load(&mut self, snapshot: &Snapshot<'_>) -> Result<()> {
        self.check_load(snapshot)?;
        self.reset();
        if snapshot.is_window() {
            self.load_window(snapshot);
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
        // Version 1 knew only fixed bins, and had no flag for them.
        let ignored = if snapshot.version() == 1 { Config::FIXED_BINS } else { 0 };
        let is_exact = own.has_ranks() && !own.has_table();
        let unneeded = if is_exact { Config::WINDOW_TABLE | Config::FIXED_BINS } else { 0 };
        let same_parts = own.window() == saved.window()
            && own.flags() & !(ignored | unneeded) == saved.flags() & !unneeded;
        let alike = same_parts && own.scale().is_like(saved.scale());
        if alike { Ok(()) } else { Err(Status::SnapshotUnlikeConfig) }
    }

    #[inline(never)]
    fn check_merge_snapshot(&self, snapshot: &Snapshot<'_>) -> Result<()> {
        self.check_merge(&snapshot.config(), snapshot.count(), snapshot.has_moving_bins())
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

    #[inline(never)]
    fn add_saved_totals(&mut self, snapshot: &Snapshot<'_>) {
        let own = self.count();
        self.add_saved_sums(snapshot);
        if let Some(mut table) = self.table_mut() {
            let saved = snapshot.table(table.grid.extents);
            saved.for_each_level(|index, errors| {
                table.levels.iter_mut().skip(index).take(1).for_each(|level| level.merge(errors));
            });
            table.merge(&saved, own);
        }
    }

    #[inline(never)]
    fn add_saved_counters(&mut self, snapshot: &Snapshot<'_>) {
        self.header.counters.merge(&snapshot.counters());
    }

    #[inline(never)]
    fn add_saved_sums(&mut self, snapshot: &Snapshot<'_>) {
        self.header.sums.merge(&snapshot.sums());
    }

    /// A window's table follows from its samples, once its bins lie where they did.
    #[inline(never)]
    fn load_window(&mut self, snapshot: &Snapshot<'_>) {
        if let Some(mut table) = self.table_mut()
            && !snapshot.spans(Side::Prediction).is_empty()
        {
            table.grid.head.is_loading = 1;
            table.grid.spread_out();
            for side in Side::BOTH {
                let spans = snapshot.spans(side);
                table.grid.set_spans(side, spans.len(), &|at| {
                    spans.get(at).map(SavedSpan::extent).unwrap_or_default()
                });
            }
        }
        self.defer_ranks(snapshot.samples().len());
        self.add_saved_window(snapshot);
        self.catch_up_ranks();
        self.table_mut().into_iter().for_each(|table| table.grid.head.is_loading = 0);
    }
}
