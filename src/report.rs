//! Every measure at once, sharing what several of them read.

use crate::measure::class_sums::{ALL, ClassSums, Wanted};
use crate::measure::rank;
use crate::summary::Binning;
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
        for_each_reading(
            source,
            visitor(&mut |measure, reading| {
                self.values[measure as usize] = reading.unwrap_or(f64::NAN);
                self.statuses[measure as usize] = reading.err().unwrap_or(Status::Ok);
            }),
        );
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

/// Hosts inline a visitor, and firmware keeps one copy of the readings for them all.
#[cfg(simd)]
#[inline(always)]
fn visitor<V: FnMut(Measure, Result<f64>)>(visit: &mut V) -> &mut V {
    visit
}

#[cfg(not(simd))]
#[inline(always)]
fn visitor(visit: &mut dyn FnMut(Measure, Result<f64>)) -> &mut dyn FnMut(Measure, Result<f64>) {
    visit
}

/// On a host each measure is a constant in its own copy of `step`, so that nothing is looked up.
#[inline(always)]
fn for_each_measure(mut step: impl FnMut(Measure)) {
    macro_rules! unrolled {
        ($($code:literal)*) => {{
            const { assert!([$($code),*].len() == Measure::COUNT) };
            $(step(Measure::ALL[$code]);)*
        }};
    }
    if cfg!(simd) {
        unrolled!(
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33
        );
    } else {
        for &measure in &Measure::ALL {
            step(measure);
        }
    }
}

/// Visits every measure of `source` once, in no fixed order.
#[inline]
pub(crate) fn for_each_reading(
    source: &(impl Summaries + ?Sized),
    visit: &mut (impl FnMut(Measure, Result<f64>) + ?Sized),
) {
    for_each_measure(
        #[inline(always)]
        |measure| {
            if !measure.is_class() && !OF_PAIRS.contains(&measure) {
                visit(
                    measure,
                    if cfg!(simd) { source.measure(measure) } else { source.any_measure(measure) },
                );
            }
        },
    );
    read_pairs(source, visit);
    read_classes(source, false, visit);
    read_classes(source, true, visit);
}

const OF_PAIRS: [Measure; 4] =
    [Measure::KendallTauA, Measure::KendallTauB, Measure::SomersDPrediction, Measure::SomersDTruth];

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn read_pairs(
    source: &(impl Summaries + ?Sized),
    visit: &mut (impl FnMut(Measure, Result<f64>) + ?Sized),
) {
    let pairs = source.pairs();
    for &measure in &OF_PAIRS {
        let pairs = pairs.as_ref().map_err(|&status| status);
        visit(measure, pairs.and_then(|pairs| rank::of_pairs(measure, pairs)));
    }
}

#[cfg_attr(simd, inline(always))]
#[cfg_attr(not(simd), inline(never))]
fn read_classes(
    source: &(impl Summaries + ?Sized),
    banded: bool,
    visit: &mut (impl FnMut(Measure, Result<f64>) + ?Sized),
) {
    let mut sums = ClassSums::default();
    let classes = if banded { source.by_band() } else { source.by_level() };
    let found = classes.as_ref().map(
        #[inline(always)]
        |classes| classes.find_sums(Wanted::<ALL>, &mut sums),
    );
    for_each_measure(
        #[inline(always)]
        |measure| {
            if measure.is_class() && measure.is_banded() == banded {
                visit(
                    measure,
                    match found {
                        Ok(()) => sums.measure(Wanted::<ALL>, measure),
                        Err(&status) => Err(status),
                    },
                );
            }
        },
    );
}
