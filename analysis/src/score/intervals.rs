//! A system's 95% intervals, from the library's jackknife.

use ordeval::measure::interval::{Block, Dependence, Estimate, from_blocks};
use ordeval::{Bounds, CccVariant, Measure, Result, Status};

use crate::jackknife::{Plan, WithoutBlock, leave_out};
use crate::measures::{is_from_moments, is_rank_correlation};
use crate::progress::Progress;
use crate::readings::{Readings, Scorer};
use crate::unit::Unit;

const LEVEL: f64 = 0.95;

/// Where a measure's interval comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Each block's own moments.
    BlockMoments,
    /// The measure's value without each block.
    PseudoValues,
    /// The confusion matrix, which knows nothing of dependence between rows.
    Table,
}

impl Source {
    fn of(measure: Measure, unit: Unit) -> Option<Self> {
        use Measure::*;
        match measure {
            _ if is_from_moments(measure) => Some(Self::BlockMoments),
            _ if is_rank_correlation(measure) => Some(Self::PseudoValues),
            Kappa | KappaLinear | KappaQuadratic | BandKappa | BandKappaLinear
            | BandKappaQuadratic => (unit == Unit::Row).then_some(Self::Table),
            _ => None,
        }
    }
}

/// What the intervals of one system are worked out from.
pub(super) struct Evidence {
    unit: Unit,
    blocks: Vec<WithoutBlock>,
}

impl Evidence {
    /// Leaves each block of the `plan` out of the truth and the predictions.
    pub fn gather(
        (unit, plan): (Unit, &Plan),
        measures: &[Measure],
        columns: [&[f64]; 2],
        progress: Progress,
    ) -> Result<Self> {
        let is_needed =
            |&measure: &Measure| Source::of(measure, unit) == Some(Source::PseudoValues);
        let needed: Vec<_> = measures.iter().copied().filter(is_needed).collect();
        let stage = progress.start("Intervals", plan.blocks.len());
        let [truth, prediction] = columns.map(|column| plan.arrange(column));
        let scoring = (None, CccVariant::Lin);
        let blocks = leave_out(scoring, &needed, [&truth, &prediction], &plan.blocks, &stage)?;
        Ok(Self { unit, blocks })
    }

    /// A measure's interval, if it has a value and a method. `scorer` has just read `pooled`.
    pub fn interval(
        &self,
        measure: Measure,
        pooled: &Readings,
        scorer: &Scorer,
    ) -> Option<Result<Bounds>> {
        let value = pooled.get(measure).ok()?;
        let estimate = match Source::of(measure, self.unit)? {
            Source::Table => {
                return Some(scorer.evaluator().and_then(|own| own.interval(measure, LEVEL)));
            }
            Source::BlockMoments => self.estimate_from_moments(measure, pooled),
            Source::PseudoValues => self.estimate_from_pseudo_values(measure, pooled),
        };
        Some(estimate.and_then(|estimate| {
            // The estimate is of Lin's CCC. A challenge's variant differs by about one part in n,
            // so its interval is Lin's, shifted by that difference.
            let (Bounds { low, high }, shift) =
                (estimate.interval(LEVEL)?, value - estimate.value());
            let floor = if measure == Measure::Ccc { -1.0 } else { f64::MIN };
            Ok(Bounds { low: (low + shift).max(floor).min(value), high: (high + shift).max(value) })
        }))
    }

    fn dependence(&self) -> Dependence {
        match self.unit {
            Unit::Stretch => Dependence::Serial,
            Unit::Group => Dependence::WithinBlocks,
            Unit::Row => Dependence::Independent,
        }
    }

    fn estimate_from_moments(&self, measure: Measure, pooled: &Readings) -> Result<Estimate> {
        let blocks: Result<Vec<_>> = self.blocks.iter().map(|block| block.own.block()).collect();
        from_blocks(measure, self.dependence(), &pooled.moments.block()?, blocks?)
    }

    /// The library's jackknife for tau-b needs only pseudo-values, so it serves any rank correlation.
    fn estimate_from_pseudo_values(&self, measure: Measure, pooled: &Readings) -> Result<Estimate> {
        let all = pooled.moments.block()?;
        let all = Block { tau_total: all.errors.count * pooled.get(measure)?, ..all };
        let with_total = |WithoutBlock { own, others }: &WithoutBlock| {
            let without = others.get(measure).map_err(|_| Status::TooFewEffectiveSamples)?;
            let tau_total = all.tau_total - others.moments.count() as f64 * without;
            Ok(Block { tau_total, ..own.block()? })
        };
        let blocks: Result<Vec<_>> = self.blocks.iter().map(with_total).collect();
        from_blocks(Measure::KendallTauB, self.dependence(), &all, blocks?)
    }
}
