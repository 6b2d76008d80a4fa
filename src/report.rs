//! Every measure at once, sharing one pass over the table.

use crate::measure::kappa::squared_distance;
use crate::measure::summaries::{gamma, spearman, tau_c};
use crate::measure::table::{columns_per_level, for_each_cell, total};
use crate::summary::{Binning, PairKinds, RankSums, Table};
use crate::{Counters, Measure, Result, Status, Summaries};

/// Every measure with its status. Both arrays are indexed by [`Measure`], and have room to spare.
///
/// ```
/// # use ordeval::{Config, Measure, Memory, Scale, Status};
/// # let mut memory = Memory::<4096>::new();
/// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
/// evaluator.push_many(&[2, 9, 16], &[9, 9, 9])?;
/// let report = evaluator.report();
/// assert_eq!(report.get(Measure::Bias), Ok(0.0));
/// assert_eq!(report.get(Measure::Spearman), Err(Status::ConstantPrediction));
/// # Ok::<(), Status>(())
/// ```
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Report {
    /// The number of samples.
    pub count: u64,
    /// The refused samples and wild predictions.
    pub counters: Counters,
    /// Each measure's value, or NaN where its status is not [`Status::Ok`].
    pub values: [f64; 48],
    /// Each measure's status.
    pub statuses: [Status; 48],
    /// Which values the rank measures saw only by their bin.
    pub binning: Binning,
}

impl Report {
    /// The length of the arrays.
    pub(crate) const SLOTS: usize = 48;

    /// A report that holds no measure yet.
    pub const fn new() -> Self {
        const { assert!(Measure::COUNT <= Self::SLOTS) };
        Self {
            count: 0,
            counters: Counters { bad_truth: 0, bad_predictions: 0, wild_predictions: 0 },
            values: [f64::NAN; Self::SLOTS],
            statuses: [Status::NotKept; Self::SLOTS],
            binning: Binning::Exact,
        }
    }

    /// Reads every measure of `source`, in place.
    #[inline]
    pub fn fill(&mut self, source: &(impl Summaries + ?Sized)) {
        self.count = source.errors().count as u64;
        self.counters = source.counters();
        self.binning = source.binning().unwrap_or(Binning::Exact);
        self.values.fill(f64::NAN);
        self.statuses.fill(Status::NotKept);
        for_each_reading(source, &mut |measure, reading| {
            self.values[measure as usize] = reading.unwrap_or(f64::NAN);
            self.statuses[measure as usize] = reading.err().unwrap_or(Status::Ok);
        });
    }

    /// One measure.
    pub fn get(&self, measure: Measure) -> Result<f64> {
        match self.statuses[measure as usize] {
            Status::Ok => Ok(self.values[measure as usize]),
            undefined => Err(undefined),
        }
    }

    /// Every measure, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (Measure, Result<f64>)> {
        Measure::ALL.iter().map(|&measure| (measure, self.get(measure)))
    }
}

impl Default for Report {
    fn default() -> Self {
        Self::new()
    }
}

/// Visits every measure of `source` once, in no fixed order.
#[inline]
pub(crate) fn for_each_reading(
    source: &(impl Summaries + ?Sized),
    visit: &mut dyn FnMut(Measure, Result<f64>),
) {
    let shared = read_from_one_pass(source, visit);
    for &measure in &Measure::ALL {
        if !shared.contains(&measure) {
            visit(measure, source.any_measure(measure));
        }
    }
}

/// What the measures that need every cell of a table take from them.
#[derive(Default)]
struct Survey {
    kinds: PairKinds,
    ranks: RankSums,
    squared_distance: i128,
}

impl Survey {
    #[inline(never)]
    fn add(&mut self, table: &impl Table) {
        let (total, finer) = (total(table), columns_per_level(table));
        for_each_cell(table, |cell| {
            cell.add_pairs(&mut self.kinds);
            cell.add_ranks(total, &mut self.ranks);
            self.squared_distance +=
                squared_distance(cell.row as u32, (cell.column / finer) as u32, cell.count);
        });
    }
}

/// Visits the measures that need every cell, if there is a table, and says which those were.
#[inline(never)]
fn read_from_one_pass(
    source: &(impl Summaries + ?Sized),
    visit: &mut dyn FnMut(Measure, Result<f64>),
) -> &'static [Measure] {
    let Some(table) = source.rank_table() else { return &[] };
    let mut survey = Survey::default();
    survey.add(&table);
    read_from_survey(source, &survey, visit)
}

/// Out of line, so that its frame is off the stack during the pass.
#[inline(never)]
fn read_from_survey(
    source: &(impl Summaries + ?Sized),
    survey: &Survey,
    visit: &mut dyn FnMut(Measure, Result<f64>),
) -> &'static [Measure] {
    use Measure::{Gamma, KappaQuadratic, KendallTauC, Spearman};
    visit(KendallTauC, tau_c(source, &survey.kinds));
    visit(Gamma, gamma(source, &survey.kinds));
    visit(Spearman, spearman(source, &survey.ranks));
    let levels = source.by_level();
    visit(KappaQuadratic, levels.and_then(|of| of.kappa_quadratic_of(survey.squared_distance)));
    &[KendallTauC, Gamma, Spearman, KappaQuadratic]
}
