//! What the best constant prediction scores.

use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{Chance, Measure, slice};

use crate::dataset::Dataset;
use crate::measures::{applies, is_from_moments, tenth};
use crate::readings::{Readings, Scorer};

/// The chance level and the skill.
pub(super) fn chance(
    measure: Measure,
    data: &Dataset,
    prediction: &[f64],
    pooled: &Readings,
    scorer: &mut Scorer,
) -> (Option<f64>, Option<f64>) {
    let truth = data.truth;
    if let Some(at) = tenth(measure) {
        // A constant ties every row, and so picks them all.
        let all = PrecisionAt { k: K::Share(1.0), ..at };
        return (
            slice::precision_at_k(truth, prediction, all, scorer.scratch(truth.len())).ok(),
            None,
        );
    }
    let chance = if is_from_moments(measure) {
        slice::chance(measure, &pooled.moments, truth, scorer.scratch(truth.len()))
    } else if !applies(measure, None) {
        // The evaluator's own score may come from bins.
        let chance = scorer.evaluator().and_then(|evaluator| evaluator.chance(measure));
        chance.map(|chance| chance.for_score(measure, pooled.get(measure)))
    } else {
        return (None, None);
    };
    (chance.ok().map(|chance| chance.score), chance.and_then(|chance: Chance| chance.skill()).ok())
}
