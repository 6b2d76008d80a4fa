//! A long table, whose rows measure different things and must not be pooled.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use crate::input::labels::Labels;
use crate::input::names::{MEASURE, OCCASION, Role, TRAIT, dimension, is_among, role};
use crate::input::record::{argument, listed};
use crate::input::sheet::{MOST_MEASURES, Sheet};

/// Emotions' names are not among these, since they may also be a sample's class.
const SCALES: [&str; 5] = ["arousal", "valence", "dominance", "phq", "bdi"];

/// Refuses groups, or another column, that say or could say what each row measures. `by` is that
/// option's value.
pub fn check(sheet: &Sheet, by: Option<&str>) -> Result<()> {
    let groups = sheet.named_by(&sheet.plan.group);
    if sheet.plan.by.is_empty() && names_several_scales(groups) {
        let by = groups.parts[0].column().map_or("file".into(), |column| (column + 1).to_string());
        bail!(
            "{}: the groups' names speak of different measures, such as arousal and valence. Score each apart, as with --by {by}; if they measure one thing, give --as-is",
            sheet.name
        );
    }
    for (values, &column) in sheet.suspects.iter().zip(&sheet.plan.suspects) {
        let (name, count) = (&sheet.names[column], values.names.count());
        let is_short = values.names.names().all(|text| text.len() < 20);
        let is_plain =
            count > 1 && (is_among(MEASURE, name) || (is_short && names_several_scales(values)));
        // A column that names a thing or a time sets apart rows of one measure.
        let could_be = (2..=MOST_MEASURES.min(sheet.rows / 2)).contains(&count)
            && matches!(role(name), Role::Unknown | Role::Value(_))
            && !is_among(OCCASION, name)
            && match sheet.plan.subject.is_empty() && !sheet.plan.is_timed() {
                _ if sheet.plan.label.iter().any(|part| part.column() == Some(column)) => true,
                // Nothing shows whether the rows come in sets. Notes are mostly empty.
                true => !is_among(TRAIT, name) && values.names.names().all(|text| !text.is_empty()),
                false => is_crossed(sheet, values),
            };
        let (file, name, list) = (&sheet.name, argument(name), listed(values.names.names()));
        let advice = match by.filter(|_| sheet.plan.by.is_empty()) {
            Some(by) => {
                let both = if sheet.holds_truth { [&*name, by] } else { [by, &*name] };
                format!("If it is the other file's {by}, give --by {}", both.join("="))
            }
            None => format!("Score each with --by {name}"),
        };
        let pooled =
            if is_plain { "" } else { ", or if they measure one thing, pool them with --as-is" };
        ensure!(
            !is_plain && !could_be,
            "{file}: {name} sets apart rows of {list}. {advice}{pooled}"
        );
    }
    Ok(())
}

/// Whether some names speak of one scale and some of another. Of very many, a sample serves.
fn names_several_scales(Labels { names, .. }: &Labels) -> bool {
    let sample = (0..names.count()).step_by(names.count() as usize / 1000 + 1);
    let found = sample.filter_map(|at| dimension(&String::from_utf8_lossy(names.name(at))));
    HashSet::<_>::from_iter(found.filter(|word| SCALES.contains(&&**word))).len() > 1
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
