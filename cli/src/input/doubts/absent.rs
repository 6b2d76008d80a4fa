//! Says why a truth has no prediction.

use std::collections::HashSet;

use crate::input::join::{ABSENT, Matches};
use crate::input::labels::{SEPARATOR, without_extension};
use crate::input::number::Cell;
use crate::input::plan::Part;
use crate::input::sheet::Sheet;
use crate::input::time::TICKS;

/// Times this close, in [`TICKS`], may be one time rounded in two ways.
const NEAR: f64 = 1e3;

/// The message for a `row` of truth that has no prediction. `advice` is how to do without one.
pub fn explain(
    truth: &Sheet,
    row: u32,
    (predicted, matches): (&Sheet, &Matches),
    advice: &str,
) -> String {
    let start = format!("{}: {} has no prediction", truth.place(row), truth.key(row));
    if let Some(near) = near_miss(truth, row, predicted, matches) {
        let (place, key) = (predicted.place(near), predicted.key(near));
        return format!("{start}, but {place} has {key}. Write the keys alike");
    }
    let absent = matches.rows.iter().filter(|&&row| row == ABSENT).count();
    let stray = || {
        let taken: HashSet<_> = matches.rows.iter().collect();
        (0..predicted.rows).find(|row| !taken.contains(row))
    };
    if [matches.rows.len(), matches.without_truth].contains(&absent)
        && let Some(stray) = stray()
    {
        let (place, key) = (predicted.place(stray), predicted.key(stray));
        return format!(
            "{start}, and {key} at {place} has no truth, so the keys may not mean the same. Write them alike, or name others with --key"
        );
    }
    fn file(label: &[u8]) -> &[u8] {
        label.split(|&byte| byte == SEPARATOR).next().unwrap_or_default()
    }
    let wanted = truth.labels().raw(row).map(file).unwrap_or_default();
    if predicted.plan.label.first() == Some(&Part::File)
        && predicted.labels().names.names().all(|label| file(label) != wanted)
    {
        return format!(
            "{start}: {} has no file for '{}'. {advice}",
            predicted.name(),
            String::from_utf8_lossy(wanted)
        );
    }
    format!("{start} in {}. {advice}", predicted.name())
}

/// The unmatched prediction whose key is most like that of `row`, if any is much like it.
fn near_miss(truth: &Sheet, row: u32, predicted: &Sheet, matches: &Matches) -> Option<u32> {
    let mut is_taken = vec![false; predicted.rows as usize];
    for &found in matches.rows.iter().filter(|&&found| found != ABSENT) {
        is_taken[found as usize] = true;
    }
    let wanted = truth.labels().raw(row).map(loose);
    let is_alike: Vec<_> =
        predicted.labels().names.names().map(|name| Some(loose(name)) == wanted).collect();
    let time = truth.time(row);
    let tolerance = NEAR.max(time.abs() * f64::from(f32::EPSILON)).min(0.5 * TICKS);
    let distance = |other: u32| (predicted.time(other) - time).abs();
    (0..predicted.rows)
        .filter(|&other| !is_taken[other as usize] && distance(other) <= tolerance)
        .filter(|&other| *is_alike.get(predicted.labels().of(other) as usize).unwrap_or(&true))
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// A label's parts without case, a file's extension, leading zeros or a trailing `.0`.
fn loose(label: &[u8]) -> Vec<String> {
    let part = |part: &[u8]| {
        let text = without_extension(part);
        // Longer numbers lose digits as floats.
        let number = Cell::parse(text).number().filter(|number| number.abs() < 1e15);
        number.map_or_else(
            || String::from_utf8_lossy(text).to_lowercase(),
            |number| number.to_string(),
        )
    };
    label.split(|&byte| byte == SEPARATOR).map(part).collect()
}
