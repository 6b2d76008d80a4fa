//! What a device's uploads, taken together, show of its sequence.
//!
//! Only the highest sequence counts, which is right while the sequence never restarts. A restart
//! shows as one number with two contents. It may also show as a higher number with fewer samples,
//! but so does a reset of the evaluator.

use std::fs;
use std::time::{Duration, SystemTime};

use super::upload::Upload;

/// Files that were copied together, or uploaded out of turn, are closer in time than this.
const MUCH_LATER: Duration = Duration::from_secs(3600);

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

/// One of the sorted `entries` whose file was written much later than that of the highest.
pub(super) fn late(entries: &[Entry]) -> Option<&Entry> {
    let written =
        |entry: &Entry| -> Option<SystemTime> { fs::metadata(&entry.name).ok()?.modified().ok() };
    let (highest, lower) = entries.split_last()?;
    let limit = written(highest)?.checked_add(MUCH_LATER)?;
    lower.iter().rfind(|entry| written(entry) > Some(limit))
}
