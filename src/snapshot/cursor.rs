//! Hands out a snapshot's records in chunks of any size, and ends them with the CRC.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::fixed::Head;
use super::{CRC, CRC_SIZE, varint};
use crate::{Result, Status};

const STARTED: u32 = 0x5356_5356;

/// Which record of the body comes next. Zero in every field is the first.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Part {
    pub stage: u32,
    /// The samples, checkpoints or rows passed.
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
    pub(crate) part: Part,
    /// The bytes of `record` that have been given out, and those that are filled.
    taken: u16,
    filled: u16,
    record: [u8; size_of::<Head>()],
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

    /// Starts a snapshot. `next_record` is run through once, to learn the length of the body.
    #[inline(always)]
    pub(crate) fn start(
        &mut self,
        fill_head: impl FnOnce(&mut Head),
        mut next_record: impl FnMut(&mut Self) -> Option<()>,
    ) {
        self.zero();
        let mut length = (size_of::<Head>() + CRC_SIZE) as u32;
        while next_record(self).is_some() {
            length += u32::from(core::mem::take(&mut self.filled));
        }
        let head: &mut Head = zerocopy::transmute_mut!(&mut self.record);
        fill_head(head);
        head.envelope.length.set(length);
        (self.started, self.length, self.part) = (STARTED, length, Part::default());
        self.filled = size_of::<Head>() as u16;
    }

    pub(crate) fn check_started(&self) -> Result<()> {
        if self.started == STARTED { Ok(()) } else { Err(Status::NotInitialised) }
    }

    /// Fills as much of `chunk` as there are bytes left, and gives how many that was.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        chunk: &mut [u8],
        mut next_record: impl FnMut(&mut Self) -> Option<()>,
    ) -> Result<usize> {
        let length = chunk.len().min(self.remaining());
        for byte in chunk.iter_mut().take(length) {
            while self.taken >= self.filled {
                (self.taken, self.filled) = (0, 0);
                if self.remaining() == CRC_SIZE {
                    self.put(&self.crc.to_le_bytes());
                } else {
                    next_record(self).ok_or(Status::ChangedWhileSaving)?;
                }
            }
            *byte = *self.record.get(usize::from(self.taken)).ok_or(Status::NotInitialised)?;
            // Undoing the CRC's final inversion and reflection lets it carry on.
            let mut digest = CRC.digest_with_initial((!self.crc).reverse_bits());
            digest.update(&[*byte]);
            (self.crc, self.taken, self.given) =
                (digest.finalize(), self.taken + 1, self.given + 1);
        }
        Ok(length)
    }

    /// Adds bytes to the current record.
    #[inline(never)]
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        for (slot, byte) in self.record.iter_mut().skip(self.filled.into()).zip(bytes) {
            *slot = *byte;
            self.filled += 1;
        }
    }

    /// Adds a number of variable length to the current record.
    #[inline(never)]
    pub(crate) fn put_number(&mut self, value: u128) {
        varint::write(value, |byte| self.put(&[byte]));
    }
}
