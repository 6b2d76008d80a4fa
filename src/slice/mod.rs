//! Exact rank measures on whole arrays of `f32` or `f64`.
//!
//! Each function takes O(n log n) time at worst, and works in the caller's scratch of
//! [`scratch_words`] words, whose contents do not matter. -0.0 ties with 0.0, and an infinity
//! ranks like any other value.
//!
//! ```
//! use ordeval::slice;
//!
//! let truth = [0.0, 0.0, 1.0, 1.0, 2.0, 2.0];
//! let prediction = [0.0, 1.0, 0.0, 2.0, 2.0, 2.0];
//! let mut scratch = [0; slice::scratch_words(6)];
//! let both = slice::correlations(&truth, &prediction, &mut scratch)?;
//! assert!((both.kendall_tau_b()? - 0.6093).abs() < 1e-4);
//! assert!((both.spearman()? - 0.7100).abs() < 1e-4);
//! # Ok::<(), ordeval::Status>(())
//! ```
//!
//! # Errors
//!
//! | Status | When |
//! |---|---|
//! | [`Status::UnequalLengths`] | the arrays differ in length |
//! | [`Status::InvalidArgument`] | they are longer than [`MAX_LENGTH`] |
//! | [`Status::ShortBuffer`] | the scratch is too short |
//! | [`Status::TruthNan`], [`Status::PredictionNan`] | any value is NaN |

mod auc;
mod chance;
mod column;
mod grid;
mod inversions;
mod radix;
mod ranking;
mod ranks;
mod scratch;
mod select;
mod sorted;
mod table;
mod tally;
mod tied;

pub use auc::{auc, auc_with_placements};
pub use chance::chance;
use column::Array;
pub use column::Value;
pub use ranks::ranks;
use scratch::Parts;
pub use scratch::{MAX_LENGTH, scratch_words};
pub use tally::Correlations;
use tally::{PairTally, Wanted};
pub use tied::tau_c_and_gamma;

use crate::arch::float::ordered;
use crate::measure::precision::{self, Cut, PrecisionAt, Threshold};
use crate::{Result, Status};

/// Kendall's tau and Spearman's rho together, for the cost of tau alone.
#[inline(always)]
pub fn correlations<T: Value>(
    truth: &[T],
    prediction: &[T],
    scratch: &mut [u64],
) -> Result<Correlations> {
    tally(truth, prediction, scratch, Wanted::Both)
}

/// Kendall's tau-a: concordant less discordant pairs, as a share of all pairs.
pub fn kendall_tau_a<T: Value>(truth: &[T], prediction: &[T], scratch: &mut [u64]) -> Result<f64> {
    correlations(truth, prediction, scratch)?.kendall_tau_a()
}

/// Kendall's tau-b, which allows for ties.
pub fn kendall_tau_b<T: Value>(truth: &[T], prediction: &[T], scratch: &mut [u64]) -> Result<f64> {
    correlations(truth, prediction, scratch)?.kendall_tau_b()
}

/// Spearman's rho, with mid-ranks for ties.
pub fn spearman<T: Value>(truth: &[T], prediction: &[T], scratch: &mut [u64]) -> Result<f64> {
    tally(truth, prediction, scratch, Wanted::SpearmanOnly)?.spearman()
}

/// Of the k predictions at one end, the share whose truth lies beyond a threshold.
///
/// ```
/// use ordeval::measure::precision::{K, PrecisionAt};
/// use ordeval::slice;
///
/// let (truth, prediction) = ([3.0, 12.0, 7.0, 18.0], [5.0, 6.0, 9.0, 14.0]);
/// let top_two = PrecisionAt::highest(K::Count(2)).with_threshold(9.0);
/// let mut scratch = [0; slice::scratch_words(4)];
/// assert_eq!(slice::precision_at_k(&truth, &prediction, top_two, &mut scratch), Ok(0.5));
/// ```
pub fn precision_at_k<T: Value>(
    truth: &[T],
    prediction: &[T],
    at: PrecisionAt,
    scratch: &mut [u64],
) -> Result<f64> {
    let scratch = fit(truth, prediction, scratch)?;
    let (count, end) = (truth.len() as u64, at.end);
    let places = at.places(count)?;
    let (truth, prediction) = columns(truth, prediction)?;
    let Parts { items, sorter, .. } =
        Parts::new(scratch, truth.values.len()).ok_or(Status::ShortBuffer)?;
    let mut nth = |column, index: u64| select::nth(column, index as u32, items, sorter.counters);
    let cut = ordered(nth(&prediction, end.cut_index(places, count)));
    let threshold = ordered(match at.threshold {
        Threshold::Median => nth(&truth, end.median_index(count)),
        Threshold::Value(value) => value,
    });

    let mut counts = [0u32; 4];
    for (&truth, &prediction) in truth.values.iter().zip(prediction.values) {
        let hit = end.is_beyond(ordered(truth), threshold);
        let (beyond, tied) = (end.is_beyond(ordered(prediction), cut), ordered(prediction) == cut);
        for (count, holds) in counts.iter_mut().zip([beyond, beyond & hit, tied, tied & hit]) {
            *count += u32::from(holds);
        }
    }
    let [beyond, hits_beyond, tied, hits_tied] = counts.map(f64::from);
    precision::precision_at_k(&Cut { places: places as f64, beyond, hits_beyond, tied, hits_tied })
}

fn fit<'a, T>(truth: &[T], prediction: &[T], scratch: &'a mut [u64]) -> Result<&'a mut [u64]> {
    if truth.len() != prediction.len() {
        return Err(Status::UnequalLengths);
    }
    scratch::fit(scratch, truth.len())
}

#[inline(never)]
fn columns<'a, T: Value>(
    truth: &'a [T],
    prediction: &'a [T],
) -> Result<(Array<'a, T>, Array<'a, T>)> {
    let truth = Array::new(truth).ok_or(Status::TruthNan)?;
    Ok((truth, Array::new(prediction).ok_or(Status::PredictionNan)?))
}

/// Takes the cheapest way that the data allow.
#[inline(always)]
fn tally<T: Value>(
    truth: &[T],
    prediction: &[T],
    scratch: &mut [u64],
    wanted: Wanted,
) -> Result<Correlations> {
    let scratch = fit(truth, prediction, scratch)?;
    let length = truth.len();
    let (truth, prediction) = columns(truth, prediction)?;
    if let Some(first) = truth.strict_direction()
        && let Some(second) = prediction.strict_direction()
    {
        return Ok(PairTally::monotone(length as u32, first * second));
    }
    if !(truth.has_tiny || prediction.has_tiny)
        && let Some(correlations) = table::tally(truth.values, prediction.values, scratch)
    {
        return Ok(correlations);
    }
    sorted::tally(&truth, &prediction, scratch, wanted).ok_or(Status::ShortBuffer)
}
