//! A system's 95% intervals, from the library's jackknife.

use ordeval::measure::interval::{Block, Dependence, Estimate, from_blocks};
use ordeval::{Bounds, CccVariant, Measure, Result, Status};

use super::screening;
use crate::dataset::Dataset;
use crate::jackknife::{Plan, Purpose, WithoutBlock, leave_out};
use crate::measures::{is_from_moments, is_rank_correlation};
use crate::progress::Progress;
use crate::readings::{Readings, Scorer};
use crate::unit::Unit;

const LEVEL: f64 = 0.95;
/// In allowing for kinds of person that were missed, up to this many people with several rows count
/// as two samples for a correlation. That spares small studies needless width, and still covers in
/// simulations where a model fails on one person in ten.
const COUNTED_TWICE: usize = 20;

/// Where a measure's interval comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Each block's own moments.
    BlockMoments,
    /// The measure's value without each block.
    PseudoValues,
    /// The confusion matrix, which knows nothing of dependence between rows.
    Table,
    /// Each unit's counts at the cut-off.
    Screening,
}

impl Source {
    fn of(measure: Measure, unit: Unit) -> Option<Self> {
        use Measure::*;
        match measure {
            _ if is_from_moments(measure) => Some(Self::BlockMoments),
            _ if is_rank_correlation(measure) => Some(Self::PseudoValues),
            _ if measure.is_screening() => Some(Self::Screening),
            Kappa | KappaLinear | KappaQuadratic | BandKappa | BandKappaLinear
            | BandKappaQuadratic => (unit == Unit::Row).then_some(Self::Table),
            _ => None,
        }
    }
}

/// How an interval was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Jackknife,
    /// For a mean over independent rows.
    StudentT,
    /// The large-sample standard error of a kappa.
    Asymptotic,
    /// For a share, with the variance that its units show.
    Wilson,
}

impl Method {
    /// The method of a measure's interval, if it has one.
    pub fn of(measure: Measure, unit: Unit) -> Option<Self> {
        Some(match (Source::of(measure, unit)?, measure, unit) {
            (Source::Table, ..) => Self::Asymptotic,
            (Source::Screening, ..) => Self::Wilson,
            (_, Measure::Mae | Measure::Bias, Unit::Row) => Self::StudentT,
            _ => Self::Jackknife,
        })
    }

    /// Its name in JSON, and in a sentence.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Jackknife => ["jackknife", "jackknife"],
            Self::StudentT => ["student_t", "Student's t"],
            Self::Asymptotic => ["asymptotic", "asymptotic"],
            Self::Wilson => ["wilson", "Wilson's"],
        }
    }
}

/// What the intervals of one system are worked out from.
pub(super) struct Evidence {
    unit: Unit,
    blocks: Vec<WithoutBlock>,
    /// How many people there are, if they are the unit.
    people: Option<usize>,
    screening: Vec<(Measure, Result<Estimate>)>,
}

impl Evidence {
    /// Leaves each block out of the truth and the `prediction` in turn. `scorer` has just read both.
    pub fn gather(
        data: &Dataset,
        prediction: &[f64],
        unit: Unit,
        measures: &[Measure],
        scorer: &mut Scorer,
        progress: Progress,
    ) -> Result<Self> {
        let is_needed =
            |&measure: &Measure| Source::of(measure, unit) == Some(Source::PseudoValues);
        let needed: Vec<_> = measures.iter().copied().filter(is_needed).collect();
        let plan = Plan::new(data, unit, Purpose::Interval);
        let stage = progress.start("Intervals", plan.blocks.len());
        let screening =
            screening::estimates(data, prediction, (unit, &plan.blocks), measures, scorer)?;
        let [truth, prediction] = [data.truth, prediction].map(|column| plan.arrange(column));
        let scoring = (None, CccVariant::Lin);
        let blocks = leave_out(scoring, &needed, [&truth, &prediction], &plan.blocks, &stage)?;
        let people = data.people.filter(|_| unit == Unit::Person).map(|people| people.count());
        Ok(Self { unit, blocks, people, screening })
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// A measure's interval, if it has a value and a method. `scorer` has just read `pooled`.
    pub fn interval(
        &self,
        measure: Measure,
        pooled: &Readings,
        scorer: &Scorer,
    ) -> Option<Result<Bounds>> {
        let value = pooled.get(measure).ok()?;
        if Source::of(measure, self.unit)? == Source::Table {
            return Some(scorer.evaluator().and_then(|own| own.interval(measure, LEVEL)));
        }
        Some(self.estimate(measure, pooled)?.and_then(|estimate| {
            // The estimate is of Lin's CCC. A challenge's variant differs by about one part in n,
            // so its interval is Lin's, shifted by that difference.
            let (Bounds { low, high }, shift) =
                (estimate.interval(LEVEL)?, value - estimate.value());
            let floor = if measure == Measure::Ccc { -1.0 } else { f64::MIN };
            Ok(Bounds { low: (low + shift).max(floor).min(value), high: (high + shift).max(value) })
        }))
    }

    /// What the interval comes from, unless that is the confusion matrix.
    pub fn estimate(&self, measure: Measure, pooled: &Readings) -> Option<Result<Estimate>> {
        let estimate = match Source::of(measure, self.unit)? {
            Source::Table => return None,
            Source::Screening => return self.estimate_of_screening(measure, pooled),
            Source::BlockMoments => self.estimate_from_moments(measure, pooled),
            Source::PseudoValues => self.estimate_from_pseudo_values(measure, pooled),
        };
        let Some(people) = self.people else { return Some(estimate) };
        let is_error = matches!(measure, Measure::Mse | Measure::Rmse | Measure::Mae);
        let twice = if is_error { 0 } else { people.min(COUNTED_TWICE) };
        let samples = (people + twice).min(pooled.moments.count() as usize);
        Some(estimate.map(|estimate| estimate.with_room_for_unseen(samples as f64)))
    }

    fn dependence(&self) -> Dependence {
        match self.unit {
            Unit::Stretch => Dependence::Serial,
            Unit::Group | Unit::Person => Dependence::WithinBlocks,
            Unit::Row => Dependence::Independent,
        }
    }

    fn estimate_from_moments(&self, measure: Measure, pooled: &Readings) -> Result<Estimate> {
        let blocks: Result<Vec<_>> = self.blocks.iter().map(|block| block.own.block()).collect();
        from_blocks(measure, self.dependence(), &pooled.moments.block()?, blocks?)
    }

    fn estimate_of_screening(
        &self,
        measure: Measure,
        pooled: &Readings,
    ) -> Option<Result<Estimate>> {
        let &(_, estimate) = self.screening.iter().find(|(own, _)| *own == measure)?;
        // Counts cannot show that a trace moves too slowly for its stretches, but its moments can.
        let is_slow = self.unit == Unit::Stretch
            && self.estimate_from_moments(Measure::Ccc, pooled)
                == Err(Status::TooFewEffectiveSamples);
        Some(if is_slow { Err(Status::TooFewEffectiveSamples) } else { estimate })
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
