//! One side's columns in memory.

use std::collections::HashMap;

use anyhow::Result;

use super::labels::{Labels, without_extension};
use super::names::{is_statistic, is_summary};
use super::number::Cell;
use super::plan::{Clock, Part, Plan};
use super::record::quoted;
use super::row_lines::RowLines;
use super::table::Table;
use super::time::{self, TICKS, ticks};
use crate::memory::Headroom;

/// How many fields that are not numbers keep their text, for messages.
const MOST_TEXTS: usize = 1000;
/// A column with more values than this does not say what each row measures.
const MOST_MEASURES: u32 = 64;
/// How many of a file's last rows may sum up the others.
pub(super) const MOST_SUMMARIES: usize = 8;

/// What one file gave.
pub(super) struct Extent {
    pub name: String,
    pub rows: std::ops::Range<u32>,
    /// The margins of its last rows, and of one more.
    pub captions: Vec<Vec<u8>>,
    /// The rows anywhere whose margin names a summary or a statistic, and how many margins have a digit.
    pub captioned: Vec<(u32, Vec<u8>)>,
    pub numbered: usize,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub plan: Plan,
    /// Those of all the columns.
    pub names: Vec<String>,
    pub rows: u32,
    /// For each of the plan's. A blank is NaN, and text is infinity.
    pub values: Vec<Vec<f64>>,
    /// In [`TICKS`], or infinity for what is no time. Empty if there is no clock.
    pub times: Vec<f64>,
    /// Whether any date has no time zone, and whether any has one.
    pub zones: [bool; 2],
    /// One for each naming that the plan has, the label first.
    pub namings: Vec<Labels>,
    /// The plan's, with no parts if it had too many values.
    pub suspects: Vec<Labels>,
    pub files: Vec<Extent>,
    pub folder: Option<String>,
    /// The rows that have empty lines above them, and how many.
    pub gaps: Vec<(u32, u64)>,
    pub skipped_lines: u64,
    /// How many rows each label has had, for [`Clock::Position`].
    counts: Vec<u32>,
    headroom: Headroom,
    lines: RowLines,
    texts: HashMap<(u32, usize), String>,
}

impl Sheet {
    /// An empty sheet, for files whose columns have these `names`.
    pub fn new(names: &[String], plan: Plan) -> Self {
        let mut namings = vec![Labels::new(&plan.label)];
        namings[0].may_repeat =
            plan.is_joined && plan.clock != Clock::Position && plan.person != plan.label;
        for parts in [&plan.recording, &plan.group, &plan.person, &plan.by, &plan.subject] {
            if namings.iter().all(|labels| labels.parts != *parts) {
                namings.push(Labels::new(parts));
            }
        }
        let suspects =
            plan.suspects.iter().map(|&column| Labels::new(&[Part::Column(column)])).collect();
        let values = vec![Vec::new(); plan.values.len()];
        Self { names: names.into(), values, namings, suspects, plan, ..Self::default() }
    }

    /// Reads the rest of a table. `file` is the name of its recording.
    pub fn append(&mut self, table: &mut Table, file: &[u8]) -> Result<()> {
        let (first, first_gap) = (self.rows, self.gaps.len());
        let mut captions = vec![Vec::new(); MOST_SUMMARIES + 1];
        let (mut captioned, mut numbered, mut plain) = (Vec::new(), 0, Vec::new());
        while table.advance()? {
            if self.rows as usize == ordeval::slice::MAX_LENGTH {
                return Err(table.fault(format_args!("more than the limit of {} rows", self.rows)));
            }
            let held = || {
                self.rows as usize * self.values.len() * size_of::<f64>()
                    + self.namings.iter().chain(&self.suspects).map(Labels::size).sum::<usize>()
                    + size_of_val(&*self.times)
                    + self.lines.size()
                    + size_of_val(&*self.gaps)
            };
            self.headroom.keep(self.rows as usize, held).map_err(|cause| table.fault(cause))?;
            self.lines.push(self.rows, table.line());
            // Above a first row, an empty line is only a missing value if there is one column.
            if table.gap > 0 && (self.rows > first || self.names.len() == 1) {
                self.gaps.push((self.rows, table.gap));
            }
            if let Some(column) = self.plan.margin {
                let caption = &mut captions[(self.rows - first) as usize % (MOST_SUMMARIES + 1)];
                caption.clear();
                caption.extend_from_slice(table.text(column));
                let has_digit = caption.iter().any(u8::is_ascii_digit);
                numbered += usize::from(has_digit);
                // Most identifiers, and a run of one plain name, are spared the lists of words.
                let is_odd =
                    matches!(caption[..], [b'q' | b'Q', _] | [.., b'%'] | [_, .., b' ', _]);
                if (is_odd || !has_digit) && *caption != plain && captioned.len() < MOST_TEXTS {
                    match is_summary(caption) || is_statistic(caption) {
                        true => captioned.push((self.rows, caption.clone())),
                        false => plain.clone_from(caption),
                    }
                }
            }
            self.push(table, file)?;
        }
        table.check_numbers()?;
        let (count, gaps) = ((self.rows - first) as usize, &self.gaps[first_gap..]);
        let is_double_spaced = gaps.len() >= 2.max(count - 1)
            && gaps.iter().rev().take(count - 1).all(|gap| gap.1 == gaps[gaps.len() - 1].1);
        if is_double_spaced {
            self.gaps.truncate(first_gap);
        }
        captions.rotate_left(count % (MOST_SUMMARIES + 1));
        captions.drain(
            ..captions.len().saturating_sub(if self.plan.margin.is_some() { count } else { 0 }),
        );
        self.files.push(Extent {
            name: table.name().into(),
            rows: first..self.rows,
            captions,
            captioned,
            numbered,
        });
        self.skipped_lines += table.skipped();
        Ok(())
    }

    #[inline]
    fn push(&mut self, table: &mut Table, file: &[u8]) -> Result<()> {
        for labels in &mut self.namings {
            labels.push(table, file);
        }
        for labels in &mut self.suspects {
            labels.push(table, file);
            if labels.names.count() > MOST_MEASURES {
                *labels = Labels::default();
            }
        }
        if self.plan.clock != Clock::None {
            let time = self.next_time(table)?;
            self.times.push(time.unwrap_or(f64::INFINITY));
        }
        for (place, (values, &column)) in self.values.iter_mut().zip(&self.plan.values).enumerate()
        {
            let cell = table.score(column)?;
            values.push(cell.number().unwrap_or_else(|| {
                if self.texts.len() < MOST_TEXTS {
                    self.texts.insert((self.rows, place), quoted(table.text(column)));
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
                let digits = without_extension(table.text(column))
                    .rsplit(|byte| !byte.is_ascii_digit())
                    .next();
                Cell::parse(digits.unwrap_or_default()).number().map(ticks)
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

    /// The name of one of the columns of values.
    pub fn value_name(&self, column: usize) -> &str {
        &self.names[self.plan.values[column]]
    }

    /// How many rows have a label, if they are numbered by position.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    #[inline]
    pub fn time(&self, row: u32) -> f64 {
        self.times.get(row as usize).copied().unwrap_or(0.0)
    }

    /// The file, or the folder if there is one.
    pub fn name(&self) -> &str {
        self.folder.as_deref().unwrap_or(&self.files[0].name)
    }

    pub fn file_of(&self, row: u32) -> &str {
        &self.files[self.files.partition_point(|file| file.rows.end <= row)].name
    }

    /// A row's file and line.
    pub fn place(&self, row: u32) -> String {
        format!("{}:{}", self.file_of(row), self.lines.of(row))
    }

    /// A row's key, for a message.
    pub fn key(&self, row: u32) -> String {
        let time =
            self.times.get(row as usize).map(|&time| {
                match jiff::Timestamp::from_microsecond(time as i64) {
                    Ok(date) if self.zones.contains(&true) => {
                        format!("time {}", date.strftime("%F %T%.f"))
                    }
                    _ if matches!(self.plan.clock, Clock::Time(_)) => {
                        format!("time {}", time / TICKS)
                    }
                    _ => format!("row {}", time / TICKS),
                }
            });
        self.labels().name(row).map(quoted).into_iter().chain(time).collect::<Vec<_>>().join(" at ")
    }

    /// Says which field is not a number.
    pub fn not_a_number(&self, row: u32, column: usize) -> String {
        let text = self.texts.get(&(row, column)).map_or("the value", String::as_str);
        format!(
            "{}: {text} in {} is not a number",
            self.place(row),
            quoted(self.value_name(column))
        )
    }
}
