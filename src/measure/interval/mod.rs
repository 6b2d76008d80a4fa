//! Standard errors and confidence intervals, as pure functions of summaries.
//!
//! [`from_blocks`] serves any samples that can be cut into stretches or recordings.
//! [`from_table`] serves the rank measures, kappas and screening measures of independent samples.

mod binned;
mod block;
mod influence;
mod jackknife;
mod kappa;
mod paired;
mod quantile;
mod ranks;
mod screening;
mod share;
mod spearman;
mod stream;
mod textbook;

pub use block::Block;
pub use jackknife::{Dependence, Jackknife, from_blocks};
pub use paired::{Difference, LeftOut, holm};
pub(crate) use quantile::check_level;
pub use quantile::{normal_quantile, student_quantile};
pub(crate) use ranks::Standing;
pub use ranks::from_table;
pub use screening::ScreeningUnits;
pub(crate) use stream::{Series, estimate};

use self::share::Share;
use crate::arch::float::{larger, smaller};
use crate::{Bounds, Result, Status};

/// A measure's range, and so the scale on which its error is close to normal.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Unbounded,
    /// From 0 up: the logarithm.
    Positive,
    /// From -1 to 1: Fisher's z.
    Correlation,
    /// Up to 1, with no lower limit.
    AtMostOne,
}

impl Shape {
    fn transform(self, value: f64) -> f64 {
        match self {
            Self::Unbounded | Self::AtMostOne => value,
            Self::Positive => libm::log(value),
            Self::Correlation => 0.5 * libm::log((1.0 + value) / (1.0 - value)),
        }
    }

    /// How far `value` moves for one unit of the transform. It is zero at the ends of the range.
    fn unit(self, value: f64) -> f64 {
        match self {
            Self::Unbounded | Self::AtMostOne => 1.0,
            Self::Positive => value,
            Self::Correlation => (1.0 - value) * (1.0 + value),
        }
    }

    /// `value`, moved by `change` on the transformed scale.
    fn shift(self, value: f64, change: f64) -> f64 {
        match self {
            Self::Unbounded | Self::AtMostOne => value + change,
            Self::Positive => value * libm::exp(change),
            Self::Correlation => {
                1.0 - 2.0 / (1.0 + (1.0 + value) / (1.0 - value) * libm::exp(2.0 * change))
            }
        }
    }

    fn range(self) -> (f64, f64) {
        match self {
            Self::Unbounded => (f64::MIN, f64::MAX),
            Self::Positive => (0.0, f64::MAX),
            Self::Correlation => (-1.0, 1.0),
            Self::AtMostOne => (f64::MIN, 1.0),
        }
    }
}

/// What a mean of errors would lack if a kind of sample had not turned up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tail {
    /// That mean if the predictions had nothing to do with the truth, over its value.
    unrelated: f32,
    /// Whether the measure is that mean's root.
    is_root: bool,
}

impl Tail {
    /// The `high` end for a `value`, if a `share` of the samples had such predictions instead.
    fn raise(self, value: f64, high: f64, share: f64) -> f64 {
        let [value, high] = [value, high].map(|at| if self.is_root { at * at } else { at });
        let mixed = high + share * larger(f64::from(self.unrelated) * value - high, 0.0);
        if self.is_root { crate::arch::sqrt(mixed) } else { mixed }
    }
}

/// A measure's value and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    value: f64,
    standard_error: f64,
    /// A screening measure has this in place of a shape.
    share: Option<Share>,
    shape: Shape,
    degrees_of_freedom: u32,
    tail: Tail,
    /// How far from `value` binning may have hidden the raw values' score.
    hidden: f64,
    /// The interval leaves room for a kind of sample that so many could have missed by chance.
    /// Zero leaves none.
    samples_seen: f32,
}

impl Estimate {
    fn new(value: f64, variance: f64, shape: Shape, degrees_of_freedom: u32) -> Result<Self> {
        if !variance.is_finite() {
            return Err(Status::Unrepresentable);
        }
        let standard_error = crate::arch::sqrt(larger(variance, 0.0));
        let (tail, hidden, samples_seen) = (Tail::default(), 0.0, 0.0);
        Ok(Self {
            value,
            standard_error,
            share: None,
            shape,
            degrees_of_freedom,
            tail,
            hidden,
            samples_seen,
        })
    }

    /// The same estimate for a measure that is a multiple of this one to the given power.
    fn of_power(self, value: f64, power: f64) -> Self {
        let relative = if self.value > 0.0 { self.standard_error / self.value } else { 0.0 };
        Self { value, standard_error: power * relative * value, ..self }
    }

    /// The same estimate for a measure that is a multiple of this one, from 0 up.
    pub(crate) fn rescaled(self, value: f64) -> Self {
        self.of_power(value, 1.0)
    }

    /// The same estimate, with room for what [`binned::hidden_by_bins`] found.
    #[inline]
    pub(crate) fn widen(estimate: &mut Result<Self>, hidden: f64) {
        // In place, since a copy would take more of a microcontroller's stack.
        if let Ok(estimate) = estimate {
            estimate.hidden = hidden;
        }
    }

    /// The same estimate, with room in its interval for rare kinds of sample that `count`
    /// independent ones may have missed. Bias gets none, since they could move it either way.
    pub fn with_room_for_unseen(self, count: f64) -> Self {
        Self { samples_seen: count as f32, ..self }
    }

    /// The same estimate from `count` independent samples. An error that does not vary among them
    /// is refused, since its interval would be a single point.
    fn of_independent(self, count: f64) -> Result<Self> {
        // Rounding alone leaves a deviation of up to about 10^-8 of the value.
        let deviation = self.standard_error * crate::arch::sqrt(count);
        if self.shape != Shape::Correlation && deviation <= 1e-7 * self.value.abs() {
            return Err(Status::TooFewEffectiveSamples);
        }
        Ok(self.with_room_for_unseen(count))
    }

    /// The measure's value.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The standard error, in the measure's own units. It leaves out the effect of binning.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The least share of all samples that are of the kinds that turned up.
    #[inline(always)]
    fn share_seen(&self, level: f64) -> f64 {
        libm::exp(libm::log(0.5 - 0.5 * level) / f64::from(self.samples_seen))
    }

    /// The two-sided interval at a confidence `level` strictly between 0 and 1, such as 0.95.
    /// It holds the value, and lies within the measure's range.
    #[inline]
    pub fn interval(&self, level: f64) -> Result<Bounds> {
        match self.share {
            Some(share) => self.interval_of_share(share, level),
            None => self.interval_by_shape(level),
        }
    }

    #[inline(never)]
    fn interval_of_share(&self, share: Share, level: f64) -> Result<Bounds> {
        let quantile = student_quantile(level, self.degrees_of_freedom)?;
        let unseen = 1.0 - self.share_seen(level);
        Ok(share.interval(&[self.value, self.standard_error, quantile, unseen, self.hidden]))
    }

    /// [`Self::interval`] for any but a screening measure, whose method this does not link.
    #[doc(hidden)]
    #[inline(never)]
    pub fn interval_by_shape(&self, level: f64) -> Result<Bounds> {
        let Self { value, shape, tail, standard_error, hidden, .. } = *self;
        let quantile = student_quantile(level, self.degrees_of_freedom)?;
        let (margin, unit) = (quantile * standard_error, shape.unit(value));
        // A shift that is small beside the standard error costs coverage only by its square.
        // That bound holds for quantiles of 2 or more, so narrower intervals get the room of 2.
        let both = crate::arch::sqrt(standard_error * standard_error + hidden * hidden);
        let hidden = smaller(hidden, larger(quantile, 2.0) * larger(both - standard_error, 0.0));
        let (mut low, mut high) = (value, value);
        if unit > 0.0 && margin > 0.0 {
            [low, high] = [-1.0, 1.0].map(|side| shape.shift(value, side * margin / unit));
        }
        if self.samples_seen > 0.0 {
            // A standard error knows only the kinds of sample that turned up. Up to a share of
            // 1 - `seen` may be of another kind, and may all agree, all disagree or follow no
            // order. In the last case a pair keeps its order only if neither sample is of that kind.
            let seen = self.share_seen(level);
            match shape {
                Shape::Unbounded => {}
                Shape::Positive => high = tail.raise(value, high, 1.0 - seen),
                Shape::Correlation | Shape::AtMostOne => {
                    let (room, diluted) = ((1.0 - seen) * (1.0 - value.abs()), value * seen * seen);
                    low = smaller(low, smaller(value - room, diluted));
                    high = larger(high, larger(value + room, diluted));
                }
            }
        }
        let (lowest, highest) = shape.range();
        Ok(Bounds {
            low: larger(smaller(low, value) - hidden, lowest),
            high: smaller(larger(high, value) + hidden, highest),
        })
    }
}

/// Refuses a count too small for any large-sample formula.
fn need_four(count: f64) -> Result<()> {
    if count >= 4.0 { Ok(()) } else { Err(Status::TooFewSamples) }
}
