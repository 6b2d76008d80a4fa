//! A file as named columns, read one row at a time.

use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};

use super::binary::as_text;
use super::hints::Hints;
use super::names::folded;
use super::number::{Cell, Numbers};
use super::record::{BadRow, Record, bare, listed, quoted};
use super::source::{Flow, Source};
use super::text::{self, Layout, Line, Lines};

/// How many rows are looked at to tell numbers from text.
const SAMPLE: usize = 32;

/// A file in any of the formats, with a cursor on one row. For text, memory stays constant.
///
/// ```
/// use ordeval_cli::input::{Cell, Hints, Source, Table};
///
/// let source = Source::new("pipe", &b"Truth;Prediction\n0,5;0,25\n"[..]);
/// let mut table = Table::new(source, Hints::default())?;
/// let prediction = table.column("prediction")?;
/// while table.advance()? {
///     assert_eq!((table.line(), table.score(prediction)?), (2, Cell::Number(0.25)));
/// }
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Table {
    lines: Lines,
    layout: Layout,
    names: Vec<String>,
    record: Record,
    line: u64,
    numbers: Numbers,
    pub(super) hints: Hints,
    /// The first rows.
    pub(super) sample: Vec<Vec<String>>,
    /// The empty lines before this row, or before the end.
    pub(super) gap: u64,
    skipped: u64,
}

impl Table {
    /// Reads far enough to know the layout. The cursor is then before the first row.
    pub fn new(source: Source, mut hints: Hints) -> Result<Self> {
        hints.is_live = source.flow != Flow::Whole;
        let mut lines = Lines::new(source.name.clone(), as_text(source, &mut hints)?);
        let layout = text::layout(&mut lines, &hints)?;
        let numbered = || (1..=layout.width).map(|number| format!("column {number}")).collect();
        let mut table = Self {
            names: layout.header.clone().unwrap_or_else(numbered),
            numbers: Numbers::new(layout.width, layout.has_semicolons, hints.files.thousands),
            record: Record::default(),
            sample: Vec::new(),
            line: 0,
            gap: 0,
            skipped: 0,
            lines,
            layout,
            hints,
        };
        table.take_sample()?;
        if let Some(list) = table.hints.files.columns.first().filter(|_| !table.has_header()) {
            let names = list.split(',').map(|name| name.trim().to_owned()).collect::<Vec<_>>();
            let (given, width) = (names.len(), table.names.len());
            ensure!(
                given <= width && (given..width).all(|column| table.is_empty(column)),
                "{} has {width} columns, but --columns names {given}; give it twice if the truth's differ from the predictions'",
                table.name()
            );
            table.names = names;
            table.names.resize(width, "_".into());
        }
        Ok(table)
    }

    fn take_sample(&mut self) -> Result<()> {
        let (start, is_live, mut fault) = (self.lines.mark, self.hints.is_live, None);
        while self.sample.len() < if is_live { 1 } else { SAMPLE } {
            match self.advance() {
                Ok(true) => self.sample.push(self.record.texts()),
                Ok(false) => break,
                // It is reported when the cursor reaches it.
                Err(error) if is_live && error.is::<BadRow>() => fault = fault.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        (self.lines.mark, self.lines.holding, self.skipped) = (start, false, 0);
        // With no good row, the columns cannot be told apart, and that would hide the cause.
        let fault = || fault.unwrap_or(anyhow!("{}: found no rows of numbers", self.name()));
        if self.sample.is_empty() { Err(fault()) } else { Ok(()) }
    }

    /// Takes the first row as the header, if there is none and `is_header` says so. Call it before
    /// [`Self::advance`].
    pub fn promote_header(&mut self, is_header: impl Fn(&[String]) -> bool) -> Result<()> {
        let first = self.sample.first().map(|row| &row[..self.names.len()]);
        if let Some(names) = first.filter(|row| !self.is_named() && is_header(row)) {
            (self.names, self.layout.header) = (names.to_vec(), Some(names.to_vec()));
            self.sample.remove(0);
            self.advance()?;
        }
        Ok(())
    }

    /// Whether a column has no name, and nothing in the first rows.
    pub fn is_empty(&self, column: usize) -> bool {
        (!self.has_header() || self.names[column].is_empty())
            && self.first(column).all(<[u8]>::is_empty)
    }

    /// Whether a column's first rows hold words, and no value.
    pub(super) fn is_text(&self, column: usize) -> bool {
        self.first(column).any(|field| Cell::parse(field) == Cell::Text)
            && !self.has_numbers(column)
    }

    pub(super) fn has_numbers(&self, column: usize) -> bool {
        self.first(column)
            .any(|field| Cell::parse(field).number().or(self.hints.word(field)).is_some())
    }

    /// A column's first fields.
    pub(super) fn first(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        self.sample.iter().map(move |row| row[column].as_bytes())
    }

    /// Whether the columns named for scoring, or else the last, hold class words and no numbers.
    fn scores_words(&self) -> bool {
        let mut scored = Vec::from_iter(
            (0..self.names.len()).filter(|&at| self.hints.is_scored(&self.names[at])),
        );
        scored.extend(scored.is_empty().then_some(self.names.len() - 1));
        let fields = || scored.iter().flat_map(|&column| self.first(column));
        fields().all(|field| Cell::parse(field).number().is_none())
            && fields().any(|at| Cell::parse(at) == Cell::Text && self.hints.word(at).is_some())
    }

    /// Whether any table holds the classes that it was opened with. If none does, all forget them.
    pub fn settle_classes(tables: &mut [Self]) -> bool {
        let has_words = tables.iter().any(Self::scores_words);
        tables.iter_mut().filter(|_| !has_words).for_each(|table| table.hints.classes = None);
        has_words
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.lines.name
    }

    /// The columns' names: `column 1` and so on if they have none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    /// Whether the file or `--columns` does.
    pub fn is_named(&self) -> bool {
        self.has_header() || !self.hints.files.columns.is_empty()
    }

    /// Finds a column by its name, in any case, or by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        let places = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.names.len()).filter(|&place| matches(&self.names[place])).collect()
        };
        let (mut found, wanted) = (places(&|other| other == name), folded(name));
        if found.is_empty() {
            found = places(&|other| folded(other) == wanted);
        }
        match (&found[..], name.parse::<usize>()) {
            (&[place], _) => Ok(place),
            ([], Ok(number)) if (1..=self.names.len()).contains(&number) => Ok(number - 1),
            ([], _) => {
                bail!("{} has no column '{name}'; it has {}", self.name(), listed(&self.names))
            }
            _ => bail!("{} has several columns named '{name}'; give one's number", self.name()),
        }
    }

    /// Moves to the next row, waiting for it if need be. False at the end. After a [`BadRow`],
    /// reading may go on.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        self.gap = 0;
        while let Some(line) = self.lines.next()? {
            self.line = self.lines.mark.line;
            let kind = self.layout.syntax.parse(&mut self.lines, line, &mut self.record)?;
            self.record.check_width(&self.lines.name, self.line)?;
            match kind {
                Line::Row => return Ok(true),
                Line::Empty => self.gap += 1,
                Line::Comment => {}
                Line::Skipped => self.skipped += 1,
                Line::Bad(cause) => return Err(self.fault(cause)),
            }
        }
        Ok(false)
    }

    /// The line on which the row starts, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many lines so far were passed over: a log's other output, or rows made into comments.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// A field of the row, without padding or quotes.
    #[inline]
    pub fn text(&self, column: usize) -> &[u8] {
        bare(self.field(column))
    }

    /// The same as a name. One blank in a column of whole numbers makes pandas write 301 as `301.0`.
    #[inline]
    pub fn identifier(&self, column: usize) -> &[u8] {
        match self.text(column) {
            [whole @ .., b'.', b'0'] if whole.iter().all(u8::is_ascii_digit) => whole,
            text => text,
        }
    }

    /// A field of the row, with any padding.
    #[inline]
    pub fn field(&self, column: usize) -> &[u8] {
        self.record.field(column)
    }

    /// A field of the row as a number. One whose point or comma is in doubt is a [`BadRow`]: at
    /// once if the source is live, or else from [`Self::check_numbers`].
    #[inline(always)]
    pub(super) fn number(&mut self, column: usize) -> Result<Cell> {
        match self.numbers.plain(column, bare(self.record.field(column))) {
            Some(number) => Ok(Cell::Number(number)),
            None => self.unusual_number(column),
        }
    }

    #[inline(never)]
    fn unusual_number(&mut self, column: usize) -> Result<Cell> {
        let (field, name) = (bare(self.record.field(column)), &self.names[column]);
        let cell = self.numbers.read(column, field, self.line);
        let is_due = self.hints.is_live && field.iter().any(|byte| b".,".contains(byte));
        match is_due.then(|| self.numbers.doubt(column)).flatten() {
            Some((_, cause)) => Err(self.fault(cause)),
            None => cell.map_err(|cause| self.fault(format_args!("{} {cause}", quoted(name)))),
        }
    }

    /// The same, with class words and truth values as their numbers.
    #[inline]
    pub fn score(&mut self, column: usize) -> Result<Cell> {
        match (self.number(column)?, &self.hints.classes) {
            (cell @ (Cell::Number(_) | Cell::Blank), None) => Ok(cell),
            (Cell::Number(_), Some(classes)) if !classes.are_numbered && classes.value(self.text(column)).is_none() => {
                Err(self.fault(format_args!(
                    "{} is a number among class words; give each word its number, as in --classes low=1,high=2",
                    quoted(self.text(column))
                )))
            }
            (cell, _) => Ok(self.hints.word(self.text(column)).map_or(cell, Cell::Number)),
        }
    }

    /// Refuses a column whose numbers, now that all are read, could be a thousand times larger.
    pub(super) fn check_numbers(&self) -> Result<()> {
        let doubt = (0..self.names.len()).find_map(|column| self.numbers.doubt(column));
        doubt.map_or(Ok(()), |(line, cause)| bail!("{}:{line}: {cause}", self.name()))
    }

    /// A [`BadRow`] that names the file and the line.
    #[cold]
    pub fn fault(&self, cause: impl fmt::Display) -> anyhow::Error {
        BadRow(format!("{}:{}: {cause}", self.name(), self.line)).into()
    }
}
