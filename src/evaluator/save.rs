//! Writes a snapshot, one small record at a time.

use zerocopy::{FromZeros, IntoBytes};

use super::Evaluator;
use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::rank_table::TableRef;
use crate::snapshot::Part;
use crate::snapshot::fixed::{BlocksHead, Head, SavedCheckpoint, SavedSample};
use crate::snapshot::varint::zigzag;
use crate::{Config, Result, SaveCursor, SnapshotForm, SnapshotTag, Status};

/// The stages of a snapshot's body, in order.
const START: u32 = 0;
const SAMPLES: u32 = 1;
const CHECKPOINTS: u32 = 2;
const COLUMNS: u32 = 3;
const ROWS: u32 = 4;
const CELLS: u32 = 5;
const END: u32 = 6;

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
        let mut cursor = SaveCursor::new_zeroed();
        self.save_begin_in(form, tag, &mut cursor);
        self.save_rest(&mut cursor, buffer)
    }

    /// The length of a snapshot of the present state. Finding it takes one pass over the table.
    pub fn snapshot_size(&self, form: SnapshotForm) -> usize {
        self.save_begin(form, &SnapshotTag::default()).length()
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
    #[inline(always)]
    pub fn save_begin(&self, form: SnapshotForm, tag: &SnapshotTag) -> SaveCursor {
        let mut cursor = SaveCursor::new_zeroed();
        self.save_begin_in(form, tag, &mut cursor);
        cursor
    }

    /// Writes the next bytes of a snapshot, and gives how many: all of `chunk`, until the end.
    pub fn save_next(&self, cursor: &mut SaveCursor, chunk: &mut [u8]) -> Result<usize> {
        cursor.check_started()?;
        if cursor.remaining() == 0 {
            Ok(0)
        } else if chunk.is_empty() {
            Err(Status::ShortBuffer)
        } else if cursor.fingerprint != self.fingerprint() {
            Err(Status::ChangedWhileSaving)
        } else {
            cursor.fill(chunk, |cursor| self.next_record(cursor))
        }
    }

    /// [`Evaluator::save_next`] for all that remains, or nothing if that does not fit.
    pub fn save_rest(&self, cursor: &mut SaveCursor, buffer: &mut [u8]) -> Result<usize> {
        let room = buffer.get_mut(..cursor.remaining()).ok_or(Status::ShortBuffer)?;
        self.save_next(cursor, room)
    }

    /// [`Evaluator::save_begin`] in a cursor that exists already, which spares the stack a copy.
    #[inline(never)]
    pub fn save_begin_in(&self, form: SnapshotForm, tag: &SnapshotTag, cursor: &mut SaveCursor) {
        cursor.start(
            |head| self.fill_head(form, tag, head),
            |cursor| if form == SnapshotForm::Full { self.next_record(cursor) } else { None },
        );
        cursor.fingerprint = self.fingerprint();
    }

    #[inline(never)]
    fn fill_head(&self, form: SnapshotForm, tag: &SnapshotTag, head: &mut Head) {
        let config = match form {
            SnapshotForm::Full => *self.config(),
            SnapshotForm::SumsOnly => Config::new(*self.config().scale()).without_ranks(),
        };
        head.set(tag, &config, &self.header.counters, &self.header.sums);
    }

    /// A hash of the sums, the counters, the config and the window's position.
    fn fingerprint(&self) -> u64 {
        let position = self.window().map_or(0, |window| window.position());
        self.header.as_bytes().as_chunks().0.iter().fold(position.into(), |hash: u64, word| {
            (hash ^ u64::from_ne_bytes(*word)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
        })
    }

    /// Puts the next record of the body, which may be empty, into the cursor. `None` is the end.
    #[inline(never)]
    fn next_record(&self, cursor: &mut SaveCursor) -> Option<()> {
        let Part { stage, outer, .. } = cursor.part;
        let checkpoints = self.blocks().map(|blocks| blocks.ends());
        match stage {
            START if self.config().has_window() => cursor.part.stage = SAMPLES,
            START => {
                if let Some(checkpoints) = checkpoints {
                    let tau_total = self.tau_total().into();
                    cursor.put(
                        BlocksHead { tau_total, checkpoints: checkpoints.len() as u8 }.as_bytes(),
                    );
                }
                cursor.part.stage = CHECKPOINTS;
            }
            SAMPLES => {
                let age = self.header.sums.count.checked_sub(outer)?.checked_sub(1)?;
                let (truth, prediction) = self.sample_aged(age)?;
                let sample: SavedSample = [truth.into(), prediction.into()];
                cursor.put(sample.as_bytes());
                cursor.part.outer += 1;
            }
            CHECKPOINTS => {
                if let Some(checkpoint) = checkpoints.and_then(|ends| ends.get(outer as usize)) {
                    put_checkpoint(checkpoint, cursor);
                } else {
                    cursor.put_number(self.table()?.head.rounded.into());
                    cursor.part = Part { stage: COLUMNS, ..Part::default() };
                }
            }
            _ => next_table_record(&self.table()?, cursor)?,
        }
        Some(())
    }
}

#[inline(never)]
fn put_checkpoint(checkpoint: &Checkpoint, cursor: &mut SaveCursor) {
    cursor.put(SavedCheckpoint::new(checkpoint).as_bytes());
    cursor.part.outer += 1;
}

#[inline(never)]
fn next_table_record(table: &TableRef<'_>, cursor: &mut SaveCursor) -> Option<()> {
    let (Part { stage, outer, inner }, tree) = (cursor.part, &table.tree);
    match stage {
        COLUMNS => {
            let signs = |column| table.signs.get(column).map_or(0, |&sum| zigzag(sum));
            cursor.part = match next_entry(cursor, inner, tree.columns, signs) {
                Some((inner, signs)) => {
                    cursor.put_number(signs.into());
                    Part { stage, outer, inner }
                }
                None => Part { stage: ROWS, ..Part::default() },
            };
        }
        ROWS => {
            cursor.part = match next_entry(cursor, outer, tree.rows, |row| tree.count_in_row(row)) {
                Some((outer, _)) => Part { stage: CELLS, outer, inner: 0 },
                None => Part { stage: END, ..Part::default() },
            };
        }
        CELLS => {
            let row = (outer as usize).checked_sub(1)?;
            let level = table.levels.get(row)?;
            match next_entry(cursor, inner, tree.columns, |column| tree.count_at(row, column)) {
                Some((inner, count)) => {
                    cursor.put_number(count.into());
                    cursor.part.inner = inner;
                }
                None => {
                    cursor.put_number(zigzag(level.tally).into());
                    cursor.put_number(level.absolute.into());
                    cursor.put_number(level.squared() as u128);
                    cursor.part.stage = ROWS;
                }
            }
        }
        _ => return None,
    }
    Some(())
}

/// Writes the step to a list's next entry that is not zero, or else the list's end. Gives the
/// indices then passed, and the entry.
#[inline(always)]
fn next_entry(
    cursor: &mut SaveCursor,
    passed: u32,
    length: usize,
    value: impl Fn(usize) -> u32,
) -> Option<(u32, u32)> {
    let mut entries = (passed..length as u32).map(|index| (index + 1, value(index as usize)));
    let found = entries.find(|&(_, value)| value != 0);
    cursor.put_number(found.map_or(0, |(now_passed, _)| now_passed - passed).into());
    found
}
