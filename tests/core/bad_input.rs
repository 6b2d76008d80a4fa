//! Each kind of bad input gets its own status, and changes no measure.

use crate::common::*;
use ordeval::{Bands, Config, Counters, Evaluator, Memory, Scale, Status, Taken};

const SOME: [(f32, f32); 3] = [(1.0, 2.0), (4.0, 3.5), (9.0, 9.0)];

#[test]
fn a_bad_sample_changes_only_its_counter() {
    let continuous = Config::new(Scale::continuous(0.0, 24.0, 8));
    let phq8 = Config::new(Scale::PHQ8);
    for config in
        [phq8, phq8.without_ranks(), phq8.with_window(2), phq8.with_intervals(), continuous]
    {
        let mut evaluator = Owned::fed(config, &SOME);
        let before = readings(&evaluator);
        for (truth, prediction, status) in [
            (f32::NAN, 1.0, Status::TruthNan),
            (-f32::NAN, f32::NAN, Status::TruthNan),
            (f32::INFINITY, 1.0, Status::TruthInfinite),
            (f32::NEG_INFINITY, 1.0, Status::TruthInfinite),
            (24f32.next_up(), 1.0, Status::TruthOffScale),
            (0f32.next_down(), 1.0, Status::TruthOffScale),
            (25.0, 1.0, Status::TruthOffScale),
            (2048.0, 1.0, Status::TruthOffScale),
            (1.0, f32::NAN, Status::PredictionNan),
            (1.0, f32::INFINITY, Status::PredictionInfinite),
            (1.0, f32::NEG_INFINITY, Status::PredictionInfinite),
        ] {
            assert_eq!(evaluator.push(truth, prediction), Err(status), "{truth} {prediction}");
        }
        assert_eq!(readings(&evaluator), before);
        assert_eq!(
            evaluator.counters(),
            Counters { bad_truth: 8, bad_predictions: 3, wild_predictions: 0 }
        );
        assert_eq!(
            evaluator.push(-0.0, -0.0).and(evaluator.push(24.0, 24.0)),
            Ok(Taken::AtFaceValue)
        );
    }
}

#[test]
fn ordinal_truth_between_levels_is_refused() {
    let mut evaluator = Owned::new(Config::new(Scale::PHQ8));
    for truth in [2.5, 3f32.next_up(), 3f32.next_down(), 1e-30] {
        assert_eq!(evaluator.push(truth, 1.0), Err(Status::TruthOffScale), "{truth}");
    }
}

#[test]
fn a_wild_prediction_counts_as_four_spans_out() {
    for min in [0, -12, 5_000_000] {
        let (scale, low) = (Scale::ordinal(min, min + 24), min as f32);
        for (offset, counted, taken) in [
            (120.0, 120.0, Taken::AtFaceValue),
            (-96.0, -96.0, Taken::AtFaceValue),
            (120.5, 120.0, Taken::Wild),
            (-96.5, -96.0, Taken::Wild),
            (2048.0, 120.0, Taken::Wild),
            (f32::MAX, 120.0, Taken::Wild),
            (f32::MIN, -96.0, Taken::Wild),
        ] {
            let mut evaluator = Owned::new(Config::new(scale));
            assert_eq!(evaluator.push(low, low + offset), Ok(taken));
            assert_eq!(evaluator.bias(), Ok(counted));
            assert_eq!(evaluator.counters().wild_predictions, u64::from(taken == Taken::Wild));
        }
    }
}

#[test]
fn an_invalid_config_has_no_size() {
    let scales = [
        Scale::ordinal(3, 3),
        Scale::ordinal(5, 1),
        Scale::ordinal(0, 4096),
        Scale::ordinal(i32::MIN, i32::MAX),
        Scale::ordinal(1 << 24, (1 << 24) + 4),
        Scale::continuous(0.0, 1.0, 0),
        Scale::continuous(0.0, 1.0, 1),
        Scale::continuous(1.0, 1.0, 8),
        Scale::continuous(f32::NAN, 1.0, 8),
        Scale::continuous(0.0, f32::INFINITY, 8),
        Scale::continuous(0.0, 1e-30, 8),
        Scale::PHQ8.with_prediction_levels(24),
        Scale::PHQ8.with_prediction_levels(25 * 164),
        Scale::PHQ8.with_output_range(1.0, -1.0),
        Scale::PHQ8.with_output_range(0.0, f32::NAN),
    ];
    let phq8 = Config::new(Scale::PHQ8);
    for config in scales
        .map(Config::new)
        .into_iter()
        .chain([phq8.with_flags(1 << 20), phq8.with_window(u32::MAX)])
    {
        assert_eq!(config.size(), 0, "{config:?}");
        assert_eq!(Memory::<4096>::new().init(&config).err(), Some(Status::InvalidConfig));
    }
}

#[test]
fn bands_must_cover_the_scale() {
    let starts = |scale: Scale| -> Vec<u32> {
        scale.bands().ranges(scale.levels()).iter().map(|band| band.start).collect()
    };
    assert_eq!([Scale::PHQ8, Scale::PHQ9].map(starts), [[0, 5, 10, 15, 20]; 2]);
    assert_eq!([Scale::BDI, Scale::BDI2].map(starts), [[0, 10, 19, 30], [0, 14, 20, 29]]);
    assert_eq!(Scale::ordinal(-4, 4).with_bands(&[-4.0, 0.0, 1.0]).map(starts), Ok(vec![0, 4, 5]));
    assert_eq!(Scale::continuous(0.0, 1.0, 10).with_bands(&[0.0, 0.3]).map(starts), Ok(vec![0, 3]));

    for bad in [&[][..], &[0.0], &[1.0, 5.0], &[0.0, 5.0, 5.0], &[0.0, 9.0, 4.0], &[0.0, 4.5]] {
        assert_eq!(Scale::PHQ8.with_bands(bad), Err(Status::InvalidBands), "{bad:?}");
    }
    for outside in [25.0, -1.0, f32::NAN] {
        assert_eq!(Scale::PHQ8.with_bands(&[0.0, outside]), Err(Status::LevelOffScale));
    }
    assert_eq!(
        Scale::ordinal(0, 9).banded(*Scale::PHQ8.bands()).check(),
        Err(Status::InvalidBands)
    );
    assert_eq!(Bands { cuts: [3, 0, 5, 0, 0, 0, 0, 0] }.check(25), Err(Status::InvalidBands));
}

#[test]
fn memory_must_be_long_enough_and_initialised() {
    let config = Config::new(Scale::PHQ8);
    let mut short = vec![7; config.words() - 1];
    assert_eq!(Evaluator::init(&mut short, &config).err(), Some(Status::ShortBuffer));
    assert!(short.iter().all(|&word| word == 7));
    assert_eq!(Memory::<4096>::new().evaluator().err(), Some(Status::NotInitialised));
    assert_eq!(Evaluator::attach(&Owned::new(config).0[..100]).err(), Some(Status::ShortBuffer));
}

#[test]
fn a_refused_merge_changes_nothing() {
    let phq8 = Config::new(Scale::PHQ8);
    for (into, from, status) in [
        (phq8, Config::new(Scale::PHQ9), Status::UnlikeScales),
        (phq8, Config::new(Scale::continuous(0.0, 24.0, 25)), Status::UnlikeScales),
        (phq8, Config::new(Scale::PHQ8.with_prediction_levels(50)), Status::UnlikeScales),
        (phq8, Config::new(Scale::PHQ8.with_output_range(0.0, 48.0)), Status::UnlikeScales),
        (phq8, phq8.without_ranks(), Status::NotKept),
        (phq8.with_intervals(), phq8, Status::NotKept),
        (phq8.with_window(9), phq8, Status::MergeIntoWindow),
    ] {
        let mut evaluator = Owned::fed(into, &SOME);
        assert_eq!(evaluator.merge(&Owned::fed(from, &SOME)), Err(status));
        assert!(evaluator == Owned::fed(into, &SOME));
    }
    let mut small = Owned::new(Config::new(Scale::ordinal(0, 24)).without_ranks());
    let finer = Config::new(Scale::PHQ8.with_prediction_levels(50));
    small.merge(&Owned::fed(finer.with_intervals(), &SOME)).unwrap();
    assert_eq!((small.count(), small.kendall_tau_b()), (3, Err(Status::NotKept)));
}

#[test]
fn a_full_evaluator_refuses_more_and_still_reads_right() {
    // The largest errors, on a span that takes the most steps.
    let extremes = [(0.0, 80.0), (16.0, -64.0)];
    let phq8 = Config::new(Scale::ordinal(0, 16));
    for config in [phq8, phq8.without_ranks(), phq8.with_intervals()] {
        let (mut evaluator, mut power) = (Owned::new(config), Owned::fed(config, &extremes));
        for _ in 0..30 {
            evaluator.merge(&power).unwrap();
            let copy = power.clone();
            assert_eq!(power.merge(&copy).is_ok(), copy.count() < 1 << 30);
        }
        assert_eq!(evaluator.count(), Evaluator::CAPACITY - 1);
        assert_eq!(
            (evaluator.rmse(), evaluator.mae(), evaluator.bias()),
            (Ok(80.0), Ok(80.0), Ok(0.0))
        );
        assert_eq!(evaluator.pearson(), Ok(-1.0));
        if config.has_ranks() {
            assert_eq!(evaluator.kendall_tau_b(), Ok(-1.0));
        }

        let before = evaluator.clone();
        assert_eq!(
            evaluator.push_samples(&[(1.0, 1.0), (f32::NAN, 1.0), (2.0, 2.0)]),
            Err(Status::Full)
        );
        assert_eq!(evaluator.merge(&Owned::fed(config, &extremes)), Err(Status::Full));
        assert!(evaluator == before);
        let last = evaluator.push_samples(&[(f32::NAN, 1.0), (0.0, 80.0)]);
        assert_eq!(last.map(Status::from), Ok(Status::SomeRefused));
        let full = evaluator.clone();
        assert_eq!(evaluator.push(1.0, 1.0), Err(Status::Full));
        assert!(evaluator == full && full.count() == Evaluator::CAPACITY);
        assert_near(full.rmse(), 80.0, 1e-13);
    }
}

#[test]
fn too_few_samples_are_a_status() {
    let empty = Owned::new(Config::new(Scale::PHQ8));
    assert!(readings(&empty)[1..].iter().all(|&reading| reading == Err(Status::NoSamples)));
    let one = Owned::of(Scale::PHQ8, &[3.0], &[5.0]);
    assert_eq!(one.rmse(), Ok(2.0));
    assert!(readings(&one)[5..].iter().all(|&reading| reading == Err(Status::TooFewSamples)));
}

#[test]
fn every_status_has_its_own_name() {
    let names: Vec<String> =
        (-1..1000).filter_map(Status::from_code).map(|status| status.to_string()).collect();
    let distinct: std::collections::BTreeSet<_> =
        names.iter().filter(|name| !name.is_empty()).collect();
    assert!(names.len() > 20 && distinct.len() == names.len());
}
