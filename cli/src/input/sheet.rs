//! One side's columns in memory.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::labels::{Labels, without_extension};
use super::number::Cell;
use super::plan::{Clock, Part, Plan};
use super::record::quoted;
use super::row_lines::RowLines;
use super::table::Table;
use super::time::{self, TICKS, ticks};
use crate::memory::Headroom;

/// How many fields of a column keep their text for messages, if they are not numbers.
const MOST_TEXTS: usize = 100;
/// A column with more values than this is not read on to see whether the table is long.
pub(super) const MOST_MEASURES: u32 = 64;
/// A scored column's name is copied for each column that it pairs with.
const LONGEST_NAME: usize = 1024;

/// A scored column.
#[derive(Default)]
pub(super) struct Column {
    pub name: String,
    /// A blank is NaN, and text is infinity.
    pub values: Vec<f64>,
    /// What stood in the first such rows.
    pub texts: HashMap<u32, String>,
}

#[derive(Default)]
pub(super) struct Sheet {
    /// The file, or the folder.
    pub name: String,
    pub holds_truth: bool,
    pub plan: Plan,
    /// Those of all the columns.
    pub names: Vec<String>,
    pub rows: u32,
    pub columns: Vec<Column>,
    /// In [`TICKS`], or infinity for what is no time. Empty if there is no clock.
    pub times: Vec<f64>,
    /// Whether any date has no time zone, and whether any has one.
    pub zones: [bool; 2],
    /// One for each naming that the plan has, the label first.
    pub namings: Vec<Labels>,
    pub suspects: Vec<Labels>,
    pub files: Vec<(String, Range<u32>)>,
    /// The rows that have empty lines above them, and how many.
    pub gaps: Vec<(u32, u64)>,
    pub skipped_lines: u64,
    /// How many rows each label has had, for [`Clock::Position`].
    pub counts: Vec<u32>,
    headroom: Headroom,
    lines: RowLines,
}

impl Sheet {
    /// An empty sheet, for files with the columns of `first`.
    pub fn new(name: String, first: &Table, plan: Plan) -> Result<Self> {
        let (names, mut namings) = (first.names().to_vec(), Vec::<Labels>::new());
        for parts in [&plan.label, &plan.subject, &plan.group, &plan.person, &plan.by, &plan.margin]
        {
            if namings.iter().all(|labels| labels.parts != *parts) {
                namings.push(Labels::new(parts));
            }
        }
        let is_shared =
            [&plan.person, &plan.by].contains(&&plan.label) || !plan.suspects.is_empty();
        namings[0].may_repeat =
            !first.hints.holds[0] && plan.clock != Clock::Position && !is_shared;
        let suspects = plan.suspects.iter().map(|&at| Labels::new(&[Part::Column(at)])).collect();
        let column = |&at: &usize| {
            let (text, is_short) = (quoted(&names[at]), names[at].len() <= LONGEST_NAME);
            ensure!(is_short, "{name}: the name {text} is longer than the limit of 1,024 bytes");
            Ok(Column { name: names[at].clone(), ..Column::default() })
        };
        let columns = plan.values.iter().map(column).collect::<Result<_>>()?;
        let holds_truth = first.hints.holds[0];
        Ok(Self { name, holds_truth, names, columns, namings, suspects, plan, ..Self::default() })
    }

    /// Reads the rest of a table. `file` is the name of its recording.
    pub fn append(&mut self, table: &mut Table, file: &[u8]) -> Result<()> {
        let (first, first_gap) = (self.rows, self.gaps.len());
        while table.advance()? {
            if self.rows as usize == ordeval::slice::MAX_LENGTH {
                return Err(table.fault(format_args!("more than the limit of {} rows", self.rows)));
            }
            let held = || {
                (self.rows as usize * self.columns.len() + self.times.len()) * size_of::<f64>()
                    + self.namings.iter().chain(&self.suspects).map(Labels::size).sum::<usize>()
                    + self.lines.size()
                    + size_of_val(&*self.gaps)
            };
            self.headroom.keep(self.rows as usize, held).map_err(|cause| table.fault(cause))?;
            self.lines.push(self.rows, table.line());
            // Above a first row, an empty line is only a missing value if there is one column.
            if table.gap > 0 && (self.rows > first || self.names.len() == 1) {
                self.gaps.push((self.rows, table.gap));
            }
            self.push(table, file)?;
        }
        let (steps, gaps) = ((self.rows - first) as usize - 1, &self.gaps[first_gap..]);
        let is_double_spaced = gaps.len() >= steps.max(2)
            && gaps[gaps.len() - steps..].windows(2).all(|pair| pair[0].1 == pair[1].1);
        if is_double_spaced {
            self.gaps.truncate(first_gap);
        }
        self.files.push((table.name().into(), first..self.rows));
        self.skipped_lines += table.skipped();
        table.check_numbers()
    }

    #[inline]
    fn push(&mut self, table: &mut Table, file: &[u8]) -> Result<()> {
        let suspects = self.suspects.iter_mut().filter(|at| at.names.count() <= MOST_MEASURES);
        self.namings.iter_mut().chain(suspects).for_each(|labels| labels.push(table, file));
        if self.plan.clock != Clock::None {
            let time = self.next_time(table)?;
            self.times.push(time.unwrap_or(f64::INFINITY));
        }
        for (column, &place) in self.columns.iter_mut().zip(&self.plan.values) {
            let cell = table.score(place)?;
            column.values.push(cell.number().unwrap_or_else(|| {
                if column.texts.len() < MOST_TEXTS {
                    column.texts.insert(self.rows, quoted(table.text(place)));
                }
                if cell == Cell::Blank { f64::NAN } else { f64::INFINITY }
            }));
        }
        self.rows += 1;
        Ok(())
    }

    #[inline]
    fn next_time(&mut self, table: &mut Table) -> Result<Option<f64>> {
        Ok(match self.plan.clock {
            Clock::None => None,
            Clock::Time(column) | Clock::Index(column) => {
                table.number(column)?.number().map(ticks).or_else(|| {
                    let (ticks, has_zone) = time::parse(table.text(column))?;
                    has_zone.inspect(|&has_zone| self.zones[usize::from(has_zone)] = true);
                    Some(ticks)
                })
            }
            Clock::Frame(column) => {
                let mut runs =
                    without_extension(table.text(column)).rsplit(|at| !at.is_ascii_digit());
                Cell::parse(runs.next().unwrap_or_default()).number().map(ticks)
            }
            Clock::Position => {
                let label = self.namings[0].of(self.rows) as usize;
                self.counts.resize(self.counts.len().max(label + 1), 0);
                self.counts[label] += 1;
                Some(f64::from(self.counts[label]) * TICKS)
            }
        })
    }

    /// The names that key the rows.
    #[inline]
    pub fn labels(&self) -> &Labels {
        &self.namings[0]
    }

    /// The names that one of the plan's lists of parts gives.
    pub fn named_by(&self, parts: &[Part]) -> &Labels {
        self.namings.iter().find(|labels| labels.parts == parts).expect("each naming was read")
    }

    /// The names of the columns of some parts.
    pub fn columns_of(&self, parts: &[Part]) -> Vec<String> {
        let name = |part: &Part| match part.column() {
            Some(column) if self.names[column].is_empty() => format!("column {}", column + 1),
            Some(column) => self.names[column].clone(),
            None => "file name".into(),
        };
        parts.iter().map(name).collect()
    }

    #[inline]
    pub fn time(&self, row: u32) -> f64 {
        self.times.get(row as usize).copied().unwrap_or(0.0)
    }

    /// A row's file and line.
    pub fn place(&self, row: u32) -> String {
        let (file, _) = &self.files[self.files.partition_point(|file| file.1.end <= row)];
        format!("{file}:{}", self.lines.of(row))
    }

    /// A row's key, for a message.
    pub fn key(&self, row: u32) -> String {
        let shown = |&time: &f64| match jiff::Timestamp::from_microsecond(time as i64) {
            Ok(date) if self.zones.contains(&true) => format!("time {}", date.strftime("%F %T%.f")),
            _ => format!("{} {}", if self.plan.is_timed() { "time" } else { "row" }, time / TICKS),
        };
        let parts = [self.labels().name(row).map(quoted), self.times.get(row as usize).map(shown)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" at ")
    }
}
