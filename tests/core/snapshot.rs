//! Saving, loading and merging snapshots of real evaluators.

use crate::common::{Owned, readings, seeded, spoil, streams};
use crate::saved::{TAG, configs, doubled, fed, load, save, save_as};
use ordeval::summary::Binning;
use ordeval::{Config, Scale, Snapshot, SnapshotForm, SnapshotTag, Status};
use proptest::prelude::*;

/// A config of any kind, and samples for it of which a few are bad or wild.
fn cases() -> impl Strategy<Value = (Config, Vec<(f32, f32)>)> {
    let output =
        prop::option::weighted(0.2, prop::sample::select(vec![(-128.0, 127.0), (0.0, 1.0)]));
    (streams(200), output, any::<prop::sample::Index>(), prop_oneof![Just(1000), 5..40usize])
        .prop_map(|((scale, mut samples), output, kind, every)| {
            let scale = output.map_or(scale, |(low, high)| scale.with_output_range(low, high));
            spoil(&mut samples, every);
            (*kind.get(&configs(scale)), samples)
        })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_loaded_evaluator_carries_on_as_the_saved_one(
        (config, samples) in cases(),
        cut in 0..200usize,
    ) {
        let (before, after) = samples.split_at(cut.min(samples.len()));
        let mut saved = fed(config, before);
        let bytes = save(&saved);
        prop_assert!(bytes.len() <= config.snapshot_max_size());
        let snapshot = Snapshot::open(&bytes).unwrap();
        prop_assert_eq!((snapshot.config(), snapshot.tag()), (config, TAG));
        prop_assert_eq!((snapshot.count(), snapshot.counters()), (saved.count(), saved.counters()));

        let mut loaded = fed(config, after);
        loaded.load(&snapshot).unwrap();
        prop_assert_eq!(&save(&loaded), &bytes);
        for &(truth, prediction) in after {
            prop_assert_eq!(readings(&loaded), readings(&saved));
            prop_assert_eq!(loaded.push(truth, prediction), saved.push(truth, prediction));
        }
        prop_assert_eq!(save(&loaded), save(&saved));
        // A loaded window starts at another slot of its ring; all else matches to the byte.
        prop_assert!(config.has_window() || loaded == saved);
    }

    #[test]
    fn order_batching_and_merging_change_no_byte((scale, samples) in streams(300)) {
        let (moving, fixed) = (Config::new(scale), Config::new(scale).with_fixed_bins());
        let are_levels = fed(moving, &samples).binning() == Ok(Binning::Exact);
        let config = if are_levels { moving } else { fixed };
        let reversed: Vec<_> = samples.iter().rev().copied().collect();
        let (first, second) = reversed.split_at(samples.len() / 3);
        let mut other = Owned::new(config);
        other.push_samples(second).unwrap();
        other.merge(&fed(config, first)).unwrap();
        prop_assert_eq!(save(&other), save(&fed(config, &samples)));
    }

    #[test]
    fn chunks_of_any_size_give_the_same_bytes((config, samples) in cases(), size in 1..300usize) {
        let evaluator = fed(config, &samples);
        for form in [SnapshotForm::Full, SnapshotForm::SumsOnly] {
            let mut cursor = evaluator.save_begin(form, &TAG);
            let mut chunk = vec![0; size];
            for expected in save_as(&evaluator, form).chunks(size) {
                let length = evaluator.save_next(&mut cursor, &mut chunk).unwrap();
                prop_assert_eq!(&chunk[..length], expected);
            }
            prop_assert_eq!(evaluator.save_next(&mut cursor, &mut chunk), Ok(0));
        }
    }

    #[test]
    fn merging_bytes_is_merging_the_evaluator((config, samples) in cases()) {
        let (first, second) = samples.split_at(samples.len() / 3);
        let source = fed(config, second);
        let bytes = save(&source);
        for target in configs(*config.scale()) {
            let (mut direct, mut from_bytes) = (fed(target, first), fed(target, first));
            let outcome = from_bytes.merge_snapshot(&Snapshot::open(&bytes).unwrap());
            prop_assert_eq!(outcome, direct.merge(&source));
            prop_assert!(from_bytes == direct);
            prop_assert!(Snapshot::open(&save(&direct)).is_ok());
        }
    }

    #[test]
    fn the_sums_of_any_evaluator_fit_one_packet((config, samples) in cases()) {
        let evaluator = fed(config, &samples);
        let bytes = save_as(&evaluator, SnapshotForm::SumsOnly);
        prop_assert!(bytes.len() == Snapshot::SUMS_SIZE && bytes.len() <= 244);
        let loaded = load(&bytes).unwrap();
        prop_assert_eq!(loaded.config(), &Config::new(*config.scale()).without_ranks());
        prop_assert_eq!(loaded.errors(), evaluator.errors());
        prop_assert_eq!(loaded.spread(), evaluator.spread());
        prop_assert_eq!(loaded.counters(), evaluator.counters());
    }
}

#[test]
fn a_full_evaluator_of_extreme_samples_loads_within_the_largest_size() {
    for scale in [Scale::ordinal(0, 1), Scale::continuous(-1.0, 1.0, 2), Scale::ordinal(0, 200)] {
        let corners = [(0.0, 3e38), (1.0, -3e38), (1.0, 3e38), (0.0, -3e38)];
        for samples in [&corners[..1], &corners[..2], &corners[..]] {
            let config = Config::new(scale).with_intervals();
            let full = doubled(fed(config, samples));
            assert!(full.count() >= 1 << 30);
            let bytes = save(&full);
            assert!(bytes.len() <= config.snapshot_max_size());
            let mut loaded = load(&bytes).unwrap();
            assert!(loaded == full);
            assert_eq!(loaded.merge_snapshot(&Snapshot::open(&bytes).unwrap()), Err(Status::Full));
        }
    }
}

#[test]
fn values_at_the_edges_of_many_bins_load() {
    let scales = [
        Scale::ordinal(-7, 1016),
        Scale::continuous(-0.7, 0.1, 333),
        Scale::continuous(5000.0, 5001.0, 7),
    ];
    for scale in scales.map(|scale| scale.with_prediction_levels(3 * scale.levels())) {
        let width = scale.level_width() / 6.0;
        let edges = (0..=6 * scale.levels())
            .map(|at| (f64::from(scale.min()) + f64::from(at) * width) as f32);
        let near = edges.flat_map(|edge| [edge.next_down(), edge, edge.next_up()]);
        let samples: Vec<_> =
            near.flat_map(|value| [(value, value), (scale.max(), value)]).collect();
        let saved = fed(Config::new(scale), &samples);
        assert!(load(&save(&saved)).unwrap() == saved);
    }
}

#[test]
fn a_dense_table_stays_within_the_largest_size() {
    let moving = Config::new(Scale::PHQ8);
    for (config, columns) in [(moving.with_fixed_bins(), 25), (moving, 41)] {
        let prediction = |column: i32| 24.0 * column as f32 / (columns - 1) as f32;
        let cell = |cell: i32| ((cell / columns) as f32, prediction(cell % columns));
        let every_cell: Vec<_> = (0..25 * columns).map(cell).collect();
        let length = save(&doubled(fed(config, &every_cell))).len();
        let largest = config.snapshot_max_size();
        assert!(length <= largest && length > largest * 3 / 4, "{length} of {largest}");
        assert!(config.has_moving_bins() || length > largest * 9 / 10, "{length} of {largest}");
    }
}

#[test]
fn an_unlike_config_is_refused_but_other_bands_are_not() {
    let samples = [(1.0, 2.0), (5.0, 3.0)];
    let bytes = save(&fed(Config::new(Scale::PHQ8), &samples));
    let snapshot = Snapshot::open(&bytes).unwrap();
    let scales = [
        Scale::PHQ9,
        Scale::PHQ8.with_prediction_levels(50),
        Scale::PHQ8.with_output_range(0.0, 1.0),
        Scale::continuous(0.0, 24.0, 25),
    ];
    for config in configs(Scale::PHQ8).into_iter().skip(1).chain(scales.map(Config::new)) {
        let mut evaluator = fed(config, &samples[..1]);
        assert_eq!(evaluator.load(&snapshot), Err(Status::SnapshotUnlikeConfig));
        assert!(evaluator == fed(config, &samples[..1]));
    }
    let unbanded = Config::new(Scale::ordinal(0, 24));
    let mut evaluator = Owned::new(unbanded);
    assert_eq!(evaluator.load(&snapshot), Ok(()));
    assert!(evaluator == fed(unbanded, &samples));
}

#[test]
fn a_short_buffer_is_left_as_it_was() {
    let evaluator = fed(Config::new(Scale::PHQ8), &[(1.0, 2.0)]);
    let mut buffer = vec![7; evaluator.snapshot_size(SnapshotForm::Full) - 1];
    assert_eq!(evaluator.save(&mut buffer), Err(Status::ShortBuffer));
    assert!(buffer.iter().all(|&byte| byte == 7));
    buffer.push(7);
    assert_eq!(evaluator.save(&mut buffer), Ok(buffer.len()));
    assert_eq!(Snapshot::open(&buffer).unwrap().tag(), SnapshotTag::default());
}

#[test]
fn a_change_between_chunks_is_refused() {
    // The first push leaves this window's sums as they were, and only turns its ring.
    let config = Config::new(Scale::PHQ8).with_window(2);
    for (truth, prediction) in [(1.0, 2.0), (9.0, 9.0), (f32::NAN, 1.0)] {
        let mut evaluator = fed(config, &[(1.0, 2.0), (3.0, 4.0)]);
        let mut cursor = evaluator.save_begin(SnapshotForm::Full, &TAG);
        assert_eq!(evaluator.save_next(&mut cursor, &mut []), Err(Status::ShortBuffer));
        assert_eq!(evaluator.save_next(&mut cursor, &mut [0; 20]), Ok(20));
        evaluator.push_status(truth, prediction);
        assert_eq!(evaluator.save_next(&mut cursor, &mut [0; 20]), Err(Status::ChangedWhileSaving));
    }
}
