//! Screening at a cut-off. `measures.rs` holds its values to their definitions.

use ordeval::Measure::{self, Auc, F1, Npv, Ppv, Sensitivity, Specificity};
use ordeval::{Config, Scale, Screening, Snapshot, Status, Summaries, Totals, slice};
use proptest::prelude::*;

use crate::bins::{Phase, life, lives, normal};
use crate::common::{Owned, Samples, assert_near, exact_streams, oracle, seeded};
use crate::saved::{load, mixed_samples, save};

const ALL: [Measure; 6] = [Sensitivity, Specificity, Ppv, Npv, F1, Auc];

fn exact_auc(scale: &Scale, samples: &[(f32, f32)]) -> ordeval::Result<f64> {
    let (truth, prediction): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
    let scratch = &mut vec![0; slice::scratch_words(samples.len())];
    slice::auc(&truth, &prediction, scale.cutoff().unwrap(), scratch)
}

#[test]
fn a_scale_has_the_cutoff_that_goes_without_saying() {
    let cutoffs = [
        (Scale::PHQ8, Some(10.0)),
        (Scale::PHQ9.with_prediction_levels(100), Some(10.0)),
        (Scale::PHQ8.with_cutoff(15.0).unwrap(), Some(15.0)),
        (Scale::BDI.with_bands(&[0.0, 19.0]).unwrap(), Some(19.0)),
        (Scale::ordinal(1, 2), Some(2.0)),
        (Scale::continuous(0.0, 1.0, 2), Some(0.5)),
        (Scale::AFFECT.with_cutoff(0.0).unwrap(), Some(0.0)),
        (Scale::ordinal(0, 24), None),
        (Scale::BDI2, None),
    ];
    for (scale, cutoff) in cutoffs {
        assert_eq!(scale.cutoff(), cutoff, "{scale:?}");
        let evaluator = Owned::of(scale, &[scale.min(), scale.max()], &[scale.min(), scale.max()]);
        let expected = cutoff.map(|_| 1.0).ok_or(Status::NotKept);
        assert_eq!(ALL.map(|measure| evaluator.measure(measure)), [expected; 6]);
    }
    for bad in [0.0, 9.5, 25.0, f32::NAN] {
        assert_eq!(Scale::PHQ8.with_cutoff(bad), Err(Status::LevelOffScale));
    }
    for level in [25, 1 << 16] {
        assert_eq!(Scale::PHQ8.with_cutoff_level(level).check(), Err(Status::InvalidConfig));
    }
}

#[test]
fn a_value_at_a_decimal_cutoff_is_a_case() {
    for tenths in -9..10 {
        let cutoff = tenths as f32 / 10.0;
        let scale = Scale::continuous(-1.0, 1.0, 20).with_cutoff(cutoff).unwrap();
        let values = [cutoff - 1e-4, cutoff];
        let expected = Screening { true_positives: 1, true_negatives: 1, ..Screening::default() };
        assert_eq!(Owned::of(scale, &values, &values).screening(), Ok(expected), "{cutoff}");
    }
}

#[test]
fn the_cutoff_is_saved_but_only_matters_when_reading() {
    let (usual, strict) = (Scale::PHQ8, Scale::PHQ8.with_cutoff(15.0).unwrap());
    let [usual, strict] =
        [usual, strict].map(|scale| crate::saved::fed(Config::new(scale), &mixed_samples(1, 200)));
    assert_ne!(usual.screening(), strict.screening());
    let bytes = save(&strict);
    assert_eq!(load(&bytes).unwrap().screening(), strict.screening());

    let (snapshot, config) = (Snapshot::open(&bytes).unwrap(), usual.config());
    let (mut loaded, mut words) = (Owned::new(*config), vec![0; config.totals_words()]);
    loaded.load(&snapshot).unwrap();
    let totals = Totals::init(&mut words, config).unwrap();
    totals.merge(&strict).unwrap();
    assert_eq!([loaded.screening(), totals.screening()], [usual.screening(); 2]);
    for measure in &ALL[..5] {
        assert_eq!(totals.mean(*measure).map(|mean| mean.value), usual.measure(*measure));
    }
}

#[test]
fn a_timid_model_flags_nobody_and_still_has_its_auc() {
    for (length, spread) in [(56, 0.004), (4000, 0.004), (4000, 1e-4)] {
        let samples = life(Scale::PHQ8, &[Phase { length, centre: 0.28, spread, noise: 0.8 }], 7);
        let (evaluator, exact) =
            (Owned::fed(Config::new(Scale::PHQ8), &samples), exact_auc(&Scale::PHQ8, &samples));
        assert_eq!((evaluator.sensitivity(), evaluator.ppv()), (Ok(0.0), Err(Status::EmptyClass)));
        assert_near(evaluator.auc(), exact.unwrap(), 0.005);
        let fixed = Owned::fed(Config::new(Scale::PHQ8).with_fixed_bins(), &samples);
        assert_eq!((fixed.auc(), fixed.specificity()), (Err(Status::BinsTooCoarse), Ok(1.0)));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn auc_of_arrays_matches_its_definition((scale, samples) in exact_streams(70)) {
        oracle::assert_matches(Auc, exact_auc(&scale, &samples), oracle::measure(Auc, &scale, &samples));
    }

    #[test]
    fn auc_from_bins_is_close_or_refused((scale, samples) in lives(), share in 0.0..1.0f32, parts in 1..5usize) {
        let scale = scale.with_cutoff_level(1 + (share * (scale.levels() - 1) as f32) as u32);
        let exact = Owned::fed(Config::new(scale).with_window(1000), &samples).auc();
        for config in [Config::new(scale), Config::new(scale).with_fixed_bins()] {
            let mut merged = Owned::new(config);
            for part in samples.chunks(1 + samples.len() / parts) {
                merged.merge(&Owned::fed(config, part))?;
            }
            match (merged.auc(), exact) {
                (Ok(found), Ok(exact)) => prop_assert!((found - exact).abs() <= 0.05, "{} for {}", found, exact),
                (Err(Status::BinsTooCoarse), Ok(_)) => {}
                (found, exact) => prop_assert_eq!(found, exact),
            }
        }
    }
}

/// Coverage is summed over every outcome, so nothing here is left to luck.
#[test]
fn the_interval_of_a_share_covers_any_rate() {
    for trials in [1, 2, 5, 12, 44, 200] {
        let intervals = (0..=trials).map(|hits| {
            let counts = Screening {
                true_positives: hits,
                false_negatives: trials - hits,
                ..Screening::default()
            };
            [Sensitivity, F1]
                .map(|measure| counts.estimate(measure).unwrap().interval(0.95).unwrap())
        });
        let intervals: Vec<_> = intervals.collect();
        for rate in (1..1000).map(|at| f64::from(at) / 1000.0) {
            let (mut ways, mut covered) = (1.0, [0.0; 2]);
            for (hits, bounds) in (0..).zip(&intervals) {
                let misses = trials as i32 - hits;
                for (kind, truth) in [rate, 2.0 * rate / (1.0 + rate)].into_iter().enumerate() {
                    if (bounds[kind].low..=bounds[kind].high).contains(&truth) {
                        covered[kind] += ways * rate.powi(hits) * (1.0 - rate).powi(misses);
                    }
                }
                ways *= f64::from(misses) / f64::from(hits + 1);
            }
            assert!(covered[0].min(covered[1]) > 0.945, "{covered:?} of {trials} at {rate}");
        }
    }
}

#[test]
fn the_interval_of_auc_covers_with_twelve_cases() {
    let config = Config::new(Scale::PHQ8).with_independent_intervals();
    // How far cases lie from the rest, how much they vary, and the share that the model cannot see.
    let models = [
        (0.0, 1.0, 0.0),
        (1.2, 1.0, 0.0),
        (2.0, 2.0, 0.0),
        (3.0, 1.0, 0.0),
        (6.0, 1.0, 0.15),
        (-3.0, 1.0, 0.0),
    ];
    for (seed, (shift, spread, unseen)) in (0..).zip(models) {
        let mut normal = normal(seed);
        let mut draw = |cases: usize, all: usize| -> Samples {
            let sample = |index| {
                let is_seen = index < cases && (1e3 * normal()).rem_euclid(1.0) >= unseen;
                let prediction = if is_seen { shift + spread * normal() } else { normal() };
                (if index < cases { 14.0 } else { 4.0 }, 8.0 + prediction)
            };
            (0..all).map(sample).collect()
        };
        let truth = exact_auc(&Scale::PHQ8, &draw(20_000, 40_000)).unwrap();
        let (mut covered, mut width) = ([0; 2], 0.0);
        for _ in 0..400 {
            let samples = draw(12, 56);
            for (covered, config) in covered.iter_mut().zip([config, config.with_window(56)]) {
                let bounds = Owned::fed(config, &samples).auc_interval(0.95).unwrap();
                *covered += u32::from((bounds.low..=bounds.high).contains(&truth));
                width += (bounds.high - bounds.low) / 800.0;
            }
        }
        println!("AUC {truth:.3}: {covered:?} of 400, {width:.2} wide");
        assert!(covered[0].min(covered[1]) >= 374 && width < 0.45, "{covered:?}, {width}");
    }
}

#[test]
fn intervals_need_independent_samples() {
    let samples = [(2.0, 3.0), (12.0, 11.0), (4.0, 12.0), (15.0, 14.0)];
    let serial = Owned::fed(Config::new(Scale::PHQ8).with_intervals(), &samples);
    assert_eq!(ALL.map(|measure| serial.interval(measure, 0.95)), [Err(Status::NotKept); 6]);
    let one_case = Owned::fed(Config::new(Scale::PHQ8).with_independent_intervals(), &samples[..3]);
    assert_eq!(one_case.auc_interval(0.95), Err(Status::TooFewEffectiveSamples));
}
