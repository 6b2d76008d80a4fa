//! What to read from each file, so that the two sides' keys are alike.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::columns::pairs;
use super::names::{Role, counts_frames, folded, is_person, role};
use super::survey::Survey;
use super::{Cell, ColumnOptions, Table};
use crate::output::counted;

/// How many unscored columns are read to check a join by position.
const MOST_WITNESSES: usize = 8;

/// Where a part of a key or of a group's name comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Column(usize),
    /// The name of a file in a folder, without its extension.
    File,
}

/// What orders the rows that share a label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Clock {
    #[default]
    None,
    Time(usize),
    /// The row's place in its file.
    Position,
    /// A row number that pandas wrote. It may or may not identify the row, so it only checks.
    Index(usize),
}

/// The columns to read from one side.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// With the clock, these identify a row.
    pub label: Vec<Part>,
    pub clock: Clock,
    pub group: Vec<Part>,
    pub values: Vec<usize>,
    /// Unscored columns of both sides, which should agree where rows pair by position.
    pub witnesses: Vec<usize>,
    /// Whether rows pair by position for want of a key, and not at the user's word.
    pub checks_position: bool,
    /// Whether this side is joined to the truth's.
    pub is_joined: bool,
    /// Whether the user named no columns of predictions.
    pub is_guessed: bool,
    /// Whether the user named no columns at all, so that a key may be among the values.
    pub is_unnamed: bool,
    /// An unscored column that could be the predictions.
    pub spare: Option<String>,
    /// The first identifier, if it names people.
    pub person: Option<String>,
    /// What was assumed, where the user may have meant something else.
    pub remarks: Vec<String>,
}

impl Plan {
    pub fn is_keyed(&self) -> bool {
        !self.label.is_empty() || matches!(self.clock, Clock::Time(_))
    }

    /// The columns that hold keys, groups and values.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let parts = self.label.iter().chain(&self.group).filter_map(|part| match *part {
            Part::Column(column) => Some(column),
            Part::File => None,
        });
        let clock = match self.clock {
            Clock::Time(column) | Clock::Index(column) => Some(column),
            Clock::None | Clock::Position => None,
        };
        parts.chain(clock).chain(self.values.iter().copied())
    }

    /// Where a row of totals would have its label, of the columns that nothing else reads: the
    /// first, or else one of text.
    pub fn margin(&self, table: &Table) -> Option<usize> {
        let is_read = |column: usize| self.columns().any(|other| other == column);
        let is_text = |column: usize| {
            table.sample.iter().all(|row| Cell::of(&row[column]).number().is_none())
        };
        (0..table.names().len())
            .find(|&column| (column == 0 || is_text(column)) && !is_read(column))
    }

    /// One file or folder that holds both sides. Its values alternate: truth, then prediction.
    pub fn single(table: &Table, is_folder: bool, options: &ColumnOptions) -> Result<Self> {
        let survey = Survey::new(table, options, 2)?;
        let values =
            pairs(&survey, &survey, options)?.into_iter().flat_map(<[usize; 2]>::from).collect();
        let mut plan = Self::grouped(&survey, is_folder, values, options)?;
        if survey.is_told_by_order() && options.truth.is_empty() && options.prediction.is_empty() {
            let name = survey.name(plan.values[0]);
            plan.remarks.push(format!(
                "Took '{name}' as the truth because it comes first; choose with --truth."
            ));
        }
        // With no time, a repeated identifier is a group and not a fault.
        let has_time = survey.time.or(survey.text_time).is_some();
        if !options.by_position && (has_time || !options.key.is_empty()) {
            let columns =
                survey.identifiers.iter().copied().chain(survey.text_time).map(Part::Column);
            plan.label = is_folder.then_some(Part::File).into_iter().chain(columns).collect();
            plan.clock = survey.time.map_or(Clock::None, Clock::Time);
        }
        Ok(plan)
    }

    /// The plans for the truth and for one system's predictions.
    pub fn pair(
        tables: [&Table; 2],
        are_folders: [bool; 2],
        options: &ColumnOptions,
    ) -> Result<[Self; 2]> {
        let surveys = [Survey::new(tables[0], options, 1)?, Survey::new(tables[1], options, 1)?];
        let (truths, values) = pairs(&surveys[0], &surveys[1], options)?.into_iter().unzip();
        let mut plans = [
            Self::grouped(&surveys[0], are_folders[0], truths, options)?,
            Self { values, is_joined: true, ..Self::default() },
        ];
        let both = |has: fn(&Survey) -> Option<usize>| Some([has(&surveys[0])?, has(&surveys[1])?]);
        let are_both_folders = are_folders == [true; 2];
        let (mut labels, mut clocks) = (Vec::new(), [Clock::None; 2]);
        if !options.by_position {
            let (time, text_time) = (shared_time(&surveys)?, both(|survey| survey.text_time));
            // One name all through a recording's file tells no rows apart.
            let is_key = time.or(text_time).is_some()
                || !options.key.is_empty()
                || surveys[0].has_varying_identifier();
            if !are_both_folders || is_key {
                labels = shared_identifiers(&surveys, are_folders)?;
            }
            labels.extend(text_time.map(|columns| columns.map(Part::Column)));
            if let Some(columns) = time {
                clocks = columns.map(Clock::Time);
            } else if let (Some(columns), [], false) =
                (both(|survey| survey.index), &labels[..], are_both_folders)
            {
                clocks = columns.map(Clock::Index);
            }
        }
        let has_key = |survey: &Survey| !survey.identifiers.is_empty() || survey.time.is_some();
        if labels.is_empty() && !matches!(clocks[0], Clock::Time(_)) && !options.by_position {
            plans[1].checks_position = true;
            plans[1].is_unnamed = options.truth.is_empty() && options.prediction.is_empty();
            (plans[0].witnesses, plans[1].witnesses) =
                witnesses(&surveys, &plans, are_both_folders);
            let has_more = |survey: &Survey| survey.table.names().len() > 1;
            if surveys.iter().any(has_key) || surveys.iter().all(has_more) {
                let remark = "Paired the rows by position, since the two sides share no known key.";
                plans[0].remarks.push(remark.into());
            }
        }
        let unscored = surveys[0].unscored(&plans[0].values);
        if let ([first, rest @ ..], [], []) =
            (&unscored[..], &options.truth[..], &options.prediction[..])
        {
            let more = if rest.is_empty() {
                String::new()
            } else {
                format!(" or {}", counted(rest.len(), "other column"))
            };
            plans[0].remarks.push(format!("Found no predictions for '{first}'{more}."));
        }
        if options.prediction.is_empty() {
            let spare: Vec<_> =
                surveys[1].spare(&plans[1].values).map(|column| surveys[1].name(column)).collect();
            if let Some(name) = spare.iter().find(|name| role(name) == Role::Prediction)
                && options.truth.is_empty()
            {
                plans[1].remarks.push(format!(
                    "Found no truth for '{name}'; choose with --truth and --prediction."
                ));
            }
            plans[1].is_guessed = true;
            let is_new = |name: &&str| tables[0].column(name).is_err();
            plans[1].spare = spare.into_iter().find(is_new).map(String::from);
        }
        if are_both_folders {
            if labels.is_empty() && clocks[0] == Clock::None {
                clocks = [Clock::Position; 2];
            }
            labels.insert(0, [Part::File; 2]);
        }
        for (side, plan) in plans.iter_mut().enumerate() {
            (plan.label, plan.clock) =
                (labels.iter().map(|parts| parts[side]).collect(), clocks[side]);
        }
        Ok(plans)
    }

    /// A plan with groups but no key yet.
    fn grouped(
        survey: &Survey,
        is_folder: bool,
        values: Vec<usize>,
        options: &ColumnOptions,
    ) -> Result<Self> {
        let identifiers = survey.identifiers.iter().map(|&column| Part::Column(column));
        let group = match &options.group {
            Some(name) => vec![Part::Column(survey.table.column(name)?)],
            None if is_folder => vec![Part::File],
            None if survey.time.or(survey.text_time).is_some() => identifiers.collect(),
            None => identifiers.take(1).collect(),
        };
        let person = match group[..] {
            [Part::Column(column)] if is_person(survey.name(column)) => {
                Some(survey.name(column).into())
            }
            _ => None,
        };
        Ok(Self { group, values, person, ..Self::default() })
    }
}

/// The unscored columns that both sides have, with the likeliest keys first.
fn witnesses(
    surveys: &[Survey; 2],
    plans: &[Plan; 2],
    are_folders: bool,
) -> (Vec<usize>, Vec<usize>) {
    let [truth, predicted] = [0, 1].map(|side| {
        let survey = &surveys[side];
        // In folders, an identifier that is no key is the file's own name.
        let is_free = |column: &usize| {
            let is_file_name = are_folders && survey.identifiers.contains(column);
            survey.table.has_header() && !plans[side].values.contains(column) && !is_file_name
        };
        let columns = (0..survey.table.names().len()).filter(is_free);
        let named = columns.map(|column| (folded(survey.name(column)), column));
        named.filter(|(name, _)| !name.is_empty()).collect::<HashMap<_, _>>()
    });
    let mut shared: Vec<_> =
        truth.iter().filter_map(|(name, &own)| Some((own, *predicted.get(name)?))).collect();
    shared.sort_by_cached_key(|&(own, _)| (surveys[0].has_fractions(own), own));
    shared.into_iter().take(MOST_WITNESSES).unzip()
}

/// Times pair up by name, or else by kind: frame numbers are never matched with seconds.
fn shared_time(surveys: &[Survey; 2]) -> Result<Option<[usize; 2]>> {
    let [truth, predicted] =
        surveys.each_ref().map(|survey| survey.time.iter().chain(&survey.other_times));
    let mut pairs =
        truth.flat_map(|&truth| predicted.clone().map(move |&predicted| [truth, predicted]));
    let names = |columns: &[usize; 2]| [0, 1].map(|side| surveys[side].name(columns[side]));
    let alike = |by: fn(&str) -> String| {
        pairs.clone().find(|columns| by(names(columns)[0]) == by(names(columns)[1]))
    };
    let found = alike(folded).or_else(|| alike(|name| counts_frames(name).to_string()));
    if let (None, Some([first, second])) = (found, pairs.next().as_ref().map(names)) {
        let [truth, predicted] = surveys.each_ref().map(|survey| survey.table.name());
        bail!(
            "{truth} has '{first}' but {predicted} has '{second}'; if they mean the same, rename one, or give --by-position"
        );
    }
    Ok(found)
}

/// Identifiers pair up by name, or else in order. Against a single file, a folder's file names
/// stand in for an identifier.
fn shared_identifiers(surveys: &[Survey; 2], are_folders: [bool; 2]) -> Result<Vec<[Part; 2]>> {
    let [truth, predicted] = [0, 1].map(|side| {
        let survey = &surveys[side];
        let named = survey
            .identifiers
            .iter()
            .map(|&column| (folded(survey.name(column)), Part::Column(column)));
        match survey.identifiers[..] {
            [] if are_folders[side] && !are_folders[1 - side] => vec![(String::new(), Part::File)],
            _ => named.collect(),
        }
    });
    let partner = |(name, part): &(String, Part)| {
        predicted.iter().find(|(other, _)| other == name).map(|&(_, other)| [*part, other])
    };
    let shared: Vec<_> = truth.iter().filter_map(partner).collect();
    if !shared.is_empty() || truth.is_empty() || predicted.is_empty() {
        return Ok(shared);
    }
    let [first, second] = surveys.each_ref().map(|survey| survey.table.name());
    ensure!(
        truth.len() == predicted.len(),
        "{first} and {second} name their identifiers differently; rename them, or give --key or --by-position"
    );
    Ok(truth.iter().zip(&predicted).map(|(truth, predicted)| [truth.1, predicted.1]).collect())
}
