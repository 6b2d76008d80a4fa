//! Ranks a window without vectors. The oldest sample becomes the newest in two moves, one along
//! each axis, and a move changes only its pairs with the samples that it passes. The rest cost one
//! comparison each.

use super::ranks::RanksMut;
use super::ring::{Keys, WindowMut};
use crate::arch::multiply::rarely;

impl RanksMut<'_> {
    /// Ranks `new` in place of the window's oldest sample.
    #[inline(always)]
    pub fn exchange(&mut self, window: &WindowMut<'_>, new: &Keys) {
        self.move_along(window, new, true);
        self.move_along(window, new, false);
    }

    #[inline(never)]
    fn move_along(&mut self, window: &WindowMut<'_>, new: &Keys, is_truth: bool) -> Option<()> {
        let (slot, old) = window.oldest()?;
        let (truth, prediction) = (&*window.truth, &*window.prediction);
        let (axis, to, fixed) = if is_truth {
            (Axis { keys: truth, ranks: self.truth, across: prediction }, new.truth, old.prediction)
        } else {
            (
                Axis { keys: prediction, ranks: self.prediction, across: truth },
                new.prediction,
                new.truth,
            )
        };
        let moved = axis.move_to(slot, to, fixed)?;
        let totals = &mut *self.totals;
        totals.score += i64::from(moved.score);
        totals.ordered += i64::from(moved.ordered);
        let differs =
            if is_truth { &mut totals.truth_differs } else { &mut totals.prediction_differs };
        *differs += i64::from(moved.differs);
        Some(())
    }
}

/// One axis of a window.
struct Axis<'a> {
    keys: &'a [i32],
    /// For each slot, the slots with a lower key less those with a higher one.
    ranks: &'a mut [i32],
    /// The keys along the other axis.
    across: &'a [i32],
}

/// What a move does to the counts of pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Moved {
    /// Concordant less discordant.
    score: i32,
    /// Concordant and discordant.
    ordered: i32,
    /// Those whose keys differ along the axis of the move.
    differs: i32,
}

impl Axis<'_> {
    /// Ranks the sample in `slot` as if its key were `to`. Along the other axis its key is `fixed`,
    /// whatever the slot holds.
    #[inline(always)]
    fn move_to(self, slot: usize, to: i32, fixed: i32) -> Option<Moved> {
        let Self { keys, ranks, across } = self;
        let (ranks, across) = (ranks.get_mut(..keys.len())?, across.get(..keys.len())?);
        let from = *keys.get(slot)?;
        if from == to {
            return Some(Moved::default());
        }
        let (low, length) = (from.min(to), from.abs_diff(to));
        // What passing a sample adds to the sign of the pair. Reaching or leaving a tie adds half.
        let turn = if to > from { 2 } else { -2 };
        // The pass meets the sample itself, which is no pair. Its two changes of rank cancel.
        let own = fixed.cmp(across.get(slot)?) as i32;
        let (mut passed, mut score) = (0, -own * (turn >> 1));
        let (mut differs, mut ordered) = (-1, -(own & 1));

        // Patterns take fewer registers than `zip` does.
        let (mut keys, mut across, mut rest) = (keys, across, &mut *ranks);
        while let ([earlier @ .., key], [earlier_across @ .., other], [earlier_ranks @ .., rank]) =
            (keys, across, rest)
        {
            (keys, across, rest) = (earlier, earlier_across, earlier_ranks);
            let distance = key.wrapping_sub(low) as u32;
            if distance <= length {
                let mut change = turn;
                if distance == 0 || distance == length {
                    rarely();
                    change >>= 1;
                    let untied = if distance == 0 { change } else { -change };
                    differs += untied;
                    ordered += if *other == fixed { 0 } else { untied };
                }
                *rank -= change;
                passed += change;
                score += if fixed > *other { change } else { 0 };
                score -= if fixed < *other { change } else { 0 };
            }
        }
        *ranks.get_mut(slot)? += passed;
        Some(Moved { score, ordered, differs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(keys: &[i32], across: &[i32]) -> (Vec<i32>, [i32; 3]) {
        let (mut ranks, mut pairs) = (vec![0; keys.len()], [0; 3]);
        for (a, b) in (0..keys.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (along, side) = (keys[a].cmp(&keys[b]) as i32, across[a].cmp(&across[b]) as i32);
            (ranks[a], ranks[b]) = (ranks[a] + along, ranks[b] - along);
            let terms = [along * side, (along * side).abs(), along.abs()];
            pairs.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        (ranks, pairs)
    }

    #[test]
    fn a_move_agrees_with_counting_every_pair() {
        const VALUES: [i32; 7] = [-i32::MAX, -5, -1, 0, 1, 1 << 30, i32::MAX];
        let value = |seed: usize| VALUES[seed * seed / 5 % VALUES.len()];
        let mut keys: Vec<i32> = (0..16).map(value).collect();
        let mut across: Vec<i32> = (40..56).map(value).collect();
        for step in 0..500 {
            let (slot, to, fixed) = (step % 16, value(3 * step), value(step + step / 7));
            let stale = across.clone();
            across[slot] = fixed;
            let (mut ranks, before) = counted(&keys, &across);
            let axis = Axis { keys: &keys, ranks: &mut ranks, across: &stale };
            let moved = axis.move_to(slot, to, fixed);
            keys[slot] = to;
            let (expected, after) = counted(&keys, &across);
            let [score, ordered, differs] = [0, 1, 2].map(|kind| after[kind] - before[kind]);
            assert_eq!((moved, ranks), (Some(Moved { score, ordered, differs }), expected));
        }
    }
}
