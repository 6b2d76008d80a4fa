//! Opens a snapshot: checks its CRC and version, finds its parts, and has them checked.

use zerocopy::FromBytes;

use super::records::{self, BinsHead, BlocksHead, CRC_SIZE, Envelope, Head};
use super::view::Snapshot;
use super::{check, check_bins, check_table};
use crate::arch::checksum;
use crate::base::layout::TableShape;
use crate::bins::{Extents, Intake, LevelFinder};
use crate::{Config, Result, Status};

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
        snapshot.check().ok_or(Status::SnapshotInconsistent)?;
        Ok(snapshot)
    }

    #[inline(never)]
    fn check(&self) -> Option<()> {
        let scale = *self.config().scale();
        let intake = Intake::new(&scale);
        let finder = LevelFinder::new(&scale, &intake);
        let extents = Extents { intake: &intake, finder: &finder, levels: scale.levels() };
        check::consistent(self, &extents)?;
        let table = self.table(extents);
        check_bins::spans(self, &table)?;
        if !self.table.is_empty() {
            check_table::consistent(self, &table)?;
            check_bins::doubts(&table)?;
        }
        Some(())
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
            1..=Self::VERSION => Ok(content),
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
        let (mut bins, mut spans) = (None, [&[][..]; 2]);
        if head.envelope.version.get() == 1 {
            // That version's bins were equal, and nested in the levels.
            let scale = config.scale();
            if config.flags() & Config::FIXED_BINS != 0
                || head.config.cutoff.get() != 0
                || scale.prediction_levels().checked_rem(scale.levels()) != Some(0)
            {
                return Err(MALFORMED);
            }
        } else if config.has_moving_bins() {
            let first;
            (first, rest) = BinsHead::ref_from_prefix(rest).or(Err(MALFORMED))?;
            bins = Some(first);
            for (spans, count) in spans.iter_mut().zip(TableShape::of(&config).spans) {
                let count = count as usize * usize::from(first.has_spans);
                (*spans, rest) =
                    FromBytes::ref_from_prefix_with_elems(rest, count).or(Err(MALFORMED))?;
            }
        }
        if rest.is_empty() == config.saves_table() {
            return Err(MALFORMED);
        }
        Ok(Self { head, blocks, checkpoints, samples, bins, spans, table: rest })
    }
}
