//! Whether a table opens at a line: it and the next must split into as many fields.

use anyhow::Result;

use super::delimited::{Delimited, is_comment};
use super::lines::{Lines, Mark};
use super::log::{scored_names, stamp};
use super::split::Splitter;
use crate::input::hints::Hints;
use crate::input::names::is_identifier;
use crate::input::number::Cell;
use crate::input::record::{MAX_COLUMNS, Record};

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
    is_quoted: bool,
    is_stamped: bool,
    /// Whether it holds `name=value` pairs to score.
    is_log: bool,
    /// Whether its commas could all be decimal marks, in numbers with spaces between them.
    is_spaced: bool,
}

impl Probe {
    /// The first record from `start` on that holds anything, and is no comment.
    pub fn at(lines: &mut Lines, start: Mark, rows: &mut Delimited) -> Result<Option<Self>> {
        let mut record = Record::default();
        lines.mark = start;
        while let Some(range) = lines.next()? {
            let (after, whole) = (lines.mark, lines.buffer[range.clone()].to_vec());
            let text = &whole[stamp(&whole)..];
            if is_remark(text) {
                continue;
            }
            rows.is_stamped = text.len() < whole.len();
            // The rows' reader names the fault when it gets there.
            if rows.split(lines, range.clone(), &mut record)?.is_some() {
                rows.splitter.cut(&lines.buffer, range.end - text.len()..range.end, &mut record);
                lines.mark = after;
            }
            let (name, line) = (&lines.name, after.line);
            anyhow::ensure!(
                record.fields.len() <= MAX_COLUMNS,
                "{name}:{line}: more than the limit of 16,384 columns"
            );
            let fields = record.texts();
            let Some(last) = fields.iter().rposition(|field| !field.is_empty()) else { continue };
            let words = || fields.iter().filter(|field| !rows.hints.is_value(field.as_bytes()));
            let pieces = text.split(|&byte| byte == b' ').filter(|piece| !piece.is_empty());
            let is_number = |piece: &[u8]| {
                !piece.ends_with(b",")
                    && !piece.starts_with(b",")
                    && Cell::parse(piece) != Cell::Text
            };
            return Ok(Some(Self {
                end: lines.mark,
                line,
                used: last + 1,
                values: fields.len() - words().count(),
                known: words().filter(|name| rows.hints.is_known(name)).count(),
                is_quoted: text.trim_ascii().starts_with(format!("\"{}\"", fields[0]).as_bytes()),
                is_stamped: rows.is_stamped,
                is_log: scored_names(text, &rows.hints).is_some(),
                is_spaced: pieces.clone().filter(|piece| is_number(piece)).count() > 1
                    && pieces.clone().all(|piece| !piece.contains(&b',') || is_number(piece)),
                fields,
            }));
        }
        Ok(None)
    }

    /// Whether it is mostly known names, which no title is.
    pub fn is_plainly_header(&self) -> bool {
        self.values == 0 && self.known >= 2 && 2 * self.known > self.used
    }
}

/// Whether a line is a comment, for the purpose of finding a table. `#1` and `#N/A` are not.
pub fn is_remark(line: &[u8]) -> bool {
    is_comment(line) && line.trim_ascii().get(1).is_none_or(|&next| next == b' ')
}

/// How likely it is that two lines open the table, and not a title or a board's other output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    OnlyWords,
    OneValueAmongSpaces,
    OneValue,
    SeveralValues,
    Sure,
}

/// The first two records of a table. In a file of one line they are the same.
pub struct Opening {
    pub first: Probe,
    pub second: Probe,
    pub width: usize,
    pub trust: Trust,
    pub rows: Delimited,
}

impl Opening {
    /// The table that opens at a line, if any does. `is_top` says that only comments lie above.
    pub fn at(
        lines: &mut Lines,
        (start, line): (Mark, &[u8]),
        is_top: bool,
        hints: &Hints,
        is_live: bool,
    ) -> Result<Option<Self>> {
        let given = hints.files.delimiter.map(|delimiter| [(delimiter, true)]);
        // One column is split at commas, so that a second cannot pass for a decimal part.
        let usual: Vec<_> =
            DELIMITERS.iter().map(|&mark| (mark, false)).chain([(b',', true)]).collect();
        let mut only_words = None;
        for &(delimiter, may_be_narrow) in given.as_ref().map_or(&usual[..], |given| given) {
            if !may_be_narrow
                && !line.iter().any(|&byte| byte == delimiter || b"\"\t".contains(&byte))
            {
                continue;
            }
            let splitter = Splitter::new(delimiter, hints.files.quotes != Some(false));
            let rows = Delimited {
                splitter,
                hints: hints.clone(),
                shape: Vec::new(),
                is_stamped: false,
                most_lines: if is_live { 1 } else { u64::MAX },
            };
            match Self::split_by(lines, start, (is_top, may_be_narrow), rows)? {
                Some(opening) if opening.trust > Trust::OnlyWords => return Ok(Some(opening)),
                opening => only_words = only_words.or(opening),
            }
        }
        Ok(only_words)
    }

    fn split_by(
        lines: &mut Lines,
        start: Mark,
        (is_top, may_be_narrow): (bool, bool),
        mut rows: Delimited,
    ) -> Result<Option<Self>> {
        // A name may have a line break even where a row may not.
        let most_lines = rows.most_lines;
        rows.most_lines = most_lines.max(3);
        let first = Probe::at(lines, start, &mut rows)?;
        rows.most_lines = most_lines;
        let Some(mut first) =
            first.filter(|first| may_be_narrow || first.fields.len() > 1 || first.is_quoted)
        else {
            return Ok(None);
        };
        let second = match Probe::at(lines, first.end, &mut rows)? {
            None if is_top && first.values > 0 => first.clone(),
            None => return Ok(None),
            Some(second) => second,
        };
        if has_row_names(lines, &first, &second, &mut rows)? {
            first.fields.insert(0, String::new());
            first.used += 1;
        }
        let (delimiter, hints) = (rows.splitter.delimiter, &rows.hints);
        let is_given = hints.files.delimiter.is_some();
        let mut width = first.fields.len().min(second.fields.len());
        let is_padded_title = first.used == 1 && first.values == 0 && second.used > 1;
        let fits = first.used.max(second.used) <= width
            && !is_padded_title
            && (width > 1 || may_be_narrow);
        // Answers may be set apart by tabs and spaces alike.
        let is_other = (delimiter == b',' && first.is_spaced && second.is_spaced)
            || (delimiter == b'\t' && hints.needed_fields > 0 && first.values > 0);
        let (is_spaced, is_named) =
            (delimiter == b' ' || width == 1, first.values == 0 && first.known > 0);
        // Under a header, such pairs are only text.
        let is_log = first.is_log || (second.is_log && (is_spaced || !is_named));
        let trust = if (is_other || is_log) && !is_given {
            return Ok(None);
        } else if !fits {
            // The row is at fault, which the rows' reader says when it gets there.
            if !(first.is_plainly_header() && second.values > 0 && delimiter != b' ') {
                return Ok(None);
            }
            width = first.used;
            Trust::Sure
        } else if second.values == 0 {
            let is_scored = first.fields.iter().any(|name| hints.is_scored(name));
            let has_digits = second.fields.iter().any(|field| field.contains(char::is_numeric));
            let is_alike = !is_spaced || (first.known == first.used && (width > 1 || !has_digits));
            let is_blank_row = second.used < first.used && !is_spaced;
            match is_named && second.known == 0 && is_alike && (is_scored || is_blank_row) {
                true => Trust::Sure,
                false if is_spaced => return Ok(None),
                false => Trust::OnlyWords,
            }
        } else if is_named
            || (is_top
                && !second.is_stamped
                && ((!is_spaced && rows.most_lines > 1) || second.values >= width.min(2)))
        {
            Trust::Sure
        } else if second.values > 1 {
            Trust::SeveralValues
        } else if is_spaced {
            Trust::OneValueAmongSpaces
        } else {
            Trust::OneValue
        };
        let has_value = |column| {
            second.fields.get(column).is_some_and(|field: &String| hints.is_value(field.as_bytes()))
        };
        (rows.shape, rows.is_stamped) = ((0..width).map(has_value).collect(), second.is_stamped);
        Ok(Some(Self { first, second, width, trust, rows }))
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
    let width = header.fields.len() + 1;
    if header.values > 0 || header.used + 1 != width || row.used != width {
        return Ok(false);
    }
    let is_word = !rows.hints.is_value(row.fields[0].as_bytes());
    if (header.is_quoted && row.is_quoted && !is_word)
        || (is_word && width > 2 && header.known > 0 && !is_identifier(&header.fields[0]))
        || (is_word && header.is_quoted && row.is_quoted && !is_identifier(&header.fields[0]))
    {
        return Ok(Probe::at(lines, row.end, rows)?
            .is_none_or(|next| next.fields.len() == width && next.fields[0] != row.fields[0]));
    }
    // R counts from 1, and pandas from 0.
    let Some(place) = ["0", "1"].iter().position(|first| row.fields[0] == *first) else {
        return Ok(false);
    };
    Ok(rows.splitter.delimiter != b','
        && Probe::at(lines, row.end, rows)?.is_some_and(|next| {
            next.fields.len() == width && next.fields[0] == (place + 1).to_string()
        }))
}
