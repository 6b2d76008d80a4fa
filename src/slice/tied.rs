//! The rank measures that need to know more about ties than tau-b does.

use super::column::Value;
use super::radix::{item, key, payload};
use super::ranking::rank;
use super::scratch::Parts;
use super::sorted::order_ties;
use super::tally::pairs_among;
use super::{columns, correlations, fit};
use crate::measure::rank as formula;
use crate::measure::summary::{PairKinds, Pairs};
use crate::{Result, Status};

/// Stuart's tau-c and Goodman and Kruskal's gamma, in that order, for about twice tau-b's cost.
///
/// ```
/// use ordeval::slice;
///
/// let truth = [0.0, 0.0, 1.0, 1.0, 2.0, 2.0];
/// let prediction = [0.0, 1.0, 0.0, 2.0, 2.0, 2.0];
/// let mut scratch = [0; slice::scratch_words(6)];
/// let [tau_c, gamma] = slice::tau_c_and_gamma(&truth, &prediction, &mut scratch)?;
/// assert!((tau_c? - 7.0 / 12.0).abs() < 1e-15 && (gamma? - 7.0 / 9.0).abs() < 1e-15);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn tau_c_and_gamma<T: Value>(
    truth: &[T],
    prediction: &[T],
    scratch: &mut [u64],
) -> Result<[Result<f64>; 2]> {
    let Pairs { count, score, .. } = *correlations(truth, prediction, scratch)?.pairs();
    let parts = Parts::new(fit(truth, prediction, scratch)?, truth.len());
    let Parts { items, ranks, mut sorter } = parts.ok_or(Status::ShortBuffer)?;
    let (truth, prediction) = columns(truth, prediction)?;
    let truth_tied = rank(&truth, items, &mut sorter).pairs;
    let truths = different(items);
    for &ranked in &*items {
        *ranks.get_mut(payload(ranked) as usize).ok_or(Status::ShortBuffer)? = key(ranked);
    }
    let prediction_tied = rank(&prediction, items, &mut sorter).pairs;
    let predictions = different(items);
    for slot in items.iter_mut() {
        *slot = item(*ranks.get(payload(*slot) as usize).ok_or(Status::ShortBuffer)?, key(*slot));
    }
    let both_tied = order_ties(items, &mut sorter);
    let ordered =
        (pairs_among(items.len() as u32) + both_tied - truth_tied - prediction_tied) as f64;
    let kinds = PairKinds {
        concordant: 0.5 * (ordered + score),
        discordant: 0.5 * (ordered - score),
        truth_tied: (truth_tied - both_tied) as f64,
        prediction_tied: (prediction_tied - both_tied) as f64,
        both_tied: both_tied as f64,
    };
    Ok([formula::kendall_tau_c(count, score, [truths, predictions]), formula::gamma(count, &kinds)])
}

/// How many different ranks there are among sorted items.
fn different(items: &[u64]) -> u64 {
    let changes = items.iter().zip(items.iter().skip(1)).filter(|&(&a, &b)| key(a) != key(b));
    changes.count() as u64 + u64::from(!items.is_empty())
}
