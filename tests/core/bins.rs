//! Bins that follow the values: their hard bounds, what stays exact, and when they are refused.

use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{
    Config, Evaluator, Measure, Result, Scale, Snapshot, Status, Summaries, Totals, slice,
};
use proptest::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::common::{Owned, Samples, assert_near, naive_tau, scales, seeded};

/// Standard normal numbers, near enough.
pub fn normal(seed: u64) -> impl FnMut() -> f32 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || (0..12).map(|_| random.next_u32() as f32 / u32::MAX as f32).sum::<f32>() - 6.0
}

/// One stretch of a model's life. Its numbers are shares of the scale's span.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    pub length: usize,
    pub centre: f32,
    pub spread: f32,
    pub noise: f32,
}

pub fn life(scale: Scale, phases: &[Phase], seed: u64) -> Samples {
    let (mut normal, at) = (normal(seed), |share: f32| scale.min() + share * scale.span() as f32);
    let each = phases.iter().flat_map(|phase| std::iter::repeat_n(phase, phase.length));
    each.map(|phase| {
        let latent = normal();
        let truth = at(0.4 + 0.2 * latent).clamp(scale.min(), scale.max());
        let prediction = at(phase.centre + phase.spread * (latent + phase.noise * normal()));
        (if scale.is_ordinal() { truth.round() } else { truth }, prediction)
    })
    .collect()
}

/// Models that are bold, timid, constant, reversed or off the scale, by turns.
pub fn lives() -> impl Strategy<Value = (Scale, Samples)> {
    let spread = prop::sample::select(vec![0.0, 1e-9, 1e-4, 0.01, 0.2, -0.2, 3.0]);
    let phase =
        (0..250usize, prop::sample::select(vec![0.0, 0.3, 0.301, 0.9, 1.5]), spread, 0.0..1.0f32)
            .prop_map(|(length, centre, spread, noise)| Phase { length, centre, spread, noise });
    (scales(), prop::collection::vec(phase, 1..4), any::<u64>())
        .prop_map(|(scale, phases, seed)| (scale, life(scale, &phases, seed)))
}

fn saved(evaluator: &Evaluator) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.config().snapshot_max_size()];
    let length = evaluator.save(&mut bytes).unwrap();
    bytes.truncate(length);
    bytes
}

fn reloaded(evaluator: &Evaluator) -> Owned {
    let mut copy = Owned::new(*evaluator.config());
    copy.load(&Snapshot::open(&saved(evaluator)).unwrap()).unwrap();
    copy
}

fn bits(source: &(impl Summaries + ?Sized), wanted: fn(Measure) -> bool) -> Vec<Result<u64>> {
    let report = source.report();
    report
        .iter()
        .filter(|&(measure, _)| wanted(measure))
        .map(|(_, value)| value.map(f64::to_bits))
        .collect()
}

#[track_caller]
fn assert_bounds_hold(evaluator: &Evaluator, samples: &[(f32, f32)]) {
    let bounds = [evaluator.kendall_tau_a_bounds(), evaluator.kendall_bounds()];
    for (tau, bounds) in naive_tau(samples).into_iter().zip(bounds) {
        // Values closer than a step are one constant to the sums.
        if let (Some(tau), Ok(bounds)) = (tau, bounds) {
            assert!(bounds.low - 1e-12 <= tau && tau <= bounds.high + 1e-12, "{tau} in {bounds:?}");
        } else {
            assert!(tau.is_none() || evaluator.pearson().is_err(), "{tau:?}: {bounds:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn bounds_hold_under_any_order_merge_and_reload(
        (scale, samples) in lives(),
        parts in prop::collection::vec((1..300usize, 0..5u8), 1..8),
    ) {
        let config = Config::new(scale);
        let (mut merged, mut words) = (Owned::new(config), vec![0; config.totals_words()]);
        let (mut alike, totals) = (merged.clone(), Totals::init(&mut words, &config).unwrap());
        let mut taken = 0;
        for &(length, way) in parts.iter().cycle() {
            let mut part = samples[taken..].iter().take(length).copied().collect::<Samples>();
            taken += part.len();
            if way == 0 {
                part.sort_by(|a, b| a.1.total_cmp(&b.1));
            }
            let other = Owned::fed(if way == 1 { config.with_fixed_bins() } else { config }, &part);
            match way {
                2 => _ = merged.push_samples(&part).unwrap(),
                3 => merged.merge_snapshot(&Snapshot::open(&saved(&other)).unwrap()).unwrap(),
                _ => merged.merge(&other).unwrap(),
            }
            prop_assert_eq!(&reloaded(&merged), &merged);
            assert_bounds_hold(&merged, &samples[..taken]);
            if way != 1 {
                alike.merge(&other).unwrap();
                totals.merge(&other).unwrap();
            }
            if taken == samples.len() {
                break;
            }
        }
        prop_assert_eq!(bits(&*totals, |_| true), bits(&*alike, |_| true));
        prop_assert_eq!(totals.kendall_bounds(), alike.kendall_bounds());

        let mut doubled = Owned::fed(config, &samples);
        doubled.merge(&merged).unwrap();
        assert_bounds_hold(&doubled, &samples.repeat(2));
        let fixed = Owned::fed(config.with_fixed_bins(), &samples);
        assert_bounds_hold(&fixed, &samples);
        prop_assert_eq!(bits(&*merged, |it| !it.is_rank()), bits(&*fixed, |it| !it.is_rank()));
    }

    #[test]
    fn batching_changes_no_bit((scale, samples) in lives(), length in 1..700usize) {
        let (single, mut batched) = (Owned::fed(Config::new(scale), &samples), Owned::new(Config::new(scale)));
        samples.chunks(length).for_each(|batch| _ = batched.push_samples(batch).unwrap());
        prop_assert_eq!(batched, single);
    }

    #[test]
    fn a_window_keeps_hard_bounds_and_carries_on_after_a_load((scale, samples) in lives(), length in 1..200u32) {
        let config = Config::new(scale).with_window(length).with_window_table();
        let (early, late) = samples.split_at(samples.len() / 2);
        let mut loaded = reloaded(&Owned::fed(config, early));
        loaded.push_samples(late).unwrap();
        let window = Owned::fed(config, &samples);
        prop_assert_eq!(saved(&loaded), saved(&window));
        prop_assert_eq!(bits(&*loaded, |_| true), bits(&*window, |_| true));
        prop_assert_eq!(bits(&*reloaded(&window), |_| true), bits(&*window, |_| true));
        assert_bounds_hold(&window, &samples[samples.len().saturating_sub(length as usize)..]);
    }

    #[test]
    fn fixed_bins_ignore_order_and_merging((scale, mut samples) in lives()) {
        let config = Config::new(scale).with_fixed_bins();
        let whole = Owned::fed(config, &samples);
        samples.reverse();
        let (first, second) = samples.split_at(samples.len() / 3);
        let mut merged = Owned::fed(config, first);
        merged.merge(&Owned::fed(config, second)).unwrap();
        prop_assert_eq!(merged, whole);
    }
}

/// Every rank measure of the raw values, from a window that holds them all.
fn exact(scale: Scale, samples: &[(f32, f32)]) -> Owned {
    let mut window = Owned::new(Config::new(scale).with_window(samples.len() as u32));
    window.push_samples(samples).unwrap();
    window
}

fn timid(length: usize, centre: f32, noise: f32) -> Phase {
    Phase { length, centre, spread: 0.004, noise }
}

#[test]
fn a_timid_model_with_every_pair_in_order_is_perfect() {
    let (truth, prediction) = ([2.0, 5.0, 9.0, 14.0, 20.0], [6.6, 6.8, 7.0, 7.2, 7.6]);
    let evaluator = Owned::of(Scale::PHQ8, &truth, &prediction);
    let bounds = evaluator.kendall_bounds().unwrap();
    assert_eq!((evaluator.kendall_tau_b(), bounds.low, bounds.high), (Ok(1.0), 1.0, 1.0));

    let mut fixed = Owned::new(Config::new(Scale::PHQ8).with_fixed_bins());
    fixed.push_many(&truth, &prediction).unwrap();
    for (measure, value) in fixed.report().iter().filter(|(measure, _)| measure.is_rank()) {
        assert_eq!(value, Err(Status::BinsTooCoarse), "{measure}");
    }
    assert_eq!(fixed.kendall_bounds().unwrap().high, 1.0);
}

#[test]
fn every_rank_measure_speaks_for_the_raw_values() {
    for scale in
        [Scale::PHQ8, Scale::AFFECT, Scale::ordinal(0, 4), Scale::PHQ8.with_prediction_levels(60)]
    {
        let scale = scale.with_cutoff_level(scale.levels() / 2);
        for noise in [0.0, 0.8] {
            let samples = life(scale, &[timid(4000, 0.28, noise)], 7);
            let (binned, exact) =
                (Owned::fed(Config::new(scale), &samples), exact(scale, &samples));
            for measure in Measure::ALL.into_iter().filter(|measure| measure.is_rank()) {
                let error = binned.measure(measure).unwrap() - exact.measure(measure).unwrap();
                assert!(
                    error.abs() < 0.015,
                    "{measure} is off by {error} on {scale:?}, noise {noise}"
                );
            }
            let top = PrecisionAt::highest(K::Share(0.3))
                .with_threshold(f64::from(scale.min()) + 0.51 * scale.span());
            assert_near(binned.precision_at_k(&top), exact.precision_at_k(&top).unwrap(), 0.015);
        }
    }
}

#[test]
fn a_window_follows_a_model_whose_range_has_moved() {
    let bold = Phase { length: 3000, centre: 0.4, spread: 0.2, noise: 0.3 };
    for scale in [Scale::PHQ8, Scale::AFFECT] {
        let samples = life(scale, &[bold, timid(3000, 0.28, 0.3), timid(2500, 0.9, 0.3)], 3);
        let mut window = Owned::new(Config::new(scale).with_window(1000).with_window_table());
        for (end, part) in (1..).map(|at| 500 * at).zip(samples.chunks(500)) {
            window.push_samples(part).unwrap();
            let raw = exact(scale, &samples[end.max(1000) - 1000..end]);
            assert_near(window.kendall_tau_b(), raw.kendall_tau_b().unwrap(), 0.02);
            assert_near(window.spearman(), raw.spearman().unwrap(), 0.02);
        }
    }
}

#[test]
fn a_plateau_that_starts_late_is_a_tie() {
    let bold = Phase { length: 1000, centre: 0.4, spread: 0.2, noise: 0.3 };
    let stuck = |centre| Phase { length: 2000, centre, spread: 0.0, noise: 0.0 };
    let samples = life(Scale::PHQ8, &[bold, stuck(0.28), stuck(0.281)], 5);
    let raw = exact(Scale::PHQ8, &samples).kendall_tau_b().unwrap();
    let (config, mut merged) = (Config::new(Scale::PHQ8), Owned::new(Config::new(Scale::PHQ8)));
    samples.chunks(200).for_each(|part| merged.merge(&Owned::fed(config, part)).unwrap());
    assert_near(Owned::fed(config, &samples).kendall_tau_b(), raw, 0.01);
    assert_near(merged.kendall_tau_b(), raw, 0.01);
}

#[test]
fn values_that_the_steps_cannot_tell_apart_are_refused_and_not_tied() {
    let (scale, mut normal) = (Scale::ordinal(0, 1), normal(1));
    let latent: Vec<f32> = (0..500).map(|_| normal()).collect();
    let truth: Vec<f32> = latent.iter().map(|&value| f32::from(value > 0.0)).collect();
    let saturated = latent.iter().map(|value| (value - 30.0).exp()).collect::<Vec<_>>();
    let evaluator = Owned::of(scale, &truth, &saturated);
    assert_eq!(evaluator.kendall_tau_b(), Err(Status::BinsTooCoarse));
    let raw = slice::kendall_tau_b(&truth, &saturated, &mut vec![0; slice::scratch_words(500)]);
    assert!(raw.unwrap() <= evaluator.kendall_bounds().unwrap().high + 1e-12);
}

#[test]
fn wild_predictions_keep_their_order() {
    for centre in [40.0, -1000.0] {
        let samples =
            life(Scale::PHQ8, &[Phase { length: 2000, centre, spread: 3.0, noise: 0.5 }], 4);
        let evaluator = reloaded(&Owned::fed(Config::new(Scale::PHQ8), &samples));
        assert_eq!(evaluator.counters().wild_predictions, 2000);
        assert_near(
            evaluator.kendall_tau_b(),
            exact(Scale::PHQ8, &samples).kendall_tau_b().unwrap(),
            0.01,
        );
    }
}

#[test]
fn order_that_equal_bins_lost_is_refused_until_new_samples_outweigh_it() {
    let (config, scale) = (Config::new(Scale::PHQ8), Scale::PHQ8);
    let samples = life(scale, &[timid(60_000, 0.29, 0.6)], 9);
    let mut merged = Owned::new(config);
    merged.merge(&Owned::fed(config.with_fixed_bins(), &samples[..1000])).unwrap();
    merged.push_samples(&samples[1000..8000]).unwrap();
    assert_eq!(reloaded(&merged).kendall_tau_b(), Err(Status::BinsTooCoarse));
    merged.push_samples(&samples[8000..]).unwrap();
    assert_near(merged.kendall_tau_b(), exact(scale, &samples).kendall_tau_b().unwrap(), 0.05);
}

#[test]
fn gamma_is_close_or_refused_where_both_sides_mostly_tie() {
    let (scale, mut given) = (Scale::continuous(-1.0, 1.0, 10), 0);
    for seed in 0..100 {
        let (mut normal, rectified) = (normal(seed), |value: f32| 0.2 * (value - 2.0).max(0.0));
        let mut sample = |truth: f32| (rectified(truth), rectified(0.5 * truth + 0.87 * normal()));
        let mut truths = self::normal(seed + 100);
        let samples: Samples = (0..500).map(|_| sample(truths())).collect();
        let gamma = Owned::fed(Config::new(scale), &samples).gamma();
        if gamma != Err(Status::BinsTooCoarse) {
            assert_near(gamma, exact(scale, &samples).gamma().unwrap(), 0.05);
            given += 1;
        }
    }
    assert!(given >= 25, "{given}");
}

#[test]
fn coarse_bins_take_longer_to_outweigh_for_a_strong_model() {
    let (config, mut normal) = (Config::new(Scale::AFFECT), normal(3));
    let saturated = |_| {
        let truth = normal();
        ((0.3 * truth).clamp(-1.0, 1.0), libm::tanhf(3.0 * truth + 0.4 * normal()))
    };
    let samples: Samples = (0..10_000).map(saturated).collect();
    let merged = |old: usize| {
        let mut merged = Owned::fed(config, &samples[old..]);
        merged.merge(&Owned::fed(config.with_fixed_bins(), &samples[..old])).unwrap();
        merged.kendall_tau_b()
    };
    assert_eq!(merged(5000), Err(Status::BinsTooCoarse));
    assert_near(merged(1000), exact(Scale::AFFECT, &samples).kendall_tau_b().unwrap(), 0.03);
}

#[test]
fn a_few_samples_in_wide_bins_are_not_trusted_among_few_others() {
    let (config, scale) = (Config::new(Scale::PHQ8), Scale::PHQ8);
    let samples = life(scale, &[timid(1000, 0.29, 0.6)], 5);
    let mut merged = Owned::new(config);
    merged.merge(&Owned::fed(config.with_fixed_bins(), &samples[..3])).unwrap();
    merged.push_samples(&samples[3..56]).unwrap();
    assert_eq!(merged.kendall_tau_b(), Err(Status::BinsTooCoarse));
    merged.push_samples(&samples[56..]).unwrap();
    assert_near(merged.kendall_tau_b(), exact(scale, &samples).kendall_tau_b().unwrap(), 0.03);
}

#[test]
fn a_rectified_model_that_is_mostly_zero_is_ranked_or_refused() {
    let (config, scale) = (Config::new(Scale::PHQ8), Scale::PHQ8);
    for centre in [-0.002, -0.004, -0.008] {
        let mut samples = life(scale, &[timid(3000, centre, 0.5)], 11);
        samples.iter_mut().for_each(|sample| sample.1 = 10.0 * sample.1.max(0.0));
        let raw = exact(scale, &samples).kendall_tau_b().unwrap();
        assert_near(Owned::fed(config, &samples).kendall_tau_b(), raw, 0.01);

        let fixed = Owned::fed(config.with_fixed_bins(), &samples[..1000]);
        let mut merged = Owned::new(config);
        merged.merge(&fixed).unwrap();
        merged.push_samples(&samples[1000..]).unwrap();
        let early = exact(scale, &samples[..1000]).kendall_tau_b().unwrap();
        for (tau, raw) in [(fixed.kendall_tau_b(), early), (merged.kendall_tau_b(), raw)] {
            if tau != Err(Status::BinsTooCoarse) {
                assert_near(tau, raw, 0.05);
            }
        }
    }
}

#[test]
fn a_few_of_the_highest_are_refused_where_their_bin_is_mixed() {
    let samples = life(Scale::PHQ8, &[timid(20_000, 0.28, 3.0)], 2);
    let evaluator = Owned::fed(Config::new(Scale::PHQ8), &samples);
    assert_eq!(
        evaluator.precision_at_k(&PrecisionAt::highest(K::Count(5))),
        Err(Status::BinsTooCoarse)
    );
}

#[test]
fn finer_fixed_bins_refuse_bins_that_have_moved() {
    let config = Config::new(Scale::PHQ8.with_prediction_levels(60));
    let moved = Owned::fed(config, &[(1.0, 2.5), (3.0, 4.5)]);
    assert_eq!(Owned::new(config.with_fixed_bins()).merge(&moved), Err(Status::NotKept));
}

#[test]
fn the_two_zeros_tie_even_where_they_are_wild() {
    let config = Config::new(Scale::continuous(100.0, 101.0, 4));
    let [positive, negative] = [0.0, -0.0].map(|zero| {
        let mut evaluator = Owned::new(config);
        evaluator.push_many(&[100.1, 100.5, 100.9], &[0.0, zero, 100.7]).unwrap();
        (evaluator.pairs().unwrap().prediction_differs, evaluator.kendall_tau_b())
    });
    assert_eq!((negative, negative.0), (positive, 2.0));
}

/// A timid model's samples, from both ends inwards.
fn outside_in(centre: f32, spread: f32) -> Samples {
    let pair = |k: i32| [k, -k].map(|k| k as f32 / 200.0);
    (1..=200)
        .rev()
        .flat_map(pair)
        .map(|x| ((12.0 + 12.0 * x).round(), centre + spread * x))
        .collect()
}

#[test]
fn samples_from_both_ends_inwards_are_ranked_or_refused() {
    let mut refused = 0;
    for (centre, spread) in [(7.0, 0.2), (7.0, 0.7), (7.0, 1.2), (6.7, 0.3), (12.0, 3.0)] {
        let samples = outside_in(centre, spread);
        let (truth, prediction): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
        let exact = slice::kendall_tau_b(&truth, &prediction, &mut [0; 8192]).unwrap();
        let mut evaluator = Owned::new(Config::new(Scale::PHQ8));
        evaluator.push_many(&truth[..], &prediction[..]).unwrap();
        match evaluator.kendall_tau_b() {
            Ok(tau) => assert_near(Ok(tau), exact, 0.05),
            Err(status) => {
                assert_eq!(status, Status::BinsTooCoarse);
                assert!(spread > 0.2, "a model within one level must be ranked");
                refused += 1;
            }
        }
        assert_eq!(reloaded(&evaluator).kendall_tau_b(), evaluator.kendall_tau_b());
    }
    assert!(refused < 3);
}

#[test]
fn a_cut_among_wild_predictions_is_found() {
    let mut evaluator = Owned::new(Config::new(Scale::PHQ8));
    for rank in (0..1000).map(|index| index * 377 % 1000) {
        let prediction = if rank < 700 { rank as f32 / 30.0 } else { rank as f32 };
        evaluator.push((rank / 40) as f32, prediction).unwrap();
    }
    let top_tenth = PrecisionAt::highest(K::Share(0.1)).with_threshold(21.0);
    assert_eq!(evaluator.precision_at_k(&top_tenth), Ok(1.0));
}
