//! Screening at a cut-off: how well a model tells cases from the rest.
//!
//! A case is a sample whose level is at or above the cut-off. Five measures come from the four
//! counts of a [`Screening`]. AUC takes one walk up the raw predictions.

use super::counts::{Side, Table};
use super::statistics::{Statistics, kept};
use super::summary::Binning;
use super::table::split_column;
use crate::arch::float::to_f64;
use crate::arch::multiply::product;
use crate::{Measure, Result, Status};

/// The confusion matrix at the scale's cut-off. A prediction is positive if its nearest level is at
/// or above the cut-off, so the counts are exact however ranks are binned.
///
/// ```
/// # use ordeval::{Config, Measure, Memory, Scale};
/// # let mut memory = Memory::<8192>::new();
/// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
/// evaluator.push_many(&[2, 8, 12, 15], &[4.0, 9.2, 8.7, 13.0])?;
/// let counts = evaluator.screening()?;
/// assert_eq!((counts.true_positives, counts.false_negatives), (1, 1));
/// assert_eq!((counts.measure(Measure::Sensitivity)?, evaluator.auc()?), (0.5, 0.75));
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Screening {
    /// The cases that were predicted to be cases.
    pub true_positives: u64,
    /// The cases that were missed.
    pub false_negatives: u64,
    /// The other samples that were predicted to be cases.
    pub false_positives: u64,
    /// The other samples that were not.
    pub true_negatives: u64,
}

impl Screening {
    #[inline(never)]
    pub(crate) fn of(source: &(impl Statistics + ?Sized)) -> Result<Self> {
        source.binning()?;
        let above = kept(source.scale().cutoff_level())?..source.scale().levels();
        let true_positives = source.confusion(above.clone(), above.clone());
        let cases = source.margin(Side::Truth, above.clone());
        let false_positives = source.margin(Side::Prediction, above) - true_positives;
        Ok(Self {
            true_positives,
            false_negatives: cases - true_positives,
            false_positives,
            true_negatives: source.count() - cases - false_positives,
        })
    }

    /// Sensitivity, specificity, PPV, NPV or F1. Any other is [`Status::InvalidArgument`].
    #[inline(never)]
    pub fn measure(&self, measure: Measure) -> Result<f64> {
        let [hits, trials] = self.hits_and_trials(measure)?;
        let again = if measure == Measure::F1 { hits } else { 0 };
        self.need(trials)?;
        Ok((hits + again) as i64 as f64 / (trials + again) as i64 as f64)
    }

    /// The samples that a measure has right, and all that it judges. F1 counts the first twice.
    pub fn hits_and_trials(&self, measure: Measure) -> Result<[u64; 2]> {
        let (hits, misses) = match measure {
            Measure::Sensitivity => (self.true_positives, self.false_negatives),
            Measure::Specificity => (self.true_negatives, self.false_positives),
            Measure::Ppv => (self.true_positives, self.false_positives),
            Measure::Npv => (self.true_negatives, self.false_negatives),
            Measure::F1 => (self.true_positives, self.false_positives + self.false_negatives),
            _ => return Err(Status::InvalidArgument),
        };
        Ok([hits, hits + misses])
    }

    /// The samples that are not cases, and those that are.
    pub fn sizes(&self) -> [u64; 2] {
        [self.true_negatives + self.false_positives, self.true_positives + self.false_negatives]
    }

    /// Whether the best constant prediction is positive, and its score. That for AUC is any.
    pub(super) fn best_constant(&self, measure: Measure) -> Result<(bool, f64)> {
        let ([others, cases], none) = (self.sizes(), Self::default());
        match measure {
            Measure::Auc => self.need(others.min(cases)).map(|()| (true, 0.5)),
            Measure::Specificity | Measure::Npv => {
                let never = Self { true_negatives: others, false_negatives: cases, ..none };
                Ok((false, never.measure(measure)?))
            }
            _ => {
                let always = Self { false_positives: others, true_positives: cases, ..none };
                Ok((true, always.measure(measure)?))
            }
        }
    }

    fn need(&self, samples: u64) -> Result<()> {
        match (samples, self.sizes()) {
            (0, [0, 0]) => Err(Status::NoSamples),
            (0, _) => Err(Status::EmptyClass),
            _ => Ok(()),
        }
    }
}

/// A walk up the predictions. Each array has the entry for the other samples, and then the cases'.
#[derive(Default)]
pub(crate) struct Separation {
    pub passed: [u64; 2],
    /// Twice the pairs whose case has the higher prediction, and once those that tie.
    ordered: i128,
}

impl Separation {
    /// Passes the samples that share the next prediction.
    #[inline(never)]
    pub fn pass(&mut self, [others, cases]: [u64; 2]) {
        self.ordered += product(cases, 2 * self.passed[0] + others);
        self.passed = [self.passed[0] + others, self.passed[1] + cases];
    }

    /// The AUC of each sample about to be passed against those of the other kind, whose `sizes`
    /// over the whole walk are given.
    #[inline]
    pub fn placements(&self, tied: [u64; 2], sizes: [u64; 2]) -> [f64; 2] {
        let below = |kind: usize| {
            (2 * self.passed[kind] + tied[kind]) as i64 as f64 / (2 * sizes[kind]) as i64 as f64
        };
        [1.0 - below(1), below(0)]
    }

    #[inline(never)]
    pub fn auc(&self) -> Result<f64> {
        match self.passed {
            [0, 0] => Err(Status::NoSamples),
            [0, _] | [_, 0] => Err(Status::EmptyClass),
            [others, cases] => Ok(to_f64(self.ordered) / to_f64(product(2 * others, cases))),
        }
    }
}

/// The most that bins may move an AUC.
const MOST_DOUBT: f64 = 0.05;

/// The chance that a case has a higher prediction than another sample. Ties count half.
#[inline(never)]
pub(crate) fn auc(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    let auc = auc_with_bins_as_ties(source)?;
    if doubt(source)? > MOST_DOUBT { Err(Status::BinsTooCoarse) } else { Ok(auc) }
}

#[inline(never)]
fn auc_with_bins_as_ties(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    source.binning()?;
    let (cutoff, mut walk) = (kept(source.scale().cutoff_level())?, Separation::default());
    source.for_each_prediction(cutoff, &mut |tied| walk.pass(tied));
    walk.auc()
}

/// How far the raw predictions' AUC may lie from that of their bins.
#[inline(always)]
pub(super) fn doubt(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    // Bins that hide too much for tau have guessed too much for AUC. A constant has nothing to hide.
    if source.binning()? == Binning::Exact || source.pairs()?.prediction_differs == 0.0 {
        return Ok(0.0);
    }
    doubt_in_table(source)
}

/// What a pair counts for if a split or a merge may have parted it wrongly, since most guesses are
/// right. It was chosen on simulated models, to keep AUC within 0.05.
const GUESS_WEIGHT: f32 = 0.25;

/// A case and another sample that share a bin count half, and so are wrong by at most a half. Guesses
/// spoil few pairs, but one of the rarer kind of sample may have been put past a whole run of bins.
#[inline(never)]
fn doubt_in_table(source: &(impl Statistics + ?Sized)) -> Result<f64> {
    let (table, cutoff) = (kept(source.rank_table())?, kept(source.scale().cutoff_level())?);
    let (first_case, mut hidden, mut sizes) = (table.first_bin(Side::Truth, cutoff), 0.0, [0.0; 2]);
    let (mut guessed, mut run, mut longest_run) = ([0.0; 2], 0.0, 0.0);
    for column in 0..table.columns() {
        let kinds = split_column(&table, first_case, column).map(|count| count as i64 as f32);
        if table.may_differ(Side::Prediction, column) {
            hidden += kinds[0] * kinds[1];
        }
        let strays = table.strays(Side::Prediction, column) as i64 as f32;
        guessed = [guessed[0] + kinds[0] * strays, guessed[1] + kinds[1] * strays];
        sizes = [sizes[0] + kinds[0], sizes[1] + kinds[1]];
        run = if strays > 0.0 { run + kinds[0] + kinds[1] } else { 0.0 };
        longest_run = if run > longest_run { run } else { longest_run };
    }
    let guessed = (guessed[0] / sizes[0] + guessed[1] / sizes[1]) / (sizes[0] + sizes[1]);
    Ok(f64::from((0.5 * hidden + longest_run) / (sizes[0] * sizes[1]) + GUESS_WEIGHT * guessed))
}
