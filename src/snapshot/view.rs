//! A snapshot's parts, once they have been found in its bytes.

use super::records::{
    self, BinsHead, BlocksHead, CRC_SIZE, Head, MOST_CHECKPOINTS, SavedCheckpoint, SavedSample,
    SavedSpan, SnapshotTag,
};
use super::table::{self, SavedTable};
use crate::base::layout::TableShape;
use crate::bins::Extents;
use crate::measure::counts::Side;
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
    pub(super) bins: Option<&'a BinsHead>,
    pub(super) spans: [&'a [SavedSpan]; 2],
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

    pub(crate) fn version(&self) -> u32 {
        self.head.envelope.version.get()
    }

    pub(crate) fn has_moving_bins(&self) -> bool {
        self.bins.is_some()
    }

    /// Empty unless the side's bins have moved.
    pub(crate) fn spans(&self, side: Side) -> &'a [SavedSpan] {
        self.spans[side as usize]
    }

    /// `extents` are those of the snapshot's scale.
    pub(crate) fn table(&self, extents: Extents<'a>) -> SavedTable<'a> {
        let shape = TableShape::new(self.config().scale(), self.has_moving_bins());
        SavedTable {
            bytes: self.table,
            bins: if self.spans[1].is_empty() && self.has_moving_bins() {
                [extents.levels; 2]
            } else {
                shape.bins
            },
            spans: self.spans,
            count: self.head.sums.count.get(),
            coarseness: self.bins.map_or(0, |bins| bins.coarseness.get()),
            extents,
        }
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
        let shape = TableShape::of(self);
        if self.has_moving_bins() {
            size += size_of::<BinsHead>()
                + (shape.spans[0] + shape.spans[1]) as usize * size_of::<SavedSpan>();
        }
        if self.saves_table() {
            size += table::max_size(shape);
        }
        size
    }

    /// A window's table follows from its samples, so its counts are never saved.
    pub(crate) const fn saves_table(&self) -> bool {
        self.has_ranks() && !self.has_window()
    }
}
