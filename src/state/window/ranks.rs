//! Exact ranks of a window's raw values. `pass` keeps them up to date with vectors and `moves`
//! without, and `afresh` rewrites them after a long batch.
//!
//! An unused slot acts as a sample above all others in both truth and prediction. So filling a
//! window is no special case, and reads take the unused slots' share out again.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use crate::base::layout::{CLASS_WORDS, RANKS_HEAD_WORDS};
use crate::measure::summary::PairKinds;
use crate::state::level_errors::LevelErrors;

/// Counts of pairs, or of one sample's pairs.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct PairTotals {
    /// Concordant less discordant.
    pub(super) score: i64,
    /// Concordant and discordant.
    pub(super) ordered: i64,
    pub(super) truth_differs: i64,
    pub(super) prediction_differs: i64,
}

/// What class measures need about one level, which a window has no table to tell.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct ClassCounts {
    /// Its tally is the number of samples whose truth is at this level.
    pub errors: LevelErrors,
    /// The samples whose prediction is nearest to this level.
    pub predicted: i32,
    /// The samples for which both are.
    pub hits: i32,
}

/// A view of the ranks in an evaluator's cells.
pub(crate) struct WindowRanks<Totals, Classes, Ranks> {
    pub(super) totals: Totals,
    pub classes: Classes,
    /// For each slot, the slots with a lower truth less those with a higher one.
    pub truth: Ranks,
    /// Likewise for predictions.
    pub prediction: Ranks,
}

pub(crate) type RanksRef<'a> = WindowRanks<&'a PairTotals, &'a [ClassCounts], &'a [i32]>;
pub(crate) type RanksMut<'a> =
    WindowRanks<&'a mut PairTotals, &'a mut [ClassCounts], &'a mut [i32]>;

impl<'a> RanksRef<'a> {
    #[inline]
    pub fn new(words: &'a [u64], levels: u32) -> Option<Self> {
        let (totals, words) = words.split_first_chunk::<RANKS_HEAD_WORDS>()?;
        let (classes, words) = words.split_at_checked(levels as usize * CLASS_WORDS)?;
        let ranks: &[i32] = transmute_ref!(words);
        let (truth, prediction) = ranks.split_at_checked(words.len())?;
        let classes = transmute_ref!(classes.as_chunks::<CLASS_WORDS>().0);
        Some(Self { totals: transmute_ref!(totals), classes, truth, prediction })
    }

    /// The totals over the `count` real samples.
    #[inline]
    fn real(&self, count: u32) -> PairTotals {
        let with_unused = i64::from(count) * (self.truth.len() as i64 - i64::from(count));
        PairTotals {
            score: self.totals.score - with_unused,
            ordered: self.totals.ordered - with_unused,
            truth_differs: self.totals.truth_differs - with_unused,
            prediction_differs: self.totals.prediction_differs - with_unused,
        }
    }

    /// The score, and the pairs whose truths differ and whose predictions do.
    #[inline]
    pub fn pairs(&self, count: u32) -> [i64; 3] {
        let real = self.real(count);
        [real.score, real.truth_differs, real.prediction_differs]
    }

    #[inline(never)]
    pub fn pair_kinds(&self, count: u32) -> PairKinds {
        let PairTotals { score, ordered, truth_differs, prediction_differs } = self.real(count);
        let all = i64::from(count) * (i64::from(count) - 1) / 2;
        PairKinds {
            concordant: ((ordered + score) / 2) as f64,
            discordant: ((ordered - score) / 2) as f64,
            truth_tied: (prediction_differs - ordered) as f64,
            prediction_tied: (truth_differs - ordered) as f64,
            both_tied: (all - truth_differs - prediction_differs + ordered) as f64,
        }
    }

    /// The slots that `count` samples leave unused, which lower every sample's ranks by as much.
    #[inline]
    pub fn unused(&self, count: u32) -> i32 {
        self.truth.len() as i32 - count as i32
    }

    /// Each of the `count` samples' mid-ranks in truth and in prediction, doubled and centred on
    /// zero, in the order of the slots.
    pub fn centred(&self, count: u32) -> impl Iterator<Item = (i32, i32)> + Clone + use<'a> {
        let unused = self.unused(count);
        let ranks =
            self.truth.get(..count as usize).unwrap_or_default().iter().zip(self.prediction);
        ranks.map(move |(truth, prediction)| (truth + unused, prediction + unused))
    }
}

impl<'a> RanksMut<'a> {
    #[inline]
    pub fn new(words: &'a mut [u64], levels: u32) -> Option<Self> {
        let (totals, words) = words.split_first_chunk_mut::<RANKS_HEAD_WORDS>()?;
        let (classes, words) = words.split_at_mut_checked(levels as usize * CLASS_WORDS)?;
        let slots = words.len();
        let ranks: &mut [i32] = transmute_mut!(words);
        let (truth, prediction) = ranks.split_at_mut_checked(slots)?;
        let classes = transmute_mut!(classes.as_chunks_mut::<CLASS_WORDS>().0);
        Some(Self { totals: transmute_mut!(totals), classes, truth, prediction })
    }

    /// Counts a sample into its classes, or out of them if `change` is -1.
    #[inline]
    pub fn classify(&mut self, truth_level: u32, predicted_level: u32, error: i32, change: i32) {
        if let Some(class) = self.classes.get_mut(truth_level as usize) {
            class.errors.change(error, change);
            class.errors.tally += change;
            class.hits += change * i32::from(truth_level == predicted_level);
        }
        if let Some(class) = self.classes.get_mut(predicted_level as usize) {
            class.predicted += change;
        }
    }
}
