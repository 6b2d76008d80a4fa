//! Snapshots: real ones, and forgeries that have a valid length and CRC.

use ordeval::{Config, Evaluator, SnapshotForm, SnapshotTag};

use crate::draw::Draw;
use crate::samples;

/// Where the counters, the count, each sum and the body start.
const FIELDS: [usize; 11] = [88, 96, 104, 112, 116, 124, 132, 140, 152, 164, 176];

const VERSION: usize = 4;
const FLAGS: usize = 60;
const BODY: usize = 176;
const FIXED_BINS: u32 = Config::new(ordeval::Scale::PHQ8).with_fixed_bins().flags();

/// An evaluator's memory, which is equal to another's if every byte is.
#[derive(Clone, PartialEq)]
pub struct Owned(pub Vec<u64>);

impl Owned {
    pub fn new(config: &Config) -> Self {
        let mut memory = vec![u64::MAX; config.words()];
        Evaluator::init(&mut memory, config).unwrap();
        Self(memory)
    }

    pub fn get(&self) -> &Evaluator {
        Evaluator::attach(&self.0).unwrap()
    }

    pub fn get_mut(&mut self) -> &mut Evaluator {
        Evaluator::attach_mut(&mut self.0).unwrap()
    }

    pub fn push_each(&mut self, samples: &[(f32, f32)]) {
        let evaluator = self.get_mut();
        for &(truth, prediction) in samples {
            evaluator.push_status(truth, prediction);
        }
    }

    /// Merges it with itself, if it is no window and there is room.
    pub fn double(&mut self) -> bool {
        let copy = self.clone();
        self.get_mut().merge(copy.get()).is_ok()
    }

    /// An evaluator that was fed, and perhaps doubled until it is nearly full.
    pub fn drawn(draw: &mut Draw, config: &Config) -> Self {
        let mut evaluator = Self::new(config);
        for _ in 0..=draw.below(3) {
            evaluator.push_each(&samples::batch(draw, config.scale(), 400));
            for _ in 0..draw.pick(&[0, 0, 0, 0, 1, 5, 31]) {
                evaluator.double();
            }
        }
        evaluator
    }
}

pub fn save(evaluator: &Evaluator, form: SnapshotForm, tag: &SnapshotTag) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.snapshot_size(form)];
    assert_eq!(evaluator.save_as(form, tag, &mut bytes), Ok(bytes.len()));
    assert!(bytes.len() <= evaluator.config().snapshot_max_size());
    bytes
}

/// Overwrites the last four bytes with the CRC of the rest.
pub fn repair_crc(bytes: &mut [u8]) {
    if let Some((content, crc)) = bytes.split_last_chunk_mut() {
        *crc = crc32fast::hash(content).to_le_bytes();
    }
}

/// Makes a snapshot's length and CRC right.
pub fn repair(bytes: &mut [u8]) {
    let length = bytes.len() as u32;
    if let Some(field) = bytes.get_mut(8..12) {
        field.copy_from_slice(&length.to_le_bytes());
    }
    repair_crc(bytes);
}

/// Makes a snapshot with fixed bins, which were the only kind then, one of version 1 if it can be.
pub fn to_version_1(bytes: &mut [u8], config: &Config) {
    let scale = config.scale();
    let are_nested = scale.prediction_levels().is_multiple_of(scale.levels());
    if !config.has_moving_bins() && are_nested && scale.chosen_cutoff_level() == 0 {
        bytes[VERSION] = 1;
        bytes[FLAGS] &= !FIXED_BINS as u8;
        repair(bytes);
    }
}

/// Alters the coarseness of moving bins, or their spans: the ends, and the samples in doubt.
pub fn alter_bins(draw: &mut Draw, bytes: &mut [u8], evaluator: &Evaluator) {
    const SPAN: usize = 16;
    let config = evaluator.config();
    if !config.has_moving_bins() {
        return;
    }
    let head = match (config.has_window(), config.has_intervals()) {
        (true, _) => BODY + 8 * evaluator.count() as usize,
        (false, true) => BODY + 9 + 72 * usize::from(bytes[BODY + 8]),
        (false, false) => BODY,
    };
    let spans = head + 9;
    let word = |bytes: &[u8], place: usize| {
        bytes.get(place..).and_then(<[u8]>::first_chunk).map_or(0, |it| i32::from_le_bytes(*it))
    };
    for _ in 0..=draw.below(4) {
        let span = spans + SPAN * draw.below(((bytes.len() - spans) / SPAN).min(120));
        let place = draw.pick(&[span + 8, span + 12, span, span + 4, head + 1, head + 5]);
        let value = match draw.below(4) {
            0 => 1 + draw.below(evaluator.count().min(256) as usize) as i32,
            1 => word(bytes, place).wrapping_add(i32::from(draw.byte() as i8) << draw.below(24)),
            // A neighbour's doubts carry on, or its end is met.
            2 => word(bytes, place.saturating_sub(SPAN)),
            _ => word(bytes, span + SPAN).wrapping_sub(1),
        };
        if let Some(field) = bytes.get_mut(place..place + 4) {
            field.copy_from_slice(&value.to_le_bytes());
        }
    }
    repair(bytes);
}

/// Alters a snapshot in ways that may keep it consistent. `other` has the same config.
pub fn alter(draw: &mut Draw, bytes: &mut Vec<u8>, other: &[u8]) {
    for _ in 0..=draw.below(4) {
        let place = if draw.one_in(2) { draw.below(bytes.len()) } else { draw.pick(&FIELDS) };
        let place = place.min(bytes.len());
        match draw.below(5) {
            0 | 1 => {
                let change = i128::from(draw.byte() as i8) << draw.below(90);
                let (rest, mut number) = (&mut bytes[place..], [0; 16]);
                let width = rest.len().min(16);
                number[..width].copy_from_slice(&rest[..width]);
                let number = i128::from_le_bytes(number).wrapping_add(change);
                rest[..width].copy_from_slice(&number.to_le_bytes()[..width]);
            }
            2 => drop(bytes.splice(place.., other.iter().skip(place).copied())),
            3 => {
                let copied = bytes.iter_mut().zip(other).skip(place).take(draw.below(80));
                copied.for_each(|(byte, theirs)| *byte = *theirs);
            }
            _ => draw.edit(bytes),
        }
    }
    repair(bytes);
}
