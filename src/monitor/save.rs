//! Writes a whole monitor, as `docs/snapshot-format.md` specifies.
//!
//! The saved form is a series of sections: a header, five stretches of the monitor's own bytes, an
//! ordinary snapshot of each evaluator, and a CRC. A cursor holds the section and the place in it,
//! so a save can stop after any byte.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use super::alarm::{Alarm, QueuedEvent};
use super::head::{Head, MAX_EVENTS, MAX_RULES, Monitor, Storage};
use super::options::{ENTRY_WORDS, MonitorOptions};
use super::state::State;
use super::wheel::Wheel;
use crate::arch::checksum;
use crate::{Config, Evaluator, Result, SaveCursor, SnapshotForm, SnapshotTag, Status};

pub(super) const MAGIC: [u8; 4] = *b"ORDM";
pub(super) const VERSION: u32 = 1;
pub(super) const CRC_SIZE: usize = 4;
/// The monitor's own sections are its bytes in memory, so no other CPU can save or load them.
pub(super) const IS_LITTLE_ENDIAN: bool = 1u16.to_le() == 1;
/// What stands for an empty bucket.
pub(super) const NO_SNAPSHOT: [u8; 4] = [0; 4];
/// The sections before the first snapshot. The queue of events takes two, since it may wrap.
const OWN_SECTIONS: usize = 7;

#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct SavedHeader {
    pub magic: [u8; 4],
    pub version: u32,
    pub length: u32,
    pub rules: u16,
    pub events: u16,
    pub tag: [u64; 3],
    pub pending: u32,
    pub horizon: u32,
    pub buckets: Wheel,
}

/// How far a monitor's save in chunks has got. See [`Monitor::save_begin`].
#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct MonitorCursor {
    snapshot: SaveCursor,
    header: SavedHeader,
    /// The monitor's revision and time when the save began.
    began: [u64; 2],
    given: u32,
    section: u32,
    given_of_section: u32,
    crc: u32,
}

impl MonitorCursor {
    /// The length of the whole saved monitor.
    pub fn length(&self) -> usize {
        self.header.length as usize
    }

    /// The bytes still to come.
    pub fn remaining(&self) -> usize {
        self.header.length.saturating_sub(self.given) as usize
    }
}

impl MonitorOptions {
    /// The most bytes that a saved monitor can take. Zero if invalid.
    pub const fn saved_max_size(&self, config: &Config) -> usize {
        const FIXED: usize = size_of::<SavedHeader>()
            + size_of::<State>()
            + MAX_RULES * size_of::<Alarm>()
            + MAX_EVENTS * size_of::<QueuedEvent>()
            + CRC_SIZE;
        if self.check(config).is_err() {
            return 0;
        }
        let snapshots = config.snapshot_max_size().saturating_mul(self.buckets as usize + 1);
        snapshots.saturating_add(FIXED + 8 * ENTRY_WORDS * (self.pending + self.slices) as usize)
    }
}

impl Head {
    /// The bytes of a section between the header and the snapshots.
    #[inline(never)]
    fn section<'a>(&'a self, cells: &'a [u64], section: usize) -> &'a [u8] {
        let rings =
            cells.get(self.buckets.words()..).unwrap_or_default().as_chunks::<ENTRY_WORDS>();
        match section {
            1 => self.state.as_bytes(),
            2 => self.alarms.as_slice().as_bytes(),
            3 => self.events.as_slices().0.as_bytes(),
            4 => self.events.as_slices().1.as_bytes(),
            5 => rings.0.get(..self.state.pending.length as usize).unwrap_or_default().as_bytes(),
            _ => rings.0.get(self.options.pending as usize..).unwrap_or_default().as_bytes(),
        }
    }

    /// One of the evaluators, unless it is an empty bucket.
    fn saved_part<'a>(&self, cells: &'a [u64], index: usize) -> Option<&'a Evaluator> {
        self.buckets.get(cells, index).ok().filter(|part| index == 0 || part.count() != 0)
    }

    fn saved_length(&self, cells: &[u64]) -> usize {
        let own = (1..OWN_SECTIONS).map(|section| self.section(cells, section).len());
        let snapshots = (0..=self.options.buckets as usize).map(|index| {
            let part = self.saved_part(cells, index);
            part.map_or(NO_SNAPSHOT.len(), |part| part.snapshot_size(SnapshotForm::Full))
        });
        own.chain(snapshots).fold(size_of::<SavedHeader>() + CRC_SIZE, usize::saturating_add)
    }

    /// Writes as much of the current section as fits, and gives how much that was.
    fn save_some(
        &self,
        cells: &[u64],
        cursor: &mut MonitorCursor,
        room: &mut [u8],
    ) -> Result<usize> {
        let (section, crc) = (cursor.section as usize, cursor.crc.to_le_bytes());
        let bytes = match section.checked_sub(OWN_SECTIONS) {
            None if section == 0 => cursor.header.as_bytes(),
            None => self.section(cells, section),
            Some(index) if index > self.options.buckets as usize => &crc,
            Some(index) => match self.saved_part(cells, index) {
                None => &NO_SNAPSHOT,
                Some(part) => {
                    if cursor.given_of_section == 0 {
                        let tag = &SnapshotTag::default();
                        part.save_begin_in(SnapshotForm::Full, tag, &mut cursor.snapshot);
                    }
                    return part.save_next(&mut cursor.snapshot, room);
                }
            },
        };
        let rest = bytes.get(cursor.given_of_section as usize..).unwrap_or_default();
        Ok(room.iter_mut().zip(rest).map(|(slot, byte)| *slot = *byte).count())
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Writes all that the monitor holds, for [`Monitor::restore`], and gives its length. A buffer
    /// shorter than [`Monitor::saved_size`] is left as it was.
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize> {
        let cursor = &mut MonitorCursor::new_zeroed();
        self.save_begin_in(&SnapshotTag::default(), cursor)?;
        self.save_next(cursor, buffer.get_mut(..cursor.length()).ok_or(Status::ShortBuffer)?)
    }

    /// The length of the present state, saved.
    pub fn saved_size(&self) -> Result<usize> {
        Ok(self.head.saved_length(self.cells()?))
    }

    /// Starts a save that [`Monitor::save_next`] gives in chunks. The monitor must not change until
    /// the last chunk.
    pub fn save_begin(&self, tag: &SnapshotTag) -> Result<MonitorCursor> {
        let mut cursor = MonitorCursor::new_zeroed();
        self.save_begin_in(tag, &mut cursor).and(Ok(cursor))
    }

    /// [`Monitor::save_begin`] in a cursor of zeros, which spares the stack a copy.
    #[doc(hidden)]
    pub fn save_begin_in(&self, tag: &SnapshotTag, cursor: &mut MonitorCursor) -> Result<()> {
        if !IS_LITTLE_ENDIAN {
            return Err(Status::NotBuilt);
        }
        let head = &self.head;
        cursor.began = [head.revision.into(), head.state.clock.now];
        cursor.header = SavedHeader {
            magic: MAGIC,
            version: VERSION,
            length: self.saved_size()?.try_into().or(Err(Status::Full))?,
            rules: head.alarms.len() as u16,
            events: head.events.len() as u16,
            tag: [tag.device, tag.model_version, tag.sequence],
            pending: head.options.pending,
            horizon: head.options.horizon,
            buckets: head.buckets.wheel,
        };
        Ok(())
    }

    /// Writes the next bytes of a save, and gives how many: all of `chunk`, until the end.
    pub fn save_next(&self, cursor: &mut MonitorCursor, chunk: &mut [u8]) -> Result<usize> {
        let (head, cells, remaining) = (&self.head, self.cells()?, cursor.remaining());
        let crc_section = OWN_SECTIONS + 1 + head.options.buckets as usize;
        if cursor.header.magic != MAGIC {
            return Err(Status::NotInitialised);
        } else if remaining != 0 && chunk.is_empty() {
            return Err(Status::ShortBuffer);
        }
        let (length, mut filled) = (chunk.len().min(remaining), 0);
        while let Some(room) = chunk.get_mut(filled..length).filter(|room| !room.is_empty()) {
            let is_unchanged = cursor.began == [head.revision.into(), head.state.clock.now];
            if !is_unchanged || cursor.section as usize > crc_section {
                return Err(Status::ChangedWhileSaving);
            }
            let written = head.save_some(cells, cursor, room)?;
            if (cursor.section as usize) < crc_section {
                cursor.crc = checksum::extend(cursor.crc, room.get(..written).unwrap_or_default());
            }
            cursor.given_of_section = cursor.given_of_section.wrapping_add(written as u32);
            if written < room.len() {
                (cursor.section, cursor.given_of_section) = (cursor.section + 1, 0);
            }
            filled += written;
        }
        cursor.given += length as u32;
        Ok(length)
    }
}
