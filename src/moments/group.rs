//! [`Moments`] as one of several [`Groups`](crate::Groups).

use super::Moments;
use super::read::from_units;
use crate::measure::agreement;
use crate::measure::summary::{Errors, Spread};
use crate::state::moments::central::Central;
use crate::{Counters, Group, GroupSummary, Measure, Result, Status};

impl Group for Moments {
    #[inline(never)]
    fn summarise(&self, take: &mut dyn FnMut(&GroupSummary) -> Result<()>) -> Result<()> {
        let mut central = self.past;
        self.block.fold_into(&mut central);
        hand_over(&central, self, take)
    }

    fn for_each_reading(&self, visit: &mut dyn FnMut(Measure, Result<f64>)) {
        type Read = fn(&Moments) -> Result<f64>;
        const READINGS: [(Measure, Read); 6] = [
            (Measure::Mse, Moments::mse),
            (Measure::Rmse, Moments::rmse),
            (Measure::Mae, Moments::mae),
            (Measure::Bias, Moments::bias),
            (Measure::Pearson, Moments::pearson),
            (Measure::Ccc, Moments::ccc),
        ];
        for (measure, read) in &READINGS {
            visit(*measure, read(self));
        }
    }
}

/// Out of line, so that the summary is off the stack while the block is folded.
#[inline(never)]
fn hand_over(
    central: &Central,
    moments: &Moments,
    take: &mut dyn FnMut(&GroupSummary) -> Result<()>,
) -> Result<()> {
    take(&summary(central, moments)?)
}

#[inline(never)]
fn summary(central: &Central, moments: &Moments) -> Result<GroupSummary> {
    if central.count == 0 && moments.counters() == Counters::default() {
        return Err(Status::NoSamples);
    }
    let (Errors { count, signed, absolute, squared }, unit) = central.errors();
    let errors = Errors {
        count,
        signed: from_units(signed, unit)?,
        absolute: from_units(absolute, unit)?,
        squared: from_units(squared, 2 * unit)?,
    };
    let variance = |axis| if central.count == 0 { Ok(0.0) } else { moments.variance(axis) };
    let (truth, prediction) = (variance(&central.truth)?, variance(&central.prediction)?);
    // Two roots would round a perfect line's covariance away from its variance.
    let deviations = if truth == prediction {
        truth
    } else {
        crate::arch::sqrt(truth) * crate::arch::sqrt(prediction)
    };
    let spread = Spread {
        count,
        truth_variance: truth,
        prediction_variance: prediction,
        covariance: deviations * agreement::pearson(&central.spread_by_axis()).unwrap_or(0.0),
        bias: errors.signed / count,
    };
    Ok(GroupSummary {
        errors,
        spread,
        truth_mean: central.truth.mean,
        counters: moments.counters(),
        binned: false,
    })
}
