//! The merged samples of a fleet of devices.

mod statistics;

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::base::layout::TableShape;
use crate::base::marked;
use crate::bins::{Extents, Intake, LevelFinder};
use crate::measure::statistics::kept;
use crate::measure::summary::Binning;
use crate::state::long_sums::LongSums;
use crate::state::table::long::LongTable;
use crate::{
    Config, Counters, Evaluator, GroupMean, Groups, Measure, Result, Snapshot, Status, Summaries,
};

/// Marks initialised memory, and differs from an evaluator's mark.
const MAGIC: u32 = 0x5454_5454;
/// `ORDEVAL_TOTALS_SIZE` in `ffi/macros.h` repeats this.
const HEADER_WORDS: usize = size_of::<Header>() / size_of::<u64>();

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(8))]
struct Header {
    magic: u32,
    cells: u32,
    sums: LongSums,
    counters: Counters,
    devices: u64,
    groups: Groups,
    config: Config,
    intake: Intake,
    finder: LevelFinder,
}

/// Merges evaluators and snapshots, each as one device, up to [`Totals::CAPACITY`] samples.
///
/// Pooled values have the same bits as those of one evaluator that the same devices were merged
/// into. Like an
/// [`Evaluator`], it lives in the caller's memory and holds no pointers. Bring [`Summaries`] into
/// scope for the confusion matrix, precision@k and the rest.
///
/// ```
/// use ordeval::{Config, Measure, Memory, Scale, Snapshot, Totals};
///
/// const CONFIG: Config = Config::new(Scale::PHQ8);
/// let mut words = vec![0; CONFIG.totals_words()];
/// let fleet = Totals::init(&mut words, &CONFIG)?;
/// // The model knows each person's level, but gets every change the wrong way round.
/// for level in [0, 20] {
///     let mut memory = Memory::<{ CONFIG.size() }>::new();
///     let device = memory.init(&CONFIG)?;
///     device.push_many(&[level, level + 1], &[level + 1, level])?;
///     let mut upload = [0; 256];
///     let length = device.save(&mut upload)?;
///     fleet.merge_snapshot(&Snapshot::open(&upload[..length])?)?;
/// }
/// assert!(fleet.pooled(Measure::Ccc)? > 0.99);
/// assert_eq!(fleet.mean(Measure::Ccc)?.value, -1.0);
/// assert_eq!(fleet.within(Measure::Ccc)?, -1.0);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Totals {
    header: Header,
    /// An evaluator in which a device can be read on its way in, and then the table.
    cells: [u64],
}

/// Adding a device takes two steps, so that firmware's stack holds one at a time.
impl Header {
    #[inline]
    fn add_to_groups(&mut self, device: &Evaluator) -> Result<()> {
        if device.count() > Totals::CAPACITY.saturating_sub(self.sums.count) {
            return Err(Status::Full);
        }
        // A device that refused all its samples has no measures, but its counters matter most.
        if device.count() == 0 { Ok(()) } else { self.groups.add(device) }
    }

    #[inline]
    fn pool(&mut self, device: &Evaluator, table: &mut [u64]) {
        self.devices = self.devices.saturating_add(1);
        self.counters.merge(&device.counters());
        if let Some(theirs) = device.table() {
            LongTable::merge(table, self.extents(), &theirs, self.sums.count);
        }
        self.sums.merge(device.sums());
    }

    fn extents(&self) -> Extents<'_> {
        Extents { intake: &self.intake, finder: &self.finder, levels: self.config.scale().levels() }
    }
}

impl Config {
    /// The bytes that [`Totals`] need, the same on every target. Zero for an invalid config.
    pub const fn totals_size(&self) -> usize {
        self.totals_words() * size_of::<u64>()
    }

    /// [`Config::totals_size`] in `u64`s.
    pub const fn totals_words(&self) -> usize {
        if self.check().is_err() {
            return 0;
        }
        let table = if self.has_ranks() { LongTable::words(&self.for_totals()) } else { 0 };
        HEADER_WORDS + self.for_totals().words() + table
    }

    /// The same scale over the whole stream, with ranks and fixed bins if this has them.
    const fn for_totals(&self) -> Self {
        let config = Self::new(*self.scale());
        if self.has_ranks() {
            config.with_flags(self.flags() & Self::FIXED_BINS)
        } else {
            config.without_ranks()
        }
    }
}

impl Totals {
    /// The most samples that totals hold: 2^40, a little over 10^12.
    pub const CAPACITY: u64 = LongSums::CAPACITY;

    /// Sets up empty totals at the start of `memory`, which needs [`Config::totals_words`] words.
    ///
    /// The devices' own config will do: only its scale, and whether it has ranks and fixed bins,
    /// matter here.
    pub fn init<'a>(memory: &'a mut [u64], config: &Config) -> Result<&'a mut Self> {
        config.check()?;
        let cells = config.totals_words().saturating_sub(HEADER_WORDS);
        let totals: &mut Self = marked::cast_mut(memory, cells)?;
        totals.zero();
        let header = &mut totals.header;
        (header.magic, header.cells, header.config) = (MAGIC, cells as u32, config.for_totals());
        header.intake = Intake::new(config.scale());
        header.finder = LevelFinder::new(config.scale(), &header.intake);
        let table = totals.cells.get_mut(header.config.words()..).unwrap_or_default();
        LongTable::init(table, TableShape::of(&header.config), header.extents());
        Ok(totals)
    }

    /// The totals that [`Totals::init`] left in `memory`, or in memory that this copies.
    pub fn attach(memory: &[u64]) -> Result<&Self> {
        marked::attach(memory, MAGIC)
    }

    /// [`Totals::attach`], for writing.
    pub fn attach_mut(memory: &mut [u64]) -> Result<&mut Self> {
        marked::attach_mut(memory, MAGIC)
    }

    /// As [`Evaluator::cells_after_header`], for bindings.
    #[doc(hidden)]
    #[inline]
    pub fn cells_after_header(first_word: &u64) -> Result<usize> {
        marked::cells(first_word, MAGIC)
    }

    /// Adds an evaluator's samples and counters as one more device, or changes nothing.
    ///
    /// The scales must be [alike](crate::Scale::is_like). Totals with ranks refuse a whole stream
    /// without them as [`Status::NotKept`], so that every figure covers every device.
    pub fn merge(&mut self, device: &Evaluator) -> Result<()> {
        if self.reads_alike(device.config()) {
            self.header.add_to_groups(device)?;
            let table = self.cells.get_mut(self.header.config.words()..).unwrap_or_default();
            self.header.pool(device, table);
            return Ok(());
        }
        self.blank_device()?.merge(device)?;
        self.add_device()
    }

    /// [`Totals::merge`] with the evaluator that a snapshot holds. A sums-only snapshot has no
    /// ranks, so it needs totals [without them](Config::without_ranks), which take either form.
    #[inline]
    pub fn merge_snapshot(&mut self, device: &Snapshot<'_>) -> Result<()> {
        self.blank_device()?.merge_snapshot(device)?;
        self.add_device()
    }

    #[inline(never)]
    fn blank_device(&mut self) -> Result<&mut Evaluator> {
        Evaluator::init(&mut self.cells, &self.header.config)
    }

    /// Whether a device has the very measures that a copy of it here would have.
    fn reads_alike(&self, device: &Config) -> bool {
        let own = self.config();
        own.scale() == device.scale()
            && [device.has_ranks(), device.has_table()] == [own.has_ranks(); 2]
            && device.has_moving_bins() == own.has_moving_bins()
    }

    #[inline]
    fn add_device(&mut self) -> Result<()> {
        self.header.add_to_groups(Evaluator::attach(&self.cells)?)?;
        self.pool_device()
    }

    #[inline(never)]
    fn pool_device(&mut self) -> Result<()> {
        let (device, table) =
            self.cells.split_at_mut_checked(self.header.config.words()).unwrap_or_default();
        self.header.pool(Evaluator::attach(device)?, table);
        Ok(())
    }

    /// The scale, and whether ranks are kept.
    pub fn config(&self) -> &Config {
        &self.header.config
    }

    /// Which values, if any, are ranked by their bin and not by themselves.
    pub fn binning(&self) -> Result<Binning> {
        Ok(kept(self.table())?.grid.binning())
    }

    /// The number of samples.
    pub fn count(&self) -> u64 {
        self.header.sums.count
    }

    /// The number of evaluators and snapshots merged, empty ones included.
    pub fn devices(&self) -> u64 {
        self.header.devices
    }

    /// The refused samples and wild predictions of all the devices.
    pub fn counters(&self) -> Counters {
        self.header.counters
    }

    /// A measure over all the samples, as one stream.
    pub fn pooled(&self, measure: Measure) -> Result<f64> {
        self.measure(measure)
    }

    /// The mean of the devices' own values, and how many devices have one.
    pub fn mean(&self, measure: Measure) -> Result<GroupMean> {
        self.header.groups.mean(measure)
    }

    /// MSE, RMSE, Pearson or CCC with each device's truth and predictions centred on their own
    /// means. Any other measure is [`Status::NotKept`].
    pub fn within(&self, measure: Measure) -> Result<f64> {
        self.header.groups.within(measure)
    }

    pub(crate) fn sums(&self) -> &LongSums {
        &self.header.sums
    }

    #[inline(never)]
    fn table(&self) -> Option<LongTable<'_>> {
        LongTable::new(self.cells.get(self.config().words()..)?, self.header.extents())
    }
}

impl core::fmt::Debug for Totals {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Totals")
            .field("config", self.config())
            .field("devices", &self.devices())
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
