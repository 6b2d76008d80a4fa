//! Writes a snapshot. Its body is a series of small records, so it can stop after any of them.

use zerocopy::{FromBytes, FromZeros, IntoBytes};

use super::Evaluator;
use crate::accumulate::rank_table::TableRef;
use crate::output::Output;
use crate::scale::key_value;
use crate::snapshot::fixed::{BlocksHead, Head, SavedCheckpoint, SavedSample};
use crate::snapshot::varint::{write, write_wide, zigzag};
use crate::snapshot::{Part, seal};
use crate::{Config, Result, SaveCursor, Snapshot, SnapshotForm, SnapshotTag, Status};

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
        // Only a buffer that might be too short costs a second pass.
        let room = buffer.len();
        if room < Snapshot::SUMS_SIZE
            || (room < self.config().snapshot_max_size() && room < self.snapshot_size(form))
        {
            return Err(Status::ShortBuffer);
        }
        let (head, body) = Head::mut_from_prefix(buffer).or(Err(Status::ShortBuffer))?;
        self.fill_head(form, tag, head);
        let length = self.write_whole_body(form, body);
        buffer.get_mut(..length).and_then(seal).ok_or(Status::ShortBuffer)?;
        Ok(length)
    }

    /// The length of a snapshot of the present state. Finding it takes one pass over the table.
    pub fn snapshot_size(&self, form: SnapshotForm) -> usize {
        self.write_whole_body(form, &mut [])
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
            cursor.fill(chunk, |part, output, enough| self.write_body(part, output, enough))
        }
    }

    /// [`Evaluator::save_begin`] in a cursor that exists already, which spares the stack a copy.
    #[inline(never)]
    pub fn save_begin_in(&self, form: SnapshotForm, tag: &SnapshotTag, cursor: &mut SaveCursor) {
        cursor.start(self.snapshot_size(form), |head| self.fill_head(form, tag, head));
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

    /// Gives the length of the whole snapshot.
    #[inline(never)]
    fn write_whole_body(&self, form: SnapshotForm, buffer: &mut [u8]) -> usize {
        let output = &mut Output::new(buffer);
        if form == SnapshotForm::Full {
            self.write_body(&mut Part::default(), output, usize::MAX);
        }
        Snapshot::SUMS_SIZE + output.length()
    }

    /// Writes the records from `part` on, until the body ends or the output has `enough` bytes.
    #[inline(never)]
    fn write_body(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) {
        while output.length() < enough && part.stage < END {
            let goes_on = match part.stage {
                START => self.write_start(part, output),
                SAMPLES => self.write_samples(part, output, enough),
                CHECKPOINTS => self.write_checkpoint(part, output),
                _ => self.write_table(part, output, enough),
            };
            if goes_on.is_none() {
                part.stage = END;
            }
        }
    }

    // Each of these gives `None` at the end of the body.

    #[inline(never)]
    fn write_start(&self, part: &mut Part, output: &mut Output<'_>) -> Option<()> {
        if let Some(blocks) = self.blocks() {
            let (tau_total, checkpoints) = (self.tau_total().into(), blocks.ends().len() as u8);
            output.put(BlocksHead { tau_total, checkpoints }.as_bytes());
        }
        part.stage = if self.config().has_window() { SAMPLES } else { CHECKPOINTS };
        Some(())
    }

    #[inline(never)]
    fn write_samples(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) -> Option<()> {
        let window = self.window()?;
        for slots in window.slots_in_order(self.header.sums.count.checked_sub(part.outer)?) {
            let keys = window.truth.get(slots.clone())?.iter().zip(window.prediction.get(slots)?);
            for (&truth, &prediction) in keys {
                let sample: SavedSample = [key_value(truth).into(), key_value(prediction).into()];
                output.put(sample.as_bytes());
                part.outer += 1;
                if output.length() >= enough {
                    return Some(());
                }
            }
        }
        None
    }

    /// After the last checkpoint, starts the table.
    #[inline(never)]
    fn write_checkpoint(&self, part: &mut Part, output: &mut Output<'_>) -> Option<()> {
        match self.blocks().and_then(|blocks| blocks.ends().get(part.outer as usize)) {
            Some(checkpoint) => {
                output.put(SavedCheckpoint::new(checkpoint).as_bytes());
                part.outer += 1;
            }
            None => {
                write(self.table()?.head.rounded, output);
                *part = Part { stage: COLUMNS, ..Part::default() };
            }
        }
        Some(())
    }

    #[inline(never)]
    fn write_table(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) -> Option<()> {
        let table = &self.table()?;
        let signs = |column| table.signs.get(column).map_or(0, |&sum| zigzag(sum));
        let in_row = |row| table.tree.count_in_row(row);
        while output.length() < enough {
            match part.stage {
                COLUMNS => match next_entry(output, &mut part.inner, table.tree.columns, signs) {
                    Some(signs) => write(signs, output),
                    None => part.stage = ROWS,
                },
                ROWS => {
                    next_entry(output, &mut part.outer, table.tree.rows, in_row)?;
                    (part.stage, part.inner) = (CELLS, 0);
                }
                _ => write_cells(table, part, output, enough)?,
            }
        }
        Some(())
    }
}

/// Writes the rest of a row's cells and then its errors, unless the output has enough before that.
#[inline(always)]
fn write_cells(
    table: &TableRef<'_>,
    part: &mut Part,
    output: &mut Output<'_>,
    enough: usize,
) -> Option<()> {
    let row = (part.outer as usize).checked_sub(1)?;
    let level = table.levels.get(row)?;
    let finished = table.tree.each_in_row(
        row,
        part.inner as usize,
        #[inline(always)]
        |column, count| {
            let passed = core::mem::replace(&mut part.inner, column as u32 + 1);
            write(part.inner - passed, output);
            write(count, output);
            (output.length() < enough).then_some(())
        },
    );
    if finished.is_some() {
        write(0, output);
        write(zigzag(level.tally), output);
        write_wide(level.absolute.into(), output);
        write_wide(level.squared() as u128, output);
        part.stage = ROWS;
    }
    Some(())
}

/// Writes the step to a list's next entry that is not zero, and gives that; or else ends the list.
#[inline(always)]
fn next_entry(
    output: &mut Output<'_>,
    passed: &mut u32,
    length: usize,
    value: impl Fn(usize) -> u32,
) -> Option<u32> {
    let mut entries = (*passed..length as u32).map(|index| (index + 1, value(index as usize)));
    let (now_passed, entry) = entries.find(|&(_, value)| value != 0).unwrap_or((*passed, 0));
    write(now_passed - core::mem::replace(passed, now_passed), output);
    (entry != 0).then_some(entry)
}
