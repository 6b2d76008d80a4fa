//! The bounds, levels and severity bands that truth and predictions live on.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Bands, Result, Status};

/// A bounded scale: ordinal, with integer levels, or continuous and cut into equal levels.
///
/// A scale is checked when it is used; [`Scale::check`] does so early.
///
/// ```
/// use ordeval::Scale;
///
/// // PHQ-8 truth against a regressor: rank its output in 100 bins.
/// let depression = Scale::PHQ8.with_prediction_levels(100);
/// // Arousal from a quantised model.
/// let arousal = Scale::AFFECT.with_output_range(-128.0, 127.0);
/// assert_eq!(depression.check().and(arousal.check()), Ok(()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Scale {
    ordinal: u16,
    /// The lowest level of a case, or zero for the default.
    cutoff: u16,
    min: f32,
    max: f32,
    levels: u32,
    prediction_levels: u32,
    output_low: f32,
    output_high: f32,
    bands: Bands,
}

impl Scale {
    /// The most levels that truth or predictions may have.
    pub const MAX_LEVELS: u32 = 4096;
    /// PHQ-8 totals, 0..=24, in its five severity bands, with a cut-off of 10.
    pub const PHQ8: Self = Self::ordinal(0, 24).banded(Bands::PHQ);
    /// PHQ-9 totals, 0..=27, in its five severity bands, with a cut-off of 10.
    pub const PHQ9: Self = Self::ordinal(0, 27).banded(Bands::PHQ);
    /// BDI totals, 0..=63, in the bands that eRisk uses.
    pub const BDI: Self = Self::ordinal(0, 63).banded(Bands::BDI);
    /// BDI-II totals, 0..=63, in the bands of its manual.
    pub const BDI2: Self = Self::ordinal(0, 63).banded(Bands::BDI2);
    /// Arousal or valence, -1..=1, in 64 levels.
    pub const AFFECT: Self = Self::continuous(-1.0, 1.0, 64);

    /// The integers from `min` to `max`, each below 2^24 in magnitude.
    pub const fn ordinal(min: i32, max: i32) -> Self {
        let levels = (max.saturating_sub(min) as u32).wrapping_add(1);
        Self { ordinal: 1, ..Self::continuous(min as f32, max as f32, levels) }
    }

    /// Any value from `min` to `max`, cut into `levels` equal levels for class measures.
    pub const fn continuous(min: f32, max: f32, levels: u32) -> Self {
        Self {
            ordinal: 0,
            cutoff: 0,
            min: unsigned_zero(min),
            max: unsigned_zero(max),
            levels,
            prediction_levels: levels,
            output_low: 0.0,
            output_high: 0.0,
            bands: Bands::NONE,
        }
    }

    /// Ranks predictions in at least so many bins, and no fewer than the truth's levels. Zero asks
    /// for the default. More bins tighten the bounds on tau.
    pub const fn with_prediction_levels(self, levels: u32) -> Self {
        Self { prediction_levels: if levels == 0 { self.levels } else { levels }, ..self }
    }

    /// Takes predictions in a model's own units, in which `low` stands for the scale's minimum
    /// and `high` for its maximum. Two zeros mean that predictions are in the scale's units.
    pub const fn with_output_range(self, low: f32, high: f32) -> Self {
        Self { output_low: unsigned_zero(low), output_high: unsigned_zero(high), ..self }
    }

    /// Sets the severity bands from the value at which each starts. See [`Bands::new`].
    pub const fn with_bands(self, starts: &[f32]) -> Result<Self> {
        match Bands::new(&self, starts) {
            Ok(bands) => Ok(self.banded(bands)),
            Err(status) => Err(status),
        }
    }

    /// Sets severity bands that are already made.
    pub const fn banded(self, bands: Bands) -> Self {
        Self { bands, ..self }
    }

    /// Sets the lowest value that makes a case for the screening measures. It is a level of an
    /// ordinal scale, or a level's lower edge on a continuous one, and is above the minimum.
    ///
    /// ```
    /// use ordeval::{Scale, Status};
    ///
    /// assert_eq!((Scale::PHQ8.cutoff(), Scale::BDI2.cutoff()), (Some(10.0), None));
    /// assert_eq!(Scale::BDI2.with_cutoff(14.0)?.cutoff(), Some(14.0));
    /// assert_eq!(Scale::PHQ8.with_cutoff(9.5), Err(Status::LevelOffScale));
    /// # Ok::<(), Status>(())
    /// ```
    pub const fn with_cutoff(self, value: f32) -> Result<Self> {
        match Bands::new(&self.unclassed(), &[self.min, value]) {
            Ok(halves) => Ok(self.with_cutoff_level(halves.cuts[0] as u32)),
            Err(Status::InvalidBands) => Err(Status::LevelOffScale),
            Err(status) => Err(status),
        }
    }

    /// Sets the cut-off as a level, counted from the lowest. Zero asks for the default.
    pub const fn with_cutoff_level(self, level: u32) -> Self {
        Self { cutoff: if level > 0xFFFF { 0xFFFF } else { level as u16 }, ..self }
    }

    /// Whether the truth is one of a set of integers.
    pub const fn is_ordinal(&self) -> bool {
        self.ordinal != 0
    }

    /// The lowest truth.
    pub const fn min(&self) -> f32 {
        self.min
    }

    /// The highest truth.
    pub const fn max(&self) -> f32 {
        self.max
    }

    /// The distance from the lowest truth to the highest.
    pub const fn span(&self) -> f64 {
        self.max as f64 - self.min as f64
    }

    /// The number of levels or bins of the truth.
    pub const fn levels(&self) -> u32 {
        self.levels
    }

    /// The fewest bins that predictions are ranked in.
    pub const fn prediction_levels(&self) -> u32 {
        self.prediction_levels
    }

    /// The model's outputs that stand for the two ends of the scale, if they were set.
    pub const fn output_range(&self) -> Option<(f32, f32)> {
        if self.output_low.to_bits() | self.output_high.to_bits() == 0 {
            None
        } else {
            Some((self.output_low, self.output_high))
        }
    }

    /// The severity bands, which may be [`Bands::NONE`].
    pub const fn bands(&self) -> &Bands {
        &self.bands
    }

    /// The lowest value that makes a case, if there is one. Unless it is set, it is 10 on the PHQ
    /// scales, and the one edge of a scale that has two bands or two levels.
    pub const fn cutoff(&self) -> Option<f32> {
        match self.cutoff_level() {
            Some(level) => Some((self.min as f64 + level as f64 * self.level_width()) as f32),
            None => None,
        }
    }

    /// [`Scale::cutoff`] as a level, counted from the lowest.
    #[inline(never)]
    pub const fn cutoff_level(&self) -> Option<u32> {
        // The PHQ scales are known by their bands, so that snapshots from before cut-offs have one too.
        let is_total = self.is_ordinal() && self.min.to_bits() == 0;
        match (self.cutoff, &self.bands.cuts, self.levels) {
            (level @ 1.., ..) | (_, &[level @ 1..=u16::MAX, 0, ..], _) => Some(level as u32),
            (_, [5, 10, 15, 20, 0, ..], 25 | 28) if is_total => Some(10),
            (_, _, 2) => Some(1),
            _ => None,
        }
    }

    /// The level that [`Scale::with_cutoff_level`] was given.
    #[doc(hidden)]
    pub const fn chosen_cutoff_level(&self) -> u32 {
        self.cutoff as u32
    }

    /// The resolution of an evaluator's sums: a power of two, at most 2^-25 of the span.
    pub const fn step(&self) -> f64 {
        1.0 / steps_per_unit(self.min, self.max) as f64
    }

    /// The value that stands for a level: its integer, or the middle of its bin.
    pub const fn level_value(&self, level: u32) -> f64 {
        let offset = if self.is_ordinal() { 0.0 } else { 0.5 };
        self.min as f64 + (level as f64 + offset) * self.level_width()
    }

    /// The distance from one level to the next.
    pub const fn level_width(&self) -> f64 {
        if self.is_ordinal() { 1.0 } else { self.span() / self.levels as f64 }
    }

    /// Whether samples on the two scales mean the same. Bands and the cut-off only matter when
    /// reading.
    pub fn is_like(&self, other: &Self) -> bool {
        self.unclassed() == other.unclassed()
    }

    const fn unclassed(&self) -> Self {
        Self { bands: Bands::NONE, cutoff: 0, ..*self }
    }

    /// Checks the limits: 2 to 4,096 levels, and bounds that lie within 10^20 of zero and at
    /// least 10^-20 apart.
    pub const fn check(&self) -> Result<()> {
        const EXACT_INTEGERS: u32 = 16_777_216f32.to_bits();
        let (levels, finer) = (self.levels, self.prediction_levels);
        let valid = is_range(self.min, self.max)
            && (self.output_range().is_none() || is_range(self.output_low, self.output_high))
            && (!self.is_ordinal()
                || (self.min.abs().to_bits() < EXACT_INTEGERS)
                    & (self.max.abs().to_bits() < EXACT_INTEGERS))
            && levels >= 2
            && levels > self.cutoff as u32
            && finer >= levels
            && finer <= Self::MAX_LEVELS;
        if valid { self.bands.check(levels) } else { Err(Status::InvalidConfig) }
    }
}

impl Bands {
    /// Two to nine bands from the rising values at which they start, the first at the scale's
    /// minimum. Each start is a level of an ordinal scale, or a bin's edge on a continuous one.
    ///
    /// ```
    /// use ordeval::{Bands, Scale, Status};
    ///
    /// let screen = Bands::new(&Scale::PHQ8, &[0.0, 10.0])?;
    /// assert_eq!((screen.band_of(9), screen.band_of(10)), (0, 1));
    /// assert_eq!(Bands::new(&Scale::PHQ8, &[5.0, 10.0]), Err(Status::InvalidBands));
    /// # Ok::<(), Status>(())
    /// ```
    pub const fn new(scale: &Scale, starts: &[f32]) -> Result<Self> {
        if let Err(status) = scale.banded(Self::NONE).check() {
            return Err(status);
        }
        if starts.len() < 2 || starts.len() > Self::MAX {
            return Err(Status::InvalidBands);
        }
        let mut bands = Self::NONE;
        let (mut band, mut lowest_allowed) = (0, 0);
        while band < starts.len() {
            let start = starts[band];
            if !(start >= scale.min() && start <= scale.max()) {
                return Err(Status::LevelOffScale);
            }
            let position = (start as f64 - scale.min() as f64) / scale.level_width();
            let level = (position + 0.5) as u32;
            // An edge such as 0.3 is not exact in binary.
            let on_an_edge = (position - level as f64).abs() < 1e-3;
            if !on_an_edge || level < lowest_allowed || level >= scale.levels() {
                return Err(Status::InvalidBands);
            }
            match band {
                0 if level != 0 => return Err(Status::InvalidBands),
                0 => {}
                _ => bands.cuts[band - 1] = level as u16,
            }
            (band, lowest_allowed) = (band + 1, level + 1);
        }
        Ok(bands)
    }
}

/// Turns -0.0 into 0.0, so that equal values have equal bytes. A test for either zero would become
/// a comparison of floats, which under a caller's flush to zero also holds for subnormal numbers.
#[inline(always)]
pub(crate) const fn unsigned_zero(value: f32) -> f32 {
    if value.to_bits() == (-0f32).to_bits() { 0.0 } else { value }
}

#[inline(never)]
const fn is_range(low: f32, high: f32) -> bool {
    low >= -1e20 && high <= 1e20 && high - low >= 1e-20
}

/// The power of two that gives a range more than 2^25 fixed-point steps, and at most 2^26.
pub(crate) const fn steps_per_unit(low: f32, high: f32) -> f32 {
    // Both exponents are biased by 127, and the span's is rounded up.
    let span_exponent = ((high - low).to_bits().wrapping_sub(1) >> 23) + 1;
    f32::from_bits((26 + 2 * 127u32).wrapping_sub(span_exponent) << 23)
}
