//! One side's columns in memory, from a file or a folder of files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::names::folded;
use super::plan::{Clock, Part, Plan};
use super::{Cell, Hints, Source, Table, quoted};
use crate::progress::Progress;

/// Sets the parts of a name apart. Text holds no such byte.
const SEPARATOR: u8 = 0;
/// Times within a microsecond are one, so that 0.3 matches 0.30000000000000004.
pub(super) const TICKS: f64 = 1e6;
/// How many fields that are not numbers keep their text, for messages.
const MOST_TEXTS: usize = 1000;

/// The files of one side, with the first already open.
pub(super) struct Side {
    pub is_folder: bool,
    pub first: Table,
    paths: Vec<PathBuf>,
    hints: Hints,
    progress: Progress,
}

impl Side {
    pub fn open(path: &Path, hints: Hints, progress: &Progress) -> Result<Self> {
        let paths = files(path)?;
        let first = Table::new(Source::open(&paths[0])?.with_progress(progress), hints)?;
        Ok(Self { is_folder: path.is_dir(), first, paths, hints, progress: progress.clone() })
    }

    pub fn read(self, plan: &Plan) -> Result<Sheet> {
        let names = self.first.names().to_vec();
        let mut sheet = Sheet {
            names: plan.values.iter().map(|&column| names[column].clone()).collect(),
            values: vec![Vec::new(); plan.values.len()],
            groups: (plan.group != plan.label).then(Labels::default),
            ..Sheet::default()
        };
        let mut first = Some(self.first);
        for path in &self.paths {
            let mut table = match first.take() {
                Some(table) => table,
                None => Table::new(Source::open(path)?.with_progress(&self.progress), self.hints)?,
            };
            ensure!(
                table
                    .names()
                    .iter()
                    .map(|name| folded(name))
                    .eq(names.iter().map(|name| folded(name))),
                "{} has other columns than {}",
                path.display(),
                self.paths[0].display()
            );
            sheet.append(
                &mut table,
                path.file_stem().unwrap_or_default().as_encoded_bytes(),
                plan,
            )?;
        }
        Ok(sheet)
    }
}

/// A path, or the visible files in it if it is a folder.
pub(super) fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_dir() {
            paths.push(entry.path());
        }
    }
    ensure!(!paths.is_empty(), "{} holds no files", path.display());
    paths.sort_by(|a, b| (a.file_stem(), a).cmp(&(b.file_stem(), b)));
    if let Some([a, b]) = paths.windows(2).find(|pair| pair[0].file_stem() == pair[1].file_stem()) {
        bail!("{} and {} name the same recording", a.display(), b.display());
    }
    Ok(paths)
}

/// A name for each row, numbered as the names first appear. With no parts, there are no rows.
#[derive(Default)]
pub(super) struct Labels {
    pub rows: Vec<u32>,
    pub names: Vec<Box<[u8]>>,
    pub numbers: HashMap<Box<[u8]>, u32>,
    joined: Vec<u8>,
}

impl Labels {
    #[inline]
    fn push(&mut self, parts: &[Part], table: &Table, file: &[u8]) {
        let text = |part: &Part| match *part {
            Part::Column(column) => table.text(column),
            Part::File => file,
        };
        let name = match parts {
            [] => return,
            [part] => text(part),
            _ => {
                self.joined.clear();
                for part in parts {
                    self.joined.extend_from_slice(text(part));
                    self.joined.push(SEPARATOR);
                }
                &self.joined[..self.joined.len() - 1]
            }
        };
        let as_before = self.rows.last().filter(|&&last| *self.names[last as usize] == *name);
        let number = as_before.or_else(|| self.numbers.get(name)).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.names.len() as u32);
            self.names.push(name.into());
            self.names.len() as u32 - 1
        });
        self.rows.push(number);
    }

    #[inline]
    pub fn of(&self, row: u32) -> u32 {
        self.rows.get(row as usize).copied().unwrap_or(0)
    }

    pub fn name(&self, number: u32) -> Option<String> {
        let name = String::from_utf8_lossy(self.names.get(number as usize)?);
        Some(name.replace(char::from(SEPARATOR), " "))
    }
}

/// The start of a run of rows on successive lines.
struct Run {
    row: u32,
    file: usize,
    line: u64,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub rows: u32,
    pub names: Vec<String>,
    /// A blank is NaN, and text is infinity.
    pub values: Vec<Vec<f64>>,
    pub labels: Labels,
    /// In [`TICKS`]. Empty if there is no clock.
    pub times: Vec<f64>,
    /// `None` where the labels are the groups.
    pub groups: Option<Labels>,
    pub files: Vec<String>,
    runs: Vec<Run>,
    texts: HashMap<(u32, usize), String>,
}

impl Sheet {
    fn append(&mut self, table: &mut Table, file: &[u8], plan: &Plan) -> Result<()> {
        let (first_row, mut next_line) = (self.rows, 0);
        self.files.push(table.name().into());
        while table.advance()? {
            if self.rows as usize == ordeval::slice::MAX_LENGTH {
                return Err(table.fault(format_args!("more than the limit of {} rows", self.rows)));
            }
            if table.line() != next_line {
                self.runs.push(Run {
                    row: self.rows,
                    file: self.files.len() - 1,
                    line: table.line(),
                });
            }
            next_line = table.line() + 1;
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
            self.rows += 1;
        }
        Ok(())
    }

    #[inline]
    pub fn time(&self, row: u32) -> f64 {
        self.times.get(row as usize).copied().unwrap_or(0.0)
    }

    /// A row's file and line.
    pub fn place(&self, row: u32) -> String {
        let run = &self.runs[self.runs.partition_point(|run| run.row <= row) - 1];
        format!("{}:{}", self.files[run.file], run.line + u64::from(row - run.row))
    }

    /// A row's key, for a message.
    pub fn key(&self, row: u32) -> String {
        let label = self.labels.name(self.labels.of(row)).map(|name| quoted(name.as_bytes()));
        let time = self.times.get(row as usize).map(|time| format!("time {}", time / TICKS));
        label.into_iter().chain(time).collect::<Vec<_>>().join(" at ")
    }

    /// Says which field is not a number.
    pub fn not_a_number(&self, row: u32, column: usize) -> String {
        let text = self.texts.get(&(row, column)).map_or("the value", String::as_str);
        format!("{}: {text} in '{}' is not a number", self.place(row), self.names[column])
    }
}

#[inline]
fn ticks(time: f64) -> f64 {
    let ticks = time * TICKS;
    // A cast, because `round` is a library call on plain x86-64.
    if ticks.abs() < 1e15 { (ticks + 0.5f64.copysign(ticks)) as i64 as f64 } else { ticks }
}
