//! Summaries of samples whose mid-ranks are known, with no scratch memory.
//!
//! A rank here is the number of lower samples less the number of higher ones. Only integers are
//! summed, so the order of the samples changes nothing.

use zerocopy::transmute_mut;

use super::precision::{Cut, End, PrecisionAt, Threshold};
use crate::Result;
use crate::arch::scratch::with_words;
use crate::measure::summary::RankSums;

/// The sums behind Spearman's rho, for ranks below 2^24 in magnitude.
pub(crate) fn rank_sums(mut ranks: impl Iterator<Item = (i32, i32)>, count: u32) -> RankSums {
    /// How many products of 48 bits fit in an `i64`.
    const RUN: u32 = 1 << 14;
    let mut sums = RankSums::default();
    for _ in 0..count.div_ceil(RUN) {
        let (mut cross, mut truths, mut predictions) = (0, 0, 0);
        for (truth, prediction) in ranks.by_ref().take(RUN as usize) {
            let (truth, prediction) = (i64::from(truth), i64::from(prediction));
            cross += truth * prediction;
            truths += truth * truth;
            predictions += prediction * prediction;
        }
        sums.cross += i128::from(cross);
        sums.truth += i128::from(truths);
        sums.prediction += i128::from(predictions);
    }
    sums
}

/// How many different ranks there are. Each pass marks the next places in a bitmap.
pub(crate) fn distinct(ranks: impl Iterator<Item = i32> + Clone, count: u32) -> u64 {
    with_words::<32, _>(count.div_ceil(64) as usize, |words| {
        let seen: &mut [u32] = transmute_mut!(words);
        let (mut distinct, mut first) = (0, 0);
        while first < count {
            let mut next = count;
            for rank in ranks.clone() {
                // Different ranks are at least two apart, so each has a place of its own.
                let place = count.wrapping_add_signed(rank) / 2;
                let Some(offset) = place.checked_sub(first) else { continue };
                match seen.get_mut(offset as usize / 32) {
                    Some(word) => *word |= 1 << (offset % 32),
                    None => next = next.min(place),
                }
            }
            distinct += seen.iter_mut().map(|word| core::mem::take(word).count_ones()).sum::<u32>();
            first = next;
        }
        distinct.into()
    })
}

/// The rank of the sample at `index` in rising order. Its ties centre on the nearest rank to one
/// side of that index or the other.
#[inline(always)]
fn rank_at(ranks: impl Iterator<Item = i32>, count: u32, index: u64) -> i32 {
    let target = 2 * index as i32 + 1 - count as i32;
    let (mut lower, mut higher, mut at_most) = (i32::MIN, i32::MAX, 0u32);
    for rank in ranks {
        lower = lower.max(if rank <= target { rank } else { i32::MIN });
        higher = higher.min(if rank <= target { i32::MAX } else { rank });
        at_most += u32::from(rank <= target);
    }
    if u64::from(at_most) > index { lower } else { higher }
}

/// The samples at and beyond the cut of a precision@k. `truths` may come in another order.
#[inline(always)]
pub(crate) fn cut(
    ranks: impl Iterator<Item = (i32, i32)> + Clone,
    truths: impl Iterator<Item = f32>,
    count: u32,
    at: &PrecisionAt,
) -> Result<Cut> {
    let (end, places) = (at.end, at.places(count.into())?);
    let mark = match at.threshold {
        Threshold::Median => {
            rank_at(ranks.clone().map(|ranks| ranks.0), count, end.median_index(count.into()))
        }
        Threshold::Value(value) => {
            let hits = truths.filter(|&truth| end.is_beyond(f64::from(truth), value)).count();
            // The rank of a point between the hits and the rest.
            let between = 2 * hits as i32 - count as i32;
            if end == End::Highest { -between } else { between }
        }
    };
    let predictions = ranks.clone().map(|ranks| ranks.1);
    let edge = rank_at(predictions, count, end.cut_index(places, count.into()));
    let mut counts = [0u32; 4];
    for (truth, prediction) in ranks {
        let (hit, beyond, tied) =
            (end.is_beyond(truth, mark), end.is_beyond(prediction, edge), prediction == edge);
        counts[0] += u32::from(beyond);
        counts[1] += u32::from(beyond & hit);
        counts[2] += u32::from(tied);
        counts[3] += u32::from(tied & hit);
    }
    let [beyond, hits_beyond, tied, hits_tied] = counts.map(f64::from);
    Ok(Cut { places: places as f64, beyond, hits_beyond, tied, hits_tied })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_told_apart_over_several_bitmaps() {
        let count = 600_000;
        let in_threes = (0..count).map(|index| 2 * (index - index % 3) + 3 - count);
        assert_eq!(distinct(in_threes, count as u32), 200_000);
    }

    #[test]
    fn the_longest_window_overflows_nothing() {
        let count = crate::Config::MAX_WINDOW as i32;
        let ranks = (0..count).map(|index| 2 * index + 1 - count).map(|rank| (rank, -rank));
        let squares = (i128::from(count).pow(3) - i128::from(count)) / 3;
        let expected = RankSums { cross: -squares, truth: squares, prediction: squares };
        assert_eq!(rank_sums(ranks, count as u32), expected);
    }
}
