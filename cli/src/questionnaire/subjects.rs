//! One file's answers, by subject.

use anyhow::Result;
use ordeval::questionnaire::{Answer, Form};

use super::layout::Layout;
use crate::input::{Cell, Dictionary, quoted};
use crate::memory::Headroom;

const UNKNOWN: Answer = Answer(u8::MAX);

pub(super) struct Subjects {
    pub names: Dictionary,
    /// How many lines repeated a subject.
    pub duplicates: usize,
    file: String,
    items: usize,
    lines: Vec<u64>,
    /// Those of one subject after another. A subject with an unknown one has only [`UNKNOWN`].
    answers: Vec<Answer>,
}

impl Subjects {
    pub fn read(layout: Layout, form: &Form, skip_bad: bool) -> Result<Self> {
        let Layout { mut table, identifier, columns, .. } = layout;
        let (file, items) = (table.name().into(), columns.len());
        let (names, lines, answers) = Default::default();
        // Most answers are one character.
        let short = |item| std::array::from_fn(|byte| answer(form, item, &[byte as u8]));
        let short: Vec<[_; 256]> = (0..items).map(short).collect();
        let mut subjects = Self { names, duplicates: 0, file, items, lines, answers };
        let mut headroom = Headroom::default();
        while table.advance()? {
            let Self { names, duplicates, lines, answers, .. } = &subjects;
            let held = || names.size() + size_of_val(&**lines) + size_of_val(&**answers);
            headroom.keep(lines.len() + duplicates, held).map_err(|cause| table.fault(cause))?;
            let start = subjects.answers.len();
            for (item, &column) in columns.iter().enumerate() {
                let answer = match table.text(column) {
                    &[byte] => short[item][usize::from(byte)],
                    token => answer(form, item, token),
                };
                match answer {
                    Some(answer) => subjects.answers.push(answer),
                    None if skip_bad => {
                        subjects.answers.truncate(start);
                        subjects.answers.resize(start + items, UNKNOWN);
                        break;
                    }
                    None => {
                        let (token, number) = (quoted(table.text(column)), item + 1);
                        let cause = format!("{token} is not an answer to question {number}");
                        return Err(table.fault(cause));
                    }
                }
            }
            let name = table.text(identifier);
            let subject = subjects.names.number(name);
            if subject as usize == subjects.lines.len() {
                subjects.lines.push(table.line());
            } else if skip_bad {
                subjects.answers.truncate(start);
                subjects.duplicates += 1;
            } else {
                let (name, place) = (quoted(name), subjects.place(subject));
                return Err(table.fault(format!("duplicate subject {name}, first seen at {place}")));
            }
        }
        Ok(subjects)
    }

    /// `None` if one was unknown.
    pub fn answers(&self, subject: u32) -> Option<&[Answer]> {
        Some(&self.answers[subject as usize * self.items..][..self.items])
            .filter(|own| own[0] != UNKNOWN)
    }

    /// A subject's file and line.
    pub fn place(&self, subject: u32) -> String {
        format!("{}:{}", self.file, self.lines[subject as usize])
    }
}

#[inline]
fn answer(form: &Form, item: usize, token: &[u8]) -> Option<Answer> {
    // A spreadsheet may have written 2 as 2.0.
    let whole = || Some(Cell::parse(token).number()?.to_string());
    form.parse_answer(item, token)
        .ok()
        .or_else(|| form.parse_answer(item, whole()?.as_bytes()).ok())
}
