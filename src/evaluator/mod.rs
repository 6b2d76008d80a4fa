//! The one object that most users need.

mod batch;
mod blocks;
mod column;
mod interval;
mod kendall;
mod measures;
mod memory;
mod merge;
mod push;
mod read;
mod snapshots;
mod statistics;
mod window;
mod window_reads;

pub use column::{Column, Number};
pub use memory::Memory;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::base::layout::{HEADER_WORDS, Layout, TableShape};
use crate::base::marked;
use crate::bins::{Extents, Intake, LevelFinder};
use crate::state::sums::Sums;
use crate::state::table::rank_table::{RankTable, RankTableMut};
use crate::{Config, Counters, Result};

/// Marks initialised memory. A repeated byte is one instruction's operand on Arm.
const MAGIC: u32 = 0x4F4F_4F4F;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(8))]
struct Header {
    magic: u32,
    cells: u32,
    sums: Sums,
    /// Below this count, a usual sample needs only the sums and the table. One test thus covers
    /// "full", "has a window", "ends a block" and "the scale is not direct".
    short_path_until: u32,
    intake: Intake,
    finder: LevelFinder,
    layout: Layout,
    config: Config,
    /// Likewise for a sample whose prediction is an integer.
    integer_path_until: u32,
    counters: Counters,
}

const _: () = assert!(size_of::<Header>() == 8 * HEADER_WORDS);

impl Header {
    #[inline(always)]
    fn extents(&self) -> Extents<'_> {
        Extents { intake: &self.intake, finder: &self.finder, levels: self.config.scale().levels() }
    }
}

/// Scores predictions against truth one sample at a time, in the caller's memory.
///
/// Batching and the CPU change no bit of a result. Nor do order and merging, but for the rank
/// measures of [binned](Self::binning) values.
///
/// The type is unsized, like `str`, and holds no pointers: its memory can be moved or copied.
///
/// ```
/// use ordeval::{Config, Memory, Scale};
///
/// const CONFIG: Config = Config::new(Scale::PHQ8);
/// let mut memory = Memory::<{ CONFIG.size() }>::new();
/// let evaluator = memory.init(&CONFIG)?;
/// for (truth, prediction) in [(1.0, 2.0), (2.0, 3.0), (3.0, 4.0)] {
///     evaluator.push(truth, prediction)?;
/// }
/// assert_eq!(evaluator.rmse()?, 1.0);
/// assert_eq!(evaluator.kendall_tau_b()?, 1.0);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Evaluator {
    header: Header,
    cells: [u64],
}

impl Evaluator {
    /// The most samples that a whole-stream evaluator holds: 2^31 - 1.
    pub const CAPACITY: u64 = Sums::CAPACITY as u64;

    /// Sets up an empty evaluator at the start of `memory`, which needs [`Config::words`] words.
    ///
    /// ```
    /// use ordeval::{Config, Evaluator, Scale};
    ///
    /// let config = Config::new(Scale::ordinal(1, 7));
    /// let mut memory = vec![0; config.words()];
    /// assert_eq!(Evaluator::init(&mut memory, &config)?.count(), 0);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    pub fn init<'a>(memory: &'a mut [u64], config: &Config) -> Result<&'a mut Self> {
        config.check()?;
        let layout = Layout::new(config);
        let evaluator: &mut Self = marked::cast_mut(memory, layout.cells())?;
        let header = &mut evaluator.header;
        (header.magic, header.cells) = (MAGIC, layout.cells() as u32);
        (header.config, header.layout) = (*config, layout);
        header.intake = Intake::new(config.scale());
        header.finder = LevelFinder::new(config.scale(), &header.intake);
        evaluator.reset();
        Ok(evaluator)
    }

    /// The evaluator that [`Evaluator::init`] left in `memory`, or in memory that this copies.
    #[inline]
    pub fn attach(memory: &[u64]) -> Result<&Self> {
        marked::attach(memory, MAGIC)
    }

    /// [`Evaluator::attach`], for writing.
    #[inline]
    pub fn attach_mut(memory: &mut [u64]) -> Result<&mut Self> {
        marked::attach_mut(memory, MAGIC)
    }

    /// The length of an evaluator's unsized tail, from its first word. Bindings, which have only
    /// an address, need it to make a reference.
    #[doc(hidden)]
    #[inline(always)]
    pub fn cells_after_header(first_word: &u64) -> Result<usize> {
        marked::cells(first_word, MAGIC)
    }

    /// Forgets every sample and zeroes the counters.
    pub fn reset(&mut self) {
        let header = &mut self.header;
        (header.sums, header.counters) = Default::default();
        self.cells.fill(0);
        if let Some(words) = self.cells.get_mut(header.layout.table()) {
            RankTableMut::init(words, TableShape::of(&header.config), header.extents());
        }
        self.init_window();
        self.choose_push_path();
    }

    /// The config that the evaluator was set up with.
    #[inline]
    pub fn config(&self) -> &Config {
        &self.header.config
    }

    #[inline]
    pub(crate) fn table(&self) -> Option<RankTable<'_>> {
        RankTable::new(self.cells.get(self.header.layout.table())?, self.header.extents())
    }

    pub(crate) fn table_mut(&mut self) -> Option<RankTableMut<'_>> {
        RankTableMut::new(self.cells.get_mut(self.header.layout.table())?, self.header.extents())
    }
}

impl core::fmt::Debug for Evaluator {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Evaluator")
            .field("config", self.config())
            .field("count", &self.count())
            .field("counters", &self.counters())
            .finish_non_exhaustive()
    }
}
