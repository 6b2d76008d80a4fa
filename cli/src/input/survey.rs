//! Sorts one file's columns by their names.

use anyhow::{Result, ensure};

use super::names::{Role, Side, Unit, role};
use super::record::listed;
use super::table::Table;

/// One file's columns. Those that options name as keys or groups are not among its values.
pub(super) struct Survey<'a> {
    pub table: &'a Table,
    pub identifiers: Vec<usize>,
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
    /// `scored` holds the names given for the truth and for the predictions.
    pub fn new(table: &'a Table, scored: [&[String]; 2], reserved: &[usize]) -> Result<Self> {
        let find = |names: &[String]| {
            names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()
        };
        let named = [find(scored[0])?, find(scored[1])?];
        let (identifiers, times, values, texts) = Default::default();
        let mut survey =
            Self { table, identifiers, times, end: None, index: None, values, texts, named };
        // pandas leaves each level of an index without a name.
        let has_levels = table.names().iter().take_while(|name| name.is_empty()).count() > 1;
        for (column, name) in table.names().iter().enumerate() {
            let is_text = table.is_text(column);
            match role(name) {
                _ if survey.named.iter().any(|named| named.contains(&column)) => {
                    survey.values.push(column)
                }
                _ if name == "_"
                    || (table.is_empty(column) && (table.has_header() || table.is_named())) => {}
                Role::Time(unit) => survey.times.push((column, unit)),
                Role::End => survey.end = survey.end.or(Some(column)),
                Role::Identifier => survey.identifiers.push(column),
                Role::Index if is_text || has_levels => survey.identifiers.push(column),
                Role::Index => survey.index = survey.index.or(Some(column)),
                _ if column == 0 && is_text && !table.is_named() => survey.identifiers.push(column),
                _ if reserved.contains(&column) => {}
                Role::Unknown if is_text && table.is_named() => survey.texts.push(column),
                _ => survey.values.push(column),
            }
        }
        let sides = if table.hints.is_one_side { 1 } else { 2 };
        ensure!(
            table.is_named()
                || survey.values.len() <= sides
                || survey.named.iter().filter(|named| !named.is_empty()).count() == sides,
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

    /// The side that a column's name has a word for.
    pub fn side(&self, column: usize) -> Option<Side> {
        if let Role::Value(side) = role(self.name(column)) { Some(side) } else { None }
    }

    /// Whether a column is an identifier with no name of its own.
    pub fn is_nameless(&self, column: usize) -> bool {
        !self.table.is_named() || role(self.name(column)) == Role::Index
    }

    /// The columns that are not among `used`, besides an index and those that hold nothing.
    pub fn others(&self, used: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_used = vec![false; self.table.names().len()];
        used.into_iter().for_each(|column| is_used[column] = true);
        let is_index =
            |column| role(self.name(column)) == Role::Index && !self.identifiers.contains(&column);
        let is_other = |&column: &usize| {
            !is_used[column]
                && !is_index(column)
                && self.name(column) != "_"
                && !self.table.is_empty(column)
        };
        (0..is_used.len()).filter(is_other).collect()
    }

    /// The file and its columns, for a message.
    pub fn described(&self) -> String {
        format!("{} has {}", self.table.name(), listed(self.table.names()))
    }
}
