//! The monitor itself: a fixed head, and cells that hold its evaluators and then two rings.

use heapless::{Deque, Vec};
use zerocopy::FromZeros;

use super::alarm::{Alarm, QueuedEvent};
use super::buckets::Buckets;
use super::defaults;
use super::options::{ENTRY_WORDS, HEAD_WORDS, MonitorOptions};
use super::state::{MonitorCounters, State};
use super::wheel::Wheel;
use crate::base::marked;
use crate::bins::Intake;
use crate::{Config, Evaluator, Measure, Result, Status};

/// The most rules that a monitor holds: the 17 that it starts with, and five more.
pub const MAX_RULES: usize = 22;
/// The most events that wait to be polled.
pub const MAX_EVENTS: usize = 16;

/// Marks an initialised monitor.
const MAGIC: u32 = 0x4D4D_4D4D;

/// Words that a monitor can live in: an array, a `Vec` or a borrowed slice.
pub trait Storage: AsRef<[u64]> + AsMut<[u64]> {}

impl<Cells: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Storage for Cells {}

pub(super) type Formulas = fn(&Evaluator, Measure) -> Result<f64>;
pub(super) type Ring = [[u64; ENTRY_WORDS]];

#[derive(Clone)]
#[repr(C, align(8))]
pub(super) struct Head {
    magic: u32,
    cells: u32,
    /// Rises with each change, so that a save in chunks can tell.
    pub revision: u32,
    /// A good truth, with which to convert a prediction that has none.
    pub any_truth: f32,
    pub intake: Intake,
    /// The rank and class formulas, where they are linked on demand.
    pub formulas: Option<Formulas>,
    pub options: MonitorOptions,
    pub buckets: Buckets,
    pub state: State,
    pub events: Deque<QueuedEvent, MAX_EVENTS>,
    pub alarms: Vec<Alarm, MAX_RULES>,
}

const _: () = assert!(size_of::<Head>() <= 8 * HEAD_WORDS);

impl Head {
    /// `Deque::clear` keeps a path to a panic.
    pub fn forget_events(&mut self) {
        while self.events.pop_front().is_some() {}
    }

    /// The ring of waiting predictions, and that of slices.
    pub fn rings<'a>(&self, cells: &'a mut [u64]) -> (&'a mut Ring, &'a mut Ring) {
        let entries = cells.get_mut(self.buckets.words()..).unwrap_or_default().as_chunks_mut().0;
        entries.split_at_mut_checked(self.options.pending as usize).unwrap_or_default()
    }

    #[inline(never)]
    fn set_default_rules(&mut self, config: &Config) {
        self.state.zero();
        self.alarms.clear();
        defaults::rules(config, &self.options, |rule| _ = self.alarms.push(Alarm::new(rule)));
    }

    #[inline(never)]
    fn restart(&mut self, cells: &mut [u64], config: &Config) -> Result<()> {
        self.state.restart(&self.options);
        self.forget_events();
        self.alarms.iter_mut().for_each(|alarm| (alarm.is_bad, alarm.raised) = (0, 0));
        cells.fill(0);
        self.buckets.init(
            cells,
            config,
            Wheel::new(self.options.buckets, self.options.bucket_ticks),
        )
    }
}

/// Scores a model's recent predictions, and raises alarms by rules. Its bytes can be copied.
///
/// Its default rules catch a model that is grossly bad, one that departs from what it has learned
/// to be normal, and a stream that can no longer be scored.
///
/// ```
/// use ordeval::monitor::{Monitor, MonitorOptions};
/// use ordeval::{Config, Scale};
///
/// const CONFIG: Config = Config::new(Scale::AFFECT).without_ranks();
/// // The last ten minutes, on a clock in seconds.
/// const OPTIONS: MonitorOptions = MonitorOptions::DEFAULT.with_buckets(10, 60);
/// let mut monitor = Monitor::new([0; OPTIONS.cells(&CONFIG)]);
/// monitor.init(&CONFIG, &OPTIONS)?;
/// for second in 0..2000 {
///     monitor.push(second, 0.5, 0.25)?;
/// }
/// assert_eq!(monitor.evaluator()?.mae()?, 0.25);
/// let event = monitor.poll().unwrap();
/// assert_eq!(monitor.rule(event.rule.into())?.to_string(), "stuck>1000");
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Monitor<Cells: ?Sized = [u64]> {
    pub(super) head: Head,
    cells: Cells,
}

impl<Cells> Monitor<Cells> {
    /// A monitor that waits for [`Monitor::init`]. It needs [`MonitorOptions::cells`] words.
    #[inline]
    pub const fn new(cells: Cells) -> Self {
        let head = Head {
            magic: 0,
            cells: 0,
            revision: 0,
            any_truth: 0.0,
            intake: zerocopy::transmute!([0u8; size_of::<Intake>()]),
            formulas: None,
            options: MonitorOptions::DEFAULT,
            buckets: Buckets::NONE,
            state: zerocopy::transmute!([0u8; size_of::<State>()]),
            events: Deque::new(),
            alarms: Vec::new(),
        };
        Self { head, cells }
    }
}

impl Monitor {
    /// The length of a monitor's unsized tail, from its first word. Bindings, which have only an
    /// address, need it to make a reference.
    #[doc(hidden)]
    #[inline]
    pub fn cells_after_header(first_word: &u64) -> Result<usize> {
        marked::cells(first_word, MAGIC)
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Sets up an empty monitor with the default rules.
    #[inline]
    pub fn init(&mut self, config: &Config, options: &MonitorOptions) -> Result<()> {
        if options.buckets != 0 {
            self.head.buckets.link();
        }
        self.init_unlinked(config, options)
    }

    /// [`Monitor::init`] for options with no time buckets, which links none of their code.
    #[doc(hidden)]
    #[inline(never)]
    pub fn init_unlinked(&mut self, config: &Config, options: &MonitorOptions) -> Result<()> {
        options.check(config)?;
        let head = &mut self.head;
        let cells = self.cells.as_mut().get_mut(..options.cells(config));
        let cells = cells.ok_or(Status::ShortBuffer)?;
        (head.magic, head.cells) = (MAGIC, cells.len() as u32);
        (head.options, head.revision) = (options.resolved(config), head.revision.wrapping_add(1));
        (head.intake, head.any_truth) = (Intake::new(config.scale()), config.scale().min());
        head.set_default_rules(config);
        head.restart(cells, config)
    }

    /// Forgets the samples, the clock, the counters, the alarms and the events. The rules and all
    /// that was learned stay, and a fit goes on, so a reference may span several recordings.
    pub fn reset(&mut self) -> Result<()> {
        let config = *self.evaluator()?.config();
        let (head, cells) = self.parts()?;
        head.restart(cells, &config)
    }

    /// The samples being scored, for reading any measure, merging or saving.
    #[inline]
    pub fn evaluator(&self) -> Result<&Evaluator> {
        Evaluator::attach(self.cells()?)
    }

    /// The options, with each default written out.
    pub fn options(&self) -> &MonitorOptions {
        &self.head.options
    }

    /// What the monitor has been given since its last reset.
    pub fn counters(&self) -> MonitorCounters {
        self.head.state.counters
    }

    pub(super) fn cells(&self) -> Result<&[u64]> {
        let cells = self.cells.as_ref().get(..self.head.cells as usize);
        cells.filter(|_| self.head.magic == MAGIC).ok_or(Status::NotInitialised)
    }

    /// The head and the cells, for a change.
    #[inline]
    pub(super) fn parts(&mut self) -> Result<(&mut Head, &mut [u64])> {
        let head = &mut self.head;
        let cells = self.cells.as_mut().get_mut(..head.cells as usize);
        let cells = cells.filter(|_| head.magic == MAGIC).ok_or(Status::NotInitialised)?;
        head.revision = head.revision.wrapping_add(1);
        Ok((head, cells))
    }
}

impl<Cells: Storage + ?Sized> core::fmt::Debug for Monitor<Cells> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Monitor")
            .field("evaluator", &self.evaluator())
            .field("counters", &self.counters())
            .finish_non_exhaustive()
    }
}
