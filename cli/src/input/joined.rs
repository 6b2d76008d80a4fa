//! Brings each system's predictions to the truth's rows, and puts the rows in order.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use ordeval_analysis::in_order;
use rayon::prelude::*;

use super::doubts::{absent, long, pairing, totals};
use super::join::{self, ABSENT, Matches};
use super::labels::Labels;
use super::options::InputOptions;
use super::plan::{Clock, Part, Plan};
use super::sheet::{Column, Sheet};
use super::time::TICKS;
use crate::output::counted;

/// Everything that was read and matched, but the scored columns.
pub(super) struct Joined {
    pub truth: Sheet,
    /// Empty if the truth's sheet held the predictions too.
    pub systems: Vec<(Sheet, Matches)>,
    /// The truth's rows to score, group by group and in order of time.
    pub rows: Vec<u32>,
    pub duplicates: usize,
    pub remarks: Vec<String>,
}

impl Joined {
    /// Also gives the truth's columns and then each system's, all by the truth's rows. An absent
    /// prediction is NaN.
    pub fn new(mut sheets: Vec<Sheet>, options: &InputOptions) -> Result<(Self, Vec<Vec<Column>>)> {
        let (skip_bad, as_is) = (options.rows.skip_bad, options.rows.as_is);
        let mut left_out =
            if options.columns.by_position { Vec::new() } else { keyless(&sheets[0]) };
        if let Some(place) = left_out.first().filter(|_| !skip_bad).map(|&row| sheets[0].place(row))
        {
            // So many are no strays, but rows under a heading, as in a pivot table.
            let is_common = left_out.len() > (sheets[0].rows as usize / 3).max(2);
            let advice =
                if is_common { "" } else { ", or leave out totals and comments with --skip-bad" };
            bail!(
                "{place}: this row's identifier or time is missing. Give each row its own{advice}"
            );
        }
        sheets
            .iter()
            .filter(|_| !as_is)
            .try_for_each(|at| long::check(at, options.by.as_deref()))?;
        // Frame numbers that start at 0 must match rows' positions.
        let has_positions = sheets.iter().any(|sheet| sheet.plan.clock == Clock::Position);
        for sheet in sheets.iter_mut().filter(|sheet| has_positions && sheet.times.contains(&0.0)) {
            sheet.times.iter_mut().for_each(|time| *time += TICKS);
        }
        let skipping = sheets.iter().filter(|sheet| sheet.skipped_lines > 0);
        let remark = |at: &Sheet| {
            format!(
                "Skipped {} of other text in {}.",
                counted(at.skipped_lines as usize, "line"),
                at.name
            )
        };
        let mut remarks: Vec<_> = skipping.map(remark).collect();
        let mut truth = sheets.remove(0);
        let mut rows = join::order(&truth, &sheets, skip_bad)?;
        let mut systems =
            in_order(sheets.into_par_iter().map(|at| matched(&truth, &rows, at, options)))?;
        let own = if systems.is_empty() { own_predictions(&mut truth) } else { Vec::new() };
        let sheets = [&mut truth].into_iter().chain(systems.iter_mut().map(|(sheet, _)| sheet));
        let mut columns: Vec<_> =
            sheets.map(|at| std::mem::take(&mut at.columns)).chain(own).collect();
        let values: Vec<_> = columns[..2].iter().flatten().map(|at| &at.values[..]).collect();
        let summaries = if as_is { Vec::new() } else { totals::summaries(&truth, &values) };
        if let Some(place) =
            summaries.iter().min().filter(|_| !skip_bad).map(|&row| truth.place(row))
        {
            let rows = counted(HashSet::<_>::from_iter(&summaries).len(), "such row");
            bail!(
                "{place}: this row seems to sum up the others. If it does, leave out {rows} with --skip-bad; if it is a sample like them, give --as-is"
            );
        }
        left_out.extend(summaries);
        // A total that is left out must not be taken for a code for no value.
        for Column { values, .. } in &mut columns[0] {
            left_out.iter().for_each(|&row| values[row as usize] = f64::NAN);
        }
        let distinct = rows.len();
        if !left_out.is_empty() {
            left_out.sort_unstable();
            rows.retain(|row| left_out.binary_search(row).is_err());
            let count = counted(distinct - rows.len(), "row");
            remarks.insert(0, format!("Skipped {count} with a summary or an empty identifier."));
        }
        sort(&truth, &mut rows);
        let duplicates = truth.rows as usize - distinct;
        Ok((Self { truth, systems, rows, duplicates, remarks }, columns))
    }

    /// A naming from the first side that has it: its column, its names, and that of each of `rows`.
    pub fn naming(
        &self,
        parts: fn(&Plan) -> &[Part],
        rows: &[u32],
    ) -> Option<(String, &Labels, Vec<u32>)> {
        let others = self.systems.iter().map(|(sheet, matches)| (sheet, &matches.rows[..]));
        let mut sides = [(&self.truth, &[][..])].into_iter().chain(others);
        let (sheet, partners) = sides.find(|(sheet, _)| !parts(&sheet.plan).is_empty())?;
        let labels = sheet.named_by(parts(&sheet.plan));
        let name = |row: &u32| labels.of(*partners.get(*row as usize).unwrap_or(row));
        Some((sheet.columns_of(&labels.parts).concat(), labels, rows.iter().map(name).collect()))
    }
}

/// Takes each system's columns from a sheet that holds both sides.
fn own_predictions(Sheet { columns, plan, .. }: &mut Sheet) -> Vec<Vec<Column>> {
    let systems = plan.systems.len().max(1);
    let truths = columns.len() / (systems + 1);
    (0..systems).map(|_| columns.drain(truths..2 * truths).collect()).collect()
}

/// The rows are in the order of their keys, which may cut across groups and recordings.
fn sort(sheet @ Sheet { plan, .. }: &Sheet, rows: &mut [u32]) {
    let (groups, subjects) = (sheet.named_by(&plan.group), sheet.named_by(&plan.subject));
    if plan.is_timed() && plan.subject != plan.label {
        let key = |row: u32| (subjects.of(row), sheet.time(row));
        rows.sort_by(|&a, &b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
    }
    if plan.group != plan.label && !rows.iter().map(|&row| groups.of(row)).is_sorted() {
        rows.sort_by_key(|&row| groups.of(row));
    }
}

/// A sheet of predictions, with its columns by the truth's rows.
fn matched(
    truth: &Sheet,
    order: &[u32],
    mut sheet: Sheet,
    options: &InputOptions,
) -> Result<(Sheet, Matches)> {
    let choices = &options.rows;
    if let Some(row) =
        (0..sheet.rows).find(|&row| !choices.skip_bad && sheet.time(row).is_infinite())
    {
        let place = sheet.place(row);
        bail!(
            "{place}: this row has no time that can be read. Leave such rows out with --skip-bad"
        );
    }
    let matches = join::join(truth, order, &sheet, choices.skip_bad)?;
    if matches.rows.iter().all(|&row| row == ABSENT) {
        bail!(absent::explain(truth, 0, &sheet, &matches, ""));
    } else if truth.plan.is_positional()
        && sheet.plan.is_positional()
        && !options.columns.by_position
    {
        pairing::check_position(truth, &sheet, &matches)?;
    } else if !choices.as_is {
        pairing::check_clocks(truth, &sheet, &matches)?;
        if order.len() < truth.rows as usize {
            pairing::check_repeats(truth)?;
        }
        if matches.duplicates > 0 {
            pairing::check_repeats(&sheet)?;
        }
    }
    if matches.rows.contains(&ABSENT) {
        let is_placed =
            choices.fill.is_none() || !truth.plan.by.is_empty() || sheet.plan.by.is_empty();
        ensure!(
            is_placed,
            "rows that {} lacks have no value for --by, so --fill cannot place them; give the truth that column",
            sheet.name
        );
    } else {
        // The keys are only needed to say why a prediction is absent.
        sheet.times = Vec::new();
        sheet
            .namings
            .retain(|labels| [&sheet.plan.person, &sheet.plan.by].contains(&&labels.parts));
    }
    let is_in_step = matches.rows.iter().zip(0..).all(|(&row, place)| row == place);
    for Column { values, .. } in &mut sheet.columns {
        if !is_in_step {
            // In a loop of its own, the cache misses of a scrambled file overlap.
            let value = |&row: &u32| values.get(row as usize).copied().unwrap_or(f64::NAN);
            *values = matches.rows.par_iter().map(value).collect();
        }
        values.truncate(truth.rows as usize);
    }
    if sheet.plan.may_copy && !choices.as_is {
        pairing::check_copies(truth, &sheet, !options.columns.truth.is_empty())?;
    }
    Ok((sheet, matches))
}

/// The rows with no identifier or no time.
fn keyless(sheet: &Sheet) -> Vec<u32> {
    let mut rows = sheet.labels().unnamed();
    if sheet.plan.group != sheet.plan.label {
        rows.extend(sheet.named_by(&sheet.plan.group).unnamed());
    }
    rows.extend((0..).zip(&sheet.times).filter(|(_, time)| time.is_infinite()).map(|(row, _)| row));
    rows.sort_unstable();
    rows.dedup();
    rows
}
