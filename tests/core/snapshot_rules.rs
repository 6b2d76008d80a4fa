//! Intact snapshots that each break one rule of the format, beside a neighbour that must open.

use crate::intervals::subjects;
use crate::saved::{fed, save};
use crate::snapshot_damage::{
    ABSOLUTE, BODY, COUNT, ERROR_SQUARED, LENGTH, altered, refusal, with_field,
};
use ordeval::{Config, SaveCursor, Scale, Snapshot, Status};
use zerocopy::FromZeros;

const INCONSISTENT: Option<Status> = Some(Status::SnapshotInconsistent);
const KIND: usize = 36;
const MINIMUM: usize = 40;

/// The sums and the sums of squares, in steps, of the truth, the prediction and the error's size.
fn of_sums(count: u32, sums: [i64; 3], squares: [i128; 3]) -> Vec<u8> {
    let mut fields = count.to_le_bytes().to_vec();
    fields.extend(sums.iter().flat_map(|sum| sum.to_le_bytes()));
    fields.extend(squares.iter().flat_map(|sum| sum.to_le_bytes().into_iter().take(12)));
    with_field(&save(&fed(Config::new(Scale::PHQ8).without_ranks(), &[])), COUNT, &fields)
}

#[test]
fn sums_must_be_those_of_integers() {
    let perfect = |count, sum, squares| of_sums(count, [sum, sum, 0], [squares, squares, 0]);
    for (why, bad, good) in [
        ("parity", perfect(2, 4, 9), perfect(2, 4, 10)),
        ("squares below the sum", perfect(8, 4, 2), perfect(8, 4, 4)),
        ("a truth below zero", perfect(2, 2, 6), perfect(2, 2, 4)),
        ("one that varies", of_sums(1, [0, 0, 2], [0, 4, 4]), of_sums(2, [0, 0, 2], [0, 2, 2])),
    ] {
        assert_eq!((refusal(&bad), refusal(&good)), (INCONSISTENT, None), "{why}");
    }
}

#[test]
fn sums_must_fit_the_bins_of_the_table() {
    let config = Config::new(Scale::continuous(0.0, 4.0, 4));
    let spliced = |sums: &[(f32, f32)], table: &[(f32, f32)]| {
        let [sums, table] = [sums, table].map(|samples| save(&fed(config, samples)));
        refusal(&with_field(&table, COUNT, &sums[COUNT..BODY]))
    };
    let ends = [(0.5, 0.5), (3.5, 3.5)];
    assert_eq!(spliced(&[(0.0, 0.0), (3.0, 3.0)], &ends), None);
    // The sum is possible, but a sample in the last bin has a square of at least 9.
    assert_eq!(spliced(&[(1.5, 1.5), (2.0, 2.0)], &ends), INCONSISTENT);

    let crossed = [(1.5, 2.5), (2.5, 1.5)];
    assert_eq!(spliced(&[(1.75, 2.75), (2.25, 1.25)], &crossed), None);
    // A constant cannot lie in two bins.
    assert_eq!(spliced(&[(2.0, 3.0), (2.0, 1.0)], &crossed), INCONSISTENT);
    assert_eq!(spliced(&[(1.0, 2.0), (3.0, 2.0)], &crossed), INCONSISTENT);
}

#[test]
fn each_sum_of_errors_must_be_that_of_the_rows() {
    let config = Config::new(Scale::PHQ8);
    for offset in [ABSOLUTE, ERROR_SQUARED] {
        let nudged = |config| {
            refusal(&altered(&save(&fed(config, &subjects(20))), |bytes| bytes[offset] ^= 2))
        };
        assert_eq!((nudged(config), nudged(config.without_ranks())), (INCONSISTENT, None));
    }
}

#[test]
fn an_unfinished_block_is_strictly_shorter_than_the_mean() {
    let config = Config::new(Scale::PHQ8).with_intervals().without_ranks();
    let bytes = save(&fed(config, &subjects(3)));
    let keeping = |kept: u8| {
        refusal(&altered(&bytes, |bytes| {
            bytes[BODY + 8] = kept;
            bytes.truncate(BODY + 9 + 72 * usize::from(kept));
        }))
    };
    assert_eq!((keeping(3), keeping(2)), (None, INCONSISTENT));
}

#[test]
fn a_value_has_only_one_spelling() {
    let config = Config::new(Scale::continuous(0.0, 4.0, 4)).with_window(3);
    let bytes = save(&fed(config, &[(0.0, 0.0)]));
    for offset in [MINIMUM, BODY, BODY + 4] {
        assert_eq!(refusal(&with_field(&bytes, offset, &0f32.to_le_bytes())), None);
        assert_eq!(refusal(&with_field(&bytes, offset, &(-0f32).to_le_bytes())), INCONSISTENT);
    }
    assert_eq!(refusal(&with_field(&bytes, KIND, &[3])), INCONSISTENT);
}

#[test]
fn a_stated_length_needs_the_magic_and_room_for_the_crc() {
    let mut bytes = save(&fed(Config::new(Scale::PHQ8), &[]));
    for (length, expected) in [(16, Ok(16)), (15, Err(Status::SnapshotDamaged))] {
        bytes[LENGTH] = length;
        assert_eq!(Snapshot::stated_length(&bytes[..12]), expected);
    }
    (bytes[0], bytes[LENGTH]) = (b'o', 200);
    assert_eq!(Snapshot::stated_length(&bytes), Err(Status::SnapshotDamaged));
}

#[test]
fn a_cursor_must_be_started() {
    let evaluator = fed(Config::new(Scale::PHQ8), &[]);
    let found = evaluator.save_next(&mut SaveCursor::new_zeroed(), &mut [0; 8]);
    assert_eq!(found, Err(Status::NotInitialised));
}

#[test]
fn a_snapshot_prints_its_tag_and_count() {
    let bytes = save(&fed(Config::new(Scale::PHQ8), &subjects(7)));
    let text = format!("{:?}", Snapshot::open(&bytes).unwrap());
    assert!(text.contains("sequence: 41") && text.contains("count: 7"), "{text}");
}

#[test]
fn the_largest_size_is_that_of_every_field_at_its_longest() {
    let (rows, columns) = (25, 75);
    let moving = Config::new(Scale::PHQ8.with_prediction_levels(75));
    let (config, bins) = (moving.with_fixed_bins(), 9 + 16 * columns);
    // Counts sum to under 2^31, so only seven cells can need a fifth byte.
    let row = 1 + columns * (1 + 4) + 1 + 5 + 9 + 13;
    let table = 5 + (columns * (1 + 5) + 1) + (rows * row + 1) + 7;
    assert_eq!(config.snapshot_max_size(), BODY + table + 4);
    assert_eq!(config.with_intervals().snapshot_max_size(), BODY + 9 + 15 * 72 + table + 4);
    assert_eq!(config.with_intervals().with_window(50).snapshot_max_size(), BODY + 50 * 8 + 4);
    assert_eq!(moving.snapshot_max_size(), BODY + bins + table + 4);
    let window = moving.with_window(50).with_window_table();
    assert_eq!(window.snapshot_max_size(), BODY + 50 * 8 + bins + 4);
}

#[test]
fn columns_are_checked_however_many_there_are() {
    for columns in [8, 128, 4096] {
        let scale = Scale::continuous(0.0, 8.0, 2).with_prediction_levels(columns);
        let config = Config::new(scale).with_fixed_bins();
        for prediction in [0.5, 2.5, 4.5, 7.5] {
            let bytes = save(&fed(config, &[(1.0, prediction)]));
            // After the rounded count and the one column's index comes its sign: make it 2.
            let signs = BODY + 2 + usize::from(bytes[BODY + 1] >> 7);
            let doubled = with_field(&bytes, signs, &[4]);
            assert_eq!((refusal(&bytes), refusal(&doubled)), (None, INCONSISTENT));
        }
    }
}
