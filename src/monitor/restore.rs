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
use crate::arch::checksum;
use crate::state::sums::Sums;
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
    state: &'a [u8],
    alarms: &'a [u8],
    events: &'a [u8],
    waiting: &'a [u8],
    slices: &'a [u8],
    snapshots: &'a [u8],
}

/// Cuts the next snapshot's bytes off `rest`. An empty bucket has none.
#[inline(never)]
fn next_snapshot<'a>(rest: &mut &'a [u8]) -> Result<Option<&'a [u8]>> {
    if let Some(after) = rest.strip_prefix(&NO_SNAPSHOT) {
        *rest = after;
        return Ok(None);
    }
    let length = Snapshot::stated_length(rest).or(Err(INCONSISTENT))?;
    rest.split_off(..length).map(Some).ok_or(INCONSISTENT)
}

#[inline(never)]
fn add_sums(total: &mut Sums, snapshot: &Snapshot<'_>) -> Result<()> {
    require(u64::from(total.count) + snapshot.count() <= Evaluator::CAPACITY, INCONSISTENT)?;
    total.merge(&snapshot.sums());
    Ok(())
}

#[inline(never)]
fn are_equal([a, b]: &[Sums; 2]) -> bool {
    let terms = |of: &Sums| (of.count, of.truth, of.prediction, of.absolute_error, of.squares());
    terms(a) == terms(b)
}

impl Head {
    #[inline(never)]
    fn sections<'a>(&self, bytes: &'a [u8]) -> Result<Sections<'a>> {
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
            state,
            alarms: cut(header.rules.into(), size_of::<Alarm>())?,
            events: cut(header.events.into(), size_of::<QueuedEvent>())?,
            waiting: cut(pending.length, 8 * ENTRY_WORDS)?,
            slices: cut(options.slices, 8 * ENTRY_WORDS)?,
            snapshots: rest,
        })
    }

    /// Checks all but the snapshots, and gives those.
    #[inline(never)]
    fn check_own<'a>(&self, evaluator: &Evaluator, bytes: &'a [u8]) -> Result<&'a [u8]> {
        require(SavedMonitor::find(bytes)?.bytes.len() == bytes.len(), Status::SnapshotDamaged)?;
        let saved = &self.sections(bytes)?;
        self.check_state(saved.state)?;
        self.check_alarms(evaluator, saved).and(Ok(saved.snapshots))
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
    fn check_snapshots(&self, evaluator: &Evaluator, mut rest: &[u8]) -> Result<()> {
        let sums = &mut [Sums::default(); 2];
        for index in 0..=self.options.buckets as usize {
            match next_snapshot(&mut rest)? {
                Some(bytes) => {
                    let snapshot = &Snapshot::open(bytes)?;
                    evaluator.check_load(snapshot)?;
                    add_sums(&mut sums[index.min(1)], snapshot)?;
                }
                None => require(index != 0, INCONSISTENT)?,
            }
        }
        require(rest.is_empty() && (self.options.buckets == 0 || are_equal(sums)), INCONSISTENT)
    }

    #[inline(never)]
    fn load_snapshots(&self, cells: &mut [u64], mut rest: &[u8]) -> Result<()> {
        for index in 0..=self.options.buckets as usize {
            let evaluator = self.buckets.get_mut(cells, index)?;
            match next_snapshot(&mut rest)? {
                Some(bytes) => evaluator.load(&Snapshot::open(bytes)?)?,
                None => evaluator.reset(),
            }
        }
        Ok(())
    }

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
    fn load_own(&mut self, cells: &mut [u64], bytes: &[u8]) -> Result<()> {
        let saved = self.sections(bytes)?;
        let (waiting, slices) = self.rings(cells);
        for (target, bytes) in [
            (self.state.as_mut_bytes(), saved.state),
            (waiting.as_mut_bytes(), saved.waiting),
            (slices.as_mut_bytes(), saved.slices),
        ] {
            target.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        }
        self.state.until_check = self.state.until_check.min(self.options.check_every);
        self.buckets.wheel = part(bytes, offset_of!(SavedHeader, buckets));
        self.alarms.clear();
        self.forget_events();
        records(saved.alarms).for_each(|alarm| _ = self.alarms.push(alarm));
        records(saved.events).for_each(|event| _ = self.events.push_back(event));
        Ok(())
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
        if !bytes.starts_with(&MAGIC) {
            return self.load_bytes(time, bytes).and_then(|()| self.tick(time));
        }
        let evaluator = self.evaluator()?;
        let snapshots = self.head.check_own(evaluator, bytes)?;
        self.head.check_snapshots(evaluator, snapshots)?;
        let (head, cells) = self.parts()?;
        head.load_snapshots(cells, snapshots)?;
        head.load_own(cells, bytes)?;
        head.resume(cells, time);
        Ok(())
    }

    /// Replaces only the samples being scored, with a snapshot of an evaluator, and then does as
    /// [`Monitor::tick`]. With buckets, they count as pushed at `time`.
    pub fn load(&mut self, time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        self.load_samples(time, snapshot).and_then(|()| self.tick(time))
    }

    fn load_samples(&mut self, time: u64, snapshot: &Snapshot<'_>) -> Result<()> {
        self.evaluator()?.check_load(snapshot)?;
        let (head, cells) = self.parts()?;
        head.advance(cells, time);
        head.state.first_scored = head.state.clock.now;
        head.buckets.load(cells, snapshot)
    }

    #[inline(never)]
    fn load_bytes(&mut self, time: u64, bytes: &[u8]) -> Result<()> {
        self.load_samples(time, &Snapshot::open(bytes)?)
    }
}
