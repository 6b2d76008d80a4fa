//! Pooled, mean-of-groups and within-group values against their definitions.

use crate::common::oracle::{self, assert_matches};
use crate::common::*;
use ordeval::Measure::{self, Bias, Ccc, Mae, Mse, Pearson, Rmse, Spearman};
use ordeval::{Config, Groups, Moments, Scale, Status};
use proptest::prelude::*;

fn moments_of(pairs: &[(f64, f64)]) -> Moments {
    let mut moments = Moments::new();
    for &(truth, prediction) in pairs {
        moments.push_f64(truth, prediction).unwrap();
    }
    moments
}

fn centred(samples: &[(f32, f32)]) -> Vec<(f64, f64)> {
    let pairs = oracle::widened(samples);
    let x = oracle::mean(pairs.iter().map(|pair| pair.0));
    let y = oracle::mean(pairs.iter().map(|pair| pair.1));
    pairs.iter().map(|pair| (pair.0 - x, pair.1 - y)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn three_answers_match_their_definitions((scale, samples) in exact_streams(60), size in 1..25usize) {
        let (mut evaluators, mut moments) = (Groups::new(), Groups::new());
        for group in samples.chunks(size) {
            evaluators.add(&*Owned::fed(Config::new(scale).with_window(25), group))?;
            moments.add(&moments_of(&oracle::widened(group)))?;
        }
        let within: Vec<_> = samples.chunks(size).flat_map(centred).collect();
        let check_mean = |groups: &Groups, measure: Measure| {
            let values = samples.chunks(size).map(|group| oracle::measure(measure, &scale, group));
            let (values, mean): (Vec<_>, _) =
                (values.filter(|value| !value.is_nan()).collect(), groups.mean(measure));
            assert_eq!(mean.map_or(0, |mean| mean.groups), values.len() as u64);
            assert_matches(measure, mean.map(|mean| mean.value), oracle::mean(values));
        };
        Measure::ALL.into_iter().for_each(|measure| check_mean(&evaluators, measure));
        for measure in [Mse, Rmse, Mae, Bias, Pearson, Ccc] {
            check_mean(&moments, measure);
            for groups in [&evaluators, &moments] {
                let pooled = oracle::measure(measure, &scale, &samples);
                assert_matches(measure, groups.pooled(measure), pooled);
                if ![Mae, Bias].contains(&measure) {
                    let expected = oracle::moment_measure(measure, &within);
                    assert_matches(measure, groups.within(measure), expected);
                }
            }
        }
    }
}

#[test]
fn a_constant_stays_constant_when_pooled() {
    let mut groups = Groups::new();
    for length in 3..40 {
        let samples: Samples = (0..length).map(|index| ((index as f32).sin(), 0.1)).collect();
        groups.add(&*Owned::fed(Config::new(Scale::AFFECT), &samples)).unwrap();
    }
    assert_eq!(
        [groups.pooled(Pearson), groups.within(Pearson)],
        [Err(Status::ConstantPrediction); 2]
    );
    assert_eq!(groups.mean(Spearman), Err(Status::ConstantPrediction));
}

#[test]
fn a_large_offset_costs_few_digits() {
    let mut groups = Groups::new();
    for pairs in [[(1.0, 1.0), (2.0, 3.0)], [(3.0, 2.0), (4.0, 5.0)]] {
        groups.add(&moments_of(&pairs.map(|(x, y)| (x + 1e9, y + 1e9)))).unwrap();
    }
    assert_near(groups.pooled(Ccc), 11.0 / 14.0, 1e-12);
}

#[test]
fn refusals_change_nothing_and_say_why() {
    let mut groups = Groups::new();
    assert_eq!(groups.add(&Moments::new()), Err(Status::NoSamples));
    assert_eq!(groups.add(&*Owned::new(Config::new(Scale::PHQ8))), Err(Status::NoSamples));
    assert_eq!(groups.add(&moments_of(&[(0.0, 1e200)])), Err(Status::Unrepresentable));
    assert_eq!((groups.count(), groups.pooled(Rmse)), (0, Err(Status::NoSamples)));
    groups.add(&moments_of(&[(0.0, 1.0), (2.0, 2.0)])).unwrap();
    assert_eq!(groups.add(&moments_of(&[(1e200, 1e200)])), Err(Status::Unrepresentable));
    assert_eq!((groups.count(), groups.pooled(Mae)), (1, Ok(0.5)));
    assert_eq!([groups.pooled(Spearman), groups.within(Mae)], [Err(Status::NotKept); 2]);
    assert_eq!(groups.mean(Spearman), Err(Status::NotKept));
}

#[test]
fn binned_ranks_and_wild_predictions_are_not_hidden() {
    let mut groups = Groups::new();
    groups.add(&*Owned::of(Scale::PHQ8, &[1., 2.], &[1., 3.])).unwrap();
    assert!(!groups.mean(Spearman).unwrap().binned);
    groups.add(&*Owned::of(Scale::PHQ8, &[1., 2.], &[1.5, 1e9])).unwrap();
    assert!(groups.mean(Spearman).unwrap().binned && !groups.mean(Rmse).unwrap().binned);
    assert_eq!(groups.counters().wild_predictions, 1);
}

#[test]
fn a_recording_of_nothing_but_nan_is_counted() {
    let (mut evaluator, mut moments) = (Owned::new(Config::new(Scale::PHQ8)), Moments::new());
    evaluator.push(1.0, f32::NAN).unwrap_err();
    moments.push(1.0, f32::NAN).unwrap_err();
    let mut groups = Groups::new();
    groups.add(&*evaluator).and(groups.add(&moments)).unwrap();
    assert_eq!((groups.count(), groups.counters().bad_predictions), (2, 2));
    assert_eq!(
        [groups.pooled(Mae), groups.mean(Mae).map(|m| m.value)],
        [Err(Status::NoSamples); 2]
    );
    groups.add(&*Owned::of(Scale::PHQ8, &[1., 2.], &[1., 3.])).unwrap();
    assert_eq!((groups.pooled(Mae), groups.mean(Mae).unwrap().groups), (Ok(0.5), 1));
}

#[test]
fn scales_with_other_ends_are_refused() {
    let mut groups = Groups::new();
    let on = |scale| Owned::of(scale, &[0., 1.], &[1., 1.]);
    groups.add(&*on(Scale::PHQ8)).unwrap();
    groups.add(&moments_of(&[(0.0, 1.0)])).unwrap();
    assert_eq!(groups.add(&*on(Scale::AFFECT)), Err(Status::UnlikeScales));
    assert_eq!(groups.add(&*on(Scale::PHQ9)), Err(Status::UnlikeScales));
    groups.add(&*on(Scale::continuous(0.0, 24.0, 64))).unwrap();
    assert_eq!(groups.count(), 3);
}
