//! A record near the top of a file, and what it looks like.

use anyhow::Result;

use crate::input::lines::Mark;
use crate::input::names::{Role, role};
use crate::input::number::Cell;
use crate::input::records::{BadRow, Records};

pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#' | b'%'] | [b'#' | b'%', b' ', ..])
}

pub(super) fn is_value(field: &str) -> bool {
    !field.is_empty() && Cell::of(field) != Cell::Text
}

pub(super) fn is_known(name: &str) -> bool {
    !matches!(role(name), Role::Unknown | Role::Index)
}

/// The values in a line whose commas could all be decimal marks between bars or spaces; else zero.
fn spaced_values(line: &[u8]) -> usize {
    let fields = || line.split(|byte| b"| ".contains(byte));
    let is_value = |field: &&[u8]| {
        !matches!(field, [] | [b',', ..] | [.., b',']) && Cell::parse(field) != Cell::Text
    };
    let fits = fields().count() > 1 && fields().all(|at| !at.contains(&b',') || is_value(&at));
    if fits { fields().filter(is_value).count() } else { 0 }
}

pub(super) struct Record {
    pub start: Mark,
    pub end: Mark,
    pub line: u64,
    pub fields: Vec<String>,
    /// Whether it starts with a quote.
    pub is_quoted: bool,
    /// See [`spaced_values`].
    pub spaced_values: usize,
    /// Why it cannot be split. It then has no fields.
    pub fault: Option<BadRow>,
}

impl Record {
    /// The first record from `start` on that is not a comment.
    pub fn at(records: &mut Records, mut start: Mark) -> Result<Option<Self>> {
        records.lines.mark = start;
        let (mut is_quoted, mut spaced) = (false, 0);
        while let Some(line) = records.lines.next()? {
            let line = records.lines.buffer[line].trim_ascii();
            if is_comment(line) {
                start = records.lines.mark;
            } else if let [first, ..] = line {
                (is_quoted, spaced) = (*first == b'"', spaced_values(line));
                break;
            }
        }
        records.lines.mark = start;
        let (fields, fault) = match records.advance() {
            Ok(false) => return Ok(None),
            Ok(true) => (records.texts(), None),
            Err(error) => (Vec::new(), Some(error.downcast::<BadRow>()?)),
        };
        let (end, line) = (records.lines.mark, records.line);
        Ok(Some(Self { start, end, line, fields, is_quoted, spaced_values: spaced, fault }))
    }

    /// The width without empty fields at the end.
    pub fn used(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| is_value(field)).count()
    }

    pub fn has_known_name(&self) -> bool {
        self.fields.iter().any(|name| is_known(name))
    }

    /// Whether it is mostly known names, which no title is.
    pub fn is_plainly_header(&self) -> bool {
        let known = self.fields.iter().filter(|name| is_known(name)).count();
        self.numbers() == 0 && known >= 2 && 2 * known > self.used()
    }
}
