//! Reads a saved monitor. All of it is checked before any of it is loaded, so that a refusal
//! changes nothing. The checks take one part at a time, since the whole would not fit a small stack.

use core::mem::offset_of;

use zerocopy::{FromBytes, IntoBytes};

use super::alarm::{Alarm, QueuedEvent};
use super::head::{Head, MAX_EVENTS, MAX_RULES, Monitor, Storage};
use super::late::Pending;
use super::options::ENTRY_WORDS;
use super::predictions::{PredictionHistogram, Predictions};
use super::samples::Samples;
use super::save::{CRC_SIZE, IS_LITTLE_ENDIAN, MAGIC, NO_SNAPSHOT, SavedHeader, VERSION};
use super::state::State;
use super::wheel::Wheel;
use crate::arch::checksum;
use crate::{Evaluator, Result, Snapshot, SnapshotTag, Status};

const INCONSISTENT: Status = Status::SnapshotInconsistent;

/// A saved monitor whose length, CRC and version are sound.
#[derive(Clone, Copy, Debug)]
pub struct SavedMonitor<'a> {
    bytes: &'a [u8],
}

impl<'a> SavedMonitor<'a> {
    /// The saved monitor at the start of `bytes`, which may go on, as a flash slot does.
    #[inline(never)]
    pub fn find(bytes: &'a [u8]) -> Result<Self> {
        const DAMAGED: Status = Status::SnapshotDamaged;
        let ([_, version, length], _) = <[[u8; 4]; 3]>::read_from_prefix(bytes).or(Err(DAMAGED))?;
        let bytes = bytes.get(..u32::from_le_bytes(length) as usize).ok_or(DAMAGED)?;
        let (content, crc) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        if !content.starts_with(&MAGIC) || checksum::extend(0, content) != u32::from_le_bytes(*crc)
        {
            return Err(DAMAGED);
        }
        match u32::from_le_bytes(version) {
            _ if !IS_LITTLE_ENDIAN => Err(Status::NotBuilt),
            VERSION if content.len() >= size_of::<SavedHeader>() => Ok(Self { bytes }),
            0 | VERSION => Err(INCONSISTENT),
            _ => Err(Status::SnapshotTooNew),
        }
    }

    /// Its bytes, for [`Monitor::restore`].
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The tag that it was saved with.
    pub fn tag(&self) -> SnapshotTag {
        let tag = part(self.bytes, offset_of!(SavedHeader, tag));
        let [device, model_version, sequence]: [u64; 3] = tag;
        SnapshotTag { device, model_version, sequence }
    }
}

/// The part at `offset`, in bytes that are known to be long enough.
fn part<T: FromBytes>(bytes: &[u8], offset: usize) -> T {
    let found = T::read_from_prefix(bytes.get(offset..).unwrap_or_default());
    found.map_or_else(|_| T::new_zeroed(), |(part, _)| part)
}

fn records<T: FromBytes>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(|record| part(record, 0))
}

fn require(condition: bool, otherwise: Status) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// A saved monitor, cut into its sections.
struct Sections<'a> {
    buckets: Wheel,
    state: &'a [u8],
    alarms: &'a [u8],
    events: &'a [u8],
    waiting: &'a [u8],
    slices: &'a [u8],
    snapshots: &'a [u8],
}

/// Cuts the next snapshot off `rest`. An empty bucket has none.
#[inline(never)]
fn next_snapshot<'a>(rest: &mut &'a [u8]) -> Result<Option<Snapshot<'a>>> {
    if let Some(after) = rest.strip_prefix(&NO_SNAPSHOT) {
        *rest = after;
        return Ok(None);
    }
    let bytes = Snapshot::stated_length(rest).ok().and_then(|length| rest.split_off(..length));
    match Snapshot::open(bytes.ok_or(INCONSISTENT)?) {
        Err(Status::SnapshotDamaged) => Err(INCONSISTENT),
        opened => opened.map(Some),
    }
}

impl Head {
    #[inline(never)]
    fn sections<'a>(&self, bytes: &'a [u8]) -> Result<Sections<'a>> {
        require(SavedMonitor::find(bytes)?.bytes.len() == bytes.len(), Status::SnapshotDamaged)?;
        let mut rest = bytes.split_last_chunk::<CRC_SIZE>().ok_or(INCONSISTENT)?.0;
        let mut cut = |count: u32, size: usize| {
            rest.split_off(..(count as usize).saturating_mul(size)).ok_or(INCONSISTENT)
        };
        let header: SavedHeader = part(cut(1, size_of::<SavedHeader>())?, 0);
        let (state, options) = (cut(1, size_of::<State>())?, &self.options);
        let is_alike = (header.pending, header.horizon) == (options.pending, options.horizon)
            && self.buckets.wheel.is_like(&header.buckets)
            && self.state.slices.0.is_like(&part(state, offset_of!(State, slices)));
        require(is_alike, Status::SnapshotUnlikeConfig)?;
        let pending: Pending = part(state, offset_of!(State, pending));
        let fits =
            usize::from(header.rules) <= MAX_RULES && usize::from(header.events) <= MAX_EVENTS;
        require(fits && pending.is_possible(options.pending), INCONSISTENT)?;
        Ok(Sections {
            buckets: header.buckets,
            state,
            alarms: cut(header.rules.into(), size_of::<Alarm>())?,
            events: cut(header.events.into(), size_of::<QueuedEvent>())?,
            waiting: cut(pending.length, 8 * ENTRY_WORDS)?,
            slices: cut(options.slices, 8 * ENTRY_WORDS)?,
            snapshots: rest,
        })
    }

    /// Refuses counts and sums that a later call could overflow.
    #[inline(never)]
    fn check_state(&self, state: &[u8]) -> Result<()> {
        let counters = state.get(offset_of!(State, counters)..offset_of!(State, prediction_gaps));
        let (samples, predictions) = (offset_of!(State, samples), offset_of!(State, predictions));
        let is_possible = records::<u64>(counters.unwrap_or_default())
            .all(|count| count >> 62 == 0)
            && part::<Samples>(state, samples).is_possible(self.options.label_block())
            && part::<Predictions>(state, predictions).is_possible(self.options.prediction_block())
            && part::<PredictionHistogram>(state, offset_of!(State, reference)).total()
                <= PredictionHistogram::CAPACITY;
        require(is_possible, INCONSISTENT)
    }

    #[inline(never)]
    fn check_snapshots(&self, evaluator: &Evaluator, saved: &Sections<'_>) -> Result<()> {
        let (mut rest, mut counts) = (saved.snapshots, [0; 2]);
        for index in 0..=self.options.buckets as usize {
            match &next_snapshot(&mut rest)? {
                Some(snapshot) => {
                    evaluator.check_load(snapshot)?;
                    counts[index.min(1)] += snapshot.count();
                }
                None => require(index != 0, INCONSISTENT)?,
            }
        }
        let [all, in_buckets] = counts;
        require(rest.is_empty() && (all == in_buckets || self.options.buckets == 0), INCONSISTENT)
    }

    #[inline(never)]
    fn check_alarms(&self, evaluator: &Evaluator, saved: &Sections<'_>) -> Result<()> {
        for alarm in records::<Alarm>(saved.alarms) {
            match self.check_rule(evaluator, &alarm.rule) {
                Err(Status::InvalidRule) => return Err(INCONSISTENT),
                outcome => outcome?,
            }
        }
        let rules = saved.alarms.len() / size_of::<Alarm>();
        let mut events = records::<QueuedEvent>(saved.events);
        let is_sound =
            |event: QueuedEvent| usize::from(event.rule) < rules && event.value.is_finite();
        require(events.all(is_sound), INCONSISTENT)
    }

    #[inline(never)]
    fn load_own(&mut self, cells: &mut [u64], saved: &Sections<'_>) {
        let (waiting, slices) = self.rings(cells);
        for (target, bytes) in [
            (self.state.as_mut_bytes(), saved.state),
            (waiting.as_mut_bytes(), saved.waiting),
            (slices.as_mut_bytes(), saved.slices),
        ] {
            target.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        }
        self.state.until_check = self.state.until_check.min(self.options.check_every);
        self.buckets.wheel = saved.buckets;
        self.alarms.clear();
        self.forget_events();
        records(saved.alarms).for_each(|alarm| _ = self.alarms.push(alarm));
        records(saved.events).for_each(|event| _ = self.events.push_back(event));
    }

    /// The time that the monitor was down ages its buckets, but is no gap in its input.
    #[inline(never)]
    fn resume(&mut self, cells: &mut [u64], time: u64) {
        let state = &mut self.state;
        let down = state.clock.resume(time);
        state.prediction_gaps.last = state.prediction_gaps.last.wrapping_add(down);
        state.last_scored = state.last_scored.wrapping_add(down);
        self.advance(cells, time);
    }
}

impl<Cells: Storage + ?Sized> Monitor<Cells> {
    /// Carries on from the bytes of [`Monitor::save`], or changes nothing. It takes a snapshot's
    /// bytes too, as [`Monitor::load`] does.
    ///
    /// The config, the horizon and the options for buckets, pending predictions and slices must be
    /// those of the saved monitor. If `time` is earlier than the last that it was given, the clock
    /// has started again, and no time is taken to have passed.
    ///
    /// ```
    /// # use ordeval::monitor::{Monitor, MonitorOptions};
    /// # use ordeval::{Config, Scale};
    /// const CONFIG: Config = Config::new(Scale::PHQ8).with_window(250);
    /// const OPTIONS: MonitorOptions = MonitorOptions::DEFAULT;
    /// let mut monitor = Monitor::new([0; OPTIONS.cells(&CONFIG)]);
    /// monitor.init(&CONFIG, &OPTIONS)?;
    /// monitor.push(5000, 7.0, 9.0)?;
    /// let mut bytes = [0; OPTIONS.saved_max_size(&CONFIG)];
    /// let length = monitor.save(&mut bytes)?;
    ///
    /// monitor.init(&CONFIG, &OPTIONS)?;
    /// monitor.restore(0, &bytes[..length])?;
    /// assert_eq!(monitor.counters().scored, 1);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    pub fn restore(&mut self, time: u64, bytes: &[u8]) -> Result<()> {
        if bytes.starts_with(&MAGIC) {
            self.load_saved(time, bytes)
        } else {
            self.load_bytes(time, bytes)
        }
    }

    /// Replaces only the samples being scored, with a snapshot of an evaluator, and then does as
    /// [`Monitor::tick`]. With buckets, they count as pushed at `time`.
    pub fn load(&mut self, time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        self.evaluator()?.check_load(snapshot)?;
        let (head, cells) = self.parts()?;
        head.tick(cells, time);
        head.buckets.load(cells, snapshot)?;
        head.state.first_scored = head.state.clock.now;
        self.tick(time)
    }

    #[inline(never)]
    fn load_bytes(&mut self, time: u64, bytes: &[u8]) -> Result<()> {
        self.load(time, &Snapshot::open(bytes)?)
    }

    #[inline(never)]
    fn load_saved(&mut self, time: u64, bytes: &[u8]) -> Result<()> {
        let (evaluator, head) = (self.evaluator()?, &self.head);
        let saved = &mut head.sections(bytes)?;
        head.check_snapshots(evaluator, saved)?;
        head.check_state(saved.state)?;
        head.check_alarms(evaluator, saved)?;

        let (head, cells) = self.parts()?;
        for index in 0..=head.options.buckets as usize {
            let evaluator = head.buckets.get_mut(cells, index)?;
            match &next_snapshot(&mut saved.snapshots)? {
                Some(snapshot) => evaluator.load(snapshot)?,
                None => evaluator.reset(),
            }
        }
        head.load_own(cells, saved);
        head.resume(cells, time);
        Ok(())
    }
}
