//! Decides what identifies a row: in one file, or alike in two.

use anyhow::{Result, bail, ensure};

use super::names::{Role, Unit, folded, is_identifier, is_score, name_one_thing, role};
use super::plan::{Clock, Part};
use super::record::{argument, listed, quoted};
use super::survey::Survey;
use super::table::Table;
use super::time;

/// One side's label and clock.
pub(super) type Key = (Vec<Part>, Clock);

/// The key that some columns make on each side. The first that is a time is the clock.
pub(super) fn of_columns<const N: usize>(
    surveys: [&Survey; N],
    columns: &[[usize; N]],
) -> [Key; N] {
    let mut keys = [(); N].map(|()| Key::default());
    for columns in columns {
        let names = || (0..N).map(|side| surveys[side].name(columns[side]));
        let is_time = names().any(|name| matches!(role(name), Role::Time(_)));
        // A column called `time` may also hold `before` and `after`.
        let can_tick = (0..N).all(|side| {
            surveys[side]
                .table
                .sample
                .iter()
                .any(|row| time::instant(row[columns[side]].as_bytes()).is_some())
        });
        for ((label, clock), &column) in keys.iter_mut().zip(columns) {
            match *clock {
                Clock::None if is_time && can_tick => *clock = Clock::Time(column),
                _ if can_tick && !names().any(is_identifier) => label.push(Part::Instant(column)),
                _ => label.push(Part::Column(column)),
            }
        }
    }
    keys
}

/// The columns of two files whose names say that they identify rows, and match.
pub(super) fn shared(surveys: [&Survey; 2], are_folders: [bool; 2]) -> Result<Vec<[usize; 2]>> {
    let [truth, predicted] = surveys;
    let mut columns = Vec::<[usize; 2]>::new();
    let is_same = |own, other| folded(truth.name(own)) == folded(predicted.name(other));
    let is_alike = |own, other| name_one_thing(truth.name(own), predicted.name(other));
    let is_sole = |own, other| {
        // Numbers could match by chance, so under different names they stop the run.
        surveys.iter().all(|survey| survey.identifiers.len() == 1)
            && truth.table.is_text(own)
            && predicted.table.is_text(other)
    };
    for test in [&is_same as &dyn Fn(usize, usize) -> bool, &is_alike, &is_sole] {
        for &own in &truth.identifiers {
            let is_free = |other| columns.iter().all(|pair| pair[0] != own && pair[1] != other);
            let partner =
                predicted.identifiers.iter().find(|&&other| is_free(other) && test(own, other));
            columns.extend(partner.map(|&other| [own, other]));
        }
    }
    columns.sort_unstable();
    if columns.is_empty() && truth.texts.first() == Some(&0) {
        let partner = predicted.texts.iter().find(|&&other| is_same(0, other));
        columns.extend(partner.map(|&other| [0, other]));
    }
    let is_unmatched =
        columns.is_empty() && surveys.iter().all(|survey| !survey.identifiers.is_empty());
    let time = shared_time(surveys)?;
    if is_unmatched && are_folders == [false; 2] {
        let [own, other] = surveys.map(|survey| &survey.identifiers[..]);
        let times =
            time.map(|[own, other]| format!(",{}={}", truth.name(own), predicted.name(other)));
        bail!(
            "the files share no key: {}. {}",
            described(surveys),
            key_advice(surveys, [own, other], &times.unwrap_or_default())
        );
    }
    columns.extend(time);
    columns.extend(truth.end.zip(predicted.end).filter(|_| time.is_some()).map(<[usize; 2]>::from));
    Ok(columns)
}

/// Times pair up by name, or else by unit: frame numbers are never matched with seconds.
fn shared_time([truth, predicted]: [&Survey; 2]) -> Result<Option<[usize; 2]>> {
    let pairs = || {
        truth.times.iter().flat_map(|&own| predicted.times.iter().map(move |&other| (own, other)))
    };
    let is_same = |(own, other): &((usize, Unit), (usize, Unit))| {
        folded(truth.name(own.0)) == folded(predicted.name(other.0))
    };
    let found = pairs().find(is_same).or_else(|| pairs().find(|(own, other)| own.1 == other.1));
    if let (None, Some((own, other))) = (found, pairs().next()) {
        bail!(
            "{} has {} but {} has {}, which count in different units; write both in one, under one name",
            truth.table.name(),
            quoted(truth.name(own.0)),
            predicted.table.name(),
            quoted(predicted.name(other.0))
        );
    }
    Ok(found.map(|(own, other)| [own.0, other.0]))
}

/// The column of a lone file that names the files of the other side's folder, as a part of its key.
pub(super) fn file_column(survey: &Survey, column: usize) -> (Part, Option<Clock>) {
    let is_frame = |row: &Vec<String>| {
        let path = row[column].to_lowercase();
        path.contains(['/', '\\'])
            && [".jpg", ".jpeg", ".png", ".bmp"].iter().any(|end| path.ends_with(end))
    };
    match survey.table.sample.iter().all(is_frame) {
        true => (Part::FolderIn(column), Some(Clock::Frame(column))),
        false => (Part::FileIn(column), None),
    }
}

/// Refuses to pair rows by position if either file has a column that could be a key: one of its
/// `others`, or one of several `namesakes` that no name marks as a score.
pub(super) fn check_position(
    surveys: [&Survey; 2],
    others: [Vec<usize>; 2],
    namesakes: &[[usize; 2]],
) -> Result<()> {
    let [truth, predicted] = surveys;
    let names = || namesakes.iter().map(|pair| truth.name(pair[0]));
    if namesakes.len() > 1
        && let Some(name) = names().find(|name| !is_score(name))
    {
        bail!(
            "both files have {}, and {} could be a score or a key. Name any key with --key; if all are scores, name each with --truth",
            listed(names()),
            quoted(name)
        );
    } else if others.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let names = others[0].iter().map(|&column| truth.name(column));
    let shared: Vec<_> = names
        .filter(|name| {
            truth.table.is_named() && !is_score(name) && predicted.table.column(name).is_ok()
        })
        .collect();
    let has_key = |side: usize| {
        !surveys[side].identifiers.is_empty()
            || !surveys[side].times.is_empty()
            || !surveys[side].table.is_named()
    };
    let advice = match shared[..] {
        [name] => format!("If {} identifies the rows, give --key {}", quoted(name), argument(name)),
        [_, ..] => format!("Name those of {} that identify the rows with --key", listed(shared)),
        [] if others.iter().all(|others| !others.is_empty()) && (has_key(0) || has_key(1)) => {
            key_advice(surveys, [&others[0], &others[1]], "")
        }
        [] => "If their rows are in the same order, give --by-position".into(),
    };
    bail!(
        "the files share no key, and hold more than the scored columns: {}. {advice}",
        described(surveys)
    )
}

fn described([truth, predicted]: [&Survey; 2]) -> String {
    format!("{}, and {}", truth.described(), predicted.described())
}

/// How to join on one of the `candidates` of each side. `rest` is the rest of the key.
fn key_advice(surveys: [&Survey; 2], candidates: [&[usize]; 2], rest: &str) -> String {
    let name = |side: usize, column: usize| match surveys[side].is_nameless(column) {
        true => (column + 1).to_string(),
        false => surveys[side].name(column).into(),
    };
    match candidates {
        [&[own], &[other]] => {
            let (own, other) = (name(0, own), name(1, other));
            format!(
                "If these name the same rows, give --key {}",
                argument(&format!("{own}={other}{rest}"))
            )
        }
        _ => "Name the key in each, by name or number, with --key TRUTH_COLUMN=PREDICTION_COLUMN"
            .into(),
    }
}

/// The columns that `--key` names in one file. In `a=b`, the truth has `a` and the predictions `b`.
pub fn named_keys(table: &Table, keys: &[String], is_truth: bool) -> Vec<Result<usize>> {
    let find = |key: &String| {
        let Some((own, others)) = key.split_once('=').filter(|_| table.column(key).is_err()) else {
            return table.column(key);
        };
        let mut found = others.split('=').map(|name| table.column(name));
        ensure!(
            !own.is_empty() && !others.is_empty(),
            "expected a column on each side of = in --key"
        );
        match is_truth {
            true => table.column(own),
            false => found
                .find(Result::is_ok)
                .unwrap_or_else(|| table.column(own).or(table.column(others))),
        }
    };
    keys.iter().map(find).collect()
}
