//! Decides what identifies a row: in one file, or alike in two.

use anyhow::{Result, bail, ensure};

use super::names::{
    OCCASION, Role, folded, is_among, is_identifier, is_score, name_one_thing, role,
};
use super::options::InputOptions;
use super::plan::{Clock, Part, Plan};
use super::record::{argument, quoted};
use super::survey::{Survey, described, named_keys, optional};
use super::time::instant;

/// So many of the first columns are looked for in the other file, to advise a key.
const MOST_ADVISED: usize = 64;

/// Each side's plan for a key of these columns. The first that is a time is the clock.
fn of_columns<const N: usize>(surveys: [&Survey; N], key: &[[usize; N]]) -> [Plan; N] {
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

/// The key of a file that holds both sides. With no time, a repeated identifier is only a group.
pub(super) fn within(survey: &Survey, mut key: Vec<usize>, options: &InputOptions) -> Plan {
    if let Some(&(time, _)) =
        survey.times.first().filter(|_| key.is_empty() && !options.columns.by_position)
    {
        key = [&survey.identifiers[..], &survey.apart, &[time], survey.end.as_slice()].concat();
    }
    key.extend(
        optional(survey.table, &options.by).filter(|by| !key.is_empty() && !key.contains(by)),
    );
    let [mut plan] = of_columns([survey], key.as_chunks().0);
    plan.label
        .splice(..0, (survey.table.hints.is_in_folder && !key.is_empty()).then_some(Part::File));
    plan
}

/// The keys of the truth and of one system.
pub(super) fn for_join(surveys: [&Survey; 2], options: &InputOptions) -> Result<[Plan; 2]> {
    let [own, other] = surveys.map(|survey| named_keys(survey.table, &options.columns.key));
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
    let [own, other] = surveys.map(|survey| optional(survey.table, &options.by));
    let by = own.and_then(|own| other.map(|other| [own, other]).or(namesake(surveys, own)));
    key.extend(by.filter(|by| !key.is_empty() && !key.contains(by)));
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
    let (occasions, unlike) = occasions(surveys);
    let rest = Vec::from_iter(occasions.iter().copied().chain(unlike).chain(time));
    if key.is_empty() && !has_folder && surveys.iter().all(|at| !at.identifiers.is_empty()) {
        let advice = key_advice(surveys, surveys.map(|survey| survey.identifiers.clone()), &rest);
        bail!("the files share no key: {}. {advice}", described(&surveys));
    }
    // One visit must not be scored against another.
    if !key.is_empty() {
        if let Some([own, other]) = unlike {
            bail!(
                "{} and {} may both say which visit a row is from: {}. If they do, give --key {}; if not, name the key without them",
                quoted(truth.name(own).as_bytes()),
                quoted(predicted.name(other).as_bytes()),
                described(&surveys),
                key_option(surveys, &[key, rest].concat())
            );
        }
        key.extend(Vec::from_iter(occasions.into_iter().filter(|pair| !key.contains(pair))));
    }
    let is_apart = |&&own: &&usize| time.is_some() && key.iter().all(|pair| pair[0] != own);
    let apart = truth.apart.iter().filter(is_apart).filter_map(|&own| namesake(surveys, own));
    key.extend(Vec::from_iter(apart.chain(time)));
    key.extend(time.and(truth.end).zip(predicted.end).map(<[usize; 2]>::from));
    Ok(key)
}

/// The columns that say when a person was measured again: those of one name in both files, and a
/// pair that is named unlike.
fn occasions(surveys: [&Survey; 2]) -> (Vec<[usize; 2]>, Option<[usize; 2]>) {
    let [own, other] = [0, 1].map(|side| {
        let survey @ Survey { values, named, texts, apart, .. } = surveys[side];
        // A lone column of numbers is the score.
        let spare = &values[usize::from(values.len() == 1 && named[side].is_empty())..];
        let columns = [spare, texts, apart].concat().into_iter();
        Vec::from_iter(columns.filter(|&at| is_among(OCCASION, survey.name(at))))
    });
    let alike = Vec::from_iter(own.iter().filter_map(|&at| namesake(surveys, at)));
    let left = |side: usize, columns: Vec<usize>| {
        columns.into_iter().find(|&at| alike.iter().all(|pair| pair[side] != at))
    };
    let unlike = left(0, own).zip(left(1, other)).map(<[usize; 2]>::from);
    (alike, unlike)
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

/// Refuses to pair rows by position if either file has a column that is not scored.
pub(super) fn check_position(surveys: [&Survey; 2], plans: &[Plan; 2]) -> Result<()> {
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
    let (files, advice) =
        (described(&surveys), key_advice(surveys, candidates(surveys, &others), &[]));
    bail!("the files share no key, and hold more than the scored columns: {files}. {advice}")
}

/// Those of each side's `others` that could be a key.
pub(super) fn candidates(surveys: [&Survey; 2], others: &[Vec<usize>; 2]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let (survey @ &Survey { table, .. }, columns) =
            (surveys[side], others[side].iter().copied());
        let is_time = |at| survey.times.iter().any(|time| time.0 == at) || !table.is_named();
        let is_whole =
            |at| table.is_text(at) || table.first(at).all(|field| !field.contains(&b'.'));
        let is_shared =
            |at| table.is_named() && surveys[1 - side].table.column(survey.name(at)).is_ok();
        let columns = columns.filter(|&at| !is_score(survey.name(at))).take(MOST_ADVISED);
        let (shared, own): (Vec<_>, Vec<_>) = columns.partition(|&at| is_shared(at));
        // pandas writes identifiers as an index too, but those do not count the rows.
        let counts_from = |at, start: usize| {
            table.first(at).zip(start..).all(|(field, row)| field == row.to_string().as_bytes())
        };
        let index = survey.index.filter(|&at| !counts_from(at, 0) && !counts_from(at, 1));
        if shared.is_empty() {
            own.into_iter().filter(|&at| is_time(at) || is_whole(at)).chain(index).collect()
        } else {
            shared
        }
    })
}

/// How to join on one of the `candidates` of each side, and on the `rest` of the key.
fn key_advice(surveys: [&Survey; 2], candidates: [Vec<usize>; 2], rest: &[[usize; 2]]) -> String {
    match (&candidates[0][..], &candidates[1][..]) {
        ([], _) | (_, []) => "If their rows are in the same order, give --by-position".into(),
        (&[own], &[other]) => {
            let key = key_option(surveys, &[&[[own, other]], rest].concat());
            format!("If these name the same rows, give --key {key}")
        }
        _ => "Name the columns that identify the rows with --key, as in --key song=track,start"
            .into(),
    }
}

/// The value of `--key` that joins on these columns.
fn key_option(surveys: [&Survey; 2], key: &[[usize; 2]]) -> String {
    let option = |side: usize, column: usize| match surveys[side].name(column) {
        name if surveys[side].table.is_named() && !name.is_empty() => name.into(),
        _ => (column + 1).to_string(),
    };
    let joined = |&[own, other]: &[usize; 2]| match (option(0, own), option(1, other)) {
        (own, other) if own == other => own,
        (own, other) => format!("{own}={other}"),
    };
    argument(&Vec::from_iter(key.iter().map(joined)).join(","))
}
