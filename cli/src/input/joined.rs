//! Brings each system's predictions to the truth's rows, and puts the rows in order.

use std::mem;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::doubts::{absent, long, pairing, totals};
use super::join::{self, ABSENT, Matches};
use super::options::InputOptions;
use super::plan::{Clock, Part};
use super::sheet::Sheet;
use super::time::TICKS;
use crate::output::counted;
use crate::parallel::in_order;

/// One system's predictions.
pub(super) struct Predicted {
    /// For each scored column, a value for each of the truth's rows. An absent one is NaN.
    pub values: Vec<Vec<f64>>,
    /// `None` where the truth's sheet held them too.
    pub source: Option<(Sheet, Matches)>,
}

/// Everything that was read and matched.
pub(super) struct Joined {
    /// Its values are now the truth's alone, one for each scored column.
    pub truth: Sheet,
    pub systems: Vec<Predicted>,
    /// The truth's rows to score, group by group and in order of time.
    pub rows: Vec<u32>,
    pub duplicates: usize,
    pub remarks: Vec<String>,
}

impl Joined {
    /// With no `sheets`, the truth's holds the predictions too.
    pub fn new(mut truth: Sheet, mut sheets: Vec<Sheet>, options: &InputOptions) -> Result<Self> {
        let (skip_bad, as_is) = (options.rows.skip_bad, options.rows.as_is);
        let mut left_out = if options.columns.by_position { Vec::new() } else { keyless(&truth) };
        if let Some(&row) = left_out.iter().min().filter(|_| !skip_bad) {
            bail!(
                "{}: this row's identifier or time is missing, as in a total or a comment. Leave such rows out with --skip-bad, or give it one",
                truth.place(row)
            );
        } else if !as_is {
            long::check(&truth)?;
        }
        if sheets.iter().any(|sheet| sheet.plan.clock == Clock::Position) {
            count_from_one(&mut truth);
        } else if truth.plan.clock == Clock::Position {
            sheets.iter_mut().for_each(count_from_one);
        }
        let rows = join::order(&truth, &sheets, skip_bad)?;
        let mut systems =
            in_order(sheets.into_par_iter().map(|sheet| matched(&truth, &rows, sheet, options)))?;
        if systems.is_empty() {
            let (mut own, mut values) = (Vec::new(), Vec::new());
            for (place, column) in mem::take(&mut truth.values).into_iter().enumerate() {
                if place % 2 == 0 { own.push(column) } else { values.push(column) }
            }
            (truth.values, systems) = (own, vec![Predicted { values, source: None }]);
        }
        let columns: Vec<_> =
            truth.values.iter().chain(&systems[0].values).map(|column| &column[..]).collect();
        for rows in truth
            .files
            .iter()
            .filter(|_| !as_is)
            .map(|file| totals::summaries(file, truth.files.len(), &columns))
        {
            ensure!(
                rows.is_empty() || skip_bad,
                "{}: this row seems to sum up the others. Leave it out with --skip-bad; if it is a sample like them, give --as-is",
                truth.place(rows[0])
            );
            left_out.extend(rows);
        }
        let duplicates = truth.rows as usize - rows.len();
        let mut joined = Self { truth, systems, rows, duplicates, remarks: Vec::new() };
        joined.leave_out(left_out);
        joined.sort();
        Ok(joined)
    }

    fn leave_out(&mut self, mut rows: Vec<u32>) {
        let (before, sheets) =
            (self.rows.len(), self.systems.iter().flat_map(|system| &system.source));
        if !rows.is_empty() {
            rows.sort_unstable();
            self.rows.retain(|row| rows.binary_search(row).is_err());
            let count = counted(before - self.rows.len(), "row");
            self.remarks.push(format!("Skipped {count} with a summary or an empty identifier."));
        }
        for sheet in [&self.truth]
            .into_iter()
            .chain(sheets.map(|(sheet, _)| sheet))
            .filter(|sheet| sheet.skipped_lines > 0)
        {
            let count = counted(sheet.skipped_lines as usize, "line");
            self.remarks.push(format!("Skipped {count} of other text in {}.", sheet.name()));
        }
    }

    /// The rows are in the order of their keys, which may cut across groups and recordings.
    fn sort(&mut self) {
        let (sheet, plan) = (&self.truth, &self.truth.plan);
        let (groups, recordings) = (sheet.named_by(&plan.group), sheet.named_by(&plan.recording));
        if matches!(plan.clock, Clock::Time(_)) && plan.recording != plan.label {
            let key = |row: u32| (recordings.of(row), sheet.time(row));
            self.rows.sort_by(|&a, &b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
        }
        if plan.group != plan.label && !self.rows.iter().map(|&row| groups.of(row)).is_sorted() {
            self.rows.sort_by_key(|&row| groups.of(row));
        }
    }

    /// The name of a scored column: the truth's, or a system's.
    pub fn name(&self, system: Option<usize>, column: usize) -> &str {
        let (sheet, place) = self.origin(system, column);
        sheet.value_name(place)
    }

    /// The sheet that such a column came from, and its place among that one's values.
    pub fn origin(&self, system: Option<usize>, column: usize) -> (&Sheet, usize) {
        match (system, &self.systems[system.unwrap_or(0)].source) {
            (_, None) => (&self.truth, 2 * column + usize::from(system.is_some())),
            (None, _) => (&self.truth, column),
            (_, Some((sheet, _))) => (sheet, column),
        }
    }
}

fn matched(
    truth: &Sheet,
    order: &[u32],
    mut sheet: Sheet,
    options: &InputOptions,
) -> Result<Predicted> {
    if let Some(row) = (0..sheet.rows).find(|&row| sheet.time(row).is_infinite()) {
        let place = sheet.place(row);
        ensure!(
            options.rows.skip_bad,
            "{place}: this row has no time that can be read. Leave such rows out with --skip-bad"
        );
    }
    let matches = join::join(truth, order, &sheet, options.rows.skip_bad)?;
    if matches.rows.iter().all(|&row| row == ABSENT) {
        bail!(absent::explain(truth, 0, (&sheet, &matches), ""));
    } else if sheet.plan.checks_position {
        pairing::check_position(truth, &sheet, &matches)?;
    } else if !options.rows.as_is {
        pairing::check_clocks(truth, &sheet, &matches)?;
    }
    // The keys are only needed to say why a prediction is absent.
    if !matches.rows.contains(&ABSENT) {
        sheet.times = Vec::new();
        sheet.namings.retain(|labels| labels.parts == sheet.plan.person);
    }
    let is_in_step = matches.rows.iter().zip(0..).all(|(&row, place)| row == place);
    let values: Vec<_> = mem::take(&mut sheet.values)
        .into_iter()
        .map(|mut values| {
            if !is_in_step {
                // In a loop of its own, the cache misses of a scrambled file overlap.
                let value = |&row: &u32| values.get(row as usize).copied().unwrap_or(f64::NAN);
                values = matches.rows.par_iter().map(value).collect();
            }
            values.truncate(truth.rows as usize);
            values
        })
        .collect();
    if sheet.plan.may_copy && !options.rows.as_is {
        pairing::check_copies(truth, &sheet, &values, !options.columns.truth.is_empty())?;
    }
    Ok(Predicted { values, source: Some((sheet, matches)) })
}

/// The rows with no identifier or no time.
fn keyless(sheet: &Sheet) -> Vec<u32> {
    let mut rows = sheet.labels().unnamed();
    if sheet.plan.group != sheet.plan.label && sheet.plan.group != [Part::File] {
        rows.extend(sheet.named_by(&sheet.plan.group).unnamed());
    }
    rows.extend((0..).zip(&sheet.times).filter(|(_, time)| time.is_infinite()).map(|(row, _)| row));
    rows
}

/// Makes frame numbers match rows' positions, if they start at 0.
fn count_from_one(sheet: &mut Sheet) {
    if sheet.times.contains(&0.0) {
        sheet.times.iter_mut().for_each(|time| *time += TICKS);
    }
}
