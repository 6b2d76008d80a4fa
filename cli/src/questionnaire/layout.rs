//! Finds the key and the items among two files' columns, by their names.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::input::{
    FileOptions, Hints, Source, Table, check_columns_option, folded, is_identifier, listed,
    named_keys, quoted, stem,
};

const BOTH_LISTS: &str = "Name the answers with --items twice, in the form's order: the truth's, and then the predictions'";

/// What the form and the options say about the columns.
pub(super) struct Wanted<'a> {
    /// How many items the form has.
    pub count: usize,
    /// One list for both files, or one for each.
    pub items: &'a [String],
    pub key: &'a [String],
}

/// A file of answers, and where they stand in it.
pub(super) struct Layout {
    pub table: Table,
    pub key: Vec<usize>,
    /// Each item's column.
    pub columns: Vec<usize>,
    /// Whether the items are known to be in the form's order.
    is_ordered: bool,
}

/// The columns in the order of the numbers in their names, if those count from 0 or 1.
fn by_number(names: &[String], columns: &[usize]) -> Option<Vec<usize>> {
    let number = |column: usize, run: usize| -> Option<usize> {
        let runs = names[column].split(|character: char| !character.is_ascii_digit());
        runs.filter(|digits| !digits.is_empty()).nth(run)?.parse().ok()
    };
    // A name may hold other numbers too, as `phq8_3` and `q3_week2` do.
    (0..3).find_map(|run| {
        let mut sorted = columns.to_vec();
        sorted.sort_by_key(|&column| number(column, run));
        let least = number(*sorted.first()?, run).filter(|&least| least <= 1)?;
        let counts_up =
            sorted.iter().zip(least..).all(|(&column, item)| number(column, run) == Some(item));
        counts_up.then_some(sorted)
    })
}

/// The columns that hold anything, besides an index that pandas or R wrote.
fn filled(table: &Table, least: usize) -> Vec<usize> {
    let mut columns: Vec<_> =
        (0..table.names().len()).filter(|&at| table.names()[at] != "_").collect();
    while columns.len() > least && columns.last().is_some_and(|&last| table.is_empty(last)) {
        columns.pop();
    }
    if columns.len() > least && ["", "index", "unnamed0"].contains(&&*folded(&table.names()[0])) {
        columns.remove(0);
    }
    columns
}

impl Wanted<'_> {
    /// The layouts of the truth and of the predictions, with their items in one order.
    pub fn open(&self, paths: [&PathBuf; 2], files: &FileOptions) -> Result<[Layout; 2]> {
        ensure!(
            self.items.len() <= 2,
            "--items takes a list, set apart by commas, for each of two files"
        );
        let hints = Hints {
            files: files.clone(),
            prefers_data: true,
            needed_fields: 1 + self.count,
            ..Hints::default()
        };
        let open = |side: usize| {
            let mut table =
                Table::new(Source::open(paths[side])?, hints.clone().of_side(side == 0))?;
            let columns = filled(&table, 1 + self.count);
            let last = &columns[columns.len().saturating_sub(self.count)..];
            // No answers count up to the number of items.
            table.promote_header(|row| {
                columns.len() > self.count && by_number(row, last).is_some()
            })?;
            anyhow::Ok(table)
        };
        let tables = [open(0)?, open(1)?];
        check_columns_option(&tables)?;
        let [own, other] = [0, 1].map(|side| self.find(&tables, side));
        let [truth, predicted] = tables;
        let (truth, mut predicted) = (Layout::new(truth, own?)?, Layout::new(predicted, other?)?);
        ensure!(
            truth.key.len() == predicted.key.len(),
            "the files name their subjects by different columns; choose with --key"
        );
        if self.items.len() < 2 {
            // The items that were found could then be a copy of the truth.
            let (spare, file) = (predicted.unused(), predicted.table.name());
            ensure!(
                spare.len() < self.count,
                "{file} has columns for another set of answers: {}. {BOTH_LISTS}",
                listed(&spare)
            );
            predicted.follow(&truth)?;
        }
        Ok([truth, predicted])
    }

    /// A table's key and items, and whether those are in the form's order.
    fn find(&self, tables: &[Table; 2], side: usize) -> Result<(Vec<usize>, Vec<usize>, bool)> {
        let (table, other) = (&tables[side], &tables[1 - side]);
        let (names, mut columns) = (table.names(), filled(table, 1 + self.count));
        let stems: HashSet<_> = other.names().iter().map(|name| stem(name)).collect();
        let is_shared = |at: &usize| table.is_named() && stems.contains(&stem(&names[*at]));
        let mut key = named_keys(table, self.key).into_iter().collect::<Result<Vec<_>>>()?;
        if key.is_empty() {
            key = columns.iter().copied().filter(|&column| is_identifier(&names[column])).collect();
            if key.len() > 1 {
                key.retain(is_shared);
                key.sort_by_key(|&column| stem(&names[column]));
                ensure!(
                    !key.is_empty(),
                    "{} has several identifiers; choose with --key",
                    table.name()
                );
            }
        }
        if key.is_empty() {
            let rest = |own: usize| {
                columns.iter().copied().filter(|&column| column != own).collect::<Vec<_>>()
            };
            let may_stand_anywhere = table.is_named() && columns.len() == 1 + self.count;
            let found = columns
                .iter()
                .find(|&&own| may_stand_anywhere && by_number(names, &rest(own)).is_some());
            key.extend(found.or(columns.first()));
        }
        columns.retain(|column| !key.contains(column));
        match self.named_items(table, side) {
            Ok(items) if !items.is_empty() => return Ok((key, items, true)),
            // The option may be meant for the other file.
            Err(error)
                if columns.len() != self.count
                    || self.items.len() > 1
                    || self.named_items(other, side).is_err() =>
            {
                return Err(error);
            }
            _ => {}
        }
        if columns.len() > self.count && table.is_named() {
            let pattern = |column: usize| stem(&names[column]).replace(char::is_numeric, "");
            let patterns: Vec<_> = columns.iter().map(|&column| pattern(column)).collect();
            let mut families = HashMap::<_, Vec<_>>::new();
            columns
                .iter()
                .zip(patterns)
                .for_each(|(&column, own)| families.entry(own).or_default().push(column));
            let mut families: Vec<_> = families
                .into_values()
                .filter(|own| own.len() == self.count && by_number(names, own).is_some())
                .collect();
            let shared: Vec<_> = columns.iter().copied().filter(is_shared).collect();
            if families.len() == 1 {
                columns = families.remove(0);
            } else if shared.len() == self.count
                && filled(other, 1 + self.count).len() == 1 + self.count
            {
                columns = shared;
            }
        }
        ensure!(
            columns.len() == self.count,
            "{}: expected an identifier and {} answers, but found {}: {}. Name the answers with --items, or another questionnaire with --form",
            table.name(),
            self.count,
            columns.len(),
            listed(columns.iter().map(|&column| &names[column]))
        );
        let numbered = by_number(names, &columns).filter(|_| table.is_named());
        Ok((key, numbered.clone().unwrap_or(columns), numbered.is_some()))
    }

    /// The columns that `--items` names.
    fn named_items(&self, table: &Table, side: usize) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for item in
            self.items.get(side).or(self.items.first()).into_iter().flat_map(|at| at.split(','))
        {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            columns.extend(table.column(first)?..=table.column(last)?);
        }
        let (found, count) = (columns.len(), self.count);
        ensure!(
            found == count || self.items.is_empty(),
            "--items names {found} columns of {}, but the form has {count}",
            table.name()
        );
        Ok(columns)
    }
}

impl Layout {
    fn new(
        table: Table,
        (key, columns, is_ordered): (Vec<usize>, Vec<usize>, bool),
    ) -> Result<Self> {
        let layout = Self { table, key, columns, is_ordered };
        let names = layout.item_names();
        if let Some(item) = (0..names.len()).find(|&item| names[..item].contains(&names[item])) {
            bail!("{} has several columns like {}", layout.table.name(), layout.quoted_name(item));
        }
        Ok(layout)
    }

    /// The names of the columns that were given no job.
    pub fn unused(&self) -> Vec<String> {
        let columns = filled(&self.table, 0)
            .into_iter()
            .filter(|at| !self.key.contains(at) && !self.columns.contains(at));
        columns.map(|column| self.table.names()[column].clone()).collect()
    }

    /// Empty if the columns have no names.
    fn item_names(&self) -> Vec<String> {
        let columns = self.columns.iter().filter(|_| self.table.is_named());
        columns.map(|&column| stem(&self.table.names()[column])).collect()
    }

    fn quoted_name(&self, item: usize) -> String {
        quoted(self.table.names()[self.columns[item]].as_bytes())
    }

    /// Puts the items in the truth's order, if both files name them.
    fn follow(&mut self, truth: &Self) -> Result<()> {
        let (own, wanted) = (self.item_names(), truth.item_names());
        let shared = own.iter().filter(|name| wanted.contains(name)).count();
        let are_ordered = self.is_ordered && truth.is_ordered;
        if own.is_empty() || wanted.is_empty() || (are_ordered && shared < own.len()) {
            return Ok(());
        }
        let files = [&truth.table, &self.table].map(Table::name).join(" and ");
        ensure!(shared > 0, "{files} have different names for their items. {BOTH_LISTS}");
        let column = |(item, name): (usize, &String)| {
            let place = own.iter().position(|other| other == name).with_context(|| {
                let (file, name) = (truth.table.name(), truth.quoted_name(item));
                format!("{file} has the item {name}, but {} does not", self.table.name())
            })?;
            Ok(self.columns[place])
        };
        self.columns = wanted.iter().enumerate().map(column).collect::<Result<_>>()?;
        Ok(())
    }
}
