//! Finds a file's delimiter, its header and its first row.
//!
//! A table starts at the first two neighbouring lines that split into as many fields, with a
//! number in the second. Whatever lies above is a title, unless it could be data or a header.

mod arff;
mod header;
mod record;

use anyhow::{Result, bail};
use arff::arff_header;
use record::{Record, is_comment, is_value};

use super::lines::Mark;
use super::names::{Role, role};
use super::number::Cell;
use super::records::{Dialect, Records};

/// How many lines may lie above the header.
const MOST_TITLE_LINES: usize = 100;
/// Semicolons come before commas, which beside them are decimal marks.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

/// What the user or the subcommand knows about a file's layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    /// Whether the first row is a header. One that holds only names always is.
    pub header: Option<bool>,
    /// Without `header`, a first row that could be either is data, and not an error.
    pub prefers_data: bool,
    /// How many fields a row needs, where that is known. Tabs and spaces may then be mixed.
    pub needed_fields: Option<usize>,
}

/// The number of columns, and any header.
type Layout = (usize, Option<Vec<String>>);

/// Leaves `records` before the first row.
pub(super) fn sniff(records: &mut Records, hints: Hints, live: bool) -> Result<Layout> {
    if let Some(names) = arff_header(records)? {
        return Ok((names.len(), Some(names)));
    }
    records.needed_fields = hints.needed_fields.unwrap_or(0);
    let delimiters = &DELIMITERS[usize::from(hints.needed_fields.is_some())..];
    let (marks, spaces) = delimiters.split_at(delimiters.len() - 1);
    // A title splits at spaces too, so those come last wherever looking ahead is free.
    let passes = if live { vec![delimiters] } else { vec![marks, spaces] };
    for delimiters in passes {
        records.lines.mark = Mark::default();
        let (mut above, mut comments) = (Vec::new(), Vec::new());
        let mut start = records.lines.mark;
        while above.len() + comments.len() <= MOST_TITLE_LINES {
            let Some(line) = records.lines.next()? else { break };
            let after = records.lines.mark;
            let line = records.lines.buffer[line].trim_ascii();
            if line.is_empty() {
                continue;
            } else if is_comment(line) {
                comments.push(String::from_utf8_lossy(&line[1..]).into_owned());
            } else {
                for &delimiter in delimiters {
                    records.set_dialect(Dialect { delimiter, quote: b'"' });
                    if let Some(opening) = Opening::at(records, start, above.is_empty(), delimiter)?
                    {
                        return opening.settle(records, &above, &comments, hints);
                    }
                }
                above.push(start);
            }
            (records.lines.mark, start) = (after, after);
        }
    }
    bail!("{}: found no rows of numbers", records.lines.name)
}

/// The first two records of a table. A file of one line has no second.
struct Opening {
    first: Record,
    second: Option<Record>,
    width: usize,
    delimiter: u8,
}

impl Opening {
    fn at(records: &mut Records, start: Mark, is_top: bool, delimiter: u8) -> Result<Option<Self>> {
        let Some(mut first) = Record::at(records, start)? else { return Ok(None) };
        if first.used() == 0 || (first.fields.len() < 2 && delimiter != b' ' && !first.is_quoted) {
            return Ok(None);
        }
        let second = Record::at(records, first.end)?;
        let row = second.as_ref().unwrap_or(&first);
        let has_decimal_commas = match first.fields.len() {
            1 => row.spaced_values > 0,
            // `run 1,5` is more likely a name and a number.
            _ => first.spaced_values.min(row.spaced_values) > 1,
        };
        if delimiter == b',' && has_decimal_commas {
            return Ok(None);
        }
        if let Some(row) = &second
            && has_row_names(records, &first, row, delimiter)?
        {
            first.fields.insert(0, String::new());
        }
        let row = second.as_ref().unwrap_or(&first);
        let width = first.fields.len().min(row.fields.len());
        let fits = first.used().max(row.used()) <= width && (width > 1 || delimiter == b' ');
        // The row is at fault, which the table says when it gets there.
        if !fits && delimiter != b' ' && first.is_plainly_header() {
            let is_row = row.fault.is_some() || row.numbers() > 0;
            return Ok(is_row.then(|| Self { width: first.used(), first, second, delimiter }));
        }
        // A spreadsheet pads a title with empty cells, which then stand over the row's values.
        let is_padded = first.numbers() == 0
            && !first.is_plainly_header()
            && first
                .fields
                .iter()
                .zip(&row.fields)
                .skip(1)
                .any(|(name, field)| name.is_empty() && !field.is_empty());
        // As in `0,1 0,2`, where the commas are decimal marks.
        let is_cut_wrongly = row.fields.iter().any(|field| {
            field
                .split_once(' ')
                .is_some_and(|(left, right)| is_value(left) && is_value(right.trim()))
        });
        // A first row may have nothing but its identifier.
        let has_data = row.numbers() > 0 || (row.used() < first.used() && first.has_known_name());
        let is_table =
            fits && has_data && !is_padded && !is_cut_wrongly && (second.is_some() || is_top);
        Ok(is_table.then_some(Self { first, second, width, delimiter }))
    }
}

/// Whether `header` is one field short because each row starts with its name, as R writes them.
/// A spare field at the end, or a decimal comma, must not pass for that.
fn has_row_names(
    records: &mut Records,
    header: &Record,
    row: &Record,
    delimiter: u8,
) -> Result<bool> {
    let width = header.fields.len() + 1;
    if header.numbers() > 0 || header.used() + 1 != width || row.used() != width {
        return Ok(false);
    }
    let mut names = vec![row.fields[0].clone()];
    let mut end = row.end;
    while names.len() < 3
        && let Some(next) = Record::at(records, end)?
    {
        if next.fields.len() != width || names.contains(&next.fields[0]) {
            return Ok(false);
        }
        names.push(next.fields[0].clone());
        end = next.end;
    }
    let are_counted = names.iter().zip(1..).all(|(name, place)| *name == place.to_string());
    let are_words = names.iter().all(|name| Cell::of(name) == Cell::Text);
    let has_own_key = matches!(role(&header.fields[0]), Role::Identifier | Role::Time);
    Ok((header.is_quoted && row.is_quoted && (!are_words || !has_own_key))
        || (are_counted && names.len() > 1 && delimiter != b',')
        || (are_words && header.has_known_name() && !has_own_key))
}
