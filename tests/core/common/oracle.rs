//! Every measure by its definition, from plain lists of samples. The fuzzers share this file.

use ordeval::measure::precision::{End, K, PrecisionAt, Threshold};
use ordeval::summary::PairKinds;
use ordeval::{Bands, Measure, Scale};

/// A truth and a prediction as classes.
pub type Labels = Vec<(u32, u32)>;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn share<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f64 {
    mean(items.into_iter().map(|item| f64::from(holds(item))))
}

/// The bin of a value, among `bins` that cover the scale's levels.
pub fn bin(scale: &Scale, bins: u32, value: f32) -> u32 {
    let half = if scale.is_ordinal() { 0.5 } else { 0.0 };
    let position = f64::from(value) - f64::from(scale.min()) + half;
    ((position * f64::from(bins) / (scale.span() + 2.0 * half)) as u32).min(bins - 1)
}

/// The samples as a table sees them: each truth at its level's value, each prediction in its bin.
pub fn binned(scale: &Scale, samples: &[(f32, f32)]) -> Vec<(f32, f32)> {
    let truth = |value| scale.level_value(bin(scale, scale.levels(), value)) as f32;
    let prediction = |value| bin(scale, scale.prediction_levels(), value) as f32;
    samples.iter().map(|sample| (truth(sample.0), prediction(sample.1))).collect()
}

pub fn labels(scale: &Scale, bands: Option<&Bands>, samples: &[(f32, f32)]) -> Labels {
    let level = |value| bin(scale, scale.levels(), value);
    let class = |value| bands.map_or(level(value), |bands| bands.band_of(level(value)));
    samples.iter().map(|&(truth, prediction)| (class(truth), class(prediction))).collect()
}

/// The variances, the covariance and the bias.
fn moments(pairs: &[(f64, f64)]) -> [f64; 4] {
    let (x, y) = (mean(pairs.iter().map(|at| at.0)), mean(pairs.iter().map(|at| at.1)));
    let over = |term: fn(f64, f64) -> f64| mean(pairs.iter().map(|at| term(at.0 - x, at.1 - y)));
    [over(|x, _| x * x), over(|_, y| y * y), over(|x, y| x * y), y - x]
}

pub fn widened(samples: &[(f32, f32)]) -> Vec<(f64, f64)> {
    samples.iter().map(|&(truth, prediction)| (truth.into(), prediction.into())).collect()
}

/// A measure that needs only sums.
pub fn moment_measure(measure: Measure, pairs: &[(f64, f64)]) -> f64 {
    let [truth, prediction, shared, bias] = moments(pairs);
    let errors = || pairs.iter().map(|at| at.1 - at.0);
    match measure {
        Measure::Mse => mean(errors().map(|error| error * error)),
        Measure::Rmse => moment_measure(Measure::Mse, pairs).sqrt(),
        Measure::Mae => mean(errors().map(f64::abs)),
        Measure::Bias => bias,
        _ if pairs.len() < 2 => f64::NAN,
        Measure::Pearson => shared / (truth * prediction).sqrt(),
        Measure::Ccc => 2.0 * shared / (truth + prediction + bias * bias),
        _ => unreachable!("{measure} needs more than sums"),
    }
}

pub fn precision_at_k(samples: &[(f32, f32)], at: &PrecisionAt) -> f64 {
    let Ok(places) = at.places(samples.len() as u64) else { return f64::NAN };
    let mut truths: Vec<f64> = samples.iter().map(|sample| sample.0.into()).collect();
    truths.sort_by(f64::total_cmp);
    let threshold = match at.threshold {
        Threshold::Median => (truths[truths.len() / 2] + truths[(truths.len() - 1) / 2]) / 2.0,
        Threshold::Value(value) => value,
    };
    let sign = if at.end == End::Highest { 1.0 } else { -1.0 };
    let hits = widened(samples).into_iter().filter(|at| sign * at.0 > sign * threshold);
    let chance_of_a_place = |(_, prediction): (f64, f64)| {
        let gaps = samples.iter().map(|other| sign * (f64::from(other.1) - prediction));
        let ahead = gaps.clone().filter(|&gap| gap > 0.0).count() as f64;
        ((places as f64 - ahead) / gaps.filter(|&gap| gap == 0.0).count() as f64).clamp(0.0, 1.0)
    };
    hits.map(chance_of_a_place).sum::<f64>() / places as f64
}

/// Compares every pair of raw samples.
pub fn count_pairs(samples: &[(f32, f32)]) -> PairKinds {
    let mut kinds = PairKinds::default();
    for (index, a) in samples.iter().enumerate() {
        for b in &samples[..index] {
            *match (a.0 == b.0, a.1 == b.1) {
                (true, true) => &mut kinds.both_tied,
                (true, false) => &mut kinds.truth_tied,
                (false, true) => &mut kinds.prediction_tied,
                _ if (a.0 < b.0) == (a.1 < b.1) => &mut kinds.concordant,
                _ => &mut kinds.discordant,
            } += 1.0;
        }
    }
    kinds
}

pub fn rank_measure(measure: Measure, samples: &[(f32, f32)]) -> f64 {
    let (kinds, n) = (count_pairs(samples), samples.len() as f64);
    let (score, ordered) =
        (kinds.concordant - kinds.discordant, kinds.concordant + kinds.discordant);
    let (truth, prediction): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
    let distinct = |values: &[f32]| {
        (0..values.len()).filter(|&index| !values[..index].contains(&values[index])).count()
    };
    let rank = |values: &[f32], value: f32| {
        let weight = |&other: &f32| f64::from(other < value) + f64::from(other <= value);
        values.iter().map(weight).sum::<f64>() / 2.0
    };
    let differ = [ordered + kinds.prediction_tied, ordered + kinds.truth_tied];
    match measure {
        Measure::KendallTauA => 2.0 * score / (n * (n - 1.0)),
        Measure::KendallTauB => score / (differ[0] * differ[1]).sqrt(),
        Measure::KendallTauC => {
            let fewer = distinct(&truth).min(distinct(&prediction)) as f64;
            2.0 * score / (n * n * (fewer - 1.0) / fewer)
        }
        Measure::Gamma => score / ordered,
        Measure::SomersDPrediction => score / differ[0],
        Measure::SomersDTruth => score / differ[1],
        Measure::Spearman => {
            let ranks = samples.iter().map(|at| (rank(&truth, at.0), rank(&prediction, at.1)));
            moment_measure(Measure::Pearson, &ranks.collect::<Vec<_>>())
        }
        Measure::PrecisionTopTenth => precision_at_k(samples, &PrecisionAt::highest(K::Share(0.1))),
        _ => precision_at_k(samples, &PrecisionAt::lowest(K::Share(0.1))),
    }
}

pub fn recall(labels: &[(u32, u32)], class: u32) -> f64 {
    share(labels.iter().filter(|at| at.0 == class), |at| at.1 == class)
}

pub fn kappa(labels: &[(u32, u32)], cost: impl Fn(u32, u32) -> f64) -> f64 {
    let pairings = labels.iter().flat_map(|a| labels.iter().map(|b| cost(a.0, b.1)));
    1.0 - mean(labels.iter().map(|at| cost(at.0, at.1))) / mean(pairings)
}

pub fn class_measure(measure: Measure, classes: u32, labels: &[(u32, u32)]) -> f64 {
    let against_rest = |class| share(labels, |at| (at.0 == class) == (at.1 == class));
    match measure.key().trim_start_matches("band_") {
        "accuracy" => share(labels, |at| at.0 == at.1),
        "accuracy_within_one" => share(labels, |at| at.0.abs_diff(at.1) <= 1),
        "macro_accuracy" => mean((0..classes).map(against_rest)),
        "awa" => mean(labels.iter().map(|at| against_rest(at.0))),
        "uar" => mean((0..classes).map(|class| recall(labels, class)).filter(|at| !at.is_nan())),
        "kappa" => kappa(labels, |a, b| f64::from(a != b)),
        "kappa_linear" => kappa(labels, |a, b| a.abs_diff(b).into()),
        "kappa_quadratic" => kappa(labels, |a, b| a.abs_diff(b).pow(2).into()),
        key => unreachable!("{key} is not a class measure"),
    }
}

/// A screening measure at the scale's cut-off.
pub fn screening_measure(measure: Measure, scale: &Scale, samples: &[(f32, f32)]) -> f64 {
    let Some(cutoff) = scale.cutoff_level() else { return f64::NAN };
    let is_case = |value| bin(scale, scale.levels(), value) >= cutoff;
    let count = |kind| samples.iter().filter(|at| (is_case(at.0), is_case(at.1)) == kind).count();
    let [hits, misses, false_alarms, passes] =
        [(true, true), (true, false), (false, true), (false, false)].map(|at| count(at) as f64);
    match measure {
        Measure::Sensitivity => hits / (hits + misses),
        Measure::Specificity => passes / (passes + false_alarms),
        Measure::Ppv => hits / (hits + false_alarms),
        Measure::Npv => passes / (passes + misses),
        Measure::F1 => 2.0 * hits / (2.0 * hits + misses + false_alarms),
        _ => mean(samples.iter().filter(|at| is_case(at.0)).flat_map(|case| {
            let others = samples.iter().filter(|at| !is_case(at.0));
            others.map(|other| (f64::from(case.1 > other.1) + f64::from(case.1 >= other.1)) / 2.0)
        })),
    }
}

/// Any measure of the raw samples, or NaN where it is undefined.
pub fn measure(measure: Measure, scale: &Scale, samples: &[(f32, f32)]) -> f64 {
    use Measure::*;
    let over_levels = |measure| {
        let at_level = |level| {
            let mut samples = samples.to_vec();
            samples.retain(|sample| bin(scale, scale.levels(), sample.0) == level);
            moment_measure(measure, &widened(&samples))
        };
        mean((0..scale.levels()).map(at_level).filter(|value| !value.is_nan()))
    };
    let bands = scale.bands();
    match measure {
        Mse | Rmse | Mae | Bias | Pearson | Ccc => moment_measure(measure, &widened(samples)),
        Nrmse => moment_measure(Rmse, &widened(samples)) / scale.span(),
        MacroMae => over_levels(Mae),
        MacroRmse => over_levels(Mse).sqrt(),
        _ if measure.is_screening() => screening_measure(measure, scale, samples),
        _ if measure.is_rank() => rank_measure(measure, samples),
        _ if measure.is_banded() => {
            class_measure(measure, bands.count(), &labels(scale, Some(bands), samples))
        }
        _ => class_measure(measure, scale.levels(), &labels(scale, None, samples)),
    }
}

/// Asserts that a reading is the oracle's value, or is undefined where that is NaN.
#[track_caller]
pub fn assert_matches(what: impl std::fmt::Debug, found: ordeval::Result<f64>, expected: f64) {
    let agrees = match found {
        Ok(found) => (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        Err(status) => expected.is_nan() && status as i32 >= ordeval::Status::NoSamples as i32,
    };
    assert!(agrees, "{what:?} is {found:?}, not {expected}");
}
