//! Damaged snapshots, and altered ones whose CRC was repaired.

use crate::common::{Owned, samples_on, seeded};
use crate::saved::{configs, doubled, fed, load, mixed_samples, save};
use crc::{CRC_32_ISO_HDLC, Crc};
use ordeval::{Better, Bounds, Config, Evaluator, Measure, Scale, Snapshot, Status};
use proptest::prelude::*;

/// Offsets in the fixed head.
pub const VERSION: usize = 4;
pub const LENGTH: usize = 8;
pub const FLAGS: usize = 60;
pub const COUNT: usize = 112;
const TRUTH: usize = 116;
pub const ABSOLUTE: usize = 132;
const TRUTH_SQUARED: usize = 140;
pub const ERROR_SQUARED: usize = 164;
pub const BODY: usize = 176;

/// Changes all but the CRC, then makes the length and the CRC right again.
pub fn altered(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = bytes[..bytes.len() - 4].to_vec();
    change(&mut bytes);
    let length = bytes.len() as u32 + 4;
    bytes[LENGTH..][..4].copy_from_slice(&length.to_le_bytes());
    bytes.extend(Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&bytes).to_le_bytes());
    bytes
}

pub fn with_field(bytes: &[u8], offset: usize, value: &[u8]) -> Vec<u8> {
    altered(bytes, |bytes| bytes[offset..][..value.len()].copy_from_slice(value))
}

pub fn refusal(bytes: &[u8]) -> Option<Status> {
    Snapshot::open(bytes).err()
}

fn of_every_kind() -> impl Iterator<Item = Vec<u8>> {
    let kinds = [Scale::PHQ8, Scale::continuous(0.0, 24.0, 8)].into_iter().flat_map(configs);
    kinds.map(|config| save(&fed(config, &mixed_samples(0, 30))))
}

#[test]
fn every_truncation_extension_and_single_bit_flip_is_damage() {
    for mut bytes in of_every_kind() {
        assert_eq!(refusal(&bytes), None);
        for length in 0..bytes.len() {
            assert_eq!(refusal(&bytes[..length]), Some(Status::SnapshotDamaged));
        }
        for bit in 0..8 * bytes.len() {
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(refusal(&bytes), Some(Status::SnapshotDamaged));
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        bytes.push(0xFF);
        assert_eq!(refusal(&bytes), Some(Status::SnapshotDamaged));
        assert_eq!(Snapshot::stated_length(&bytes), Ok(bytes.len() - 1));
    }
}

#[test]
fn a_newer_version_is_told_from_damage_and_from_nonsense() {
    for bytes in of_every_kind() {
        assert_eq!(refusal(&with_field(&bytes, VERSION, &[3])), Some(Status::SnapshotTooNew));
        for nonsense in [
            with_field(&bytes, VERSION, &[0]),
            with_field(&bytes, FLAGS + 3, &[1]),
            altered(&bytes, |bytes| bytes.push(0)),
            altered(&bytes, |bytes| bytes.truncate(bytes.len() - 1)),
        ] {
            assert_eq!(refusal(&nonsense), Some(Status::SnapshotInconsistent));
        }
    }
}

#[test]
fn sums_that_contradict_each_other_are_refused() {
    // On this scale a level is 2^24 steps.
    let config = Config::new(Scale::ordinal(0, 4)).without_ranks();
    let bytes = save(&fed(config, &[(0.0, 1.0), (1.0, 1.0), (3.0, 2.0)]));
    let levels = |sum: i64| (sum << 24).to_le_bytes().to_vec();
    let squares = |sum: i128| (sum << 48).to_le_bytes()[..12].to_vec();
    assert_eq!(with_field(&bytes, TRUTH_SQUARED, &squares(10)), bytes);
    for (why, offset, value) in [
        ("sums of no samples", COUNT, vec![0]),
        ("one sample that varies", COUNT, vec![1]),
        ("more than an evaluator holds", COUNT + 3, vec![0x80]),
        ("a mean below the scale", TRUTH, levels(-4)),
        ("a negative variance", TRUTH_SQUARED, squares(5)),
        ("more variance than the scale has room for", TRUTH_SQUARED, squares(17)),
        ("a square's top bit", TRUTH_SQUARED + 11, vec![0x80]),
        ("squared errors without absolute ones", ABSOLUTE, levels(0)),
        ("MAE above RMSE", ABSOLUTE, levels(3)),
        ("an odd sum with even squares", TRUTH, vec![1]),
        ("a correlation above 1", ERROR_SQUARED, (3i128 << 47).to_le_bytes()[..12].to_vec()),
    ] {
        let found = refusal(&with_field(&bytes, offset, &value));
        assert_eq!(found, Some(Status::SnapshotInconsistent), "{why}");
    }
}

#[test]
fn tables_that_contradict_themselves_or_the_sums_are_refused() {
    let config = Config::new(Scale::ordinal(0, 2)).with_fixed_bins();
    let bytes = save(&fed(config, &[(0.0, 0.0), (1.0, 1.0), (1.0, 1.0)]));
    let table = |rounded: u8, columns: &[u8], second_row: &[u8]| {
        let first_row = [1, 1, 1, 0, 2, 0, 0];
        let body = [&[rounded], columns, &[0], &first_row, second_row, &[0]].concat();
        altered(&bytes, |bytes| drop(bytes.splice(BODY.., body)))
    };
    let (columns, row) = ([1, 2, 1, 4], [1, 2, 2, 0, 4, 0, 0]);
    assert_eq!(table(0, &columns, &row), bytes);
    for (why, altered) in [
        ("more rounded than there are", table(4, &columns, &row)),
        ("more in the table than the count", table(0, &[1, 2, 1, 6], &[1, 2, 3, 0, 6, 0, 0])),
        ("fewer in the table than the count", table(0, &[1, 2, 1, 2], &[1, 2, 1, 0, 2, 0, 0])),
        ("a column's signs above its count", table(3, &[1, 2, 1, 8], &row)),
        ("a column's signs of the wrong parity", table(3, &[1, 2, 1, 2], &row)),
        ("signs in an empty column", table(3, &[1, 2, 1, 4, 1, 4], &row)),
        ("a negative sign though none was rounded", table(0, &[1, 2], &row)),
        ("a negative sign for an ordinal truth", table(0, &columns, &[1, 2, 2, 0, 0, 0, 0])),
        ("errors at a level but none in all", table(3, &columns, &[1, 2, 2, 0, 4, 2, 2])),
        ("no errors off the diagonal", table(3, &[1, 2, 2, 4], &[1, 3, 2, 0, 4, 0, 0])),
        ("other truths than the sums have", table(0, &[1, 2, 2, 4], &[2, 3, 2, 0, 4, 0, 0])),
        ("a cell off the table", table(0, &columns, &[1, 4, 2, 0, 4, 0, 0])),
        ("a padded number", table(0, &columns, &[1, 2, 0x82, 0, 0, 4, 0, 0])),
    ] {
        assert_eq!(refusal(&altered), Some(Status::SnapshotInconsistent), "{why}");
    }
}

#[track_caller]
fn assert_possible(evaluator: &Evaluator) {
    let reach = 5.001 * evaluator.config().scale().span();
    for measure in Measure::ALL {
        let Ok(value) = evaluator.measure(measure) else { continue };
        let possible = match (measure, measure.better()) {
            (Measure::Mse, _) => 0.0..=reach * reach,
            (Measure::Nrmse, _) => 0.0..=5.001,
            (_, Better::Lower) => 0.0..=reach,
            (_, Better::NearerZero) => -reach..=reach,
            _ => -1.0 - 1e-9..=1.0 + 1e-9,
        };
        assert!(possible.contains(&value), "{measure} is {value}");
        if let Ok(Bounds { low, high }) = evaluator.interval(measure, 0.95) {
            assert!(low <= high && (high - low).is_finite(), "{measure} is in {low}..={high}");
        }
        if let Ok(chance) = evaluator.chance(measure) {
            assert!(possible.contains(&chance.score), "{measure} by chance is {chance:?}");
        }
    }
    if let (Ok(bias), Ok(mae), Ok(rmse)) = (evaluator.bias(), evaluator.mae(), evaluator.rmse()) {
        assert!(bias.abs() <= mae && mae <= rmse * (1.0 + 1e-12));
    }
    let spread = evaluator.spread();
    let variances = spread.truth_variance * spread.prediction_variance;
    assert!(spread.truth_variance >= 0.0 && spread.covariance.powi(2) <= variances * (1.0 + 1e-12));
    if let (Ok(tau), Ok(bounds)) = (evaluator.kendall_tau_b(), evaluator.kendall_bounds()) {
        assert!(
            -1.0 <= bounds.low && bounds.low <= tau && tau <= bounds.high && bounds.high <= 1.0
        );
    }
}

/// Whether it loads. If so, it must be as fit for use as any other evaluator.
fn loads_harmlessly(bytes: &[u8], more: &[(f32, f32)]) -> bool {
    let mut evaluator: Owned = match load(bytes) {
        Ok(evaluator) => evaluator,
        Err(status) => {
            assert_eq!(status, Status::SnapshotInconsistent);
            return false;
        }
    };
    // The stream's own tau, which is saved beside its checkpoints, is worked out afresh.
    assert!(
        evaluator.config().has_intervals()
            || save(&evaluator)[COUNT..].starts_with(&bytes[COUNT..bytes.len() - 4])
    );
    assert_possible(&evaluator);
    for &(truth, prediction) in more {
        evaluator.push_status(truth, prediction);
    }
    assert_possible(&load(&save(&evaluator)).unwrap());
    assert_possible(&load(&save(&doubled(evaluator))).unwrap());
    true
}

#[test]
fn checkpoints_that_contradict_the_stream_are_refused() {
    const CHECKPOINT: usize = 72;
    let config = Config::new(Scale::PHQ8).with_intervals().without_ranks();
    let bytes = save(&fed(config, &mixed_samples(0, 200)));
    let (first, last) = (BODY + 9, BODY + 9 + 14 * CHECKPOINT);
    let keeping = |kept: u8| {
        altered(&bytes, |bytes| {
            bytes[first - 1] = kept;
            bytes.truncate(first + usize::from(kept) * CHECKPOINT);
        })
    };
    assert_eq!(keeping(15), bytes);
    for (why, altered) in [
        ("a repeated checkpoint", with_field(&bytes, first, &bytes[first + CHECKPOINT..][..64])),
        ("checkpoints out of order", with_field(&bytes, last, &bytes[first..][..64])),
        ("a checkpoint past the end", with_field(&bytes, last + 1, &[1])),
        ("an overdue block", keeping(3)),
        ("a tau above 1", with_field(&bytes, BODY, &193f64.to_le_bytes())),
        ("a tau that is NaN", with_field(&bytes, first + 64, &f64::NAN.to_le_bytes())),
    ] {
        assert_eq!(refusal(&altered), Some(Status::SnapshotInconsistent), "{why}");
    }
}

#[test]
fn no_byte_can_be_altered_to_do_harm() {
    let scales =
        [Scale::ordinal(0, 24).with_prediction_levels(50), Scale::continuous(0.0, 24.0, 4)];
    let (mut loaded, mut refused) = (0, 0);
    for config in scales.into_iter().flat_map(configs) {
        // Intervals need more samples before they are defined.
        let count = if config.has_intervals() { 100 } else { 6 };
        let bytes = save(&fed(config, &mixed_samples(1, count)));
        for (offset, change) in (COUNT..bytes.len() - 4).flat_map(|at| [(at, 2), (at, 0x80)]) {
            let altered = altered(&bytes, |bytes| bytes[offset] ^= change);
            let loads = loads_harmlessly(&altered, &mixed_samples(2, 3));
            *(if loads { &mut loaded } else { &mut refused }) += 1;
        }
    }
    assert!(loaded > 100 && refused > loaded, "{loaded} loaded and {refused} were refused");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn nor_can_several_bytes_or_another_snapshots_body(
        kind in 0..9usize,
        streams in [samples_on(Scale::ordinal(0, 3), 6), samples_on(Scale::ordinal(0, 3), 6)],
        continuous in any::<bool>(),
        full in any::<bool>(),
        splice in prop::option::of(COUNT..BODY + 4),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..3),
    ) {
        let scale = if continuous { Scale::continuous(0.0, 3.0, 3) } else { Scale::ordinal(0, 3) };
        let [first, second] = streams.each_ref().map(|samples| {
            let evaluator = fed(configs(scale)[kind], samples);
            save(&if full { doubled(evaluator) } else { evaluator })
        });
        let bytes = altered(&first, |bytes| {
            if let Some(from) = splice.map(|from| from.min(BODY)) {
                bytes.splice(from.., second[from..second.len() - 4].iter().copied());
            }
            for (index, value) in changes {
                *index.get_mut(&mut bytes[COUNT..]) = value;
            }
        });
        let loads = loads_harmlessly(&bytes, &streams[1]);
        prop_assert!(loads || bytes != first);
    }
}
