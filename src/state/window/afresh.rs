//! Ranks a whole window by sorting, which a long batch makes quicker than its pushes would be.
//!
//! The only working memory is that of the ranks themselves: a word for each slot.

use zerocopy::{FromZeros, transmute_mut};

use super::bisect::{Bisection, sort_by_key};
use super::ranks::{PairTotals, RanksMut};
use super::ring::{Keys, WindowMut};
use crate::arch::partition::partition;
use crate::bins::{Intake, LevelFinder};

/// Rewrites each slot's ranks in `words`, and the totals, for the samples that the window holds.
pub(crate) fn rank_by_slot(window: WindowMut<'_>, words: &mut [u64], levels: u32) -> Option<()> {
    let scratch = words.get_mut(words.len().checked_sub(window.truth.len())?..)?;
    let totals = count_pairs(window.truth, window.prediction, scratch);
    let ranks = RanksMut::new(words, levels)?;
    *ranks.totals = totals;
    rank(window.truth, ranks.truth)?;
    rank(window.prediction, ranks.prediction)
}

/// Recounts the classes of the samples that the window holds.
pub(crate) fn classify_afresh(
    window: &WindowMut<'_>,
    ranks: &mut RanksMut<'_>,
    intake: &Intake,
    levels: &LevelFinder,
) {
    ranks.classes.zero();
    for (&truth, &prediction) in window.truth.iter().zip(&*window.prediction) {
        let (truth, prediction) = Keys { truth, prediction }.values();
        if let Ok((sample, _)) = intake.admit(truth, prediction) {
            let level = |steps| levels.level(steps);
            ranks.classify(level(sample.truth), level(sample.prediction), sample.error(), 1);
        }
    }
}

fn unsigned(key: i32) -> u64 {
    u64::from((key ^ i32::MIN) as u32)
}

fn tied_pairs(sorted: impl Iterator<Item = u64>) -> i64 {
    let (mut pairs, mut run, mut previous) = (0, 0, None);
    for key in sorted {
        run = if previous.replace(key) == Some(key) { run + 1 } else { 0 };
        pairs += run;
    }
    pairs
}

/// Knight's method: in the order of the truth, the discordant pairs are the predictions' inversions.
fn count_pairs(truth: &[i32], prediction: &[i32], samples: &mut [u64]) -> PairTotals {
    for (sample, (&truth, &prediction)) in samples.iter_mut().zip(truth.iter().zip(prediction)) {
        *sample = unsigned(truth) << 32 | unsigned(prediction);
    }
    sort_by_key(samples, |sample| sample);
    let both_tied = tied_pairs(samples.iter().copied());
    let truth_tied = tied_pairs(samples.iter().map(|sample| sample >> 32));

    let slots = samples.len();
    let halves: &mut [u32] = transmute_mut!(samples);
    let low_half = usize::from(cfg!(target_endian = "big"));
    for slot in 0..slots {
        if let (Some(&prediction), true) = (halves.get(2 * slot + low_half), slot < halves.len()) {
            halves[slot] = prediction;
        }
    }
    let (predictions, spare) = halves.split_at_mut(slots.min(halves.len()));
    let (discordant, prediction_differs) = count_orders(predictions, spare);

    let all = slots as i64 * (slots as i64 - 1) / 2;
    let ordered = prediction_differs - truth_tied + both_tied;
    PairTotals {
        score: ordered - 2 * discordant,
        ordered,
        truth_differs: all - truth_tied,
        prediction_differs,
    }
}

/// The pairs of values that are in falling order, and those that differ at all.
fn count_orders(values: &mut [u32], spare: &mut [u32]) -> (i64, i64) {
    let (mut across, mut within) = ((0, 0), (0, 0));
    let split = |part: &mut [u32], pivot: u64| {
        let (front, reordered) = match u32::try_from(pivot + 1) {
            Ok(above) => partition(part, spare, above),
            Err(_) => (part.len(), 0),
        };
        across = (across.0 + reordered as i64, across.1 + (front * (part.len() - front)) as i64);
        front
    };
    let finish = |part: &mut [u32]| {
        crate::arch::widest(
            #[inline(always)]
            || {
                let mut part = &*part;
                while let [first, later @ ..] = part {
                    let (mut falls, mut differs) = (0u32, 0u32);
                    for value in later {
                        falls += u32::from(*first > *value);
                        differs += u32::from(first != value);
                    }
                    within = (within.0 + i64::from(falls), within.1 + i64::from(differs));
                    part = later;
                }
            },
        );
    };
    Bisection { key: u64::from, split, leaf: 24, finish }.run(values);
    (across.0 + within.0, across.1 + within.1)
}

/// A slot's number, or twice a position, takes the bits below these marks.
const PLACED: i32 = 1 << 30;
const FOLLOWS: i32 = 1 << 29;
const HALF_HIGHER: i32 = 1 << 28;
const NUMBER: i32 = HALF_HIGHER - 1;

/// Gives each slot the number of lower keys less the number of higher ones.
///
/// The slots are sorted by key, and that order is inverted in place. Among equal keys the middle
/// one leads, and the others hold its slot's number in place of their key until they have its rank.
fn rank(keys: &mut [i32], ranks: &mut [i32]) -> Option<()> {
    let key_in = |keys: &[i32], slot: i32| keys.get(slot as usize).copied().unwrap_or(0);
    ranks.iter_mut().zip(0..).for_each(|(entry, slot)| *entry = slot);
    sort_by_key(ranks, |slot| unsigned(key_in(keys, slot)));

    let mut rest = &mut *ranks;
    while let Some(&first) = rest.first() {
        let key = key_in(keys, first);
        let length = rest.iter().take_while(|&&slot| key_in(keys, slot) == key).count();
        let equals = rest.split_off_mut(..length)?;
        let leader = *equals.get(length.wrapping_sub(1) / 2)?;
        for entry in equals {
            if *entry != leader {
                *keys.get_mut(*entry as usize)? = leader;
                *entry |= FOLLOWS;
            } else if length % 2 == 0 {
                *entry |= HALF_HIGHER;
            }
        }
    }

    for start in 0..ranks.len() {
        let (mut position, mut entry) = (start as i32, ranks[start]);
        while entry & PLACED == 0 {
            let doubled = 2 * position + i32::from(entry & HALF_HIGHER != 0);
            let placed = PLACED | entry & FOLLOWS | doubled;
            position = entry & NUMBER;
            entry = core::mem::replace(ranks.get_mut(position as usize)?, placed);
            if position == start as i32 {
                break;
            }
        }
    }

    for slot in 0..ranks.len() {
        if ranks[slot] & FOLLOWS != 0 {
            let leader = *keys.get(slot)?;
            (*keys.get_mut(slot)?, ranks[slot]) =
                (key_in(keys, leader), *ranks.get(leader as usize)?);
        }
    }
    let last = ranks.len() as i32 - 1;
    ranks.iter_mut().for_each(|rank| *rank = (*rank & NUMBER) - last);
    Some(())
}
