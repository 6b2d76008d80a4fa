//! Merging and saving choose their methods by a table's size and how full it is. Each must leave
//! the bytes that single pushes do, or with moving bins every measure but the ranks.

use crc::{CRC_32_ISO_HDLC, Crc};
use ordeval::{Config, Scale, Snapshot, SnapshotForm, SnapshotTag, Status};

use crate::common::{Owned, Samples, unranked};

/// Around the widths of a vector, a strip of counts and a strip of checked columns.
fn configs() -> impl Iterator<Item = Config> {
    let square = [2, 8, 9, 31, 32, 33, 64, 65, 97, 200].map(|levels| (levels, levels));
    square.into_iter().chain([(4, 1024), (5, 1025), (3, 3000)]).flat_map(|(rows, columns)| {
        [Scale::ordinal(0, rows as i32 - 1), Scale::continuous(0.0, (rows - 1) as f32, rows)]
            .map(|scale| Config::new(scale.with_prediction_levels(columns)))
    })
}

/// Samples all over the table, from its last cell on, many of them repeated.
fn samples(config: &Config, length: u32, seed: u32) -> Samples {
    let rows = config.scale().levels();
    let sample = |index: u32| {
        let mixed = (index / 3 * seed).wrapping_mul(0x9E37_79B1);
        let share = 1.0 - (mixed >> 20) as f32 / 4095.0;
        ((rows - 1 - (mixed >> 7) % rows) as f32, share * (rows - 1) as f32)
    };
    (0..length).map(sample).collect()
}

fn pushed(config: Config, parts: &[&Samples]) -> Owned {
    let mut evaluator = Owned::new(config);
    for &(truth, prediction) in parts.iter().copied().flatten() {
        evaluator.push(truth, prediction).unwrap();
    }
    evaluator
}

fn saved(evaluator: &Owned) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.snapshot_size(SnapshotForm::Full)];
    assert_eq!(evaluator.save(&mut bytes), Ok(bytes.len()));
    bytes
}

#[test]
fn merges_and_loads_leave_the_bytes_of_pushes() {
    for config in configs().flat_map(|config| [config, config.with_fixed_bins()]) {
        for length in [0, 1, 7, 100, 6000] {
            let (ours, theirs) = (samples(&config, 50, 7), samples(&config, length, 1));
            let (device, both) = (pushed(config, &[&theirs]), pushed(config, &[&ours, &theirs]));
            let bytes = saved(&device);
            let snapshot = Snapshot::open(&bytes).unwrap();

            let mut merged = pushed(config, &[&ours]);
            merged.merge(&device).unwrap();
            assert!(config.has_moving_bins() || merged == both, "merging {length} into {config:?}");
            assert_eq!(unranked(&*merged), unranked(&*both), "merging {length} into {config:?}");
            let mut from_bytes = pushed(config, &[&ours]);
            from_bytes.merge_snapshot(&snapshot).unwrap();
            assert!(from_bytes == merged, "merging {length} saved into {config:?}");
            merged.load(&snapshot).unwrap();
            assert!(merged.0 == device.0, "loading {length} into {config:?}");
        }
    }
}

#[test]
fn windows_merge_and_load_as_their_samples_do() {
    for (window, length) in [(5, 3), (100, 170), (1500, 1000), (1500, 2222)] {
        let whole = Config::new(Scale::continuous(0.0, 24.0, 25));
        let mut samples = samples(&whole, length, 1);
        samples.iter_mut().step_by(41).for_each(|sample| sample.1 = 1e9);
        let kept = samples[length.saturating_sub(window) as usize..].to_vec();
        for config in [whole.with_window(window), whole.with_window(window).with_window_table()] {
            let device = pushed(config, &[&samples]);
            let bytes = saved(&device);
            let snapshot = Snapshot::open(&bytes).unwrap();
            let (mut merged, mut from_bytes) = (Owned::new(whole), Owned::new(whole));
            merged.merge(&device).unwrap();
            from_bytes.merge_snapshot(&snapshot).unwrap();
            assert!(merged.0 == from_bytes.0);
            for other in [whole.without_ranks(), whole.with_intervals()] {
                let (mut merged, mut from_bytes) = (Owned::new(other), Owned::new(other));
                merged.merge(&device).unwrap();
                from_bytes.merge_snapshot(&snapshot).unwrap();
                assert!(merged.0 == from_bytes.0, "{config:?} into {other:?}");
            }
            assert_eq!(merged.counters(), device.counters());
            let values = |of: &Owned| of.report().values.map(f64::to_bits);
            assert_eq!(values(&merged), values(&pushed(whole, &[&kept])));

            let mut loaded = pushed(config, &[&kept]);
            loaded.load(&snapshot).unwrap();
            assert_eq!((saved(&loaded), values(&loaded)), (bytes, values(&device)));
        }
    }
}

#[test]
fn chunks_of_any_length_are_the_whole_snapshot() {
    for config in configs() {
        let device = pushed(config, &[&samples(&config, 3000, 1)]);
        let whole = saved(&device);
        for length in [1, 3, 177, whole.len() - 2] {
            let mut cursor = device.save_begin(SnapshotForm::Full, &SnapshotTag::default());
            let mut bytes = vec![0; cursor.length()];
            for chunk in bytes.chunks_mut(length) {
                assert_eq!(device.save_next(&mut cursor, chunk), Ok(chunk.len()));
            }
            assert!(bytes == whole, "chunks of {length} from {config:?}");
        }
    }
}

#[test]
fn the_signs_of_every_column_are_checked() {
    for columns in [64, 128, 1024, 2048, 3072] {
        let scale = Scale::continuous(0.0, 1.0, 2).with_prediction_levels(columns);
        let mut bytes = saved(&pushed(Config::new(scale).with_fixed_bins(), &[&vec![(0.0, 1.0)]]));
        bytes.truncate(bytes.len() - 4);
        // After the head, the rounded count and the step to the last column comes its sum of signs.
        let signs = 176 + 1 + if columns < 128 { 1 } else { 2 };
        for (zigzag, refusal) in [(bytes[signs], None), (6, Some(Status::SnapshotInconsistent))] {
            bytes[signs] = zigzag;
            let crc = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&bytes).to_le_bytes();
            assert_eq!(Snapshot::open(&[&bytes[..], &crc].concat()).err(), refusal);
        }
    }
}
