//! Sorts one file's columns by their names.

use anyhow::{Result, ensure};

use super::names::{Role, Unit, role};
use super::options::InputOptions;
use super::plan::Clock;
use super::record::listed;
use super::table::Table;

/// One file's columns. Those that options name are not among its values.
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
    pub fn new(table: &'a Table, options: &InputOptions) -> Result<Self> {
        let (columns, holds) = (&options.columns, table.hints.holds);
        let find = |names: &[String], side: usize| -> Result<Vec<_>> {
            names.iter().filter(|_| holds[side]).map(|name| table.column(name)).collect()
        };
        let named = [find(&columns.truth, 0)?, find(&columns.prediction, 1)?];
        let key: Vec<_> = named_keys(table, &columns.key).into_iter().flatten().collect();
        let [group, person, by] =
            [&columns.group, &options.person, &options.by].map(|name| optional(table, name));
        let (identifiers, apart, times, end, index, values, texts) = Default::default();
        let mut own = Self { table, identifiers, apart, times, end, index, values, texts, named };
        // pandas leaves each level of an index without a name.
        let has_levels = table.names().iter().take_while(|name| name.is_empty()).count() > 1;
        for (column, name) in table.names().iter().enumerate() {
            let is_text = table.is_text(column);
            match role(name) {
                _ if own.named.iter().any(|named| named.contains(&column)) => {}
                _ if name == "_" || (table.is_empty(column) && table.is_named()) => {}
                Role::Time(unit) => own.times.push((column, unit)),
                Role::End => own.end = own.end.or(Some(column)),
                Role::Identifier => own.identifiers.push(column),
                Role::Index if is_text || has_levels => own.identifiers.push(column),
                Role::Index => own.index = own.index.or(Some(column)),
                _ if column == 0 && is_text && !table.is_named() => own.identifiers.push(column),
                _ if [group, person].contains(&Some(column)) => own.apart.push(column),
                _ if key.contains(&column) || by == Some(column) => {}
                Role::Unknown if is_text && table.is_named() => own.texts.push(column),
                _ => own.values.push(column),
            }
        }
        let open = (0..2).filter(|&side| holds[side] && own.named[side].is_empty()).count();
        let (file, count, first) = (table.name(), table.names().len(), listed(&table.sample[0]));
        ensure!(
            table.is_named() || open == 0 || own.values.len() <= open,
            "{file} has no header, so the jobs of its {count} columns are unknown; its first row is {first}. Name each with --columns, in words such as id, time, truth and prediction"
        );
        Ok(own)
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.table.names()[column]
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

/// The column that an option names, if this file has it. A column's number is the truth's.
pub(super) fn optional(table: &Table, name: &Option<String>) -> Option<usize> {
    let name = name.as_ref().filter(|name| table.hints.holds[0] || name.parse::<usize>().is_err());
    named(table, name?).ok()
}

/// The columns that `--key` names in one file.
pub fn named_keys(table: &Table, keys: &[String]) -> Vec<Result<usize>> {
    keys.iter().map(|key| named(table, key)).collect()
}

/// The column that an option names. In `a=b`, the truth has `a` and the predictions `b`.
fn named(table: &Table, name: &str) -> Result<usize> {
    match name.split_once('=').filter(|_| table.column(name).is_err()) {
        Some((own, _)) if table.hints.holds[0] => table.column(own),
        // One of several systems may have the truth's name.
        Some((own, other)) => table.column(other).or_else(|error| table.column(own).or(Err(error))),
        None => table.column(name),
    }
}

/// Files and their columns, for a message.
pub(super) fn described(surveys: &[&Survey]) -> String {
    let one = |at: &&Survey| format!("{} has {}", at.table.name(), listed(at.table.names()));
    surveys.iter().map(one).collect::<Vec<_>>().join(", and ")
}
