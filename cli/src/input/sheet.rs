//! One side's columns in memory.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use anyhow::Result;

use super::labels::{Labels, MOST_SUMMARIES};
use super::names::{folded, is_summary};
use super::plan::{Clock, Plan};
use super::records::Gap;
use super::{Cell, RowLines, Table, quoted};
use crate::memory::Headroom;

/// Times within a microsecond are one, so that 0.3 matches 0.30000000000000004.
pub(super) const TICKS: f64 = 1e6;
/// How many fields that are not numbers keep their text, for messages.
const MOST_TEXTS: usize = 1000;

/// What one file gave.
pub(super) struct Extent {
    pub rows: u32,
    /// Each with the row after it, counted from the file's first.
    pub gaps: Vec<(u32, Gap)>,
    pub below: Gap,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub rows: u32,
    pub names: Vec<String>,
    pub has_header: bool,
    /// A blank is NaN, and text is infinity.
    pub values: Vec<Vec<f64>>,
    pub labels: Labels,
    /// In [`TICKS`]. Empty if there is no clock.
    pub times: Vec<f64>,
    /// `None` where the labels are the groups.
    pub groups: Option<Labels>,
    pub files: Vec<String>,
    /// One for each file.
    pub extents: Vec<Extent>,
    pub folder: Option<String>,
    /// The plan's witnesses, by name. Text is hashed to a whole number.
    pub witnesses: Vec<(String, Vec<f64>)>,
    /// The rows that seem to sum up the others.
    pub summaries: Vec<u32>,
    headroom: Headroom,
    lines: RowLines,
    texts: HashMap<(u32, usize), String>,
}

impl Sheet {
    /// An empty sheet, for files whose columns have these `names`.
    pub fn new(names: &[String], plan: &Plan) -> Self {
        let witnesses = plan.witnesses.iter().map(|&column| (names[column].clone(), Vec::new()));
        Self {
            names: plan.values.iter().map(|&column| names[column].clone()).collect(),
            values: vec![Vec::new(); plan.values.len()],
            labels: Labels::new(plan.is_joined),
            groups: (plan.group != plan.label).then(Labels::default),
            witnesses: witnesses.collect(),
            ..Self::default()
        }
    }

    /// Reads the rest of a table. `file` is its name without the extension.
    pub fn append(&mut self, table: &mut Table, file: &[u8], plan: &Plan) -> Result<()> {
        let first_row = self.rows;
        self.files.push(table.name().into());
        self.has_header = table.has_header();
        let (margin, mut captioned, mut gaps) = (plan.margin(table), Vec::new(), Vec::new());
        table.read_only(plan.columns().chain(plan.witnesses.iter().copied()).chain(margin));
        while table.advance()? {
            if self.rows as usize == ordeval::slice::MAX_LENGTH {
                return Err(table.fault(format_args!("more than the limit of {} rows", self.rows)));
            }
            let held = || {
                let columns = self.values.len() + self.witnesses.len();
                let labels = self.groups.iter().chain([&self.labels]);
                self.rows as usize * columns * size_of::<f64>()
                    + labels.map(|of| size_of_val(&*of.rows) + of.names.size()).sum::<usize>()
                    + size_of_val(&*self.times)
                    + self.lines.size()
                    + size_of_val(&*gaps)
            };
            self.headroom.keep(self.rows as usize, held).map_err(|cause| table.fault(cause))?;
            self.lines.push(self.rows, table.line());
            if table.gap().rows > 0 {
                gaps.push((self.rows - first_row, table.gap()));
            }
            self.labels.push(&plan.label, table, file);
            if let Some(groups) = &mut self.groups {
                groups.push(&plan.group, table, file);
            }
            match plan.clock {
                Clock::None => {}
                Clock::Position => self.times.push(f64::from(self.rows - first_row + 1) * TICKS),
                Clock::Time(column) | Clock::Index(column) => match table.cell(column)? {
                    Cell::Number(time) => self.times.push(ticks(time)),
                    _ => {
                        return Err(table.fault(format_args!(
                            "the time {} is not a number",
                            quoted(table.text(column))
                        )));
                    }
                },
            }
            for (place, (values, &column)) in self.values.iter_mut().zip(&plan.values).enumerate() {
                let cell = table.cell(column)?;
                values.push(cell.number().unwrap_or_else(|| {
                    if self.texts.len() < MOST_TEXTS {
                        self.texts.insert((self.rows, place), quoted(table.text(column)));
                    }
                    if cell == Cell::Blank { f64::NAN } else { f64::INFINITY }
                }));
            }
            for ((_, values), &column) in self.witnesses.iter_mut().zip(&plan.witnesses) {
                values.push(fingerprint(table.text(column)));
            }
            if let Some(column) = margin
                && captioned.len() <= MOST_SUMMARIES
                && is_summary(table.text(column))
                && (column == 0 || !table.text(column).is_empty())
            {
                captioned.push(self.rows);
            }
            self.rows += 1;
        }
        let rows = first_row..self.rows;
        let is_at_end =
            |&first: &u32| first > first_row && (self.rows - first) as usize <= MOST_SUMMARIES;
        if captioned.first().is_some_and(is_at_end) && captioned.last() == Some(&(self.rows - 1)) {
            self.summaries.append(&mut captioned);
        }
        for labels in self.groups.iter().chain([&self.labels]) {
            self.summaries.extend(labels.summaries(rows.clone()));
        }
        self.extents.push(Extent { rows: self.rows - first_row, gaps, below: table.gap() });
        Ok(())
    }

    #[inline]
    pub fn time(&self, row: u32) -> f64 {
        self.times.get(row as usize).copied().unwrap_or(0.0)
    }

    pub fn file_of(&self, row: u32) -> usize {
        let ends = self.extents.iter().scan(0, |end, extent| {
            *end += extent.rows;
            Some(*end)
        });
        ends.take_while(|&end| end <= row).count()
    }

    /// A row's file and line.
    pub fn place(&self, row: u32) -> String {
        format!("{}:{}", self.files[self.file_of(row)], self.lines.of(row))
    }

    /// Whether a column of values has the same name in `other`, or none in either.
    pub fn has_namesake(&self, other: &Self, column: usize) -> bool {
        !(self.has_header || other.has_header)
            || folded(&self.names[column]) == folded(&other.names[column])
    }

    /// A row's key, for a message.
    pub fn key(&self, row: u32) -> String {
        let label = self.labels.name(row).map(|name| quoted(name.as_bytes()));
        let time = self.times.get(row as usize).map(|time| format!("time {}", time / TICKS));
        label.into_iter().chain(time).collect::<Vec<_>>().join(" at ")
    }

    /// Says which field is not a number.
    pub fn not_a_number(&self, row: u32, column: usize) -> String {
        let text = self.texts.get(&(row, column)).map_or("the value", String::as_str);
        format!("{}: {text} in '{}' is not a number", self.place(row), self.names[column])
    }
}

/// A number that is equal for equal fields.
fn fingerprint(field: &[u8]) -> f64 {
    match Cell::parse(field) {
        Cell::Number(number) => number,
        Cell::Blank => f64::NAN,
        Cell::Text => {
            let mut hasher = DefaultHasher::new();
            hasher.write(field);
            (hasher.finish() >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64
        }
    }
}

#[inline]
fn ticks(time: f64) -> f64 {
    let ticks = time * TICKS;
    // A cast, because `round` is a library call on plain x86-64.
    if ticks.abs() < 1e15 { (ticks + 0.5f64.copysign(ticks)) as i64 as f64 } else { ticks }
}
