//! Ranks a window with vectors: one pass compares the sample that enters, and the one that leaves,
//! with every slot.

use fearless_simd::prelude::*;

use super::ranks::RanksMut;
use super::ring::{Keys, WindowMut};

impl RanksMut<'_> {
    /// Ranks `new` in place of the window's oldest sample.
    #[inline(always)]
    pub fn exchange(&mut self, window: &WindowMut<'_>, &new: &Keys) {
        crate::arch::dispatched! {
            fn exchange(simd, ranks: &mut RanksMut<'_>, window: &WindowMut<'_>, new: Keys) -> () {
                ranks.compare_with_all(simd, window, new);
            }
        }
        exchange(self, window, new);
    }

    #[inline(always)]
    fn compare_with_all<S: Simd>(
        &mut self,
        simd: S,
        window: &WindowMut<'_>,
        new: Keys,
    ) -> Option<()> {
        let ((slot, old), lanes) = (window.oldest()?, S::i32s::LEN);
        let zero = S::i32s::splat(simd, 0);
        let (mut own_ranks, mut score, mut ordered, mut differs) =
            ([zero; 2], zero, zero, [zero; 2]);
        let keys = window.truth.chunks_exact(lanes).zip(window.prediction.chunks_exact(lanes));
        let ranks = self.truth.chunks_exact_mut(lanes).zip(self.prediction.chunks_exact_mut(lanes));
        for ((truth, prediction), (truth_ranks, prediction_ranks)) in keys.zip(ranks) {
            macro_rules! along {
                ($axis:literal, $keys:ident, $ranks:ident) => {{
                    let others = S::i32s::from_slice(simd, $keys);
                    let (new, old) =
                        (signs(simd, new.$keys, others), signs(simd, old.$keys, others));
                    (S::i32s::from_slice(simd, $ranks) + (old - new)).store_slice($ranks);
                    own_ranks[$axis] += new;
                    differs[$axis] += (new & 1) - (old & 1);
                    (new, old)
                }};
            }
            let (truth, prediction) =
                (along!(0, truth, truth_ranks), along!(1, prediction, prediction_ranks));
            let (new, old) = (truth.0 * prediction.0, truth.1 * prediction.1);
            score += new - old;
            ordered += (new & 1) - (old & 1);
        }

        // The pass also compared the new sample with the one that it replaces.
        let (truth, prediction) =
            (new.truth.cmp(&old.truth) as i32, new.prediction.cmp(&old.prediction) as i32);
        let totals = &mut *self.totals;
        totals.score += i64::from(score.reduce_sum() - truth * prediction);
        totals.ordered += i64::from(ordered.reduce_sum() - (truth & prediction & 1));
        totals.truth_differs += i64::from(differs[0].reduce_sum() - (truth & 1));
        totals.prediction_differs += i64::from(differs[1].reduce_sum() - (prediction & 1));
        *self.truth.get_mut(slot)? = own_ranks[0].reduce_sum() - truth;
        *self.prediction.get_mut(slot)? = own_ranks[1].reduce_sum() - prediction;
        Some(())
    }
}

/// 1 where `key` is the higher, and -1 where it is the lower. Clamping makes that three instructions
/// on any vector unit. No key is `i32::MIN`.
#[inline(always)]
fn signs<S: Simd>(simd: S, key: i32, others: S::i32s) -> S::i32s {
    S::i32s::splat(simd, key) - others.max(key.wrapping_sub(1)).min(key.saturating_add(1))
}
