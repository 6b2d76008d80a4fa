//! One file's answers, by subject.

use anyhow::Result;
use ordeval::questionnaire::{Answer, Form};

use super::layout::Layout;
use crate::input::{Cell, Dictionary, quoted};
use crate::memory::Headroom;

pub(super) struct Subjects {
    pub names: Dictionary,
    /// How many lines repeated a subject.
    pub duplicates: usize,
    file: String,
    items: usize,
    /// Each subject's line, and where its answers start unless one was unknown.
    rows: Vec<(u64, Option<usize>)>,
    answers: Vec<Answer>,
}

impl Subjects {
    pub fn read(layout: Layout, form: &Form, skip_bad: bool) -> Result<Self> {
        let Layout { mut table, identifier, columns, .. } = layout;
        let (file, items) = (table.name().into(), columns.len());
        let (names, rows, answers) = Default::default();
        let mut subjects = Self { names, duplicates: 0, file, items, rows, answers };
        let mut headroom = Headroom::default();
        while table.advance()? {
            let Self { names, duplicates, rows, answers, .. } = &subjects;
            let held = || names.size() + size_of_val(&**rows) + size_of_val(&**answers);
            headroom.keep(rows.len() + duplicates, held).map_err(|cause| table.fault(cause))?;
            let start = subjects.answers.len();
            for (item, &column) in columns.iter().enumerate() {
                match answer(form, item, table.text(column)) {
                    Some(answer) => subjects.answers.push(answer),
                    None if skip_bad => break,
                    None => {
                        let (token, number) = (quoted(table.text(column)), item + 1);
                        let cause = format!("{token} is not an answer to question {number}");
                        return Err(table.fault(cause));
                    }
                }
            }
            let name = table.text(identifier);
            let subject = subjects.names.number(name);
            if subject as usize == subjects.rows.len() {
                let is_whole = subjects.answers.len() == start + items;
                subjects.rows.push((table.line(), is_whole.then_some(start)));
            } else if skip_bad {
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
        Some(&self.answers[self.rows[subject as usize].1?..][..self.items])
    }

    /// A subject's file and line.
    pub fn place(&self, subject: u32) -> String {
        format!("{}:{}", self.file, self.rows[subject as usize].0)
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
