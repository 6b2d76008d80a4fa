//! The rows of text whose fields a delimiter sets apart.

use std::ops::Range;

use anyhow::Result;

use super::lines::{BLOCK, Lines, MAX_LINE};
use super::log::stamp;
use super::split::Splitter;
use super::syntax::{Line, Syntax};
use crate::input::hints::Hints;
use crate::input::record::{MAX_COLUMNS, Record, bare};

const STRAY_QUOTE: &str = "If quotes are only text here, give --quotes no";

pub struct Delimited {
    pub splitter: Splitter,
    pub hints: Hints,
    /// For each column, whether the first row has a value there. Empty while that is sought.
    pub shape: Vec<bool>,
    /// Whether a terminal has put the time before each line, and other output lies among the rows.
    pub is_stamped: bool,
    /// How many lines a record may take. A live row has one, so that a stray quote costs no other.
    pub most_lines: u64,
}

impl Delimited {
    /// Splits the record that starts at `line`, or says why it cannot be.
    #[inline]
    pub fn split(
        &mut self,
        lines: &mut Lines,
        mut line: Range<usize>,
        record: &mut Record,
    ) -> Result<Option<String>> {
        if self.is_stamped {
            line.start += stamp(&lines.buffer[line.clone()]);
        }
        if !self.splitter.split(&lines.buffer, line.clone(), record) {
            return self.split_more_lines(lines, line, record);
        }
        // Where white space splits a line into too few fields, two tabs may hold a blank one.
        if record.fields.len() < self.hints.needed_fields && self.splitter.delimiter == b' ' {
            let mut tabbed = Record::default();
            Splitter::new(b'\t', false).cut(&lines.buffer, line, &mut tabbed);
            if tabbed.fields.len() >= self.hints.needed_fields {
                *record = tabbed;
            }
        }
        Ok(None)
    }

    /// A quoted field may hold line breaks, but not lines that are rows themselves.
    #[cold]
    fn split_more_lines(
        &mut self,
        lines: &mut Lines,
        mut line: Range<usize>,
        record: &mut Record,
    ) -> Result<Option<String>> {
        let (mut rows, mut is_closed) = (0, false);
        let is_one_line = self.is_stamped || is_comment(&lines.buffer[line.clone()]);
        let first = lines.mark.line;
        while !is_one_line && record.text.len() <= MAX_LINE {
            let is_row = self.hints.files.quotes.is_none() && self.is_row(&lines.buffer[line]);
            rows += usize::from(is_row);
            if rows > 1 {
                return Ok(Some(format!(
                    "a quote is not closed on its line, and would swallow the next row. {STRAY_QUOTE}"
                )));
            } else if is_closed || record.fields.len() > MAX_COLUMNS {
                return Ok(None);
            } else if lines.mark.line - first + 1 == self.most_lines {
                break;
            }
            let Some(next) = lines.next()? else { break };
            is_closed = self.splitter.resume(&lines.buffer[next.clone()], record);
            line = next;
        }
        let limit = if record.text.len() > MAX_LINE { " within 1 MiB" } else { "" };
        Ok(Some(format!("a quote is not closed{limit}. {STRAY_QUOTE}")))
    }

    /// Whether a line is shaped like the first row, if its quotes are only text.
    fn is_row(&self, line: &[u8]) -> bool {
        let mut record = Record::default();
        self.splitter.cut(&[line, &[0; BLOCK]].concat(), 0..line.len(), &mut record);
        let fits = |(column, &has_value): (usize, &bool)| {
            let field = record.field(column).trim_ascii();
            let field = field.strip_prefix(b"\"").or(field.strip_suffix(b"\"")).unwrap_or(field);
            !has_value || field.is_empty() || self.hints.is_value(field)
        };
        record.fields.len() == self.shape.len() && self.shape.iter().enumerate().all(fits)
    }

    /// Sorts a line that is not plainly a row.
    #[cold]
    fn sort(&self, line: &[u8], record: &Record, fault: Option<String>) -> Line {
        let (found, width) = (record.fields.len(), self.shape.len());
        let fits = fault.is_none() && found >= width && record.is_empty_from(width);
        let is_value = |column: usize| self.hints.is_value(bare(record.field(column)));
        let is_row = fits && (0..width).any(is_value);
        if fault.is_none() && record.is_empty_from(0) {
            // pandas writes `""` for a missing value that has its line to itself.
            return if fits && width == 1 && line.contains(&b'"') {
                Line::Row
            } else {
                Line::Empty
            };
        } else if self.is_stamped {
            let is_alike =
                |at: usize| !self.shape[at] || is_value(at) || bare(record.field(at)).is_empty();
            return if is_row && (0..width).all(is_alike) { Line::Row } else { Line::Skipped };
        } else if is_comment(line) {
            let is_word =
                self.splitter.delimiter == b' ' && found > 0 && record.field(0).len() == 1;
            // Text may start like a comment. A number cannot, but a spreadsheet's error does.
            let is_data = !self.shape[0] || line.get(1).is_some_and(u8::is_ascii_uppercase);
            return match is_row && !is_word {
                true if is_data => Line::Row,
                true => Line::Skipped,
                false => Line::Comment,
            };
        } else if fits {
            return Line::Row;
        }
        Line::Bad(fault.unwrap_or_else(|| {
            let advice = match width {
                1 if found == 2 => {
                    ". If this is one column with decimal commas, give --delimiter ';'".into()
                }
                _ if found < width && self.is_row(line) => format!(". {STRAY_QUOTE}"),
                _ => String::new(),
            };
            format!("expected {width} fields, but found {found}{advice}")
        }))
    }
}

impl Syntax for Delimited {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let (is_plain, first) = (!is_comment(&lines.buffer[line.clone()]), lines.mark.line);
        let fault = self.split(lines, line.clone(), row)?;
        let fits = fault.is_none() && row.fields.len() == self.shape.len();
        if fits && is_plain && !self.is_stamped && !row.is_empty_from(0) {
            return Ok(Line::Row);
        }
        // Reading on, even in vain, may have moved the first line.
        let has_moved = lines.mark.line != first || (is_plain && fault.is_some());
        let line = if has_moved { &[] } else { &lines.buffer[line] };
        Ok(self.sort(line, row, fault))
    }
}

/// Whether a line starts as a comment does.
#[inline]
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..])
}
