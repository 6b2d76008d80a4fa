//! Pooled, mean-of-groups and within-group values over any number of recordings or devices.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use crate::measure::report::for_each_reading;
use crate::measure::summary::{Binning, Errors, Spread};
use crate::measure::{agreement, error};
use crate::{Counters, Measure, Report, Result, Status, Summaries};

/// The mean of a measure over the groups in which it is defined.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct GroupMean {
    /// The mean. Every group weighs the same, whatever its length.
    pub value: f64,
    /// How many groups it is the mean of.
    pub groups: u64,
    /// Whether it is a rank measure, and some group's ranks were binned.
    pub binned: bool,
}

/// What [`Groups`] keeps of one group, besides its measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupSummary {
    /// The sums of the errors.
    pub errors: Errors,
    /// The central moments.
    pub spread: Spread,
    /// The mean of the truth.
    pub truth_mean: f64,
    /// The refused samples and wild predictions.
    pub counters: Counters,
    /// Whether its ranks were binned.
    pub binned: bool,
}

/// A finished recording or device: [`Moments`](crate::Moments), or anything with [`Summaries`].
pub trait Group {
    /// Hands its summary to `take`, or gives [`Status::NoSamples`] if it neither took nor refused
    /// a sample. If it refused them all, only the count and the counters mean anything.
    fn summarise(&self, take: &mut dyn FnMut(&GroupSummary) -> Result<()>) -> Result<()>;

    /// Visits each measure that it has, once.
    fn for_each_reading(&self, visit: &mut dyn FnMut(Measure, Result<f64>));

    /// The ends of its scale, if it has one.
    fn scale_ends(&self) -> Option<[f32; 2]> {
        None
    }
}

impl<S: Summaries + ?Sized> Group for S {
    #[inline(never)]
    fn summarise(&self, take: &mut dyn FnMut(&GroupSummary) -> Result<()>) -> Result<()> {
        let errors = self.errors();
        if errors.count == 0.0 && self.counters() == Counters::default() {
            return Err(Status::NoSamples);
        }
        take(&GroupSummary {
            errors,
            spread: self.spread(),
            truth_mean: self.truth_mean(),
            counters: self.counters(),
            binned: self.binning().is_ok_and(|binning| binning != Binning::Exact),
        })
    }

    #[inline]
    fn for_each_reading(&self, visit: &mut dyn FnMut(Measure, Result<f64>)) {
        for_each_reading(self, visit);
    }

    fn scale_ends(&self) -> Option<[f32; 2]> {
        Some([self.scale().min(), self.scale().max()])
    }
}

/// Sums of squares and products: of the truth, of the predictions, and of the two.
type Products = [f64; 3];

/// Sums over all the samples of all the groups.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Pool {
    samples: f64,
    signed: f64,
    absolute: f64,
    squared: f64,
    /// The squared errors once each group's bias is taken out.
    squared_within: f64,
    /// The means of the truth and of the predictions.
    means: [f64; 2],
    /// About each group's own means.
    within: Products,
    /// Of the groups' means about the overall ones.
    between: Products,
}

impl Pool {
    fn plus(mut self, group: &GroupSummary) -> Result<Self> {
        let GroupSummary { errors, spread, truth_mean, .. } = group;
        let (count, bias) = (errors.count, spread.bias);
        let share = count / (self.samples + count);
        // Means that differ by their rounding alone are equal, so that a constant stays one.
        let rounding = 4.0 * f64::EPSILON * (truth_mean.abs() + bias.abs() + self.means[0].abs());
        let gaps = [truth_mean - self.means[0], truth_mean + bias - self.means[1]];
        let [truth, prediction] = gaps.map(|gap| if gap.abs() <= rounding { 0.0 } else { gap });
        let weight = share * self.samples;
        let add = |sums: &mut [f64], weight: f64, terms: &[f64]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
        };
        add(&mut self.means, share, &[truth, prediction]);
        if weight > 0.0 {
            add(
                &mut self.between,
                weight,
                &[truth * truth, prediction * prediction, truth * prediction],
            );
        }
        let own = [spread.truth_variance, spread.prediction_variance, spread.covariance];
        add(&mut self.within, count, &own);

        // Of the two ways to the errors' variance, the one with smaller terms cancels less.
        let (mse, variances) = (errors.squared / count, own[0] + own[1]);
        let variance = if mse < variances { mse - bias * bias } else { variances - 2.0 * own[2] };
        self.squared_within += if variance > 0.0 { count * variance } else { 0.0 };
        self.samples += count;
        self.signed += errors.signed;
        self.absolute += errors.absolute;
        self.squared += errors.squared;
        let largest = self.squared + self.scatter().iter().map(|sum| sum.abs()).sum::<f64>();
        if largest.is_finite() { Ok(self) } else { Err(Status::Unrepresentable) }
    }

    fn scatter(&self) -> Products {
        let (within, between) = (&self.within, &self.between);
        [within[0] + between[0], within[1] + between[1], within[2] + between[2]]
    }

    fn measure(&self, measure: Measure, scatter: Products, errors: &Errors) -> Result<f64> {
        let [truth_variance, prediction_variance, covariance] =
            scatter.map(|sum| sum / self.samples);
        let (count, bias) = (self.samples, errors.signed / self.samples);
        let spread = Spread { count, truth_variance, prediction_variance, covariance, bias };
        match measure {
            Measure::Mse => error::mse(errors),
            Measure::Rmse => error::rmse(errors),
            Measure::Mae => error::mae(errors),
            Measure::Bias => error::bias(errors),
            Measure::Pearson => agreement::pearson(&spread),
            Measure::Ccc => agreement::ccc(&spread),
            _ => Err(Status::NotKept),
        }
    }
}

/// Three answers over any number of groups, in fixed memory. Add each group once it is finished.
///
/// ```
/// use ordeval::{Groups, Measure, Moments};
///
/// // The model knows each person's level, but gets every change the wrong way round.
/// let mut groups = Groups::new();
/// for level in [0.0, 10.0] {
///     let mut person = Moments::new();
///     person.push(level, level + 1.0)?;
///     person.push(level + 1.0, level)?;
///     groups.add(&person)?;
/// }
/// assert!(groups.pooled(Measure::Ccc)? > 0.98);
/// assert_eq!(groups.mean(Measure::Ccc)?.value, -1.0);
/// assert_eq!(groups.within(Measure::Ccc)?, -1.0);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Groups {
    groups: u64,
    binned_groups: u64,
    /// Both zero until a group has a scale.
    scale_ends: [f32; 2],
    counters: Counters,
    pool: Pool,
    sums: [f64; Report::SLOTS],
    defined: [u64; Report::SLOTS],
    /// For each measure, the status of the last group in which it was undefined.
    reasons: [u8; Report::SLOTS],
}

impl Groups {
    /// No groups. All its bytes are zero.
    pub fn new() -> Self {
        Self::new_zeroed()
    }

    /// Adds a finished group. One that refused all its samples adds only to the count and the
    /// counters, and one that was given none is refused. So is one whose scale has other ends
    /// than an earlier group's: [`Status::UnlikeScales`].
    #[inline]
    pub fn add(&mut self, group: &(impl Group + ?Sized)) -> Result<()> {
        if self.scale_ends != [0.0; 2]
            && group.scale_ends().is_some_and(|ends| ends != self.scale_ends)
        {
            return Err(Status::UnlikeScales);
        }
        group.summarise(&mut |summary| self.pool_with(summary))?;
        self.scale_ends = group.scale_ends().unwrap_or(self.scale_ends);
        group.for_each_reading(&mut |measure, reading| match reading {
            Ok(value) => {
                self.sums[measure as usize] += value;
                self.defined[measure as usize] = self.defined[measure as usize].saturating_add(1);
            }
            Err(Status::NoSamples) => {}
            Err(status) => self.reasons[measure as usize] = status as u8,
        });
        Ok(())
    }

    #[inline(never)]
    fn pool_with(&mut self, summary: &GroupSummary) -> Result<()> {
        if summary.errors.count != 0.0 {
            self.pool = self.pool.plus(summary)?;
        }
        self.groups = self.groups.saturating_add(1);
        self.binned_groups = self.binned_groups.saturating_add(summary.binned.into());
        self.counters.merge(&summary.counters);
        Ok(())
    }

    /// The number of groups.
    pub fn count(&self) -> u64 {
        self.groups
    }

    /// The refused samples and wild predictions of all the groups.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// MSE, RMSE, MAE, bias, Pearson or CCC over all the samples as one stream. Any other measure
    /// needs a table, and is [`Status::NotKept`]: merge the groups' evaluators to pool it.
    pub fn pooled(&self, measure: Measure) -> Result<f64> {
        let Pool { samples: count, signed, absolute, squared, .. } = self.pool;
        self.pool.measure(
            measure,
            self.pool.scatter(),
            &Errors { count, signed, absolute, squared },
        )
    }

    /// The mean of the groups' own values. If no group has one, the last group's reason why not.
    pub fn mean(&self, measure: Measure) -> Result<GroupMean> {
        match self.defined[measure as usize] {
            _ if self.pool.samples == 0.0 => Err(Status::NoSamples),
            0 => {
                let reason = Status::from_code(self.reasons[measure as usize].into());
                Err(reason.filter(|&reason| reason != Status::Ok).unwrap_or(Status::NotKept))
            }
            groups => Ok(GroupMean {
                value: self.sums[measure as usize] / groups as f64,
                groups,
                binned: measure.is_rank() && self.binned_groups != 0,
            }),
        }
    }

    /// MSE, RMSE, Pearson or CCC over all the samples, with each group's truth and predictions
    /// centred on their own means. Any other measure is [`Status::NotKept`].
    pub fn within(&self, measure: Measure) -> Result<f64> {
        if matches!(measure, Measure::Mae | Measure::Bias) {
            return Err(Status::NotKept);
        }
        let Pool { samples: count, squared_within: squared, within, .. } = self.pool;
        self.pool.measure(measure, within, &Errors { count, squared, ..Errors::default() })
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::new()
    }
}
