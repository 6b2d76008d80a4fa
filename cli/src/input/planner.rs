//! Makes each side's plan from the options and the columns' names.

use anyhow::Result;

use super::keys::{self, Key, named_keys};
use super::names::{Role, Unit, names_measures, names_occasions, person_rank, role};
use super::options::InputOptions;
use super::pairs::pairs;
use super::plan::{Clock, Part, Plan};
use super::survey::Survey;
use super::table::Table;

/// How many unused columns are read to see whether the table is long.
const MOST_SUSPECTS: usize = 8;

/// Surveys a table, with the columns that options give other jobs set aside.
fn survey<'a>(
    table: &'a Table,
    scored: [&[String]; 2],
    keys: &[usize],
    options: &InputOptions,
) -> Result<Survey<'a>> {
    let names = [&options.columns.group, &options.by, &options.person].into_iter().flatten();
    // A number is the truth's.
    let names = names.filter(|name| name.parse::<usize>().is_err() || !table.hints.is_predictions);
    let reserved: Vec<_> =
        names.flat_map(|name| table.column(name)).chain(keys.iter().copied()).collect();
    Survey::new(table, scored, &reserved)
}

/// The plan for one file or folder that holds both sides, and any remark on it.
pub(super) fn single(
    table: &Table,
    is_folder: bool,
    options: &InputOptions,
) -> Result<(Plan, Option<String>)> {
    let columns = &options.columns;
    let mut key: Vec<_> =
        named_keys(table, &columns.key, true).into_iter().collect::<Result<_>>()?;
    let survey = survey(table, [&columns.truth, &columns.prediction], &key, options)?;
    let pairs = pairs([&survey; 2])?;
    // With no time, a repeated identifier is a group and not a fault.
    if let (Some(&(time, _)), []) = (survey.times.first(), &key[..])
        && !columns.by_position
    {
        let others = [&columns.group, &options.person]
            .into_iter()
            .flatten()
            .flat_map(|name| table.column(name));
        key = survey.identifiers.clone();
        key.extend(
            others
                .filter(|column| !survey.identifiers.contains(column))
                .chain([time])
                .chain(survey.end),
        );
    }
    let [(mut label, clock)] = keys::of_columns([&survey], key.as_chunks().0);
    if !key.is_empty() {
        label.splice(..0, is_folder.then_some(Part::File));
    }
    let plan = Plan { label, clock, values: pairs.columns.concat(), ..Plan::default() };
    Ok((for_truth(plan, &survey, is_folder, !key.is_empty(), options)?, pairs.remark))
}

/// The plans for the truth and for one system's predictions.
pub(super) fn pair(
    tables: [&Table; 2],
    are_folders: [bool; 2],
    options: &InputOptions,
) -> Result<[Plan; 2]> {
    let columns = &options.columns;
    let [own, other] = [0, 1].map(|side| named_keys(tables[side], &columns.key, side == 0));
    let (mut key, mut file_column) = (Vec::new(), None);
    for (own, other) in own.into_iter().zip(other) {
        match (own, other, are_folders) {
            // What only the lone file has names the folder's files.
            (Ok(column), Err(_), [false, true]) | (Err(_), Ok(column), [true, false])
                if file_column.is_none() =>
            {
                file_column = Some(column)
            }
            (own, other, _) => key.push([own?, other?]),
        }
    }
    let reserved = |side: usize| {
        key.iter()
            .map(|pair| pair[side])
            .chain(file_column.filter(|_| !are_folders[side]))
            .collect::<Vec<_>>()
    };
    let truth = survey(tables[0], [&columns.truth, &[]], &reserved(0), options)?;
    let predicted = survey(tables[1], [&[], &columns.prediction], &reserved(1), options)?;
    let (surveys, pairs) = ([&truth, &predicted], pairs([&truth, &predicted])?);
    if columns.key.is_empty() && !columns.by_position {
        key = keys::shared(surveys, are_folders)?;
        let has_time = key.iter().any(|pair| matches!(role(truth.name(pair[0])), Role::Time(_)));
        for name in [&columns.group, &options.person].into_iter().flatten().filter(|_| has_time) {
            let shared = in_both(tables, name).filter(|pair| !key.contains(pair));
            key.splice(..0, shared);
        }
    }
    let mut keys = keys::of_columns(surveys, &key);
    let mut is_positional = key.is_empty();
    if are_folders == [true; 2] {
        keys.iter_mut().for_each(|(label, _)| label.insert(0, Part::File));
    } else if let Some(lone) =
        are_folders.iter().position(|&is_folder| is_folder).map(|folder| 1 - folder)
        && !columns.by_position
        && let Some(column) = file_column
            .or_else(|| names_files(surveys[lone], &keys[lone]).filter(|_| columns.key.is_empty()))
    {
        let (part, frame) = keys::file_column(surveys[lone], column);
        keys[1 - lone].0.insert(0, Part::File);
        keys[lone].0.insert(0, part);
        if let Some(frame) = frame.filter(|_| is_positional) {
            (keys[lone].1, keys[1 - lone].1, is_positional) = (frame, Clock::Position, false);
            let counts_frames = |time: &&(usize, _)| time.1 == Unit::Frames;
            if let Some(&(column, _)) = surveys[1 - lone].times.iter().find(counts_frames) {
                keys[1 - lone].1 = Clock::Time(column);
            }
        }
    }
    let mut plans = [0, 1].map(|side| {
        let (label, mut clock) = keys[side].clone();
        match (is_positional, label.is_empty(), surveys[side].index) {
            (true, false, _) => clock = Clock::Position,
            (true, true, Some(index)) if !columns.by_position => clock = Clock::Index(index),
            _ => {}
        }
        let values = pairs.columns.iter().map(|pair| pair[side]).collect();
        Plan { label, clock, values, ..Plan::default() }
    });
    if is_positional && !columns.by_position {
        let others = [0, 1].map(|side| surveys[side].others(plans[side].columns()));
        let is_guessed = pairs.are_namesakes && columns.truth.is_empty();
        keys::check_position(surveys, others, if is_guessed { &pairs.columns } else { &[] })?;
        plans[1].checks_position = true;
    }
    let by = options.by.as_ref().and_then(|name| in_both(tables, name)).filter(|_| !is_positional);
    let [own, mut other] = plans;
    let own = for_truth(own, &truth, are_folders[0], by.is_some(), options)?;
    if let Some([_, column]) = by.filter(|_| own.label.len() > other.label.len()) {
        other.label.push(Part::Column(column));
    }
    if own.person.is_empty() {
        other.person = person(&predicted, options, true)?;
    }
    other.unused = predicted.others(other.columns());
    other.spare = other.unused.iter().copied().find(|&column| {
        predicted.values.contains(&column) && tables[0].column(predicted.name(column)).is_err()
    });
    (other.is_joined, other.may_copy) = (true, pairs.are_namesakes);
    Ok([own, other])
}

fn in_both(tables: [&Table; 2], name: &str) -> Option<[usize; 2]> {
    let own = tables[0].column(name).ok()?;
    Some([own, tables[1].column(&tables[0].names()[own]).ok().filter(|_| tables[0].is_named())?])
}

/// Against a folder, a lone file's first identifier names the files, unless it joins as it is.
fn names_files(survey: &Survey, (label, _): &Key) -> Option<usize> {
    let column =
        survey.identifiers.first().or(survey.texts.first().filter(|&&column| column == 0))?;
    label.iter().all(|part| part.column() != Some(*column)).then_some(*column)
}

/// The column that names people, if there is one. `is_last` says that no other file can have it.
fn person(survey: &Survey, options: &InputOptions, is_last: bool) -> Result<Vec<Part>> {
    let column = match &options.person {
        Some(name) if is_last => Some(survey.table.column(name)?),
        Some(name) => survey.table.column(name).ok(),
        None => {
            let ranked = survey
                .identifiers
                .iter()
                .filter_map(|&column| Some((person_rank(survey.name(column))?, column)));
            ranked.min().map(|(_, column)| column)
        }
    };
    Ok(column.map(Part::Column).into_iter().collect())
}

/// Adds what only the truth's plan has. `keys_by` says whether `--by` is a part of the key.
fn for_truth(
    mut plan: Plan,
    survey: &Survey,
    is_folder: bool,
    keys_by: bool,
    options: &InputOptions,
) -> Result<Plan> {
    let table = survey.table;
    let find = |name: &Option<String>| {
        name.iter().map(|name| Ok(Part::Column(table.column(name)?))).collect::<Result<Vec<_>>>()
    };
    plan.by = match &options.by {
        Some(name) if is_folder && name == "file" && table.column(name).is_err() => {
            vec![Part::File]
        }
        name => find(name)?,
    };
    plan.person = person(survey, options, !table.hints.is_one_side)?;
    let is_by = |part: &Part| plan.by.iter().any(|by| by.column() == part.column());
    let is_time = |part: &Part| {
        part.column().is_some_and(|at| matches!(role(survey.name(at)), Role::Time(_) | Role::End))
    };
    plan.recording =
        plan.label.iter().copied().filter(|part| !is_by(part) && !is_time(part)).collect();
    let identifiers = survey.identifiers.iter().map(|&column| Part::Column(column));
    let mut subject: Vec<_> =
        is_folder.then_some(Part::File).into_iter().chain(identifiers).collect();
    subject.retain(|part| !is_by(part));
    let is_timed = !survey.times.is_empty() || matches!(plan.clock, Clock::Time(_));
    plan.group = match (&options.columns.group, &plan.recording[..]) {
        (Some(_), _) => find(&options.columns.group)?,
        (_, [part @ (Part::FileIn(_) | Part::FolderIn(_)), ..]) => vec![*part],
        _ if is_folder => subject.iter().copied().take_while(|&part| part == Part::File).collect(),
        (_, [_, ..]) if is_timed => plan.recording.clone(),
        _ if is_timed => subject.clone(),
        // The last part of a key only counts a group's rows.
        (_, [first, _, ..]) if subject.is_empty() => vec![*first],
        _ => subject.iter().copied().take(1).collect(),
    };
    if keys_by && !plan.label.iter().any(is_by) {
        plan.label.extend(&plan.by);
    }
    plan.unused = survey.others(plan.columns());
    let is_suspect = |&column: &usize| {
        let name = survey.name(column);
        names_measures(name)
            || (table.is_text(column)
                && !survey.identifiers.contains(&column)
                && !names_occasions(name))
    };
    plan.suspects = plan.unused.iter().copied().filter(is_suspect).take(MOST_SUSPECTS).collect();
    if !plan.suspects.is_empty() {
        plan.subject =
            if plan.is_keyed() { plan.label.clone() } else { [subject, plan.by.clone()].concat() };
    }
    let is_margin = |column: usize| {
        column == 0
            || table
                .sample
                .iter()
                .all(|row| table.as_score(row[column].as_bytes()).number().is_none())
    };
    plan.margin = (0..table.names().len())
        .find(|&column| is_margin(column) && !plan.values.contains(&column));
    Ok(plan)
}
