//! Ranks a window in which every prediction is a level, as a classifier's are. A Fenwick tree of
//! their counts then takes the place of the slots' ranks, so a push does not grow with the window.
//!
//! Of the pair totals, `ordered` is not kept: the tree tells it. Only hosts rank this way.

use zerocopy::transmute_ref;

use super::fenwick::Fenwick;
use super::window_ranks::RanksRef;
use crate::layout::row_stride;
#[cfg(simd)]
use {
    super::fenwick::Updater,
    super::window::{VACANT, WindowMut},
    super::window_ranks::{PairTotals, RanksMut},
    crate::scale::{Intake, key_value},
    zerocopy::transmute_mut,
};

/// Stands first among the predictions' ranks, none of which is so low. The tree is in the truths'.
const MARK: i32 = i32::MIN;

#[inline(always)]
fn is_marked(prediction_ranks: &[i32]) -> bool {
    cfg!(simd) && prediction_ranks.first() == Some(&MARK)
}

#[inline(always)]
fn stride(levels: usize) -> usize {
    row_stride(levels as u32) as usize
}

impl<'a> RanksRef<'a> {
    /// The counts of each true and predicted level, if the window is ranked by them.
    #[inline(always)]
    pub fn level_tree(&self) -> Option<Fenwick<&'a [u32]>> {
        let (levels, stride) = (self.classes.len(), stride(self.classes.len()));
        let cells = self.truth.get(..levels * stride).filter(|_| is_marked(self.prediction))?;
        Some(Fenwick { cells: transmute_ref!(cells), rows: levels, columns: levels, stride })
    }
}

#[cfg(simd)]
impl RanksMut<'_> {
    /// In a shorter window, comparing with every slot is as quick.
    const FEWEST_SLOTS_FOR_LEVELS: usize = 64;

    #[inline(always)]
    pub fn is_by_level(&self) -> bool {
        is_marked(self.prediction)
    }

    /// Whether the tree fits, and could count every sample in the window.
    pub fn suits_levels(&self, window: &WindowMut<'_>, intake: &Intake) -> bool {
        let cells = self.classes.len() * stride(self.classes.len());
        intake.has_plain_levels()
            && self.truth.len() >= cells.max(Self::FEWEST_SLOTS_FOR_LEVELS)
            && window.prediction.iter().all(|&key| key == VACANT || intake.level(key_value(key)).1)
    }

    /// Ranks afresh a window that [suits levels](Self::suits_levels). Its classes must be counted.
    pub fn rank_by_level(&mut self, window: &WindowMut<'_>, intake: &Intake) -> Option<()> {
        let tree = self.tree()?;
        tree.cells.fill(0);
        let mut histogram = tree.into_histogram();
        let level = |key| intake.level(key_value(key)).0 as usize;
        let mut count = 0;
        for (&truth, &prediction) in window.truth.iter().zip(&*window.prediction) {
            if truth == VACANT {
                break;
            }
            *histogram.count_mut(level(truth), level(prediction))? += 1;
            count += 1;
        }
        let score = histogram.into_tree();

        let with_unused = count * (self.truth.len() as i64 - count);
        let differing = |counts: &mut dyn Iterator<Item = i32>| {
            (count * count - counts.map(|count| i64::from(count).pow(2)).sum::<i64>()) / 2
        };
        let classes = self.classes.iter();
        *self.totals = PairTotals {
            score: with_unused + score,
            ordered: 0,
            truth_differs: with_unused + differing(&mut classes.clone().map(|of| of.errors.tally)),
            prediction_differs: with_unused + differing(&mut classes.map(|of| of.predicted)),
        };
        *self.prediction.first_mut()? = MARK;
        Some(())
    }

    /// Counts a sample's pairs in, or out if `change` is -1. Its classes, and the window's `count`,
    /// have changed already.
    #[inline(always)]
    pub fn change_by_level(
        &mut self,
        updater: impl Updater,
        [row, column]: [usize; 2],
        count: u32,
        change: i32,
    ) -> Option<()> {
        let count = count as i32;
        // The sample takes an unused slot's place, or gives it back.
        let others = count - i32::from(change > 0);
        let with_unused = self.truth.len() as i32 - 1 - 2 * others;
        let add = |total: &mut i64, pairs: i32| *total += i64::from((pairs + with_unused) * change);
        add(&mut self.totals.truth_differs, count - self.classes.get(row)?.errors.tally);
        add(&mut self.totals.prediction_differs, count - self.classes.get(column)?.predicted);
        self.totals.score +=
            i64::from(with_unused * change) + self.tree()?.change(updater, row, column, change);
        Some(())
    }

    #[inline(always)]
    fn tree(&mut self) -> Option<Fenwick<&mut [u32]>> {
        let (levels, stride) = (self.classes.len(), stride(self.classes.len()));
        let cells = transmute_mut!(self.truth.get_mut(..levels * stride)?);
        Some(Fenwick { cells, rows: levels, columns: levels, stride })
    }
}
