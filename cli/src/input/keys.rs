//! Decides what identifies a row: in one file, or alike in two.

use anyhow::{Result, bail, ensure};

use super::names::{Role, folded, is_identifier, is_score, name_one_thing, role};
use super::options::InputOptions;
use super::plan::{Clock, Part, Plan};
use super::record::{argument, listed, quoted};
use super::survey::{Survey, described};
use super::table::Table;
use super::time::instant;

/// So many of the first columns are looked for in the other file, to advise a key.
const MOST_ADVISED: usize = 64;

/// The columns that `--key` names in one file. In `a=b`, the truth has `a` and the predictions `b`.
pub fn named_keys(table: &Table, keys: &[String]) -> Vec<Result<usize>> {
    let find = |key: &String| match key.split_once('=').filter(|_| table.column(key).is_err()) {
        Some((own, _)) if table.hints.holds[0] => table.column(own),
        // One of several systems may have the truth's name.
        Some((own, other)) => table.column(other).or_else(|error| table.column(own).or(Err(error))),
        None => table.column(key),
    };
    keys.iter().map(find).collect()
}

/// Each side's plan for a key of these columns. The first that is a time is the clock.
pub(super) fn of_columns<const N: usize>(surveys: [&Survey; N], key: &[[usize; N]]) -> [Plan; N] {
    let mut plans = [(); N].map(|()| Plan::default());
    for columns in key {
        let names = || (0..N).map(|side| surveys[side].name(columns[side]));
        let is_time = names().any(|name| matches!(role(name), Role::Time(_)));
        // A column called `time` may also hold `before` and `after`.
        let ticks =
            |side: usize| surveys[side].table.first(columns[side]).any(|at| instant(at).is_some());
        let can_tick = (0..N).all(ticks);
        for (plan, &column) in plans.iter_mut().zip(columns) {
            match plan.clock {
                Clock::None if is_time && can_tick => plan.clock = Clock::Time(column),
                _ if can_tick && !names().any(is_identifier) => {
                    plan.label.push(Part::Instant(column))
                }
                _ => plan.label.push(Part::Column(column)),
            }
        }
    }
    plans
}

/// The keys of the truth and of one system. `named` is what each has of the columns of `--key`.
pub(super) fn for_join(
    surveys: [&Survey; 2],
    [own, other]: [Vec<Result<usize>>; 2],
    options: &InputOptions,
) -> Result<[Plan; 2]> {
    let (are_folders, by_position) =
        (surveys.map(|at| at.table.hints.is_in_folder), options.columns.by_position);
    let lone = (0..2).find(|&side| !are_folders[side] && are_folders[1 - side] && !by_position);
    let (mut key, mut file_column) = (Vec::new(), None);
    for pair in own.into_iter().zip(other) {
        match (pair, lone, file_column) {
            // What only a lone file has names the folder's files.
            ((Ok(at), Err(_)), Some(0), None) | ((Err(_), Ok(at)), Some(1), None) => {
                file_column = Some(at)
            }
            ((own, other), ..) => key.push([own?, other?]),
        }
    }
    if options.columns.key.is_empty() && !by_position {
        key = shared(surveys, are_folders.contains(&true))?;
        file_column = lone.and_then(|side| {
            let Survey { identifiers, texts, .. } = surveys[side];
            let first = *identifiers.first().or(texts.first().filter(|&&at| at == 0))?;
            key.iter().all(|pair| pair[side] != first).then_some(first)
        });
    }
    let by = options.by.as_ref().and_then(|name| surveys[0].table.column(name).ok());
    let by =
        by.and_then(|own| namesake(surveys, own)).filter(|by| !key.is_empty() && !key.contains(by));
    key.extend(by);
    let mut plans = of_columns(surveys, &key);
    if let Some((lone, column)) = lone.zip(file_column) {
        let (part, frames) = files_and_frames(surveys[lone], column);
        plans[lone].label.insert(0, part);
        plans[1 - lone].label.insert(0, Part::File);
        if let Some(frames) = frames.filter(|_| key.is_empty()) {
            plans[lone].clock = frames;
            plans[1 - lone].clock = surveys[1 - lone].frames().unwrap_or_default();
        }
    }
    for (plan, survey) in plans.iter_mut().zip(surveys) {
        plan.label.splice(..0, (are_folders == [true; 2]).then_some(Part::File));
        plan.clock = match (plan.clock, survey.index) {
            (Clock::None, _) if key.is_empty() && !plan.label.is_empty() => Clock::Position,
            (Clock::None, Some(index)) if key.is_empty() && !by_position => Clock::Index(index),
            (clock, _) => clock,
        };
    }
    Ok(plans)
}

/// A column of the truth, with that of its name in the predictions.
fn namesake([truth, predicted]: [&Survey; 2], own: usize) -> Option<[usize; 2]> {
    Some([own, predicted.table.column(truth.name(own)).ok().filter(|_| truth.table.is_named())?])
}

/// The columns of two files whose names say that they identify rows, and match.
fn shared(surveys: [&Survey; 2], has_folder: bool) -> Result<Vec<[usize; 2]>> {
    let ([truth, predicted], mut key) = (surveys, Vec::<[usize; 2]>::new());
    let is_same = |own, other| folded(truth.name(own)) == folded(predicted.name(other));
    let is_alike = |own, other| name_one_thing(truth.name(own), predicted.name(other));
    // Numbers could match by chance, so under different names they stop the run.
    let is_sole = |own, other| {
        let is_text = truth.table.is_text(own) && predicted.table.is_text(other);
        is_text && surveys.iter().all(|survey| survey.identifiers.len() == 1)
    };
    for test in [&is_same as &dyn Fn(usize, usize) -> bool, &is_alike, &is_sole] {
        for &own in &truth.identifiers {
            let is_free = |other| key.iter().all(|pair| pair[0] != own && pair[1] != other);
            let partner = predicted.identifiers.iter().find(|&&at| is_free(at) && test(own, at));
            key.extend(partner.map(|&other| [own, other]));
        }
    }
    key.sort_unstable();
    if key.is_empty() && truth.texts.first() == Some(&0) {
        key.extend(namesake(surveys, 0));
    }
    // Times pair up by name, or else by unit: frame numbers are never matched with seconds.
    let times =
        || truth.times.iter().flat_map(|&own| predicted.times.iter().map(move |&at| (own, at)));
    let time = times().find(|(own, other)| is_same(own.0, other.0));
    let time = time.or_else(|| times().find(|(own, other)| own.1 == other.1));
    ensure!(
        time.is_some() || times().next().is_none(),
        "the files count time in different units: {}. Write both in one, under one name",
        described(&surveys)
    );
    let time = time.map(|(own, other)| [own.0, other.0]);
    if key.is_empty() && !has_folder && surveys.iter().all(|at| !at.identifiers.is_empty()) {
        let advice = key_advice(surveys, surveys.map(|survey| survey.identifiers.clone()), time);
        bail!("the files share no key: {}. {advice}", described(&surveys));
    }
    key.extend(truth.apart.iter().filter_map(|&own| time.and(namesake(surveys, own))).chain(time));
    key.extend(time.and(truth.end).zip(predicted.end).map(<[usize; 2]>::from));
    Ok(key)
}

/// How a `column` of a lone file names the other side's files, and what numbers their rows.
fn files_and_frames(survey: &Survey, column: usize) -> (Part, Option<Clock>) {
    let is_picture =
        |path: &[u8]| [b".jpg", b"jpeg", b".png", b".bmp"].iter().any(|end| path.ends_with(*end));
    if folded(survey.name(column)).starts_with("image")
        || survey.table.first(column).all(is_picture)
    {
        return (Part::FolderIn(column), Some(Clock::Frame(column)));
    }
    (Part::FileIn(column), survey.frames())
}

/// Refuses to pair rows by position if either file has a column that could be a key: one that is
/// not scored, or one of several that `are_guessed` from their names alone.
pub(super) fn check_position(
    surveys: [&Survey; 2],
    plans: &[Plan; 2],
    are_guessed: bool,
) -> Result<()> {
    let names = || plans[0].values.iter().map(|&column| surveys[0].name(column));
    if let Some(name) = names().find(|name| are_guessed && names().count() > 1 && !is_score(name)) {
        bail!(
            "both files have {}, and {} could be a score or a key. Name any key with --key; if all are scores, name each with --truth",
            listed(names()),
            quoted(name)
        );
    }
    let others = [0, 1].map(|side| surveys[side].others(plans[side].columns()));
    let is_bare =
        |side: usize| plans[side].label.is_empty() && surveys[side].table.hints.is_in_folder;
    ensure!(
        !is_bare(0) && !is_bare(1),
        "the single file has no column that names the folder's files; if its rows follow those, in the order of their names, give --by-position"
    );
    if others.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let may_be_key = |side: usize| {
        let (survey, columns) = (surveys[side], others[side].iter().copied());
        let has_fractions = |at| {
            !survey.table.is_text(at) && survey.table.first(at).any(|field| field.contains(&b'.'))
        };
        let is_time = |at| survey.times.iter().any(|time| time.0 == at) || !survey.table.is_named();
        columns
            .filter(|&at| !is_score(survey.name(at)) && (is_time(at) || !has_fractions(at)))
            .collect::<Vec<_>>()
    };
    let shared = others[0]
        .iter()
        .take(MOST_ADVISED)
        .filter(|&&own| !is_score(surveys[0].name(own)) && namesake(surveys, own).is_some());
    let advice = match (
        &shared.map(|&own| surveys[0].name(own)).collect::<Vec<_>>()[..],
        [0, 1].map(may_be_key),
    ) {
        ([name], _) => {
            format!("If {} identifies the rows, give --key {}", quoted(name), argument(name))
        }
        (names @ [_, ..], _) => {
            format!("Name those of {} that identify the rows with --key", listed(names))
        }
        (_, keys) if keys.iter().all(|keys| !keys.is_empty()) => key_advice(surveys, keys, None),
        _ => "If their rows are in the same order, give --by-position".into(),
    };
    bail!(
        "the files share no key, and hold more than the scored columns: {}. {advice}",
        described(&surveys)
    )
}

/// How to join on one of the `candidates` of each side, and on any `time`.
fn key_advice(
    surveys: [&Survey; 2],
    candidates: [Vec<usize>; 2],
    time: Option<[usize; 2]>,
) -> String {
    let ([own], [other]) = (&candidates[0][..], &candidates[1][..]) else {
        return "Name the key in each, by name or number, with --key TRUTH_COLUMN=PREDICTION_COLUMN".into();
    };
    let joined = |[own, other]: [usize; 2]| {
        format!("{}={}", surveys[0].option(own), surveys[1].option(other))
    };
    let key: Vec<_> = [[*own, *other]].into_iter().chain(time).map(joined).collect();
    format!("If these name the same rows, give --key {}", argument(&key.join(",")))
}
