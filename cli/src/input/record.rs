//! One row's fields, whatever format they came from.

use std::fmt;
use std::ops::Range;

/// The most fields in a row.
pub(super) const MAX_COLUMNS: usize = 16_384;

/// A row that cannot be read. The rows after it still can.
#[derive(Debug)]
pub struct BadRow(pub String);

impl fmt::Display for BadRow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadRow {}

#[derive(Default)]
pub(super) struct Record {
    pub text: Vec<u8>,
    /// Where in `text` each field lies.
    pub fields: Vec<Range<usize>>,
}

impl Record {
    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        self.fields.clear();
    }

    /// Empties it, and gives it so many blank fields.
    pub fn reset(&mut self, width: usize) {
        self.clear();
        self.fields.resize(width, 0..0);
    }

    pub fn set(&mut self, column: usize, field: &[u8]) {
        self.fields[column] = self.text.len()..self.text.len() + field.len();
        self.text.extend_from_slice(field);
    }

    #[inline]
    pub fn field(&self, column: usize) -> &[u8] {
        &self.text[self.fields[column].clone()]
    }

    /// Whether the fields from `first` on are all empty.
    #[inline]
    pub fn is_empty_from(&self, first: usize) -> bool {
        (first..self.fields.len()).all(|at| self.field(at).iter().all(u8::is_ascii_whitespace))
    }

    #[inline]
    pub fn check_width(&self, file: &str, line: u64) -> anyhow::Result<()> {
        let is_narrow = self.fields.len() <= MAX_COLUMNS;
        anyhow::ensure!(is_narrow, "{file}:{line}: more than the limit of 16,384 columns");
        Ok(())
    }

    pub fn texts(&self) -> Vec<String> {
        let text = |column| String::from_utf8_lossy(bare(self.field(column))).into();
        (0..self.fields.len()).map(text).collect()
    }
}

/// A field without its padding, or the quotes that a CSV parser leaves: single, or after a space.
#[inline]
pub(super) fn bare(field: &[u8]) -> &[u8] {
    // White space and both quotes come before these.
    let is_plain = |end: Option<&u8>| matches!(end, Some(b'('..=b'~'));
    if is_plain(field.first()) && is_plain(field.last()) { field } else { unwrapped(field) }
}

fn unwrapped(field: &[u8]) -> &[u8] {
    let mut field = field.trim_ascii();
    if !(field.first().is_some_and(u8::is_ascii) && field.last().is_some_and(u8::is_ascii)) {
        field = str::from_utf8(field).map_or(field, |text| text.trim().as_bytes());
    }
    match field {
        [b'\'', inner @ .., b'\''] | [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        _ => field,
    }
}

/// The start of a field, for a message.
pub fn quoted(field: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(field.as_ref());
    let start: String = text.chars().take(60).collect();
    format!("'{start}{}'", if start.len() < text.len() { "..." } else { "" })
}

/// The first of some names, for a message.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut names = names.into_iter().map(quoted);
    let first: Vec<_> = names.by_ref().take(12).collect();
    first.join(", ") + if names.next().is_some() { " and more" } else { "" }
}

/// A name as one word of a command line, for advice that can be pasted.
pub(super) fn argument(name: &str) -> String {
    let is_plain = name.chars().all(|at| at.is_alphanumeric() || "_-.,=".contains(at));
    if is_plain && name.len() <= 200 { name.into() } else { quoted(name) }
}
