//! The influence of one sample on each measure of pairs, which gives the asymptotic standard errors
//! that statistics packages print for a table (ASE1).

use super::binned::hidden_by_bins;
use super::influence::Influences;
use super::spearman::{RhoInfluence, spearman_from_table};
use super::{Estimate, Shape, screening};
use crate::measure::counts::Table;
use crate::measure::statistics::kept;
use crate::measure::table::{Cell, for_each_cell, total};
use crate::measure::{rank, reading};
use crate::{Measure, Result, Status, Summaries};

/// The estimate of a rank measure, a kappa or a screening measure, for independent samples counted
/// in a table. Given a constant, this links only that measure's formulas.
#[inline(always)]
pub fn from_table(source: &(impl Summaries + ?Sized), measure: Measure) -> Result<Estimate> {
    use Measure::*;
    let classes = || if measure.is_banded() { source.by_band() } else { source.by_level() };
    match measure {
        Kappa | BandKappa => classes()?.kappa_estimate(),
        KappaLinear | BandKappaLinear => classes()?.kappa_linear_estimate(),
        KappaQuadratic | BandKappaQuadratic => classes()?.kappa_quadratic_estimate(),
        KendallTauA | KendallTauB | KendallTauC | Gamma | SomersDPrediction | SomersDTruth
        | Spearman => {
            let (value, hidden) =
                (reading::named(source, measure)?, hidden_by_bins(source, measure)?);
            let mut estimate = match measure {
                Spearman => spearman_from_table(source, value, &RhoInfluence::new(source)?),
                _ => pairs_from_table(source, value, &PairInfluence::new(source, measure)?),
            };
            Estimate::widen(&mut estimate, hidden);
            estimate
        }
        _ if measure.is_screening() => screening::of_independent(source, measure),
        _ => Err(Status::InvalidArgument),
    }
}

/// The estimate of a measure of pairs, for independent samples given by their `standings`.
#[inline(always)]
pub(super) fn pairs_from_standings(
    value: f64,
    influence: &PairInfluence,
    standings: impl Iterator<Item = Standing>,
) -> Result<Estimate> {
    let mut influences = Influences::default();
    standings.for_each(|standing| influences.add(influence.of(&standing), 1));
    influences.estimate(value, 1.0, influence.divisor, Shape::Correlation)
}

#[inline(never)]
fn pairs_from_table(
    source: &(impl Summaries + ?Sized),
    value: f64,
    influence: &PairInfluence,
) -> Result<Estimate> {
    let count = source.errors().count;
    let mut influences = Influences::default();
    for_each_cell(
        &kept(source.rank_table())?,
        #[inline(always)]
        |cell| {
            influences.add(influence.of(&Standing::of_cell(cell, count)), cell.count);
        },
    );
    influences.estimate(value, 1.0, influence.divisor, Shape::Correlation)
}

/// How one sample stands to all, as shares of them.
pub(crate) struct Standing {
    /// Concordant less discordant.
    score: f64,
    /// Concordant and discordant.
    ordered: f64,
    truth_differs: f64,
    prediction_differs: f64,
}

impl Standing {
    #[inline(always)]
    pub fn new([score, ordered, truth, prediction]: [f64; 4], all: f64) -> Self {
        let share = 1.0 / all;
        Self {
            score: score * share,
            ordered: ordered * share,
            truth_differs: truth * share,
            prediction_differs: prediction * share,
        }
    }

    /// Of a sample in these bins.
    #[inline(never)]
    pub fn in_table(table: &impl Table, [row, column]: [usize; 2]) -> Self {
        let corners = |row| [table.below(row, column), table.below(row, column + 1)];
        let cell = Cell {
            row,
            column,
            count: 1,
            corners: [corners(row), corners(row + 1)],
            rows_below: [table.in_rows(0..row), table.in_rows(0..row + 1)],
            columns_below: [table.in_columns(0..column), table.in_columns(0..column + 1)],
        };
        Self::of_cell(&cell, total(table) as i64 as f64)
    }

    #[inline(never)]
    fn mean(source: &(impl Summaries + ?Sized)) -> Result<Self> {
        let (kinds, count) = (source.pair_kinds()?, source.errors().count);
        let (pairs, ordered) = (kinds.pairs(count), kinds.concordant + kinds.discordant);
        let counts = [pairs.score, ordered, pairs.truth_differs, pairs.prediction_differs];
        Ok(Self::new(counts, 0.5 * count * count))
    }

    #[inline(never)]
    fn of_cell(cell: &Cell, count: f64) -> Self {
        let (all, [above, through]) = (count as i64 as u64, cell.corners);
        let (rows, columns) = (cell.rows_below, cell.columns_below);
        let concordant = (above[0] + all + through[1] - rows[1] - columns[1]) as i64;
        let discordant = (rows[0] - above[1] + columns[0] - through[0]) as i64;
        let differs = |[before, through]: [u64; 2]| (all - (through - before)) as i64 as f64;
        let (score, ordered) = (concordant - discordant, concordant + discordant);
        Self::new([score as f64, ordered as f64, differs(rows), differs(columns)], count)
    }
}

/// For a measure that is the mean score over a divisor. The influence is linear in the standing.
pub(crate) struct PairInfluence {
    divisor: f64,
    /// The measure times the divisor's slopes by `ordered`, `truth_differs` and
    /// `prediction_differs`.
    slopes: [f64; 3],
}

impl PairInfluence {
    #[inline(always)]
    pub fn new(source: &(impl Summaries + ?Sized), measure: Measure) -> Result<Self> {
        let count = source.errors().count;
        let Standing { score, ordered, truth_differs: truth, prediction_differs: prediction } =
            Standing::mean(source)?;
        let (divisor, slopes) = match measure {
            Measure::KendallTauA => (1.0 - 1.0 / count, [0.0; 3]),
            Measure::KendallTauB => {
                let root = crate::arch::sqrt(truth * prediction);
                (root, [0.0, 0.5 * root / truth, 0.5 * root / prediction])
            }
            Measure::KendallTauC => {
                let per_pair = rank::kendall_tau_c(count, 1.0, source.distinct()?)?;
                (2.0 / (count * count * per_pair), [0.0; 3])
            }
            Measure::Gamma => (ordered, [1.0, 0.0, 0.0]),
            Measure::SomersDPrediction => (truth, [0.0, 1.0, 0.0]),
            Measure::SomersDTruth => (prediction, [0.0, 0.0, 1.0]),
            _ => return Err(Status::InvalidArgument),
        };
        Ok(Self { divisor, slopes: slopes.map(|slope| slope * score / divisor) })
    }

    /// Zero where nothing varies.
    #[inline]
    pub fn of(&self, standing: &Standing) -> f64 {
        let through_divisor = self.slopes[0] * standing.ordered
            + self.slopes[1] * standing.truth_differs
            + self.slopes[2] * standing.prediction_differs;
        if self.divisor > 0.0 {
            2.0 * (standing.score - through_divisor) / self.divisor
        } else {
            0.0
        }
    }
}
