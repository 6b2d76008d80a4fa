//! What a monitor keeps besides its evaluator, and how much memory that takes.
//!
//! The size macro in `ffi/macros-monitor.h` repeats these sums for C, and a test compares the two.

use super::learned::BLOCKS;
use crate::{Config, Result, Status};

/// Room for a monitor's fixed part on any target.
pub(super) const HEAD_WORDS: usize = 503;
/// A waiting prediction and a slice each take this many words.
pub(super) const ENTRY_WORDS: usize = 2;
/// The samples that stand for a window where there is none.
pub(super) const USUAL_SAMPLES: u32 = 250;
/// The same, where labels are too rare for that.
pub(super) const FEWEST_SAMPLES: u32 = 25;
/// A longer memory would round away errors that matter.
const MAX_RECENT: u32 = 1 << 16;

/// A monitor's options. Zero is each one's default.
///
/// Times are ticks of the caller's clock, in any unit: milliseconds, say, or sequence numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct MonitorOptions {
    /// The ticks in a time bucket. Buckets start at multiples of it.
    pub bucket_ticks: u64,
    /// The ticks in a slice. A label's interval is rounded to whole slices.
    pub slice_ticks: u64,
    /// The annotation lag: a label stamped `t` describes the time `t - lag`.
    pub lag: u64,
    /// How many ticks a late label may lie from the prediction that it joins.
    pub tolerance: u64,
    /// Score only the latest this many time buckets, 2 to 4,096, in place of a sample window. Each
    /// takes as much memory as the evaluator.
    pub buckets: u32,
    /// How many predictions can wait for late labels, up to 2^24. Each takes 16 bytes.
    pub pending: u32,
    /// How many slices of time to keep for labels that cover an interval, up to 2^24. Each takes
    /// 16 bytes.
    pub slices: u32,
    /// The share of an interval's slices that must hold a prediction. The default is 0.8.
    pub min_coverage: f32,
    /// How many predictions or labels the signals look back over, 16 to 2^24. The default is the
    /// window but at least 250, or 1,000 without a window.
    pub horizon: u32,
    /// The rules are checked after this many predictions or labels. The default is a sixteenth of
    /// the window (or else of the horizon), from 1 to 64.
    pub check_every: u32,
    /// Predictions within this much of the first in a run count as stuck, in the model's units.
    pub stuck_tolerance: f32,
    /// How many samples the two recent-error signals remember, up to 2^16, rounded up to a power of
    /// two. The default is a sixteenth of the horizon.
    pub recent: u32,
    /// Must be zero.
    pub reserved: [u32; 4],
}

impl MonitorOptions {
    /// Labels come with their predictions, and the config decides which samples are scored.
    pub const DEFAULT: Self = Self {
        bucket_ticks: 0,
        slice_ticks: 0,
        lag: 0,
        tolerance: 0,
        buckets: 0,
        pending: 0,
        slices: 0,
        min_coverage: 0.0,
        horizon: 0,
        check_every: 0,
        stuck_tolerance: 0.0,
        recent: 0,
        reserved: [0; 4],
    };

    /// Scores the latest `buckets` periods of `ticks` each.
    pub const fn with_buckets(self, buckets: u32, ticks: u64) -> Self {
        Self { buckets, bucket_ticks: ticks, ..self }
    }

    /// Lets `pending` predictions wait for their labels.
    pub const fn with_late_labels(self, pending: u32) -> Self {
        Self { pending, ..self }
    }

    /// Keeps the mean prediction in each of the latest `slices` periods of `ticks` each.
    pub const fn with_rare_labels(self, slices: u32, ticks: u64) -> Self {
        Self { slices, slice_ticks: ticks, ..self }
    }

    /// Checks the config, each option's limits, and that the monitor takes under 2 GiB.
    pub const fn check(&self, config: &Config) -> Result<()> {
        const MOST: u32 = Config::MAX_WINDOW;
        if let Err(status) = config.check() {
            return Err(status);
        }
        let valid = (self.buckets == 0) == (self.bucket_ticks == 0)
            && (self.buckets == 0 || (matches!(self.buckets, 2..=4096) && config.window() == 0))
            && (self.slices == 0) == (self.slice_ticks == 0)
            && self.slices <= MOST
            && self.pending <= MOST
            && matches!(self.horizon, 0 | 16..=MOST)
            && self.check_every <= MOST
            && matches!(self.min_coverage, 0.0..=1.0)
            && matches!(self.stuck_tolerance, 0.0..=f32::MAX)
            && self.recent <= MAX_RECENT
            && matches!(self.reserved, [0, 0, 0, 0])
            && self.wide_cells(config) + (HEAD_WORDS as u64) < 1 << 28;
        if valid { Ok(()) } else { Err(Status::InvalidConfig) }
    }

    /// The `u64`s of storage that a [`Monitor`](super::Monitor) needs. Zero if invalid.
    pub const fn cells(&self, config: &Config) -> usize {
        if self.check(config).is_ok() { self.wide_cells(config) as usize } else { 0 }
    }

    /// The bytes that hold a monitor and its cells, the same on every target. Zero if invalid.
    pub const fn size(&self, config: &Config) -> usize {
        match self.cells(config) {
            0 => 0,
            cells => 8 * (HEAD_WORDS + cells),
        }
    }

    const fn wide_cells(&self, config: &Config) -> u64 {
        (self.buckets as u64 + 1) * config.words() as u64
            + (self.pending as u64 + self.slices as u64) * ENTRY_WORDS as u64
    }

    /// The predictions in each block of the horizon.
    pub(super) fn prediction_block(&self) -> u32 {
        self.horizon / BLOCKS as u32
    }

    /// The labels in each block. Those for intervals are too rare to wait for a horizon of them.
    pub(super) fn label_block(&self) -> u32 {
        if self.slices == 0 { self.prediction_block() } else { FEWEST_SAMPLES / BLOCKS as u32 }
    }

    /// Whether labels come after their predictions.
    pub(super) fn awaits_labels(&self) -> bool {
        self.pending | self.slices != 0
    }

    /// The predictions that a share needs, so that one odd one at the start is not "all of them".
    pub(super) fn least_for_a_share(&self) -> u32 {
        self.prediction_block().min(USUAL_SAMPLES)
    }

    /// The same options, with each default written out.
    pub(super) fn resolved(mut self, config: &Config) -> Self {
        let window = config.window();
        if self.horizon == 0 {
            self.horizon = if window == 0 { 1000 } else { window.max(250) };
        }
        if self.check_every == 0 {
            self.check_every = (if window == 0 { self.horizon } else { window } / 16).clamp(1, 64);
        }
        if self.recent == 0 {
            self.recent = (self.horizon / 16).min(MAX_RECENT);
        }
        self.recent = self.recent.next_power_of_two();
        if self.min_coverage == 0.0 {
            self.min_coverage = 0.8;
        }
        self
    }
}

impl Default for MonitorOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
