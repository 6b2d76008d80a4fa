//! Finds a file's delimiter, its header and its first row.
//!
//! A table starts at the first two neighbouring lines that split into as many fields, with a
//! number in the second. Whatever lies above is a title, unless it could be data.

use anyhow::{Result, bail, ensure};

use super::lines::Mark;
use super::names::{Role, role};
use super::number::Cell;
use super::records::{BadRow, Dialect, MAX_COLUMNS, Records};

/// How many lines may lie above the header.
const MOST_TITLE_LINES: usize = 100;
/// Semicolons come before commas, which beside them are decimal marks.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

/// What the user or the subcommand knows about a file's layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    /// Whether a first row that could be either is a header.
    pub header: Option<bool>,
    /// Tabs and spaces may be mixed, and both split fields.
    pub mixed_spaces: bool,
}

/// Leaves `records` before the first row, and gives the number of columns and any header.
pub(super) fn sniff(
    records: &mut Records,
    hints: Hints,
    live: bool,
) -> Result<(usize, Option<Vec<String>>)> {
    if let Some(names) = arff_header(records)? {
        return Ok((names.len(), Some(names)));
    }
    let delimiters = &DELIMITERS[usize::from(hints.mixed_spaces)..];
    let (marks, spaces) = delimiters.split_at(delimiters.len() - 1);
    // A title splits at spaces too, so those come last wherever looking ahead is free.
    let passes = if live { vec![delimiters] } else { vec![marks, spaces] };
    for delimiters in passes {
        records.lines.mark = Mark::default();
        let mut above = Vec::new();
        while above.len() <= MOST_TITLE_LINES {
            let start = records.lines.mark;
            let Some(line) = records.lines.next()? else { break };
            let after = records.lines.mark;
            if !records.lines.buffer[line].trim_ascii().is_empty() {
                for &delimiter in delimiters {
                    records.set_dialect(Dialect { delimiter, quote: b'"' });
                    if let Some(opening) = Opening::at(records, start, above.is_empty(), delimiter)?
                    {
                        return opening.settle(records, &above, hints);
                    }
                }
                above.push(start);
            }
            records.lines.mark = after;
        }
    }
    bail!("{}: found no rows of numbers", records.lines.name)
}

struct Record {
    start: Mark,
    end: Mark,
    line: u64,
    fields: Vec<String>,
}

impl Record {
    fn at(records: &mut Records, start: Mark) -> Result<Option<Self>> {
        records.lines.mark = start;
        match records.advance() {
            Err(error) if error.is::<BadRow>() => Ok(None),
            found => Ok(found?.then(|| Self {
                start,
                end: records.lines.mark,
                line: records.line,
                fields: records.texts(),
            })),
        }
    }

    /// The width without empty fields at the end.
    fn used(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| is_value(field)).count()
    }

    fn is_comment(&self) -> bool {
        self.fields[0].starts_with('#')
    }

    fn has_known_name(&self) -> bool {
        self.fields.iter().any(|name| !matches!(role(name), Role::Unknown | Role::Index))
    }
}

fn is_value(field: &str) -> bool {
    !field.is_empty() && Cell::of(field) != Cell::Text
}

/// The first two records of a table. A file of one line has no second.
struct Opening {
    first: Record,
    second: Option<Record>,
    width: usize,
}

impl Opening {
    fn at(records: &mut Records, start: Mark, is_top: bool, delimiter: u8) -> Result<Option<Self>> {
        let Some(first) = Record::at(records, start)? else { return Ok(None) };
        if first.fields.len() < 2 && delimiter != b' ' {
            return Ok(None);
        }
        let second = Record::at(records, first.end)?;
        let row = second.as_ref().unwrap_or(&first);
        let width = first.fields.len().min(row.fields.len());
        let fits = first.used().max(row.used()) <= width && (width > 1 || delimiter == b' ');
        // A spreadsheet pads a title with empty cells, which then stand over the row's values.
        let is_padded = first.numbers() == 0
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
        Ok(is_table.then_some(Self { first, second, width }))
    }

    /// Whether the first record is a header, unless it could be either.
    fn starts_with_header(&self) -> Option<bool> {
        let (first, Some(second)) = (&self.first, &self.second) else { return Some(false) };
        let pairs = || first.fields.iter().zip(&second.fields);
        let has_word_over_number =
            pairs().any(|(name, field)| Cell::of(name) == Cell::Text && is_value(field));
        if first.numbers() == 0 || (has_word_over_number && first.has_known_name()) {
            return Some(true);
        }
        // pandas names columns 0, 1, 2 when it has nothing better.
        let indexed = first.fields[0].is_empty();
        let values = || pairs().skip(usize::from(indexed));
        let counts_up = values().enumerate().all(|(place, (name, _))| *name == place.to_string());
        if counts_up && indexed {
            return Some(true);
        }
        let is_doubtful =
            has_word_over_number || (counts_up && values().all(|(_, field)| field.contains('.')));
        (!is_doubtful).then_some(false)
    }

    fn settle(
        self,
        records: &mut Records,
        above: &[Mark],
        hints: Hints,
    ) -> Result<(usize, Option<Vec<String>>)> {
        let (name, line) = (records.lines.name.clone(), self.first.line);
        let Some(has_header) = self.starts_with_header().or(hints.header) else {
            bail!(
                "{name}:{line}: this line could be a header or data; say which with --header yes or --header no"
            );
        };
        let Self { first, width, .. } = self;
        for &start in above {
            let Some(title) = Record::at(records, start)? else { continue };
            if title.line >= line || title.is_comment() || (has_header && first.has_known_name()) {
                continue;
            }
            let (found, touches) = (title.used(), title.line + 1 == line);
            let could_be_header =
                touches && if has_header { found == width } else { hints.header != Some(false) };
            if has_header && could_be_header {
                bail!(
                    "{name}:{line}: this line or the one above could be the header; remove the other, such as a row of units"
                );
            }
            ensure!(
                !could_be_header && 2 * title.numbers() <= found,
                "{name}:{line}: {width} fields, but line {} has {found}; if that is a title, start it with #",
                title.line
            );
        }
        records.lines.mark = if has_header { first.end } else { first.start };
        let mut names = first.fields;
        names.truncate(width);
        // numpy writes its header as a comment.
        names[0] = names[0].trim_start_matches('#').trim_start().into();
        Ok((width, has_header.then_some(names)))
    }
}

/// The attributes' names, if the file is ARFF.
fn arff_header(records: &mut Records) -> Result<Option<Vec<String>>> {
    let (mut names, mut is_arff) = (Vec::new(), false);
    while let Some(line) = records.lines.next()? {
        let line = String::from_utf8_lossy(&records.lines.buffer[line]);
        let line = line.trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let place = || format!("{}:{}", records.lines.name, records.lines.mark.line);
        match keyword.to_lowercase().as_str() {
            comment if comment.is_empty() || comment.starts_with('%') => {}
            "@relation" => is_arff = true,
            _ if !is_arff => return Ok(None),
            "@attribute" => {
                ensure!(
                    names.len() < MAX_COLUMNS,
                    "{}: more than the limit of 16,384 columns",
                    place()
                );
                let rest = rest.trim_start();
                let name = match rest.chars().next() {
                    Some(quote @ ('\'' | '"')) => rest[1..].split(quote).next(),
                    _ => rest.split_whitespace().next(),
                };
                names.push(name.unwrap_or_default().into());
            }
            "@data" if !names.is_empty() => {
                records.set_dialect(Dialect { delimiter: b',', quote: b'\'' });
                return Ok(Some(names));
            }
            _ => bail!("{}: expected @attribute or, after those, @data", place()),
        }
    }
    ensure!(!is_arff, "{}: the ARFF header has no @data line", records.lines.name);
    Ok(None)
}
