//! A snapshot's parts, once they have been found in its bytes.

use super::records::{
    self, BlocksHead, CRC_SIZE, Head, MOST_CHECKPOINTS, SavedCheckpoint, SavedSample, SnapshotTag,
};
use super::table::{self, SavedTable};
use crate::state::blocks::Checkpoint;
use crate::state::sums::Sums;
use crate::{Config, Counters};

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
    pub(super) head: &'a Head,
    pub(super) blocks: Option<&'a BlocksHead>,
    pub(super) checkpoints: &'a [SavedCheckpoint],
    pub(super) samples: &'a [SavedSample],
    /// Empty unless the snapshot is of a whole stream with ranks.
    pub(super) table: &'a [u8],
}

impl<'a> Snapshot<'a> {
    /// The version of the format that this release writes. It reads this one and all before it.
    pub const VERSION: u32 = records::VERSION;
    /// The length of every [sums-only](crate::SnapshotForm::SumsOnly) snapshot.
    pub const SUMS_SIZE: usize = size_of::<Head>() + CRC_SIZE;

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

    pub(super) fn tau_total(&self) -> f64 {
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
