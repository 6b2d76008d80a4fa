//! Leaves out one block at a time, to see how much a measure varies.

use super::textbook::{self, Formula};
use super::{Block, Estimate, Shape, Tail, larger, need_four, smaller};
use crate::measure::{agreement, error, need_a_pair, within_one};
use crate::{Measure, Result, Status};

/// Blocks shorter than this many effective samples depend on their neighbours.
const EFFECTIVE_PER_BLOCK: f64 = 3.0;
/// With fewer blocks than this, a short stream would pass that test by luck too often.
const FEWEST_BLOCKS_ASSUMED: f64 = 16.0;
/// A stream that only just passes may have done so by luck, with blocks that agree too well. So
/// its variance is divided by 1 less this times (needed / found effective samples) to the fourth.
const DOUBT: f64 = 0.6;
/// The most that one block moves a logarithm or Fisher's z. Without a block that holds every
/// error, either would be infinite.
const LARGEST_MOVE: f64 = 1.5;

/// Which samples may depend on each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependence {
    /// Neighbours in one stream. Blocks too short for that give
    /// [`Status::TooFewEffectiveSamples`].
    #[default]
    Serial,
    /// Those in the same block, such as one recording. Two blocks are enough.
    WithinBlocks,
    /// None. MAE and bias take Student's t and need no blocks. For Pearson and CCC the
    /// jackknife's variance is raised to that of normal theory if it is lower.
    Independent,
}

/// The estimate of MSE, RMSE, MAE, bias, Pearson, CCC or tau-b over `blocks`, which together hold
/// the samples in `all`. For a stream, about 15 blocks of similar length serve best.
///
/// ```
/// use ordeval::measure::interval::{Dependence, from_blocks};
/// use ordeval::{Measure, Moments};
///
/// let (mut all, mut blocks) = (Moments::new(), Vec::new());
/// for predictions in [[1.5, 2.0, 3.5], [0.0, 2.5, 2.0], [1.0, 3.0, 4.0], [1.5, 1.5, 3.0]] {
///     let mut recording = Moments::new();
///     recording.push_many_f64(&[1.0, 2.0, 3.0], &predictions)?;
///     all.merge(&recording)?;
///     blocks.push(recording.block()?);
/// }
/// let mae = from_blocks(Measure::Mae, Dependence::WithinBlocks, &all.block()?, blocks)?;
/// let interval = mae.interval(0.95)?;
/// assert!(interval.low < all.mae()? && all.mae()? < interval.high);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn from_blocks(
    measure: Measure,
    dependence: Dependence,
    all: &Block,
    blocks: impl IntoIterator<Item = Block>,
) -> Result<Estimate> {
    let mut jackknife = Jackknife::new(measure, all)?;
    blocks.into_iter().for_each(|block| jackknife.add(&block));
    jackknife.estimate(dependence)
}

/// What the jackknife needs to know about a measure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    measure: Measure,
    shape: Shape,
    value: fn(&Block) -> Result<f64>,
    textbook: Formula,
}

impl Recipe {
    /// Given a constant, this links only that measure's formulas.
    #[inline(always)]
    pub fn of(measure: Measure) -> Result<Self> {
        use {Measure::*, Shape::*};
        let recipe = |shape, value, textbook| Ok(Self { measure, shape, value, textbook });
        match measure {
            Mse | Rmse => recipe(Positive, |block| error::mse(&block.errors), |_, _| 0.0),
            Mae => recipe(Positive, |block| error::mae(&block.errors), textbook::mae),
            Bias => recipe(Unbounded, |block| error::bias(&block.errors), textbook::bias),
            Pearson => {
                recipe(Correlation, |block| agreement::pearson(&block.spread), textbook::pearson)
            }
            Ccc => recipe(Correlation, |block| agreement::ccc(&block.spread), textbook::ccc),
            _ => Err(Status::InvalidArgument),
        }
    }

    /// Whether even independent samples need their blocks, since the textbook's variance holds
    /// only for normal data.
    #[inline(always)]
    pub fn always_needs_blocks(&self) -> bool {
        !matches!(self.measure, Measure::Mae | Measure::Bias)
    }
}

/// [`from_blocks`], one block at a time.
///
/// A block with share w of the samples adds w² / (1 - w) times the squared deviation of its
/// pseudo-value. That is the usual jackknife for equal blocks, and stays fair for unequal ones.
#[derive(Clone, Debug)]
pub struct Jackknife<'a> {
    all: &'a Block,
    value: f64,
    shape: Shape,
    /// Tau-b has none: its blocks bring their pseudo-values.
    recipe: Option<Recipe>,
    samples: f64,
    squared_shares: f64,
    /// The mean of the pseudo-values.
    mean: f64,
    /// The sums of the weights, times the pseudo-values to the powers 0, 1 and 2.
    powers: [f64; 3],
    /// The variances of the [`Block::means`] of all the samples.
    variances_of_means: [f64; 4],
}

impl<'a> Jackknife<'a> {
    /// Starts on a measure of `all`.
    #[inline]
    pub fn new(measure: Measure, all: &'a Block) -> Result<Self> {
        if measure != Measure::KendallTauB {
            return Self::with(Recipe::of(measure)?, all);
        }
        need_a_pair(all.count())?;
        Ok(Self::of_tau(within_one(all.tau_total / all.count()), all))
    }

    #[inline(always)]
    pub(crate) fn with(recipe: Recipe, all: &'a Block) -> Result<Self> {
        let value = (recipe.value)(all)?;
        Ok(Self { shape: recipe.shape, recipe: Some(recipe), ..Self::of_tau(value, all) })
    }

    #[inline(always)]
    pub(crate) fn of_tau(value: f64, all: &'a Block) -> Self {
        Self {
            all,
            value,
            shape: Shape::Correlation,
            recipe: None,
            samples: 0.0,
            squared_shares: 0.0,
            mean: 0.0,
            powers: [0.0; 3],
            variances_of_means: [0.0; 4],
        }
    }

    /// Takes the next block. An empty one changes nothing.
    #[inline(always)]
    pub fn add(&mut self, block: &Block) {
        // Two calls in turn take less of a microcontroller's stack than one within the other.
        let moved = self.recipe.map(|recipe| self.move_without(block, recipe.value));
        self.add_moved(block, moved);
    }

    #[inline(never)]
    fn add_moved(&mut self, block: &Block, moved: Option<f64>) {
        let share = block.count() / self.all.count();
        self.samples += block.count();
        self.squared_shares += share * share;
        if !(share > 0.0 && share < 1.0) {
            return;
        }
        let weight = share * share / (1.0 - share);
        let deviation = match moved {
            Some(moved) => moved * (1.0 - 1.0 / share),
            None => block.tau_total / block.count() - self.value,
        };
        self.mean += share * deviation;
        for (sum, power) in self.powers.iter_mut().zip([1.0, deviation, deviation * deviation]) {
            *sum += weight * power;
        }
        let means = block.means().into_iter().zip(self.all.means());
        for (sum, (own, overall)) in self.variances_of_means.iter_mut().zip(means) {
            *sum += weight * (own - overall) * (own - overall);
        }
    }

    /// How far the measure moves without a block: on the transformed scale, but in its own units.
    /// It is NaN if the rest have no such measure.
    #[inline(never)]
    fn move_without(&self, block: &Block, formula: fn(&Block) -> Result<f64>) -> f64 {
        let Ok(without) = formula(&self.all.without(block)) else { return f64::NAN };
        let (shape, unit) = (self.shape, self.shape.unit(self.value));
        if shape == Shape::Unbounded || unit == 0.0 {
            return without - self.value;
        }
        let moved = shape.transform(without) - shape.transform(self.value);
        unit * smaller(larger(moved, -LARGEST_MOVE), LARGEST_MOVE)
    }

    /// The estimate, once all the blocks are in.
    #[inline(never)]
    pub fn estimate(&self, dependence: Dependence) -> Result<Estimate> {
        let (variance, degrees) = match (dependence, self.recipe) {
            (Dependence::Independent, Some(recipe)) => {
                need_four(self.all.count())?;
                let variance = (recipe.textbook)(self.all, self.value);
                if recipe.always_needs_blocks() {
                    self.variance().map(|(seen, degrees)| (larger(seen, variance), degrees))?
                } else {
                    (variance, (self.all.count() - 1.0) as u32)
                }
            }
            (Dependence::Serial, _) => {
                let (variance, degrees) = self.variance()?;
                let needed = EFFECTIVE_PER_BLOCK * larger(self.blocks(), FEWEST_BLOCKS_ASSUMED);
                let strain = needed / self.effective_samples();
                if strain > 1.0 {
                    return Err(Status::TooFewEffectiveSamples);
                }
                let square = strain * strain;
                (variance / (1.0 - DOUBT * square * square), degrees)
            }
            _ => self.variance()?,
        };
        let mut estimate = Estimate {
            tail: self.tail(),
            ..Estimate::new(self.value, variance, self.shape, degrees)?
        };
        if dependence == Dependence::Independent {
            estimate = estimate.of_independent(self.all.count())?;
        }
        Ok(match self.recipe.map(|recipe| recipe.measure) {
            Some(Measure::Rmse) => estimate.of_power(error::rmse(&self.all.errors)?, 0.5),
            _ => estimate,
        })
    }

    fn tail(&self) -> Tail {
        let Some(Recipe { measure, shape: Shape::Positive, .. }) = self.recipe else {
            return Tail::default();
        };
        let spread = &self.all.spread;
        let mut unrelated =
            spread.truth_variance + spread.prediction_variance + spread.bias * spread.bias;
        if measure == Measure::Mae {
            // That of normal errors with this mean square.
            unrelated = crate::arch::sqrt(core::f64::consts::FRAC_2_PI * unrelated);
        }
        let ratio = if self.value > 0.0 { unrelated / self.value } else { 0.0 };
        Tail {
            unrelated: smaller(ratio, f32::MAX.into()) as f32,
            is_root: measure == Measure::Rmse,
        }
    }

    /// How many equal blocks these are worth.
    fn blocks(&self) -> f64 {
        1.0 / self.squared_shares
    }

    fn variance(&self) -> Result<(f64, u32)> {
        if self.samples != self.all.count() {
            return Err(Status::UnequalLengths);
        }
        let [weights, sum, squares] = self.powers;
        let variance = squares - self.mean * (2.0 * sum - self.mean * weights);
        if weights == 0.0 || variance.is_nan() {
            return Err(Status::TooFewEffectiveSamples);
        }
        Ok((variance, ((self.blocks() - 0.5) as u32).max(1)))
    }

    /// The fewest among the series that feed the measure. A series has as many effective samples
    /// as its variance is times that of its mean.
    fn effective_samples(&self) -> f64 {
        let variances = self.all.variances();
        let [truth, prediction, error, _] = variances.map(|variance| variance > 0.0);
        let feeds = match self.shape {
            Shape::Unbounded if error => [false, false, true, false],
            Shape::Positive if error => [false, false, true, true],
            // A constant error says nothing about how much the stream has moved.
            _ => [true, true, true, false],
        };
        let mut fewest = if truth || prediction { self.all.count() } else { 1.0 };
        let series = variances.into_iter().zip(self.variances_of_means).zip(feeds);
        for ((variance, of_mean), feeds) in series {
            if feeds && variance > 0.0 {
                fewest = smaller(variance / of_mean, fewest);
            }
        }
        fewest
    }
}
