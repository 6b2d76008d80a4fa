//! What the best constant prediction scores on the same truth, and a model's skill over it.

use super::class::Classes;
use super::class_sums::macro_accuracy;
use super::precision::{End, K, PrecisionAt, Threshold, precision_at_k};
use super::reading;
use super::statistics::Statistics;
use crate::arch::float::to_f64;
use crate::arch::multiply::product;
use crate::measure::summary::Binning;
use crate::{Better, Measure, Result, Scale, Screening, Status};

/// The chance level of a measure.
///
/// ```
/// # use ordeval::{Config, Measure, Memory, Scale};
/// # let mut memory = Memory::<8192>::new();
/// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
/// evaluator.push_many(&[0, 4, 12], &[1, 5, 11])?;
/// let chance = evaluator.chance(Measure::Mae)?;
/// assert_eq!((chance.constant, chance.score, chance.skill()?), (4.0, 4.0, 0.75));
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Chance {
    /// A best constant prediction, in the scale's units. For an error it may lie between levels.
    pub constant: f64,
    /// What that constant scores.
    pub score: f64,
    /// The model's (score - chance) / (perfect - chance), or NaN unless `skill_status` is
    /// [`Status::Ok`]. It is 1 for a perfect model and below 0 for one that a constant beats.
    pub skill: f64,
    /// Why there is no skill, such as [`Status::ChanceIsPerfect`].
    pub skill_status: Status,
    /// Whether these are estimates that take each truth to lie at the middle of its bin.
    pub binned: bool,
}

impl Chance {
    /// The model's skill, or why it has none.
    pub fn skill(&self) -> Result<f64> {
        if self.skill_status == Status::Ok { Ok(self.skill) } else { Err(self.skill_status) }
    }
}

/// A best constant and its score.
#[derive(Clone, Copy)]
struct Best {
    constant: f64,
    score: f64,
    binned: bool,
}

impl Best {
    fn exact(constant: f64, score: f64) -> Self {
        Self { constant, score, binned: false }
    }

    fn map(self, convert: impl FnOnce(f64) -> f64) -> Self {
        Self { score: convert(self.score), ..self }
    }

    #[inline(never)]
    fn against(self, model: Result<f64>, better: Better) -> Chance {
        let shortfall =
            |score: f64| if better == Better::Higher { 1.0 - score } else { score.abs() };
        let skill = model.and_then(|model| match shortfall(self.score) {
            0.0 => Err(Status::ChanceIsPerfect),
            room => Ok((room - shortfall(model)) / room),
        });
        Chance {
            constant: self.constant,
            score: self.score,
            skill: skill.unwrap_or(f64::NAN),
            skill_status: skill.err().unwrap_or(Status::Ok),
            binned: self.binned,
        }
    }
}

#[inline]
pub(super) fn chance(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<Chance> {
    judge(source, measure, reading::any(source, measure))
}

/// Out of line, so that its frame is off the stack while the model's score is read.
#[inline(never)]
fn judge(
    source: &(impl Statistics + ?Sized),
    measure: Measure,
    model: Result<f64>,
) -> Result<Chance> {
    let best = match measure {
        Measure::PrecisionTopTenth => base_rate(source, End::Highest),
        Measure::PrecisionBottomTenth => base_rate(source, End::Lowest),
        _ if measure.is_screening() => best_screen(source, measure),
        _ if measure.is_banded() => Classes::by_band(source)?.best(measure),
        _ if measure.is_class() => Classes::by_level(source)?.best(measure),
        _ => best_value(source, measure),
    };
    Ok(best?.against(model, measure.better()))
}

#[inline(never)]
fn best_value(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<Best> {
    use Measure::*;
    let scale = source.scale();
    if source.errors().count == 0.0 {
        return Err(Status::NoSamples);
    }
    match measure {
        Mae => match Classes::by_level(source) {
            // Levels are quicker than raw values, and on an ordinal scale just as exact.
            Ok(levels) if scale.is_ordinal() => Ok(least_absolute(&levels, u64::MAX)),
            levels => match source.raw_median() {
                Some((median, distance)) => Ok(Best::exact(median, distance)),
                None => Ok(least_absolute(&levels?, u64::MAX)),
            },
        },
        MacroMae => Ok(least_absolute(&Classes::by_level(source)?, 1)),
        MacroRmse => {
            Ok(least_macro_squared(scale, &Classes::by_level(source)?).map(crate::arch::sqrt))
        }
        _ => best_by_moments(source, measure),
    }
}

#[inline(never)]
fn best_by_moments(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<Best> {
    use Measure::*;
    let (scale, spread, mean) = (source.scale(), source.spread(), source.truth_mean());
    let squared = Best::exact(mean, spread.truth_variance);
    match measure {
        Mse => Ok(squared),
        Rmse => Ok(squared.map(crate::arch::sqrt)),
        Nrmse => Ok(squared.map(|mse| crate::arch::sqrt(mse) / scale.span())),
        Bias => Ok(squared.map(|_| 0.0)),
        Ccc if spread.truth_variance == 0.0 => Err(Status::ConstantTruth),
        Ccc => Ok(squared.map(|_| 0.0)),
        _ => Err(Status::ConstantPrediction),
    }
}

/// A constant ties every sample, and so its precision@k is as if all were picked.
#[inline(never)]
fn base_rate(source: &(impl Statistics + ?Sized), end: End) -> Result<Best> {
    let all = PrecisionAt { end, k: K::Share(1.0), threshold: Threshold::Median };
    let score = precision_at_k(&source.cut(&all)?)?;
    Ok(Best { constant: source.truth_mean(), score, binned: source.binning()? == Binning::Both })
}

#[inline(never)]
fn best_screen(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<Best> {
    let (scale, (is_positive, score)) =
        (source.scale(), Screening::of(source)?.best_constant(measure)?);
    let level = scale.cutoff_level().filter(|_| is_positive).unwrap_or(0);
    Ok(Best::exact(scale.level_value(level), score))
}

impl Chance {
    /// The same chance level, with the skill of a model that has another score by that `measure`.
    pub fn for_score(&self, measure: Measure, score: Result<f64>) -> Self {
        let best = Best { constant: self.constant, score: self.score, binned: self.binned };
        best.against(score, measure.better())
    }
}

/// The skill of an RMSE, for a caller that has the truth's variance already.
pub(crate) fn rmse_skill(variance: f64, rmse: f64) -> Result<f64> {
    Best::exact(0.0, crate::arch::sqrt(variance)).against(Ok(rmse), Better::Lower).skill()
}

/// The mean and the variance of the true levels, where each that occurs counts once.
#[inline(never)]
fn least_macro_squared<S: Statistics + ?Sized>(scale: &Scale, levels: &Classes<'_, S>) -> Best {
    let (mut count, mut sum, mut squares) = (0, 0, 0);
    levels.for_each_occurring(|level, _| {
        let level = u64::from(level);
        (count, sum, squares) = (count + 1, sum + level, squares + level * level);
    });
    let unit = scale.level_width() / count as f64;
    let mean = scale.level_value(0) + sum as f64 * unit;
    let variance = (count * squares - sum * sum) as f64 * (unit * unit);
    Best { constant: mean, score: variance, binned: !scale.is_ordinal() }
}

/// The lower median of the true levels, where each counts for at `most` so many samples.
#[inline(never)]
fn least_absolute<S: Statistics + ?Sized>(levels: &Classes<'_, S>, most: u64) -> Best {
    let (scale, mut total) = (levels.source.scale(), levels.samples());
    if most < total {
        total = 0;
        levels.for_each_occurring(|_, truths| total += truths.min(most));
    }
    // The median lies above each edge that has under half below it, and the fewer side crosses.
    let (mut through, mut median, mut distance) = (0, 0, 0);
    for level in 0..levels.classes() {
        through += levels.truths(level).min(most);
        median += u32::from(2 * through < total);
        distance += through.min(total - through);
    }
    Best {
        constant: scale.level_value(median),
        score: distance as f64 * scale.level_width() / total as f64,
        binned: !scale.is_ordinal(),
    }
}

impl<S: Statistics + ?Sized> Classes<'_, S> {
    /// The chance level of a class measure over these classes. A measure and its band version
    /// mean the same here, and any other is [`Status::InvalidArgument`].
    pub fn chance(&self, measure: Measure) -> Result<Chance> {
        Ok(self.best(measure)?.against(self.measure(measure), Better::Higher))
    }

    #[inline(never)]
    fn best(&self, measure: Measure) -> Result<Best> {
        use Measure::*;
        let samples = self.samples();
        if !measure.is_class() {
            return Err(Status::InvalidArgument);
        }
        let (mut commonest, mut most, mut occurring) = (0, 0, 0u32);
        self.for_each_occurring(|class, truths| {
            if truths > most {
                (commonest, most) = (class, truths);
            }
            occurring += 1;
        });
        self.need_samples()?;
        let share = |count: u64| count as i64 as f64 / samples as i64 as f64;
        let (class, score) = match measure {
            Accuracy | BandAccuracy => (commonest, share(most)),
            MacroAccuracy | BandMacroAccuracy => {
                (commonest, macro_accuracy(most, samples, self.classes()))
            }
            AccuracyWithinOne | BandAccuracyWithinOne => {
                let near = |class| self.around(class).map(|class| self.truths(class)).sum::<u64>();
                let (class, near) = self.most(&|class| near(class).into());
                (class, share(near as u64))
            }
            Awa | BandAwa => {
                // Each class is judged right on all the others' samples, but the chosen on its own.
                let mut on_others = 0;
                self.for_each_occurring(|_, own| on_others += product(own, samples - own));
                let gain = |own: u64| product(own, own) - product(own, samples - own);
                let (class, gain) = self.most(&|class| gain(self.truths(class)));
                (class, to_f64(on_others + gain) / to_f64(product(samples, samples)))
            }
            Uar | BandUar => (commonest, 1.0 / f64::from(occurring)),
            _ if most == samples => return Err(Status::ConstantTruth),
            _ => (commonest, 0.0),
        };
        Ok(Best::exact(self.lowest_value(class), score))
    }

    /// The first class with the highest merit, and that merit.
    #[inline(never)]
    fn most(&self, merit: &dyn Fn(u32) -> i128) -> (u32, i128) {
        let merits = (0..self.classes()).map(|class| (class, merit(class)));
        merits.fold((0, i128::MIN), |best, next| if next.1 > best.1 { next } else { best })
    }
}
