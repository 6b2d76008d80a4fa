//! Time buckets against a fresh evaluator fed only the samples in their span.

use ordeval::monitor::{Monitor, MonitorOptions};
use ordeval::prometheus::{self, Instance};
use ordeval::{Config, Counters, Evaluator, Measure, Result, Scale, Snapshot, Status};
use proptest::prelude::*;

use super::monitor;
use super::streams::Draws;
use crate::common::{Owned, assert_near, seeded, spoil, streams};

const PHQ8: Config = Config::new(Scale::PHQ8);
const DEFAULT: MonitorOptions = MonitorOptions::DEFAULT;

fn every_measure(evaluator: &Evaluator) -> [Result<u64>; Measure::COUNT] {
    Measure::ALL.map(|measure| evaluator.measure(measure).map(f64::to_bits))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_span_equals_a_fresh_run(
        (scale, mut samples) in streams(60),
        gaps in prop::collection::vec(prop_oneof![8 => 0..4u64, 1 => 0..60u64], 60),
        (buckets, ticks) in (2..6u32, 1..9u64),
        origin in prop::sample::select(vec![0, 1 << 40, u64::MAX - 4000]),
        (intervals, ranks) in (prop::bool::weighted(0.3), prop::bool::weighted(0.7)),
    ) {
        spoil(&mut samples, 7);
        let config = if ranks { Config::new(scale) } else { Config::new(scale).without_ranks() };
        let config = if intervals { config.with_intervals() } else { config };
        let mut monitor = monitor(config, DEFAULT.with_buckets(buckets, ticks));
        let (mut now, mut history) = (origin, Vec::new());
        let (mut lifetime, mut bad_predictions) = (Owned::new(config), 0);
        for ((truth, prediction), gap) in samples.into_iter().zip(gaps) {
            now += gap;
            if gap % 3 == 2 {
                monitor.tick(now).unwrap();
            } else {
                let alone = lifetime.push(truth, prediction);
                bad_predictions += u64::from(!prediction.is_finite());
                prop_assert_eq!(monitor.push(now, truth, prediction), alone);
                history.push((now / ticks, (truth, prediction)));
            }
            history.retain(|(bucket, _)| now / ticks - bucket < buckets.into());
            let mut fresh = Owned::new(config);
            fresh.push_samples(&history.iter().map(|entry| entry.1).collect::<Vec<_>>()).unwrap();
            let span = monitor.evaluator().unwrap();
            prop_assert_eq!(every_measure(span), every_measure(&fresh));
            prop_assert_eq!(span.counters(), Counters { bad_predictions, ..lifetime.counters() });
        }
    }
}

/// A step for each period would never end.
#[test]
fn the_longest_jump_empties_the_ring() {
    let mut monitor = monitor(PHQ8, DEFAULT.with_buckets(5, 1).with_rare_labels(5, 1));
    monitor.push(0, 1.0, 9.0).unwrap();
    monitor.push(u64::MAX, 1.0, 2.0).unwrap();
    assert_eq!(monitor.read(Measure::Mae), Ok(1.0));
    assert_eq!(monitor.label_interval(0..u64::MAX, 1.0), Err(Status::ExpiredLabel));
}

#[test]
fn loaded_samples_expire_with_their_bucket() {
    let mut bytes = [0; 4096];
    let length = Owned::fed(PHQ8, &[(1.0, 4.0)]).save(&mut bytes).unwrap();
    let snapshot = Snapshot::open(&bytes[..length]).unwrap();
    let mut monitor = monitor(PHQ8, DEFAULT.with_buckets(3, 10));
    monitor.push(995, 1.0, 20.0).unwrap();
    monitor.load(1000, &snapshot).unwrap();
    monitor.push(1029, 1.0, 2.0).unwrap();
    assert_eq!(monitor.read(Measure::Mae), Ok(2.0));
    monitor.tick(1030).unwrap();
    assert_eq!(monitor.read(Measure::Mae), Ok(1.0));
}

#[test]
fn bad_options_and_memory_are_refused() {
    let mut monitor = Monitor::new([0; 1000]);
    for (config, options) in [
        (PHQ8, DEFAULT.with_buckets(1, 10)),
        (PHQ8, DEFAULT.with_buckets(4097, 10)),
        (PHQ8, DEFAULT.with_buckets(2, 0)),
        (PHQ8, DEFAULT.with_buckets(0, 10)),
        (PHQ8.with_window(5), DEFAULT.with_buckets(2, 10)),
        (Config::new(Scale::ordinal(0, 4095)), DEFAULT.with_buckets(64, 10)),
        (PHQ8, DEFAULT.with_rare_labels(2, 0)),
        (PHQ8, DEFAULT.with_late_labels(u32::MAX)),
        (PHQ8, MonitorOptions { horizon: 15, ..DEFAULT }),
        (PHQ8, MonitorOptions { recent: u32::MAX, ..DEFAULT }),
        (PHQ8, MonitorOptions { min_coverage: f32::NAN, ..DEFAULT }),
        (PHQ8, MonitorOptions { stuck_tolerance: -1.0, ..DEFAULT }),
    ] {
        assert_eq!(monitor.init(&config, &options), Err(Status::InvalidConfig), "{options:?}");
        assert_eq!(options.size(&config), 0);
    }
    assert_eq!(monitor.init(&PHQ8, &DEFAULT.with_buckets(9, 1)), Err(Status::ShortBuffer));
    assert_eq!(monitor.push(0, 1.0, 1.0), Err(Status::NotInitialised));
}

#[test]
fn default_rules_judge_a_filled_ring_or_250_samples() {
    // The ticks between samples, and the first time at which RMSE's rule judges.
    for (gap, first) in [(1, Some(249)), (5, Some(540)), (20, Some(540)), (30, None)] {
        let mut monitor = monitor(PHQ8, DEFAULT.with_buckets(10, 60));
        // A silence that empties the ring starts the wait again.
        for start in [0, 6000] {
            let mut judged = None;
            for (time, truth) in (0..1200).step_by(gap).zip((0..25u8).map(f32::from).cycle()) {
                monitor.push(start + time, truth, 24.0 - truth).unwrap();
                judged =
                    judged.or((monitor.verdict(1).unwrap().reason == Status::Ok).then_some(time));
            }
            assert_eq!((judged, monitor.raised() & 0b110 == 0b110), (first, first.is_some()));
        }
    }
}

#[test]
fn prometheus_counters_outlast_their_buckets() {
    let mut monitor = monitor(PHQ8, DEFAULT.with_buckets(3, 10));
    for period in 1..=8 {
        for (truth, prediction) in [(99.0, 1.0), (1.0, f32::NAN), (1.0, 1e9)] {
            let _ = monitor.push(10 * period * period, truth, prediction);
        }
        let (instances, mut text) =
            ([Instance::new(monitor.evaluator().unwrap(), &[])], [0; 16384]);
        prometheus::write(&instances, &mut text).unwrap();
        let expected = format!("_total {period}\n");
        assert_eq!(String::from_utf8_lossy(&text).matches(&expected).count(), 3);
    }
    monitor.tick(9000).unwrap();
    let mut bytes = [0; 4096];
    let length = monitor.evaluator().unwrap().save(&mut bytes).unwrap();
    monitor.reset().unwrap();
    monitor.load(0, &Snapshot::open(&bytes[..length]).unwrap()).unwrap();
    assert_eq!(monitor.evaluator().unwrap().counters().wild_predictions, 8);
}

#[test]
fn ranks_stay_right_for_a_timid_model_long_after_its_range_has_moved() {
    for per_bucket in [1000, 5] {
        let mut monitor = monitor(PHQ8, DEFAULT.with_buckets(10, per_bucket));
        let (mut draws, mut samples) = (Draws::new(per_bucket), Vec::new());
        for time in 0..60 * per_bucket {
            let (z, middle) = (draws.normal(), [6.7, 15.2, 3.1][(time / per_bucket / 20) as usize]);
            let truth = (4.0 * libm::exp(0.8 * z) - 1.0).clamp(0.0, 24.0).round() as f32;
            let prediction = (middle + 0.1 * (0.8 * z + 0.6 * draws.normal())) as f32;
            monitor.push(time, truth, prediction).unwrap();
            samples.push((truth, prediction));
            if (time + 1) % (5 * per_bucket) == 0 {
                let held = &samples[samples.len().saturating_sub(10 * per_bucket as usize)..];
                let exact = Owned::fed(PHQ8.with_window(held.len() as u32), held);
                for measure in [Measure::KendallTauB, Measure::Spearman] {
                    assert_near(monitor.read(measure), exact.measure(measure).unwrap(), 0.05);
                }
            }
        }
    }
}
