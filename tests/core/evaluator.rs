//! The whole-stream evaluator against exact rational sums and naive pair counting.

use crate::common::*;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use ordeval::summary::{Binning, PairKinds};
use ordeval::{Column, Config, Counters, Measure, Scale, Status, Totals};
use proptest::prelude::*;

/// A value as the evaluator is documented to see it: cut towards zero to a whole step.
fn stepped(value: f32, scale: &Scale) -> BigRational {
    let step = BigRational::from_float(scale.step()).unwrap();
    (BigRational::from_float(value).unwrap() / &step).trunc() * step
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sums_match_exact_fractions((scale, samples) in streams(40)) {
        prop_assume!(samples.len() >= 2);
        let evaluator = Owned::fed(Config::new(scale), &samples);
        prop_assert!(evaluator.step() == scale.step() && scale.step() <= scale.span() / 33_554_000.0);
        let values: Vec<_> = samples.iter().map(|&(t, p)| (stepped(t, &scale), stepped(p, &scale))).collect();
        let mean = |term: &dyn Fn(&BigRational, &BigRational) -> BigRational| {
            let sum: BigRational = values.iter().map(|(t, p)| term(t, p)).sum();
            sum / BigRational::from_integer(values.len().into())
        };
        let float = |value: &BigRational| value.to_f64().unwrap();
        let (mean_t, mean_p) = (mean(&|t, _| t.clone()), mean(&|_, p| p.clone()));
        let (mse, mae) = (float(&mean(&|t, p| (p - t) * (p - t))), float(&mean(&|t, p| (p - t).abs())));
        assert_near(evaluator.mse(), mse, 1e-15 * mse);
        assert_near(evaluator.rmse(), mse.sqrt(), 1e-15 * mse.sqrt());
        assert_near(evaluator.mae(), mae, 1e-15 * mae);
        let bias = &mean_p - &mean_t;
        assert_near(evaluator.bias(), float(&bias), 1e-15 * float(&bias).abs());

        let variance_t = mean(&|t, _| (t - &mean_t) * (t - &mean_t));
        let variance_p = mean(&|_, p| (p - &mean_p) * (p - &mean_p));
        let covariance = mean(&|t, p| (t - &mean_t) * (p - &mean_p));
        match (variance_t.is_zero(), variance_p.is_zero()) {
            (true, _) => prop_assert_eq!(evaluator.pearson(), Err(Status::ConstantTruth)),
            (_, true) => prop_assert_eq!(evaluator.pearson(), Err(Status::ConstantPrediction)),
            _ => assert_near(evaluator.pearson(), float(&covariance) / float(&(&variance_t * &variance_p)).sqrt(), 1e-15),
        }
        let scatter = variance_t + variance_p + &bias * &bias;
        if scatter.is_zero() {
            prop_assert_eq!(evaluator.ccc(), Err(Status::ConstantTruth));
        } else {
            assert_near(evaluator.ccc(), 2.0 * float(&(covariance / scatter)), 1e-15);
        }
    }

    #[test]
    fn tau_is_exact_or_within_its_bounds((scale, samples) in streams(150)) {
        let evaluator = Owned::fed(Config::new(scale), &samples);
        let is_level = |value: f32| value.fract() == 0.0 && (scale.min()..=scale.max()).contains(&value);
        let exact = samples.iter().all(|&(_, prediction)| scale.is_ordinal() && is_level(prediction));
        prop_assert_eq!(evaluator.binning() == Ok(Binning::Exact), exact);
        if exact {
            prop_assert_eq!(evaluator.pair_kinds(), Ok(count_pairs(&samples)));
        }
        let ours = [
            (evaluator.kendall_tau_a(), evaluator.kendall_tau_a_bounds()),
            (evaluator.kendall_tau_b(), evaluator.kendall_bounds()),
        ];
        for (expected, (tau, bounds)) in naive_tau(&samples).into_iter().zip(ours) {
            let Some(expected) = expected else {
                prop_assert!(tau.is_err() && bounds.is_err());
                continue;
            };
            let hidden = !exact && evaluator.pair_kinds().is_ok_and(|kinds| kinds.concordant + kinds.discordant == 0.0);
            let tau = if hidden && tau == Err(Status::BinsTooCoarse) { 0.0 } else { tau.unwrap() };
            let bounds = bounds.unwrap();
            prop_assert!(-1.0 <= bounds.low && bounds.low <= tau && tau <= bounds.high && bounds.high <= 1.0);
            prop_assert!(bounds.low - 1e-15 <= expected && expected <= bounds.high + 1e-15);
            prop_assert!(!exact || bounds.low == bounds.high);
        }
    }

    #[test]
    fn order_batching_and_merging_change_no_byte(
        (scale, mut samples) in streams(2500),
        part in prop_oneof![1..40usize, 1..2500usize],
        spoil_every in prop_oneof![3..20usize, 300..3000usize],
        ranks: bool,
        mapped: bool,
        fixed: bool,
    ) {
        let scale = if mapped { scale.with_output_range(scale.min(), scale.max() + scale.span() as f32 * 0.3) } else { scale };
        let config = if ranks { Config::new(scale) } else { Config::new(scale).without_ranks() };
        let config = if fixed { config.with_fixed_bins() } else { config };
        spoil(&mut samples, spoil_every);
        let (mut forwards, mut backwards) = (Owned::new(config), Owned::new(config));
        for (a, b) in samples.iter().zip(samples.iter().rev()) {
            let _ = (forwards.push(a.0, a.1), backwards.push(b.0, b.1));
        }
        let (mut batched, mut merged) = (Owned::new(config), Owned::new(config));
        for chunk in samples.chunks(part.max(samples.len() / 50)) {
            let mut piece = Owned::new(config);
            merged.merge(&piece).unwrap();
            prop_assert_eq!(batched.push_samples(chunk), piece.push_samples(chunk).and(Ok(piece.counters())));
            merged.merge(&piece).unwrap();
        }
        prop_assert!(batched == forwards);
        let has_moved = config.has_moving_bins() && forwards.binning() != Ok(Binning::Exact);
        for other in [backwards, merged] {
            prop_assert!(has_moved || other == forwards);
            prop_assert_eq!((unranked(&*other), other.counters()), (unranked(&*forwards), forwards.counters()));
        }
        forwards.reset();
        prop_assert!(forwards == Owned::new(config));
    }

    #[test]
    fn intervals_change_no_measure((scale, samples) in streams(1500), part in 1..1500usize) {
        let config = Config::new(scale).with_intervals();
        let (single, mut batched) = (Owned::fed(config, &samples), Owned::new(config));
        for chunk in samples.chunks(part) {
            batched.push_samples(chunk).unwrap();
        }
        prop_assert_eq!(readings(&single), readings(&Owned::fed(Config::new(scale), &samples)));
        prop_assert!(single == batched);
    }
}

#[test]
fn long_batches_of_levels_match_single_pushes() {
    for (min, max, finer) in [(0, 1, 1), (-4, 4, 3), (0, 63, 1), (0, 64, 1)] {
        let scale = Scale::ordinal(min, max);
        let config = Config::new(scale.with_prediction_levels(scale.levels() * finer));
        let level = |index: i32| (min + index % (max - min + 1)) as f32;
        let mut samples: Samples =
            (0..9000).map(|index| (level(index * index / 7), level(index / 3))).collect();
        (samples[2000].1, samples[3000].1, samples[4000].1) = (1e-30, max as f32 + 1.0, 0.5);
        let mut batched = Owned::new(config);
        batched.push_samples(&samples).unwrap();
        assert!(batched == Owned::fed(config, &samples));
    }
}

#[test]
fn every_kind_of_column_gives_the_same_state() {
    let config = Config::new(Scale::PHQ8);
    let truth: Vec<u8> = (0..1000u32).map(|index| (index * index % 25) as u8).collect();
    let prediction: Vec<i16> = (0..1000).map(|index| index * 7 % 31 - 3).collect();
    let samples: Samples =
        truth.iter().zip(&prediction).map(|(&t, &p)| (t.into(), p.into())).collect();
    let interleaved: Vec<f64> =
        samples.iter().flat_map(|&(t, p)| [t.into(), f64::NAN, p.into()]).collect();

    let (mut integers, mut strided) = (Owned::new(config), Owned::new(config));
    assert_eq!(integers.push_many(&truth, &prediction), Ok(Counters::default()));
    let channel = |first: usize| Column::strided(&interleaved[first..], 3).unwrap();
    assert_eq!(strided.push_many(channel(0), channel(2)), Ok(Counters::default()));
    assert!(integers == Owned::fed(config, &samples) && strided == integers);

    assert_eq!(integers.push_many(&truth, &prediction[1..]), Err(Status::UnequalLengths));
    assert_eq!(Column::strided(&truth, 0).err(), Some(Status::InvalidArgument));
    assert_eq!(integers.push_many(&[1.0], &[1e300]).map(Status::from), Ok(Status::WildPrediction));
}

#[test]
fn an_output_range_maps_predictions_onto_the_scale() {
    let int8 = Scale::AFFECT.with_output_range(-128.0, 127.0);
    assert_eq!(Owned::of(int8, &[-1.0, 1.0], &[-128.0, 127.0]).mae(), Ok(0.0));
    for raw in -1148..=1147 {
        let expected = f64::from(raw + 128) / 127.5 - 1.0;
        assert_near(Owned::of(int8, &[0.0], &[raw as f32]).bias(), expected, int8.step());
    }
    assert_eq!(Owned::of(int8, &[0.0], &[1148.0]).bias(), Ok(9.0));

    let tenths = Scale::PHQ8.with_output_range(0.0, 240.0);
    let on_levels = Owned::of(tenths, &[1.0, 7.0, 23.0], &[10.0, 70.0, 230.0]);
    assert_eq!((on_levels.mse(), on_levels.binning()), (Ok(0.0), Ok(Binning::Exact)));
    assert_eq!(Owned::of(tenths, &[1.0], &[11.0]).binning(), Ok(Binning::Predictions));
}

#[test]
fn plateaus_count_as_ties_and_shared_bins_do_not() {
    // Half of each trace rests at 0; the rest moves through few bins.
    let wave = |index: u32, phase: f32| ((index as f32 * 0.013 + phase).sin() * 0.5).max(0.0);
    let samples: Samples = (0..3000).map(|index| (wave(index, 0.0), wave(index, 0.7))).collect();
    let untied = |kinds: PairKinds| kinds.concordant + kinds.discordant + kinds.truth_tied;
    let evaluator = Owned::fed(Config::new(Scale::AFFECT), &samples);
    let (raw, binned) = (untied(count_pairs(&samples)), untied(evaluator.pair_kinds().unwrap()));
    let estimate = evaluator.pairs().unwrap().prediction_differs;
    assert!((estimate - raw).abs() < 0.2 * (raw - binned), "{estimate} {raw} {binned}");

    // An equal bin cannot tell a plateau from a few values whose signs agree.
    let fixed = Owned::fed(Config::new(Scale::AFFECT).with_fixed_bins(), &samples);
    assert_eq!(fixed.kendall_tau_b(), Err(Status::BinsTooCoarse));
}

#[test]
fn values_that_share_one_bin_are_not_called_constant() {
    for other in 1..50 {
        let (moving, samples) =
            (Config::new(Scale::PHQ8), [(1.0, 5.0), (9.0, 5.0 + other as f32 / 128.0)]);
        for (config, low) in [(moving, 1.0), (moving.with_fixed_bins(), -1.0)] {
            let bounds = Owned::fed(config, &samples).kendall_bounds().unwrap();
            assert_eq!((bounds.low, bounds.high), (low, 1.0));
        }
    }
}

#[test]
fn fixed_bins_that_hide_all_order_give_a_status_and_not_zero() {
    let (spread, bunched) = ([2.0, 9.0, 14.0, 21.0], [6.6, 6.9, 7.1, 7.4]);
    let fixed = |scale, truth: &[f32], prediction: &[f32]| {
        let mut evaluator = Owned::new(Config::new(scale).with_fixed_bins());
        evaluator.push_many(truth, prediction).unwrap();
        assert_eq!(Owned::of(scale, truth, prediction).kendall_tau_b(), Ok(1.0));
        evaluator
    };
    let predictions_bunched = fixed(Scale::PHQ8, &spread, &bunched);
    let truth_bunched = fixed(Scale::continuous(0.0, 24.0, 8), &bunched, &spread);
    for evaluator in [predictions_bunched, truth_bunched] {
        let mut words = vec![0; evaluator.config().totals_words()];
        let totals = Totals::init(&mut words, evaluator.config()).unwrap();
        totals.merge(&evaluator).unwrap();
        use Measure::*;
        for measure in [
            KendallTauA,
            KendallTauB,
            KendallTauC,
            Gamma,
            SomersDPrediction,
            SomersDTruth,
            Spearman,
        ] {
            assert_eq!(evaluator.measure(measure), Err(Status::BinsTooCoarse), "{measure:?}");
            assert_eq!(totals.pooled(measure), Err(Status::BinsTooCoarse), "{measure:?}");
        }
    }
    let finer = fixed(Scale::PHQ8.with_prediction_levels(100), &spread, &bunched);
    assert_eq!(finer.kendall_tau_b(), Ok(1.0));
    let unrelated = Owned::of(Scale::PHQ8, &[1.0, 1.0, 2.0, 2.0], &[3.1, 5.1, 3.1, 5.1]);
    assert_eq!(unrelated.kendall_tau_b(), Ok(0.0));
}

#[test]
fn a_decimal_edge_belongs_to_the_bin_above_it() {
    for (min, max, levels) in [
        (0, 100, 10),
        (-100, 100, 10),
        (-100, 100, 200),
        (100, 900, 80),
        (0, 30, 3),
        (1990, 2010, 20),
    ] {
        let value = |hundredths: i32| hundredths as f32 / 100.0;
        let (scale, width) =
            (Scale::continuous(value(min), value(max), levels as u32), (max - min) / levels);
        for edge in (1..levels).map(|level| value(min + level * width)) {
            let (inside, short) = (edge + value(width) / 2.0, edge - value(width) / 100.0);
            let accuracy = |truth| Owned::of(scale, &[truth, inside], &[inside, truth]).accuracy();
            assert_eq!((accuracy(edge), accuracy(short)), (Ok(1.0), Ok(0.0)), "{edge}");
        }
    }
}

#[test]
fn a_batch_of_heavily_tied_samples_fills_a_large_table_as_its_pushes_would() {
    let level = |index: u32| if index % 10 < 7 { 0.0 } else { (index * index % 300) as f32 };
    let samples: Samples = (0..500).map(|at| (level(at), level(at + at / 50))).collect();
    let config = Config::new(Scale::ordinal(0, 299));
    for config in [config, config.with_window(200).with_window_table()] {
        let mut batched = Owned::new(config);
        samples.chunks(150).for_each(|batch| _ = batched.push_samples(batch).unwrap());
        assert!(batched == Owned::fed(config, &samples));
    }
}
