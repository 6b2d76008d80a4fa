//! Summaries of samples that are kept sorted by truth and by prediction.
//!
//! A rank here is the number of lower samples less the number of higher ones. Only integers are
//! summed, so which slot holds a sample changes nothing.

use core::ops::Range;

use zerocopy::transmute_mut;

use super::counts::Side;
use super::precision::{Cut, End, PrecisionAt, Threshold};
use crate::Result;
use crate::arch::float::ordered;
use crate::arch::scratch::with_words;
use crate::measure::summary::RankSums;

/// At most 2^24 samples in numbered slots, with a rising order of them on each side.
pub(crate) trait Sorted {
    fn count(&self) -> usize;

    /// The slot of the sample at a position.
    fn slot(&self, side: Side, position: usize) -> usize;

    /// A slot's truth or prediction. Equal values have equal bits.
    fn value(&self, side: Side, slot: usize) -> f32;

    /// The positions of a slot's sample and of all that tie with it, by a search.
    fn ties_of(&self, side: Side, slot: usize) -> Range<usize>;

    /// The rank of the samples that tie at these positions.
    #[inline(always)]
    fn rank(&self, ties: &Range<usize>) -> i32 {
        (ties.start + ties.end) as i32 - self.count() as i32
    }

    /// The positions of each different value, in rising order.
    #[inline(always)]
    fn runs(&self, side: Side) -> impl Iterator<Item = Range<usize>> {
        let bits = move |position| self.value(side, self.slot(side, position)).to_bits();
        let mut end = 0;
        core::iter::from_fn(move || {
            let (start, value) = (end, (end < self.count()).then(|| bits(end))?);
            end += 1;
            while end < self.count() && bits(end) == value {
                end += 1;
            }
            Some(start..end)
        })
    }
}

/// Runs `work` with a way to find each slot's rank on one side. The ranks of as many slots as the
/// stack has room for are noted first, which spares a search for each.
#[inline(always)]
pub(crate) fn with_ranks<R>(
    sorted: &impl Sorted,
    side: Side,
    work: impl FnOnce(&dyn Fn(usize) -> i32) -> R,
) -> R {
    with_words::<0, _>(sorted.count().div_ceil(2), |words| {
        let noted: &mut [i32] = transmute_mut!(words);
        if !noted.is_empty() {
            for ties in sorted.runs(side) {
                for position in ties.clone() {
                    if let Some(rank) = noted.get_mut(sorted.slot(side, position)) {
                        *rank = sorted.rank(&ties);
                    }
                }
            }
        }
        let search = |slot| sorted.rank(&sorted.ties_of(side, slot));
        work(&|slot| noted.get(slot).copied().unwrap_or_else(|| search(slot)))
    })
}

/// The sums behind Spearman's rho.
pub(crate) fn rank_sums(sorted: &impl Sorted) -> RankSums {
    with_ranks(sorted, Side::Prediction, |prediction_rank| {
        let mut sums = RankSums::default();
        for ties in sorted.runs(Side::Truth) {
            let truth = i64::from(sorted.rank(&ties));
            for position in ties {
                let prediction = i64::from(prediction_rank(sorted.slot(Side::Truth, position)));
                sums.cross += i128::from(truth * prediction);
                sums.truth += i128::from(truth * truth);
                sums.prediction += i128::from(prediction * prediction);
            }
        }
        sums
    })
}

/// The samples at and beyond the cut of a precision@k.
pub(crate) fn cut(sorted: &impl Sorted, at: &PrecisionAt) -> Result<Cut> {
    let (count, end) = (sorted.count(), at.end);
    let places = at.places(count as u64)?;
    let truth_of = |side, position| ordered(sorted.value(Side::Truth, sorted.slot(side, position)));
    let mark = match at.threshold {
        Threshold::Median => truth_of(Side::Truth, end.median_index(count as u64) as usize),
        Threshold::Value(value) => ordered(value),
    };
    let edge = sorted.slot(Side::Prediction, end.cut_index(places, count as u64) as usize);
    let tied = sorted.ties_of(Side::Prediction, edge);
    let beyond = if end == End::Highest { tied.end..count } else { 0..tied.start };
    let [[beyond, hits_beyond], [tied, hits_tied]] = [beyond, tied].map(|positions| {
        let is_hit = |&at: &usize| end.is_beyond(truth_of(Side::Prediction, at), mark);
        [positions.len(), positions.filter(is_hit).count()].map(|count| f64::from(count as u32))
    });
    Ok(Cut { places: places as f64, beyond, hits_beyond, tied, hits_tied })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Truths that rise with the slot, and predictions that fall.
    struct Opposed(usize);

    impl Sorted for Opposed {
        fn count(&self) -> usize {
            self.0
        }

        fn slot(&self, side: Side, position: usize) -> usize {
            if side == Side::Truth { position } else { self.0 - 1 - position }
        }

        fn value(&self, side: Side, slot: usize) -> f32 {
            self.slot(side, slot) as f32
        }

        fn ties_of(&self, side: Side, slot: usize) -> Range<usize> {
            self.slot(side, slot)..self.slot(side, slot) + 1
        }
    }

    #[test]
    fn the_longest_window_overflows_nothing() {
        let count = crate::Config::MAX_WINDOW;
        let squares = (i128::from(count).pow(3) - i128::from(count)) / 3;
        let expected = RankSums { cross: -squares, truth: squares, prediction: squares };
        assert_eq!(rank_sums(&Opposed(count as usize)), expected);
    }
}
