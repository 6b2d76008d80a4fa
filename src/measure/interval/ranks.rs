//! The influence of one sample on each rank measure, which gives the asymptotic standard errors
//! that statistics packages print for a table (ASE1).

use super::influence::{Influences, MarginTerms};
use super::{Estimate, Shape};
use crate::measure::rank;
use crate::measure::summaries::kept;
use crate::measure::table::{Cell, for_each_cell};
use crate::summary::{RankSums, Table, to_f64};
use crate::{Measure, Result, Status, Summaries};

/// The estimate of a rank measure or a kappa, for independent samples counted in a table.
/// Given a constant, this links only that measure's formulas.
#[inline(always)]
pub fn from_table(source: &(impl Summaries + ?Sized), measure: Measure) -> Result<Estimate> {
    use Measure::*;
    let classes = || if measure.is_banded() { source.by_band() } else { source.by_level() };
    match measure {
        Kappa | BandKappa => classes()?.kappa_estimate(),
        KappaLinear | BandKappaLinear => classes()?.kappa_linear_estimate(),
        KappaQuadratic | BandKappaQuadratic => classes()?.kappa_quadratic_estimate(),
        Spearman => spearman_from_table(source, source.measure(measure)?),
        KendallTauC | Gamma => {
            let value = source.measure(measure)?;
            pairs_from_table(source, value, &PairInfluence::new(source, measure)?)
        }
        KendallTauA | KendallTauB | SomersDPrediction | SomersDTruth => {
            let value = source.measure(measure)?;
            pairs_from_table(source, value, &PairInfluence::new(source, measure)?)?
                .of_raw(source, measure)
        }
        _ => Err(Status::InvalidArgument),
    }
}

/// The estimate of a measure of pairs, for independent samples given by their `ranks`. Each is
/// compared with `others`: all of them, or a fair selection.
#[inline(never)]
pub(crate) fn pairs_from_ranks(
    value: f64,
    influence: &PairInfluence,
    ranks: impl Iterator<Item = (i32, i32)>,
    others: impl Iterator<Item = (i32, i32)> + Clone,
) -> Result<Estimate> {
    let mut influences = Influences::default();
    for sample in ranks {
        influences.add(influence.of(&Standing::among(sample, others.clone())), 1);
    }
    influences.estimate(value, 1.0, Shape::Correlation)
}

/// The same for Spearman's rho. A rank is the number of lower samples less that of higher ones.
#[inline(never)]
pub(crate) fn spearman_from_ranks(
    source: &(impl Summaries + ?Sized),
    ranks: impl Iterator<Item = (i32, i32)>,
    others: impl Iterator<Item = (i32, i32)> + Clone,
) -> Result<Estimate> {
    let value = source.measure(Measure::Spearman)?;
    let rho = RhoInfluence::new(&source.rank_sums()?, source.errors().count);
    let mut influences = Influences::default();
    for (truth, prediction) in ranks {
        let (mut pull, mut compared) = (0, 0u32);
        for other in others.clone() {
            let by_truth = other.0.cmp(&truth) as i32 * other.1;
            pull += i64::from(by_truth + other.1.cmp(&prediction) as i32 * other.0);
            compared += 1;
        }
        let standing = Standing::among((truth, prediction), others.clone());
        let product = f64::from(truth) * f64::from(prediction);
        influences.add(rho.of(product, pull as f64 / f64::from(compared), &standing), 1);
    }
    influences.estimate(value, 1.0, Shape::Correlation)
}

#[inline(never)]
fn pairs_from_table(
    source: &(impl Summaries + ?Sized),
    value: f64,
    influence: &PairInfluence,
) -> Result<Estimate> {
    let count = source.errors().count;
    let mut influences = Influences::default();
    visit_cells(&kept(source.rank_table())?, &mut |cell| {
        influences.add(influence.of(&Standing::of_cell(cell, count)), cell.count);
    });
    influences.estimate(value, 1.0, Shape::Correlation)
}

#[inline(never)]
fn spearman_from_table(source: &(impl Summaries + ?Sized), value: f64) -> Result<Estimate> {
    let (table, count) = (kept(source.rank_table())?, source.errors().count);
    let rho = RhoInfluence::new(&source.rank_sums()?, count);
    let (mut influences, mut terms) = (Influences::default(), MarginTerms::EMPTY);
    visit_cells(&table, &mut |cell| {
        let of_row = terms.of_row(cell.row, || {
            pull(cell.row, table.columns(), count, &|row, column| table.below(row, column))
        });
        let of_column = terms.of_column(cell.column, || {
            pull(cell.column, table.rows(), count, &|column, row| table.below(row, column))
        });
        let product = mid_rank(cell.rows_below, count) * mid_rank(cell.columns_below, count);
        let standing = Standing::of_cell(cell, count);
        influences.add(rho.of(product, of_row + of_column, &standing), cell.count);
    });
    influences.estimate(value, 1.0, Shape::Correlation)
}

/// One copy of the walk, in a stack frame of its own.
#[inline(never)]
fn visit_cells(table: &impl Table, visit: &mut dyn FnMut(&Cell)) {
    for_each_cell(table, visit);
}

fn mid_rank([before, through]: [u64; 2], count: f64) -> f64 {
    (before + through) as i64 as f64 - count
}

/// The mean of the samples' ranks on one axis, each signed by its side of `level` on the other.
#[inline(never)]
fn pull(level: usize, across: usize, count: f64, below: &dyn Fn(usize, usize) -> u64) -> f64 {
    let (mut sum, mut before, mut balance_before) = (0.0, 0, 0);
    for end in 1..across + 1 {
        let through = below(usize::MAX, end);
        if through != before {
            let balance = through as i64 - (below(level + 1, end) + below(level, end)) as i64;
            sum += mid_rank([before, through], count) * (balance - balance_before) as f64;
            (before, balance_before) = (through, balance);
        }
    }
    sum / count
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
    fn new(counts: [f64; 4], all: f64) -> Self {
        let [score, ordered, truth_differs, prediction_differs] = counts.map(|count| count / all);
        Self { score, ordered, truth_differs, prediction_differs }
    }

    /// From any keys that order as the truth and the prediction do.
    #[inline]
    pub fn among(sample: (i32, i32), others: impl Iterator<Item = (i32, i32)>) -> Self {
        let (mut counts, mut all) = ([0; 4], 0u32);
        for other in others {
            let (truth, prediction) =
                (sample.0.cmp(&other.0) as i32, sample.1.cmp(&other.1) as i32);
            counts[0] += truth * prediction;
            counts[1] += truth & prediction & 1;
            counts[2] += truth & 1;
            counts[3] += prediction & 1;
            all += 1;
        }
        Self::new(counts.map(f64::from), f64::from(all))
    }

    #[inline(never)]
    fn mean(source: &(impl Summaries + ?Sized)) -> Result<Self> {
        let (kinds, count) = (source.pair_kinds()?, source.errors().count);
        let (pairs, ordered) = (kinds.pairs(count), kinds.concordant + kinds.discordant);
        let counts = [pairs.score, ordered, pairs.truth_differs, pairs.prediction_differs];
        Ok(Self::new(counts, 0.5 * count * count))
    }

    fn of_cell(cell: &Cell, count: f64) -> Self {
        let (all, [above, through]) = (count as u64, cell.corners);
        let (rows, columns) = (cell.rows_below, cell.columns_below);
        let concordant = (above[0] + all + through[1] - rows[1] - columns[1]) as i64;
        let discordant = (rows[0] - above[1] + columns[0] - through[0]) as i64;
        let differs = |[before, through]: [u64; 2]| (all - (through - before)) as i64;
        let counts =
            [concordant - discordant, concordant + discordant, differs(rows), differs(columns)];
        Self::new(counts.map(|count| count as f64), count)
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
                let root = libm::sqrt(truth * prediction);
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

    /// Zero where one bin holds everything, which shows no variation.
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

/// For Spearman's rho, from the moments of the mid-ranks as shares of the count.
struct RhoInfluence {
    count: f64,
    cross: f64,
    truth: f64,
    prediction: f64,
}

impl RhoInfluence {
    fn new(sums: &RankSums, count: f64) -> Self {
        let [cross, truth, prediction] = [sums.cross, sums.truth, sums.prediction]
            .map(|sum| to_f64(sum) / (count * count * count));
        Self { count, cross, truth, prediction }
    }

    /// A sample adds the `product` of its own ranks, and moves the others' ranks by its [`pull`].
    fn of(&self, product: f64, pull: f64, standing: &Standing) -> f64 {
        let lost_to_ties =
            |differs: f64, variance: f64| (1.0 - differs) * (1.0 - differs) / variance;
        let lost = lost_to_ties(standing.truth_differs, self.truth)
            + lost_to_ties(standing.prediction_differs, self.prediction);
        let gained = (product / self.count + pull) / self.count + 0.5 * self.cross * lost;
        let divisor = libm::sqrt(self.truth * self.prediction);
        if divisor > 0.0 { gained / divisor } else { 0.0 }
    }
}
