//! Signs that paired rows, or paired columns, do not belong together.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use crate::input::join::{ABSENT, Matches};
use crate::input::names::{Role, Unit, role};
use crate::input::plan::Clock;
use crate::input::record::{argument, listed, quoted};
use crate::input::sheet::Sheet;
use crate::input::time::TICKS;

/// Refuses rows paired by position, if their numbers or the empty rows between them disagree.
pub fn check_position(truth: &Sheet, predicted: &Sheet, matches: &Matches) -> Result<()> {
    let indexed =
        [truth, predicted].into_iter().filter(|sheet| matches!(sheet.plan.clock, Clock::Index(_)));
    // Row numbers that agree vouch for the pairs, whatever the gaps.
    if indexed.clone().count() == 2 && truth.times == predicted.times {
        return Ok(());
    }
    for sheet in indexed.clone() {
        let first = sheet.times[0].min(TICKS);
        if let Some(row) =
            (0..sheet.rows).find(|&row| sheet.time(row) != first + f64::from(row) * TICKS)
        {
            let is_reset = |sheet: &Sheet| sheet.times.is_sorted();
            let advice = match indexed.clone().count() {
                2 if !indexed.clone().any(is_reset) => "If it identifies the rows, give --key 1",
                2 => {
                    "If it identifies the rows, give --key 1; if it was reset in one file and the rows are in the same order, --by-position"
                }
                _ => "If the rows are in the same order, give --by-position",
            };
            bail!(
                "{}: the rows' index does not count up, and is not the other file's. {advice}",
                sheet.place(row)
            );
        }
    }
    if truth.gaps.is_empty() && predicted.gaps.is_empty() {
        return Ok(());
    }
    let gaps =
        [truth, predicted].map(|sheet| sheet.gaps.iter().copied().collect::<HashMap<_, _>>());
    for (row, &partner) in (0..).zip(&matches.rows).filter(|(_, partner)| **partner != ABSENT) {
        let (own, other) = (gaps[0].get(&row), gaps[1].get(&partner));
        let (place, other_file) = match own.cmp(&other) {
            std::cmp::Ordering::Equal => continue,
            std::cmp::Ordering::Greater => (truth.place(row), predicted.file_of(partner)),
            std::cmp::Ordering::Less => (predicted.place(partner), truth.file_of(row)),
        };
        bail!(
            "{place}: an empty row lies above this one, but {other_file} has no such gap, so the later rows would shift. Write NA for a missing value, or remove the empty row"
        );
    }
    Ok(())
}

/// Refuses a join on times that the two sides seem to count differently.
pub fn check_clocks(truth: &Sheet, predicted: &Sheet, matches: &Matches) -> Result<()> {
    let [has_local, has_zoned] = [0, 1].map(|kind| truth.zones[kind] || predicted.zones[kind]);
    ensure!(
        !(has_local && has_zoned),
        "some dates in {} and {} have a time zone and others none, so they may be hours apart. Write them alike, or give --as-is if those with none are in UTC",
        truth.name(),
        predicted.name()
    );
    let is_counted = |sheet: &Sheet| match sheet.plan.clock {
        Clock::Time(column) => role(&sheet.names[column]) == Role::Time(Unit::Frames),
        clock => matches!(clock, Clock::Frame(_)),
    };
    let is_whole = matches.without_truth == 0 && !matches.rows.contains(&ABSENT);
    if is_whole || has_local || has_zoned || truth.times.is_empty() || !truth.plan.is_keyed() {
        return Ok(());
    }
    // Over the recordings that both have: the first time, the last time, and the rows.
    let [own, other] = [truth, predicted].map(extents);
    let pairs = (0..).zip(&matches.rows).filter(|(_, partner)| **partner != ABSENT);
    let shared: HashSet<_> = pairs
        .map(|(row, &partner)| (truth.labels().of(row), predicted.labels().of(partner)))
        .collect();
    let (mut spans, mut rows, mut is_shifted) = ([0.0; 2], 0.0, !shared.is_empty());
    for &(label, partner) in &shared {
        let (own, other) = (own[label as usize], other[partner as usize]);
        let start = own[0].min(other[0]);
        (spans, rows) =
            ([spans[0] + own[1] - start, spans[1] + other[1] - start], rows + own[2].min(other[2]));
        is_shifted &=
            own[2] == other[2] && own[0] != other[0] && own[0] - other[0] == own[1] - other[1];
    }
    let (short, long, are_frames) = (
        spans[0].min(spans[1]),
        spans[0].max(spans[1]),
        is_counted(truth) || is_counted(predicted),
    );
    // A model may give a few more frames than were rated, and 24 Hz must not pass for 25.
    let slack = 2.0 * shared.len() as f64 * short / rows;
    let longer =
        if spans[0] > spans[1] { [truth, predicted] } else { [predicted, truth] }.map(Sheet::name);
    ensure!(
        rows < 10.0 || long - slack <= short * if are_frames { 1.03 } else { 1.9 },
        "the {} of {} run on to {:.2} times those of {}, so the two may count at different rates. Give both a column of seconds; or, if one only stops early, give --as-is",
        if are_frames { "frames" } else { "times" },
        longer[0],
        long / short,
        longer[1]
    );
    ensure!(
        !is_shifted,
        "{} and {} have as many rows, but count them from different starts, such as 0 and 1. Count them alike; or, if one does start later, give --as-is",
        truth.name(),
        predicted.name()
    );
    Ok(())
}

/// For each label: its first time, its last, and how many rows it has.
fn extents(sheet: &Sheet) -> Vec<[f64; 3]> {
    let mut extents = vec![[f64::MAX, f64::MIN, 0.0]; sheet.labels().names.count().max(1) as usize];
    for (row, &time) in (0..).zip(&sheet.times).filter(|(_, time)| time.is_finite()) {
        let [first, last, rows] = &mut extents[sheet.labels().of(row) as usize];
        (*first, *last, *rows) = (first.min(time), last.max(time), *rows + 1.0);
    }
    extents
}

/// Refuses a column that only repeats the truth's, beside others that could be the predictions.
/// `values` are the predictions by the truth's rows.
pub fn check_copies(
    truth: &Sheet,
    predicted: &Sheet,
    values: &[Vec<f64>],
    is_truth_named: bool,
) -> Result<()> {
    let is_copy = |&column: &usize| {
        truth.values[column]
            .iter()
            .zip(&values[column])
            .all(|(own, other)| own == other || other.is_nan())
    };
    let (copies, others): (Vec<_>, Vec<_>) = (0..values.len()).partition(is_copy);
    let names = listed(copies.iter().map(|&column| truth.value_name(column)));
    let start = format!("{}: {names} only repeats what {} has", predicted.name(), truth.name());
    if let (Some(spare), []) = (predicted.plan.spare, &others[..]) {
        bail!(
            "{start}, so the prediction may be {}; choose with --truth and --prediction",
            quoted(&predicted.names[spare])
        );
    }
    let options = others
        .iter()
        .take(12)
        .map(|&column| format!(" --truth {}", argument(truth.value_name(column))));
    ensure!(
        copies.is_empty() || others.is_empty() || is_truth_named,
        "{start}, so it is no prediction. Score the others with{}",
        options.collect::<String>()
    );
    Ok(())
}
