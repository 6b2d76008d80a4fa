//! The summaries that every pooled measure is read from.

use super::Totals;
use crate::arch::float::to_f64;
use crate::arch::multiply::product;
use crate::measure::counts::Table;
use crate::measure::statistics::{Statistics, kept};
use crate::measure::summary::{Binning, Errors, LevelSums, PairKinds, Pairs, Spread};
use crate::measure::table::pair_kinds;
use crate::state::table::long::LongTable;
use crate::{Counters, Result, Scale};

impl Statistics for Totals {
    fn scale(&self) -> &Scale {
        self.config().scale()
    }

    fn counters(&self) -> Counters {
        self.counters()
    }

    #[inline(never)]
    fn errors(&self) -> Errors {
        self.sums().errors(self.scale().step())
    }

    #[inline(never)]
    fn spread(&self) -> Spread {
        self.sums().spread(self.scale().step())
    }

    fn truth_mean(&self) -> f64 {
        f64::from(self.scale().min()) + self.sums().truth_mean() * self.scale().step()
    }

    fn binning(&self) -> Result<Binning> {
        self.binning()
    }

    fn rank_table(&self) -> Option<impl Table> {
        self.table().map(|table| table.grid)
    }

    #[inline(never)]
    fn level_sums(&self, level: u32) -> LevelSums {
        let level = self.table().and_then(|table| table.levels.get(level as usize));
        level.map_or_else(LevelSums::default, |level| level.sums(self.scale().step()))
    }

    /// As [`Evaluator::pairs`](crate::Evaluator::pairs), in 128 bits and one pass over the bins.
    #[inline(never)]
    fn pairs(&self) -> Result<Pairs> {
        let (LongTable { score, grid, .. }, count) = (kept(self.table())?, self.count());
        let [truth, prediction] = [grid.axes[0].tied_and_hidden(), grid.axes[1].tied_and_hidden()];
        let differ = |[tied, _]: [i128; 2]| {
            to_f64((product(count, count.saturating_sub(1)) >> 1) - tied.max(0))
        };
        let mut counted = Pairs {
            count: count as f64,
            score: to_f64(score.get()),
            truth_differs: differ(truth),
            prediction_differs: differ(prediction),
        };
        if grid.head.rounded != 0 {
            let both = |kind: usize| {
                [truth[kind], prediction[kind]].map(|pairs| {
                    i64::try_from(pairs).map_or_else(|_| to_f64(pairs) as f32, |pairs| pairs as f32)
                })
            };
            let blur = grid.head.blur(
                self.scale().is_ordinal(),
                || both(0),
                both(1),
                grid.fewest_samples(),
            );
            blur.correct(&mut counted, true, || self.sums().rounded_scatter())?;
        }
        Ok(counted)
    }

    fn pair_kinds(&self) -> Result<PairKinds> {
        kept(self.table()).map(|table| pair_kinds(&table.grid, table.score.get()))
    }
}
