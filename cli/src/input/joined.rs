//! Keeps the rows that can be scored, and counts or refuses the others.

use std::mem;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::absent::explain;
use super::clocks::check_clocks;
use super::join::{ABSENT, Matches, Ordered};
use super::plan::{Clock, Plan};
use super::sheet::{Sheet, TICKS};
use super::{Group, InputOptions, People, Series, System};
use crate::output::counted;

/// What Aff-Wild2 writes for a frame that nobody could rate.
const USUAL_MARKER: f64 = -5.0;

/// Everything that was read and matched.
pub(super) struct Joined<'a> {
    pub truth: Sheet,
    pub plan: Plan,
    pub order: Ordered,
    /// Empty where the truth's sheet holds the predictions too.
    pub systems: Vec<(Sheet, Matches)>,
    pub options: &'a InputOptions,
}

impl Joined<'_> {
    pub fn into_series(mut self) -> Result<Vec<Series>> {
        self.leave_out_summaries()?;
        if let Some(groups) = &self.truth.groups
            && !self.order.rows.iter().map(|&row| groups.of(row)).is_sorted()
        {
            self.order.rows.sort_by_key(|&row| groups.of(row));
        }
        self.scored_columns()?.into_iter().map(|column| self.series(column)).collect()
    }

    /// The truth's columns, without metadata that the files of predictions merely repeat.
    fn scored_columns(&mut self) -> Result<Vec<usize>> {
        let columns = 0..self.truth.values.len();
        if self.systems.is_empty() {
            return Ok(columns.step_by(2).collect());
        }
        let is_copy =
            |&column: &usize| self.systems.iter().all(|(_, matches)| matches.copies[column]);
        let (mut copies, mut others): (Vec<_>, Vec<_>) = columns.clone().partition(is_copy);
        // Perfect predictions are copies too.
        if others.is_empty() && self.may_start_with_clock() {
            others = copies.split_off(1);
        }
        if others.is_empty() || !self.options.columns.truth.is_empty() {
            return Ok(columns.collect());
        }
        self.plan.remarks.extend(copies.into_iter().map(|column| {
            let name = &self.truth.names[column];
            format!("Left out '{name}', which is the same on both sides; score it with --truth.")
        }));
        if self.options.columns.prediction.is_empty() {
            let is_timed = matches!(self.plan.clock, Clock::Time(_));
            for system in &self.systems {
                check_clocks(&self.truth, system, &others, is_timed)?;
            }
        }
        Ok(others)
    }

    /// Whether the first column of values may be a clock that was too short or uneven to tell.
    fn may_start_with_clock(&self) -> bool {
        !self.truth.has_header
            && !matches!(self.plan.clock, Clock::Time(_))
            && self.truth.values[0].is_sorted_by(|a, b| a < b)
    }

    /// Refuses or skips totals, and rows with an empty key.
    fn leave_out_summaries(&mut self) -> Result<()> {
        let mut rows = mem::take(&mut self.truth.summaries);
        if !self.options.columns.by_position {
            for labels in self.truth.groups.iter().chain([&self.truth.labels]) {
                rows.extend(labels.unnamed());
            }
        }
        rows.sort_unstable();
        rows.dedup();
        let Some(&first) = rows.first() else { return Ok(()) };
        ensure!(
            self.options.rows.skip_bad,
            "{}: this row's identifier is empty or names a summary, such as a total. Leave such rows out with --skip-bad, or give it an identifier",
            self.truth.place(first)
        );
        self.order.rows.retain(|row| rows.binary_search(row).is_err());
        let count = counted(rows.len(), "row");
        self.plan.remarks.push(format!("Skipped {count} with a summary or an empty identifier."));
        Ok(())
    }

    fn series(&mut self, column: usize) -> Result<Series> {
        let name = self.truth.names[column].clone();
        let mut series = Series { name, duplicates: self.order.duplicates, ..Series::default() };
        series.remarks = mem::take(&mut self.plan.remarks);
        self.check_for_marker(column)?;
        let mut kept = self.usable_truth(column, &mut series)?;
        let candidates = kept.as_deref().unwrap_or(&self.order.rows);
        let mut columns = Vec::new();
        for system in 0..self.systems.len().max(1) {
            columns.push(self.predictions(system, column, candidates)?);
        }
        let is_predicted = |row: &u32| {
            columns
                .iter()
                .all(|(_, copy)| copy.as_ref().is_none_or(|copy| copy[*row as usize].is_finite()))
        };
        if columns.iter().any(|(system, _)| system.skipped > 0) {
            kept = Some(candidates.iter().copied().filter(is_predicted).collect());
        }
        let rows = kept.as_deref().unwrap_or(&self.order.rows);
        ensure!(
            !rows.is_empty(),
            "{}: '{}' has no rows left to score",
            self.truth.files[0],
            series.name
        );
        self.describe_rows(rows, &mut series);

        for (place, (system, copy)) in columns.into_iter().enumerate() {
            let own = mem::take(match self.systems.get_mut(place) {
                Some((sheet, _)) => &mut sheet.values[column],
                None => &mut self.truth.values[column + 1],
            });
            series.systems.push(System { values: gather(copy.unwrap_or(own), rows), ..system });
        }
        series.truth = gather(mem::take(&mut self.truth.values[column]), rows);
        series.scale =
            self.options.scale.resolve(|| series.truth.iter().all(|truth| truth.fract() == 0.0))?;
        Ok(series)
    }

    fn check_for_marker(&self, column: usize) -> Result<()> {
        let (values, missing) = (&self.truth.values[column], &self.options.rows.missing);
        let is_declared = missing.contains(&USUAL_MARKER) || self.options.scale.scale.is_some();
        let mut others = values.iter().filter(|&value| {
            value.is_finite() && *value != USUAL_MARKER && !missing.contains(value)
        });
        if !is_declared
            && let Some(row) = values.iter().position(|&value| value == USUAL_MARKER)
            && others.all(|value| value.abs() <= 1.0)
        {
            bail!(
                "{}: '{}' is -5, but otherwise lies in -1..1. If that marks unusable rows, give --missing -5; if it is real, give --scale MIN..MAX",
                self.truth.place(row as u32),
                self.truth.names[column]
            );
        }
        Ok(())
    }

    /// The rows whose truth can be scored, unless that is all of them.
    fn usable_truth(&self, column: usize, series: &mut Series) -> Result<Option<Vec<u32>>> {
        let (values, scale) = (&self.truth.values[column], self.options.scale.scale);
        let is_missing = |value: f64| value.is_nan() || self.options.rows.missing.contains(&value);
        let is_usable = |value: f64| {
            value.is_finite() && !is_missing(value) && scale.is_none_or(|scale| scale.holds(value))
        };
        if values.iter().all(|&value| is_usable(value)) {
            return Ok(None);
        }
        let mut rows = Vec::new();
        for &row in &self.order.rows {
            match (values[row as usize], scale) {
                (value, _) if is_usable(value) => rows.push(row),
                (value, _) if is_missing(value) => series.missing_truth += 1,
                _ if self.options.rows.skip_bad => series.bad_truth += 1,
                (value, Some(scale)) if value.is_finite() => bail!(
                    "{}: {value} in '{}' is off the scale ({scale}). Leave such rows out with --missing {value} or --skip-bad",
                    self.truth.place(row),
                    series.name
                ),
                _ => bail!(
                    "{}. Leave such rows out with --skip-bad",
                    self.truth.not_a_number(row, column)
                ),
            }
        }
        Ok(Some(rows))
    }

    /// A system's counts, and its predictions by the truth's rows unless its own column is that.
    fn predictions(
        &self,
        place: usize,
        column: usize,
        rows: &[u32],
    ) -> Result<(System, Option<Vec<f64>>)> {
        let (sheet, column, matches) = match self.systems.get(place) {
            Some((sheet, matches)) => (sheet, column, Some(matches)),
            None => (&self.truth, column + 1, None),
        };
        let (duplicates, without_truth) =
            matches.map_or((0, 0), |matches| (matches.duplicates, matches.without_truth));
        let mut system = System {
            name: sheet.names[column].clone(),
            duplicates,
            without_truth,
            ..System::default()
        };
        let values = &sheet.values[column];
        if matches.is_none_or(|matches| is_identity(&matches.rows))
            && values.iter().all(|value| value.is_finite())
        {
            return Ok((system, None));
        }
        let found = |row: u32| matches.map_or(row, |matches| matches.rows[row as usize]);
        // In a loop of its own, the cache misses of a scrambled file overlap.
        let value = |row| values.get(found(row) as usize).copied().unwrap_or(f64::NAN);
        let mut copy: Vec<_> = (0..self.truth.rows).into_par_iter().map(value).collect();
        let advice = "Leave such rows out with --skip-bad, or give --fill VALUE";
        for &row in rows {
            match self.options.rows.fill {
                _ if copy[row as usize].is_finite() => {}
                Some(fill) => (copy[row as usize], system.filled) = (fill, system.filled + 1),
                None if self.options.rows.skip_bad => system.skipped += 1,
                None if found(row) == ABSENT => {
                    let (sheet, matches) = &self.systems[place];
                    bail!(explain((&self.truth, &self.plan, row), (sheet, matches), advice))
                }
                None => bail!("{}. {advice}", sheet.not_a_number(found(row), column)),
            }
        }
        Ok((system, Some(copy)))
    }

    /// Finds the groups, the time step and the gaps.
    fn describe_rows(&self, rows: &[u32], series: &mut Series) {
        let sheet = &self.truth;
        let groups = sheet.groups.as_ref().unwrap_or(&sheet.labels);
        let runs = || rows.chunk_by(|&a, &b| groups.of(a) == groups.of(b));
        let is_all_single = runs().all(|run| run.len() == 1);
        let of_row = || rows.iter().map(|&row| groups.of(row)).collect();
        series.people = self.plan.person.clone().map(|column| People { column, of_row: of_row() });
        if is_all_single {
            return;
        }
        let has_clock = matches!(self.plan.clock, Clock::Time(_) | Clock::Position);
        let clock = |row: u32| if has_clock { sheet.time(row) } else { f64::from(row) };
        let step = |pair: &[u32]| clock(pair[1]) - clock(pair[0]);
        let mut steps: Vec<_> =
            runs().flat_map(|run| run.windows(2).map(step)).take(1001).collect();
        steps.sort_unstable_by(f64::total_cmp);
        let usual = steps[(steps.len() - 1) / 2];
        series.time_step =
            (matches!(self.plan.clock, Clock::Time(_)) && usual > 0.0).then_some(usual / TICKS);
        let mut start = 0;
        for run in runs() {
            let jumps = run
                .windows(2)
                .zip(start + 1..)
                .filter(|(pair, _)| (step(pair) - usual).abs() > 0.5 * usual);
            series.gaps.extend(jumps.map(|(_, row)| row));
            if run.len() < rows.len() {
                let name = groups.name(run[0]).unwrap_or_default();
                series.groups.push(Group { name, rows: start..start + run.len() });
            }
            start += run.len();
        }
    }
}

fn is_identity(rows: &[u32]) -> bool {
    rows.iter().zip(0..).all(|(&row, place)| row == place)
}

fn gather(mut values: Vec<f64>, rows: &[u32]) -> Vec<f64> {
    if !is_identity(rows) {
        return rows.iter().map(|&row| values[row as usize]).collect();
    }
    values.truncate(rows.len());
    values
}
