//! Signs that paired rows, or paired columns, do not belong together.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use crate::input::join::{ABSENT, Matches};
use crate::input::names::{Role, Unit, role};
use crate::input::plan::Clock;
use crate::input::record::listed;
use crate::input::sheet::{Column, Sheet};
use crate::input::time::TICKS;

fn pairs(matches: &Matches) -> impl Iterator<Item = [u32; 2]> {
    (0..).zip(&matches.rows).filter(|at| *at.1 != ABSENT).map(|(row, &partner)| [row, partner])
}

/// Refuses rows paired by position, if their numbers or the empty rows between them disagree.
pub fn check_position(truth: &Sheet, predicted: &Sheet, matches: &Matches) -> Result<()> {
    let sheets = [truth, predicted];
    let indexed =
        Vec::from_iter(sheets.iter().filter(|at| matches!(at.plan.clock, Clock::Index(_))));
    let key = if indexed.len() == 2 { "If it identifies the rows, give --key 1. " } else { "" };
    // Row numbers that agree vouch for the pairs, whatever the gaps.
    if indexed.len() == 2 && truth.times == predicted.times {
        return Ok(());
    }
    for sheet in &indexed {
        let is_off =
            |&row: &u32| sheet.time(row) != sheet.times[0].min(TICKS) + f64::from(row) * TICKS;
        if let Some(place) = (0..sheet.rows).find(is_off).map(|row| sheet.place(row)) {
            bail!(
                "{place}: the rows' index does not count up, and is not the other file's. {key}If the rows are in the same order in spite of it, give --by-position"
            );
        }
    }
    let gaps = sheets.map(|sheet| HashMap::<_, _>::from_iter(sheet.gaps.iter().copied()));
    for rows in pairs(matches) {
        let [own, other] = [0, 1].map(|side| gaps[side].get(&rows[side]));
        let side = usize::from(other > own);
        ensure!(
            own == other,
            "{}: an empty row lies above this one, but not above its partner, so the later rows would shift. Write NA for a missing value, or remove the empty row",
            sheets[side].place(rows[side])
        );
    }
    Ok(())
}

/// Refuses a join on times that the two sides seem to count differently.
pub fn check_clocks(truth: &Sheet, predicted: &Sheet, matches: &Matches) -> Result<()> {
    let files = format!("{} and {}", truth.name, predicted.name);
    let zones = [0, 1].map(|kind| truth.zones[kind] || predicted.zones[kind]);
    ensure!(
        zones != [true; 2],
        "some dates in {files} have a time zone and others none, so they may be hours apart. Write them alike, or give --as-is if those with none are in UTC"
    );
    let is_whole = matches.without_truth == 0 && !matches.rows.contains(&ABSENT);
    if is_whole || zones.contains(&true) || truth.times.is_empty() {
        return Ok(());
    }
    // The recordings that both have.
    let labels =
        |[row, partner]: [u32; 2]| [truth.labels().of(row), predicted.labels().of(partner)];
    let (shared, extents) =
        (HashSet::<_>::from_iter(pairs(matches).map(labels)), [truth, predicted].map(extents));
    let (mut own, mut other, mut rows, mut is_shifted) = (0.0f64, 0.0, 0.0, true);
    for labels in &shared {
        let [a, b] = [0, 1].map(|side| extents[side][labels[side] as usize]);
        let start = a[0].min(b[0]);
        (own, other, rows) = (own + a[1] - start, other + b[1] - start, rows + a[2].min(b[2]));
        is_shifted &= a[2] == b[2] && a[0] != b[0] && a[0] - b[0] == a[1] - b[1];
    }
    let are_frames = [truth, predicted].iter().any(|sheet| match sheet.plan.clock {
        Clock::Time(column) => role(&sheet.names[column]) == Role::Time(Unit::Frames),
        clock => matches!(clock, Clock::Frame(_)),
    });
    // A model may give a few more frames than were rated, and 24 Hz must not pass for 25.
    let most = if are_frames { 1.03 } else { 1.9 } + 2.0 * shared.len() as f64 / rows;
    let ratio = own.max(other) / own.min(other);
    if rows >= 10.0 && ratio > most {
        bail!(
            "the clocks of {files} may count at different rates, since one's rows run on to {ratio:.2} times the other's. Give both a column of seconds; or, if one only stops early, give --as-is"
        );
    }
    ensure!(
        !is_shifted,
        "{files} have as many rows, but count them from different starts, such as 0 and 1. Count them alike; or, if one does start later, give --as-is"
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
pub fn check_copies(truth: &Sheet, predicted: &Sheet, is_truth_named: bool) -> Result<()> {
    let is_copy = |(own, other): &(&Column, &Column)| {
        own.values.iter().zip(&other.values).all(|(a, b)| a == b || b.is_nan())
    };
    let copies = Vec::from_iter(
        truth.columns.iter().zip(&predicted.columns).filter(is_copy).map(|at| &at.0.name),
    );
    let is_open = if copies.len() == truth.columns.len() {
        predicted.plan.has_spare
    } else {
        !is_truth_named
    };
    let (file, names) = (&predicted.name, listed(&copies));
    ensure!(
        copies.is_empty() || !is_open,
        "{file}: {names} only repeats the truth's column, so it is no prediction. Name the columns to score with --truth and --prediction"
    );
    Ok(())
}

/// Where a file repeats a key, its columns that are not used may be the rest of it. The first row
/// of each key could then be a different one in each file.
pub fn check_repeats(sheet: &Sheet) -> Result<()> {
    let unused = Vec::from_iter(sheet.plan.unused.iter().map(|&at| &sheet.names[at]));
    ensure!(
        unused.is_empty(),
        "{} repeats a key, and may tell those rows apart by {}. Both files need the whole key, named as in --key id,visit=wave; if the rows are only repeats, give --as-is",
        sheet.name,
        listed(&unused)
    );
    Ok(())
}
