//! The summaries that every pooled measure is read from.

use super::Totals;
use crate::arch::float::to_f64;
use crate::measure::counts::Table;
use crate::measure::statistics::{Statistics, kept};
use crate::measure::summary::{Binning, Errors, LevelSums, Pairs, Scatter, Spread};
use crate::measure::table::score;
use crate::{Counters, Result, Scale};

impl Totals {
    /// The exact sums know what bins can hide: that values vary, and a perfect line.
    #[inline(never)]
    fn correct_by_sums(&self, pairs: &Pairs) -> Result<Pairs> {
        let in_one_bin = pairs.score == 0.0 && self.distinct()?.contains(&1);
        let mut pairs = *pairs;
        pairs.correct_by(Scatter::new(self.sums().rounded_scatter()).unless_hidden(|| in_one_bin)?);
        Ok(pairs)
    }

    /// The pairs whose values differ, from the sums of signs along one axis.
    #[inline(never)]
    fn differing_pairs(&self, signs: impl Iterator<Item = i64>) -> f64 {
        let count = i128::from(self.count());
        let squares: i128 = signs.map(|sum| i128::from(sum) * i128::from(sum)).sum();
        to_f64((count * count - squares.max(count)) >> 1)
    }
}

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
        self.table()
    }

    #[inline(never)]
    fn level_sums(&self, level: u32) -> LevelSums {
        let level = self.table().and_then(|table| table.levels.get(level as usize));
        level.map_or_else(LevelSums::default, |level| level.sums(self.scale().step()))
    }

    #[inline(never)]
    fn score(&self) -> Result<f64> {
        Ok(to_f64(score(&kept(self.table())?)))
    }

    /// As [`Evaluator::pairs`](crate::Evaluator::pairs), in 128 bits and one pass over the table.
    #[inline(never)]
    fn pairs(&self) -> Result<Pairs> {
        let table = kept(self.table())?;
        let pairs = Pairs {
            count: self.count() as f64,
            score: self.score()?,
            truth_differs: self.differing_pairs(table.levels.iter().map(|level| level.signs)),
            prediction_differs: self.differing_pairs(table.signs.iter().copied()),
        };
        if self.header.binned == 0 { Ok(pairs) } else { self.correct_by_sums(&pairs) }
    }
}
