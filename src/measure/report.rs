//! Every measure at once, sharing what several of them read.

use super::class::Classes;
use super::statistics::Statistics;
use crate::measure::class_sums::{ALL, ClassSums, WantedSums};
use crate::measure::reading;
use crate::measure::summary::Binning;
use crate::{Counters, Measure, Result, Screening, Status};

/// Every measure with its status. Both arrays are indexed by [`Measure`], and have room to spare.
///
/// ```
/// # use ordeval::{Config, Measure, Memory, Scale, Status};
/// # let mut memory = Memory::<8192>::new();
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
    pub fn fill(&mut self, source: &(impl Statistics + ?Sized)) {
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
pub(crate) fn for_each_reading(
    source: &(impl Statistics + ?Sized),
    visit: &mut dyn FnMut(Measure, Result<f64>),
) {
    for measure in
        Measure::ALL.iter().filter(|measure| !measure.is_class() && !is_of_counts(measure))
    {
        visit(*measure, reading::any(source, *measure));
    }
    read_classes(source, false, visit);
    read_classes(source, true, visit);
    read_screening(source, visit);
}

fn is_of_counts(measure: &Measure) -> bool {
    measure.is_screening() && !measure.is_rank()
}

#[inline(never)]
fn read_screening(
    source: &(impl Statistics + ?Sized),
    visit: &mut dyn FnMut(Measure, Result<f64>),
) {
    let counts = Screening::of(source);
    for &measure in Measure::ALL.iter().filter(|measure| is_of_counts(measure)) {
        visit(measure, counts.and_then(|counts| counts.measure(measure)));
    }
}

#[inline(never)]
fn read_classes(
    source: &(impl Statistics + ?Sized),
    banded: bool,
    visit: &mut dyn FnMut(Measure, Result<f64>),
) {
    let mut sums = ClassSums::default();
    let classes = if banded { Classes::by_band(source) } else { Classes::by_level(source) };
    let found = classes.map(|classes| classes.find_sums(WantedSums::<ALL>, &mut sums));
    for &measure in &Measure::ALL {
        if measure.is_class() && measure.is_banded() == banded {
            visit(measure, found.and_then(|()| sums.measure(WantedSums::<ALL>, measure)));
        }
    }
}
