//! The saved form of an evaluator, as `docs/snapshot-format.md` specifies it.

mod check;
mod check_table;
mod checksum;
mod cursor;
pub(crate) mod fixed;
pub(crate) mod table;
pub(crate) mod varint;

pub(crate) use checksum::seal;
pub(crate) use cursor::Part;
pub use cursor::SaveCursor;
use fixed::{BlocksHead, Envelope, Head, SavedCheckpoint, SavedSample};
use table::SavedTable;
use zerocopy::FromBytes;

use crate::accumulate::blocks::Checkpoint;
use crate::accumulate::sums::Sums;
use crate::{Config, Counters, Result, Status};

const CRC_SIZE: usize = size_of::<u32>();
/// When a sixteenth block ends, two of them join at once.
const MOST_CHECKPOINTS: usize = 15;

/// Says whose snapshot this is. The library stores the three numbers and never interprets them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SnapshotTag {
    /// The device that saved it.
    pub device: u64,
    /// The version of the model being scored.
    pub model_version: u64,
    /// A number that rises with each save, to tell the latest.
    pub sequence: u64,
}

/// How much of an evaluator a snapshot holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum SnapshotForm {
    /// Everything: an evaluator that loads it carries on as the saved one would have.
    #[default]
    Full = 0,
    /// The counters and the sums behind the error and agreement measures, in 180 bytes. Its config
    /// is the scale alone, with no ranks, window or intervals.
    SumsOnly = 1,
}

/// A snapshot's bytes, which have passed every check.
///
/// ```
/// use ordeval::{Config, Evaluator, Memory, Scale, Snapshot, SnapshotForm, SnapshotTag};
///
/// const CONFIG: Config = Config::new(Scale::PHQ8);
/// let mut memory = Memory::<{ CONFIG.size() }>::new();
/// let device = memory.init(&CONFIG)?;
/// device.push_many(&[3, 12, 20], &[4, 11, 21])?;
/// let mut buffer = [0; CONFIG.snapshot_max_size()];
/// let tag = SnapshotTag { device: 7, ..Default::default() };
/// let length = device.save_as(SnapshotForm::Full, &tag, &mut buffer)?;
///
/// // The receiver learns the config from the bytes.
/// let snapshot = Snapshot::open(&buffer[..length])?;
/// let mut words = vec![0; snapshot.config().words()];
/// let copy = Evaluator::init(&mut words, &snapshot.config())?;
/// copy.load(&snapshot)?;
/// assert_eq!((snapshot.tag().device, copy.rmse()?), (7, 1.0));
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    head: &'a Head,
    blocks: Option<&'a BlocksHead>,
    checkpoints: &'a [SavedCheckpoint],
    samples: &'a [SavedSample],
    /// Empty unless the snapshot is of a whole stream with ranks.
    table: &'a [u8],
}

impl<'a> Snapshot<'a> {
    /// The version of the format that this release writes. It reads this one and all before it.
    pub const VERSION: u32 = 1;
    /// The length of every [sums-only](SnapshotForm::SumsOnly) snapshot.
    pub const SUMS_SIZE: usize = size_of::<Head>() + CRC_SIZE;

    /// The length of the snapshot at the start of `bytes`, from its first 12 bytes alone. It cuts
    /// a snapshot out of a flash slot or a stream; only [`Snapshot::open`] tells if it is sound.
    pub fn stated_length(bytes: &[u8]) -> Result<usize> {
        let (envelope, _) = Envelope::ref_from_prefix(bytes).or(Err(Status::SnapshotDamaged))?;
        let length = envelope.length.get() as usize;
        let plausible =
            envelope.magic == fixed::MAGIC && length >= size_of::<Envelope>() + CRC_SIZE;
        if plausible { Ok(length) } else { Err(Status::SnapshotDamaged) }
    }

    /// Checks that `bytes` are exactly one snapshot, and that its counts and sums agree.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let snapshot = Self::split(Self::intact_content(bytes)?)?;
        check::consistent(&snapshot).ok_or(Status::SnapshotInconsistent)?;
        Ok(snapshot)
    }

    /// The config of an evaluator that can load this snapshot.
    pub fn config(&self) -> Config {
        self.head.config.get()
    }

    /// The tag that it was saved with.
    pub fn tag(&self) -> SnapshotTag {
        self.head.tag()
    }

    /// The number of samples in it.
    pub fn count(&self) -> u64 {
        self.head.sums.count.get().into()
    }

    /// The refused samples and wild predictions.
    pub fn counters(&self) -> Counters {
        self.head.counters()
    }

    pub(crate) fn sums(&self) -> Sums {
        self.head.sums.get()
    }

    pub(crate) fn checkpoints(&self) -> impl Iterator<Item = Checkpoint> + 'a {
        self.checkpoints.iter().map(SavedCheckpoint::get)
    }

    fn tau_total(&self) -> f64 {
        self.blocks.map_or(0.0, |blocks| blocks.tau_total.get())
    }

    /// The totals at the end of the stream.
    pub(crate) fn last_checkpoint(&self) -> Checkpoint {
        Checkpoint { sums: self.sums(), tau_total: self.tau_total() }
    }

    /// A window's samples, oldest first.
    pub(crate) fn samples(&self) -> &'a [SavedSample] {
        self.samples
    }

    /// Whether the samples are saved one by one.
    pub(crate) fn is_window(&self) -> bool {
        cfg!(feature = "windows") && self.head.config.window.get() != 0
    }

    pub(crate) fn table(&self) -> SavedTable<'a> {
        SavedTable::new(
            self.table,
            self.head.config.levels.get(),
            self.head.config.prediction_levels.get(),
        )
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

impl core::fmt::Debug for Snapshot<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Snapshot")
            .field("config", &self.config())
            .field("tag", &self.tag())
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}

impl Config {
    /// The most bytes that a full snapshot can take. Zero for an invalid config.
    ///
    /// Tables are saved sparsely, so most snapshots are far shorter.
    pub const fn snapshot_max_size(&self) -> usize {
        if self.check().is_err() {
            return 0;
        }
        let mut size = Snapshot::SUMS_SIZE + self.window() as usize * size_of::<SavedSample>();
        if self.has_intervals() && !self.has_window() {
            size += size_of::<BlocksHead>() + MOST_CHECKPOINTS * size_of::<SavedCheckpoint>();
        }
        if self.saves_table() {
            size += table::max_size(self.scale());
        }
        size
    }

    /// A window's table follows from its samples, so it is never saved.
    pub(crate) const fn saves_table(&self) -> bool {
        self.has_ranks() && !self.has_window()
    }
}
