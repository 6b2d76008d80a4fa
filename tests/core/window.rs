//! A window against a fresh evaluator fed only its samples, and against naive pair counting.

use crate::common::*;
use ordeval::summary::Binning;
use ordeval::{Config, Measure, Scale, Snapshot, Status, slice};
use proptest::prelude::*;

fn windows(scale: Scale, length: usize) -> [Config; 3] {
    let window = Config::new(scale).with_window(length as u32);
    [window, window.with_window_table(), window.without_ranks()]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_window_equals_a_fresh_one_at_every_step((scale, mut samples) in streams(120), length in 1..40usize) {
        spoil(&mut samples, 11);
        for config in windows(scale, length) {
            let (mut evaluator, mut good) = (Owned::new(config), Samples::new());
            for &(truth, prediction) in &samples {
                if evaluator.push(truth, prediction).is_ok() {
                    good.push((truth, prediction));
                }
                let latest = &good[good.len().saturating_sub(length)..];
                prop_assert_eq!(evaluator.window_samples().collect::<Samples>(), latest);
                prop_assert_eq!(readings(&evaluator), readings(&Owned::fed(config, latest)));
            }
        }
    }

    #[test]
    fn ranks_are_those_of_the_raw_values((scale, samples) in streams(400), length in 1..200usize) {
        let [exact, table, _] = windows(scale, length).map(|config| Owned::fed(config, &samples));
        let latest = &samples[samples.len().saturating_sub(length)..];
        prop_assert_eq!(exact.binning(), Ok(Binning::Exact));
        prop_assert_eq!(exact.pair_kinds(), Ok(count_pairs(latest)));
        prop_assert_eq!([exact.kendall_tau_a().ok(), exact.kendall_tau_b().ok()], naive_tau(latest));
        if let Ok(tau) = exact.kendall_tau_b() {
            let bounds = table.kendall_bounds()?;
            prop_assert!(bounds.low - 1e-12 <= tau && tau <= bounds.high + 1e-12);
            assert_near(table.kendall_tau_b(), tau, 0.05);
        }
        let whole = Config::new(scale).with_fixed_bins();
        let fixed = Owned::fed(whole.with_window(length as u32).with_window_table(), &samples);
        prop_assert_eq!(readings(&fixed), readings(&Owned::fed(whole, latest)));
    }

    #[test]
    fn batches_and_merges_see_the_same_samples((scale, mut samples) in streams(300), length in 1..60usize, part in 1..300usize) {
        spoil(&mut samples, 7);
        for config in windows(scale, length) {
            let (mut single, mut batched) = (Owned::new(config), Owned::new(config));
            for chunk in samples.chunks(part) {
                chunk.iter().for_each(|&(truth, prediction)| _ = single.push(truth, prediction));
                batched.push_samples(chunk).unwrap();
                prop_assert_eq!((readings(&batched), batched.counters()), (readings(&single), single.counters()));
            }
            let mut whole = Owned::new(Config::new(scale));
            whole.merge(&single).unwrap();
            let latest: Samples = single.window_samples().collect();
            prop_assert_eq!(readings(&whole), readings(&Owned::fed(Config::new(scale), &latest)));
            prop_assert_eq!(whole.counters(), single.counters());
            single.reset();
            prop_assert!(single == Owned::new(config));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Such batches go by whole runs, and an exact window is then ranked by sorting.
    #[test]
    fn long_batches_leave_a_window_as_their_pushes_would(
        (scale, mut samples) in streams(5000),
        length in 500..1800usize,
        parts in prop::collection::vec(prop_oneof![1..200usize, 600..2500usize], 1..4),
        spoil_every in prop_oneof![3..20usize, 300..9000usize],
    ) {
        spoil(&mut samples, spoil_every);
        let everything = |evaluator: &Owned| {
            let measures = Measure::ALL.iter().map(|&measure| evaluator.measure(measure).map(f64::to_bits));
            let samples: Samples = evaluator.window_samples().collect();
            (measures.collect::<Vec<_>>(), readings(evaluator), evaluator.counters(), samples)
        };
        for config in windows(scale, length) {
            let (mut single, mut batched, mut rest) = (Owned::new(config), Owned::new(config), &samples[..]);
            for &part in parts.iter().cycle().take(8) {
                let chunk = rest.split_off(..part.min(rest.len())).unwrap();
                chunk.iter().for_each(|&(truth, prediction)| _ = single.push(truth, prediction));
                batched.push_samples(chunk).unwrap();
                prop_assert_eq!(everything(&batched), everything(&single));
            }
        }
    }
}

#[test]
fn a_long_batch_tells_neighbouring_floats_apart() {
    let step = |index: u32, steps: u32| f32::from_bits(0.5f32.to_bits() + index % steps);
    let samples: Samples = (0..700).map(|at| (-step(at, 11), step(at * at / 3, 7))).collect();
    let mut evaluator = Owned::new(Config::new(Scale::continuous(-1.0, 1.0, 4)).with_window(700));
    evaluator.push_samples(&samples).unwrap();
    assert_eq!(evaluator.pair_kinds(), Ok(count_pairs(&samples)));
}

#[test]
fn carries_are_taken_back_when_large_errors_leave() {
    let calm = vec![(3.0, 3.25); 1000];
    for config in windows(Scale::ordinal(0, 16), 1000) {
        let evaluator = Owned::fed(config, &[vec![(0.0, 80.0); 1500], calm.clone()].concat());
        assert_eq!(evaluator.rmse(), Ok(0.25));
        assert_eq!(readings(&evaluator), readings(&Owned::fed(config, &calm)));
    }
}

/// The lengths give several sizes of block, with a last one that is whole, short or nearly empty.
#[test]
fn long_windows_rank_as_arrays_do() {
    let scale = Scale::continuous(-1.0, 1.0, 4);
    let mut scratch = vec![0; slice::scratch_words(4100)];
    for (length, grain) in [(257, 1e6), (1000, 6.0), (1024, 1e6), (2500, 40.0), (4100, 1e6)] {
        let scattered =
            |at: usize| (at.wrapping_mul(at).wrapping_mul(7919) % 10_007) as f32 / 10_007.0;
        let on_grain = |value: f32| (value * grain).round() / grain;
        let samples: Samples = (0..3 * length)
            .map(|at| {
                let slow = (at as f32 / 300.0).sin();
                let truth = if at / length == 1 { scattered(at + 5) } else { slow };
                (on_grain(truth), on_grain(0.5 * truth + scattered(at)))
            })
            .collect();
        let mut evaluator = Owned::new(Config::new(scale).with_window(length as u32));
        for (index, chunk) in samples.chunks(length / 7).enumerate() {
            if index % 8 == 5 {
                evaluator.push_samples(chunk).unwrap();
            } else {
                chunk.iter().for_each(|&(x, y)| _ = evaluator.push(x, y).unwrap());
            }
            let (truth, prediction): (Vec<_>, Vec<_>) = evaluator.window_samples().unzip();
            let arrays = slice::correlations(&truth, &prediction, &mut scratch).unwrap();
            assert_eq!(evaluator.kendall_tau_b(), arrays.kendall_tau_b(), "{length}, {index}");
            assert_near(evaluator.spearman(), arrays.spearman().unwrap(), 1e-12);
        }
    }
}

#[test]
fn an_exact_window_loads_one_that_had_a_table() {
    let samples: Samples =
        (0..90).map(|at| ((at % 7) as f32, (at * at % 53) as f32 / 9.0)).collect();
    let [exact, table, unranked] = windows(Scale::PHQ8, 40);
    let mut bytes = vec![0; table.snapshot_max_size()];
    for config in [table, table.with_fixed_bins()] {
        let length = Owned::fed(config, &samples).save(&mut bytes).unwrap();
        let (snapshot, mut loaded) = (Snapshot::open(&bytes[..length]).unwrap(), Owned::new(exact));
        loaded.load(&snapshot).unwrap();
        assert_eq!(readings(&loaded), readings(&Owned::fed(exact, &samples)));
        for other in [unranked, exact.with_window(41)] {
            assert_eq!(Owned::new(other).load(&snapshot), Err(Status::SnapshotUnlikeConfig));
        }
    }
}
