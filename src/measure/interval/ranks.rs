//! The influence of one sample on each rank measure, which gives the asymptotic standard errors
//! that statistics packages print for a table (ASE1).

use super::influence::{Influences, for_each_with_terms};
use super::{Estimate, Shape, hidden_by_bins};
use crate::measure::rank;
use crate::measure::summaries::kept;
use crate::measure::table::{Cell, for_each_cell_in_fixed_order};
use crate::summary::{Table, to_f64};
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
        Spearman => {
            spearman_from_table(source, source.measure(measure)?, &RhoInfluence::new(source)?)
        }
        KendallTauA | KendallTauB | KendallTauC | Gamma | SomersDPrediction | SomersDTruth => {
            let value = source.measure(measure)?;
            // Tau-c and gamma are those of the bins; the rest estimate the raw values'.
            let of_bins = matches!(measure, KendallTauC | Gamma);
            let hidden = if of_bins { [0.0; 2] } else { hidden_by_bins(source, measure)? };
            pairs_from_table(source, value, &PairInfluence::new(source, measure)?, hidden)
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
    influences.estimate(value, 1.0, influence.divisor, Shape::Correlation)
}

/// The same for Spearman's rho. A rank is the number of lower samples less that of higher ones.
#[inline(never)]
pub(crate) fn spearman_from_ranks(
    value: f64,
    rho: &RhoInfluence,
    ranks: impl Iterator<Item = (i32, i32)>,
    others: impl Iterator<Item = (i32, i32)> + Clone,
) -> Result<Estimate> {
    let mut influences = Influences::default();
    for (truth, prediction) in ranks {
        let (mut pull, mut compared) = (0, 0u32);
        for other in others.clone() {
            let by_truth = other.0.cmp(&truth) as i32 * other.1;
            pull += i64::from(by_truth + other.1.cmp(&prediction) as i32 * other.0);
            compared += 1;
        }
        let standing = Standing::among((truth, prediction), others.clone());
        let tied = [1.0 - standing.truth_differs, 1.0 - standing.prediction_differs];
        let product = f64::from(truth) * f64::from(prediction);
        influences.add(rho.of(product, pull as f64 / f64::from(compared), tied), 1);
    }
    influences.estimate(value, 1.0, rho.differ(), Shape::Correlation)
}

#[inline(never)]
fn pairs_from_table(
    source: &(impl Summaries + ?Sized),
    value: f64,
    influence: &PairInfluence,
    hidden: [f64; 2],
) -> Result<Estimate> {
    let count = source.errors().count;
    let mut influences = Influences::default();
    for_each_cell_in_fixed_order(&kept(source.rank_table())?, |cell| {
        influences.add(influence.of(&Standing::of_cell(cell, count)), cell.count);
    });
    let mut estimate = influences.estimate(value, 1.0, influence.divisor, Shape::Correlation);
    Estimate::widen(&mut estimate, hidden);
    estimate
}

#[inline(never)]
fn spearman_from_table(
    source: &(impl Summaries + ?Sized),
    value: f64,
    rho: &RhoInfluence,
) -> Result<Estimate> {
    let (table, count) = (kept(source.rank_table())?, rho.count);
    let below = |row, column| table.below(row, column);
    let in_row = |row, column| below(row + 1, column) - below(row, column);
    let of_row = |row| pull(row, table.columns(), count, &below);
    let of_column = |column| pull(column, table.rows(), count, &|column, row| below(row, column));
    let mut influences = Influences::default();
    for_each_with_terms(
        (table.rows(), table.columns()),
        |row, columns| in_row(row, columns.end) - in_row(row, columns.start),
        (of_row, of_column),
        |row, column, samples, [of_row, of_column]| {
            influences.add(rho.of_cell(&table, row, column, of_row + of_column), samples);
        },
    );
    influences.estimate(value, 1.0, rho.differ(), Shape::Correlation)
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
    #[inline(always)]
    fn new([score, ordered, truth, prediction]: [f64; 4], all: f64) -> Self {
        Self {
            score: score / all,
            ordered: ordered / all,
            truth_differs: truth / all,
            prediction_differs: prediction / all,
        }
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

    #[inline(never)]
    fn of_cell(cell: &Cell, count: f64) -> Self {
        let (all, [above, through]) = (count as u64, cell.corners);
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
                let root = crate::sqrt(truth * prediction);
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
pub(crate) struct RhoInfluence {
    count: f64,
    cross: f64,
    truth: f64,
    prediction: f64,
}

impl RhoInfluence {
    #[inline(never)]
    pub fn new(source: &(impl Summaries + ?Sized)) -> Result<Self> {
        let (sums, count) = (source.rank_sums()?, source.errors().count);
        let [cross, truth, prediction] = [sums.cross, sums.truth, sums.prediction]
            .map(|sum| to_f64(sum) / (count * count * count));
        Ok(Self { count, cross, truth, prediction })
    }

    #[inline(never)]
    fn of_cell(&self, table: &impl Table, row: usize, column: usize, pull: f64) -> f64 {
        let rows = [row, row + 1].map(|row| table.below(row, usize::MAX));
        let columns = [column, column + 1].map(|column| table.below(usize::MAX, column));
        let tied =
            [rows, columns].map(|[before, through]| (through - before) as i64 as f64 / self.count);
        self.of(mid_rank(rows, self.count) * mid_rank(columns, self.count), pull, tied)
    }

    /// The share of pairs that differ, exactly so for two classes.
    fn differ(&self) -> f64 {
        2.0 * super::smaller(self.truth, self.prediction)
    }

    /// A sample adds the `product` of its own ranks, and moves the others' ranks by its [`pull`].
    /// It also joins the shares of the samples that are `tied` with it in truth and in prediction.
    fn of(&self, product: f64, pull: f64, tied: [f64; 2]) -> f64 {
        let lost = tied[0] * tied[0] / self.truth + tied[1] * tied[1] / self.prediction;
        let gained = (product / self.count + pull) / self.count + 0.5 * self.cross * lost;
        let divisor = crate::sqrt(self.truth * self.prediction);
        if divisor > 0.0 { gained / divisor } else { 0.0 }
    }
}
