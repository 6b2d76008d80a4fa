//! `ordeval_config`: a scale, and the choices that decide an evaluator's size.

use ordeval::{Bands, Config, Result, Scale, Status};

use crate::pointer::{array, exclusive, run, shared};

/// `kind`: the truth is one of the integers from `min` to `max`.
pub const ORDEVAL_ORDINAL: u32 = 1;
/// `kind`: the truth is any value from `min` to `max`.
pub const ORDEVAL_CONTINUOUS: u32 = 2;

/// `flags`: keep only what the error and agreement measures need.
pub const ORDEVAL_NO_RANKS: u32 = 1;
/// `flags`: keep what confidence intervals need.
pub const ORDEVAL_INTERVALS: u32 = 2;
/// `flags`: rank a window in the binned table, whose cost does not grow with the window's length.
pub const ORDEVAL_WINDOW_TABLE: u32 = 4;
/// `flags`: give intervals for independent samples, such as one score for each subject.
pub const ORDEVAL_INDEPENDENT: u32 = 8;
/// `flags`: rank in equal bins that never move. A push's worst case then stays short, and order and
/// merging change no rank measure; but a model whose output crowds into a few bins gets
/// `ORDEVAL_BINS_TOO_COARSE`.
pub const ORDEVAL_FIXED_BINS: u32 = 16;

/// What an evaluator keeps. Make one with an `ordeval_config_` function or an `ORDEVAL_CONFIG_`
/// macro, then set any further fields. It is 64 bytes for good, and zero is each option's default.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ordeval_config {
    /// `ORDEVAL_ORDINAL` or `ORDEVAL_CONTINUOUS`.
    pub kind: u32,
    /// The lowest truth.
    pub min: f32,
    /// The highest truth.
    pub max: f32,
    /// The truth's levels, 2 to 4,096: `max - min + 1`, or the equal parts of a continuous scale.
    /// The rank table grows with their square.
    pub levels: u32,
    /// The fewest bins to rank predictions in: from `levels` to 4,096, or 0 for the default. More
    /// give tighter bounds on tau for a model with real-valued output.
    pub prediction_levels: u32,
    /// Score only this many of the latest samples, up to 2^24, or 0 for the whole stream.
    pub window: u32,
    /// Any of `ORDEVAL_NO_RANKS`, `ORDEVAL_INTERVALS`, `ORDEVAL_WINDOW_TABLE`,
    /// `ORDEVAL_INDEPENDENT` and `ORDEVAL_FIXED_BINS`.
    pub flags: u32,
    /// The model output that stands for `min`, such as -128 for int8. With both this and
    /// `output_high` zero, predictions are in the scale's own units.
    pub output_low: f32,
    /// The model output that stands for `max`.
    pub output_high: f32,
    /// Severity bands. Set them with `ordeval_config_set_bands`.
    pub bands: Bands,
    /// The lowest level of a case, counted from the scale's lowest, or 0 for the default. Set it
    /// with `ordeval_config_set_cutoff`.
    pub cutoff_level: u32,
    /// Must be zero.
    pub reserved: [u32; 2],
}

const _: () = assert!(size_of::<ordeval_config>() == 64);

impl From<&Config> for ordeval_config {
    #[inline(always)]
    fn from(config: &Config) -> Self {
        let scale = config.scale();
        let (output_low, output_high) = scale.output_range().unwrap_or_default();
        let finer = scale.prediction_levels() != scale.levels();
        Self {
            kind: if scale.is_ordinal() { ORDEVAL_ORDINAL } else { ORDEVAL_CONTINUOUS },
            min: scale.min(),
            max: scale.max(),
            levels: scale.levels(),
            prediction_levels: if finer { scale.prediction_levels() } else { 0 },
            window: config.window(),
            flags: config.flags(),
            output_low,
            output_high,
            bands: *scale.bands(),
            cutoff_level: scale.chosen_cutoff_level(),
            reserved: [0; 2],
        }
    }
}

impl From<Scale> for ordeval_config {
    #[inline(always)]
    fn from(scale: Scale) -> Self {
        Self::from(&Config::new(scale))
    }
}

impl ordeval_config {
    /// The same config for Rust, whose own limits are checked when it is used.
    pub(crate) fn to_rust(self) -> Result<Config> {
        let scale = match self.kind {
            ORDEVAL_ORDINAL => Scale::ordinal(self.min as i32, self.max as i32),
            ORDEVAL_CONTINUOUS => Scale::continuous(self.min, self.max, self.levels),
            _ => return Err(Status::InvalidConfig),
        };
        let unchanged =
            (scale.min(), scale.max(), scale.levels()) == (self.min, self.max, self.levels);
        if !unchanged || self.reserved.iter().any(|&field| field != 0) {
            return Err(Status::InvalidConfig);
        }
        let scale = scale
            .with_prediction_levels(self.prediction_levels)
            .with_output_range(self.output_low, self.output_high)
            .with_cutoff_level(self.cutoff_level)
            .banded(self.bands);
        Ok(Config::new(scale).with_window(self.window).with_flags(self.flags))
    }
}

/// The integers from `min` to `max`.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_ordinal(min: i32, max: i32) -> ordeval_config {
    Scale::ordinal(min, max).into()
}

/// Any value from `min` to `max`, cut into `levels` equal levels for class measures.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_continuous(min: f32, max: f32, levels: u32) -> ordeval_config {
    Scale::continuous(min, max, levels).into()
}

/// PHQ-8 totals, 0 to 24, with bands that start at 0, 5, 10, 15 and 20, and a cut-off of 10.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_phq8() -> ordeval_config {
    Scale::PHQ8.into()
}

/// PHQ-9 totals, 0 to 27, with bands that start at 0, 5, 10, 15 and 20, and a cut-off of 10.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_phq9() -> ordeval_config {
    Scale::PHQ9.into()
}

/// BDI totals, 0 to 63, with eRisk's bands, which start at 0, 10, 19 and 30.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_bdi() -> ordeval_config {
    Scale::BDI.into()
}

/// BDI-II totals, 0 to 63, with its manual's bands, which start at 0, 14, 20 and 29.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_bdi2() -> ordeval_config {
    Scale::BDI2.into()
}

/// Arousal or valence, -1 to 1, in 64 levels.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_config_affect() -> ordeval_config {
    Scale::AFFECT.into()
}

/// Sets 2 to 9 severity bands from the rising values at which they start, the first being `min`.
/// On a continuous scale, each start must be the edge of a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_config_set_bands(
    config: *mut ordeval_config,
    starts: *const f32,
    count: usize,
) -> Status {
    run(|| {
        // SAFETY: the crate's contract.
        let (current, starts) = unsafe { (shared(config)?, array(starts, count)?) };
        let bands = Bands::new(current.to_rust()?.scale(), starts)?;
        // SAFETY: the crate's contract; the shared borrows have ended.
        unsafe { exclusive(config) }?.bands = bands;
        Ok(())
    })
}

/// Sets the lowest value that makes a case for the screening measures: a level above `min`, or on
/// a continuous scale a level's lower edge. Any other is `ORDEVAL_LEVEL_OFF_SCALE`. The default is
/// 10 on the PHQ scales, and the one edge of a scale that has two bands or two levels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_config_set_cutoff(
    config: *mut ordeval_config,
    cutoff: f32,
) -> Status {
    run(|| {
        // SAFETY: the crate's contract.
        let config = unsafe { exclusive(config) }?;
        config.cutoff_level = config.to_rust()?.scale().with_cutoff(cutoff)?.chosen_cutoff_level();
        Ok(())
    })
}

/// The bytes that an evaluator needs, the same on every target; 0 for an invalid config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_size(config: *const ordeval_config) -> usize {
    // SAFETY: the crate's contract.
    unsafe { shared(config) }.and_then(|config| config.to_rust()).map_or(0, |config| config.size())
}
