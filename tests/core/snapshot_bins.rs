//! Intact snapshots that each break one rule of version 2, beside a neighbour that must open.

use ordeval::{Config, Scale, Status};

use crate::saved::{fed, save};
use crate::snapshot_damage::{BODY, FLAGS, VERSION, altered, refusal, with_field};

const INCONSISTENT: Option<Status> = Some(Status::SnapshotInconsistent);
const CONFIG: Config = Config::new(Scale::ordinal(0, 2));
/// The steps in one of its levels, and its bins.
const LEVEL: i32 = 1 << 25;
const BINS: usize = 41;
const SAMPLES: [(f32, f32); 4] = [(0.0, -0.25), (1.0, 1.125), (1.0, 1.25), (2.0, 2.25)];
/// The fields of a span.
const LOW: usize = 0;
const HIGH: usize = 1;
const ABOVE: usize = 2;
const BELOW: usize = 3;

/// A snapshot of [`SAMPLES`], and the offset of its bins.
struct Saved(Vec<u8>, usize);

impl Saved {
    fn stream() -> Self {
        Self(save(&fed(CONFIG, &SAMPLES)), BODY)
    }

    fn window() -> Self {
        Self(save(&fed(CONFIG.with_window(4).with_window_table(), &SAMPLES)), BODY + 4 * 8)
    }

    fn offset(&self, bin: usize, field: usize) -> usize {
        self.1 + 9 + 16 * bin + 4 * field
    }

    /// The bin of a sample's prediction.
    fn bin(&self, sample: usize) -> usize {
        let steps = ((SAMPLES[sample].1 * LEVEL as f32) as i32).to_le_bytes();
        (0..BINS).find(|&bin| self.0[self.offset(bin, LOW)..][..4] == steps).unwrap()
    }

    /// The refusal with some fields of one span changed.
    fn with(&self, bin: usize, fields: &[usize], value: i32) -> Option<Status> {
        refusal(&altered(&self.0, |bytes| {
            for &field in fields {
                bytes[self.offset(bin, field)..][..4].copy_from_slice(&value.to_le_bytes());
            }
        }))
    }
}

#[test]
fn spans_rise_within_one_level_or_are_parked() {
    for saved in [Saved::stream(), Saved::window()] {
        let (first, second, point) = (saved.bin(1), saved.bin(2), &[LOW, HIGH][..]);
        let lowest = -8 * LEVEL - (1 << 29);
        for (why, bin, fields, bad, good) in [
            ("an overlap", first, &[HIGH][..], 5 * LEVEL / 4, 5 * LEVEL / 4 - 1),
            ("ends the wrong way round", first, &[HIGH], 9 * LEVEL / 8 - 1, 9 * LEVEL / 8),
            ("two levels", second, &[HIGH], 3 * LEVEL / 2, 3 * LEVEL / 2 - 1),
            ("below any prediction", 0, &[LOW], lowest - 1, lowest),
            ("parked but not a point", BINS - 1, &[HIGH], (1 << 30) + 41, (1 << 30) + 40),
            ("parked too high", BINS - 1, point, 3 << 29, (3 << 29) - 1),
            ("parked too low", saved.bin(3) + 1, point, (1 << 30) - 1, 1 << 30),
        ] {
            let found = [bad, good].map(|value| saved.with(bin, fields, value));
            assert_eq!(found, [INCONSISTENT, None], "{why}");
        }
    }
}

#[test]
fn a_parked_bin_holds_nothing() {
    let saved = Saved::stream();
    let found = [1 << 30, 10 * LEVEL].map(|steps| saved.with(saved.bin(3), &[LOW, HIGH], steps));
    assert_eq!(found, [INCONSISTENT, None]);
}

#[test]
fn doubts_are_of_samples_that_exist_within_one_level_of_a_stream() {
    let (stream, window) = (Saved::stream(), Saved::window());
    for side in [ABOVE, BELOW] {
        assert_eq!(stream.with(stream.bin(1), &[side], 1), None);
        assert_eq!(stream.with(stream.bin(1), &[side], 2), INCONSISTENT, "too many");
        assert_eq!(stream.with(stream.bin(2), &[side], 1), INCONSISTENT, "across levels");
        assert_eq!(window.with(window.bin(1), &[side], 1), INCONSISTENT, "in a window");
    }
}

#[test]
fn coarseness_is_bounded_and_only_in_a_stream_whose_bins_have_moved() {
    let levels = Saved(save(&fed(CONFIG, &[(1.0, 1.0)])), BODY);
    for (Saved(bytes, bins), most) in
        [(Saved::stream(), 512 * 4u64), (Saved::window(), 0), (levels, 0)]
    {
        let with =
            |coarseness: u64| refusal(&with_field(&bytes, bins + 1, &coarseness.to_le_bytes()));
        assert_eq!([most + 1, most].map(with), [INCONSISTENT, None]);
    }
}

#[test]
fn spans_are_there_exactly_if_bins_have_moved() {
    let without_spans = |Saved(bytes, bins): &Saved, spans: usize| {
        refusal(&altered(bytes, |bytes| {
            bytes[*bins] = 0;
            bytes.drain(bins + 9..bins + 9 + 16 * spans);
        }))
    };
    let moved = Saved::stream();
    assert_eq!(without_spans(&moved, BINS), INCONSISTENT);
    let window = Config::new(Scale::continuous(0.0, 2.0, 2)).with_window(4).with_window_table();
    assert_eq!(without_spans(&Saved(save(&fed(window, &[])), BODY), 2 * BINS), INCONSISTENT);

    let spans = &moved.0[moved.offset(0, LOW)..moved.offset(BINS, LOW)];
    let needless = altered(&save(&fed(CONFIG, &[])), |bytes| {
        bytes[BODY] = 1;
        bytes.splice(BODY + 9..BODY + 9, spans.iter().copied());
    });
    assert_eq!(refusal(&needless), INCONSISTENT);
    for Saved(bytes, bins) in [moved, Saved::window()] {
        assert_eq!(refusal(&with_field(&bytes, bins, &[2])), INCONSISTENT);
        for length in [bins + 8, bins + 9 + 16 * BINS - 1] {
            assert_eq!(refusal(&altered(&bytes, |bytes| bytes.truncate(length))), INCONSISTENT);
        }
    }
}

#[test]
fn only_the_first_row_of_a_level_has_errors() {
    let bytes =
        save(&fed(Config::new(Scale::continuous(0.0, 4.0, 2)), &[(0.5, 0.75), (1.0, 1.25)]));
    // The last row ends in its two sums of errors, before the end of the list and the CRC.
    for offset in [bytes.len() - 7, bytes.len() - 6] {
        assert_eq!(
            [1, 0].map(|sum| refusal(&with_field(&bytes, offset, &[sum]))),
            [INCONSISTENT, None]
        );
    }
}

#[test]
fn version_1_has_no_flag_for_fixed_bins_and_its_columns_nest_in_the_levels() {
    let as_version_1 = |config| with_field(&save(&fed(config, &SAMPLES)), VERSION, &[1]);
    let flagged = as_version_1(CONFIG.with_fixed_bins());
    assert_eq!(refusal(&flagged), INCONSISTENT);
    assert_eq!(refusal(&with_field(&flagged, FLAGS, &[0])), None);

    let sums =
        |columns| Config::new(CONFIG.scale().with_prediction_levels(columns)).without_ranks();
    assert_eq!([7, 6].map(|columns| refusal(&as_version_1(sums(columns)))), [INCONSISTENT, None]);
}
