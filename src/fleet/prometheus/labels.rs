//! Checks and writes labels, and the value after them.

use super::{Labelled, MAX_LABEL_LENGTH, MAX_LABELS};
use crate::base::output::Output;
use crate::{Result, Status};

fn all(instance: &impl Labelled) -> impl Iterator<Item = [&[u8]; 2]> {
    (0..MAX_LABELS).map_while(|index| instance.label(index))
}

/// To Prometheus, a label with an empty value is no label.
fn significant(instance: &impl Labelled) -> impl Iterator<Item = [&[u8]; 2]> {
    all(instance).filter(|[_, value]| !value.is_empty())
}

/// Prometheus keeps names that start with two underscores, and two more for its histograms.
fn is_name(name: &[u8]) -> bool {
    !matches!(name, [] | [b'0'..=b'9', ..] | [b'_', b'_', ..] | b"le" | b"quantile")
        && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_sound(instance: &impl Labelled) -> bool {
    instance.label(MAX_LABELS).is_none()
        && all(instance).enumerate().all(|(index, [name, value])| {
            name.len().max(value.len()) <= MAX_LABEL_LENGTH
                && is_name(name)
                && !(matches!(name, b"rule" | b"rule_index") && instance.monitor().is_some())
                && str::from_utf8(value).is_ok()
                && all(instance).take(index).all(|[earlier, _]| earlier != name)
        })
}

fn has_all_of(instance: &impl Labelled, other: &impl Labelled) -> bool {
    significant(other).all(|label| all(instance).any(|own| own == label))
}

/// The same for the same labels in any order: a sum of their FNV-1a hashes.
fn hash(instance: &impl Labelled) -> u32 {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let of_label = |[name, value]: [&[u8]; 2]| value.iter().fold(name.iter().fold(1, step), step);
    significant(instance).map(of_label).fold(0, u32::wrapping_add)
}

/// Refuses bad labels, and two instances that Prometheus could not tell apart.
#[inline(never)]
pub(super) fn check(instances: &[impl Labelled]) -> Result<()> {
    // Hosts have the stack to compare hashes first.
    let mut hashes = [0; crate::arch::sizes::LABEL_HASHES];
    let sound = instances.iter().enumerate().all(|(index, instance)| {
        let is_new = match hashes.get_mut(..=index).and_then(<[u32]>::split_last_mut) {
            Some((own, earlier)) => {
                *own = hash(instance);
                !earlier.contains(own)
            }
            None => false,
        };
        let same = |earlier| has_all_of(earlier, instance) && has_all_of(instance, earlier);
        is_sound(instance) && (is_new || !instances.iter().take(index).any(same))
    });
    if sound { Ok(()) } else { Err(Status::InvalidLabel) }
}

/// Writes an instance's labels, and then `more`.
#[inline(never)]
pub(super) fn write(instance: &impl Labelled, more: &[[&[u8]; 2]], text: &mut Output<'_>) {
    let mut opened = false;
    for [name, value] in significant(instance).chain(more.iter().copied()) {
        text.put(if core::mem::replace(&mut opened, true) { b"," } else { b"{" });
        text.put(name);
        text.put(b"=\"");
        for &byte in value {
            if matches!(byte, b'\\' | b'"' | b'\n') {
                text.put_byte(b'\\');
            }
            text.put_byte(if byte == b'\n' { b'n' } else { byte });
        }
        text.put(b"\"");
    }
    if opened {
        text.put(b"}");
    }
}

/// Ends a sample's line with a finite value, in the fewest digits that read back exactly.
#[inline(never)]
pub(super) fn put_value(value: f64, text: &mut Output<'_>) {
    let mut digits = zmij::Buffer::new();
    let digits = digits.format_finite(value).as_bytes();
    text.put(b" ");
    text.put(digits.strip_suffix(b".0").unwrap_or(digits));
    text.put(b"\n");
}
