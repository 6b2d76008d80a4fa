//! Chance levels against trying every constant.

use crate::common::oracle::{self, assert_matches};
use crate::common::*;
use ordeval::{Bands, Better, Config, Measure, Scale, Status};
use proptest::prelude::*;

fn shortfall(measure: Measure, score: f64) -> f64 {
    if measure.better() == Better::Higher { 1.0 - score } else { score.abs() }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_constant_beats_chance((scale, samples) in exact_streams(25), window in any::<bool>()) {
        let config = Config::new(scale).with_window(if window { 25 } else { 0 });
        let evaluator = Owned::fed(config, &samples);
        for measure in Measure::ALL {
            let chance = match evaluator.chance(measure) {
                Ok(chance) => chance,
                Err(status) => {
                    let is_correlation = measure == Measure::Pearson || measure.is_rank();
                    let is_agreement = measure == Measure::Ccc || measure.key().contains("kappa");
                    let is_explained = match status {
                        Status::NoSamples => samples.is_empty(),
                        Status::EmptyClass => measure.is_screening(),
                        Status::ConstantPrediction => is_correlation,
                        _ => status == Status::ConstantTruth && is_agreement,
                    };
                    prop_assert!(is_explained, "{}: {}", measure, status);
                    continue;
                }
            };
            let needs_raw_truth = measure == Measure::Mae || (measure.is_rank() && measure != Measure::Auc);
            let is_macro = matches!(measure, Measure::MacroMae | Measure::MacroRmse);
            let is_binned = !scale.is_ordinal() && (is_macro || (needs_raw_truth && !window));
            prop_assert_eq!(chance.binned, is_binned, "{}", measure);

            // Moving bins give so few truths one each, so their ranks are the raw values'.
            let seen = if is_binned && !measure.is_rank() { oracle::binned(&scale, &samples) } else { samples.clone() };
            let score = |constant: f64| {
                let flat: Samples = seen.iter().map(|at| (at.0, constant as f32)).collect();
                oracle::measure(measure, &scale, &flat)
            };
            // The oracle rounds the constant to a float.
            prop_assert!((score(chance.constant) - chance.score).abs() < 1e-5, "{}", measure);
            prop_assert!(!(scale.is_ordinal() && measure.is_class()) || chance.constant.fract() == 0.0);
            let least = shortfall(measure, chance.score);
            let levels = (0..scale.levels()).map(|level| scale.level_value(level));
            let beside = [-0.125, 0.125].map(|step| chance.constant + step);
            for constant in levels.chain(seen.iter().map(|sample| sample.0.into())).chain(beside) {
                // A constant that is never positive has no PPV, and one that always is has no NPV.
                let (score, may_lack) = (score(constant), measure.is_screening());
                prop_assert!((may_lack && score.is_nan()) || shortfall(measure, score) >= least - 1e-9, "{}", measure);
            }
            let skill = 1.0 - shortfall(measure, evaluator.measure(measure).unwrap_or(f64::NAN)) / least;
            assert_matches(measure, chance.skill(), if least == 0.0 { f64::NAN } else { skill });
        }
    }
}

#[test]
fn a_constant_between_two_levels_has_no_skill() {
    let evaluator = Owned::of(Scale::ordinal(1, 6), &[3., 4., 3., 4.], &[3.5; 4]);
    for measure in [Measure::Mse, Measure::Rmse, Measure::Nrmse, Measure::MacroRmse] {
        let chance = evaluator.chance(measure).unwrap();
        assert_eq!((chance.constant, chance.skill()), (3.5, Ok(0.0)), "{measure}");
    }
}

#[test]
fn nothing_beats_a_perfect_constant() {
    let evaluator = Owned::of(Scale::PHQ8, &[7., 7.], &[7., 9.]);
    for measure in [Measure::Rmse, Measure::Mae, Measure::Accuracy, Measure::BandUar] {
        assert_eq!(evaluator.chance(measure).unwrap().skill(), Err(Status::ChanceIsPerfect));
    }
}

#[test]
fn without_ranks_only_the_squared_errors_have_a_chance_level() {
    let evaluator = Owned::fed(Config::new(Scale::PHQ8).without_ranks(), &[(1., 2.), (5., 5.)]);
    assert_eq!(evaluator.chance(Measure::Rmse).map(|chance| chance.score), Ok(2.0));
    assert_eq!(evaluator.chance(Measure::Mae).err(), Some(Status::NotKept));
}

#[test]
fn any_bands_have_a_chance_level() {
    let evaluator = Owned::of(Scale::PHQ8, &[1., 12., 17., 23.], &[2., 11., 12., 13.]);
    let screen = evaluator.by_bands(&Bands::new(&Scale::PHQ8, &[0., 10.]).unwrap()).unwrap();
    let chance = screen.chance(Measure::Accuracy).unwrap();
    assert_eq!((chance.constant, chance.score, chance.skill()), (10.0, 0.75, Ok(1.0)));
    assert_eq!(screen.chance(Measure::Mae).err(), Some(Status::InvalidArgument));
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn avec_2017_has_its_published_chance_levels() {
    let speakers = |line: &str| {
        let (score, count) = line.split_once(',').unwrap();
        vec![(score.parse().unwrap(), 0.0); count.parse().unwrap()]
    };
    let histogram = reference("tables/avec2017-dev-phq8-histogram.csv");
    let samples: Samples = histogram.lines().skip(1).flat_map(speakers).collect();
    let evaluator = Owned::fed(Config::new(Scale::PHQ8), &samples);
    let score = |measure| evaluator.chance(measure).map(|chance| chance.score);
    // The published RMSE is that of the best whole number. The mean does a little better.
    let best = evaluator.chance(Measure::Rmse).unwrap();
    assert_near(Ok(best.score.hypot(best.constant - best.constant.round())), 6.51, 0.005);
    assert!(best.score < 6.505);
    assert_near(score(Measure::BandAccuracy), 0.49, 0.005);
}

#[test]
fn chance_levels_worked_by_hand() {
    let scale = Scale::continuous(0.0, 8.0, 4);
    let evaluator = Owned::of(scale, &[1., 1., 3., 7., 7., 5., 3., 3.], &[2.; 8]);
    let score = |measure| evaluator.chance(measure).map(|chance| chance.score);
    // The median is 3: three truths lie above it and two below, 14 away in all.
    assert_eq!(score(Measure::PrecisionTopTenth), Ok(3.0 / 8.0));
    assert_eq!(score(Measure::PrecisionBottomTenth), Ok(2.0 / 8.0));
    assert_eq!(score(Measure::Mae), Ok(14.0 / 8.0));
    assert_eq!([Measure::Ccc, Measure::Kappa].map(score), [Ok(0.0); 2]);

    let tied = Owned::of(Scale::PHQ8, &[9., 4., 9., 4.], &[0.; 4]);
    let lowest_best = [Measure::Accuracy, Measure::AccuracyWithinOne];
    assert_eq!(lowest_best.map(|measure| tied.chance(measure).unwrap().constant), [4.0, 3.0]);
}
