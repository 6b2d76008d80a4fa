//! What the tests of snapshots and totals share.

use ordeval::{Config, Evaluator, Result, Scale, Snapshot, SnapshotForm, SnapshotTag};

use crate::common::Owned;

pub const TAG: SnapshotTag =
    SnapshotTag { device: 0x0102_0304_0506_0708, model_version: 3, sequence: 41 };

/// One config of each kind, starting with the default.
pub fn configs(scale: Scale) -> [Config; 11] {
    let config = Config::new(scale);
    [
        config,
        config.without_ranks(),
        config.with_intervals(),
        config.with_independent_intervals(),
        config.with_intervals().without_ranks(),
        config.with_window(7),
        config.with_window(40).with_intervals(),
        config.with_window(20).with_window_table(),
        config.with_window(20).without_ranks(),
        config.with_fixed_bins(),
        config.with_window(20).with_window_table().with_fixed_bins(),
    ]
}

/// An evaluator that was offered these samples, good or bad.
pub fn fed(config: Config, samples: &[(f32, f32)]) -> Owned {
    let mut evaluator = Owned::new(config);
    for &(truth, prediction) in samples {
        evaluator.push_status(truth, prediction);
    }
    evaluator
}

/// Merges an evaluator with itself for as long as that fits.
pub fn doubled(mut evaluator: Owned) -> Owned {
    loop {
        let copy = evaluator.clone();
        if copy.count() == 0 || evaluator.merge(&copy).is_err() {
            return evaluator;
        }
    }
}

pub fn save_as(evaluator: &Evaluator, form: SnapshotForm) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.snapshot_size(form)];
    assert_eq!(evaluator.save_as(form, &TAG, &mut bytes), Ok(bytes.len()));
    bytes
}

pub fn save(evaluator: &Evaluator) -> Vec<u8> {
    save_as(evaluator, SnapshotForm::Full)
}

/// Loads a snapshot into a new evaluator of its own config.
pub fn load(bytes: &[u8]) -> Result<Owned> {
    let snapshot = Snapshot::open(bytes)?;
    let mut evaluator = Owned::new(snapshot.config());
    evaluator.load(&snapshot)?;
    Ok(evaluator)
}

/// Samples for a scale that runs from 0 to 24, with ties, real-valued and wild predictions, and
/// refusals. The fixtures were made from them, so they never change.
pub fn mixed_samples(seed: u32, count: u32) -> Vec<(f32, f32)> {
    let sample = |index: u32| {
        let truth = ((index * index + 7 * seed) % 25) as f32;
        match index % 50 {
            17 => (f32::NAN, 1.0),
            23 => (truth, f32::INFINITY),
            29 => (truth, 1e9),
            _ => (truth, truth + ((index * 5 + seed) % 13) as f32 * 0.75 - 4.5),
        }
    };
    (0..count).map(sample).collect()
}
