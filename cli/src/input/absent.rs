//! Says why a truth has no prediction.

use std::path::Path;

use super::Cell;
use super::join::{ABSENT, Matches};
use super::labels::SEPARATOR;
use super::plan::{Part, Plan};
use super::sheet::{Sheet, TICKS};

/// Times this close, in [`TICKS`], may be one time rounded in two ways.
const NEAR: f64 = 1e3;

/// The message for a `row` of truth that has no prediction. `advice` is how to do without one.
pub(super) fn explain(
    (truth, plan, row): (&Sheet, &Plan, u32),
    (predicted, matches): (&Sheet, &Matches),
    advice: &str,
) -> String {
    let start = format!("{}: {} has no prediction", truth.place(row), truth.key(row));
    if let Some(near) = near_miss(truth, row, predicted, matches) {
        return format!(
            "{start}, but {} has {}. Write the keys alike, or give --by-position if the rows are in the same order",
            predicted.place(near),
            predicted.key(near)
        );
    }
    let Some(folder) = &predicted.folder else {
        return format!("{start} in {}. {advice}", predicted.files[0]);
    };
    let stem = |file| Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    if truth.folder.is_some() && plan.label.first() == Some(&Part::File) {
        let wanted = stem(&truth.files[truth.file_of(row)]);
        if !predicted.files.iter().any(|file| stem(file) == wanted) {
            return format!("{start}: {folder} has no file for '{wanted}'. {advice}");
        }
    }
    format!("{start} in {folder}. {advice}")
}

/// The unmatched prediction whose key is most like that of `row`, if any is much like it.
fn near_miss(truth: &Sheet, row: u32, predicted: &Sheet, matches: &Matches) -> Option<u32> {
    let mut is_taken = vec![false; predicted.rows as usize];
    for &found in matches.rows.iter().filter(|&&found| found != ABSENT) {
        is_taken[found as usize] = true;
    }
    let wanted = truth.labels.raw(row).map(loose);
    let is_alike: Vec<_> =
        predicted.labels.names.names().map(|name| Some(loose(name)) == wanted).collect();
    let time = truth.time(row);
    let tolerance = NEAR.max(time.abs() * f64::from(f32::EPSILON)).min(0.5 * TICKS);
    let distance = |other: u32| (predicted.time(other) - time).abs();
    (0..predicted.rows)
        .filter(|&other| !is_taken[other as usize] && distance(other) <= tolerance)
        .filter(|&other| *is_alike.get(predicted.labels.of(other) as usize).unwrap_or(&true))
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// A label's parts without case, a file's extension, leading zeros or a trailing `.0`.
fn loose(label: &[u8]) -> Vec<String> {
    let part = |part: &[u8]| {
        let text = String::from_utf8_lossy(part).to_lowercase();
        let text = match text.rsplit_once('.') {
            Some((stem, end)) if end.starts_with(char::is_alphabetic) => stem,
            _ => &text,
        };
        // Longer numbers lose digits as floats.
        let number = Cell::of(text).number().filter(|number| number.abs() < 1e15);
        number.map_or_else(|| text.into(), |number| number.to_string())
    };
    label.split(|&byte| byte == SEPARATOR).map(part).collect()
}
