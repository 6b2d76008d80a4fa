//! Everything that has been scored, and how far into the input that is.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use ordeval::monitor::{Monitor, MonitorOptions, Rule};
use ordeval::{Config, Evaluator, Scale, Status};

use super::alarms;
use super::follow::Position;
use super::options::{Arguments, Span};
use crate::memory::ensure_room;
use crate::output::counted;

/// The most pairs of columns.
const MAX_STREAMS: usize = 64;
/// Exact ranks cost a pass over the window for each row, so longer windows bin theirs.
const MAX_EXACT_WINDOW: u32 = 2000;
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

/// A column of truth and its column of predictions.
pub(super) struct Stream {
    pub names: [String; 2],
    pub columns: [usize; 2],
    pub monitor: Monitor<Vec<u64>>,
    total: Vec<u64>,
    pub missing_truth: u64,
}

impl Stream {
    pub fn title(&self) -> String {
        format!("{} against {}", self.names[1], self.names[0])
    }

    /// The window, and the whole stream.
    pub fn scopes(&self) -> ordeval::Result<[&Evaluator; 2]> {
        Ok([self.monitor.evaluator()?, Evaluator::attach(&self.total)?])
    }

    pub fn total_mut(&mut self) -> ordeval::Result<&mut Evaluator> {
        Evaluator::attach_mut(&mut self.total)
    }

    /// Each rule as text, whether its alarm is raised, and its reading or why it cannot judge.
    pub fn verdicts(&self) -> impl Iterator<Item = (String, bool, ordeval::Result<f64>)> {
        self.monitor.rules().enumerate().filter_map(|(index, rule)| {
            let verdict = self.monitor.verdict(index).ok()?;
            let value = alarms::reading(rule, verdict.value);
            let reading =
                if verdict.reason == Status::Ok { Ok(value) } else { Err(verdict.reason) };
            Some((alarms::text(rule), verdict.raised, reading))
        })
    }

    #[inline]
    fn collect_alarms(&mut self, row: u64, messages: &mut Vec<Message>) {
        while let Some(event) = self.monitor.poll() {
            let Some(rule) = self.monitor.rules().nth(event.rule.into()) else { continue };
            let (value, rule) = (alarms::reading(rule, event.value), alarms::text(rule));
            let (names, raised) = (self.names.clone(), event.raised);
            messages.push(Message::Alarm { names, rule, raised, value, row });
        }
    }
}

pub(super) struct Session {
    pub scale: Scale,
    pub window: Span,
    /// An empty monitor with its rules, for each stream to copy.
    pub blank: Monitor<Vec<u64>>,
    /// The bytes that each stream takes.
    stream_size: usize,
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
        let monitor_size = size_of::<u64>() * options.cells(&config);
        ensure_room(monitor_size, "this --window and --levels")?;
        let mut blank = Monitor::new(vec![0; options.cells(&config)]);
        blank
            .init(&config, &options)
            .ok()
            .context("a window is at most 16,777,216 rows and 2 GiB")?;
        let defaults: Vec<Rule> = blank.rules().copied().collect();
        let rules = alarms::rules(&defaults, arguments)?;
        blank.set_rules(&rules).context("an --alarm cannot be judged on this scale")?;
        Ok(Self {
            scale,
            window,
            blank,
            stream_size: monitor_size + whole.size(),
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
        let config = Config::new(self.scale);
        let (mut total, monitor) = (vec![0; config.words()], self.blank.clone());
        Evaluator::init(&mut total, &config)?;
        let place = self.streams.len();
        self.streams.push(Stream { names, columns, monitor, total, missing_truth: 0 });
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
        for (place, (stream, &(truth, prediction))) in
            self.streams.iter_mut().zip(samples).enumerate()
        {
            let outcome = if let Some(truth) = truth {
                let total = stream.total_mut()?;
                if total.count() == Evaluator::CAPACITY {
                    total.reset();
                    messages.push(Message::Notice("the totals are full, and start again".into()));
                }
                total.push_status(truth, prediction);
                stream.monitor.push(self.now, truth, prediction)
            } else {
                stream.missing_truth += 1;
                stream.monitor.predict(self.now, prediction)
            };
            refusal = refusal.or(outcome.err().map(|status| (place, status)));
            stream.collect_alarms(self.rows, messages);
        }
        Ok(refusal)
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

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
