//! What a device's uploads, taken together, show of its sequence.
//!
//! Only the highest sequence counts, which is right while the sequence never restarts. A restart
//! shows as one number with two contents. It may also show as a higher number with fewer samples,
//! but so does a reset of the evaluator.

use super::upload::Upload;

/// What is kept of an upload, whether or not it counts. They sort by sequence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub sequence: u64,
    pub name: String,
    samples: u64,
    /// The CRC of its sums-only form, which both forms share.
    content: Option<[u8; 4]>,
}

impl Entry {
    pub fn of(upload: &Upload) -> Self {
        Self {
            sequence: upload.tag.sequence,
            name: upload.name.clone(),
            samples: upload.snapshot().count(),
            content: upload.sums().ok().and_then(|sums| sums.last_chunk().copied()),
        }
    }
}

/// Two of the sorted `entries` that have one sequence and different samples.
pub(super) fn restart(entries: &[Entry]) -> Option<[&Entry; 2]> {
    neighbours(entries).find(|[a, b]| a.sequence == b.sequence && a.content != b.content)
}

/// The last two of the sorted `entries` of which the higher has fewer samples.
pub(super) fn fall(entries: &[Entry]) -> Option<[&Entry; 2]> {
    neighbours(entries).rfind(|[lower, higher]| higher.samples < lower.samples)
}

fn neighbours(entries: &[Entry]) -> impl DoubleEndedIterator<Item = [&Entry; 2]> {
    entries.windows(2).map(|pair| [&pair[0], &pair[1]])
}
