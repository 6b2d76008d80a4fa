//! How closely predictions follow the truth.

use super::{correlation, exceeds, need_a_pair, within_one};
use crate::measure::summary::Spread;
use crate::{Result, Status};

/// Which moments of the concordance correlation coefficient divide by n - 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum CccVariant {
    /// None: Lin's definition, as in AVEC 2018's gold-standard task, AVEC 2019's depression task
    /// and MuSe 2023.
    #[default]
    Lin = 0,
    /// The two variances, as in the cross-cultural tasks of AVEC 2018 and 2019, and in MuSe 2020.
    Avec = 1,
    /// The variances and the covariance, as in MuSe 2021 and 2022.
    Muse = 2,
}

/// Pearson's correlation coefficient.
#[inline]
pub fn pearson(spread: &Spread) -> Result<f64> {
    let Spread {
        count, covariance, truth_variance: truth, prediction_variance: prediction, ..
    } = *spread;
    if truth > 0.0 && prediction > 0.0 && !(truth * prediction).is_normal() {
        correlation(count, covariance / truth, 1.0, prediction / truth)
    } else {
        correlation(count, covariance, truth, prediction)
    }
}

/// Lin's concordance correlation coefficient.
///
/// A constant scores 0, unless truth and prediction are the same constant: that is undefined.
#[inline]
pub fn ccc(spread: &Spread) -> Result<f64> {
    need_a_pair(spread.count)?;
    let scatter = spread.truth_variance + spread.prediction_variance + spread.bias * spread.bias;
    if exceeds(scatter, 0.0) {
        Ok(within_one(2.0 * spread.covariance / scatter))
    } else {
        Err(Status::ConstantTruth)
    }
}

/// The concordance correlation coefficient as a challenge's scoring script defines it.
#[inline]
pub fn ccc_as(spread: &Spread, variant: CccVariant) -> Result<f64> {
    let unbiased = spread.count / (spread.count - 1.0);
    let (variances, covariance) = match variant {
        CccVariant::Lin => (1.0, 1.0),
        CccVariant::Avec => (unbiased, 1.0),
        CccVariant::Muse => (unbiased, unbiased),
    };
    ccc(&Spread {
        truth_variance: spread.truth_variance * variances,
        prediction_variance: spread.prediction_variance * variances,
        covariance: spread.covariance * covariance,
        ..*spread
    })
}
