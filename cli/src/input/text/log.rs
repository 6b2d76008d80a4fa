//! A board's serial log: `name:value` or `name=value` pairs, among other output.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use super::lines::Lines;
use super::syntax::{Layout, Line, Syntax};
use crate::input::hints::Hints;
use crate::input::names::is_summary;
use crate::input::number::Cell;
use crate::input::record::{MAX_COLUMNS, Record};

/// The length of any time stamp that a terminal put before a line: `09:15:00.250 ->`, `09:15:00 >`
/// or `[09:15:00]`.
pub fn stamp(line: &[u8]) -> usize {
    let (start, end) = if line.starts_with(b"[") { (1, b']') } else { (0, b'>') };
    let length = start
        + line[start..].iter().take_while(|byte| b"0123456789:.,-/ TZ".contains(byte)).count();
    if line.get(length) == Some(&end) && line[..length].contains(&b':') { length + 1 } else { 0 }
}

/// The names in a line, each with its value.
fn pairs(line: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    memchr::memchr2_iter(b':', b'=', line).filter_map(|place| {
        let (before, after) =
            (line[..place].trim_ascii_end(), line[place + 1..].trim_ascii_start());
        let before = before.strip_suffix(b"'").or(before.strip_suffix(b"\"")).unwrap_or(before);
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let name = &before[before.len() - before.iter().rev().take_while(is_in_name).count()..];
        // A colour's code, such as `[32m`, may run into it.
        let code = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let name = name[code..].strip_prefix(b"m").filter(|_| code > 0).unwrap_or(name);
        // A comma before a digit is a decimal mark.
        let length = (0..after.len()).find(|&at| match after[at] {
            b',' => !after.get(at + 1).is_some_and(u8::is_ascii_digit),
            byte => byte <= b' ' || b";|}:=".contains(&byte),
        });
        let (value, rest) = after.split_at(length.unwrap_or(after.len()));
        // In `main: truth=3`, the first word has no value of its own.
        let is_pair = name.first()?.is_ascii_alphabetic() && !matches!(rest, [b':' | b'=', ..]);
        is_pair.then_some((name, value))
    })
}

/// The names in a line that have values, if they are enough to score.
pub fn scored_names(line: &[u8], hints: &Hints) -> Option<Vec<String>> {
    let valued = pairs(line).filter(|(_, value)| hints.is_value(value)).take(MAX_COLUMNS);
    let names: Vec<_> = valued.map(|(name, _)| String::from_utf8_lossy(name).into()).collect();
    hints.are_enough(&names).then_some(names)
}

/// Finds a log's columns: the first names, with enough to score, that two lines share.
#[derive(Default)]
pub struct Finder {
    seen: HashSet<Vec<String>>,
    /// What there is to go by, if no line comes twice.
    pub last: Option<Vec<String>>,
}

impl Finder {
    /// Whether `line` settles the columns, which are then [`Self::last`].
    pub fn is_settled_by(&mut self, line: &[u8], hints: &Hints) -> bool {
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        let Some(valued) = scored_names(line, hints) else { return false };
        self.last = Some(pairs(line).take(MAX_COLUMNS).map(|(name, _)| text(name)).collect());
        !self.seen.insert(valued)
    }
}

struct Log {
    /// Each name, and whether it is that of a score.
    names: Vec<(String, bool)>,
    hints: Hints,
}

pub fn layout(mut names: Vec<String>, hints: &Hints) -> Layout {
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.to_lowercase()));
    let own = names.iter().map(|name| (name.clone(), hints.is_scored(name))).collect();
    Layout::named(names, Log { names: own, hints: hints.clone() })
}

impl Syntax for Log {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let (line, mut scores, mut has_value) = (&lines.buffer[line], 0, false);
        row.reset(self.names.len());
        for (name, value) in pairs(line) {
            let is_it = |(own, _): &(String, bool)| own.as_bytes().eq_ignore_ascii_case(name);
            let Some(column) = self.names.iter().position(is_it) else { continue };
            if let (name, true) = &self.names[column] {
                if !row.fields[column].is_empty() {
                    return Ok(Line::Bad(format!("'{name}' comes twice in one line")));
                }
                scores += 1;
                has_value |= self.hints.is_value(value) && Cell::parse(value) != Cell::Blank;
            }
            row.set(column, value);
        }
        // As in `mean truth:12.1 pred:11.9`. With a value of its own, such a word is only a name.
        let is_caption = |word| {
            is_summary(word)
                && pairs(line).all(|(name, value)| !is_summary(name) || !self.hints.is_value(value))
        };
        if scores > 0 && line.split(|&byte| byte == b' ').any(is_caption) {
            return Ok(Line::Skipped);
        }
        let is_empty = line.trim_ascii().is_empty();
        Ok(if has_value || scores > 1 {
            Line::Row
        } else if is_empty {
            Line::Empty
        } else {
            Line::Skipped
        })
    }
}
