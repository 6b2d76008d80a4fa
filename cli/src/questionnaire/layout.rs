//! Finds the identifier and the items among a file's columns.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::input::{Hints, Source, Table, quoted};

/// A file of answers, and where they stand in it.
pub(super) struct Layout {
    pub table: Table,
    pub identifier: usize,
    /// Each item's column.
    pub columns: Vec<usize>,
    /// Whether the header gives the items' numbers.
    is_numbered: bool,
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

impl Layout {
    pub fn open(path: &Path, items: usize) -> Result<Self> {
        let hints = Hints { header: None, prefers_data: true, needed_fields: Some(1 + items) };
        let mut table = Table::new(Source::open(path)?, hints)?;
        table.drop_empty_columns(1 + items);
        let width = table.names().len();
        // No answers count up to the number of items.
        let last: Vec<_> = (width.saturating_sub(items)..width).collect();
        table.promote_header(|row| width > items && by_number(row, &last).is_some())?;
        let first = usize::from(table.names()[0].is_empty() && width == items + 2);
        if width - first - 1 != items {
            table.advance()?;
            return Err(table.fault(format_args!(
                "expected an identifier and {items} answers, but found {}; remove any other columns, or choose another questionnaire with --form",
                width - first - 1
            )));
        }
        let others =
            |identifier| (first..width).filter(|&column| column != identifier).collect::<Vec<_>>();
        let numbered = (first..width).filter(|_| table.has_header()).find_map(|identifier| {
            Some((identifier, by_number(table.names(), &others(identifier))?))
        });
        let is_numbered = numbered.is_some();
        let (identifier, columns) = numbered.unwrap_or_else(|| (first, others(first)));
        let sheet = Self { table, identifier, columns, is_numbered };
        let names = sheet.item_names();
        if let Some(item) = (0..names.len()).find(|&item| names[..item].contains(&names[item])) {
            bail!("{} has several columns like {}", sheet.table.name(), sheet.quoted_name(item));
        }
        Ok(sheet)
    }

    /// Empty if there is no header.
    fn item_names(&self) -> Vec<String> {
        let stems = self.table.stems();
        let columns = self.columns.iter().filter(|_| self.table.has_header());
        columns.map(|&column| stems[column].clone()).collect()
    }

    fn quoted_name(&self, item: usize) -> String {
        quoted(self.table.names()[self.columns[item]].as_bytes())
    }

    /// Puts items with no numbers in the truth's order, if the two headers share any names.
    pub fn follow(&mut self, truth: &Self) -> Result<()> {
        let (own, wanted) = (self.item_names(), truth.item_names());
        if (self.is_numbered && truth.is_numbered) || !own.iter().any(|name| wanted.contains(name))
        {
            return Ok(());
        }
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
