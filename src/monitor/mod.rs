//! Watches a live model: recent scores, labels that come late, rarely or never, and alarms.

mod alarm;
mod buckets;
mod feed;
mod fit;
mod judge;
mod late;
mod options;
mod rare;
mod recent;
mod rule;
mod watch;
mod wheel;

pub use alarm::{Event, Verdict};
pub use feed::{Joined, MonitorCounters};
pub use fit::FIT_MARGIN;
use heapless::{Deque, Vec};
pub use options::MonitorOptions;
pub use rule::{Rule, Signal, Subject, Trigger};
pub use watch::PredictionHistogram;

use self::alarm::Alarm;
use self::buckets::Buckets;
use self::late::Pending;
use self::rare::Slices;
use self::recent::Recent;
use self::watch::Watch;
use self::wheel::Wheel;
use crate::base::marked;
use crate::bins::Intake;
use crate::{Config, Evaluator, Result, Status};

/// The most rules that a monitor holds.
pub const MAX_RULES: usize = 10;
/// The most events that wait to be polled.
pub const MAX_EVENTS: usize = 16;

/// Marks an initialised monitor.
const MAGIC: u32 = 0x4D4D_4D4D;

/// Words that a monitor can live in: an array, a `Vec` or a borrowed slice.
pub trait Storage: AsRef<[u64]> + AsMut<[u64]> {}

impl<Cells: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Storage for Cells {}

#[derive(Clone)]
#[repr(C, align(8))]
struct Head {
    magic: u32,
    cells: u32,
    now: u64,
    /// Whether `now` came from the caller.
    started: bool,
    fitting: bool,
    until_check: u32,
    last_prediction: u64,
    /// When the evaluator last stopped being empty.
    first_scored: u64,
    last_scored: u64,
    intake: Option<Intake>,
    /// A good truth, with which to convert a prediction that has none.
    any_truth: f32,
    options: MonitorOptions,
    counters: MonitorCounters,
    buckets: Buckets,
    pending: Pending,
    slices: Slices,
    recent: Recent,
    watch: Watch,
    reference: PredictionHistogram,
    events: Deque<Event, MAX_EVENTS>,
    alarms: Vec<Alarm, MAX_RULES>,
}

const _: () = assert!(size_of::<Head>() <= 8 * options::HEAD_WORDS);

impl Head {
    /// `Deque::clear` keeps a path to a panic.
    fn forget_events(&mut self) {
        while self.events.pop_front().is_some() {}
    }
}

/// Scores a model's recent predictions, and raises alarms by rules. It holds no pointers.
///
/// It starts with rules for stuck output, RMSE, CCC, no better than chance, and NaN output.
///
/// ```
/// use ordeval::monitor::{Monitor, MonitorOptions, Signal};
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
/// assert!(event.raised && event.subject == Signal::Stuck as u32);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Monitor<Cells: ?Sized = [u64]> {
    head: Head,
    cells: Cells,
}

impl<Cells> Monitor<Cells> {
    /// A monitor that waits for [`Monitor::init`]. It needs [`MonitorOptions::cells`] words.
    #[inline(always)]
    pub const fn new(cells: Cells) -> Self {
        let head = Head {
            magic: 0,
            cells: 0,
            now: 0,
            started: false,
            fitting: false,
            until_check: 0,
            last_prediction: 0,
            first_scored: 0,
            last_scored: 0,
            intake: None,
            any_truth: 0.0,
            options: MonitorOptions::DEFAULT,
            counters: MonitorCounters::ZERO,
            buckets: Buckets::NONE,
            pending: Pending::EMPTY,
            slices: Slices(Wheel::new(0, 0)),
            recent: Recent::new(1),
            watch: Watch::new(0, 0, 0.0),
            reference: PredictionHistogram::EMPTY,
            events: Deque::new(),
            alarms: Vec::new(),
        };
        Self { head, cells }
    }
}

impl Monitor {
    /// The length of a monitor's unsized tail, from its first word. Bindings, which have only an
    /// address, need it to make a reference.
    #[inline(always)]
    pub fn cells_after_header(first_word: &u64) -> Result<usize> {
        marked::cells(first_word, MAGIC)
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Sets up an empty monitor with the default rules.
    pub fn init(&mut self, config: &Config, options: &MonitorOptions) -> Result<()> {
        options.check(config)?;
        let (head, cells) = (&mut self.head, options.cells(config));
        if self.cells.as_ref().len() < cells {
            return Err(Status::ShortBuffer);
        }
        (head.magic, head.cells, head.options) = (MAGIC, cells as u32, options.resolved(config));
        (head.reference, head.fitting) = (PredictionHistogram::EMPTY, false);
        self.restart(config)?;
        self.set_default_rules(config)
    }

    /// Forgets the samples, the clock, the counters, the alarms and the events. The rules and the
    /// reference stay, and a fit goes on, so a reference may span several recordings.
    pub fn reset(&mut self) -> Result<()> {
        let config = *self.evaluator()?.config();
        self.restart(&config)
    }

    /// Out of line, like the next, so that their frames are never on the stack together.
    #[inline(never)]
    fn restart(&mut self, config: &Config) -> Result<()> {
        let (head, cells) = self.parts()?;
        let (options, intake) = (&head.options, Intake::new(config.scale()));
        (head.now, head.last_prediction, head.last_scored, head.started) = (0, 0, 0, false);
        head.first_scored = 0;
        (head.until_check, head.counters) = (options.check_every, MonitorCounters::ZERO);
        (head.intake, head.any_truth) = (Some(intake), config.scale().min());
        head.buckets = Buckets::new(options.buckets, options.bucket_ticks, config);
        head.pending = Pending::EMPTY;
        head.slices = Slices(Wheel::new(options.slices, options.slice_ticks));
        head.recent = Recent::new(options.recent);
        let longest_run = head.watch.longest_run;
        head.watch = Watch::new(options.horizon, intake.grid.span, options.stuck_tolerance);
        head.watch.longest_run = longest_run;
        head.forget_events();
        for alarm in &mut head.alarms {
            alarm.raised = false;
            alarm.interrupt();
        }
        cells.fill(0);
        head.buckets.init(cells, config)
    }

    #[inline(never)]
    fn set_default_rules(&mut self, config: &Config) -> Result<()> {
        self.head.alarms.clear();
        let rules = Rule::defaults(config, &self.head.options);
        rules.iter().try_for_each(|rule| self.head.append(rule, rule.check()?))
    }

    /// The samples being scored, for reading any measure, merging or saving.
    #[inline]
    pub fn evaluator(&self) -> Result<&Evaluator> {
        if self.head.magic != MAGIC {
            return Err(Status::NotInitialised);
        }
        Evaluator::attach(self.cells.as_ref())
    }

    /// The options, with each default written out.
    pub fn options(&self) -> &MonitorOptions {
        &self.head.options
    }

    /// What the monitor has been given since its last reset.
    pub fn counters(&self) -> MonitorCounters {
        self.head.counters
    }

    #[inline(always)]
    fn parts(&mut self) -> Result<(&mut Head, &mut [u64])> {
        match self.cells.as_mut().get_mut(..self.head.cells as usize) {
            Some(cells) if self.head.magic == MAGIC => Ok((&mut self.head, cells)),
            _ => Err(Status::NotInitialised),
        }
    }
}

impl<Cells: Storage + ?Sized> core::fmt::Debug for Monitor<Cells> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("Monitor")
            .field("evaluator", &self.evaluator())
            .field("counters", &self.counters())
            .field("raised", &self.raised())
            .finish_non_exhaustive()
    }
}
