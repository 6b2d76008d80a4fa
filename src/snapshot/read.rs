//! Opens a snapshot: checks its CRC and version, finds its parts, and has them checked.

use zerocopy::FromBytes;

use super::records::{self, BlocksHead, CRC_SIZE, Envelope, Head};
use super::view::Snapshot;
use super::{check, check_table};
use crate::arch::checksum;
use crate::{Result, Status};

impl<'a> Snapshot<'a> {
    /// The length of the snapshot at the start of `bytes`, from its first 12 bytes alone. It cuts
    /// a snapshot out of a flash slot or a stream; only [`Snapshot::open`] tells if it is sound.
    pub fn stated_length(bytes: &[u8]) -> Result<usize> {
        let (envelope, _) = Envelope::ref_from_prefix(bytes).or(Err(Status::SnapshotDamaged))?;
        let length = envelope.length.get() as usize;
        let plausible =
            envelope.magic == records::MAGIC && length >= size_of::<Envelope>() + CRC_SIZE;
        if plausible { Ok(length) } else { Err(Status::SnapshotDamaged) }
    }

    /// Checks that `bytes` are exactly one snapshot, and that its counts and sums agree.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let snapshot = Self::split(Self::intact_content(bytes)?)?;
        check::consistent(&snapshot)
            .and_then(|extents| check_table::consistent(&snapshot, &extents))
            .ok_or(Status::SnapshotInconsistent)?;
        Ok(snapshot)
    }

    /// All but the CRC. That is checked before the version, so damage never passes for novelty.
    #[inline(never)]
    fn intact_content(bytes: &[u8]) -> Result<&[u8]> {
        let (content, crc) = bytes.split_last_chunk().ok_or(Status::SnapshotDamaged)?;
        if Self::stated_length(bytes)? != bytes.len()
            || checksum::extend(0, content) != u32::from_le_bytes(*crc)
        {
            return Err(Status::SnapshotDamaged);
        }
        match Envelope::ref_from_prefix(content).map_or(0, |(envelope, _)| envelope.version.get()) {
            0 => Err(Status::SnapshotInconsistent),
            Self::VERSION => Ok(content),
            _ => Err(Status::SnapshotTooNew),
        }
    }

    #[inline(never)]
    fn split(content: &'a [u8]) -> Result<Self> {
        const MALFORMED: Status = Status::SnapshotInconsistent;
        let (head, mut rest) = Head::ref_from_prefix(content).or(Err(MALFORMED))?;
        let config = head.config.checked()?;
        let (mut blocks, mut checkpoints, mut samples): (_, &[_], &[_]) = (None, &[], &[]);
        if config.has_window() {
            let count = head.sums.count.get() as usize;
            (samples, rest) =
                FromBytes::ref_from_prefix_with_elems(rest, count).or(Err(MALFORMED))?;
        } else if config.has_intervals() {
            let (first, after) = BlocksHead::ref_from_prefix(rest).or(Err(MALFORMED))?;
            blocks = Some(first);
            (checkpoints, rest) =
                FromBytes::ref_from_prefix_with_elems(after, first.checkpoints.into())
                    .or(Err(MALFORMED))?;
        }
        if rest.is_empty() == config.saves_table() {
            return Err(MALFORMED);
        }
        Ok(Self { head, blocks, checkpoints, samples, table: rest })
    }
}
