//! Says why a truth has no prediction.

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
    predicted: &Sheet,
    matches: &Matches,
    advice: &str,
) -> String {
    let start = format!("{}: {} has no prediction", truth.place(row), truth.key(row));
    let mut is_taken = vec![false; predicted.rows as usize];
    matches.rows.iter().filter(|&&at| at != ABSENT).for_each(|&at| is_taken[at as usize] = true);
    let mut strays = (0..predicted.rows).filter(|&other| !is_taken[other as usize]);
    let (wanted, time) = (loose(truth.labels().raw(row)), truth.time(row));
    let tolerance = NEAR.max(time.abs() * f64::from(f32::EPSILON)).min(0.5 * TICKS);
    let is_near = |&other: &u32| {
        (predicted.time(other) - time).abs() <= tolerance
            && loose(predicted.labels().raw(other)) == wanted
    };
    let absent = matches.rows.iter().filter(|&&row| row == ABSENT).count();
    let is_unlike = [matches.rows.len(), matches.without_truth].contains(&absent);
    if let Some(other) = strays.clone().find(is_near).or(strays.next().filter(|_| is_unlike)) {
        let (place, key) = (predicted.place(other), predicted.key(other));
        return format!(
            "{start}, but {place} has {key}, which has no truth. Write the keys alike, or name others with --key"
        );
    }
    let mut labels = predicted.labels().names.names();
    if predicted.plan.label.first() == Some(&Part::File)
        && labels.all(|at| loose(Some(at))[0] != wanted[0])
    {
        return format!("{start}: {} has no file for '{}'. {advice}", predicted.name, wanted[0]);
    }
    format!("{start} in {}. {advice}", predicted.name)
}

/// A label's parts without case, a file's extension or leading zeros.
fn loose(label: Option<&[u8]>) -> Vec<String> {
    let part = |text: &[u8]| match Cell::parse(text) {
        // Longer numbers lose digits as floats.
        Cell::Number(number) if number.abs() < 1e15 => number.to_string(),
        _ => String::from_utf8_lossy(text).to_lowercase(),
    };
    label
        .unwrap_or_default()
        .split(|&byte| byte == SEPARATOR)
        .map(without_extension)
        .map(part)
        .collect()
}
