//! An evaluator's summaries, from its table or from its exactly ranked window.

use core::ops::Range;

use super::Evaluator;
use crate::arch::float::to_f64;
use crate::measure::counts::{Side, Table};
use crate::measure::mid_ranks::Sorted;
use crate::measure::precision::{Cut, PrecisionAt};
use crate::measure::statistics::{Statistics, kept};
use crate::measure::summary::{Binning, Errors, LevelSums, PairKinds, Pairs, RankSums, Spread};
use crate::measure::{mid_ranks, table};
use crate::{Counters, Result, Scale};

impl Evaluator {
    /// A window keeps each level's margins and hits. Anything else takes a pass over its samples.
    fn window_confusion(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        if truth == predicted && truth.len() == 1 {
            return self.hits(truth.start);
        }
        let mut count = 0;
        self.visit_window_levels(|row, column| {
            count += u64::from(truth.contains(&row) && predicted.contains(&column))
        });
        count
    }

    // These two are apart, so that their stack frames do not add up.

    #[inline(never)]
    fn split_columns(&self, cutoff: u32, visit: &mut dyn FnMut([u64; 2])) {
        self.rank_table().inspect(|table| table::split_columns(table, cutoff, visit));
    }

    #[inline(never)]
    fn split_window(&self, cutoff: u32, visit: &mut dyn FnMut([u64; 2])) {
        let Some(sorted) = self.sorted_window() else { return };
        for ties in sorted.runs(Side::Prediction) {
            let mut kinds = [0; 2];
            for position in ties {
                let truth = sorted.value(Side::Truth, sorted.slot(Side::Prediction, position));
                let is_case = self.levels_of(truth, truth).is_ok_and(|[level, _]| level >= cutoff);
                kinds[usize::from(is_case)] += 1;
            }
            visit(kinds);
        }
    }
}

impl Statistics for Evaluator {
    #[inline]
    fn scale(&self) -> &Scale {
        self.config().scale()
    }

    #[inline]
    fn counters(&self) -> Counters {
        self.counters()
    }

    #[inline]
    fn errors(&self) -> Errors {
        self.errors()
    }

    #[inline]
    fn spread(&self) -> Spread {
        self.spread()
    }

    fn count(&self) -> u64 {
        self.count()
    }

    fn truth_mean(&self) -> f64 {
        let sums = &self.header.sums;
        let steps = sums.truth as f64 / f64::from(sums.count.max(1));
        f64::from(self.scale().min()) + steps * self.step()
    }

    #[inline]
    fn binning(&self) -> Result<Binning> {
        self.binning()
    }

    #[inline]
    fn rank_table(&self) -> Option<impl Table> {
        self.table().map(|table| table.grid)
    }

    fn level_sums(&self, level: u32) -> LevelSums {
        let errors = match self.window_ranks() {
            Some(ranks) => ranks.classes.get(level as usize).map(|class| &class.errors),
            None => self.table().and_then(|table| table.levels.get(level as usize)),
        };
        let step = self.step();
        errors.map_or_else(LevelSums::default, |errors| LevelSums {
            absolute: errors.absolute as i64 as f64 * step,
            squared: to_f64(errors.squared()) * (step * step),
        })
    }

    #[inline]
    fn pairs(&self) -> Result<Pairs> {
        self.pairs()
    }

    #[inline]
    fn pair_kinds(&self) -> Result<PairKinds> {
        self.pair_kinds()
    }

    #[inline(never)]
    fn rank_sums(&self) -> Result<RankSums> {
        match self.sorted_window() {
            Some(sorted) => Ok(mid_ranks::rank_sums(&sorted)),
            None => Ok(table::rank_sums(&kept(self.rank_table())?)),
        }
    }

    fn distinct(&self) -> Result<[u64; 2]> {
        match self.sorted_window() {
            Some(sorted) => Ok(Side::BOTH.map(|side| sorted.runs(side).count() as u64)),
            None => Ok(kept(self.rank_table())?.distinct()),
        }
    }

    #[inline(never)]
    fn cut(&self, at: &PrecisionAt) -> Result<Cut> {
        match self.sorted_window() {
            Some(sorted) => mid_ranks::cut(&sorted, at),
            None => table::cut(&kept(self.rank_table())?, self.scale(), at),
        }
    }

    #[inline(never)]
    fn confusion(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        match self.rank_table() {
            Some(table) => table::confusion(&table, truth, predicted),
            None => self.window_confusion(truth, predicted),
        }
    }

    #[inline]
    fn for_each_level_pair(&self, mut visit: impl FnMut(u32, u32, u64)) {
        match self.rank_table() {
            Some(table) => table::for_each_level_pair(&table, visit),
            None => self.visit_window_levels(|truth, predicted| visit(truth, predicted, 1)),
        }
    }

    #[inline]
    fn hits(&self, level: u32) -> u64 {
        let hits = match self.table() {
            Some(table) => table.levels.get(level as usize).map(|level| level.tally),
            None => {
                self.window_ranks().and_then(|ranks| Some(ranks.classes.get(level as usize)?.hits))
            }
        };
        hits.unwrap_or(0) as u64
    }

    #[inline(never)]
    fn margin(&self, side: Side, levels: Range<u32>) -> u64 {
        let Some(ranks) = self.window_ranks() else {
            return self.rank_table().map_or(0, |table| table::margin(&table, side, levels));
        };
        let classes = ranks.classes.iter().take(levels.end as usize).skip(levels.start as usize);
        classes.map(|class| if side == Side::Truth { class.errors.tally } else { class.predicted } as u64).sum()
    }

    #[inline(always)]
    fn for_each_prediction(&self, cutoff: u32, visit: &mut dyn FnMut([u64; 2])) {
        if self.config().has_table() {
            self.split_columns(cutoff, visit);
        } else {
            self.split_window(cutoff, visit);
        }
    }

    fn raw_median(&self) -> Option<(f64, f64)> {
        let ((median, distance), step) = (self.window_median()?, self.step());
        let value = f64::from(self.scale().min()) + f64::from(median) * step;
        Some((value, distance as i64 as f64 * step / f64::from(self.header.sums.count)))
    }
}
