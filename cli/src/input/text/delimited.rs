//! The rows of text whose fields a delimiter sets apart.

use std::ops::Range;

use anyhow::Result;

use super::lines::{Lines, MAX_LINE};
use super::log::stamp;
use super::split::Splitter;
use super::syntax::{Line, Syntax};
use crate::input::hints::Hints;
use crate::input::record::{MAX_COLUMNS, Record, bare};

const STRAY_QUOTE: &str = ". If quotes are only text here, give --quotes no";

pub struct Delimited {
    pub splitter: Splitter,
    /// One that knows no quotes, built when a quote is first left open.
    pub as_text: Option<Splitter>,
    pub hints: Hints,
    /// For each column, whether the first row has a value there. Empty while that is sought.
    pub shape: Vec<bool>,
    /// Whether a terminal has put the time before each line, and other output lies among the rows.
    pub is_stamped: bool,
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
        if !self.splitter.split(&lines.buffer[line.clone()], record) {
            return self.split_more_lines(lines, line, record);
        }
        // Where white space splits a line into too few fields, two tabs may hold a blank one.
        if record.fields.len() < self.hints.needed_fields && self.splitter.delimiter == b' ' {
            Splitter::new(b'\t', false).split(&lines.buffer[line.clone()], record);
            if record.fields.len() < self.hints.needed_fields {
                self.splitter.split(&lines.buffer[line], record);
            }
        }
        Ok(None)
    }

    /// A quoted field may hold line breaks, but not lines that are rows themselves.
    #[cold]
    fn split_more_lines(
        &mut self,
        lines: &mut Lines,
        line: Range<usize>,
        record: &mut Record,
    ) -> Result<Option<String>> {
        // A live row has one line, so that a stray quote costs no other. A name may have more.
        let is_header = self.shape.is_empty() && lines.mark.line == 1;
        let more = match self.is_stamped || is_comment(&lines.buffer[line.clone()]) {
            false if !self.hints.is_live => usize::MAX,
            false if is_header => 2,
            _ => 0,
        };
        let mut rows = usize::from(self.is_row(&lines.buffer[line]));
        for _ in 0..more {
            let Some(next) = lines.next()? else { break };
            let is_closed = self.splitter.resume(&lines.buffer[next.clone()], record);
            rows += usize::from(self.is_row(&lines.buffer[next]));
            let cause = match is_closed || record.fields.len() > MAX_COLUMNS {
                _ if rows > 1 && self.hints.files.quotes.is_none() => {
                    "on its line, and would swallow the next row"
                }
                true => return Ok(None),
                false if self.splitter.open > MAX_LINE => "within 1 MiB",
                false => continue,
            };
            return Ok(Some(format!("a quote is not closed {cause}{STRAY_QUOTE}")));
        }
        Ok(Some(format!("a quote is not closed{STRAY_QUOTE}")))
    }

    /// A line's fields, if its quotes are only text.
    pub fn split_as_text(&mut self, line: &[u8]) -> Record {
        let (delimiter, mut record) = (self.splitter.delimiter, Record::default());
        self.as_text
            .get_or_insert_with(|| Splitter::new(delimiter, false))
            .split(line, &mut record);
        record
    }

    /// Whether a line is shaped like the first row, if its quotes are only text.
    fn is_row(&mut self, line: &[u8]) -> bool {
        let record = self.split_as_text(line);
        record.fields.len() == self.shape.len() && self.has_its_values(&record)
    }

    /// Whether a record has a value, or nothing, wherever the first row has a value.
    fn has_its_values(&self, record: &Record) -> bool {
        (0..self.shape.len()).filter(|&column| self.shape[column]).all(|column| {
            let field = bare(record.field(column));
            let field = field.strip_prefix(b"\"").or(field.strip_suffix(b"\"")).unwrap_or(field);
            field.is_empty() || self.hints.is_value(field)
        })
    }

    /// Sorts a record that is not plainly a row. `start` is how its line starts.
    #[cold]
    fn sort(&self, start: [u8; 2], record: &Record, fault: Option<String>) -> Line {
        let (found, width) = (record.fields.len(), self.shape.len());
        let fits = fault.is_none() && found >= width && record.is_empty_from(width);
        let is_row = fits && (0..width).any(|at| self.hints.is_value(bare(record.field(at))));
        let delimiter = self.splitter.delimiter;
        let advice = match (width, found) {
            (1, 2) => ". If this is one column with decimal commas, give --delimiter ';'",
            _ if (0..found).any(|at| found < width && record.field(at).contains(&delimiter)) => {
                STRAY_QUOTE
            }
            _ if (0..found).any(|at| record.field(at).contains(&b'\\')) => {
                ". If a backslash escapes a quote here, double the quote instead, as R's write.csv does"
            }
            _ => "",
        };
        match start {
            // pandas writes this for a missing value that has its line to itself.
            [b'"', b'"'] if fits && width == 1 => Line::Row,
            _ if fault.is_none() && record.is_empty_from(0) => Line::Empty,
            _ if self.is_stamped && is_row && self.has_its_values(record) => Line::Row,
            _ if self.is_stamped => Line::Skipped,
            [b'#' | b'%', next] if !is_row || (delimiter == b' ' && next <= b' ') => Line::Comment,
            // Text may start like a comment. A number cannot, but a spreadsheet's error does.
            [b'#' | b'%', next] if self.shape[0] && !next.is_ascii_uppercase() => Line::Skipped,
            _ if fits => Line::Row,
            _ => Line::Bad(
                fault.unwrap_or(format!("expected {width} fields, but found {found}{advice}")),
            ),
        }
    }
}

impl Syntax for Delimited {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let text = lines.buffer[line.clone()].trim_ascii_start();
        let start = [0, 1].map(|at| text.get(at).copied().unwrap_or(0));
        let fault = self.split(lines, line, row)?;
        let fits = fault.is_none() && row.fields.len() == self.shape.len();
        let is_plain = fits && !is_comment(&start) && !self.is_stamped && !row.is_empty_from(0);
        Ok(if is_plain { Line::Row } else { self.sort(start, row, fault) })
    }
}

/// Whether a line starts as a comment does.
#[inline]
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..])
}
