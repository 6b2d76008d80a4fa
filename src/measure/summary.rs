//! What accumulators hand to measures. Each measure is a pure function of one of these.

/// Sums over `prediction - truth`, in the scale's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errors {
    /// The number of samples.
    pub count: f64,
    /// The sum of the errors.
    pub signed: f64,
    /// The sum of their magnitudes.
    pub absolute: f64,
    /// The sum of their squares.
    pub squared: f64,
}

impl Errors {
    /// From sums in fixed-point steps.
    #[inline]
    pub(crate) fn of_steps(count: f64, [signed, absolute, squared]: [f64; 3], step: f64) -> Self {
        let squared = squared * (step * step);
        Self { count, signed: signed * step, absolute: absolute * step, squared }
    }
}

/// Sums over the errors of the samples at one level of the truth, in the scale's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelSums {
    /// The sum of their magnitudes.
    pub absolute: f64,
    /// The sum of their squares.
    pub squared: f64,
}

/// Central moments, each divided by the count. A constant has a variance of exactly zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The number of samples.
    pub count: f64,
    /// The variance of the truth.
    pub truth_variance: f64,
    /// The variance of the predictions.
    pub prediction_variance: f64,
    /// Their covariance.
    pub covariance: f64,
    /// The mean of `prediction - truth`.
    pub bias: f64,
}

impl Spread {
    /// From sums in fixed-point steps. `scatter` holds the two variances and the covariance, times
    /// the count squared.
    #[inline]
    pub(crate) fn of_steps(count: f64, scatter: [f64; 3], signed_error: f64, step: f64) -> Self {
        let unit = step / if count.to_bits() == 0 { 1.0 } else { count };
        Self {
            count,
            truth_variance: scatter[0] * (unit * unit),
            prediction_variance: scatter[1] * (unit * unit),
            covariance: scatter[2] * (unit * unit),
            bias: signed_error * unit,
        }
    }
}

/// What Kendall's tau needs to know about the pairs of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pairs {
    /// The number of samples.
    pub count: f64,
    /// Concordant less discordant pairs.
    pub score: f64,
    /// Pairs whose truths differ.
    pub truth_differs: f64,
    /// Pairs whose predictions differ.
    pub prediction_differs: f64,
}

/// Every pair of samples, sorted into five kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairKinds {
    /// Truth and prediction order the pair the same way.
    pub concordant: f64,
    /// They order it opposite ways.
    pub discordant: f64,
    /// Only the truths are tied.
    pub truth_tied: f64,
    /// Only the predictions are tied.
    pub prediction_tied: f64,
    /// Both are tied.
    pub both_tied: f64,
}

/// Sums of products of mid-ranks, which are doubled and centred on zero. They are exact, and fit
/// for up to 5 * 10^12 samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RankSums {
    /// The truth's rank times the prediction's.
    pub cross: i128,
    /// The truth's rank, squared.
    pub truth: i128,
    /// The prediction's rank, squared.
    pub prediction: i128,
}

impl RankSums {
    /// Adds `count` samples with the same two ranks.
    #[inline]
    pub fn add(&mut self, truth: i64, prediction: i64, count: u64) {
        let weighted = |rank: i64| i128::from(rank) * i128::from(count);
        self.cross += weighted(truth) * i128::from(prediction);
        self.truth += weighted(truth) * i128::from(truth);
        self.prediction += weighted(prediction) * i128::from(prediction);
    }
}

/// Which values may have lost their order when they were put into a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Binning {
    /// None: rank measures are exact.
    Exact = 0,
    /// Some predictions are not levels, and are ranked by their bin.
    Predictions = 1,
    /// Truth and predictions were both cut into bins.
    Both = 2,
}

impl Binning {
    /// Of a table, given whether any prediction in it was rounded.
    #[inline]
    pub(crate) fn of_table(rounded: bool, is_ordinal: bool) -> Self {
        match (rounded, is_ordinal) {
            (false, _) => Self::Exact,
            (true, true) => Self::Predictions,
            (true, false) => Self::Both,
        }
    }
}
