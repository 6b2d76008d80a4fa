//! Makes each side's plan from the options and the columns' names.

use std::collections::HashSet;

use anyhow::Result;

use super::keys::{self, named_keys};
use super::names::{Role, folded, names_measures, person_rank, role};
use super::options::InputOptions;
use super::pairs::pairs;
use super::plan::{Clock, Part, Plan};
use super::survey::Survey;
use super::table::Table;

/// How many unused columns are read to see whether the table is long.
const MOST_SUSPECTS: usize = 8;

/// The plan for one file or folder that holds both sides, and any remark on it.
pub(super) fn single(table: &Table, options: &InputOptions) -> Result<(Plan, Option<String>)> {
    let key = named_keys(table, &options.columns.key);
    let mut key = key.into_iter().collect::<Result<Vec<_>>>()?;
    let survey = Survey::new(table, options, &key)?;
    let pairs = pairs([&survey; 2])?;
    // With no time, a repeated identifier is a group and not a fault.
    if key.is_empty() && !survey.times.is_empty() && !options.columns.by_position {
        key = [&survey.identifiers[..], &survey.apart, &[survey.times[0].0]].concat();
        key.extend(survey.end);
    }
    let [mut plan] = keys::of_columns([&survey], key.as_chunks().0);
    if !key.is_empty() {
        plan.label.splice(..0, table.hints.is_in_folder.then_some(Part::File));
        let by = options.by.iter().flat_map(|name| table.column(name));
        plan.label.extend(by.filter(|column| !key.contains(column)).map(Part::Column));
    }
    plan.values = pairs.columns.concat();
    Ok((for_truth(plan, &survey, options)?, pairs.remark))
}

/// The plans for the truth and for one system's predictions.
pub(super) fn pair(tables: [&Table; 2], options: &InputOptions) -> Result<[Plan; 2]> {
    let columns = &options.columns;
    let named = tables.map(|table| named_keys(table, &columns.key));
    let survey = |side: usize| {
        let key: Vec<_> = named[side].iter().flatten().copied().collect();
        Survey::new(tables[side], options, &key)
    };
    let (truth, predicted) = (survey(0)?, survey(1)?);
    let surveys = [&truth, &predicted];
    let pairs = pairs(surveys)?;
    let mut plans = keys::for_join(surveys, named, options)?;
    for (side, plan) in plans.iter_mut().enumerate() {
        plan.values = pairs.columns.iter().map(|pair| pair[side]).collect();
    }
    if plans.iter().all(Plan::is_positional) && !columns.by_position {
        let is_guessed = pairs.are_namesakes && columns.truth.is_empty();
        keys::check_position(surveys, &plans, is_guessed)?;
        plans[1].checks_position = true;
    }
    let [own, mut other] = plans;
    let own = for_truth(own, &truth, options)?;
    if own.person.is_empty() {
        other.person = person(&predicted, options)?;
    }
    other.unused = predicted.others(other.columns());
    let known: HashSet<_> = tables[0].names().iter().map(|name| folded(name)).collect();
    let is_new = |at: &usize| !known.contains(&folded(predicted.name(*at)));
    other.spare =
        predicted.values.iter().copied().filter(is_new).find(|at| !other.values.contains(at));
    (other.is_joined, other.may_copy) = (true, pairs.are_namesakes);
    Ok([own, other])
}

/// The column that names people, if there is one.
fn person(survey: &Survey, options: &InputOptions) -> Result<Vec<Part>> {
    let (table, rank) = (survey.table, |at: &usize| Some((person_rank(survey.name(*at))?, *at)));
    let column = match &options.person {
        // The predictions may yet have it.
        Some(name) if table.hints.holds == [true, false] => table.column(name).ok(),
        Some(name) => Some(table.column(name)?),
        None => survey.identifiers.iter().filter_map(rank).min().map(|(_, column)| column),
    };
    Ok(column.map(Part::Column).into_iter().collect())
}

/// Adds what only the truth's plan has.
fn for_truth(mut plan: Plan, survey: &Survey, options: &InputOptions) -> Result<Plan> {
    let (table, is_folder) = (survey.table, survey.table.hints.is_in_folder);
    let find = |name: &String| match table.column(name) {
        Err(_) if is_folder && name == "file" => Ok(Part::File),
        column => column.map(Part::Column),
    };
    plan.by = options.by.iter().map(find).collect::<Result<_>>()?;
    plan.person = person(survey, options)?;
    let is_by = |part: &Part| plan.by.iter().any(|by| by.column() == part.column());
    let is_time = |at| matches!(role(survey.name(at)), Role::Time(_) | Role::End);
    let is_name = |part: &Part| !is_by(part) && !part.column().is_some_and(is_time);
    plan.recording = plan.label.iter().copied().filter(is_name).collect();
    let identifiers = survey.identifiers.iter().map(|&column| Part::Column(column));
    let subject = is_folder.then_some(Part::File).into_iter().chain(identifiers);
    let subject: Vec<_> = subject.filter(is_name).collect();
    let is_timed = !survey.times.is_empty() || matches!(plan.clock, Clock::Time(_));
    plan.group = match (&options.columns.group, &plan.recording[..]) {
        (Some(name), _) => vec![find(name)?],
        (_, [part @ (Part::FileIn(_) | Part::FolderIn(_)), ..]) => vec![*part],
        (_, [_, ..]) if is_timed && !is_folder => plan.recording.clone(),
        _ if is_timed && !is_folder => subject.clone(),
        // The last part of a key only counts a group's rows.
        (_, [first, _, ..]) if subject.is_empty() => vec![*first],
        _ => subject.iter().copied().take(1).collect(),
    };
    plan.unused = survey.others(plan.columns());
    let is_suspect = |&at: &usize| names_measures(survey.name(at)) || table.is_text(at);
    plan.suspects = plan.unused.iter().copied().filter(is_suspect).take(MOST_SUSPECTS).collect();
    plan.subject = match &plan.unused[..] {
        _ if plan.suspects.is_empty() || plan.is_keyed() => plan.label.clone(),
        [first, ..] if subject.is_empty() => [&[Part::Column(*first)], &plan.by[..]].concat(),
        _ => [subject, plan.by.clone()].concat(),
    };
    let is_margin = |&at: &usize| (at == 0 || !table.has_numbers(at)) && !plan.values.contains(&at);
    plan.margin = (0..table.names().len()).find(is_margin);
    Ok(plan)
}
