//! Asks the part of the library that has each measure exactly: `Moments` for errors and
//! agreement, `slice` for ranks, and an `Evaluator` for whatever needs a scale.

use ordeval::measure::rank;
use ordeval::summary::Pairs;
use ordeval::{
    CccVariant, Config, Counters, Evaluator, Group, GroupSummary, Measure, Moments, Number, Result,
    Screening, Status, slice,
};

use crate::measures::{applies, is_rank_correlation, tenth};

/// The measures of some rows.
#[derive(Clone)]
pub struct Readings {
    /// Their moments.
    pub moments: Moments,
    /// Their counts at the cut-off, if a screening measure was read.
    pub(crate) screening: Option<Screening>,
    values: [Result<f64>; Measure::COUNT],
}

impl Readings {
    /// With every measure that comes from moments alone.
    pub(crate) fn of_moments(moments: Moments, ccc: CccVariant) -> Self {
        let values = [Err(Status::NotKept); Measure::COUNT];
        let mut readings = Self { moments: moments.clone(), screening: None, values };
        readings.set(Measure::Mse, moments.mse());
        readings.set(Measure::Rmse, moments.rmse());
        readings.set(Measure::Mae, moments.mae());
        readings.set(Measure::Bias, moments.bias());
        readings.set(Measure::Pearson, moments.pearson());
        readings.set(Measure::Ccc, moments.ccc_as(ccc));
        readings
    }

    /// Adds every rank correlation.
    pub(crate) fn set_ranks(&mut self, pairs: &Pairs, spearman: Result<f64>) {
        self.set(Measure::Spearman, spearman);
        self.set(Measure::KendallTauA, rank::kendall_tau_a(pairs));
        self.set(Measure::KendallTauB, rank::kendall_tau_b(pairs));
        self.set(Measure::SomersDPrediction, rank::somers_d_prediction(pairs));
        self.set(Measure::SomersDTruth, rank::somers_d_truth(pairs));
    }

    pub(crate) fn set(&mut self, measure: Measure, value: Result<f64>) {
        self.values[measure as usize] = value;
    }

    /// A measure's value. One that was not asked for may be [`Status::NotKept`].
    pub fn get(&self, measure: Measure) -> Result<f64> {
        self.values[measure as usize]
    }
}

impl Group for Readings {
    fn summarise(&self, take: &mut dyn FnMut(&GroupSummary) -> Result<()>) -> Result<()> {
        self.moments.summarise(take)
    }

    fn for_each_reading(&self, visit: &mut dyn FnMut(Measure, Result<f64>)) {
        Measure::ALL.into_iter().for_each(|measure| visit(measure, self.get(measure)));
    }
}

/// `f32` or `f64`.
pub trait Float: slice::Value + Number + From<bool> {
    /// Adds arrays of this type to some moments.
    const PUSH: fn(&mut Moments, &[Self], &[Self]) -> Result<Counters>;
}

impl Float for f32 {
    const PUSH: fn(&mut Moments, &[f32], &[f32]) -> Result<Counters> = Moments::push_many;
}

impl Float for f64 {
    const PUSH: fn(&mut Moments, &[f64], &[f64]) -> Result<Counters> = Moments::push_many_f64;
}

/// Scores one set of rows after another, in the same working memory.
pub struct Scorer {
    config: Option<Config>,
    ccc: CccVariant,
    scratch: Vec<u64>,
    memory: Vec<u64>,
}

impl Scorer {
    /// Class measures need a `config`.
    pub fn new(config: Option<Config>, ccc: CccVariant) -> Self {
        Self { config, ccc, scratch: Vec::new(), memory: Vec::new() }
    }

    /// Scratch for the slice functions.
    pub(crate) fn scratch(&mut self, rows: usize) -> &mut [u64] {
        if self.scratch.len() < slice::scratch_words(rows) {
            self.scratch = vec![0; slice::scratch_words(rows)];
        }
        &mut self.scratch
    }

    /// The evaluator of the rows that were last read for a measure that needs a scale.
    pub fn evaluator(&self) -> Result<&Evaluator> {
        Evaluator::attach(&self.memory).map_err(|_| Status::NotKept)
    }

    /// Whether each row is a case, and whether it is predicted to be one, as the evaluator counts.
    pub(crate) fn verdicts<T: Float>(
        &self,
        truth: &[T],
        prediction: &[T],
    ) -> Result<Vec<[bool; 2]>> {
        let evaluator = self.evaluator()?;
        let cutoff = evaluator.config().scale().cutoff_level().ok_or(Status::NotKept)?;
        let verdict = |(truth, prediction): (&T, &T)| {
            Ok(evaluator
                .levels_of(truth.narrow(), prediction.narrow())?
                .map(|level| level >= cutoff))
        };
        truth.iter().zip(prediction).map(verdict).collect()
    }

    /// The exact AUC. `visit` sees each row's placement.
    pub(crate) fn auc<T: Float>(
        &mut self,
        verdicts: &[[bool; 2]],
        prediction: &[T],
        visit: impl FnMut(usize, f64),
    ) -> Result<f64> {
        let cases = Vec::from_iter(verdicts.iter().map(|&[is_case, _]| T::from(is_case)));
        slice::auc_with_placements(
            &cases,
            prediction,
            true.into(),
            self.scratch(cases.len()),
            visit,
        )
    }

    /// Reads `measures` of these rows.
    pub fn read<T: Float>(
        &mut self,
        measures: &[Measure],
        truth: &[T],
        prediction: &[T],
    ) -> Result<Readings> {
        let (rows, mut moments) = (truth.len(), Moments::new());
        T::PUSH(&mut moments, truth, prediction)?;
        let mut readings = Readings::of_moments(moments, self.ccc);
        let wants = |is_of_kind: fn(Measure) -> bool| measures.iter().copied().any(is_of_kind);
        if measures == [Measure::Spearman] {
            // Alone, it needs no count of pairs.
            readings.set(Measure::Spearman, slice::spearman(truth, prediction, self.scratch(rows)));
        } else if wants(is_rank_correlation) {
            let ranks = slice::correlations(truth, prediction, self.scratch(rows))?;
            readings.set_ranks(ranks.pairs(), ranks.spearman());
        }
        if wants(|measure| matches!(measure, Measure::KendallTauC | Measure::Gamma)) {
            let [tau_c, gamma] = slice::tau_c_and_gamma(truth, prediction, self.scratch(rows))?;
            readings.set(Measure::KendallTauC, tau_c);
            readings.set(Measure::Gamma, gamma);
        }
        if let Some(mut config) = self.config.filter(|_| wants(|measure| !applies(measure, None))) {
            // With fewer rows than levels, keeping the rows is quicker than scanning a table.
            if rows < config.scale().levels() as usize && !config.has_intervals() {
                config = config.with_window(rows as u32);
            }
            self.memory.resize(config.words(), 0);
            Evaluator::init(&mut self.memory, &config)?.push_many(truth, prediction)?;
        }
        if wants(Measure::is_screening) {
            readings.screening = self.evaluator().and_then(Evaluator::screening).ok();
        }
        for &measure in measures {
            if let Some(at) = tenth(measure) {
                let value = slice::precision_at_k(truth, prediction, at, self.scratch(rows));
                readings.set(measure, value);
            } else if measure == Measure::Auc {
                let verdicts = self.verdicts(truth, prediction);
                readings
                    .set(measure, verdicts.and_then(|own| self.auc(&own, prediction, |_, _| {})));
            } else if !applies(measure, None) {
                readings.set(measure, self.evaluator().and_then(|own| own.measure(measure)));
            }
        }
        Ok(readings)
    }
}
