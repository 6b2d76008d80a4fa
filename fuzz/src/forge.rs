//! Snapshots: real ones, and forgeries that have a valid length and CRC.

use ordeval::{Config, Evaluator, SnapshotForm, SnapshotTag};

use crate::draw::Draw;
use crate::samples;

/// Where the counters, the count, each sum and the body start.
const FIELDS: [usize; 11] = [88, 96, 104, 112, 116, 124, 132, 140, 152, 164, 176];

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
        for _ in 0..=draw.below(2) {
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
