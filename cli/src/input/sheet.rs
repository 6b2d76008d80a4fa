//! One side's columns in memory, from a file or a folder of files.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::names::{folded, is_summary};
use super::plan::{Clock, Part, Plan};
use super::records::Gap;
use super::{Cell, Hints, Source, Table, quoted};
use crate::progress::Progress;

/// Sets the parts of a name apart. Text holds no such byte.
pub(super) const SEPARATOR: u8 = 0;
/// Times within a microsecond are one, so that 0.3 matches 0.30000000000000004.
pub(super) const TICKS: f64 = 1e6;
/// How many fields that are not numbers keep their text, for messages.
const MOST_TEXTS: usize = 1000;
/// How many of a file's last rows may sum up the others.
const MOST_SUMMARIES: usize = 8;
/// Files in a folder that hold no recording, by name and by extension.
const STRAY_NAMES: &[&str] = &["readme", "license", "licence", "changelog"];
const STRAY_EXTENSIONS: &[&str] =
    &["md", "rst", "pdf", "html", "json", "yaml", "yml", "py", "png", "jpg", "zip", "ini", "db"];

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
            witnesses: plan
                .witnesses
                .iter()
                .map(|&column| (names[column].clone(), Vec::new()))
                .collect(),
            folder: self.paths[0]
                .parent()
                .filter(|_| self.is_folder)
                .map(|path| path.display().to_string()),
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

fn is_stray(path: &Path) -> bool {
    let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        part.is_some_and(|part| list.iter().any(|word| part.eq_ignore_ascii_case(word)))
    };
    is_among(path.file_stem(), STRAY_NAMES) || is_among(path.extension(), STRAY_EXTENSIONS)
}

/// A path, or the visible files of data in it if it is a folder.
pub(super) fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".")
            && !entry.path().is_dir()
            && !is_stray(&entry.path())
        {
            paths.push(entry.path());
        }
    }
    ensure!(!paths.is_empty(), "{} holds no files of data", path.display());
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

    /// Whether some part of a row's name passes `test`.
    fn has_part(&self, row: u32, test: fn(&[u8]) -> bool) -> bool {
        let name = self.names.get(self.of(row) as usize);
        name.is_some_and(|name| name.split(|&byte| byte == SEPARATOR).any(test))
    }

    /// The rows whose name lacks a part, unless all do.
    pub fn unnamed(&self) -> Vec<u32> {
        let lacks = |name: &[u8]| name.split(|&byte| byte == SEPARATOR).any(<[u8]>::is_empty);
        let lacks: Vec<_> = self.names.iter().map(|name| lacks(name)).collect();
        if !(lacks.contains(&true) && lacks.contains(&false)) {
            return Vec::new();
        }
        (0..self.rows.len() as u32).filter(|&row| lacks[self.of(row) as usize]).collect()
    }

    /// Those of the last of `rows` that alone have a name such as `total`.
    fn summaries(&self, rows: Range<u32>) -> impl Iterator<Item = u32> {
        let others = rows.start + 1..rows.end;
        others.rev().take(MOST_SUMMARIES).filter(move |&row| {
            self.has_part(row, is_summary)
                && !self.has_part(row - 1, <[u8]>::is_empty)
                && rows.clone().filter(|&other| self.of(other) == self.of(row)).count() == 1
        })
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
    runs: Vec<Run>,
    texts: HashMap<(u32, usize), String>,
}

impl Sheet {
    fn append(&mut self, table: &mut Table, file: &[u8], plan: &Plan) -> Result<()> {
        let (first_row, mut next_line) = (self.rows, 0);
        self.files.push(table.name().into());
        let (margin, mut captioned, mut gaps) = (plan.margin(table), Vec::new(), Vec::new());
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
                gaps.extend((table.gap().rows > 0).then(|| (self.rows - first_row, table.gap())));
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

    fn run(&self, row: u32) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.row <= row) - 1]
    }

    pub fn file_of(&self, row: u32) -> usize {
        self.run(row).file
    }

    pub fn line(&self, row: u32) -> u64 {
        let run = self.run(row);
        run.line + u64::from(row - run.row)
    }

    /// A row's file and line.
    pub fn place(&self, row: u32) -> String {
        format!("{}:{}", self.files[self.file_of(row)], self.line(row))
    }

    /// Whether a column of values has the same name in `other`.
    pub fn has_namesake(&self, other: &Self, column: usize) -> bool {
        folded(&self.names[column]) == folded(&other.names[column])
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
