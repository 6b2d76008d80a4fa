//! Standard errors of the screening measures.

use super::share::Share;
use super::{Estimate, Shape, larger};
use crate::arch::sqrt;
use crate::measure::screening::{self, Screening, Separation};
use crate::measure::statistics::{Statistics, kept};
use crate::{Measure, Result, Status};

impl Screening {
    /// The estimate of sensitivity, specificity, PPV, NPV or F1, for independent samples.
    #[inline(never)]
    pub fn estimate(&self, measure: Measure) -> Result<Estimate> {
        let value = self.measure(measure)?;
        let trials = self.hits_and_trials(measure)?[1] as i64 as f64;
        let share = Share::of(measure).behind(value);
        estimate(measure, value, share * (1.0 - share) / trials, u32::MAX, trials)
    }
}

/// Finds a screening measure's variance from independent units, such as people, each of which has
/// any number of samples. With one sample to a unit, that of AUC is DeLong's.
///
/// Each pair holds the entry for the samples that are not cases, and then the cases'. Measures other
/// than AUC have one kind of [trial](Screening::hits_and_trials), which may take either place.
#[derive(Clone, Debug)]
pub struct ScreeningUnits {
    measure: Measure,
    value: f64,
    trials: [f64; 2],
    variance: f64,
    squared_weights: [f64; 2],
}

impl ScreeningUnits {
    /// Starts on a measure that has this `value` over so many `trials`.
    pub fn new(measure: Measure, value: f64, trials: [u64; 2]) -> Self {
        let trials = trials.map(|count| count as i64 as f64);
        Self { measure, value, trials, variance: 0.0, squared_weights: [0.0; 2] }
    }

    /// Takes so many `units` that each have these `hits` in these `trials`. For AUC, the hits are
    /// the sums of [placements](crate::slice::auc_with_placements).
    #[inline(never)]
    pub fn add(&mut self, units: u64, hits: [f64; 2], trials: [u64; 2]) {
        let (units, mut deviation) = (units as i64 as f64, 0.0);
        let share = Share::of(self.measure).behind(self.value);
        for kind in 0..2 {
            if trials[kind] != 0 {
                let weight = trials[kind] as i64 as f64 / self.trials[kind];
                // A unit pulls the share towards its own, which hides some of its deviation.
                deviation += (hits[kind] / self.trials[kind] - share * weight) / sqrt(1.0 - weight);
                self.squared_weights[kind] += units * weight * weight;
            }
        }
        self.variance += units * deviation * deviation;
    }

    /// The estimate. If the units are `a_sample` of different kinds, as people are and stretches of
    /// one trace are not, it has room for kinds that did not turn up.
    #[inline(never)]
    pub fn estimate(&self, a_sample: bool) -> Result<Estimate> {
        let Self { measure, value, mut variance, .. } = *self;
        let units = 1.0 / larger(self.squared_weights[0], self.squared_weights[1]);
        if !(units > 1.0 && variance.is_finite()) {
            return Err(Status::TooFewEffectiveSamples);
        }
        let trials = self.trials[0] + self.trials[1];
        if measure != Measure::Auc {
            let share = Share::of(measure).behind(value);
            variance = larger(variance, share * (1.0 - share) / trials);
        }
        let seen = if a_sample || value == 0.0 || value == 1.0 { units } else { trials };
        estimate(measure, value, variance, ((units - 0.5) as u32).max(1), seen)
    }
}

/// The estimate of any screening measure, for independent samples.
#[inline(always)]
pub(super) fn of_independent(
    source: &(impl Statistics + ?Sized),
    measure: Measure,
) -> Result<Estimate> {
    if measure != Measure::Auc {
        return Screening::of(source)?.estimate(measure);
    }
    // The doubt is a worst case, which the order within bins never nears.
    let (auc, hidden) = (screening::auc(source)?, 0.5 * screening::doubt(source)?);
    let mut estimate = of_auc(source, auc);
    Estimate::widen(&mut estimate, hidden);
    estimate
}

#[inline(never)]
fn of_auc(source: &(impl Statistics + ?Sized), auc: f64) -> Result<Estimate> {
    let (cutoff, sizes) = (kept(source.scale().cutoff_level())?, Screening::of(source)?.sizes());
    let (mut walk, mut units) =
        (Separation::default(), ScreeningUnits::new(Measure::Auc, auc, sizes));
    source.for_each_prediction(cutoff, &mut |tied| {
        let placements = walk.placements(tied, sizes);
        units.add(tied[0], placements, [1, 0]);
        units.add(tied[1], placements, [0, 1]);
        walk.pass(tied);
    });
    units.estimate(true)
}

/// From the `variance` of the share behind the measure.
#[inline(always)]
fn estimate(
    measure: Measure,
    value: f64,
    variance: f64,
    degrees: u32,
    seen: f64,
) -> Result<Estimate> {
    let share = Share::of(measure);
    let slope = share.slope(value);
    let estimate = Estimate::new(value, variance * slope * slope, Shape::Unbounded, degrees)?;
    Ok(Estimate { share: Some(share), samples_seen: seen as f32, ..estimate })
}
