//! A long table, whose rows measure different things and must not be pooled.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::input::labels::Labels;
use crate::input::names::{MEASURE, OCCASION, Role, TRAIT, dimension, is_among, role};
use crate::input::record::{argument, listed};
use crate::input::sheet::{MOST_MEASURES, Sheet};

/// Emotions' names are not among these, since they may also be a sample's class.
const SCALES: [&str; 5] = ["arousal", "valence", "dominance", "phq", "bdi"];

/// Refuses an unused column that says, or could say, what each row measures.
pub fn check(sheet: &Sheet) -> Result<()> {
    for (values, &column) in sheet.suspects.iter().zip(&sheet.plan.suspects) {
        let (name, count) = (&sheet.names[column], values.names.count());
        let texts = || values.names.names().filter(|at| at.len() < 20).map(String::from_utf8_lossy);
        let scales =
            texts().filter_map(|text| dimension(&text)).filter(|at| SCALES.contains(&&**at));
        let is_plain = count > 1 && (is_among(MEASURE, name) || scales.count() > 1);
        // A column that names a thing or a time sets apart rows of one measure.
        let could_be = (2..=MOST_MEASURES.min(sheet.rows / 2)).contains(&count)
            && matches!(role(name), Role::Unknown | Role::Value(_))
            && !is_among(OCCASION, name)
            && match sheet.plan.subject.is_empty() && !sheet.plan.is_timed() {
                // Nothing shows whether the rows come in sets. Notes are mostly empty.
                true => !is_among(TRAIT, name) && texts().all(|text| !text.is_empty()),
                false => is_crossed(sheet, values),
            };
        let (file, name, list) = (&sheet.name, argument(name), listed(values.names.names()));
        let pooled =
            if is_plain { "" } else { ", or if they measure one thing, pool them with --as-is" };
        ensure!(
            !is_plain && !could_be,
            "{file}: {name} sets apart rows of {list}. Score each with --by {name}{pooled}"
        );
    }
    Ok(())
}

/// Whether the rows' names repeat, but never with the same one of `values`.
fn is_crossed(sheet @ Sheet { plan, rows, .. }: &Sheet, values: &Labels) -> bool {
    let (subjects, parts) = (sheet.named_by(&plan.subject), sheet.named_by(&plan.by));
    let subject = |row| (subjects.of(row), parts.of(row), sheet.time(row).to_bits());
    let (mut named, mut crossed) = (HashSet::new(), HashSet::new());
    let is_new = |row: u32| {
        named.insert(subject(row));
        crossed.insert((subject(row), values.of(row)))
    };
    // Most tables fail on their first subject, which takes no memory.
    (1..*rows).any(|row| subject(row) == subject(0))
        && (0..*rows).all(is_new)
        && 3 * named.len() <= 2 * *rows as usize
}
