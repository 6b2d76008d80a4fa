//! The names that key or group a sheet's rows.

use std::ops::Range;

use super::names::is_summary;
use super::plan::Part;
use super::{Dictionary, Table};

/// Sets the parts of a name apart. Text holds no such byte.
pub(super) const SEPARATOR: u8 = 0;
/// How many of a file's last rows may sum up the others.
pub(super) const MOST_SUMMARIES: usize = 8;
/// Among more names than this, looking one up misses the cache.
const MOST_CACHED: u32 = 1 << 15;

/// A name for each row, numbered as the names first appear. With no parts, there are no rows.
#[derive(Default)]
pub(super) struct Labels {
    pub rows: Vec<u32>,
    pub names: Dictionary,
    /// Whether the names are only to be found among the truth's, so that one may have two numbers.
    may_repeat: bool,
    joined: Vec<u8>,
}

impl Labels {
    pub fn new(may_repeat: bool) -> Self {
        Self { may_repeat, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, parts: &[Part], table: &Table, file: &[u8]) {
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
        let as_before = self.rows.last().filter(|&&last| self.names.name(last) == name);
        let number = as_before.copied().unwrap_or_else(|| {
            let is_long = self.may_repeat && self.names.count() > MOST_CACHED;
            if is_long { self.names.append(name) } else { self.names.number(name) }
        });
        self.rows.push(number);
    }

    #[inline]
    pub fn of(&self, row: u32) -> u32 {
        self.rows.get(row as usize).copied().unwrap_or(0)
    }

    /// A row's name, with its parts set apart by [`SEPARATOR`].
    pub fn raw(&self, row: u32) -> Option<&[u8]> {
        self.rows.get(row as usize).map(|&number| self.names.name(number))
    }

    /// Whether some part of a row's name passes `test`.
    fn has_part(&self, row: u32, test: fn(&[u8]) -> bool) -> bool {
        self.raw(row).is_some_and(|name| name.split(|&byte| byte == SEPARATOR).any(test))
    }

    /// The rows whose name lacks a part, unless all do.
    pub fn unnamed(&self) -> Vec<u32> {
        let lacks = |name: &[u8]| name.split(|&byte| byte == SEPARATOR).any(<[u8]>::is_empty);
        let lacks: Vec<_> = self.names.names().map(lacks).collect();
        if !(lacks.contains(&true) && lacks.contains(&false)) {
            return Vec::new();
        }
        (0..self.rows.len() as u32).filter(|&row| lacks[self.of(row) as usize]).collect()
    }

    /// Those of the last of `rows` that alone have a name such as `total`.
    pub fn summaries(&self, rows: Range<u32>) -> impl Iterator<Item = u32> {
        let others = rows.start + 1..rows.end;
        others.rev().take(MOST_SUMMARIES).filter(move |&row| {
            self.has_part(row, is_summary)
                && !self.has_part(row - 1, <[u8]>::is_empty)
                && rows.clone().filter(|&other| self.of(other) == self.of(row)).count() == 1
        })
    }

    /// A row's name, to show.
    pub fn name(&self, row: u32) -> Option<String> {
        let name = String::from_utf8_lossy(self.raw(row)?);
        Some(name.replace(char::from(SEPARATOR), " "))
    }
}
