//! Fleets: totals against one evaluator, against groups, and against exact arithmetic.

use crate::common::{Owned, assert_near, seeded, spoil, streams, unranked};
use crate::saved::{configs, doubled, fed, mixed_samples, save, save_as};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use ordeval::measure::statistics::Statistics;
use ordeval::summary::Binning;
use ordeval::{
    Bands, Config, Evaluator, Groups, Measure, Result, Scale, Snapshot, SnapshotForm, Status,
    Summaries, Totals,
};
use proptest::prelude::*;

fn empty(memory: &mut Vec<u64>, config: Config) -> &mut Totals {
    *memory = vec![u64::MAX; config.totals_words()];
    Totals::init(memory, &config).unwrap()
}

fn bits(source: &(impl Summaries + ?Sized)) -> Vec<Result<u64>> {
    let measures = Measure::ALL.iter().map(|&measure| source.measure(measure));
    measures.chain([Ok(source.truth_mean())]).map(|value| value.map(f64::to_bits)).collect()
}

/// An evaluator that holds each sample as often as its weight says.
fn weighted(config: Config, samples: &[(f32, f32, u32)]) -> Owned {
    let mut evaluator = Owned::new(config);
    for bit in (0..32).rev() {
        let copy = evaluator.clone();
        evaluator.merge(&copy).unwrap();
        for &(truth, prediction, _) in samples.iter().filter(|sample| sample.2 >> bit & 1 == 1) {
            evaluator.push(truth, prediction).unwrap();
        }
    }
    evaluator
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn totals_read_as_one_evaluator_and_as_groups(
        (scale, mut samples) in streams(120),
        length in 1..60usize,
        every in prop_oneof![Just(1000), 3..30usize],
        ranks in prop::bool::weighted(0.8),
        fixed: bool,
    ) {
        spoil(&mut samples, every);
        let config = if ranks { Config::new(scale) } else { Config::new(scale).without_ranks() };
        let config = if fixed { config.with_fixed_bins() } else { config };
        let (mut memory, mut groups) = (Vec::new(), Groups::new());
        let totals = empty(&mut memory, config);
        for (index, samples) in samples.chunks(length).enumerate() {
            let (window, halves) = (config.with_window(60), Bands { cuts: [1, 0, 0, 0, 0, 0, 0, 0] });
            let rebanded = Config::new(scale.banded(halves));
            let rebanded = if fixed { rebanded.with_fixed_bins() } else { rebanded };
            let kinds = [config, config.with_intervals(), window, window.with_window_table(), rebanded];
            let kind = kinds[index % kinds.len()];
            let device = fed(kind, samples);
            match index % 2 {
                0 => totals.merge(&device).unwrap(),
                _ => totals.merge_snapshot(&Snapshot::open(&save(&device)).unwrap()).unwrap(),
            }
            prop_assert_eq!(groups.add(&*fed(config, samples)).is_ok(), !samples.is_empty());
        }
        let whole = fed(config, &samples);
        prop_assert_eq!(unranked(totals), unranked(&*whole));
        if !config.has_moving_bins() || whole.binning() == Ok(Binning::Exact) {
            prop_assert_eq!(bits(totals), bits(&*whole));
        } else if let Ok(tau) = whole.kendall_tau_b() {
            assert_near(totals.pooled(Measure::KendallTauB), tau, 0.02);
        }
        prop_assert_eq!((totals.count(), totals.counters()), (whole.count(), whole.counters()));
        prop_assert_eq!(totals.binning(), whole.binning());
        prop_assert_eq!(totals.devices(), samples.len().div_ceil(length) as u64);
        for measure in Measure::ALL {
            prop_assert_eq!(totals.mean(measure), groups.mean(measure));
            prop_assert_eq!(totals.within(measure), groups.within(measure));
        }
    }

    #[test]
    fn the_bits_still_match_in_a_full_evaluator((scale, mut samples) in streams(30)) {
        spoil(&mut samples, 7);
        let (config, mut memory) = (Config::new(scale), Vec::new());
        let (full, totals) = (doubled(fed(config, &samples)), empty(&mut memory, config));
        totals.merge(&full).unwrap();
        prop_assert_eq!(bits(totals), bits(&*full));
    }
}

#[test]
fn the_pooled_score_is_exact_on_both_sides_of_a_full_evaluator() {
    let config = Config::new(Scale::ordinal(0, 4));
    let samples = [(0.0, 1.0, 1 << 30), (3.0, 0.0, 1 << 20), (4.0, 4.0, (1 << 30) - (1 << 20) - 1)];
    let (mut memory, mut all) =
        (Vec::new(), samples.map(|(t, p, n)| (t as i64, p as i64, n.into())));
    let totals = empty(&mut memory, config);
    totals.merge(&weighted(config, &samples)).unwrap();
    for _ in 0..3 {
        assert_near(totals.pooled(Measure::KendallTauA), exact(&all)[2], 1e-15);
        totals.merge(&fed(config, &[(4.0, 4.0)])).unwrap();
        all[2].2 += 1;
    }
}

#[test]
fn a_line_or_a_spread_that_bins_hide_reads_as_in_an_evaluator() {
    let config = Config::new(Scale::continuous(0.0, 8.0, 2)).with_fixed_bins();
    let lines = [[(1.0, 1.5), (2.0, 2.5), (5.0, 5.5)], [(1.0, 7.0), (2.0, 6.0), (5.0, 3.0)]];
    let expected = [Ok(1.0), Ok(-1.0), Err(Status::BinsTooCoarse)];
    for (samples, tau) in
        lines.into_iter().chain([[(1.0, 2.0), (2.0, 2.5), (2.0, 1.0)]]).zip(expected)
    {
        let (device, mut memory) = (fed(config, &samples), Vec::new());
        let totals = empty(&mut memory, config);
        totals.merge(&device).unwrap();
        assert_eq!(device.kendall_tau_b(), tau);
        assert_eq!(bits(totals), bits(&*device));
    }
}

/// MSE, CCC and tau-a of weighted integer samples, in exact arithmetic.
fn exact(samples: &[(i64, i64, u64)]) -> [f64; 3] {
    let sum = |term: &dyn Fn(i64, i64) -> i64| -> BigInt {
        samples.iter().map(|&(t, p, weight)| BigInt::from(term(t, p)) * weight).sum()
    };
    let (count, errors) = (sum(&|_, _| 1), sum(&|t, p| (t - p) * (t - p)));
    let means = sum(&|t, _| t) * sum(&|_, p| p);
    let around = |&(a, b, weight): &(i64, i64, u64)| {
        sum(&|t, p| (t - a).signum() * (p - b).signum()) * weight
    };
    [
        (errors, count.clone()),
        (
            2 * (&count * sum(&|t, p| t * p) - &means),
            &count * sum(&|t, p| t * t + p * p) - 2 * means,
        ),
        (samples.iter().map(around).sum(), &count * (&count - 1)),
    ]
    .map(|(above, below)| BigRational::new(above, below).to_f64().unwrap())
}

#[test]
fn ten_thousand_devices_reach_a_million_million_extreme_samples() {
    // The span is 2^26 steps, and wild predictions count as -16 and 20: the largest possible.
    let config = Config::new(Scale::ordinal(0, 4));
    let (mut memory, mut all) = (Vec::new(), Vec::new());
    let totals = empty(&mut memory, config);
    let mut device_values = [0.0; 3];
    for kind in 0..10 {
        let weights = [40_000_000 - kind, 30_000_000 + 1000 * kind, 30_000_000 - 999 * kind];
        let samples = [(4.0, 3e38, weights[0]), (0.0, -3e38, weights[1]), (4.0, -3e38, weights[2])];
        let bytes = save(&weighted(config, &samples));
        for _ in 0..1000 {
            totals.merge_snapshot(&Snapshot::open(&bytes).unwrap()).unwrap();
        }
        let counted = samples.map(|(t, p, n)| (t as i64, if p > 0.0 { 20 } else { -16 }, n.into()));
        all.extend(counted.map(|(t, p, n)| (t, p, 1000 * n)));
        device_values.iter_mut().zip(exact(&counted)).for_each(|(sum, value)| *sum += value / 10.0);
    }
    assert_eq!((totals.devices(), totals.count()), (10_000, 1_000_000_000_000));
    let scatter = totals.spread().prediction_variance * (1e12 / config.scale().step()).powi(2);
    assert!(scatter > 2f64.powi(135));
    let measures = [Measure::Mse, Measure::Ccc, Measure::KendallTauA];
    for ((measure, pooled), mean) in measures.into_iter().zip(exact(&all)).zip(device_values) {
        assert_near(totals.pooled(measure), pooled, 1e-15 * pooled);
        assert_near(totals.mean(measure).map(|mean| mean.value), mean, 1e-12 * mean);
    }
    // With two values on each axis, these three are one measure.
    let pearson = totals.pooled(Measure::Pearson).unwrap();
    assert_near(totals.pooled(Measure::Spearman), pearson, 1e-15);
    assert_near(totals.within(Measure::Pearson), pearson, 1e-6);
    assert!(
        totals
            .report()
            .iter()
            .all(|(measure, value)| value.is_ok() == measure.exists_on(config.scale()))
    );
}

#[test]
fn one_odd_sample_shows_among_the_most_that_fit_and_one_more_is_refused() {
    let (config, mut memory) = (Config::new(Scale::ordinal(0, 4)), Vec::new());
    let totals = empty(&mut memory, config);
    while let room @ 2.. = Totals::CAPACITY - totals.count() {
        let count = (room - 1).min(Evaluator::CAPACITY) as u32;
        totals.merge(&weighted(config, &[(4.0, 20.0, count)])).unwrap();
    }
    assert_eq!(totals.pooled(Measure::Pearson), Err(Status::ConstantTruth));
    let odd = fed(config, &[(3.0, 2.0)]);
    assert_eq!(totals.merge(&odd), Ok(()));
    assert_near(totals.pooled(Measure::Pearson), 1.0, 1e-15);
    let [_, ccc, _] = exact(&[(4, 20, Totals::CAPACITY - 1), (3, 2, 1)]);
    assert_near(totals.pooled(Measure::Ccc), ccc, 1e-15 * ccc);

    let state = |totals: &Totals| (bits(totals), totals.devices(), totals.mean(Measure::Mae));
    let before = state(totals);
    assert_eq!(totals.merge(&odd), Err(Status::Full));
    assert_eq!((state(totals), totals.count()), (before, Totals::CAPACITY));
}

#[test]
fn no_figure_covers_only_some_devices() {
    let config = Config::new(Scale::PHQ8);
    let device = fed(config, &mixed_samples(0, 40));
    let (full, sums) = (save(&device), save_as(&device, SnapshotForm::SumsOnly));
    let (full, sums) = (Snapshot::open(&full).unwrap(), Snapshot::open(&sums).unwrap());
    let mut memory = Vec::new();

    let ranked = empty(&mut memory, config);
    assert_eq!(ranked.merge_snapshot(&full), Ok(()));
    assert_eq!(ranked.merge_snapshot(&sums), Err(Status::NotKept));
    assert_eq!(ranked.merge(&Owned::new(Config::new(Scale::PHQ9))), Err(Status::UnlikeScales));
    assert_eq!((ranked.devices(), bits(ranked)), (1, bits(&*device)));

    let unranked = empty(&mut memory, config.without_ranks());
    assert_eq!(unranked.merge_snapshot(&full).and(unranked.merge_snapshot(&sums)), Ok(()));
    assert_eq!((unranked.devices(), unranked.pooled(Measure::Ccc)), (2, device.ccc()));
    assert_eq!(unranked.pooled(Measure::Spearman), Err(Status::NotKept));
    assert_eq!(unranked.mean(Measure::Spearman), Err(Status::NotKept));
}

#[test]
fn memory_is_checked_and_can_be_moved() {
    for config in configs(Scale::PHQ8) {
        let mut memory = vec![0; config.totals_words()];
        assert_eq!(Totals::attach(&memory).err(), Some(Status::NotInitialised));
        assert_eq!(Totals::init(&mut memory[1..], &config).err(), Some(Status::ShortBuffer));
        Totals::init(&mut memory, &config).unwrap();
        Totals::attach_mut(&mut memory).unwrap().merge(&fed(config, &[(1.0, 3.0)])).unwrap();
        assert_eq!(Totals::attach(&memory.clone()).unwrap().pooled(Measure::Mae), Ok(2.0));
        assert_eq!(Evaluator::attach(&memory).err(), Some(Status::NotInitialised));
    }
    let invalid = Config::new(Scale::ordinal(3, 3));
    assert_eq!((invalid.totals_size(), invalid.snapshot_max_size()), (0, 0));
}
