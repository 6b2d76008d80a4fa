//! Everything that has been scored, and how far into the input that is.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use ordeval::monitor::{Monitor, MonitorOptions, Rule};
use ordeval::{Config, Scale, Status};

use super::alarms;
use super::message::Message;
use super::options::Arguments;
use super::position::Position;
use super::span::Span;
use super::stream::Stream;
use crate::memory::ensure_room;
use crate::output::counted;

/// The most pairs of columns.
const MAX_STREAMS: usize = 64;
const LONGEST_WINDOW: &str = "a window is at most 16,777,216 rows and 2 GiB";
const BUCKETS: u32 = 10;

pub(super) struct Session {
    pub arguments: Arguments,
    /// The scale of a new stream, and of its standby if it has one.
    pub scales: Vec<Scale>,
    pub window: Span,
    /// Empty until the input has shown its columns.
    pub streams: Vec<Stream>,
    /// For each stream whose truth has been whole numbers so far, its samples on the continuous
    /// scale. That takes over at the first fraction.
    pub standbys: Vec<Option<Stream>>,
    /// Notices that wait to be told.
    pub notices: Vec<String>,
    /// How many columns the input has.
    pub width: usize,
    /// Rows read, unreadable ones included.
    pub rows: u64,
    pub unreadable: u64,
    /// Lines of a log that were no rows.
    pub skipped_lines: u64,
    /// The lines since the last read of the input that held a row.
    pub lines_since_row: u64,
    pub position: Position,
    /// Milliseconds since the first start with this state.
    pub now: u64,
    /// The rows are a healthy reference.
    pub is_fitting: bool,
    /// The monitors that were fitted to one, for streams of these names to start from.
    pub fitted: Vec<([String; 2], Monitor<Vec<u64>>)>,
    pub is_save_failing: bool,
    /// The watch is ending, and takes no more rows.
    pub is_closed: bool,
}

/// The parts of a stream on one scale.
struct Plan {
    config: Config,
    options: MonitorOptions,
    /// The window that it keeps beside its monitor, if the alarms need no ranks.
    ranked_window: Option<Config>,
}

impl Plan {
    fn new(arguments: &Arguments, scale: Scale) -> Result<Self> {
        let (whole, plain) = (Config::new(scale), MonitorOptions::DEFAULT);
        let (config, options) = match arguments.window {
            Span::Rows(rows) => (whole.with_window(rows), plain),
            Span::Time(time) => {
                let ticks = (time.as_millis() as u64).div_ceil(BUCKETS.into());
                (whole, plain.with_buckets(BUCKETS, ticks))
            }
        };
        config.check().ok().context(LONGEST_WINDOW)?;
        let needs_ranks = arguments.alarms.alarms.iter().any(alarms::needs_ranks);
        let is_unranked = config.has_window() && !needs_ranks;
        let ranked_window = is_unranked.then_some(config);
        let config =
            if is_unranked { whole.with_window(config.window()).without_ranks() } else { config };
        Ok(Self { config, options, ranked_window })
    }

    /// In bytes, with the samples that may wait for the ranked window.
    fn size(&self) -> usize {
        size_of::<u64>() * self.options.cells(&self.config)
            + Config::new(*self.config.scale()).size()
            + self.ranked_window.map_or(0, |own| own.size() + 8 * own.window() as usize)
    }

    /// An empty monitor with its rules.
    fn monitor(&self, arguments: &Arguments) -> Result<Monitor<Vec<u64>>> {
        ensure_room(self.size(), "this --window and --levels")?;
        let mut monitor = Monitor::new(vec![0; self.options.cells(&self.config)]);
        monitor.init(&self.config, &self.options).ok().context(LONGEST_WINDOW)?;
        let defaults: Vec<Rule> = monitor.rules().collect();
        let rules = alarms::rules(&defaults, &arguments.alarms)?;
        monitor.set_rules(&rules).context("an --alarm cannot be judged on this scale")?;
        Ok(monitor)
    }
}

impl Session {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let scales = arguments.scales()?;
        // Options that cannot be met are refused now, not when the first row comes.
        for &scale in &scales {
            Plan::new(arguments, scale)?.monitor(arguments)?;
        }
        Ok(Self {
            arguments: arguments.clone(),
            scales,
            window: arguments.window,
            streams: Vec::new(),
            standbys: Vec::new(),
            notices: Vec::new(),
            width: 0,
            rows: 0,
            unreadable: 0,
            skipped_lines: 0,
            lines_since_row: 0,
            position: Position::default(),
            now: 0,
            is_fitting: false,
            fitted: Vec::new(),
            is_save_failing: false,
            is_closed: false,
        })
    }

    /// Call it before adding so many streams.
    pub fn check_room_for(&self, streams: usize) -> Result<()> {
        ensure!(streams <= MAX_STREAMS, "the limit is {MAX_STREAMS} pairs of columns");
        let sizes = self.scales.iter().map(|&scale| Ok(Plan::new(&self.arguments, scale)?.size()));
        let purpose = format!("{} of this --window and --levels", counted(streams, "stream"));
        ensure_room(streams.saturating_mul(sizes.sum::<Result<usize>>()?), purpose)
    }

    pub fn new_stream(
        &self,
        names: &[String; 2],
        columns: [usize; 2],
        scale: Scale,
    ) -> Result<Stream> {
        let plan = Plan::new(&self.arguments, scale)?;
        let mut monitor = plan.monitor(&self.arguments)?;
        if self.is_fitting {
            monitor.start_fit()?;
        }
        // One pair of columns in the reference serves under any names.
        let is_alone = self.fitted.iter().all(|(own, _)| *own == self.fitted[0].0);
        let mut fitted = self.fitted.iter().filter(|(own, _)| is_alone || own == names).peekable();
        let [truth, prediction] = names;
        ensure!(
            is_alone || fitted.peek().is_some(),
            "the reference has no columns '{truth}' and '{prediction}'"
        );
        for (_, fitted) in fitted {
            if *fitted.evaluator()?.config() == plan.config {
                monitor = fitted.clone();
            }
        }
        Stream::new(names.clone(), columns, monitor, plan.ranked_window)
    }

    /// Adds an empty stream.
    pub fn add_stream(&mut self, names: [String; 2], columns: [usize; 2]) -> Result<()> {
        let new = |&scale: &Scale| self.new_stream(&names, columns, scale);
        self.add(new(&self.scales[0])?, self.scales.get(1).map(new).transpose()?)
    }

    pub fn add(&mut self, stream: Stream, standby: Option<Stream>) -> Result<()> {
        let [truth, prediction] = &stream.names;
        ensure!(
            self.streams.iter().all(|other| other.names != stream.names),
            "two pairs of columns are both named '{truth}' and '{prediction}'"
        );
        self.streams.push(stream);
        self.standbys.push(standby);
        Ok(())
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
        for (place, &sample) in samples.iter().enumerate() {
            if self.standbys[place].is_some() {
                self.push_to_standby(place, sample, messages)?;
            }
            let stream = &mut self.streams[place];
            refusal =
                refusal.or(stream.push(self.now, sample, messages)?.map(|status| (place, status)));
            stream.collect_alarms(self.rows, messages);
        }
        Ok(refusal)
    }

    /// Counts a row that could not be read.
    pub fn skip(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        self.unreadable += 1;
        let now = self.now;
        self.tell_monitors(messages, |monitor| monitor.skip(now))
    }

    /// Scores a sample on the standby, or lets that take over if the truth has a fraction.
    fn push_to_standby(
        &mut self,
        place: usize,
        sample: (Option<f32>, f32),
        messages: &mut Vec<Message>,
    ) -> Result<()> {
        let range = self.scales[0].min()..=self.scales[0].max();
        let has_fraction =
            sample.0.is_some_and(|truth| truth != truth as i32 as f32 && range.contains(&truth));
        let (stream, standby) = (&mut self.streams[place], &mut self.standbys[place]);
        if let Some(standby) = standby.take_if(|_| has_fraction) {
            stream.give_way_to(standby, self.rows, messages)?;
        } else if let Some(standby) = standby {
            standby.push(self.now, sample, &mut Vec::new())?;
            standby.collect_alarms(self.rows, &mut Vec::new());
        }
        Ok(())
    }

    /// Brings every score up to the last row.
    pub fn catch_up(&mut self) -> Result<()> {
        let standbys = self.standbys.iter_mut().flatten();
        self.streams.iter_mut().chain(standbys).try_for_each(Stream::catch_up)
    }

    /// The notices about the scale that have not been given yet.
    pub fn cautions(&mut self) -> Vec<Message> {
        self.notices.extend(self.streams.iter_mut().filter_map(Stream::caution));
        self.notices.drain(..).map(Message::Notice).collect()
    }

    /// Lets old buckets expire, and checks the rules.
    pub fn tick(&mut self) -> Result<Vec<Message>> {
        let (now, mut messages) = (self.now, Vec::new());
        self.tell_monitors(&mut messages, |monitor| monitor.tick(now))?;
        Ok(messages)
    }

    /// Tells every monitor something, and collects the alarms of those that are not on standby.
    fn tell_monitors(
        &mut self,
        messages: &mut Vec<Message>,
        tell: impl Fn(&mut Monitor<Vec<u64>>) -> ordeval::Result<()>,
    ) -> Result<()> {
        for stream in &mut self.streams {
            tell(&mut stream.monitor)?;
            stream.collect_alarms(self.rows, messages);
        }
        for standby in self.standbys.iter_mut().flatten() {
            tell(&mut standby.monitor)?;
            standby.collect_alarms(self.rows, &mut Vec::new());
        }
        Ok(())
    }

    /// Changes whenever a saved state would: with a row, or with an alarm.
    pub fn progress(&self) -> (u64, Vec<u32>) {
        let raised = self.streams.iter().map(|stream| stream.monitor.raised());
        (self.rows, raised.filter(|_| self.rows > 0).collect())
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
