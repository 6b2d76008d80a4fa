//! Mistakes that other metric libraries have made, each with its right answer.

use crate::common::*;
use ordeval::Measure::{Gamma, KendallTauB, Pearson, SomersDPrediction, SomersDTruth, Spearman};
use ordeval::{CccVariant, Config, Scale, Status};

#[test]
fn ties_are_not_ranked_by_position() {
    let evaluator =
        Owned::of(Scale::ordinal(0, 2), &[0., 0., 1., 1., 2., 2.], &[0., 1., 0., 2., 2., 2.]);
    assert_near(evaluator.kendall_tau_b(), 0.609_271_795_844_942_5, 1e-15);
    assert_near(evaluator.spearman(), 0.710_046_946_804_693_3, 1e-15);
}

#[test]
fn kappa_weights_follow_the_scale() {
    let (truth, prediction) = ([1., 1., 2., 5., 5., 2., 1., 5.], [1., 2., 2., 5., 2., 5., 1., 5.]);
    let evaluator = Owned::of(Scale::ordinal(1, 5), &truth, &prediction);
    assert_near(evaluator.kappa_quadratic(), 0.608_247_422_680_412_4, 1e-15);
}

#[test]
fn a_class_that_is_only_predicted_has_no_recall() {
    let evaluator = Owned::of(Scale::ordinal(0, 2), &[0., 0., 0., 1., 1.], &[0., 0., 2., 1., 1.]);
    assert_near(evaluator.uar(), 5.0 / 6.0, 1e-15);
    assert_eq!(evaluator.by_level().unwrap().recall(2), Err(Status::EmptyClass));
}

#[test]
fn pair_counts_do_not_overflow() {
    let samples: Samples =
        (0..300_000).map(|i| ((i % 5) as f32, (i % 5 + i / 5 % 3 / 2 * 2).min(4) as f32)).collect();
    let config = Config::new(Scale::ordinal(0, 4));
    let mut batched = Owned::new(config);
    batched.push_samples(&samples).unwrap();
    assert_near(batched.kendall_tau_b(), 0.757_170_912_376_571_6, 1e-15);
    assert_near(batched.spearman(), 0.841_158_231_138_066_2, 1e-15);
    assert!(batched == Owned::fed(config, &samples));
}

#[test]
fn tiny_and_distant_values_keep_their_digits() {
    for (factor, shift, tolerance) in [(1.0, 0.0, 1e-15), (1.0, 1e6, 1e-15), (1e-6, 0.0, 1e-6)] {
        let moved = |value: f32| value * factor + shift;
        let scale = Scale::continuous(moved(1.0), moved(5.0), 16);
        let evaluator =
            Owned::of(scale, &[1., 2., 3., 4.].map(moved), &[1., 3., 2., 5.].map(moved));
        assert_near(evaluator.ccc(), 11.0 / 14.0, tolerance);
        assert_near(evaluator.pearson(), 0.831_521_840_620_299_9, tolerance);
    }
}

#[test]
fn ccc_divides_by_n_throughout() {
    let evaluator = Owned::of(Scale::ordinal(1, 4), &[1., 2., 3.], &[2., 3., 4.]);
    assert_near(evaluator.ccc(), 4.0 / 7.0, 1e-15);
    for (variant, expected) in
        [(CccVariant::Lin, 4.0 / 7.0), (CccVariant::Avec, 4.0 / 9.0), (CccVariant::Muse, 2.0 / 3.0)]
    {
        assert_near(evaluator.ccc_as(variant), expected, 1e-15);
    }
}

#[test]
fn a_window_forgets_what_left_it() {
    let config = Config::new(Scale::AFFECT).with_window(50);
    let calm: Samples =
        (0..50).map(|index| (index as f32 / 64.0, index as f32 / 64.0 + 0.1)).collect();
    let mut evaluator = Owned::fed(config, &[(0.0, 1e30)]);
    assert_eq!(evaluator.push(0.0, f32::NAN), Err(Status::PredictionNan));
    evaluator.push_samples(&calm).unwrap();
    assert_near(evaluator.rmse(), 0.1, 1e-7);
    assert_eq!(readings(&evaluator), readings(&Owned::fed(config, &calm)));
}

#[test]
fn a_constant_has_no_variance() {
    let varying = |index: usize| (index % 7) as f32 / 7.0;
    let stuck: Samples = (0..1000).map(|index| (varying(index), 0.1)).collect();
    let earlier: Samples = (0..333).map(|index| (varying(index), varying(index * 3))).collect();
    let whole = Config::new(Scale::AFFECT);
    let after = |config| Owned::fed(config, &[&earlier[..], &stuck[..]].concat());
    for evaluator in [
        Owned::fed(whole, &stuck),
        after(whole.with_window(100)),
        after(whole.with_window(100).with_window_table()),
    ] {
        assert_eq!(evaluator.pearson(), Err(Status::ConstantPrediction));
        assert_eq!(evaluator.kendall_tau_b(), Err(Status::ConstantPrediction));
        assert_eq!(evaluator.spearman(), Err(Status::ConstantPrediction));
        assert_eq!(evaluator.ccc(), Ok(0.0));
    }
    let flat_truth: Samples =
        stuck.iter().map(|&(truth, prediction)| (prediction, truth)).collect();
    assert_eq!(Owned::fed(whole, &flat_truth).kendall_tau_b(), Err(Status::ConstantTruth));
}

#[test]
fn perfect_correlations_are_exactly_one() {
    let levels: Vec<f32> = (0..500).map(|index| (index * index % 9 - 4) as f32).collect();
    let wave: Vec<f32> = (0..500).map(|index| (index as f32 * 0.37).sin() * 0.9).collect();
    let finer = Scale::AFFECT.with_prediction_levels(192);
    for (scale, truth) in
        [(Scale::ordinal(-4, 4), levels), (Scale::AFFECT, wave.clone()), (finer, wave)]
    {
        for sign in [1.0, -1.0] {
            let prediction: Vec<f32> = truth.iter().map(|value| sign * value).collect();
            let samples: Samples = truth.iter().copied().zip(prediction).collect();
            for window in [0, 300] {
                let report = Owned::fed(Config::new(scale).with_window(window), &samples).report();
                for measure in
                    [Pearson, KendallTauB, Spearman, Gamma, SomersDPrediction, SomersDTruth]
                {
                    assert_eq!(report.get(measure), Ok(sign.into()), "{measure}");
                }
            }
        }
        assert_eq!(Owned::of(scale, &truth, &truth).ccc(), Ok(1.0));
    }
}

#[test]
fn reading_changes_nothing() {
    let samples = [(1.0, 2.0), (7.0, 3.3), (4.0, 9.0), (4.0, 1.0)];
    let config = Config::new(Scale::PHQ8);
    let mut evaluator = Owned::new(config);
    for (truth, prediction) in samples {
        assert_eq!(readings(&evaluator), readings(&evaluator));
        evaluator.push(truth, prediction).unwrap();
    }
    assert!(evaluator == Owned::fed(config, &samples));
}

#[test]
fn wild_predictions_worsen_the_score() {
    let sample = |index: u32| {
        ((index % 25) as f32, if index.is_multiple_of(100) { 1e9 } else { (index % 25 + 1) as f32 })
    };
    let evaluator =
        Owned::fed(Config::new(Scale::PHQ8), &(0..1000).map(sample).collect::<Samples>());
    assert_eq!((evaluator.count(), evaluator.counters().wild_predictions), (1000, 10));
    assert_near(evaluator.mae(), 0.99 + 0.01 * 120.0, 1e-15);
}
