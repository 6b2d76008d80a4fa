//! A long table, whose rows measure different things and must not be pooled.

use std::collections::HashSet;

use anyhow::{Result, bail};

use crate::input::labels::Labels;
use crate::input::names::{Role, dimension, names_measures, names_occasions, role};
use crate::input::record::{argument, listed, quoted};
use crate::input::sheet::Sheet;

/// Refuses an unused column that says what each row measures.
pub fn check(sheet: &Sheet) -> Result<()> {
    for (values, &column) in sheet.suspects.iter().zip(&sheet.plan.suspects) {
        let (name, count) = (&sheet.names[column], values.names.count());
        if count < 2 || 2 * count > sheet.rows {
            continue;
        }
        let is_dimension = |value: &[u8]| {
            value.len() < 20
                && dimension(&String::from_utf8_lossy(value)).is_some_and(|word| {
                    ["arousal", "valence", "dominance", "phq", "bdi"].contains(&&*word)
                })
        };
        let is_plain = names_measures(name)
            || values.names.names().filter(|value| is_dimension(value)).count() > 1;
        // A column that names a thing or a time sets apart rows of one measure.
        let is_known = role(name) != Role::Unknown && !matches!(role(name), Role::Value(_));
        if !is_plain && (is_known || names_occasions(name) || !is_crossed(sheet, values)) {
            continue;
        }
        let key = if sheet.plan.is_keyed() { sheet.plan.key() } else { sheet.plan.subject.clone() };
        let key: Vec<_> = key
            .iter()
            .filter_map(|part| Some(&*sheet.names[part.column()?]))
            .chain([&**name])
            .collect();
        let pooled = format!(
            ", or if they measure one thing, pool them with --key {}",
            argument(&key.join(","))
        );
        bail!(
            "{}: {} sets apart rows of {}. Score each with --by {}{}",
            sheet.name(),
            quoted(name),
            listed(values.names.names()),
            argument(name),
            if is_plain { "" } else { &pooled }
        );
    }
    Ok(())
}

/// Whether the rows' names repeat, but never with the same one of `values`.
fn is_crossed(sheet: &Sheet, values: &Labels) -> bool {
    let subjects = sheet.named_by(&sheet.plan.subject);
    let subject = |row: u32| (subjects.of(row), sheet.time(row).to_bits());
    let is_named = !subjects.parts.is_empty() || sheet.plan.is_keyed();
    // Most tables fail on their first subject, which takes no memory.
    if !is_named || !(1..sheet.rows).any(|row| subject(row) == subject(0)) {
        return false;
    }
    let (mut named, mut crossed) = (HashSet::new(), HashSet::new());
    let is_new = |row: u32| {
        named.insert(subject(row));
        crossed.insert((subject(row), values.of(row)))
    };
    (0..sheet.rows).all(is_new) && 3 * named.len() <= 2 * sheet.rows as usize
}
