//! Whether a table opens at a line: it and the next must split into as many fields.

use anyhow::Result;

use super::delimited::{Delimited, is_comment};
use super::lines::{Lines, Mark};
use super::log::{scored_names, stamp};
use super::split::Splitter;
use crate::input::hints::Hints;
use crate::input::names::is_identifier;
use crate::input::number::Cell;
use crate::input::record::Record;

/// Commas come late, since beside the others they are decimal marks.
pub const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// A record near the top of a file.
#[derive(Clone)]
pub struct Probe {
    pub end: Mark,
    pub line: u64,
    pub fields: Vec<String>,
    /// The width without empty fields at the end.
    pub used: usize,
    /// How many fields are values, and how many are known names.
    pub values: usize,
    pub known: usize,
    text: Vec<u8>,
}

impl Probe {
    /// The first record from `start` on that holds anything, and is no comment.
    pub fn at(lines: &mut Lines, start: Mark, rows: &mut Delimited) -> Result<Option<Self>> {
        let mut record = Record::default();
        lines.mark = start;
        while let Some(range) = lines.next()? {
            let (after, text) = (lines.mark, lines.buffer[range.clone()].trim_ascii().to_vec());
            if is_remark(&text) {
                continue;
            } else if rows.split(lines, range.clone(), &mut record)?.is_some() {
                // The rows' reader names the fault when it gets there.
                record = rows.split_as_text(&lines.buffer[range]);
                lines.mark = after;
            }
            record.check_width(&lines.name, after.line)?;
            let fields = record.texts();
            let Some(last) = fields.iter().rposition(|field| !field.is_empty()) else { continue };
            let values = fields.iter().filter(|at| rows.hints.is_value(at.as_bytes())).count();
            let known = fields.iter().filter(|name| rows.hints.is_known(name)).count();
            let (end, line) = (lines.mark, after.line);
            return Ok(Some(Self { end, line, used: last + 1, values, known, text, fields }));
        }
        Ok(None)
    }

    /// Whether it is mostly known names, which no title is.
    pub fn is_plainly_header(&self) -> bool {
        self.values == 0 && self.known >= 2 && 2 * self.known > self.used
    }

    fn is_quoted(&self) -> bool {
        self.text.starts_with(format!("\"{}\"", self.fields[0]).as_bytes())
    }

    /// Whether its commas could all be decimal marks, in numbers with spaces between them.
    fn is_spaced(&self) -> bool {
        let pieces = || self.text[stamp(&self.text)..].split(|&byte| byte == b' ');
        let is_number = |piece: &[u8]| {
            !matches!(piece, [] | [b',', ..] | [.., b',']) && Cell::parse(piece) != Cell::Text
        };
        pieces().filter(|piece| is_number(piece)).count() > 1
            && pieces().all(|piece| !piece.contains(&b',') || is_number(piece))
    }
}

/// Whether a line is a comment, for the purpose of finding a table. `#1` and `#N/A` are not.
pub fn is_remark(line: &[u8]) -> bool {
    is_comment(line) && line.trim_ascii().get(1).is_none_or(|&next| next == b' ')
}

/// How likely it is that two lines open the table, and not a title or a board's other output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    OneValueAmongSpaces,
    OneValue,
    SeveralValues,
    Sure,
}

/// The first two records of a table. In a file of one line they are the same.
pub struct Opening {
    pub first: Probe,
    pub second: Probe,
    pub trust: Trust,
    pub rows: Delimited,
}

impl Opening {
    /// The table that opens at a line, if any does. `is_top` says that only comments lie above.
    pub fn at(
        lines: &mut Lines,
        start: Mark,
        line: &[u8],
        is_top: bool,
        hints: &Hints,
    ) -> Result<Option<Self>> {
        let is_there = |mark: &u8| line.iter().any(|byte| [*mark, b'"', b'\t'].contains(byte));
        let usual = DELIMITERS.into_iter().filter(|_| hints.files.delimiter.is_none());
        // One column is split at commas, so that a second cannot pass for a decimal part.
        let last = (hints.files.delimiter.unwrap_or(b','), 1);
        for (delimiter, least) in usual.filter(is_there).map(|mark| (mark, 2)).chain([last]) {
            let splitter = Splitter::new(delimiter, hints.files.quotes != Some(false));
            let (hints, is_stamped) = (hints.clone(), stamp(line) > 0);
            let mut rows =
                Delimited { splitter, as_text: None, hints, shape: Vec::new(), is_stamped };
            let first = Probe::at(lines, start, &mut rows)?;
            if let Some(first) = first.filter(|at| at.fields.len() >= least || at.is_quoted())
                && let Some(opening) = Self::with(first, lines, is_top, rows)?
                && opening.rows.shape.len() >= least
            {
                return Ok(Some(opening));
            }
        }
        Ok(None)
    }

    fn with(
        mut first: Probe,
        lines: &mut Lines,
        is_top: bool,
        mut rows: Delimited,
    ) -> Result<Option<Self>> {
        let alone = || (is_top && first.values > 0).then(|| first.clone());
        let Some(second) = Probe::at(lines, first.end, &mut rows)?.or_else(alone) else {
            return Ok(None);
        };
        if has_row_names(lines, &first, &second, &mut rows)? {
            first.fields.insert(0, String::new());
            first.used += 1;
        }
        let (delimiter, hints) = (rows.splitter.delimiter, &rows.hints);
        let width = first.fields.len().min(second.fields.len());
        let is_padded_title = first.used == 1 && first.values == 0 && second.used > 1;
        let fits = first.used.max(second.used) <= width && !is_padded_title;
        let is_spaced = delimiter == b' ' || width == 1;
        let is_named = first.values == 0 && first.known > 0;
        let is_log = |probe: &Probe| scored_names(&probe.text, hints).is_some();
        // Answers may be set apart by tabs and spaces alike. Under a header, pairs are only text.
        let is_other = (delimiter == b',' && first.is_spaced() && second.is_spaced())
            || (delimiter == b'\t' && hints.needed_fields > 0 && first.values > 0)
            || is_log(&first)
            || (is_log(&second) && (is_spaced || !is_named))
            || rows.is_stamped != (stamp(&second.text) > 0);
        let has_digits = second.text.iter().any(u8::is_ascii_digit);
        let is_alike = !is_spaced || (first.known == first.used && (width > 1 || !has_digits));
        let is_first_row = (!is_spaced && !hints.is_live) || second.values >= width.min(2);
        let trust = match (fits, second.values) {
            _ if is_other && hints.files.delimiter.is_none() => return Ok(None),
            // The row is at fault, which the rows' reader says when it gets there.
            (false, 1..) if first.is_plainly_header() && delimiter != b' ' => Trust::Sure,
            (true, 0) if is_named && second.known == 0 && is_alike => Trust::Sure,
            (false, _) | (_, 0) => return Ok(None),
            _ if is_named || (is_top && is_first_row && !rows.is_stamped) => Trust::Sure,
            (_, 2..) => Trust::SeveralValues,
            _ if is_spaced => Trust::OneValueAmongSpaces,
            _ => Trust::OneValue,
        };
        rows.shape = second.fields.iter().map(|field| hints.is_value(field.as_bytes())).collect();
        rows.shape.resize(if fits { width } else { first.used }, false);
        Ok(Some(Self { first, second, trust, rows }))
    }

    /// The more trusted of two. Later rows of the same table only vouch for it.
    pub fn or(self, later: Self) -> Self {
        let form = |Self { rows, .. }: &Self| (rows.shape.len(), rows.splitter.delimiter);
        if form(&self) == form(&later) && later.first.values > 0 {
            return Self { trust: self.trust.max(later.trust), ..self };
        }
        if later.trust > self.trust { later } else { self }
    }
}

/// Whether `header` is one field short because each row starts with its name, as R writes them.
/// A spare field at the end, or a decimal comma, must not pass for that.
fn has_row_names(
    lines: &mut Lines,
    header: &Probe,
    row: &Probe,
    rows: &mut Delimited,
) -> Result<bool> {
    let (width, name) = (header.fields.len() + 1, &*row.fields[0]);
    if header.values > 0 || header.used + 1 != width || row.used != width {
        return Ok(false);
    }
    let next = Probe::at(lines, row.end, rows)?;
    let (is_word, is_quoted) =
        (!rows.hints.is_value(name.as_bytes()), header.is_quoted() && row.is_quoted());
    let is_name = (is_quoted || (is_word && width > 2 && header.known > 0))
        && !(is_word && is_identifier(&header.fields[0]));
    // R counts from 1, and pandas from 0.
    let counts_up = |next: &Probe| matches!((name, &*next.fields[0]), ("0", "1") | ("1", "2"));
    let is_count = rows.splitter.delimiter != b',' && next.as_ref().is_some_and(counts_up);
    Ok((is_name || is_count)
        && next.is_none_or(|at| at.fields.len() == width && at.fields[0] != name))
}
