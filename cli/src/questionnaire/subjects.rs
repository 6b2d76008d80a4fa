//! One file's answers, by subject.

use std::mem;

use anyhow::{Result, ensure};
use ordeval::questionnaire::{Answer, Form};

use super::layout::Layout;
use crate::input::{Cell, Dictionary, RowLines, Table, quoted};
use crate::memory::{Headroom, ensure_room};

const UNKNOWN: Answer = Answer(u8::MAX);

pub(super) struct Subjects {
    pub names: Dictionary,
    /// How many lines repeated a subject.
    pub duplicates: usize,
    pub skipped_lines: usize,
    file: String,
    items: usize,
    lines: RowLines,
    /// Those of one subject after another. A subject with an unknown one starts with [`UNKNOWN`].
    answers: Vec<Answer>,
}

pub(super) struct Matches {
    /// For each prediction, its subject in the truth; or a number past those, if it is not scored.
    pub subjects: Vec<u32>,
    /// The first subject that has no prediction.
    pub lone: Option<u32>,
    pub without_truth: usize,
}

impl Subjects {
    /// In predictions, repeated subjects are left for [`Self::matched_to`] to find.
    pub fn read(layout: Layout, form: &Form, is_truth: bool, skip_bad: bool) -> Result<Self> {
        let Layout { mut table, key, columns, .. } = layout;
        let (file, items) = (table.name().into(), columns.len());
        let (names, lines, answers) = Default::default();
        let short = |item| std::array::from_fn(|byte| answer(form, item, &[byte as u8]));
        let short: Vec<_> = columns.iter().copied().zip((0..items).map(short)).collect();
        let mut subjects =
            Self { names, duplicates: 0, skipped_lines: 0, file, items, lines, answers };
        // Delimiters at the ends of lines made these.
        let last = key.iter().chain(&columns).max().copied().unwrap_or(0);
        let nameless: Vec<_> =
            (last + 1..table.names().len()).filter(|&at| table.is_empty(at)).collect();
        let (mut headroom, mut joined) = (Headroom::default(), Vec::new());
        while table.advance()? {
            let Self { names, duplicates, lines, answers, .. } = &subjects;
            let held = || names.size() + lines.size() + size_of_val(&**answers);
            let next = names.count();
            headroom.keep(next as usize + duplicates, held).map_err(|cause| table.fault(cause))?;
            if !nameless.iter().all(|&column| table.text(column).is_empty()) {
                return Err(
                    table.fault(format_args!("expected {} fields, but found more", nameless[0]))
                );
            }
            let start = subjects.answers.len();
            subjects.answers.resize(start + items, UNKNOWN);
            if let Err(item) = read_row(&table, form, &short, &mut subjects.answers[start..]) {
                if !skip_bad {
                    let (token, number) = (quoted(table.text(columns[item])), item + 1);
                    let cause = format!("{token} is not an answer to question {number}");
                    return Err(table.fault(cause));
                }
                subjects.answers[start] = UNKNOWN;
            }
            if key.len() > 1 {
                joined = key
                    .iter()
                    .map(|&column| table.identifier(column))
                    .collect::<Vec<_>>()
                    .join(&b'\t');
            }
            let name = if let [column] = key[..] { table.identifier(column) } else { &joined };
            let names = &mut subjects.names;
            let subject = if is_truth { names.number(name) } else { names.append(name) };
            if subject == next {
                subjects.lines.push(subject, table.line());
            } else {
                subjects.answers.truncate(start);
                subjects.repeat(|| subject, table.line(), skip_bad)?;
            }
        }
        subjects.skipped_lines = table.skipped() as usize;
        Ok(subjects)
    }

    /// Finds these predictions' subjects in `truth`.
    pub fn matched_to(&mut self, truth: &Self, skip_bad: bool) -> Result<Matches> {
        let known = truth.names.count();
        let names = known as usize + self.names.count() as usize;
        ensure_room(32 * names + 2 * self.names.size(), "matching the subjects")?;
        let mut subjects = truth.names.numbers_of(&self.names);
        // Those that the truth lacks are numbered after its own.
        let count = subjects.iter().fold(known, |count, &subject| count.max(subject + 1));
        let mut is_predicted = vec![false; count as usize];
        for own in 0..subjects.len() {
            let subject = subjects[own];
            if mem::replace(&mut is_predicted[subject as usize], true) {
                let first =
                    || subjects.iter().take_while(|&&other| other != subject).count() as u32;
                self.repeat(first, self.lines.of(own as u32), skip_bad)?;
                subjects[own] = count;
            }
        }
        let lone = (0..known).find(|&subject| !is_predicted[subject as usize]);
        Ok(Matches { subjects, lone, without_truth: (count - known) as usize })
    }

    /// Counts or refuses a `line` that repeats a subject.
    fn repeat(&mut self, first: impl Fn() -> u32, line: u64, skip_bad: bool) -> Result<()> {
        ensure!(
            skip_bad,
            "{}:{line}: duplicate subject {}, first seen at {}",
            self.file,
            quoted(self.names.name(first())),
            self.place(first())
        );
        self.duplicates += 1;
        Ok(())
    }

    /// `None` if one was unknown, or there is no such subject.
    #[inline]
    pub fn answers(&self, subject: u32) -> Option<&[Answer]> {
        let start = subject as usize * self.items;
        self.answers.get(start..start + self.items).filter(|own| own[0] != UNKNOWN)
    }

    /// A subject's file and line.
    pub fn place(&self, subject: u32) -> String {
        format!("{}:{}", self.file, self.lines.of(subject))
    }
}

/// Fails with the first item whose answer is unknown. `short` holds each item's column, and the
/// answer that each character stands for, since most are one character.
#[inline(never)]
fn read_row(
    table: &Table,
    form: &Form,
    short: &[(usize, [Answer; 256])],
    answers: &mut [Answer],
) -> Result<(), usize> {
    for (item, (own, (column, short))) in answers.iter_mut().zip(short).enumerate() {
        *own = match table.field(*column) {
            &[byte] => short[usize::from(byte)],
            _ => answer(form, item, table.text(*column)),
        };
        if *own == UNKNOWN {
            return Err(item);
        }
    }
    Ok(())
}

fn answer(form: &Form, item: usize, token: &[u8]) -> Answer {
    // A spreadsheet may have written 2 as 2.0.
    let whole = || Some(Cell::parse(token).number()?.to_string());
    form.parse_answer(item, token)
        .ok()
        .or_else(|| form.parse_answer(item, whole()?.as_bytes()).ok())
        .unwrap_or(UNKNOWN)
}
