//! Hands out a snapshot's records in chunks of any size, and ends them with the CRC.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::records::{CRC_SIZE, Head, SavedCheckpoint};
use crate::arch::checksum;
use crate::base::output::Output;
use crate::{Result, Status};

const STARTED: u32 = 0x5356_5356;
const LONGEST_RECORD: usize = size_of::<SavedCheckpoint>();

/// Which record of the body comes next. Zero in every field is the first.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Part {
    pub stage: u32,
    /// The samples, checkpoints, spans or rows passed.
    pub outer: u32,
    /// The columns passed.
    pub inner: u32,
}

/// How far a save in chunks has got. See [`Evaluator::save_begin`](crate::Evaluator::save_begin).
#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct SaveCursor {
    pub(crate) fingerprint: u64,
    started: u32,
    length: u32,
    given: u32,
    crc: u32,
    part: Part,
    /// The bytes of `records` that have been given out, and those that are filled.
    taken: u16,
    filled: u16,
    records: [u8; size_of::<Head>()],
}

impl SaveCursor {
    /// The length of the whole snapshot.
    pub fn length(&self) -> usize {
        self.length as usize
    }

    /// The bytes still to come.
    pub fn remaining(&self) -> usize {
        self.length.saturating_sub(self.given) as usize
    }

    /// Starts a snapshot of `length` bytes.
    #[inline]
    pub(crate) fn start(&mut self, length: usize, fill_head: impl FnOnce(&mut Head)) {
        self.zero();
        let head: &mut Head = zerocopy::transmute_mut!(&mut self.records);
        fill_head(head);
        head.envelope.length.set(length as u32);
        (self.started, self.length) = (STARTED, length as u32);
        self.filled = size_of::<Head>() as u16;
    }

    pub(crate) fn check_started(&self) -> Result<()> {
        if self.started == STARTED { Ok(()) } else { Err(Status::NotInitialised) }
    }

    /// Fills as much of `chunk` as there are bytes left, and gives how many that was. `write_body`
    /// writes records from a part on, until its output is as long as its last argument. Records go
    /// straight to the chunk while any would fit, and then through the cursor.
    #[inline]
    pub(crate) fn fill(
        &mut self,
        chunk: &mut [u8],
        mut write_body: impl FnMut(&mut Part, &mut Output<'_>, usize),
    ) -> Result<usize> {
        let remaining = self.remaining();
        let (length, before_crc) = (chunk.len().min(remaining), remaining.saturating_sub(CRC_SIZE));
        let (content, end) = chunk.split_at_mut_checked(length.min(before_crc)).unwrap_or_default();
        let mut rest = &mut *content;
        while !rest.is_empty() {
            let written = if self.taken >= self.filled && rest.len() >= self.records.len() {
                let enough = rest.len() - LONGEST_RECORD;
                let output = &mut Output::new(rest);
                write_body(&mut self.part, output, enough);
                output.length()
            } else {
                if self.taken >= self.filled {
                    let output = &mut Output::new(&mut self.records);
                    write_body(&mut self.part, output, size_of::<Head>() - LONGEST_RECORD);
                    (self.taken, self.filled) = (0, output.length() as u16);
                }
                let held = self.records.get(self.taken.into()..self.filled.into());
                let pairs = rest.iter_mut().zip(held.ok_or(Status::NotInitialised)?);
                let copied = pairs.map(|(slot, byte)| *slot = *byte).count();
                self.taken += copied as u16;
                copied
            };
            rest = rest
                .get_mut(written..)
                .filter(|_| written != 0)
                .ok_or(Status::ChangedWhileSaving)?;
        }
        self.crc = checksum::extend(self.crc, content);
        let crc = self.crc.to_le_bytes().into_iter().skip(CRC_SIZE.saturating_sub(remaining));
        end.iter_mut().zip(crc).for_each(|(slot, byte)| *slot = byte);
        self.given += length as u32;
        Ok(length)
    }
}
