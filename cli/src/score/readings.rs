//! Asks the part of the library that has each measure exactly: `Moments` for errors and
//! agreement, `slice` for ranks, and an `Evaluator` for whatever needs a scale.

use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::measure::rank;
use ordeval::{
    CccVariant, Config, Evaluator, Group, GroupSummary, Measure, Moments, Result, Scale, Status,
    slice,
};

/// Whether a measure comes from moments alone.
pub(super) fn is_from_moments(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, Mse | Rmse | Mae | Bias | Pearson | Ccc)
}

/// Whether a measure exists on this scale, or with none.
pub(crate) fn applies(measure: Measure, scale: Option<&Scale>) -> bool {
    let on_scale = |scale: &Scale| !(measure.is_banded() && scale.bands().is_none());
    is_from_moments(measure) || measure.is_rank() || scale.is_some_and(on_scale)
}

/// Whether a measure takes passes over the rows of its own.
pub(super) fn is_costly(measure: Measure) -> bool {
    matches!(measure, Measure::KendallTauC | Measure::Gamma) || tenth(measure).is_some()
}

/// The precision@k that a measure stands for.
pub(super) fn tenth(measure: Measure) -> Option<PrecisionAt> {
    match measure {
        Measure::PrecisionTopTenth => Some(PrecisionAt::highest(K::Share(0.1))),
        Measure::PrecisionBottomTenth => Some(PrecisionAt::lowest(K::Share(0.1))),
        _ => None,
    }
}

/// The measures of some rows.
#[derive(Clone)]
pub struct Readings {
    /// Their moments.
    pub moments: Moments,
    values: [Result<f64>; Measure::COUNT],
}

impl Readings {
    /// A measure's value; [`Status::NotKept`] if it was not asked for.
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
        let memory = vec![0; config.as_ref().map_or(0, Config::words)];
        Self { config, ccc, scratch: Vec::new(), memory }
    }

    /// Scratch for the slice functions.
    pub fn scratch(&mut self, rows: usize) -> &mut [u64] {
        if self.scratch.len() < slice::scratch_words(rows) {
            self.scratch = vec![0; slice::scratch_words(rows)];
        }
        &mut self.scratch
    }

    /// The evaluator of the rows that were last read for a measure that needs a scale.
    pub fn evaluator(&self) -> Result<&Evaluator> {
        Evaluator::attach(&self.memory).map_err(|_| Status::NotKept)
    }

    /// Reads `measures` of these rows.
    pub fn read(
        &mut self,
        measures: &[Measure],
        truth: &[f64],
        prediction: &[f64],
    ) -> Result<Readings> {
        use Measure::*;
        let mut moments = Moments::new();
        moments.push_many_f64(truth, prediction)?;
        if let Some(config) =
            self.config.filter(|_| measures.iter().any(|&measure| !applies(measure, None)))
        {
            Evaluator::init(&mut self.memory, &config)?.push_many(truth, prediction)?;
        }
        let (rows, mut ranks, mut tied) = (truth.len(), None, None);
        let mut values = [Err(Status::NotKept); Measure::COUNT];
        for &measure in measures {
            values[measure as usize] = match (measure, tenth(measure)) {
                (_, Some(at)) => slice::precision_at_k(truth, prediction, at, self.scratch(rows)),
                (Mse, _) => moments.mse(),
                (Rmse, _) => moments.rmse(),
                (Mae, _) => moments.mae(),
                (Bias, _) => moments.bias(),
                (Pearson, _) => moments.pearson(),
                (Ccc, _) => moments.ccc_as(self.ccc),
                (KendallTauC | Gamma, _) => {
                    let both = tied.get_or_insert_with(|| {
                        slice::tau_c_and_gamma(truth, prediction, self.scratch(rows))
                    });
                    (*both)?[usize::from(measure == Gamma)]
                }
                _ if measure.is_rank() => {
                    let ranks = (*ranks.get_or_insert_with(|| {
                        slice::correlations(truth, prediction, self.scratch(rows))
                    }))?;
                    match measure {
                        Spearman => ranks.spearman(),
                        KendallTauA => ranks.kendall_tau_a(),
                        SomersDPrediction => rank::somers_d_prediction(ranks.pairs()),
                        SomersDTruth => rank::somers_d_truth(ranks.pairs()),
                        _ => ranks.kendall_tau_b(),
                    }
                }
                _ => self.evaluator().and_then(|evaluator| evaluator.measure(measure)),
            };
        }
        Ok(Readings { moments, values })
    }
}
