//! Checks a pair of floats against a scale, and turns it into a fixed-point sample.
//!
//! A value becomes a whole number of steps above the scale's minimum. A step is a power of two, so
//! the conversion is one multiplication, and gives the same integer on every CPU.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::keys::{order_key, total_key};
use crate::arch::convert::{Fixed, MAY_FLUSH, NAN_IS_DISTANT, is_integer, to_steps};
use crate::arch::float::Float;
use crate::base::scale::steps_per_unit;
use crate::{Result, Scale, Status, Taken};

const GAIN_BITS: u32 = 30;

/// A good sample, in steps above the scale's minimum.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub truth: i32,
    pub prediction: i32,
}

impl Sample {
    #[inline(always)]
    pub fn error(self) -> i32 {
        self.prediction.wrapping_sub(self.truth)
    }
}

/// A scale, prepared for converting samples.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Intake {
    pub ruler: Ruler,
    /// The bits that are zero in an ordinal level. Zero for a continuous scale.
    pub fraction_mask: i32,
    lowest_key: i32,
    key_span: u32,
    /// The scale's steps in one step of `output`, times 2^30. Zero without an output range.
    gain: i32,
    /// The ruler that predictions arrive on.
    output: Ruler,
}

impl Intake {
    #[inline(always)]
    pub fn new(scale: &Scale) -> Self {
        let ruler = Ruler::new(scale.min(), scale.max());
        let (output, gain) = match scale.output_range() {
            Some((low, high)) => {
                let output = Ruler::new(low, high);
                (output, scaled_ratio(ruler.span as u32, output.span as u32, GAIN_BITS) as i32)
            }
            None => (ruler, 0),
        };
        // A scale that starts at 0.0 takes -0.0 too. Neither of its bounds is itself -0.0.
        let lowest_key = total_key(scale.min()) - i32::from(scale.min().to_bits() == 0);
        Self {
            ruler,
            fraction_mask: if scale.is_ordinal() { (1 << ruler.shift()) - 1 } else { 0 },
            lowest_key,
            key_span: total_key(scale.max()).wrapping_sub(lowest_key) as u32,
            gain,
            output,
        }
    }

    /// Whether the scale has neither an offset nor an output range, so that conversion is short.
    pub fn is_direct(&self) -> bool {
        self.gain == 0 && !self.ruler.is_offset()
    }

    /// The sample on a direct scale, if it is good and not wild.
    #[inline(always)]
    pub fn usual(&self, truth: f32, prediction: f32) -> Option<Sample> {
        let (truth, true) = self.truth::<false, false>(truth) else { return None };
        let (Fixed { steps, .. }, true) = self.prediction::<false, false>(prediction) else {
            return None;
        };
        Some(Sample { truth, prediction: steps })
    }

    /// Whether the next three methods serve.
    pub fn takes_integers(&self) -> bool {
        self.output.shifts_integers() && !self.ruler.is_offset()
    }

    /// The steps of a good truth.
    #[inline(always)]
    pub fn usual_truth(&self, truth: f32) -> Option<i32> {
        let (steps, on_scale) = self.truth::<false, false>(truth);
        on_scale.then_some(steps)
    }

    /// The steps of a good truth on an ordinal scale.
    #[inline(always)]
    pub fn integer_truth(&self, truth: i32) -> Option<i32> {
        let steps = self.ruler.fix_integer(truth)?;
        (self.fraction_mask != 0 && steps as u32 <= self.ruler.span as u32).then_some(steps)
    }

    /// The steps of a prediction that is not wild.
    #[inline(always)]
    pub fn integer_prediction(&self, prediction: i32) -> Option<i32> {
        let steps = self.output.fix_integer(prediction).filter(|&at| self.output.reaches(at))?;
        Some(if self.gain == 0 { steps } else { self.times_gain(steps) })
    }

    /// The sample, whether it is good and not wild, and [`Self::is_level`]. It has no branch on the
    /// values, so that loops are vectorised. `ANY` may be false only for a direct scale.
    #[inline(always)]
    pub fn convert<const ANY: bool>(&self, truth: f32, prediction: f32) -> (Sample, bool, bool) {
        let (truth, on_scale) = self.truth::<ANY, true>(truth);
        let (Fixed { steps, exact }, within_reach) = self.prediction::<ANY, true>(prediction);
        let is_level = (self.fraction_mask != 0) & exact & self.is_whole_level(steps);
        (Sample { truth, prediction: steps }, on_scale & within_reach, is_level & within_reach)
    }

    /// Whether a prediction, which became so many steps, is exactly an ordinal level.
    #[inline(always)]
    pub fn is_level(&self, prediction: f32, steps: i32) -> bool {
        #[inline(never)]
        fn is_exact(intake: &Intake, prediction: f32) -> bool {
            intake.prediction::<true, false>(prediction).0.exact
        }
        self.fraction_mask != 0
            && self.is_whole_level(steps)
            && if self.is_direct() {
                self.ruler.fix::<false, false>(prediction).exact
            } else {
                is_exact(self, prediction)
            }
    }

    /// Whether a prediction is within a step of zero but not zero, and so shares its steps with floats
    /// that are far from equal to it. A saturated sigmoid puts much of its output there.
    #[inline(always)]
    pub fn is_tiny(&self, prediction: f32) -> bool {
        let one_step = ((EXPONENT_BIAS - self.output.shift()) as u32) << (MANTISSA_BITS + 1);
        (prediction.to_bits() << 1).wrapping_sub(1) < one_step.wrapping_sub(1)
    }

    /// Where a prediction that became so many steps lies among the bins. The sums take all wild
    /// predictions at the limit, but here they lie beyond it, in the order of their floats.
    #[inline(always)]
    pub fn place(&self, prediction: f32, steps: i32) -> i32 {
        let span = self.ruler.span;
        if (steps.wrapping_add(REACH * span - 1) as u32) < ((2 * REACH + 1) * span - 1) as u32 {
            return steps;
        }
        let start = if steps > 0 { (REACH + 1) * span } else { -REACH * span - WILD_PLACES };
        start + WILD_PLACES / 2 + (order_key(prediction) >> 3)
    }

    /// Whether the scale is ordinal and direct, so that the next two methods serve.
    #[inline(always)]
    pub fn has_plain_levels(&self) -> bool {
        self.fraction_mask != 0 && self.is_direct()
    }

    /// The level that a value is, and whether it is one.
    #[inline(always)]
    pub fn level(&self, value: f32) -> (u32, bool) {
        let (steps, on_scale) = self.truth::<false, true>(value);
        (self.level_at(steps), on_scale)
    }

    /// The level that lies so many steps above the minimum.
    #[inline(always)]
    pub fn level_at(&self, steps: i32) -> u32 {
        (steps as u32).wrapping_shr(self.ruler.shift() as u32)
    }

    #[inline(always)]
    fn is_whole_level(&self, steps: i32) -> bool {
        (steps & self.fraction_mask == 0) & (steps as u32 <= self.ruler.span as u32)
    }

    /// The sample, or why it is refused.
    pub fn admit(&self, truth: f32, prediction: f32) -> Result<(Sample, Taken)> {
        let (truth_steps, true) = self.truth::<true, false>(truth) else {
            return Err(match truth {
                _ if truth.is_nan() => Status::TruthNan,
                _ if truth.is_infinite() => Status::TruthInfinite,
                _ => Status::TruthOffScale,
            });
        };
        if !prediction.is_finite() {
            let is_nan = prediction.is_nan();
            return Err(if is_nan { Status::PredictionNan } else { Status::PredictionInfinite });
        }
        let (steps, taken) = match self.prediction::<true, false>(prediction) {
            (fixed, true) => (fixed.steps, Taken::AtFaceValue),
            _ if self.output.is_above(prediction) => ((REACH + 1) * self.ruler.span, Taken::Wild),
            _ => (-REACH * self.ruler.span, Taken::Wild),
        };
        Ok((Sample { truth: truth_steps, prediction: steps }, taken))
    }

    #[inline(always)]
    fn truth<const OFFSET: bool, const LANES: bool>(&self, truth: f32) -> (i32, bool) {
        let Fixed { steps, exact } = self.ruler.fix::<OFFSET, LANES>(truth);
        let on_scale = if self.fraction_mask == 0 {
            total_key(truth).wrapping_sub(self.lowest_key) as u32 <= self.key_span
        } else if MAY_FLUSH && !LANES {
            // The same test, in fewer instructions.
            is_integer(truth) & (steps as u32 <= self.ruler.span as u32)
        } else {
            exact & self.is_whole_level(steps)
        };
        (steps, on_scale)
    }

    #[inline(always)]
    fn prediction<const ANY: bool, const LANES: bool>(&self, prediction: f32) -> (Fixed, bool) {
        let output = if ANY { &self.output } else { &self.ruler };
        let fixed = output.fix::<ANY, LANES>(prediction);
        let within_reach = output.reaches(fixed.steps) & (NAN_IS_DISTANT || !prediction.is_nan());
        (if ANY && self.gain != 0 { self.onto_scale(fixed) } else { fixed }, within_reach)
    }

    #[inline(always)]
    fn onto_scale(&self, output: Fixed) -> Fixed {
        let times = |a: i32, b: i32| i64::from(a) * i64::from(b);
        let steps = self.times_gain(output.steps);
        let undone = times(steps, self.output.span) == times(output.steps, self.ruler.span);
        Fixed { steps, exact: output.exact & undone }
    }

    #[inline(always)]
    fn times_gain(&self, steps: i32) -> i32 {
        ((i64::from(steps) * i64::from(self.gain) + (1 << (GAIN_BITS - 1))) >> GAIN_BITS) as i32
    }
}

/// How many spans past either end of the scale a prediction counts at face value.
pub(super) const REACH: i32 = 4;

/// The places on either side for wild predictions: one for every eight floats.
pub(super) const WILD_PLACES: i32 = 1 << 29;

const MANTISSA_BITS: u32 = 23;

const EXPONENT_BIAS: i32 = 127;

/// Fixed-point steps counted from the low end of a range.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Ruler {
    /// Subtracted first, for a range so far from zero that its steps would overflow. Every value
    /// that counts is then within a factor of two of it, which makes the subtraction exact.
    origin: f32,
    /// A power of two that gives the range more than 2^25 steps, and at most 2^26.
    steps_per_unit: f32,
    low: i32,
    /// The steps from the low end to the high end.
    pub span: i32,
}

impl Ruler {
    #[inline(never)]
    pub const fn new(low: f32, high: f32) -> Self {
        let span = high - low;
        let steps_per_unit = steps_per_unit(low, high);
        let origin = if high > 16.0 * span || low < -16.0 * span { low } else { 0.0 };
        let low = ((low - origin) * steps_per_unit) as i32;
        let high = ((high - origin) * steps_per_unit) as i32;
        Self { origin, steps_per_unit, low, span: high.wrapping_sub(low) }
    }

    /// The base-two logarithm of the steps in one unit.
    #[inline(always)]
    pub const fn shift(&self) -> i32 {
        (self.steps_per_unit.to_bits() >> MANTISSA_BITS) as i32 - EXPONENT_BIAS
    }

    /// One step, in the range's units.
    #[inline]
    pub const fn step(&self) -> f64 {
        f64::from_bits(((1023 - self.shift()) as u64) << 52)
    }

    pub(super) const fn is_offset(&self) -> bool {
        self.origin.to_bits() != 0
    }

    /// Whether `steps` is within [`REACH`] spans of the range.
    #[inline(always)]
    fn reaches(&self, steps: i32) -> bool {
        steps.wrapping_add(REACH * self.span) as u32 <= ((2 * REACH + 1) * self.span) as u32
    }

    /// Which side a value lies on, given that it is far outside the range.
    pub(super) fn is_above(&self, value: f32) -> bool {
        (value - self.origin) * self.steps_per_unit > self.low as f32
    }

    /// `OFFSET` may be false only if [`Self::is_offset`] is. `LANES` suits a loop of vectors.
    #[inline(always)]
    fn fix<const OFFSET: bool, const LANES: bool>(&self, value: f32) -> Fixed {
        let shifted = if OFFSET { value - self.origin } else { value };
        let Fixed { steps, exact } = to_steps::<LANES>(shifted, self.steps_per_unit);
        let may_be_flushed = (MAY_FLUSH || OFFSET) && value.is_tiny();
        Fixed { steps: steps.wrapping_sub(self.low), exact: exact & !may_be_flushed }
    }

    /// Whether [`Self::fix_integer`] serves. From a shift of 7, an integer whose steps fit is a float.
    pub(super) fn shifts_integers(&self) -> bool {
        (7..32).contains(&self.shift()) && !self.is_offset()
    }

    /// The steps that [`Self::fix`] gives for an integer, if they fit.
    #[inline(always)]
    fn fix_integer(&self, value: i32) -> Option<i32> {
        let shift = self.shift() as u32;
        let steps = value.wrapping_shl(shift);
        (steps.wrapping_shr(shift) == value).then(|| steps.wrapping_sub(self.low))
    }
}

/// `numerator * 2^bits / denominator`, rounded up, for a numerator below twice the denominator.
/// It is long division, which on firmware is a tenth of the size of the C runtime's.
#[inline(never)]
pub(super) fn scaled_ratio(numerator: u32, denominator: u32, bits: u32) -> u32 {
    let (mut quotient, mut rest) = (0u32, numerator);
    for _ in 0..bits + 1 {
        let fits = rest >= denominator;
        quotient = quotient << 1 | u32::from(fits);
        rest = (rest - if fits { denominator } else { 0 }) << 1;
    }
    quotient + u32::from(rest != 0)
}
