//! Sorts one file's columns by their names.

use anyhow::{Result, ensure};

use super::names::{Role, Unit, role};
use super::options::InputOptions;
use super::plan::Clock;
use super::record::listed;
use super::table::Table;

/// One file's columns. Those that options name as keys or groups are not among its values.
pub(super) struct Survey<'a> {
    pub table: &'a Table,
    pub identifiers: Vec<usize>,
    /// Other columns that set rows apart, by `--group` and `--person`.
    pub apart: Vec<usize>,
    pub times: Vec<(usize, Unit)>,
    pub end: Option<usize>,
    pub index: Option<usize>,
    /// Those that could be scored.
    pub values: Vec<usize>,
    /// Columns of words whose names say nothing.
    pub texts: Vec<usize>,
    /// Those that `--truth` and `--prediction` name, if this file holds that side.
    pub named: [Vec<usize>; 2],
}

impl<'a> Survey<'a> {
    /// `key` holds the columns that `--key` names.
    pub fn new(table: &'a Table, options: &InputOptions, key: &[usize]) -> Result<Self> {
        let (columns, holds) = (&options.columns, table.hints.holds);
        let find = |names: &[String], side: usize| -> Result<Vec<_>> {
            names.iter().filter(|_| holds[side]).map(|name| table.column(name)).collect()
        };
        let named = [find(&columns.truth, 0)?, find(&columns.prediction, 1)?];
        // A column's number is the truth's.
        let [group, person, by] = [&columns.group, &options.person, &options.by].map(|name| {
            let name = name.as_ref().filter(|name| holds[0] || name.parse::<usize>().is_err());
            table.column(name?).ok()
        });
        let (identifiers, apart, times, end, index, values, texts) = Default::default();
        let mut survey =
            Self { table, identifiers, apart, times, end, index, values, texts, named };
        // pandas leaves each level of an index without a name.
        let has_levels = table.names().iter().take_while(|name| name.is_empty()).count() > 1;
        for (column, name) in table.names().iter().enumerate() {
            let is_text = table.is_text(column);
            match role(name) {
                _ if survey.named.iter().any(|at| at.contains(&column)) => {
                    survey.values.push(column)
                }
                _ if name == "_" || (table.is_empty(column) && table.is_named()) => {}
                Role::Time(unit) => survey.times.push((column, unit)),
                Role::End => survey.end = survey.end.or(Some(column)),
                Role::Identifier => survey.identifiers.push(column),
                Role::Index if is_text || has_levels => survey.identifiers.push(column),
                Role::Index => survey.index = survey.index.or(Some(column)),
                _ if column == 0 && is_text && !table.is_named() => survey.identifiers.push(column),
                _ if [group, person].contains(&Some(column)) => survey.apart.push(column),
                _ if key.contains(&column) || by == Some(column) => {}
                Role::Unknown if is_text && table.is_named() => survey.texts.push(column),
                _ => survey.values.push(column),
            }
        }
        let sides = holds.iter().filter(|&&holds| holds).count();
        let is_told = survey.named.iter().filter(|named| !named.is_empty()).count() == sides;
        ensure!(
            table.is_named() || survey.values.len() <= sides || is_told,
            "{} has no header, so the jobs of its {} columns are unknown; its first row is {}. Name each with --columns, in words such as id, time, truth and prediction",
            table.name(),
            table.names().len(),
            listed(&table.sample[0])
        );
        Ok(survey)
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.table.names()[column]
    }

    /// How an option names a column.
    pub fn option(&self, column: usize) -> String {
        let has_name = self.table.is_named() && !self.name(column).is_empty();
        if has_name { self.name(column).into() } else { (column + 1).to_string() }
    }

    /// The clock of a column that counts frames.
    pub fn frames(&self) -> Option<Clock> {
        self.times.iter().find(|time| time.1 == Unit::Frames).map(|time| Clock::Time(time.0))
    }

    /// The columns that are not among `used`, besides an index and those that hold nothing.
    pub fn others(&self, used: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_used = vec![false; self.table.names().len()];
        used.into_iter().for_each(|column| is_used[column] = true);
        let is_index = |at| role(self.name(at)) == Role::Index && !self.identifiers.contains(&at);
        let is_void = |at| self.name(at) == "_" || self.table.is_empty(at);
        (0..is_used.len()).filter(|&at| !is_used[at] && !is_index(at) && !is_void(at)).collect()
    }
}

/// Files and their columns, for a message.
pub(super) fn described(surveys: &[&Survey]) -> String {
    let one = |at: &&Survey| format!("{} has {}", at.table.name(), listed(at.table.names()));
    surveys.iter().map(one).collect::<Vec<_>>().join(", and ")
}
