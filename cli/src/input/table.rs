//! A file as named columns, read one row at a time.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};

use super::Source;
use super::lines::Lines;
use super::names::{folded, stem};
use super::number::Cell;
use super::records::{BadRow, Gap, Records, bare};
use super::sniff::{Hints, sniff};

/// How many rows are looked at to tell numbers from text.
const SAMPLE: usize = 32;

/// CSV, ARFF or text split at white space, with a cursor on one row. Memory stays constant.
///
/// ```
/// use ordeval_cli::input::{Cell, Hints, Source, Table};
///
/// let source = Source::new("pipe", &b"Truth;Prediction\n0,5;0,25\n"[..]);
/// let mut table = Table::new(source.live(), Hints::default())?;
/// let prediction = table.column("prediction")?;
/// while table.advance()? {
///     assert_eq!((table.line(), table.cell(prediction)?), (2, Cell::Number(0.25)));
/// }
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Table {
    records: Records,
    names: Vec<String>,
    has_header: bool,
    /// The first rows.
    pub(super) sample: Vec<Vec<String>>,
    /// The decimal mark that each column has shown, or zero.
    decimal_marks: Vec<u8>,
}

impl Table {
    /// Reads far enough to know the layout. The cursor is then before the first row.
    pub fn new(source: Source, hints: Hints) -> Result<Self> {
        let live = source.live;
        let mut records = Records::new(Lines::new(source));
        let (width, header) = sniff(&mut records, hints, live)?;
        let has_header = header.is_some();
        let names = header
            .unwrap_or_else(|| (1..=width).map(|number| format!("column {number}")).collect());
        let mut table =
            Self { records, names, has_header, sample: Vec::new(), decimal_marks: vec![0; width] };
        table.look_ahead(if live { 1 } else { SAMPLE })?;
        Ok(table)
    }

    /// Waits for so many rows, to tell the columns apart. Call it before [`Self::advance`].
    pub fn look_ahead(&mut self, rows: usize) -> Result<()> {
        let start = self.records.lines.mark;
        self.records.lines.holding = true;
        self.sample.clear();
        let mut fault = None;
        while self.sample.len() < rows {
            match self.advance() {
                Ok(true) => self.sample.push(self.records.texts()),
                Ok(false) => break,
                // It is reported when the cursor reaches it.
                Err(error) if error.is::<BadRow>() => fault = fault.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        (self.records.lines.mark, self.records.lines.holding) = (start, false);
        // With no good row, the columns cannot be told apart, and that would hide the cause.
        fault.filter(|_| self.sample.is_empty()).map_or(Ok(()), Err)
    }

    /// Takes the first row as the header, if there is none and `is_header` says so. Call it before
    /// [`Self::advance`].
    pub fn promote_header(&mut self, is_header: impl Fn(&[String]) -> bool) -> Result<()> {
        let first = self.sample.first().map(|row| &row[..self.names.len()]);
        if let Some(names) = first.filter(|row| !self.has_header && is_header(row)) {
            (self.names, self.has_header) = (names.to_vec(), true);
            self.sample.remove(0);
            self.advance()?;
        }
        Ok(())
    }

    /// Forgets columns after the first `least` that separators at the ends of lines have made. A
    /// later row with anything there is a [`BadRow`].
    pub fn drop_empty_columns(&mut self, least: usize) {
        let last = (least..self.names.len()).rfind(|&column| !self.is_empty(column));
        self.names.truncate(last.map_or(least, |last| last + 1));
    }

    /// Whether a column has no name, and nothing in the first rows.
    fn is_empty(&self, column: usize) -> bool {
        (!self.has_header || self.names[column].is_empty())
            && self.sample.iter().all(|row| row[column].is_empty())
    }

    /// Promises that no other columns will be read, which makes a wide table quicker.
    pub fn read_only(&mut self, columns: impl Iterator<Item = usize>) {
        let mut columns: Vec<_> = columns.chain([0, self.names.len()]).collect();
        columns.sort_unstable();
        let between = columns.windows(2).map(|pair| pair[0] + 1..pair[1]);
        self.records.unread = between.max_by_key(Range::len).unwrap_or_default();
    }

    /// What each column measures: its name without case, punctuation or words such as `true`.
    pub fn stems(&self) -> Vec<String> {
        self.names.iter().map(|name| stem(name)).collect()
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.records.lines.name
    }

    /// The columns' names: `column 1` and so on if there is no header.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// Finds a column by its name, in any case, or by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        let places = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.names.len()).filter(|&place| matches(&self.names[place])).collect()
        };
        let mut found = places(&|other| other == name);
        if found.is_empty() {
            found = places(&|other| folded(other) == folded(name));
        }
        match (&found[..], name.parse::<usize>()) {
            (&[place], _) => Ok(place),
            ([], Ok(number)) if (1..=self.names.len()).contains(&number) => Ok(number - 1),
            ([], _) => {
                Err(anyhow!("{} has no column '{name}'; it has {}", self.name(), self.listed()))
            }
            _ => bail!("{} has several columns named '{name}'; give one's number", self.name()),
        }
    }

    /// The first names, for a message.
    pub(super) fn listed(&self) -> String {
        let listed = |(column, name): (usize, &String)| {
            quoted(name.as_bytes()) + if self.is_empty(column) { " (empty)" } else { "" }
        };
        let names: Vec<_> = self.names.iter().enumerate().take(12).map(listed).collect();
        names.join(", ") + if self.names.len() > names.len() { " and more" } else { "" }
    }

    /// Moves to the next row, waiting for it if need be. False at the end. After a [`BadRow`],
    /// reading may go on.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        self.records.gap.rows = 0;
        while self.records.advance()? {
            let (found, width) = (self.records.len(), self.names.len());
            let first = self.records.raw(0);
            let is_comment = matches!(first, [b'#' | b'%'] | [b'#' | b'%', b' ', ..]);
            if !is_comment
                && (found == width || (found > width && self.records.is_empty_from(width)))
            {
                return Ok(true);
            }
            if !matches!(first, [b'#' | b'%', ..]) {
                return Err(self.fault(format_args!("expected {width} fields, but found {found}")));
            }
        }
        Ok(false)
    }

    /// The line on which the row starts, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.records.line
    }

    /// The empty rows before this row, or before the end.
    #[inline]
    pub(super) fn gap(&self) -> Gap {
        self.records.gap
    }

    /// A field of the row, without padding or quotes.
    #[inline]
    pub fn text(&self, column: usize) -> &[u8] {
        bare(self.field(column))
    }

    /// A field of the row, with any padding.
    #[inline]
    pub fn field(&self, column: usize) -> &[u8] {
        debug_assert!(!self.records.unread.contains(&column));
        self.records.raw(column)
    }

    /// A field of the row as a number. In a column with both `1.5` and `1,5`, one of the marks
    /// may set thousands apart, so that is a [`BadRow`].
    #[inline]
    pub fn cell(&mut self, column: usize) -> Result<Cell> {
        let field = self.field(column);
        let cell = Cell::parse(field);
        if let Cell::Number(_) = cell
            && let Some(&mark) = field.iter().find(|&&byte| matches!(byte, b'.' | b','))
            && mark != self.decimal_marks[column]
        {
            if self.decimal_marks[column] != 0 {
                let (name, field) = (&self.names[column], quoted(field));
                return Err(self.fault(format_args!(
                    "'{name}' has both points and commas in its numbers, as in {field}; use one decimal mark and no thousands separator"
                )));
            }
            self.decimal_marks[column] = mark;
        }
        Ok(cell)
    }

    /// A [`BadRow`] that names the file and the line.
    pub fn fault(&self, cause: impl fmt::Display) -> anyhow::Error {
        self.records.fault(cause)
    }
}

/// The start of a field, for a message.
pub fn quoted(field: &[u8]) -> String {
    let text = String::from_utf8_lossy(field);
    let start: String = text.chars().take(60).collect();
    format!("'{start}{}'", if start.len() < text.len() { "..." } else { "" })
}
