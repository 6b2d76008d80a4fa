//! Feeds rows to the session, from a pipe or from one file after another.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::SyncSender;

use anyhow::{Context, Result, ensure};
use ordeval::Status;

use super::barren::Barren;
use super::follow::{AtEnd, Cause, Follower, Trail};
use super::message::{Message, notify};
use super::options::Arguments;
use super::report;
use super::rotation::Files;
use super::session::Shared;
use super::span::Span;
use crate::input::{
    BadRow, Cell, Flow, Hints, Source, Table, check_columns_option, is_identifier, names_a_summary,
    pairs_within, quoted,
};

/// Later bad rows are only counted, so that a broken feed cannot flood the output.
const MOST_COMPLAINTS: u32 = 10;
/// So many rows in a run, whose captions are numbered, show a column that holds no words.
const FEWEST_NUMBERED: u32 = 3;
/// Names become labels, whose length has a limit.
const LONGEST_NAME: usize = 200;

pub(super) struct Reader {
    pub arguments: Arguments,
    pub session: Shared,
    pub sender: SyncSender<Message>,
    pub complaints: u32,
    /// The lines that were skipped in earlier files.
    pub skipped_before: u64,
}

impl Reader {
    pub fn run(mut self) {
        let outcome = match self.arguments.file().map(Path::to_owned) {
            Some(path) => self.follow(&path),
            None => self.read_pipe(),
        };
        self.sender.send(Message::End(outcome)).ok();
    }

    fn notice(&self, text: String) {
        notify(&self.sender, text);
    }

    fn source(&self, name: &str, bytes: impl Read + Send + 'static, counted: u64) -> Source {
        Source::new(name, Barren::new(bytes, counted, self.session.clone(), self.sender.clone()))
    }

    fn read_pipe(&mut self) -> Result<()> {
        let path = &self.arguments.input;
        let source = if path == Path::new("-") {
            self.source("standard input", io::stdin(), 0)
        } else {
            let name = path.display().to_string();
            self.source(&name, File::open(path).with_context(|| format!("cannot open {name}"))?, 0)
        };
        let source = source.with_flow(Flow::Live);
        self.read(self.table(source)?, &Trail::default(), 0)
    }

    /// Reads far enough to choose the columns.
    fn table(&self, source: Source) -> Result<Table> {
        let Arguments { columns, scale, as_is, .. } = &self.arguments;
        let mut hints = Hints { mixes_tags: *as_is, ..Hints::new(columns, Some(*scale)) };
        let open = |hints| {
            let mut tables = [Table::new(source, hints)?];
            ensure!(
                columns.classes.is_some() || !Table::settle_classes(&mut tables),
                "{} holds the names of bands. To score those, give --classes the same preset as --scale",
                tables[0].name()
            );
            let [table] = tables;
            Ok(table)
        };
        let known: Vec<_> =
            (self.session.lock().streams.iter()).flat_map(|stream| stream.names.clone()).collect();
        if known.is_empty() {
            let table = open(hints)?;
            return check_columns_option([&table]).map(|()| table);
        }
        // A later file may have no header, whatever the first one had.
        (hints.files.header, hints.prefers_data, hints.is_continued) = (None, true, true);
        hints.scored.extend(known.iter().cloned());
        let mut table = open(hints)?;
        table.promote_header(|row| known.iter().all(|name| row.contains(name)))?;
        Ok(table)
    }

    fn follow(&mut self, path: &Path) -> Result<()> {
        let at_end = match (self.arguments.once, &self.arguments.state) {
            (false, _) => AtEnd::Wait,
            (true, Some(_)) => AtEnd::Pause,
            (true, None) => AtEnd::Stop,
        };
        let mut files = Files::new(path, at_end == AtEnd::Wait, self.sender.clone());
        let (mut position, mut previous) = (self.session.lock().position.clone(), None);
        while let Some(part) = files.next(&position, previous.take())? {
            let (name, counted) = (part.name.clone(), part.counted.line);
            position = part.counted.clone();
            let follower = Follower::new(part, at_end, self.sender.clone());
            let trail = follower.trail.clone();
            let flow = if at_end == AtEnd::Stop { Flow::Live } else { Flow::Growing };
            match self.table(self.source(&name, follower, counted).with_flow(flow)) {
                Ok(table) => {
                    self.read(table, &trail, counted)?;
                    position = self.session.lock().position.clone();
                }
                // A file may be rotated away before it has a row.
                Err(error) if at_end != AtEnd::Stop && trail.ending.get().is_some() => {
                    self.notice(format!("{error:#}"));
                }
                Err(error) => return Err(error),
            }
            match trail.ending.get() {
                Some(ending) if ending.cause != Cause::Reached => previous = Some(ending.clone()),
                ending => {
                    ending.inspect(|ending| ending.tell_of_half_line(&self.sender));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Each stream's columns in this table. The first table decides what the streams are.
    fn columns(&self, table: &Table) -> Result<Vec<[usize; 2]>> {
        let name = |column: usize| table.names()[column].chars().take(LONGEST_NAME).collect();
        let mut session = self.session.lock();
        if session.streams.is_empty() {
            session.width = table.names().len();
            let pairs = pairs_within(table, &self.arguments.columns)?;
            session.check_room_for(pairs.columns.len())?;
            for columns in pairs.columns {
                session.add_stream(columns.map(name), columns)?;
            }
            pairs.remark.into_iter().for_each(|remark| self.notice(remark));
        } else if table.has_header() {
            for stream in &mut session.streams {
                for (column, wanted) in stream.columns.iter_mut().zip(&stream.names) {
                    if *column >= table.names().len() || name(*column) != *wanted {
                        *column = table.column(wanted).context("the columns have changed")?;
                    }
                }
            }
            session.width = table.names().len();
        } else {
            // A writer seldom repeats its header after a rotation.
            ensure!(
                table.names().len() == session.width,
                "the columns have changed: {} has {}, not {}",
                table.name(),
                table.names().len(),
                session.width
            );
        }
        Ok(session.streams.iter().map(|stream| stream.columns).collect())
    }

    /// Counts the rows after line `counted`.
    fn read(&mut self, mut table: Table, trail: &Trail, counted: u64) -> Result<()> {
        let columns = self.columns(&table)?;
        if counted == 0 {
            self.skipped_before = self.session.lock().skipped_lines;
        }
        let (mut samples, mut messages) = (Vec::new(), Vec::new());
        let could_caption = |&at: &usize| {
            let is_margin = at == 0 || is_identifier(&table.names()[at]);
            is_margin && !self.arguments.as_is && !columns.as_flattened().contains(&at)
        };
        let captions = (0..table.names().len()).filter(could_caption);
        let mut captions = Vec::from_iter(captions.map(|column| Captions { column, numbered: 0 }));
        loop {
            let row = self.next_row(&mut table, &columns, &mut samples, &mut captions);
            let mut fault = match row {
                Ok(true) => None,
                Ok(false) => {
                    self.session.lock().skipped_lines = self.skipped_before + table.skipped();
                    return Ok(());
                }
                Err(error) if error.is::<BadRow>() => Some(error),
                Err(error) => return Err(error),
            };
            if table.line() <= counted {
                continue;
            }
            let mut session = self.session.lock();
            if session.is_closed {
                return Ok(());
            }
            session.rows += 1;
            session.skipped_lines = self.skipped_before + table.skipped();
            trail.advance(&mut session.position, table.line());
            if fault.is_some() {
                session.skip(&mut messages)?;
            } else if let Some((stream, status)) = session.push(&samples, &mut messages)?
                && self.complaints < MOST_COMPLAINTS
            {
                let is_fraction = samples[stream].0.is_some_and(|truth| {
                    (session.scales[0].min()..=session.scales[0].max()).contains(&truth)
                });
                fault = Some(refusal(&table, columns[stream], status, is_fraction));
            }
            if let Span::Rows(every) = self.arguments.every
                && session.rows.is_multiple_of(every.into())
            {
                session.catch_up()?;
                messages.push(Message::Report(report::scores(&session, "scores")?));
            }
            drop(session);
            if let Some(fault) = fault.filter(|_| self.complaints < MOST_COMPLAINTS) {
                self.complaints += 1;
                let is_last = self.complaints == MOST_COMPLAINTS;
                let rest = if is_last { "; further bad rows are only counted" } else { "" };
                self.notice(format!("{fault}{rest}"));
            }
            for message in messages.drain(..) {
                self.sender.send(message).ok();
            }
        }
    }

    #[inline]
    fn next_row(
        &self,
        table: &mut Table,
        columns: &[[usize; 2]],
        samples: &mut Vec<(Option<f32>, f32)>,
        captions: &mut [Captions],
    ) -> Result<bool> {
        if !table.advance()? {
            return Ok(false);
        }
        captions.iter_mut().try_for_each(|captions| captions.check(table, self.arguments.once))?;
        samples.clear();
        for &[truth, prediction] in columns {
            let truth = match table.score(truth)? {
                Cell::Number(truth) if !self.arguments.missing.contains(&truth) => {
                    Some(truth as f32)
                }
                Cell::Text => Some(f32::NAN),
                _ => None,
            };
            let is_real = |own: &f64| self.arguments.as_is || !self.arguments.missing.contains(own);
            let prediction = table.score(prediction)?.number().filter(is_real);
            samples.push((truth, prediction.unwrap_or(f64::NAN) as f32));
        }
        Ok(true)
    }
}

/// A column in which a row of totals would say so.
struct Captions {
    column: usize,
    /// How many of the latest rows were numbered, as `301_P` and `clip 7` are.
    numbered: u32,
}

impl Captions {
    /// A row of totals stops a file that is read `once`. A live stream goes on, so there it is a bad
    /// row, and only after numbered ones: among words, `Max` or `average` may be a name like the others.
    fn check(&mut self, table: &Table, once: bool) -> Result<()> {
        let caption = table.text(self.column);
        let mut last_word = caption.iter().rev().take_while(|&&byte| byte != b' ');
        let is_numbered = last_word.any(u8::is_ascii_digit) && !caption.ends_with(b"%");
        if !is_numbered && (once || self.numbered >= FEWEST_NUMBERED) && names_a_summary(caption) {
            let cause = "this row seems to sum up the others";
            let advice = "if it is a sample like them, give --as-is";
            ensure!(!once, "{}:{}: {cause}. Remove it; {advice}", table.name(), table.line());
            return Err(table.fault(format_args!("{cause}; {advice}")));
        }
        self.numbered = if is_numbered { self.numbered.saturating_add(1) } else { 0 };
        Ok(())
    }
}

#[cold]
fn refusal(
    table: &Table,
    [truth, prediction]: [usize; 2],
    status: Status,
    is_fraction: bool,
) -> anyhow::Error {
    let (column, cause) = match status {
        Status::TruthOffScale if is_fraction => (
            truth,
            "is finer than the scale's whole numbers; for such truth give --scale MIN..MAX alone",
        ),
        Status::TruthOffScale => (truth, "is off the scale; if it marks no label, give --missing"),
        Status::TruthNan | Status::TruthInfinite => (truth, "is not a usable number"),
        Status::PredictionNan | Status::PredictionInfinite => {
            (prediction, "is not a usable number")
        }
        _ => return table.fault(status),
    };
    let name = quoted(table.names()[column].as_bytes());
    table.fault(format_args!("{} in {name} {cause}", quoted(table.text(column))))
}
