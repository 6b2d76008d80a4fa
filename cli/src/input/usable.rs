//! Keeps the rows that can be scored, and counts or refuses the others.

use std::borrow::Cow;
use std::mem;

use anyhow::{Result, bail, ensure};

use super::doubts::{absent, truth::check_for_marker};
use super::join::ABSENT;
use super::joined::Joined;
use super::names::{TRAIT, folded, is_among};
use super::options::InputOptions;
use super::plan::{Clock, Part};
use super::record::quoted;
use super::series::{By, Group, People, Series, System};
use super::sheet::{Column, Sheet};
use super::time::TICKS;

/// The most values that the column of `--by` may have.
const MOST_PARTS: u32 = 1000;

/// A series for each scored column, and each value of `--by`. `sides` are the truth's columns, and
/// then each system's.
pub(super) fn series(
    mut joined: Joined,
    mut sides: Vec<Vec<Column>>,
    options: &InputOptions,
) -> Result<Vec<Series>> {
    let (parts, mut all) = (parts(&mut joined)?, Vec::new());
    for place in 0..sides[0].len() {
        let mut columns: Vec<_> =
            sides.iter_mut().map(|side| mem::take(&mut side[place])).collect();
        check_for_marker(&joined.truth, &columns[0], options)?;
        let first = all.len();
        for (by, rows) in &parts {
            let mut series =
                Series { by: by.clone(), ..start(&joined, &columns, all.len() == first) };
            let rows = usable(&joined, rows, &mut columns, &mut series, options)?;
            describe(&joined, &rows, &mut series, options.columns.group.as_deref());
            let lists = series.systems.iter_mut().map(|system| &mut system.values);
            for (list, column) in [&mut series.truth].into_iter().chain(lists).zip(&mut columns) {
                *list = gather(&mut column.values, &rows, parts.len() == 1);
            }
            all.push(series);
        }
        let mut truth = all[first..].iter().flat_map(|series| &series.truth);
        let scale = options.scale.resolve(|| truth.all(|truth| truth.fract() == 0.0))?;
        all[first..].iter_mut().for_each(|series| series.scale = scale);
    }
    all[0].remarks = joined.remarks;
    Ok(all)
}

/// The rows that have each value of `--by`, or all as one.
fn parts(joined: &mut Joined) -> Result<Vec<(Option<By>, Vec<u32>)>> {
    let rows = mem::take(&mut joined.rows);
    ensure!(!rows.is_empty(), "{} has no rows left to score", joined.truth.name);
    let Some((column, values, of_row)) = joined.naming(|plan| &plan.by, &rows) else {
        return Ok(vec![(None, rows)]);
    };
    let (name, count) = (quoted(&column), values.names.count());
    ensure!(count <= MOST_PARTS, "{name} has more than the limit of 1,000 values for --by");
    let by =
        |value| Some(By { column: column.clone(), value: String::from_utf8_lossy(value).into() });
    let mut parts: Vec<_> = values.names.names().map(|value| (by(value), Vec::new())).collect();
    rows.iter().zip(of_row).for_each(|(&row, value)| parts[value as usize].1.push(row));
    parts.retain(|(_, rows)| !rows.is_empty());
    Ok(parts)
}

/// A series with its names. What was counted for whole files goes to the first that `counts`.
fn start(
    Joined { truth, systems, duplicates, .. }: &Joined,
    columns: &[Column],
    counts: bool,
) -> Series {
    let count = |count: usize| if counts { count } else { 0 };
    let mut series = Series {
        name: columns[0].name.clone(),
        system_names: truth.plan.systems.clone(),
        duplicates: count(*duplicates),
        ..Series::default()
    };
    series.systems = columns[1..]
        .iter()
        .map(|at| System { name: at.name.clone(), ..System::default() })
        .collect();
    for (system, (sheet, matches)) in series.systems.iter_mut().zip(systems) {
        (system.duplicates, system.without_truth) =
            (count(matches.duplicates), count(matches.without_truth));
        series.key_columns = truth.columns_of(&truth.plan.key());
        series.is_paired_in_order |=
            !sheet.plan.is_keyed() || (truth.plan.is_positional() && sheet.plan.is_positional());
    }
    for sheet in [truth].into_iter().chain(systems.iter().map(|(sheet, _)| sheet)) {
        let unused = Vec::from_iter(sheet.plan.unused.iter().take(100).map(|&at| Part::Column(at)));
        let names = sheet.columns_of(&unused).into_iter().map(|name| format!("{name:.100}"));
        let new: Vec<_> = names.filter(|name| !series.unused_columns.contains(name)).collect();
        series.unused_columns.extend(new);
    }
    series
}

/// Those of `rows` that can be scored. `columns` are the truth, and then each system's.
fn usable<'a>(
    joined: &Joined,
    rows: &'a [u32],
    columns: &mut [Column],
    series: &mut Series,
    options: &InputOptions,
) -> Result<Cow<'a, [u32]>> {
    let (scale, choices) = (options.scale.scale, &options.rows);
    let (truth, predictions) = columns.split_first_mut().expect("the truth comes first");
    let is_usable = |value: f64| {
        value.is_finite()
            && !choices.missing.contains(&value)
            && scale.is_none_or(|at| at.holds(value))
    };
    let marks = if choices.as_is { &[][..] } else { &choices.missing };
    let is_prediction = |value: f64| value.is_finite() && !marks.contains(&value);
    let is_sound = |row: usize| {
        is_usable(truth.values[row]) && predictions.iter().all(|at| is_prediction(at.values[row]))
    };
    if rows.iter().all(|&row| is_sound(row as usize)) {
        return Ok(rows.into());
    }
    let mut kept = Vec::new();
    for &row in rows {
        let value = truth.values[row as usize];
        if value.is_nan() || choices.missing.contains(&value) {
            series.missing_truth += 1;
        } else if is_usable(value) {
            kept.push(row);
            for (place, (column, system)) in
                predictions.iter_mut().zip(&mut series.systems).enumerate()
            {
                let own = &mut column.values[row as usize];
                match choices.fill {
                    _ if is_prediction(*own) => {}
                    Some(fill) => (*own, system.filled) = (fill, system.filled + 1),
                    None if choices.skip_bad => {
                        system.skipped += 1;
                        kept.pop_if(|last| *last == row);
                    }
                    None => {
                        // A bad join must be told first, since skipping would hide it.
                        let matches = joined.systems.get(place).map(|(_, matches)| &matches.rows);
                        let is_absent = |&&row: &&u32| {
                            matches.is_some_and(|rows| rows[row as usize] == ABSENT)
                                && is_usable(truth.values[row as usize])
                        };
                        let row = *rows.iter().find(is_absent).unwrap_or(&row);
                        bail!(bad_prediction(joined, place, column, row))
                    }
                }
            }
        } else if choices.skip_bad {
            series.bad_truth += 1;
        } else if let Some(scale) = scale.filter(|_| value.is_finite()) {
            let (place, name) = (joined.truth.place(row), quoted(&truth.name));
            bail!(
                "{place}: {value} in {name} is off the scale ({scale}). Leave such rows out with --missing {value} or --skip-bad"
            );
        } else {
            bail!(not_a_number(&joined.truth, truth, row, "Leave such rows out with --skip-bad"));
        }
    }
    let part =
        series.by.as_ref().map(|by| format!(" for {}", quoted(&by.value))).unwrap_or_default();
    let (file, name) = (&joined.truth.name, quoted(&series.name));
    ensure!(!kept.is_empty(), "{file}: {name} has no rows left to score{part}");
    Ok(kept.into())
}

fn bad_prediction(joined: &Joined, system: usize, column: &Column, row: u32) -> String {
    let advice = "Leave such rows out with --skip-bad, or give --fill VALUE";
    let value = column.values[row as usize];
    let system = joined.systems.get(system);
    let (sheet, own) =
        system.map_or((&joined.truth, row), |(at, matches)| (at, matches.rows[row as usize]));
    match system {
        Some((_, matches)) if own == ABSENT => {
            absent::explain(&joined.truth, row, sheet, matches, advice)
        }
        _ if value.is_finite() => format!(
            "{}: {} is {value}, which --missing marks as no value. {advice}; if it is a real prediction, give --as-is",
            sheet.place(own),
            quoted(&column.name)
        ),
        _ => not_a_number(sheet, column, own, advice),
    }
}

/// The message for a field that is not a number. Skipping is no `advice` for a whole column.
fn not_a_number(sheet: &Sheet, column: &Column, row: u32, advice: &str) -> String {
    let text = column.texts.get(&row).map_or("the value", String::as_str);
    let start =
        format!("{}: {text} in {} is not a number.", sheet.place(row), quoted(&column.name));
    let is_word = text.trim_matches('\'').starts_with(char::is_alphabetic)
        && !["inf", "infinity", &folded(&column.name)].contains(&&*folded(text));
    let count = column.values.iter().filter(|value| value.is_infinite()).count();
    let classes = "If it is a word for a class, list them all from the lowest with --classes";
    match (is_word && count > 0, 2 * count > column.values.len()) {
        (true, true) => format!("{start} {classes}"),
        (true, false) => format!("{start} {classes}. {advice}"),
        (false, true) => format!("{start} Write the column as plain numbers"),
        (false, false) => format!("{start} {advice}"),
    }
}

/// Finds the people, the groups, the time step and the gaps. `group` is that option's value.
fn describe(
    joined @ Joined { truth: sheet, .. }: &Joined,
    rows: &[u32],
    series: &mut Series,
    group: Option<&str>,
) {
    let (people, plan) = (joined.naming(|plan| &plan.person, rows), &sheet.plan);
    series.people = people.map(|(column, _, of_row)| People { column, of_row });
    let groups = sheet.named_by(&plan.group);
    let runs = || rows.chunk_by(|&a, &b| groups.of(a) == groups.of(b));
    let has_clock = !matches!(plan.clock, Clock::None | Clock::Index(_));
    let clock = |row: u32| if has_clock { sheet.time(row) } else { f64::from(row) };
    let step = |pair: &[u32]| clock(pair[1]) - clock(pair[0]);
    let mut steps: Vec<_> = runs().flat_map(|run| run.windows(2).map(step)).take(1001).collect();
    steps.sort_unstable_by(f64::total_cmp);
    let Some(&usual) = steps.get(steps.len().saturating_sub(1) / 2) else { return };
    series.time_step = (plan.is_timed() && usual > 0.0).then_some(usual / TICKS);
    let (mut start, is_jump) = (0, |pair| (step(pair) - usual).abs() > 0.5 * usual);
    for run in runs() {
        series
            .gaps
            .extend(run.windows(2).zip(start + 1..).filter(|at| is_jump(at.0)).map(|at| at.1));
        if run.len() < rows.len() {
            let name = groups.name(run[0]).unwrap_or_default();
            series.groups.push(Group { name, rows: start..start + run.len() });
        }
        start += run.len();
    }
    series.group_columns = sheet.columns_of(&plan.group);
    let is_named = plan.subject.iter().any(|part| !plan.group.contains(part));
    series.may_be_subjects =
        group.is_some_and(|name| !has_clock && (is_named || is_among(TRAIT, name)));
}

/// The values of `rows`. If they are the `last` to be asked for, the column is given up.
fn gather(values: &mut Vec<f64>, rows: &[u32], is_last: bool) -> Vec<f64> {
    let values = if is_last { Cow::Owned(mem::take(values)) } else { Cow::Borrowed(&values[..]) };
    if rows.iter().copied().eq(0..values.len() as u32) {
        return values.into_owned();
    }
    rows.iter().map(|&row| values[row as usize]).collect()
}
