//! Snapshots that version 1 of the format wrote. Every release must open them: never remake them.

use std::fs;
use std::path::Path;

use crate::common::assert_near;
use crate::saved::{TAG, fed, load, mixed_samples, save, save_as};
use ordeval::{Config, Counters, Measure, Scale, Snapshot, SnapshotForm};
use serde_json::Value;

fn read(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/snapshots-v1").join(name))
        .unwrap()
}

/// Each fixture's name, and how it was made from `mixed_samples(0, 200)`.
fn fixtures() -> [(&'static str, Config, SnapshotForm); 8] {
    let (phq8, full) = (Config::new(Scale::PHQ8), SnapshotForm::Full);
    let continuous = Scale::continuous(-0.3, 24.0, 12).with_output_range(-2.0, 25.0);
    [
        ("sums-only", phq8, SnapshotForm::SumsOnly),
        ("ordinal", phq8, full),
        ("finer-predictions", Config::new(Scale::PHQ8.with_prediction_levels(100)), full),
        ("continuous", Config::new(continuous), full),
        ("intervals", phq8.with_intervals(), full),
        ("intervals-without-ranks", phq8.with_intervals().without_ranks(), full),
        ("window", phq8.with_window(50), full),
        ("window-table", phq8.with_window(50).with_window_table(), full),
    ]
}

#[test]
fn each_opens_with_its_expected_readings() {
    let expected: Value = serde_json::from_slice(&read("readings.json")).unwrap();
    for (name, ..) in fixtures() {
        let (bytes, expected) = (read(&format!("{name}.bin")), &expected[name]);
        let evaluator = load(&bytes).unwrap();
        assert_eq!(Snapshot::open(&bytes).unwrap().tag(), TAG);
        assert_eq!(
            evaluator.counters(),
            Counters { bad_truth: 4, bad_predictions: 4, wild_predictions: 4 }
        );
        assert_eq!(expected["count"], evaluator.count());
        for (key, value) in expected["measures"].as_object().unwrap() {
            assert_near(
                evaluator.measure(Measure::from_key(key).unwrap()),
                value.as_f64().unwrap(),
                1e-12,
            );
        }
    }
}

/// This fails if the fixed point, the bins or the hash of signs ever change their meaning.
#[test]
fn each_carries_on_as_an_evaluator_that_was_never_saved() {
    for (name, ..) in fixtures() {
        let mut loaded = load(&read(&format!("{name}.bin"))).unwrap();
        let mut unsaved = fed(*loaded.config(), &mixed_samples(0, 200));
        for evaluator in [&mut loaded, &mut unsaved] {
            evaluator.push_samples(&mixed_samples(1, 30)).unwrap();
        }
        assert_eq!(save(&loaded), save(&unsaved), "{name}");
    }
}

#[test]
fn this_cpu_writes_the_same_bytes() {
    for (name, config, form) in fixtures() {
        let bytes = save_as(&fed(config, &mixed_samples(0, 200)), form);
        assert_eq!(bytes, read(&format!("{name}.bin")), "{name}");
    }
}
