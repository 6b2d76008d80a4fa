//! Tallies any two arrays, by sorting each once.

use super::column::{Array, Value};
use super::inversions;
use super::radix::{Sorter, bit_length, item, key, payload};
use super::ranking::rank;
use super::scratch::{Parts, recast};
use super::tally::{Correlations, PairTally, Wanted, pairs_among};

#[inline(never)]
pub(super) fn tally<T: Value>(
    truth: &Array<T>,
    prediction: &Array<T>,
    scratch: &mut [u64],
    wanted: Wanted,
) -> Option<Correlations> {
    let Parts { items, ranks, mut sorter } = Parts::new(scratch, truth.values.len())?;
    let count = items.len() as u32;
    let truth_ties = rank(truth, items, &mut sorter);
    for &item in &*items {
        if let Some(rank) = ranks.get_mut(payload(item) as usize) {
            *rank = key(item);
        }
    }
    let mut tally = PairTally::new(count, truth_ties, rank(prediction, items, &mut sorter));

    // From here an item holds a sample's two ranks, truth as the key, in the predictions' order.
    let mut products = 0;
    for slot in items.iter_mut() {
        let truth_rank = ranks.get(payload(*slot) as usize).copied().unwrap_or_default();
        products += u128::from(u64::from(truth_rank) * u64::from(key(*slot)));
        *slot = item(truth_rank, key(*slot));
    }
    tally.set_rank_products(products);
    if wanted == Wanted::SpearmanOnly {
        return Some(tally.finish());
    }

    let both_tied = if tally.prediction.pairs == 0 { 0 } else { order_ties(items, &mut sorter) };
    ranks.iter_mut().zip(&*items).for_each(|(rank, &item)| *rank = key(item));
    let discordant = inversions::count(ranks, recast(items), sorter.counters.as_chunks_mut().0);
    let untied = pairs_among(count) + both_tied - tally.truth.pairs - tally.prediction.pairs;
    tally.score = untied as i64 - 2 * discordant as i64;
    Some(tally.finish())
}

/// Sorts each run of tied predictions by truth, so that it holds no inversion. Gives the number
/// of pairs that are tied in both.
pub(super) fn order_ties(items: &mut [u64], sorter: &mut Sorter) -> u64 {
    let bits = bit_length(2 * items.len() as u64);
    let (mut rest, mut both_tied) = (items, 0);
    while let Some(&first) = rest.first() {
        let length = rest.iter().take_while(|&&item| payload(item) == payload(first)).count();
        let Some((run, after)) = rest.split_at_mut_checked(length) else { break };
        rest = after;
        if length == 1 {
            continue;
        }
        sorter.sort(run, bits);
        let mut equal_before = 0;
        for (earlier, later) in run.iter().zip(run.iter().skip(1)) {
            equal_before = (equal_before + 1) * u64::from(earlier == later);
            both_tied += equal_before;
        }
    }
    both_tied
}
