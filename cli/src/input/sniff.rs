//! Finds a file's delimiter, its header and its first row.
//!
//! A table starts at the first two neighbouring lines that split into as many fields, with a
//! number in the second. Whatever lies above is a title, unless it could be data or a header.

use anyhow::{Result, bail, ensure};

use super::arff::arff_header;
use super::lines::Mark;
use super::names::{Role, role};
use super::number::Cell;
use super::records::{BadRow, Dialect, Records, bare};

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
    /// Tabs and spaces may be mixed, and both split fields.
    pub mixed_spaces: bool,
}

/// The number of columns, and any header.
type Layout = (usize, Option<Vec<String>>);

/// Leaves `records` before the first row.
pub(super) fn sniff(records: &mut Records, hints: Hints, live: bool) -> Result<Layout> {
    if let Some(names) = arff_header(records)? {
        return Ok((names.len(), Some(names)));
    }
    let delimiters = &DELIMITERS[usize::from(hints.mixed_spaces)..];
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

fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#' | b'%'] | [b'#' | b'%', b' ', ..])
}

fn is_value(field: &str) -> bool {
    !field.is_empty() && Cell::of(field) != Cell::Text
}

fn is_known(name: &str) -> bool {
    !matches!(role(name), Role::Unknown | Role::Index)
}

/// The values in a line whose commas could all be decimal marks between bars or spaces; else zero.
fn spaced_values(line: &[u8]) -> usize {
    let fields = || line.split(|byte| b"| ".contains(byte));
    let is_value = |field: &&[u8]| {
        !matches!(field, [] | [b',', ..] | [.., b',']) && Cell::parse(field) != Cell::Text
    };
    let fits = fields().count() > 1 && fields().all(|at| !at.contains(&b',') || is_value(&at));
    if fits { fields().filter(is_value).count() } else { 0 }
}

struct Record {
    start: Mark,
    end: Mark,
    line: u64,
    fields: Vec<String>,
    /// Whether it starts with a quote.
    is_quoted: bool,
    /// See [`spaced_values`].
    spaced_values: usize,
    /// Why it cannot be split. It then has no fields.
    fault: Option<BadRow>,
}

impl Record {
    /// The first record from `start` on that is not a comment.
    fn at(records: &mut Records, mut start: Mark) -> Result<Option<Self>> {
        records.lines.mark = start;
        let (mut is_quoted, mut spaced) = (false, 0);
        while let Some(line) = records.lines.next()? {
            let line = records.lines.buffer[line].trim_ascii();
            if is_comment(line) {
                start = records.lines.mark;
            } else if let [first, ..] = line {
                (is_quoted, spaced) = (*first == b'"', spaced_values(line));
                break;
            }
        }
        records.lines.mark = start;
        let (fields, fault) = match records.advance() {
            Ok(false) => return Ok(None),
            Ok(true) => (records.texts(), None),
            Err(error) => (Vec::new(), Some(error.downcast::<BadRow>()?)),
        };
        let (end, line) = (records.lines.mark, records.line);
        Ok(Some(Self { start, end, line, fields, is_quoted, spaced_values: spaced, fault }))
    }

    /// The width without empty fields at the end.
    fn used(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| is_value(field)).count()
    }

    fn has_known_name(&self) -> bool {
        self.fields.iter().any(|name| is_known(name))
    }

    /// Whether it is mostly known names, which no title is.
    fn is_plainly_header(&self) -> bool {
        let known = self.fields.iter().filter(|name| is_known(name)).count();
        self.numbers() == 0 && known >= 2 && 2 * known > self.used()
    }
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

    /// Whether the first record is a header by its looks, unless it could be either.
    fn starts_with_header(&self) -> Option<bool> {
        let (first, Some(second)) = (&self.first, &self.second) else { return Some(false) };
        let mut pairs = first.fields.iter().zip(&second.fields);
        let has_word_over_number =
            pairs.any(|(name, field)| Cell::of(name) == Cell::Text && is_value(field));
        if first.numbers() == 0 || (has_word_over_number && first.has_known_name()) {
            return Some(true);
        }
        // pandas names columns 0, 1, 2 when it has nothing better, after any index.
        let index = &first.fields[0];
        let values = &first.fields[usize::from(index.is_empty() || is_known(index))..first.used()];
        let counts_up = values.iter().enumerate().all(|(place, name)| *name == place.to_string());
        if counts_up && index.is_empty() {
            return Some(true);
        }
        (!has_word_over_number && !counts_up).then_some(false)
    }

    fn settle(
        self,
        records: &mut Records,
        above: &[Mark],
        comments: &[String],
        hints: Hints,
    ) -> Result<Layout> {
        let mut titles = Vec::new();
        for &start in above {
            titles.extend(Record::at(records, start)?.filter(|title| title.line < self.first.line));
        }
        // `#title` is a comment too, but `#N/A` is a value.
        titles.retain(|title| {
            !title.fields.first().is_some_and(|field| field.starts_with('#') && !is_value(field))
        });
        let (name, looks, width) = (&records.lines.name, self.starts_with_header(), self.width);
        let is_named = looks == Some(true);
        // A header may be cut off from the table by bad rows.
        let is_header = |title: &Record| {
            (title.numbers(), title.used()) == (0, width)
                && !title.fields[1..width].contains(&String::new())
        };
        let (header, start) = match titles.iter().rposition(is_header) {
            Some(place) if !is_named => {
                let header = &titles[place];
                (Some(header.fields.clone()), header.end)
            }
            _ => {
                self.check_titles(name, &titles, is_named, hints)?;
                let commented = (!is_named).then(|| self.commented_header(comments, hints));
                let has_header = hints.header.or(looks).or(hints.prefers_data.then_some(false));
                match (commented.flatten(), has_header) {
                    (Some(names), _) => (Some(names), self.first.start),
                    (None, None) => bail!(
                        "{name}:{}: this line could be a header or data; say which with --header yes or --header no",
                        self.first.line
                    ),
                    // `--header no` may be meant for another file, and names are never data.
                    (None, Some(false)) if !is_named => (None, self.first.start),
                    _ => (Some(self.first.fields), self.first.end),
                }
            }
        };
        records.lines.mark = start;
        let header = header.map(|mut names| {
            names.truncate(width);
            names[0] = names[0].trim_start_matches('#').trim_start().into();
            names
        });
        Ok((width, header))
    }

    /// Refuses to skip a line that could be a header or data.
    fn check_titles(
        &self,
        name: &str,
        titles: &[Record],
        is_named: bool,
        hints: Hints,
    ) -> Result<()> {
        let (first, width, line) = (&self.first, self.width, self.first.line);
        let touches = |title: &Record| title.line + 1 == line;
        let is_data = |title: &Record| 2 * title.numbers() > title.used();
        if is_named {
            for title in titles {
                let is_rival = title.used() == width && (touches(title) || title.has_known_name());
                let other = match title.line {
                    _ if touches(title) => "the one above".into(),
                    other => format!("line {other}"),
                };
                ensure!(
                    !title.is_plainly_header() && (first.has_known_name() || !is_rival),
                    "{name}:{line}: this line or {other} could be the header; remove the other, such as a row of units"
                );
                ensure!(
                    first.has_known_name() || !is_data(title),
                    "{name}:{}: numbers above the header on line {line}; if this is a title, start it with #",
                    title.line
                );
            }
            return Ok(());
        }
        let is_row = |title: &Record| {
            is_data(title) || (self.delimiter != b' ' && title.used() > 1 && title.numbers() > 0)
        };
        let matters = |title: &&Record| {
            title.fault.is_some()
                || is_row(title)
                || title.has_known_name()
                || (touches(title) && hints.header.is_none())
        };
        // A row of the right width is cut off from the table by another, which is the one at fault.
        let misfit = titles.iter().filter(matters).find(|title| title.used() != width);
        let Some(title) = misfit.or(titles.iter().find(matters)) else { return Ok(()) };
        let (place, found) = (title.line, title.used());
        if let Some(fault) = &title.fault {
            bail!("{fault}");
        }
        let is_one_name =
            found == 1 && !title.fields[0].split([' ', ';', '\t']).skip(1).any(is_known);
        if self.delimiter == b',' && is_one_name && is_value(&first.fields.join(",")) {
            bail!(
                "{name}:{line}: 2 fields, but line {place} has 1; if this is one column with decimal commas, use points or quote the numbers, and if line {place} is a title, start it with #"
            );
        }
        ensure!(
            title.numbers() == 0,
            "{name}:{place}: expected {width} fields, as on line {line}, but found {found}"
        );
        bail!(
            "{name}:{line}: {width} fields, but line {place} has {found}; if that is the header, give it a name for each column and the rows' delimiter, and if it is a title, start it with #"
        )
    }

    /// numpy writes its header as a comment, with whatever delimiter the user typed.
    fn commented_header(&self, comments: &[String], hints: Hints) -> Option<Vec<String>> {
        let names_in = |comment: &String| {
            // As in `# columns: truth prediction`.
            let list = comment.split_once(": ").map_or(&**comment, |(_, list)| list);
            let delimiter = DELIMITERS.into_iter().find(|&mark| list.contains(char::from(mark)));
            let mut names: Vec<String> = list
                .split(char::from(delimiter.unwrap_or(b' ')))
                .map(|name| String::from_utf8_lossy(bare(name.as_bytes())).into())
                .filter(|name: &String| !name.is_empty())
                .collect();
            let known = names.iter().filter(|name| is_known(name)).count();
            // The mark itself may head the rows' numbers.
            if known > 1 && known == names.len() && known + 1 == self.width {
                names.insert(0, String::new());
            }
            let is_alike = delimiter != Some(b' ') || self.delimiter == b' ';
            let fits = names.len() == self.width && !names.iter().any(|name| is_value(name));
            fits.then_some((names, known, is_alike))
        };
        // A remark may have as many words as there are columns, so known names come first.
        let least = if hints.header == Some(false) { self.width.min(2) } else { 1 };
        let plain = comments.iter().filter_map(names_in).filter(|&(_, known, _)| known >= least);
        let may_be_unknown = hints.header != Some(false) && self.starts_with_header().is_some();
        let last =
            || names_in(comments.last()?).filter(|&(.., is_alike)| is_alike && may_be_unknown);
        plain.max_by_key(|&(_, known, _)| known).or_else(last).map(|(names, ..)| names)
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
