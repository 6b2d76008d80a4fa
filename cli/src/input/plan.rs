//! What to read from each file, so that the two sides' keys are alike.

use anyhow::{Result, ensure};

use super::columns::{Survey, pairs};
use super::names::{folded, is_person};
use super::{ColumnOptions, Table};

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
    /// Whether the first identifier is that of a person.
    pub names_people: bool,
}

impl Plan {
    pub fn is_keyed(&self) -> bool {
        !self.label.is_empty() || matches!(self.clock, Clock::Time(_))
    }

    /// One file or folder that holds both sides. Its values alternate: truth, then prediction.
    pub fn single(table: &Table, is_folder: bool, options: &ColumnOptions) -> Result<Self> {
        let survey = Survey::new(table, options, 2)?;
        let values =
            pairs(&survey, &survey, options)?.into_iter().flat_map(<[usize; 2]>::from).collect();
        let mut plan = Self::grouped(&survey, is_folder, values, options)?;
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
            Self { values, ..Self::default() },
        ];
        let both = |has: fn(&Survey) -> Option<usize>| Some([has(&surveys[0])?, has(&surveys[1])?]);
        let are_both_folders = are_folders == [true; 2];
        let (mut labels, mut clocks) = (Vec::new(), [Clock::None; 2]);
        if !options.by_position {
            let (time, text_time) = (both(|survey| survey.time), both(|survey| survey.text_time));
            // Without a time, the names inside a recording's file only repeat the file's own.
            if !are_both_folders || time.or(text_time).is_some() || !options.key.is_empty() {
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
        let names_people =
            matches!(group[..], [Part::Column(column)] if is_person(survey.name(column)));
        Ok(Self { group, values, names_people, ..Self::default() })
    }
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
