//! The exact integer sums behind Kendall's tau and Spearman's rho.

use crate::Result;
use crate::arch::float::to_f64;
use crate::measure::rank;
use crate::measure::summary::Pairs;

/// Kendall's tau and Spearman's rho of the same two arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correlations {
    pairs: Pairs,
    spearman: Result<f64>,
}

impl Correlations {
    /// The pair counts behind tau.
    pub fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// Kendall's tau-a. Undefined for fewer than two samples.
    pub fn kendall_tau_a(&self) -> Result<f64> {
        rank::kendall_tau_a(&self.pairs)
    }

    /// Kendall's tau-b. Also undefined when either array is constant.
    pub fn kendall_tau_b(&self) -> Result<f64> {
        rank::kendall_tau_b(&self.pairs)
    }

    /// Spearman's rho, with mid-ranks for ties. Undefined when tau-b is.
    pub fn spearman(&self) -> Result<f64> {
        self.spearman
    }
}

/// Whether a tally may leave Kendall's score out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    SpearmanOnly,
    Both,
}

/// The pairs among `count` samples.
#[inline]
pub(super) fn pairs_among(count: u32) -> u64 {
    u64::from(count) * u64::from(count.saturating_sub(1)) / 2
}

/// Twice the mean position of a run of ties, which makes its mid-rank a whole number.
#[inline]
pub(super) fn doubled_rank(start: u32, length: u32) -> u32 {
    2 * start + length - 1
}

/// Sums over the runs of equal values in one array.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    /// The pairs within runs.
    pub(super) pairs: u64,
    /// The sum of t^3 - t over runs of length t.
    pub(super) cubes: i128,
}

impl Ties {
    #[inline]
    pub(super) fn add_run(&mut self, length: u32) {
        self.pairs += pairs_among(length);
        self.cubes += cube_less_self(length);
    }
}

/// Three times the sum of squares of `count` distinct doubled ranks, centred.
#[inline]
fn cube_less_self(count: u32) -> i128 {
    i128::from(2 * pairs_among(count)) * i128::from(u64::from(count) + 1)
}

#[derive(Default)]
pub(super) struct PairTally {
    pub(super) count: u32,
    pub(super) truth: Ties,
    pub(super) prediction: Ties,
    /// Concordant less discordant pairs.
    pub(super) score: i64,
    /// Three times the sum of products of doubled mid-ranks, centred.
    cross: i128,
}

impl PairTally {
    pub(super) fn new(count: u32, truth: Ties, prediction: Ties) -> Self {
        Self { count, truth, prediction, ..Self::default() }
    }

    /// Two arrays with no ties, in the same order (`direction` 1) or opposite orders (-1).
    #[inline(never)]
    pub(super) fn monotone(count: u32, direction: i8) -> Correlations {
        let score = pairs_among(count) as i64 * i64::from(direction);
        let cross = if direction > 0 { cube_less_self(count) } else { -cube_less_self(count) };
        Self { count, score, cross, ..Self::default() }.finish()
    }

    /// Takes the sum of the products of the samples' two doubled mid-ranks.
    pub(super) fn set_rank_products(&mut self, sum: u128) {
        // Each array's doubled ranks have the mean n - 1.
        let mean = u64::from(self.count.saturating_sub(1));
        self.cross = 3 * (sum as i128 - i128::from(mean * mean) * i128::from(self.count));
    }

    pub(super) fn finish(&self) -> Correlations {
        Correlations { pairs: self.pairs(), spearman: self.spearman() }
    }

    fn pairs(&self) -> Pairs {
        let all = pairs_among(self.count);
        Pairs {
            count: self.count.into(),
            score: self.score as f64,
            truth_differs: (all - self.truth.pairs) as f64,
            prediction_differs: (all - self.prediction.pairs) as f64,
        }
    }

    fn spearman(&self) -> Result<f64> {
        let squares = |ties: Ties| to_f64(cube_less_self(self.count) - ties.cubes);
        let (truth, prediction) = (squares(self.truth), squares(self.prediction));
        rank::spearman(self.count.into(), to_f64(self.cross), truth, prediction)
    }
}
