//! The records of fixed size. They are the format, and so never follow a change in memory layout.

use zerocopy::little_endian::{F32, F64, I32, I64, U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::arch::checksum;
use crate::bins::Extent;
use crate::bins::axis::Span;
use crate::state::blocks::Checkpoint;
use crate::state::sums::Sums;
use crate::{Bands, Config, Counters, Result, Scale, Status};

pub(super) const VERSION: u32 = 2;
pub(super) const MAGIC: [u8; 4] = *b"ORDV";
const ORDINAL: u16 = 1;
const CONTINUOUS: u16 = 2;

pub(super) const CRC_SIZE: usize = size_of::<u32>();

/// When a sixteenth block ends, two of them join at once.
pub(super) const MOST_CHECKPOINTS: usize = 15;

/// Says whose snapshot this is. The library stores the three numbers and never interprets them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SnapshotTag {
    /// The device that saved it.
    pub device: u64,
    /// The version of the model being scored.
    pub model_version: u64,
    /// A number that rises with each save, to tell the latest.
    pub sequence: u64,
}

/// How much of an evaluator a snapshot holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum SnapshotForm {
    /// Everything: an evaluator that loads it carries on as the saved one would have.
    #[default]
    Full = 0,
    /// The counters and the sums behind the error and agreement measures, in 180 bytes. Its config
    /// is the scale alone, with no ranks, window or intervals.
    SumsOnly = 1,
}

/// How every version of the format starts.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct Envelope {
    pub magic: [u8; 4],
    pub version: U32,
    pub length: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Head {
    pub(super) envelope: Envelope,
    tag: [U64; 3],
    pub(super) config: SavedConfig,
    counters: [U64; 3],
    pub(super) sums: SavedSums,
}

impl Head {
    /// Fills in all but the length.
    #[inline(never)]
    pub fn set(&mut self, tag: &SnapshotTag, config: &Config, counters: &Counters, sums: &Sums) {
        self.envelope = Envelope { magic: MAGIC, version: VERSION.into(), length: 0.into() };
        self.tag = [tag.device, tag.model_version, tag.sequence].map(U64::new);
        self.config = SavedConfig::new(config);
        self.counters =
            [counters.bad_truth, counters.bad_predictions, counters.wild_predictions].map(U64::new);
        self.sums = SavedSums::new(sums);
    }

    pub(super) fn tag(&self) -> SnapshotTag {
        let [device, model_version, sequence] = self.tag.map(U64::get);
        SnapshotTag { device, model_version, sequence }
    }

    pub(super) fn counters(&self) -> Counters {
        let [bad_truth, bad_predictions, wild_predictions] = self.counters.map(U64::get);
        Counters { bad_truth, bad_predictions, wild_predictions }
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct SavedConfig {
    kind: U16,
    /// Zero in version 1, whose kind took both fields.
    pub cutoff: U16,
    min: F32,
    max: F32,
    levels: U32,
    prediction_levels: U32,
    pub window: U32,
    flags: U32,
    output_low: F32,
    output_high: F32,
    cuts: [U16; 8],
}

impl SavedConfig {
    fn new(config: &Config) -> Self {
        let scale = config.scale();
        let (output_low, output_high) = scale.output_range().unwrap_or_default();
        Self {
            kind: if scale.is_ordinal() { ORDINAL } else { CONTINUOUS }.into(),
            cutoff: (scale.chosen_cutoff_level() as u16).into(),
            min: scale.min().into(),
            max: scale.max().into(),
            levels: scale.levels().into(),
            prediction_levels: scale.prediction_levels().into(),
            window: config.window().into(),
            flags: config.flags().into(),
            output_low: output_low.into(),
            output_high: output_high.into(),
            cuts: scale.bands().cuts.map(U16::new),
        }
    }

    #[inline(never)]
    pub fn get(&self) -> Config {
        let (min, max) = (self.min.get(), self.max.get());
        let scale = match self.kind.get() {
            ORDINAL => Scale::ordinal(min as i32, max as i32),
            _ => Scale::continuous(min, max, self.levels.get()),
        };
        let scale = scale
            .with_prediction_levels(self.prediction_levels.get())
            .with_output_range(self.output_low.get(), self.output_high.get())
            .with_cutoff_level(self.cutoff.get().into())
            .banded(Bands { cuts: self.cuts.map(U16::get) });
        Config::new(scale).with_window(self.window.get()).with_flags(self.flags.get())
    }

    /// The config, if it is valid and these are the very bytes that it is saved as.
    pub fn checked(&self) -> Result<Config> {
        let config = self.get();
        match config.check() {
            Ok(()) if Self::new(&config).as_bytes() == self.as_bytes() => Ok(config),
            Err(Status::NotBuilt) => Err(Status::NotBuilt),
            _ => Err(Status::SnapshotInconsistent),
        }
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct U96 {
    low: U64,
    high: U32,
}

impl U96 {
    pub fn get(&self) -> u128 {
        u128::from(self.high.get()) << 64 | u128::from(self.low.get())
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct SavedSums {
    pub count: U32,
    pub truth: I64,
    pub prediction: I64,
    absolute_error: U64,
    pub squares: [U96; 3],
}

impl SavedSums {
    pub const ZERO: Self = zerocopy::transmute!([0u8; size_of::<SavedSums>()]);

    fn new(sums: &Sums) -> Self {
        let narrow =
            |sum: i128| U96 { low: (sum as u64).into(), high: ((sum >> 64) as u32).into() };
        Self {
            count: sums.count.into(),
            truth: sums.truth.into(),
            prediction: sums.prediction.into(),
            absolute_error: sums.absolute_error.into(),
            squares: sums.squares().map(narrow),
        }
    }

    /// Whether [`SavedSums::get`] loses nothing, and the count is one that an evaluator holds.
    pub fn fits(&self) -> bool {
        self.count.get() <= Sums::CAPACITY
            && self.squares.iter().all(|sum| sum.high.get() >> 31 == 0)
    }

    pub fn get(&self) -> Sums {
        let mut sums = Sums::default();
        self.since(&Self::ZERO, &mut sums);
        sums
    }

    /// Sets `sums` to what was added after `start`, unless a sum that can only rise has fallen.
    #[inline(never)]
    pub fn since(&self, start: &Self, sums: &mut Sums) -> Option<()> {
        sums.count = self.count.get().checked_sub(start.count.get())?;
        sums.truth = self.truth.get().checked_sub(start.truth.get())?;
        sums.prediction = self.prediction.get().checked_sub(start.prediction.get())?;
        sums.absolute_error = self.absolute_error.get().checked_sub(start.absolute_error.get())?;
        for (index, (end, start)) in self.squares.iter().zip(&start.squares).enumerate() {
            sums.set_square(index, end.get().checked_sub(start.get())? as i128);
        }
        Some(())
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct SavedCheckpoint {
    pub(super) sums: SavedSums,
    pub(super) tau_total: F64,
}

impl SavedCheckpoint {
    pub fn new(checkpoint: &Checkpoint) -> Self {
        Self { sums: SavedSums::new(&checkpoint.sums), tau_total: checkpoint.tau_total.into() }
    }

    pub fn get(&self) -> Checkpoint {
        Checkpoint { sums: self.sums.get(), tau_total: self.tau_total.get() }
    }
}

/// What comes before the checkpoints.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct BlocksHead {
    /// As in a checkpoint, for all the samples. A merge needs it, and has no room to work it out.
    pub tau_total: F64,
    pub checkpoints: u8,
}

/// A moving bin, as in a [`Span`].
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct SavedSpan {
    low: I32,
    high: I32,
    pub may_be_above: U32,
    pub may_be_below: U32,
}

impl SavedSpan {
    pub fn new(span: &Span<u32>) -> Self {
        Self {
            low: span.low().into(),
            high: span.high().into(),
            may_be_above: span.may_be_above.into(),
            may_be_below: span.may_be_below.into(),
        }
    }

    pub fn extent(&self) -> Extent {
        Extent { low: self.low.get(), high: self.high.get() }
    }
}

/// What comes before the spans, where bins can move.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct BinsHead {
    /// 1 if the spans follow, and 0 if every bin is still where it started.
    pub has_spans: u8,
    pub coarseness: U64,
}

/// A truth and a prediction.
pub(crate) type SavedSample = [F32; 2];

/// Ends a snapshot whose head and body fill all but the last bytes of `bytes`.
pub(crate) fn seal(bytes: &mut [u8]) -> Option<()> {
    let length = bytes.len() as u32;
    let (content, crc) = bytes.split_last_chunk_mut()?;
    Envelope::mut_from_prefix(content).ok()?.0.length.set(length);
    *crc = checksum::extend(0, content).to_le_bytes();
    Some(())
}
