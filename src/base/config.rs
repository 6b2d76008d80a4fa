//! What an evaluator keeps, and over which samples.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Result, Scale, Status};

/// A scale, and the choices that decide an [`Evaluator`](crate::Evaluator)'s size.
///
/// ```
/// use ordeval::{Config, Scale};
///
/// const EVERYTHING: Config = Config::new(Scale::PHQ8);
/// const SMALLEST: Config = EVERYTHING.without_ranks();
/// assert!(SMALLEST.size() < 400 && EVERYTHING.size() <= 6656);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Config {
    scale: Scale,
    window: u32,
    flags: u32,
}

impl Config {
    /// The longest window, in samples.
    pub const MAX_WINDOW: u32 = 1 << 24;

    const NO_RANKS: u32 = 1;
    const INTERVALS: u32 = 2;
    pub(crate) const WINDOW_TABLE: u32 = 4;
    const INDEPENDENT: u32 = 8;
    pub(crate) const FIXED_BINS: u32 = 16;
    const ANY_INTERVALS: u32 = Self::INTERVALS | Self::INDEPENDENT;

    /// Every measure over the whole stream, without intervals.
    pub const fn new(scale: Scale) -> Self {
        Self { scale, window: 0, flags: 0 }
    }

    /// Scores only the last `samples` samples. Zero means the whole stream.
    pub const fn with_window(self, samples: u32) -> Self {
        Self { window: samples, ..self }
    }

    /// Keeps only what the error and agreement measures need.
    pub const fn without_ranks(self) -> Self {
        self.with_flags(Self::NO_RANKS)
    }

    /// Keeps what confidence intervals need.
    pub const fn with_intervals(self) -> Self {
        self.with_flags(Self::INTERVALS)
    }

    /// Gives intervals for independent samples, such as one score for each subject.
    pub const fn with_independent_intervals(self) -> Self {
        self.with_flags(Self::INDEPENDENT)
    }

    /// Ranks a window in the binned table, whose cost does not grow with the window's length.
    pub const fn with_window_table(self) -> Self {
        self.with_flags(Self::WINDOW_TABLE)
    }

    /// Ranks in equal bins that never move. A push's worst case then stays short, and order and
    /// merging change no rank measure. The price is [`Status::BinsTooCoarse`] for a model whose
    /// output crowds into a few bins.
    pub const fn with_fixed_bins(self) -> Self {
        self.with_flags(Self::FIXED_BINS)
    }

    /// Adds flags by the numbers that they have in C.
    pub const fn with_flags(self, flags: u32) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// The scale.
    pub const fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The window's length, or zero for the whole stream.
    pub const fn window(&self) -> u32 {
        self.window
    }

    /// The flags, by the numbers that they have in C.
    pub const fn flags(&self) -> u32 {
        self.flags
    }

    /// Whether rank and class measures are kept.
    pub const fn has_ranks(&self) -> bool {
        self.flags & Self::NO_RANKS == 0
    }

    /// Whether what intervals need is kept.
    pub const fn has_intervals(&self) -> bool {
        cfg!(feature = "intervals") && self.flags & Self::ANY_INTERVALS != 0
    }

    /// Whether intervals take the samples to be independent.
    pub const fn is_independent(&self) -> bool {
        self.flags & Self::INDEPENDENT != 0
    }

    /// Whether only the latest samples are scored.
    pub const fn has_window(&self) -> bool {
        cfg!(feature = "windows") && self.window != 0
    }

    /// Whether ranks are kept in the table, and so may be binned.
    pub const fn has_table(&self) -> bool {
        self.has_ranks() && (!self.has_window() || self.flags & Self::WINDOW_TABLE != 0)
    }

    /// Whether the table's bins follow the values.
    pub const fn has_moving_bins(&self) -> bool {
        self.has_table() && self.flags & Self::FIXED_BINS == 0
    }

    /// Checks the scale, the window and the flags.
    pub const fn check(&self) -> Result<()> {
        let known = Self::NO_RANKS | Self::ANY_INTERVALS | Self::WINDOW_TABLE | Self::FIXED_BINS;
        if self.flags & !known != 0 || self.window > Self::MAX_WINDOW {
            Err(Status::InvalidConfig)
        } else if (self.window != 0) != self.has_window()
            || (self.flags & Self::ANY_INTERVALS != 0) != self.has_intervals()
        {
            Err(Status::NotBuilt)
        } else {
            self.scale.check()
        }
    }
}
