//! Lines to fields. Only lines that hold a quote pay for a CSV parser.

use std::fmt;
use std::ops::Range;

use anyhow::Result;
use csv_core::{ReadFieldResult, ReaderBuilder};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::lines::{BLOCK, Lines, MAX_LINE};

/// The most fields in a row.
pub const MAX_COLUMNS: usize = 16_384;

/// A row that cannot be read. The rows after it still can.
#[derive(Debug)]
pub struct BadRow(pub String);

impl fmt::Display for BadRow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadRow {}

/// How fields are set apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dialect {
    /// A space stands for any run of white space.
    pub delimiter: u8,
    pub quote: u8,
}

/// Empty rows between two that hold something.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub rows: u64,
    /// The last one's line.
    pub line: u64,
}

pub(super) struct Records {
    pub lines: Lines,
    level: Level,
    dialect: Dialect,
    /// Built on the first quote, and kept: building it costs more than a row.
    parser: Option<Box<csv_core::Reader>>,
    /// The text of the current record, if it had quotes.
    unquoted: Vec<u8>,
    is_quoted: bool,
    fields: Vec<Range<usize>>,
    /// Columns after the first that nothing reads. Their fields may be counted and not found.
    pub unread: Range<usize>,
    /// Where white space splits a line into fewer fields, two tabs may hold a blank one.
    pub needed_fields: usize,
    /// The line on which the current record starts.
    pub line: u64,
    /// The empty rows passed over since this was last cleared.
    pub gap: Gap,
}

impl Records {
    pub fn new(lines: Lines) -> Self {
        let dialect = Dialect { delimiter: b',', quote: b'"' };
        Self {
            lines,
            level: Level::new(),
            dialect,
            parser: None,
            unquoted: Vec::new(),
            is_quoted: false,
            fields: Vec::new(),
            unread: 0..0,
            needed_fields: 0,
            line: 0,
            gap: Gap::default(),
        }
    }

    pub fn set_dialect(&mut self, dialect: Dialect) {
        if self.dialect != dialect {
            (self.dialect, self.parser) = (dialect, None);
        }
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    #[inline]
    pub fn raw(&self, column: usize) -> &[u8] {
        let text = if self.is_quoted { &self.unquoted } else { &self.lines.buffer };
        &text[self.fields[column].clone()]
    }

    /// Whether the fields from `first` on are all empty.
    #[inline]
    pub fn is_empty_from(&self, first: usize) -> bool {
        (first..self.len()).all(|column| self.raw(column).iter().all(u8::is_ascii_whitespace))
    }

    pub fn texts(&self) -> Vec<String> {
        (0..self.len())
            .map(|column| String::from_utf8_lossy(bare(self.raw(column))).into())
            .collect()
    }

    /// Moves to the next record that holds anything. False at the end.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        while let Some(line) = self.lines.next()? {
            self.line = self.lines.mark.line;
            self.fields.clear();
            self.is_quoted = false;
            if self.dialect.delimiter == b' ' {
                self.split_at_spaces(line.clone())?;
                if self.len() < self.needed_fields {
                    self.split_at_tabs_if_enough(line);
                }
            } else if !dispatch!(self.level, simd => self.split_plain(simd, line.clone())) {
                self.split_quoted(line)?;
            }
            if self.len() > MAX_COLUMNS {
                anyhow::bail!(
                    "{}:{}: more than the limit of 16,384 columns",
                    self.lines.name,
                    self.line
                );
            }
            if !self.is_empty_from(0) {
                return Ok(true);
            }
            self.gap = Gap { rows: self.gap.rows + 1, line: self.line };
        }
        Ok(false)
    }

    #[cold]
    pub fn fault(&self, cause: impl fmt::Display) -> anyhow::Error {
        BadRow(format!("{}:{}: {cause}", self.lines.name, self.line)).into()
    }

    /// False if the line has a quote.
    #[inline(always)]
    fn split_plain(&mut self, simd: impl Simd, line: Range<usize>) -> bool {
        let (Dialect { delimiter, quote }, mut start) = (self.dialect, line.start);
        let text = &self.lines.buffer[line.start..line.end + BLOCK - 1];
        // Only all its fields can show that a row is empty.
        let may_be_empty = text[0] == delimiter || text[0].is_ascii_whitespace();
        let (unread, mut passed) = (if may_be_empty { 0..0 } else { self.unread.clone() }, 0);
        for (block, first) in text.chunks_exact(BLOCK).zip((line.start..).step_by(BLOCK)) {
            let block = u8x64::from_slice(simd, block);
            let inside = u64::MAX >> (first + BLOCK).saturating_sub(line.end);
            if block.simd_eq(quote).to_bitmask() & inside != 0 {
                return false;
            }
            let (mut places, before) = (block.simd_eq(delimiter).to_bitmask() & inside, passed);
            passed += places.count_ones() as usize;
            if unread.start <= before && passed < unread.end {
                continue;
            }
            self.fields.resize(before, 0..0);
            while places != 0 {
                let place = first + places.trailing_zeros() as usize;
                self.fields.push(start..place);
                (start, places) = (place + 1, places & (places - 1));
            }
        }
        self.fields.resize(passed, 0..0);
        self.fields.push(start..line.end);
        true
    }

    fn split_at_spaces(&mut self, line: Range<usize>) -> Result<()> {
        let mut start = line.start;
        let mut words = self.lines.buffer[line].split(u8::is_ascii_whitespace);
        while let Some(word) = words.next() {
            let mut end = start + word.len();
            if let [first, rest @ ..] = word {
                let mut is_open = *first == b'"' && !rest.contains(&b'"');
                while is_open {
                    let Some(word) = words.next() else {
                        return Err(self.fault("a quote is not closed"));
                    };
                    (end, is_open) = (end + 1 + word.len(), !word.contains(&b'"'));
                }
                self.fields.push(start..end);
            }
            start = end + 1;
        }
        Ok(())
    }

    #[cold]
    fn split_at_tabs_if_enough(&mut self, line: Range<usize>) {
        let (mut start, words) = (line.start, self.lines.buffer[line].split(|&byte| byte == b'\t'));
        if words.clone().count() >= self.needed_fields {
            self.fields.clear();
            for word in words {
                self.fields.push(start..start + word.len());
                start += word.len() + 1;
            }
        }
    }

    fn split_quoted(&mut self, mut line: Range<usize>) -> Result<()> {
        let Dialect { delimiter, quote } = self.dialect;
        let escape = (quote == b'\'').then_some(b'\\');
        let parser = self.parser.get_or_insert_with(|| {
            Box::new(ReaderBuilder::new().delimiter(delimiter).quote(quote).escape(escape).build())
        });
        parser.reset();
        self.fields.clear();
        self.is_quoted = true;
        let (mut start, mut end) = (0, 0);
        while end <= MAX_LINE {
            self.unquoted.resize(end + line.len() + 2, 0);
            for mut input in [&self.lines.buffer[line], b"\n"] {
                while !input.is_empty() {
                    let (outcome, read, written) =
                        parser.read_field(input, &mut self.unquoted[end..]);
                    (input, end) = (&input[read..], end + written);
                    if let ReadFieldResult::Field { record_end } = outcome {
                        self.fields.push(start..end);
                        start = end;
                        if record_end {
                            return Ok(());
                        }
                    }
                }
            }
            // The caller refuses so many fields, which may hold no text at all.
            if self.fields.len() > MAX_COLUMNS {
                return Ok(());
            }
            let Some(next) = self.lines.next()? else { break };
            if escape.is_none() && opens_a_quote(&self.lines.buffer[next.clone()], delimiter) {
                break;
            }
            line = next;
        }
        Err(self.fault(if end > MAX_LINE {
            "a quote is not closed within 1 MiB"
        } else {
            "a quote is not closed"
        }))
    }
}

/// Whether the quote that would close a field from an earlier line starts another field instead.
/// The parser would take it, and swallow the rows between.
#[cold]
fn opens_a_quote(mut line: &[u8], delimiter: u8) -> bool {
    while let Some(place) = memchr::memchr(b'"', line) {
        match &line[place + 1..] {
            [b'"', rest @ ..] => line = rest,
            rest => {
                return rest
                    .iter()
                    .find(|&&byte| byte != b' ')
                    .is_some_and(|&byte| byte != delimiter);
            }
        }
    }
    false
}

/// A field without its padding, or the quotes that a CSV parser leaves: single, or after a space.
#[inline]
pub(super) fn bare(field: &[u8]) -> &[u8] {
    // White space and both quotes come before these.
    let is_plain = |end: Option<&u8>| matches!(end, Some(b'('..=b'~'));
    if is_plain(field.first()) && is_plain(field.last()) { field } else { unwrapped(field) }
}

fn unwrapped(field: &[u8]) -> &[u8] {
    let mut field = field.trim_ascii();
    if !(field.first().is_some_and(u8::is_ascii) && field.last().is_some_and(u8::is_ascii)) {
        field = str::from_utf8(field).map_or(field, |text| text.trim().as_bytes());
    }
    match field {
        [b'\'', inner @ .., b'\''] | [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        _ => field,
    }
}
