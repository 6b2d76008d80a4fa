//! Writes a snapshot. Its body is a series of small records, so it can stop after any of them.

use zerocopy::{FromBytes, IntoBytes};

use super::cursor::{Part, SaveCursor};
use super::records::{
    BinsHead, BlocksHead, Head, SavedCheckpoint, SavedSample, SavedSpan, SnapshotForm, SnapshotTag,
    seal,
};
use super::varint::{write, write_wide, zigzag};
use super::view::Snapshot;
use crate::base::output::Output;
use crate::bins::axis::BinTally;
use crate::bins::key_value;
use crate::measure::counts::{STRIP, Side, Table};
use crate::state::blocks::Checkpoint;
use crate::state::sums::Sums;
use crate::state::table::grid::GridHead;
use crate::state::table::rank_table::RankTable;
use crate::state::window::ring::WindowRef;
use crate::{Config, Counters, Result, Status};

/// The stages of a snapshot's body, in order.
const START: u32 = 0;
const SAMPLES: u32 = 1;
const CHECKPOINTS: u32 = 2;
const SPANS: u32 = 3;
const COLUMNS: u32 = 4;
const ROWS: u32 = 5;
const CELLS: u32 = 6;
const END: u32 = 7;

/// What a snapshot is made from.
pub(crate) struct Content<'a> {
    pub config: &'a Config,
    pub counters: &'a Counters,
    pub sums: &'a Sums,
    pub window: Option<WindowRef<'a>>,
    /// The ends of the finished blocks, and the count times tau-b.
    pub blocks: Option<(&'a [Checkpoint], f64)>,
    pub table: Option<RankTable<'a>>,
}

impl Content<'_> {
    pub fn save_as(
        &self,
        form: SnapshotForm,
        tag: &SnapshotTag,
        buffer: &mut [u8],
    ) -> Result<usize> {
        // Only a buffer that might be too short costs a second pass.
        let room = buffer.len();
        if room < Snapshot::SUMS_SIZE
            || (room < self.config.snapshot_max_size() && room < self.snapshot_size(form))
        {
            return Err(Status::ShortBuffer);
        }
        let (head, body) = Head::mut_from_prefix(buffer).or(Err(Status::ShortBuffer))?;
        self.fill_head(form, tag, head);
        let length = self.write_whole_body(form, 0, body);
        buffer.get_mut(..length).and_then(seal).ok_or(Status::ShortBuffer)?;
        Ok(length)
    }

    pub fn snapshot_size(&self, form: SnapshotForm) -> usize {
        let samples = if self.config.has_window() { self.sums.count } else { 0 };
        self.write_whole_body(form, samples, &mut [])
    }

    pub fn begin(&self, form: SnapshotForm, tag: &SnapshotTag, cursor: &mut SaveCursor) {
        cursor.start(self.snapshot_size(form), |head| self.fill_head(form, tag, head));
        cursor.fingerprint = self.fingerprint();
    }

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

    #[inline(never)]
    fn fill_head(&self, form: SnapshotForm, tag: &SnapshotTag, head: &mut Head) {
        let config = match form {
            SnapshotForm::Full => *self.config,
            SnapshotForm::SumsOnly => Config::new(*self.config.scale()).without_ranks(),
        };
        head.set(tag, &config, self.counters, self.sums);
    }

    /// A hash of the sums, the counters, the config and the window's position.
    fn fingerprint(&self) -> u64 {
        let position = self.window.as_ref().map_or(0, |window| window.head.next);
        let parts = [self.config.as_bytes(), self.counters.as_bytes(), self.sums.as_bytes()];
        parts.iter().flat_map(|part| part.as_chunks().0).fold(position.into(), |hash: u64, word| {
            (hash ^ u64::from(u32::from_ne_bytes(*word)))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(29)
        })
    }

    /// Gives the length of the whole snapshot. So many of a window's samples are `only_counted`.
    #[inline(never)]
    fn write_whole_body(&self, form: SnapshotForm, only_counted: u32, buffer: &mut [u8]) -> usize {
        if form != SnapshotForm::Full {
            return Snapshot::SUMS_SIZE;
        }
        let output = &mut Output::new(buffer);
        self.write_body(&mut Part { outer: only_counted, ..Part::default() }, output, usize::MAX);
        Snapshot::SUMS_SIZE + only_counted as usize * size_of::<SavedSample>() + output.length()
    }

    /// Writes the records from `part` on, until the body ends or the output has `enough` bytes.
    #[inline(never)]
    fn write_body(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) {
        while output.length() < enough && part.stage < END {
            let goes_on = match part.stage {
                START => self.write_start(part, output),
                SAMPLES => self.write_samples(part, output, enough),
                CHECKPOINTS => self.write_checkpoint(part, output),
                SPANS => self.write_span(part, output),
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
        if let Some((ends, tau_total)) = self.blocks {
            let (tau_total, checkpoints) = (tau_total.into(), ends.len() as u8);
            output.put(BlocksHead { tau_total, checkpoints }.as_bytes());
        }
        part.stage = if self.config.has_window() { SAMPLES } else { CHECKPOINTS };
        Some(())
    }

    #[inline(never)]
    fn write_samples(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) -> Option<()> {
        let window = self.window.as_ref()?;
        for slots in window.slots_in_order(self.sums.count.checked_sub(part.outer)?) {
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
        self.start_bins(part, output)
    }

    /// After the last checkpoint, starts the bins.
    #[inline(never)]
    fn write_checkpoint(&self, part: &mut Part, output: &mut Output<'_>) -> Option<()> {
        match self.blocks.and_then(|(ends, _)| ends.get(part.outer as usize)) {
            Some(checkpoint) => {
                output.put(SavedCheckpoint::new(checkpoint).as_bytes());
                part.outer += 1;
            }
            None => self.start_bins(part, output)?,
        }
        Some(())
    }

    /// Whether the bins may have left the places where they started.
    fn has_spans(&self, grid: &GridHead) -> bool {
        let has_moved =
            if self.config.has_window() { !grid.has_level_lines() } else { grid.rounded != 0 };
        has_moved && self.config.has_moving_bins()
    }

    fn start_bins(&self, part: &mut Part, output: &mut Output<'_>) -> Option<()> {
        let grid = self.table.as_ref()?.grid.head;
        if self.config.has_moving_bins() {
            output.put(
                BinsHead {
                    has_spans: self.has_spans(grid).into(),
                    coarseness: grid.coarseness.into(),
                }
                .as_bytes(),
            );
        }
        *part = Part { stage: SPANS, ..Part::default() };
        Some(())
    }

    /// After the last span, starts the table.
    #[inline(never)]
    fn write_span(&self, part: &mut Part, output: &mut Output<'_>) -> Option<()> {
        let grid = &self.table.as_ref()?.grid;
        let mut spans = grid.axes[0].spans.iter().chain(grid.axes[1].spans);
        match spans.nth(part.outer as usize).filter(|_| self.has_spans(grid.head)) {
            Some(span) => {
                output.put(SavedSpan::new(span).as_bytes());
                part.outer += 1;
            }
            None if self.config.has_window() => return None,
            None => {
                write(grid.head.rounded as u32, output);
                *part = Part { stage: COLUMNS, ..Part::default() };
            }
        }
        Some(())
    }

    #[inline(never)]
    fn write_table(&self, part: &mut Part, output: &mut Output<'_>, enough: usize) -> Option<()> {
        let table = self.table.as_ref()?;
        let signs = |column| {
            table.grid.axes[1]
                .tallies
                .get(column)
                .map_or(0, |bin: &BinTally<u32>| zigzag(bin.signs as i32))
        };
        let in_row = |row| table.grid.in_rows(row..row + 1) as u32;
        while output.length() < enough {
            match part.stage {
                COLUMNS => match next_entry(output, &mut part.inner, table.grid.columns(), signs) {
                    Some(signs) => write(signs, output),
                    None => part.stage = ROWS,
                },
                ROWS => {
                    next_entry(output, &mut part.outer, table.grid.rows(), in_row)?;
                    (part.stage, part.inner) = (CELLS, 0);
                }
                _ => write_cells(table, part, output, enough)?,
            }
        }
        Some(())
    }
}

/// Writes the rest of a row's cells and then its errors, unless the output has enough before that.
#[inline]
fn write_cells(
    table: &RankTable<'_>,
    part: &mut Part,
    output: &mut Output<'_>,
    enough: usize,
) -> Option<()> {
    let row = (part.outer as usize).checked_sub(1)?;
    for index in part.inner as usize / STRIP..table.grid.columns().div_ceil(STRIP) {
        for (passed, count) in
            (1 + (STRIP * index) as u32..).zip(table.grid.strip(row..row + 1, index))
        {
            if count != 0 && passed > part.inner {
                write(passed - core::mem::replace(&mut part.inner, passed), output);
                write(count as u32, output);
                if output.length() >= enough {
                    return Some(());
                }
            }
        }
    }
    write(0, output);
    write(zigzag(table.grid.axes[0].tallies.get(row)?.signs as i32), output);
    let level = table.grid.level_of(Side::Truth, row);
    let is_first = table.grid.in_rows(table.grid.first_bin(Side::Truth, level)..row) == 0;
    let errors = table.levels.get(level as usize).filter(|_| is_first);
    write_wide(errors.map_or(0, |errors| errors.absolute.into()), output);
    write_wide(errors.map_or(0, |errors| errors.squared() as u128), output);
    part.stage = ROWS;
    Some(())
}

/// Writes the step to a list's next entry that is not zero, and gives that; or else ends the list.
#[inline]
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
