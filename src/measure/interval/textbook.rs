//! Large-sample variances of the error and agreement measures, for independent samples.
//! Those of Pearson and CCC hold only for normal data, so they serve as floors under the
//! jackknife's.

use super::Block;

/// A variance, from all the samples and the measure's value.
pub(super) type Formula = fn(&Block, f64) -> f64;

/// Student's, for the mean of one of [`Block::variances`].
fn mean(variance: f64, count: f64) -> f64 {
    variance / (count - 1.0)
}

pub(super) fn bias(all: &Block, _: f64) -> f64 {
    mean(all.variances()[2], all.count())
}

pub(super) fn mae(all: &Block, _: f64) -> f64 {
    mean(all.variances()[3], all.count())
}

/// Fisher's.
pub(super) fn pearson(all: &Block, r: f64) -> f64 {
    let unit = (1.0 - r) * (1.0 + r);
    unit * unit / (all.count() - 3.0)
}

/// Lin's, as he corrected it in 2000, arranged so that nothing divides by Pearson's r.
pub(super) fn ccc(all: &Block, ccc: f64) -> f64 {
    let spread = &all.spread;
    let squared_bias = spread.bias * spread.bias;
    let scatter = spread.truth_variance + spread.prediction_variance + squared_bias;
    let accuracy_squared =
        4.0 * (spread.truth_variance / scatter) * (spread.prediction_variance / scatter);
    let (shift, square) = (2.0 * squared_bias / scatter, ccc * ccc);
    let from_noise = (accuracy_squared - square) * (1.0 - square);
    let from_shift = square * shift * (2.0 * (1.0 - ccc) - 0.5 * shift);
    (from_noise + from_shift) / (all.count() - 2.0)
}
