//! Keeps the rows that can be scored, and counts or refuses the others.

use std::borrow::Cow;
use std::mem;

use anyhow::{Result, bail, ensure};
use ordeval::Scale;

use super::doubts::{absent, truth::stray};
use super::join::ABSENT;
use super::joined::Joined;
use super::options::InputOptions;
use super::plan::Clock;
use super::record::quoted;
use super::series::{By, Group, People, Series, System};
use super::sheet::Sheet;
use super::time::TICKS;

/// The most values that the column of `--by` may have.
const MOST_PARTS: u32 = 1000;
const CLASSES: &str = "Write plain numbers; or, if these are words for classes, list them from the lowest with --classes";

/// A series for each scored column, and each value of `--by`.
pub(super) fn series(mut joined: Joined, options: &InputOptions) -> Result<Vec<Series>> {
    let parts = parts(&mut joined)?;
    let mut all = Vec::new();
    for column in 0..joined.truth.values.len() {
        let mut columns = vec![mem::take(&mut joined.truth.values[column])];
        columns
            .extend(joined.systems.iter_mut().map(|system| mem::take(&mut system.values[column])));
        let (sifter, first) = (Sifter { joined: &joined, options, column }, all.len());
        sifter.check_for_marker(&columns[0])?;
        for (by, rows) in &parts {
            let mut series = sifter.start(by.clone(), all.len() == first);
            let rows = sifter.usable(rows, &mut columns, &mut series)?;
            describe(&joined, &rows, &mut series);
            let mut gathered =
                columns.iter_mut().map(|values| gather(values, &rows, parts.len() == 1));
            series.truth = gathered.next().unwrap_or_default();
            series
                .systems
                .iter_mut()
                .zip(gathered)
                .for_each(|(system, values)| system.values = values);
            all.push(series);
        }
        let is_whole = || {
            all[first..].iter().flat_map(|series| &series.truth).all(|truth| truth.fract() == 0.0)
        };
        let scale: Option<Scale> = options.scale.resolve(is_whole)?;
        all[first..].iter_mut().for_each(|series| series.scale = scale);
    }
    all[0].remarks = joined.remarks;
    Ok(all)
}

/// The rows that have each value of `--by`, or all as one.
fn parts(joined: &mut Joined) -> Result<Vec<(Option<By>, Vec<u32>)>> {
    let (sheet, rows) = (&joined.truth, mem::take(&mut joined.rows));
    let Some(column) = sheet.columns_of(&sheet.plan.by).pop() else {
        return Ok(vec![(None, rows)]);
    };
    let values = sheet.named_by(&sheet.plan.by);
    ensure!(
        values.names.count() <= MOST_PARTS,
        "{} has more than the limit of 1,000 values for --by",
        quoted(&column)
    );
    let by = |value| By { column: column.clone(), value: String::from_utf8_lossy(value).into() };
    let mut parts: Vec<_> =
        values.names.names().map(|value| (Some(by(value)), Vec::new())).collect();
    rows.iter().for_each(|&row| parts[values.of(row) as usize].1.push(row));
    parts.retain(|(_, rows)| !rows.is_empty());
    ensure!(!parts.is_empty(), "{} has no rows left to score", sheet.name());
    Ok(parts)
}

/// Sifts the rows of one scored column.
struct Sifter<'a> {
    joined: &'a Joined,
    options: &'a InputOptions,
    column: usize,
}

impl Sifter<'_> {
    /// A series with its names. What was counted for whole files goes to the first that `counts`.
    fn start(&self, by: Option<By>, counts: bool) -> Series {
        let Self { joined, column, .. } = *self;
        let (truth, count) = (&joined.truth, |count: usize| if counts { count } else { 0 });
        let mut series = Series {
            name: joined.name(None, column).into(),
            by,
            duplicates: count(joined.duplicates),
            ..Series::default()
        };
        let unused = |sheet: &Sheet| {
            sheet
                .plan
                .unused
                .iter()
                .take(100)
                .map(|&column| sheet.names[column].chars().take(100).collect())
                .collect::<Vec<String>>()
        };
        series.unused_columns = unused(truth);
        for (place, predicted) in joined.systems.iter().enumerate() {
            let mut system =
                System { name: joined.name(Some(place), column).into(), ..System::default() };
            if let Some((sheet, matches)) = &predicted.source {
                (system.duplicates, system.without_truth) =
                    (count(matches.duplicates), count(matches.without_truth));
                series.key_columns = truth.columns_of(&truth.plan.key());
                series.is_paired_in_order =
                    truth.plan.is_positional() && sheet.plan.is_positional();
                let others: Vec<_> = unused(sheet)
                    .into_iter()
                    .filter(|name| !series.unused_columns.contains(name))
                    .collect();
                series.unused_columns.extend(others);
            }
            series.systems.push(system);
        }
        series
    }

    fn is_missing(&self, truth: f64) -> bool {
        truth.is_nan() || self.options.rows.missing.contains(&truth)
    }

    fn check_for_marker(&self, values: &[f64]) -> Result<()> {
        let is_usable = |value: f64| value.is_finite() && !self.is_missing(value);
        if self.options.scale.scale.is_none()
            && !self.options.rows.as_is
            && let Some((row, [low, high])) = stray(values, is_usable)
        {
            bail!(
                "{}: {} is {2}, but otherwise lies in {low}..{high}. If that marks unusable rows, give --missing {2}; if it is real, give --as-is",
                self.joined.truth.place(row as u32),
                quoted(self.joined.name(None, self.column)),
                values[row]
            );
        }
        Ok(())
    }

    /// Those of `rows` that can be scored. `columns` are the truth, and then each system's.
    fn usable<'a>(
        &self,
        rows: &'a [u32],
        columns: &mut [Vec<f64>],
        series: &mut Series,
    ) -> Result<Cow<'a, [u32]>> {
        let (scale, choices) = (self.options.scale.scale, &self.options.rows);
        let is_usable = |truth: f64| {
            truth.is_finite()
                && !self.is_missing(truth)
                && scale.is_none_or(|scale| scale.holds(truth))
        };
        let (truth, predictions) = columns.split_first_mut().expect("the truth comes first");
        let is_sound = |row: usize| {
            is_usable(truth[row]) && predictions.iter().all(|values| values[row].is_finite())
        };
        if !rows.is_empty() && rows.iter().all(|&row| is_sound(row as usize)) {
            return Ok(rows.into());
        }
        let mut kept = Vec::new();
        for &row in rows {
            let value = truth[row as usize];
            if self.is_missing(value) {
                series.missing_truth += 1;
                continue;
            } else if !is_usable(value) {
                ensure!(choices.skip_bad, self.bad_truth(row, truth));
                series.bad_truth += 1;
                continue;
            }
            let mut is_predicted = true;
            for (place, (values, system)) in
                predictions.iter_mut().zip(&mut series.systems).enumerate()
            {
                match choices.fill {
                    _ if values[row as usize].is_finite() => {}
                    Some(fill) => (values[row as usize], system.filled) = (fill, system.filled + 1),
                    None if choices.skip_bad => {
                        (is_predicted, system.skipped) = (false, system.skipped + 1)
                    }
                    None => bail!(self.bad_prediction(place, row, values)),
                }
            }
            kept.extend(is_predicted.then_some(row));
        }
        let part =
            series.by.as_ref().map(|by| format!(" for {}", quoted(&by.value))).unwrap_or_default();
        ensure!(
            !kept.is_empty(),
            "{}: {} has no rows left to score{part}",
            self.joined.truth.name(),
            quoted(&series.name)
        );
        Ok(kept.into())
    }

    fn bad_truth(&self, row: u32, values: &[f64]) -> String {
        let ((sheet, place), value) = (self.joined.origin(None, self.column), values[row as usize]);
        match self.options.scale.scale.filter(|_| value.is_finite()) {
            Some(scale) => format!(
                "{}: {value} in {} is off the scale ({scale}). Leave such rows out with --missing {value} or --skip-bad",
                sheet.place(row),
                quoted(sheet.value_name(place))
            ),
            None => format!(
                "{}. {}",
                sheet.not_a_number(row, place),
                self.advice(values, "Leave such rows out with --skip-bad")
            ),
        }
    }

    fn bad_prediction(&self, system: usize, row: u32, values: &[f64]) -> String {
        let advice = "Leave such rows out with --skip-bad, or give --fill VALUE";
        let (sheet, place) = self.joined.origin(Some(system), self.column);
        match &self.joined.systems[system].source {
            Some((_, matches)) if matches.rows[row as usize] == ABSENT => {
                absent::explain(&self.joined.truth, row, (sheet, matches), advice)
            }
            source => {
                let row = source.as_ref().map_or(row, |(_, matches)| matches.rows[row as usize]);
                format!("{}. {}", sheet.not_a_number(row, place), self.advice(values, advice))
            }
        }
    }

    /// Skipping is no advice for a column of words.
    fn advice(&self, values: &[f64], usual: &str) -> String {
        let words = values.iter().filter(|value| value.is_infinite()).count();
        match (self.options.columns.classes.is_some(), 2 * words > values.len()) {
            (true, _) if words > 0 => format!("If it is a class, add it to --classes. {usual}"),
            (_, true) => CLASSES.into(),
            _ => usual.into(),
        }
    }
}

/// Finds the people, the groups, the time step and the gaps.
fn describe(joined: &Joined, rows: &[u32], series: &mut Series) {
    let sheet = &joined.truth;
    let others = joined
        .systems
        .iter()
        .flat_map(|system| &system.source)
        .map(|(sheet, matches)| (sheet, Some(matches)));
    let named =
        [(sheet, None)].into_iter().chain(others).find(|(sheet, _)| !sheet.plan.person.is_empty());
    series.people = named.map(|(sheet, matches)| {
        let people = sheet.named_by(&sheet.plan.person);
        let person =
            |&row: &u32| people.of(matches.map_or(row, |matches| matches.rows[row as usize]));
        People {
            column: sheet.columns_of(&sheet.plan.person).concat(),
            of_row: rows.iter().map(person).collect(),
        }
    });
    let groups = sheet.named_by(&sheet.plan.group);
    let runs = || rows.chunk_by(|&a, &b| groups.of(a) == groups.of(b));
    if runs().all(|run| run.len() == 1) {
        return;
    }
    let has_clock = !matches!(sheet.plan.clock, Clock::None | Clock::Index(_));
    let clock = |row: u32| if has_clock { sheet.time(row) } else { f64::from(row) };
    let step = |pair: &[u32]| clock(pair[1]) - clock(pair[0]);
    let mut steps: Vec<_> = runs().flat_map(|run| run.windows(2).map(step)).take(1001).collect();
    steps.sort_unstable_by(f64::total_cmp);
    let usual = steps[(steps.len() - 1) / 2];
    series.time_step =
        (matches!(sheet.plan.clock, Clock::Time(_)) && usual > 0.0).then_some(usual / TICKS);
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
    if !series.groups.is_empty() {
        series.group_columns = sheet.columns_of(&sheet.plan.group);
    }
}

/// The values of `rows`. If they are the `last` to be asked for, the column is given up.
fn gather(values: &mut Vec<f64>, rows: &[u32], is_last: bool) -> Vec<f64> {
    if is_last && rows.iter().zip(0..).all(|(&row, place)| row == place) {
        values.truncate(rows.len());
        return mem::take(values);
    }
    let gathered = rows.iter().map(|&row| values[row as usize]).collect();
    if is_last {
        *values = Vec::new();
    }
    gathered
}
