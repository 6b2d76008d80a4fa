//! Checks a pair of floats against a scale and turns it into a fixed-point sample.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::fixed::{Grid, REACH, scaled_ratio, total_key};
use crate::arch::convert::{Fixed, NAN_IS_DISTANT};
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
    pub grid: Grid,
    /// The bits that are zero in an ordinal level. Zero for a continuous scale.
    pub fraction_mask: i32,
    lowest_key: i32,
    key_span: u32,
    /// The scale's steps in one step of `output`, times 2^30. Zero without an output range.
    gain: i32,
    /// The grid that predictions arrive on.
    output: Grid,
}

impl Intake {
    #[inline(always)]
    pub fn new(scale: &Scale) -> Self {
        let grid = Grid::new(scale.min(), scale.max());
        let (output, gain) = match scale.output_range() {
            Some((low, high)) => {
                let output = Grid::new(low, high);
                (output, scaled_ratio(grid.span as u32, output.span as u32, GAIN_BITS) as i32)
            }
            None => (grid, 0),
        };
        // A scale that starts at 0.0 takes -0.0 too. Neither of its bounds is itself -0.0.
        let lowest_key = total_key(scale.min()) - i32::from(scale.min().to_bits() == 0);
        Self {
            grid,
            fraction_mask: if scale.is_ordinal() { (1 << grid.shift()) - 1 } else { 0 },
            lowest_key,
            key_span: total_key(scale.max()).wrapping_sub(lowest_key) as u32,
            gain,
            output,
        }
    }

    /// Whether the scale has neither an offset nor an output range, so that conversion is short.
    pub fn is_direct(&self) -> bool {
        self.gain == 0 && !self.grid.is_offset()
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
        self.output.shifts_integers() && !self.grid.is_offset()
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
        let steps = self.grid.fix_integer(truth)?;
        (self.fraction_mask != 0 && steps as u32 <= self.grid.span as u32).then_some(steps)
    }

    /// The steps of a prediction that is not wild.
    #[inline(always)]
    pub fn integer_prediction(&self, prediction: i32) -> Option<i32> {
        let steps = self.output.fix_integer(prediction).filter(|&at| self.output.reaches(at))?;
        Some(if self.gain == 0 { steps } else { self.times_gain(steps) })
    }

    /// The sample, and whether it is good and not wild. It has no branch on the values, so that
    /// loops are vectorised. `ANY` may be false only for a direct scale.
    #[inline(always)]
    pub fn convert<const ANY: bool>(&self, truth: f32, prediction: f32) -> (Sample, bool) {
        let (truth, on_scale) = self.truth::<ANY, true>(truth);
        let (Fixed { steps, .. }, within_reach) = self.prediction::<ANY, true>(prediction);
        (Sample { truth, prediction: steps }, on_scale & within_reach)
    }

    /// Whether a prediction is exactly a whole number of steps.
    #[inline(always)]
    pub fn is_exact<const ANY: bool, const LANES: bool>(&self, prediction: f32) -> bool {
        self.prediction::<ANY, LANES>(prediction).0.exact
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
        (steps as u32).wrapping_shr(self.grid.shift() as u32)
    }

    #[inline(always)]
    fn is_whole_level(&self, steps: i32) -> bool {
        (steps & self.fraction_mask == 0) & (steps as u32 <= self.grid.span as u32)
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
            _ if self.output.is_above(prediction) => ((REACH + 1) * self.grid.span, Taken::Wild),
            _ => (-REACH * self.grid.span, Taken::Wild),
        };
        Ok((Sample { truth: truth_steps, prediction: steps }, taken))
    }

    #[inline(always)]
    fn truth<const OFFSET: bool, const LANES: bool>(&self, truth: f32) -> (i32, bool) {
        let Fixed { steps, exact } = self.grid.fix::<OFFSET, LANES>(truth);
        let on_scale = if self.fraction_mask == 0 {
            total_key(truth).wrapping_sub(self.lowest_key) as u32 <= self.key_span
        } else {
            exact & self.is_whole_level(steps)
        };
        (steps, on_scale)
    }

    #[inline(always)]
    fn prediction<const ANY: bool, const LANES: bool>(&self, prediction: f32) -> (Fixed, bool) {
        let output = if ANY { &self.output } else { &self.grid };
        let fixed = output.fix::<ANY, LANES>(prediction);
        let within_reach = output.reaches(fixed.steps) & (NAN_IS_DISTANT || !prediction.is_nan());
        (if ANY && self.gain != 0 { self.onto_scale(fixed) } else { fixed }, within_reach)
    }

    #[inline(always)]
    fn onto_scale(&self, output: Fixed) -> Fixed {
        let times = |a: i32, b: i32| i64::from(a) * i64::from(b);
        let steps = self.times_gain(output.steps);
        let undone = times(steps, self.output.span) == times(output.steps, self.grid.span);
        Fixed { steps, exact: output.exact & undone }
    }

    #[inline(always)]
    fn times_gain(&self, steps: i32) -> i32 {
        ((i64::from(steps) * i64::from(self.gain) + (1 << (GAIN_BITS - 1))) >> GAIN_BITS) as i32
    }
}
