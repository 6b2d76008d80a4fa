//! Everything that has been scored, and how far into the input that is.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use ordeval::monitor::{Monitor, MonitorOptions, Rule};
use ordeval::{Config, Scale, Status};

use super::alarms;
use super::follow::Position;
use super::options::{Arguments, Span};
use super::stream::Stream;
use crate::memory::ensure_room;
use crate::output::counted;

/// The most pairs of columns.
const MAX_STREAMS: usize = 64;
/// An alarm on exact ranks costs a pass over the window for each row, so longer windows bin theirs.
const MAX_EXACT_WINDOW: u32 = 2000;
const LONGEST_WINDOW: &str = "a window is at most 16,777,216 rows and 2 GiB";
const BUCKETS: u32 = 10;

/// What the reader has to tell, besides the scores.
pub(super) enum Message {
    Alarm {
        names: [String; 2],
        rule: String,
        raised: bool,
        value: f64,
        row: u64,
    },
    Notice(String),
    /// A line of JSON.
    Report(String),
    End(Result<()>),
}

pub(super) struct Session {
    pub scale: Scale,
    pub window: Span,
    /// An empty monitor with its rules, for each stream to copy.
    pub blank: Monitor<Vec<u64>>,
    /// The bytes that each stream takes.
    stream_size: usize,
    /// The window that each stream keeps beside its monitor, if the alarms need no ranks.
    ranked_window: Option<Config>,
    /// Empty until the input has shown its columns.
    pub streams: Vec<Stream>,
    /// How many columns the input has.
    pub width: usize,
    /// Rows read, unreadable ones included.
    pub rows: u64,
    pub unreadable: u64,
    pub position: Position,
    /// Milliseconds since the start.
    pub now: u64,
    pub is_save_failing: bool,
}

impl Session {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let (scale, window) = (arguments.scale()?, arguments.window);
        let (whole, plain) = (Config::new(scale), MonitorOptions::DEFAULT);
        let (config, options) = match window {
            Span::Rows(rows @ ..=MAX_EXACT_WINDOW) => (whole.with_window(rows), plain),
            Span::Rows(rows) => (whole.with_window(rows).with_window_table(), plain),
            Span::Time(time) => {
                let ticks = (time.as_millis() as u64).div_ceil(BUCKETS.into());
                (whole, plain.with_buckets(BUCKETS, ticks))
            }
        };
        config.check().ok().context(LONGEST_WINDOW)?;
        let is_unranked = config.has_window() && !arguments.alarms.iter().any(alarms::needs_ranks);
        let ranked_window = is_unranked.then_some(config);
        let config =
            if is_unranked { whole.with_window(config.window()).without_ranks() } else { config };
        let monitor_size = size_of::<u64>() * options.cells(&config);
        ensure_room(monitor_size, "this --window and --levels")?;
        let mut blank = Monitor::new(vec![0; options.cells(&config)]);
        blank.init(&config, &options).ok().context(LONGEST_WINDOW)?;
        let defaults: Vec<Rule> = blank.rules().copied().collect();
        let rules = alarms::rules(&defaults, arguments)?;
        blank.set_rules(&rules).context("an --alarm cannot be judged on this scale")?;
        Ok(Self {
            scale,
            window,
            blank,
            stream_size: monitor_size + whole.size() + ranked_window.map_or(0, |own| own.size()),
            ranked_window,
            streams: Vec::new(),
            width: 0,
            rows: 0,
            unreadable: 0,
            position: Position::default(),
            now: 0,
            is_save_failing: false,
        })
    }

    /// Call it before adding so many streams.
    pub fn check_room_for(&self, streams: usize) -> Result<()> {
        ensure!(streams <= MAX_STREAMS, "the limit is {MAX_STREAMS} pairs of columns");
        let purpose = format!("{} of this --window and --levels", counted(streams, "stream"));
        ensure_room(streams.saturating_mul(self.stream_size), purpose)
    }

    pub fn add_stream(&mut self, names: [String; 2], columns: [usize; 2]) -> Result<&mut Stream> {
        ensure!(
            self.streams.iter().all(|stream| stream.names != names),
            "two pairs of columns are both named '{}' and '{}'",
            names[0],
            names[1]
        );
        let place = self.streams.len();
        self.streams.push(Stream::new(names, columns, self.blank.clone(), self.ranked_window)?);
        Ok(&mut self.streams[place])
    }

    /// Scores a row: for each stream, its truth if it has one, and its prediction. Gives the first
    /// stream that refused its sample, and why.
    #[inline]
    pub fn push(
        &mut self,
        samples: &[(Option<f32>, f32)],
        messages: &mut Vec<Message>,
    ) -> Result<Option<(usize, Status)>> {
        let mut refusal = None;
        for (place, (stream, &sample)) in self.streams.iter_mut().zip(samples).enumerate() {
            refusal =
                refusal.or(stream.push(self.now, sample, messages)?.map(|status| (place, status)));
            stream.collect_alarms(self.rows, messages);
        }
        Ok(refusal)
    }

    /// Brings every score up to the last row.
    pub fn catch_up(&mut self) -> Result<()> {
        self.streams.iter_mut().try_for_each(Stream::catch_up)
    }

    /// Lets old buckets expire, and checks the rules.
    pub fn tick(&mut self) -> Result<Vec<Message>> {
        let mut messages = Vec::new();
        for stream in &mut self.streams {
            stream.monitor.tick(self.now)?;
            stream.collect_alarms(self.rows, &mut messages);
        }
        Ok(messages)
    }
}

/// A row changes the scores and the position under one lock, so any save is consistent.
#[derive(Clone)]
pub(super) struct Shared(Arc<Mutex<Session>>);

impl Shared {
    pub fn new(session: Session) -> Self {
        Self(Arc::new(Mutex::new(session)))
    }

    /// The session with every score up to date.
    pub fn scored(&self) -> Result<MutexGuard<'_, Session>> {
        let mut session = self.lock();
        session.catch_up()?;
        Ok(session)
    }

    /// The session, whose latest samples only the alarms may have seen.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
